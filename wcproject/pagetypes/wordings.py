"""Tell which kind of notice a sentence is, by the phrases in `wordings.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

_LONGEST_SENTENCE = 260
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|(?<=[。\uff01\uff1f])|(?<=니다\.)|\n")
_SPACE = re.compile(r"(?<!!\w\w)(?<![+*]) \??")
"""A space in a pattern is optional, except in a look-behind and after a repeat."""
_QUOTED = re.compile(r"""(?<![a-z])["'“\u2018「«].{2,120}?["'”\u2019」»](?![a-z])""")


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    source = files("wcproject.pagetypes").joinpath("wordings.toml").read_text("utf-8")
    return {
        name: re.compile(_SPACE.sub(" ?", "|".join(lines)))
        for name, lines in tomllib.loads(source)[table].items()
    }


def sentences(text: str) -> list[str]:
    return [" ".join(words) for part in _SENTENCE_END.split(text) if (words := part.split())]


def says(name: str, text: str) -> bool:
    """Return whether `text` has one of the phrases that the table `other` lists under `name`."""
    return _patterns("other")[name].search(text.lower()) is not None


@lru_cache(maxsize=4096)
def kinds_of(sentence: str) -> tuple[str, ...]:
    """Return the kinds of notice that a sentence gives. One that it quotes is not counted."""
    if len(sentence) > _LONGEST_SENTENCE:
        return ()
    said = _QUOTED.sub("_", sentence.lower())
    found = [name for name, pattern in _patterns("kinds").items() if pattern.search(said)]
    if says("read_on", said):
        found.append("read_on")
    return () if found and says("no_notice", said) else tuple(found)


def says_busy(text: str) -> bool:
    """Return whether the words of a result page without results speak of a passing fault."""
    kinds = {kind for sentence in sentences(text) for kind in kinds_of(sentence)}
    return says("trouble", text) or not kinds.isdisjoint(("site_busy", "site_error"))


def first_kind(kinds: set[str]) -> str:
    """Return the most telling of a notice's kinds, or "" if there is none."""
    named = (name for name in _patterns("kinds") if name in kinds)
    return next(named, "paywall" if kinds else "")
