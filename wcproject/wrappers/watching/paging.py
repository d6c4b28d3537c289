"""Read a watched list page by page, up to a limit of pages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from urllib.parse import urlsplit

from wcproject.errors import RefusedError, WcError
from wcproject.lists.addresses import ListAddress
from wcproject.lists.items import LinkIndex
from wcproject.lists.pager import next_control
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.reasons import Reason
from wcproject.sitecrawl.page_links import PageLinks, number_in
from wcproject.wrappers.records import Extraction, Fields, Record
from wcproject.wrappers.sources import Opener, is_address
from wcproject.wrappers.tree import NodeTree
from wcproject.wrappers.watching.alerts import Problem
from wcproject.wrappers.watching.changes import Change
from wcproject.wrappers.watching.empty_lists import is_emptied, looks_empty, surroundings_of
from wcproject.wrappers.wrapper import Wrapper

MOST_PAGES = 10


@dataclass
class Reading:
    """What a wrapper finds at one address, and on the pages that follow it."""

    first: Extraction
    tree: NodeTree
    """That of the first page."""
    later: list[Extraction] = field(default_factory=list)
    is_cut: bool = False
    """Whether the list goes on after the last page that was read."""

    @property
    def records(self) -> list[Record]:
        return [record for each in (self.first, *self.later) for record in each.records]

    @property
    def found(self) -> list[Record]:
        return [record for each in (self.first, *self.later) for record in each.found]


@dataclass(frozen=True)
class ListReader:
    wrapper: Wrapper
    open_page: Opener
    sources: Collection[str]
    """All that the watch names. A list is not followed into another of them."""
    most_pages: int = MOST_PAGES

    def read(self, source: str) -> Reading | Problem:
        if isinstance(opened := self._open(source), Problem):
            return opened
        page, extraction = opened
        reading = Reading(extraction, NodeTree(page))
        if self.wrapper.is_detail or not (extraction.fitted and is_address(source)):
            return reading
        return self._read_on(page, reading)

    def _open(self, source: str) -> tuple[Page, Extraction] | Problem:
        shown = without_session(source)
        try:
            page = self.open_page(source)
        except WcError as error:
            if isinstance(error, RefusedError) and source not in self.sources:
                raise
            return Problem.of("fetch failed", shown, error.reason)
        try:
            return page, self.wrapper.apply(page)
        except WcError as error:
            return Problem.of("template broken", shown, error.reason)

    def _read_on(self, page: Page, reading: Reading) -> Reading | Problem:
        seen = {Link(source).key for source in self.sources}
        while True:
            goes_on, link = _next_page(page)
            if not goes_on or (link and link.key in seen):
                return reading
            reading.is_cut = link is None or len(reading.later) + 1 >= self.most_pages
            if link is None or reading.is_cut:
                return reading
            seen.add(link.key)
            try:
                opened = self._open(link.url)
            except RefusedError:  # robots.txt may close all but a list's first page.
                reading.is_cut = True
                return reading
            if isinstance(opened, Problem):
                return opened
            page, extraction = opened
            if not (extraction.fitted or _is_past_the_end(page, reading)):
                return Problem.of("template broken", without_session(link.url), Reason("no_record"))
            known = [record.fields for record in reading.found]
            if all(record.fields in known for record in extraction.found):
                return reading
            reading.later.append(extraction)


def _is_past_the_end(page: Page, reading: Reading) -> bool:
    tree, around = NodeTree(page), surroundings_of(reading.first.found, reading.tree)
    return is_emptied(around, [], tree) if around else looks_empty(tree)


def _next_page(page: Page) -> tuple[bool, Link | None]:
    """Whether the pager leads on, and the next page if a plain link on this host gives it."""
    buttons = page.tree.css("a[href^='javascript' i], a[href^='#'], button")
    index = LinkIndex(ListAddress(Link(page.url)), plain_anchors(page), buttons)
    links = index.pager_links()
    link = PageLinks(links, Link(page.url)).next
    if link is None:
        scripted = [each for each in index.turning if each not in links]
        return next_control(scripted, number_in(page.url) or 1) is not None, None
    return True, link if urlsplit(link.url).netloc == urlsplit(page.url).netloc else None


def at_the_end(changes: Sequence[Change], kind: str, rows: Sequence[Record]) -> list[Fields]:
    """The rows at a list's end that were all added, or all removed."""
    changed = [change.after or change.before for change in changes if change.kind == kind]
    return list(takewhile(changed.__contains__, (row.fields for row in reversed(rows))))
