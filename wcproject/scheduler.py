"""Scrapy's scheduler, backed by the store's frontier."""

import time
from collections import Counter, deque
from typing import Protocol, cast

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, NotConfigured
from scrapy.signals import spider_idle
from scrapy.utils.asyncio import create_looping_call

from wcproject.crawling.run import Run
from wcproject.errors import StoreError
from wcproject.reasons import Reason
from wcproject.signals import results_stored
from wcproject.store.values import Result, Task

_LEASE = 16
_TICK = 0.25
_RECOVER_EVERY = 2.0
_MOST_RECOVERIES = 3


class TaskSpider(Protocol):
    """What the scheduler needs of a `JobSpider` to turn tasks into requests."""

    window: int | None

    def request_for(self, task: Task) -> Request: ...


class StoreScheduler(BaseScheduler):
    """Leases a few tasks at a time. Only redirects and other repeats of them wait in memory."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._spider = cast(TaskSpider, crawler.spider)
        self._repeats: deque[Request] = deque()
        self._leased: deque[Task] = deque()
        self._in_flight: dict[int, str] = {}
        """The channel of each task that has been leased and not yet stored."""
        self._channels = deque(self._run.options)
        self._empty_channels: set[str] = set()
        window = (
            self._spider.window or (crawler.settings.getint("CONCURRENT_REQUESTS") or 32) + _LEASE
        )
        self._share = max(window // len(self._channels), 1)
        self._ticker = create_looping_call(self._tick)
        self._recovered_at = 0.0
        self._recoveries = 0
        crawler.signals.connect(self._stored, results_stored)
        crawler.signals.connect(self._idle, spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> BaseScheduler:  # type: ignore[override]
        try:
            return cls(crawler)
        except NotConfigured:  # A plain Scrapy spider.
            return Scheduler.from_crawler(crawler)

    def open(self, spider: Spider) -> None:
        self._ticker.start(_TICK, now=False)

    def close(self, reason: str) -> None:
        if self._ticker.running:
            self._ticker.stop()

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
        return self._spider.request_for(self._leased.popleft()) if self._leased else None

    def _refill(self) -> None:
        """Lease from the channels in turn, so that a slow one does not hold up the others."""
        busy = Counter(self._in_flight.values())
        for _ in range(len(self._channels)):
            self._channels.rotate(-1)
            channel = self._channels[0]
            count = min(self._share - busy[channel], _LEASE)
            if count > 0 and channel not in self._empty_channels:
                tasks = self._run.frontier.lease(channel, count, self._run.arguments.limit)
                if len(tasks) < count:
                    self._empty_channels.add(channel)
                if tasks:
                    self._leased.extend(tasks)
                    self._in_flight.update((task.id, channel) for task in tasks)
                    return

    def _stored(self, results: list[Result]) -> None:
        for result in results:
            self._in_flight.pop(result.task.id, None)
        if self._run.arguments.limit or any(result.found for result in results):
            self._empty_channels.clear()

    def _tick(self) -> None:
        run = self._run
        if run.is_broken:
            return
        try:
            if self._empty_channels or time.monotonic() - self._recovered_at > _RECOVER_EVERY:
                run.frontier.recover()
                self._recovered_at = time.monotonic()
        except StoreError as error:
            run.abort(error)
        self._empty_channels.clear()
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
            if (
                self._in_flight and self._recoveries < _MOST_RECOVERIES
            ):  # Leased, yet no longer under way.
                self._recoveries += 1
                self._in_flight.clear()
                run.frontier.recover(own_leases=True)
            elif self._in_flight:
                run.fail(Reason("requests_lost"))
                return
            if not run.frontier.is_exhausted(run.arguments.limit):
                raise DontCloseSpider
        except StoreError as error:
            run.abort(error)
