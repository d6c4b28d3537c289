"""Match a job's keywords, each of which is a query, in a text."""

import re
from collections.abc import Iterable

from wcproject.pages.query import fold
from wcproject.pages.query_parser import parse_query

_TERM = re.compile(r'"([^"]+)"|(\S+)')


def terms(sent: str) -> list[str]:
    """The words of what a site was sent, to look for in its result page. A phrase is one."""
    return [" ".join((phrase or word).split()) for phrase, word in _TERM.findall(fold(sent))]


def matching(keywords: Iterable[str], text: str) -> list[str]:
    """The keywords that `text` satisfies."""
    text = fold(text)
    return [keyword for keyword in keywords if parse_query(keyword).matches_folded(text)]
