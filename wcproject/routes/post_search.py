"""Ask a search that is being tried whether it finds a post that is known to exist."""

import re
from contextlib import suppress

from wcproject.channels.results import Hit, ResultPage
from wcproject.errors import FetchError
from wcproject.pages.fields import naming_fields
from wcproject.pages.links import Link
from wcproject.pages.query import fold
from wcproject.pages.urls import place_of
from wcproject.routes.probe import Probe, Span

_WORD = re.compile(r"\b(?:[가-힣]{2,8}|[^\W\d_가-힣]{4,16})\b")
_MOST_PAGES = 3
_TITLE_START = 24


def is_same_address(link: Link, plain: Link) -> bool:
    """Whether `link` is `plain`, but for further fields that carry a search or a list along."""
    if place_of(link.url) != place_of(plain.url):
        return False
    own, other = (set(naming_fields(each)) for each in (plain, link))
    return own <= other and bool(own or not other)


def is_same_post(hit: Hit, link: Link, title: str) -> bool:
    """A result's address often carries the search along, and its title may be cut short."""
    if link.key in (hit.key, hit.link.key) or is_same_address(hit.link, link):
        return True
    start = re.sub(r"\W", "", fold(title))[:_TITLE_START]
    return bool(start) and start in re.sub(r"\W", "", fold(hit.title or hit.label))


def words_of(text: str) -> list[str]:
    """Return the words that a search can be tried with, the longest first as they are rarest."""
    return sorted(dict.fromkeys(_WORD.findall(text)), key=len, reverse=True)


def claims_more(results: ResultPage) -> bool:
    """A total counts a post twice if the page lists it under both its title and its text."""
    return (results.total or 0) > len(results.hits) + results.repeats


def goes_on(results: ResultPage) -> bool:
    is_offered = results.next_link or results.continuation or (results.last_offered or 0) > 1
    return bool(is_offered or results.cursor) or claims_more(results)


async def finds(probe: Probe, word: str, span: Span, wanted: Hit) -> bool | None:
    """Whether a search for `word` has the post. None if its first few pages do not settle that."""
    is_settled = True
    for variant in probe.channel.variants or ("",):
        has_ended, number = False, 0
        with suppress(FetchError):
            async for results in probe.pages(word, span, variant):
                if any(is_same_post(hit, wanted.link, wanted.label) for hit in results.hits):
                    return True
                if (number := number + 1) == _MOST_PAGES or results.continuation:
                    has_ended = not results.continuation and _is_last(results, number)
                    break
            else:
                has_ended = True
        is_settled &= has_ended
    return False if is_settled else None


def _is_last(results: ResultPage, number: int) -> bool:
    is_pagers_last = results.last_offered is not None and results.last_offered <= number
    return not results.hits or results.is_last or (is_pagers_last and not results.next_link)
