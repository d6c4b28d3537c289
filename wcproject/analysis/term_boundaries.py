"""Decide whether a user's term stands in a text as a word, or only as a piece of a longer one."""

import re
from functools import lru_cache
from itertools import accumulate

from wcproject.analysis.analysers import load_analyser
from wcproject.analysis.korean import REST_OF_SENTENCE, nouns_in, whole_morphemes
from wcproject.analysis.particles import PARTICLE

STEM_ENDS = f"(?=(?-i:들?(?:(?:{PARTICLE})?(?![가-힣])|[하했한할합해되된됐])))"
"""A look-ahead for what may follow a whole noun within its word.

A word list's regex has it many times, and ignoring case would treble the time to compile it.
"""

_LONGEST_WORD = 20
_BEFORE = re.compile(r"(?:[A-Za-z]-|[A-Za-z0-9]*)[가-힣]*\Z")
_AFTER = re.compile(f"[가-힣]{{0,{_LONGEST_WORD}}}[A-Z]?")


def cuts_a_word(term: re.Match[str], analyser: str) -> bool:
    """Return whether the match begins or ends inside a word: 사과 in 검사과정 or in 사과나무."""
    text, (start, end) = term.string, term.span()
    before = _BEFORE.search(text, max(start - _LONGEST_WORD, 0), start)
    after = _AFTER.match(text, end)
    assert before
    assert after
    first, *others = term[0].split()
    if others:
        return _cuts(before[0], first, "", analyser) or _cuts("", others[-1], after[0], analyser)
    return _cuts(before[0], first, after[0], analyser)


@lru_cache(maxsize=1 << 14)
def _cuts(before: str, term: str, after: str, analyser: str) -> bool:
    word = before + term + after
    tagged = load_analyser(analyser).tag(f"{word} {REST_OF_SENTENCE}")[0]
    parts = whole_morphemes(tagged)
    if not before and re.match(STEM_ENDS, after):  # 탕후루가 may be misread, but 전문가 is a noun.
        form, tag = parts[0]
        return len(form) > len(term) and tag in ("NNG", "NNP")
    seams = set(accumulate(len(form) for form, _ in parts))
    start, end, at = len(before), len(before) + len(term), 0
    for noun in nouns_in(tagged):
        first = max(word.find(noun, at), 0)
        at = first + len(noun)
        # A term may be one half of a name, but does not shed an affix: 대/기업.
        if first < start < at and (start not in seams or start - first < 2):
            return True
        if first < end < at and (end not in seams or at - end < 2):
            return True
    return False
