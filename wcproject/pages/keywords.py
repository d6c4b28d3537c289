"""Match keywords in a text, for a source that cannot search."""

import re
import unicodedata
from collections.abc import Iterable

_TERM = re.compile(r'"([^"]+)"|(\S+)')


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def terms(keyword: str) -> list[str]:
    """The words of a keyword. A phrase in double quotes is one."""
    return [" ".join((phrase or word).split()) for phrase, word in _TERM.findall(fold(keyword))]


def _has(text: str, term: str) -> bool:
    # Korean words take particles, so they match anywhere. "ai" must not match "said".
    before = "(?<![a-z])" if term[:1].isascii() and term[:1].isalpha() else ""
    after = "(?:e?s)?(?![a-z])" if term[-1:].isascii() and term[-1:].isalpha() else ""
    return re.search(before + r"\s*".join(map(re.escape, term.split())) + after, text) is not None


def matching(keywords: Iterable[str], text: str) -> list[str]:
    """The keywords whose words all occur in `text`."""
    text = fold(text)
    return [keyword for keyword in keywords if all(_has(text, term) for term in terms(keyword))]
