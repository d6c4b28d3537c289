"""Detect whether a site caps its results, when the date range cannot be split further.

A wider search is paged, and its results are not collected. If it gets further, the site has no cap
there. If it has other results and stops at the same count, that count is the cap.
"""

import datetime as dt
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from wcproject.channels.position import Position
from wcproject.channels.queries import Queries
from wcproject.channels.results import ResultPage
from wcproject.channels.schema import COMMON_WORD, Channel
from wcproject.channels.search_spec import EARLIEST
from wcproject.channels.windows import Window
from wcproject.store.values import Task


class CapProbe:
    """It keeps what each probe has shown, so that most queries need none of their own."""

    def __init__(
        self,
        channel: Channel,
        queries: Queries,
        read: Callable[[Task], Awaitable[ResultPage | None]],
    ) -> None:
        self._channel, self._queries, self._read = channel, queries, read
        self._deepest = 0
        self._caps: set[int] = set()

    async def is_cap(self, end: Position) -> bool | None:
        """Whether the site lists no more results than the query that ended here. None: unknown."""
        for wider in self._wider(end):
            if end.seen < self._deepest or end.seen in self._caps:
                break
            if not await self._has_others(wider, end):
                continue  # Paging the same results again would show nothing.
            seen = await self._count(wider, end.seen)
            self._deepest = max(self._deepest, seen)
            if seen == end.seen:
                self._caps.add(seen)
        return False if end.seen < self._deepest else end.seen in self._caps or None

    def _wider(self, end: Position) -> Iterator[Position]:
        channel, wider = self._channel, end.restarted()
        if channel.step:
            today = dt.datetime.now(channel.zone).date()
            since = min(EARLIEST, end.window.start.date())
            yield (wider := end.restarted(Window.of_days(since, today)))
        if end.keyword and not channel.lookup_url:
            other = channel.sample_keyword if channel.sample_keyword != end.keyword else COMMON_WORD
            yield replace(wider, keyword=other)

    async def _count(self, position: Position, enough: int) -> int:
        """How many results a query lists. Paging stops once they are more than `enough`."""
        task: Task | None = self._queries.task(position)
        while task and position.seen <= enough:
            results = await self._read(task)
            if results is None or not position.fresh(results):
                break
            position = position.after(results, self._channel.page_size)
            task = self._queries.following(position, results)
        return position.seen

    async def _has_others(self, wider: Position, end: Position) -> bool:
        """Tell whether `wider` has other results. They may sort last, so are asked for alone."""
        queries, inner, outer = [wider], end.window, wider.window
        if wider.keyword == end.keyword:
            sides = Window(outer.start, inner.start), Window(inner.end, outer.end)
            queries = [wider.restarted(side) for side in sides if side.start < side.end]
        for query in queries:
            results = await self._read(self._queries.task(query))
            if results and end.fresh(results):
                return True
        return False
