"""Match a job's keywords, each of which is a query, in a text."""

from collections.abc import Iterable

from wcproject.errors import InputError
from wcproject.pages.query import fold
from wcproject.pages.query_parser import parse_query


def terms(sent: str) -> list[str]:
    """The words of what a site was sent, to look for in its result page. A phrase is one."""
    try:
        return [term.text for term in parse_query(sent).wanted]
    except InputError:  # A title that a route's trial searches for need not be a valid query.
        return fold(sent).split()


def matching(keywords: Iterable[str], text: str) -> list[str]:
    """The keywords that `text` satisfies."""
    text = fold(text)
    return [keyword for keyword in keywords if parse_query(keyword).matches_folded(text)]
