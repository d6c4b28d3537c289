"""Fetch and parse one result page, comparing it with another where its rows are in doubt."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

from wcproject.channels.hits import ResultParser
from wcproject.channels.parsing import parse_data, read_results, unpacked
from wcproject.channels.position import Position
from wcproject.channels.queries import Queries
from wcproject.channels.results import ResultPage
from wcproject.errors import FetchError
from wcproject.lists.result_list import Hints
from wcproject.lists.row_links import row_links
from wcproject.pages.fields import fields_of
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.reasons import Reason
from wcproject.store.values import Task

NO_SUCH_WORD = "zqxjvkwq"


class ListFetcher(Protocol):
    """Fetches the result pages of a search."""

    async def fetch(self, task: Task, link: Link) -> Page:
        """Fetch a list on the side, or raise FetchError."""

    async def expand(self, task: Task, page: Page) -> tuple[Page, Sequence[Anchor]]:
        """Return the list with all its rows shown, and its links, script links included."""

    def fail(self, cause: Reason) -> None:
        """Record that the search could not do its work."""

    def state(self, name: str) -> Any:
        """Return what an earlier result has stored with the job under `name`."""


class PageReader:
    def __init__(self, queries: Queries, fetcher: ListFetcher) -> None:
        self._queries, self._fetcher = queries, fetcher
        self.channel, self.requests = queries.channel, queries.requests

    async def read(self, task: Task) -> ResultPage | None:
        """Fetch a page on the side. None if that fails."""
        page = await self._fetch(task)
        return await self.parse(task, page) if page else None

    async def read_at(self, position: Position) -> ResultPage | None:
        return await self.read(self._queries.task(position))

    async def parse(self, task: Task, page: Page) -> ResultPage:
        position, page = Position.of(task), self.requests.concealed(unpacked(page))
        if (data := parse_data(page)) is not None:
            return read_results(self._parser(task, page), data)
        page, anchors = await self._fetcher.expand(task, page)
        parser = self._parser(task, page)
        results = read_results(parser, None, anchors)
        if results.unsure and not position.layout:
            hints = await self._compared(parser, anchors, self._comparisons(position, results))
            if hints.constant is not None:
                return read_results(replace(parser, hints=hints), None, anchors)
        return results

    def _comparisons(self, position: Position, results: ResultPage) -> Iterator[Position]:
        """Pages that should have other results than this one, and the same boxes around them."""
        if self.channel.is_counted and not position.start:
            yield position.after(results, self.channel.page_size)
        if position.keyword and not position.followed:
            yield replace(position, keyword=NO_SUCH_WORD)

    async def _compared(
        self, parser: ResultParser, anchors: Sequence[Anchor], others: Iterable[Position]
    ) -> Hints:
        """What the first of `others` that differs from the page shows to be constant."""
        hints, own = parser.hints, Counter(link.key for link in row_links(anchors, parser.address))
        everything = {parser.address.identity(anchor.link).key for anchor in anchors}
        for other in others:
            task = self._queries.task(other)
            if (page := await self._fetch(task)) is None:
                continue
            _, links = await self._fetcher.expand(task, page)
            address = self.requests.list_address(task.link, other)
            keys = Counter(address.identity(anchor.link).key for anchor in links)
            if everything.isdisjoint(keys):  # An error page, which tells nothing.
                continue
            hints = replace(hints, constant=keys)
            if not own <= keys:
                break
            hints = replace(hints, for_any_keyword=other.keyword == NO_SUCH_WORD)
        return hints

    def _parser(self, task: Task, page: Page) -> ResultParser:
        at = Position.of(task)
        hints = Hints(at.keyword, layout=at.layout, passed_over=at.passed_over.split())
        address = self.requests.list_address(task.link, at)
        if at.block:  # Its results' links repeat the block's number, which does not name a post.
            first = dict(fields_of(self.requests.page(at.restarted())))
            added = {name for name, value in address.fields.items() if first.get(name) != value}
            address = replace(address, varying=address.varying | added)
        return ResultParser(self.channel, page, address, at.number, hints)

    async def _fetch(self, task: Task) -> Page | None:
        link = self.requests.outgoing(task.link, Position.of(task), is_list=True)
        try:
            return await self._fetcher.fetch(task, link)
        except FetchError as error:
            if error.reason.code == "run_ended":  # The next run settles what this page was for.
                raise
            return None
