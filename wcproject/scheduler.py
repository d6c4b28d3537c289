"""Scrapy's scheduler, backed by the store's frontier."""

import asyncio
import time
from collections import Counter, deque
from typing import cast

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, NotConfigured
from scrapy.signals import spider_idle

from wcproject.console import StatusLine, say
from wcproject.crawling.lifecycle import RunLifecycle
from wcproject.crawling.protocols import TaskSpider
from wcproject.crawling.run import Run
from wcproject.errors import StoreError, WcError
from wcproject.jobs.report import progress_line
from wcproject.store.values import Result, Task

_LEASE = 16
_TICK = 0.25
_RECOVER_EVERY = 2.0
_MOST_RESCUES = 3


class StoreScheduler(BaseScheduler):
    """Leases a few tasks at a time. Only redirects and other repeats of them wait in memory."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._plan = cast(TaskSpider, crawler.spider)
        self._repeats: deque[Request] = deque()
        self._leased: deque[Task] = deque()
        self._out: dict[int, str] = {}
        """The channel of each task that has been leased and not yet stored."""
        self._channels = deque(self._run.options)
        self._dry: set[str] = set()
        window = (
            self._plan.window or (crawler.settings.getint("CONCURRENT_REQUESTS") or 32) + _LEASE
        )
        self._share = max(window // len(self._channels), 1)
        self._shift: RunLifecycle | None = None
        self._ticker: asyncio.TimerHandle | None = None
        self._recovered_at = 0.0
        self._rescues = 0
        self._line = StatusLine()
        self._has_told = False
        self._run.on_stored.append(self._stored)
        crawler.signals.connect(self._idle, spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> BaseScheduler:  # type: ignore[override]
        try:
            return cls(crawler)
        except NotConfigured:  # Not a job: Scrapy's own `fetch`, `shell` or `runspider`.
            return Scheduler.from_crawler(crawler)

    def open(self, spider: Spider) -> None:
        try:
            for url in self._plan.named_urls():
                self._run.guard.name(url)
            shift = RunLifecycle(self._run)
            shift.begin(self._plan.seeds())
            self._shift = shift
        except WcError as error:  # Scrapy cannot close cleanly after an exception from here.
            self._run.refuse(error)
        self._ticker = asyncio.get_event_loop().call_later(_TICK, self._tick)

    def close(self, reason: str) -> None:
        if self._ticker:
            self._ticker.cancel()
        self._line.clear()
        if self._shift:
            self._shift.end(reason)

    def enqueue_request(self, request: Request) -> bool:
        self._repeats.append(request)
        return True

    def has_pending_requests(self) -> bool:
        return bool(self._repeats or (self._leased and self._run.leasing))

    def next_request(self) -> Request | None:
        if self._repeats:
            return self._repeats.popleft()
        if not self._run.leasing:
            return None
        if not self._leased:
            try:
                self._refill()
            except StoreError as error:
                self._run.abort(error)
        return self._plan.request_for(self._leased.popleft()) if self._leased else None

    def _refill(self) -> None:
        """Lease from the channels in turn, so that a slow one does not hold up the others."""
        busy = Counter(self._out.values())
        for _ in range(len(self._channels)):
            self._channels.rotate(-1)
            channel = self._channels[0]
            count = min(self._share - busy[channel], _LEASE)
            if count > 0 and channel not in self._dry:
                tasks = self._run.frontier.lease(channel, count, self._run.arguments.limit)
                if len(tasks) < count:
                    self._dry.add(channel)
                if tasks:
                    self._leased.extend(tasks)
                    self._out.update((task.id, channel) for task in tasks)
                    return

    def _stored(self, results: list[Result]) -> None:
        for result in results:
            self._out.pop(result.task.id, None)
        if self._run.arguments.limit or any(result.found for result in results):
            self._dry.clear()

    def _tick(self) -> None:
        run = self._run
        self._ticker = asyncio.get_event_loop().call_later(_TICK, self._tick)
        if run.is_broken:
            return
        if not run.crawler.crawling and not self._has_told:
            self._has_told = True
            self._line.clear()
            say("Stopping once the requests under way have ended. Ctrl-C again stops at once.")
        try:
            if self._dry or time.monotonic() - self._recovered_at > _RECOVER_EVERY:
                run.frontier.recover()
                self._recovered_at = time.monotonic()
            if self._line.due:
                self._line.show(progress_line(run.store.jobs.tallies(run.job)))
        except StoreError as error:
            run.abort(error)
        self._dry.clear()
        run.wake()

    def _idle(self) -> None:
        """Stay open while a retry is due, or another worker may yet bring links or die."""
        run = self._run
        if run.has_pending and not run.is_broken:
            run.flush()
            raise DontCloseSpider
        if not run.leasing:
            return
        try:
            if self._out and self._rescues < _MOST_RESCUES:  # Leased, yet no longer under way.
                self._rescues += 1
                self._out.clear()
                run.frontier.recover(own_leases=True)
            elif self._out:
                run.fail("some requests were lost on their way; run the same command again")
                return
            if not run.frontier.is_exhausted(run.arguments.limit):
                raise DontCloseSpider
        except StoreError as error:
            run.abort(error)
