"""Word shapes: compare values by their form, so that `$1,200.50` and `$9` are alike."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

_WORDS = re.compile(r"[^\W\d]+(?:[ '’&-]+[^\W\d]+)*")
_NUMBER = re.compile(r"\d\d*(?:,\d{3})*")  # Unlike `\d+`, this start lets `re` skip ahead.
_LOOKED_AT = 80


def masked(text: str) -> str:
    """The start of `text`, with every number written as 9."""
    return _NUMBER.sub("9", text[:_LOOKED_AT])


def all_masked(lines: list[str]) -> list[str]:
    """`masked` of each line, in one pass."""
    joined = "\n".join([line[:_LOOKED_AT] for line in lines])
    return _NUMBER.sub("9", joined).split("\n") if lines else []


@lru_cache(maxsize=4096)
def shape(text: str) -> str:
    """The start of `text`, with 9 for a number and `a` for a run of words."""
    return _WORDS.sub("a", masked(text))


@lru_cache(maxsize=4096)
def kind(text: str) -> str:
    """`n` for an amount, date or code, `w` for words, `m` for both mixed, `p` for signs."""
    text = text[:_LOOKED_AT]
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    if digits:
        return "n" if letters <= min(2 * digits, 12) else "m"
    return "w" if letters else "p"


def similarity(sample: str, text: str) -> float:
    """Return the shape similarity, from 0 to 1. Units count for numbers, length for words."""
    coarse = Indel.normalized_similarity(shape(sample), shape(text))
    if kind(sample) == "n":
        return (coarse + Indel.normalized_similarity(masked(sample), masked(text))) / 2
    sizes = sorted(min(len(each), 2 * _LOOKED_AT) + 4 for each in (sample, text))
    return (coarse + (kind(text) in "wm") + sizes[0] / sizes[1]) / 3
