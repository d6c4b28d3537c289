"""Extract terms in scripts other than Hangul. With no tagger, every content word is a term."""

import re
from functools import cache, lru_cache
from importlib.resources import files

_LETTER = r"A-Za-zÀ-ÖØ-öø-ɏ\u0370-\u052f\u1e00-\u1eff"
_LONGEST = 40

WORD = (
    rf"(?:[A-Z]\.){{2,10}}+(?![{_LETTER}])"  # U.S. Bounded, as it is tried at each letter.
    rf"|(?:(?<![0-9.,])[0-9])?[{_LETTER}][{_LETTER}0-9]*+"
    rf"(?:[-&'’][{_LETTER}0-9]++)*+(?:\+\+|(?<=[CF])#)?"  # 5G, COVID-19, R&D, C++
)
"""A regex for one word. Every Latin letter of a text falls inside some match."""

_CLITIC = re.compile(r"['’](?:s|m|re|ve|ll|d)$", re.IGNORECASE)
_NOT_A_TERM = re.compile(
    r".|.*n['’]t|[0-9](?![A-Z]$).*"  # A lone letter, a negated verb, a quantity.
    r"|[kcm]m|[km]g|m[lL]|[KMGT]B|[kMG]?Hz|[kMG]Wh?|st|nd|rd|th|pm|[0-9]0s"
)
_ACRONYMS_TOO = frozenset({"US", "IT", "WHO", "MS"})


@cache
def _function_words() -> frozenset[str]:
    listed = files("wcproject.analysis").joinpath("data/english.txt").read_text("utf-8")
    return frozenset(listed.split())


@lru_cache(maxsize=1 << 16)
def term_of(word: str, in_korean: bool) -> str:
    """The term that a match of WORD stands for, or "" for a function word, a unit or noise.

    In Korean text a capital marks a name, and stays. Elsewhere it may only open a sentence.
    """
    word = _CLITIC.sub("", word).replace(".", "")
    if len(word) > _LONGEST or _NOT_A_TERM.fullmatch(word):
        return ""
    if word.lower() in _function_words() and word not in _ACRONYMS_TOO:
        return ""
    return word.lower() if not in_korean and word[1:].islower() else word
