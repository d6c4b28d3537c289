"""The interface in Korean and English.

The source is written in English. `locale/ko.toml` holds the Korean of the interface's own words,
and `locale/*-messages.toml` reword errors and reasons, which arrive as finished sentences.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from wcproject.reasons import LANGUAGES, Reason

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LONGEST_MESSAGE = 1000
_DEEPEST_PART = 6


@cache
def catalogue(name: str) -> dict[str, str]:
    return tomllib.loads(files("wcproject.web.locale").joinpath(f"{name}.toml").read_text("utf-8"))


@cache
def _patterns(name: str) -> list[tuple[re.Pattern[str], str]]:
    """Each English message as a pattern, those with the most fixed words first."""
    patterns = []
    for english in sorted(catalogue(name), key=lambda key: -len(PLACEHOLDER.sub("", key))):
        parts = PLACEHOLDER.split(english)
        source = (f"(?P<{p}>.*?)" if at % 2 else re.escape(p) for at, p in enumerate(parts))
        patterns.append((re.compile("".join(source), re.DOTALL), catalogue(name)[english]))
    return patterns


def _reason(cause: object) -> Reason:
    return Reason.from_json(cause) if isinstance(cause, dict) else Reason.of(cause)


@dataclass(frozen=True, slots=True)
class Language:
    code: str

    @classmethod
    def choose(cls, chosen: str, accepted: str) -> "Language":
        """The one that the user picked, or else the first that Accept-Language names."""
        offers = [chosen, *(offer.strip()[:2].lower() for offer in accepted.split(","))]
        return cls(next((code for code in offers if code in LANGUAGES), "en"))

    def say(self, english: str, /, **values: object) -> str:
        """A phrase of the interface. `one|many` is chosen by the value `n`."""
        forms = (catalogue("ko").get(english, english) if self.code == "ko" else english).split("|")
        text = forms[0] if values.get("n") == 1 else forms[-1]
        shown = {name: f"{v:,}" if isinstance(v, int) else str(v) for name, v in values.items()}
        return PLACEHOLDER.sub(lambda match: shown.get(match[1], match[0]), text)

    def tell(self, cause: object) -> str:
        """Word a reason, its JSON form, an error or a sentence. An unknown sentence stays."""
        reason = _reason(cause)
        told = reason.words("ko" if self.code == "ko" else "plain")
        if reason.code == "text" and told == str(reason):
            told = self._reword(told)
        is_english = self.code == "en" or told == str(reason)  # Korean may begin with a name.
        return told[:1].upper() + told[1:] if is_english and re.match(r"[a-z]+ ", told) else told

    def advise(self, cause: object) -> str:
        return _reason(cause).advice(self.code)

    def _reword(self, message: str, depth: int = 0) -> str:
        if self.code == "ko" and message in catalogue("ko"):
            return catalogue("ko")[message]
        if len(message) > _LONGEST_MESSAGE or depth > _DEEPEST_PART:
            return message
        for pattern, wording in _patterns(f"{self.code}-messages"):
            if match := pattern.fullmatch(message):
                # A part named `why` is a message itself. Any other is a name or a number.
                parts = {
                    name: self._reword(part, depth + 1) if name.startswith("why") else part
                    for name, part in match.groupdict().items()
                }
                return wording.format_map(parts)
        return message
