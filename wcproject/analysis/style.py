"""How an analysis is written out: its language, its colours and the formats of its figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from wcproject.analysis.option_checks import check_choice
from wcproject.phrases import fill, read_phrases
from wcproject.reasons import LANGUAGES

FORMATS = ("svg", "png", "pdf")

# Okabe and Ito's colour-blind-safe hues, with yellow darkened so that it can carry text.
_COLOURS = ("#0072b2", "#d55e00", "#008a63", "#b5578b", "#b07c00", "#3d93c4", "#6b5ca5", "#666666")
_GREYS = ("#303030", "#a6a6a6", "#686868", "#cdcdcd", "#4c4c4c", "#888888", "#111111", "#bababa")
PALETTE_SIZE = len(_COLOURS)


@dataclass(frozen=True, slots=True)
class Style:
    lang: str = "en"
    grey: bool = False
    figures: tuple[str, ...] = ()
    """The formats to write beside SVG."""

    def __post_init__(self) -> None:
        check_choice("lang", self.lang, LANGUAGES)
        given: str | Sequence[str] = self.figures
        written = given if isinstance(given, str) else ",".join(given)
        endings = dict.fromkeys(written.lower().replace(",", " ").split())
        object.__setattr__(self, "figures", tuple(endings))
        for ending in endings:
            check_choice("figures", ending, FORMATS)

    def say(self, english: str, /, **values: object) -> str:
        """Word a phrase, with its Korean from `locale/`. `one|many` is chosen by the value `n`."""
        korean = read_phrases("wcproject.analysis.locale") if self.lang == "ko" else {}
        return fill(korean.get(english, english), values)

    def headings(self, *english: str) -> list[str]:
        return [self.say(heading) for heading in english]

    def listed(self, items: Sequence[str]) -> str:
        """Join items as a sentence does: a, b and c."""
        if len(items) < 2:
            return "".join(items)
        return self.say("{most} and {last}", most=", ".join(items[:-1]), last=items[-1])

    def colour(self, index: int) -> str:
        return (_GREYS if self.grey else _COLOURS)[index % PALETTE_SIZE]
