"""Tokenise text for the classifier: words, or character n-grams for CJK."""

import re
import unicodedata
from functools import lru_cache

_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]{{2,40}}")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
MAX_CHARACTERS = 50_000
"""A text's topic is clear long before this, and longer ones only cost time."""


def words(text: str) -> list[str]:
    """The words of `text` in lower case. Numbers say nothing of a topic, and are left out."""
    return _WORD.findall(unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).lower())


@lru_cache(maxsize=20_000)
def terms_of(word: str) -> tuple[str, ...]:
    """Return the word or, in Korean, Chinese and Japanese, its character 2- and 3-grams.

    N-grams match inside compounds and before particles, so new names need no dictionary.
    """
    if not _IS_UNSPACED(word):
        return (word,)
    padded = f" {word} "
    return tuple(padded[at : at + size] for size in (2, 3) for at in range(len(padded) - size + 1))


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in terms_of(word)]
