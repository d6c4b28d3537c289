"""Read single pages of a route that is being tried."""

import datetime as dt
from collections.abc import AsyncIterator
from dataclasses import replace

from wcproject.channels.page_reader import ListFetcher, PageReader
from wcproject.channels.position import Position
from wcproject.channels.queries import Queries
from wcproject.channels.requests import Requests
from wcproject.channels.results import Hit, ResultPage
from wcproject.channels.schema import Channel
from wcproject.channels.search_spec import SearchSpec
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.store.values import Task

Span = tuple[dt.date | None, dt.date | None]
ANY_TIME: Span = (None, None)


class Probe:
    """Its methods raise FetchError. It asks for no page twice."""

    def __init__(self, channel: Channel, fetcher: ListFetcher) -> None:
        self.channel, self._fetcher = channel, fetcher
        self._read: dict[str, tuple[Page, ResultPage]] = {}

    async def first_pages(self, word: str, span: Span) -> list[tuple[Page, ResultPage]]:
        """Return the first result page of each of the channel's variants."""
        return [await self.page(word, span, each) for each in self.channel.variants or ("",)]

    async def hits(self, word: str, span: Span) -> list[Hit]:
        return [hit for _, each in await self.first_pages(word, span) for hit in each.hits]

    async def pages(self, word: str, span: Span, variant: str = "") -> AsyncIterator[ResultPage]:
        """Yield the pages of a search for as long as they bring new results."""
        queries, position = self._first(word, span, variant)
        task: Task | None = queries.task(position)
        while task:
            yield (results := (await self._parsed(queries, task))[1])
            if not position.fresh(results):
                return
            position = position.after(results, self.channel.page_size)
            if position.total is not None and position.seen >= position.total:
                return
            if task := queries.following(position, results):
                position = Position.of(task)

    def _first(self, word: str, span: Span, variant: str) -> tuple[Queries, Position]:
        spec = SearchSpec((word,), *span)
        queries = Queries(Requests(self.channel), spec, spec.window(self.channel))
        return queries, Position(word, queries.whole.isoformat(), variant=variant)

    async def page(
        self, word: str, span: Span, variant: str = "", after: ResultPage | None = None
    ) -> tuple[Page, ResultPage]:
        """Return the first page of a search, or the second if the first is given as `after`."""
        queries, position = self._first(word, span, variant)
        if after:
            position = position.after(after, self.channel.page_size)
        return await self._parsed(queries, queries.task(position))

    async def listing(self, link: Link) -> ResultPage:
        """Return a sitemap or a feed."""
        queries, position = self._first("", ANY_TIME, "")
        task = queries.task(position, link)
        return (await self._parsed(queries, task))[1]

    async def fetch(self, link: Link) -> Page:
        return await self._fetcher.fetch(Task(link, channel=self.channel.site_code), link)

    async def _parsed(self, queries: Queries, task: Task) -> tuple[Page, ResultPage]:
        if (key := task.link.key) not in self._read:
            link = queries.requests.outgoing(task.link, Position.of(task), is_list=True)
            page = await self._fetcher.fetch(task, link)
            results = await PageReader(queries, self._fetcher).parse(task, page)
            hits = tuple(hit for hit in results.hits if hit.link.url != page.url or hit.link.body)
            self._read[key] = page, replace(results, hits=hits)
        return self._read[key]
