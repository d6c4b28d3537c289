"""Show a run's progress and time left, and count its outcomes in Scrapy's stats."""

import time
from typing import Protocol, Self, cast

import scrapy.signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from wcproject import signals
from wcproject.console import StatusLine, say
from wcproject.crawling.run import Run
from wcproject.crawling.time_left import TimeLeft
from wcproject.errors import StoreError
from wcproject.jobs.durations import duration
from wcproject.jobs.report import TIME_LEFT, progress_line
from wcproject.lists.ahead import Ahead
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Outcome, Result, Task

_INTERVAL = 0.25
_FORECAST_EVERY = 1.0


class _Spider(Protocol):
    def ahead(self, task: Task) -> Ahead | None: ...

    def needs_request(self, task: Task) -> bool: ...


class Progress:
    """A Scrapy extension that keeps the status line up to date."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._line = StatusLine()
        self._loop = create_looping_call(self._show)
        self._has_said_stopping = False
        spider = cast(_Spider, crawler.spider)
        self._time_left = TimeLeft(spider.ahead, spider.needs_request)
        self._forecast_at = 0.0
        self._left: Reason | None = None
        self._is_waiting = False
        crawler.signals.connect(self._note_outage, signals.outage_changed)
        crawler.signals.connect(self._start, scrapy.signals.spider_opened)
        crawler.signals.connect(self._count, signals.results_stored)
        crawler.signals.connect(self._stop, signals.pipelines_closing)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        self._loop.start(_INTERVAL, now=False)

    def _stop(self) -> None:
        if self._loop.running:
            self._loop.stop()
        self._line.clear()

    def _note_outage(self, is_waiting: bool) -> None:
        self._is_waiting = is_waiting

    def _show(self) -> None:
        run = self._run
        if run.is_broken:
            return
        if not run.crawler.crawling and not self._has_said_stopping:
            self._has_said_stopping = True
            self._line.clear()
            say("Stopping once the requests under way have ended. Ctrl-C again stops at once.")
        try:
            if time.monotonic() - self._forecast_at > _FORECAST_EVERY:
                self._forecast()
            if self._line.due:
                counts = progress_line(run.store.jobs.tallies(run.job))
                self._line.show(f"{counts}; {self._left}" if self._left else counts)
        except StoreError as error:
            run.abort(error)

    def _forecast(self) -> None:
        """Work out the time left, and keep it with the job for the web interface."""
        run, left = self._run, NO_REASON
        self._forecast_at = now = time.monotonic()
        tallies = run.store.jobs.tallies(run.job)
        if self._is_waiting:
            left = Reason("waiting_for_connection")
        elif forecast := self._time_left.forecast(tallies, now, run.arguments.limit):
            words, is_least = duration(forecast[0]), forecast[1]
            left = (
                Reason("least_time_left", time=words)
                if is_least
                else Reason("time_left", time=words)
            )
        if left != self._left:
            run.store.jobs.set_state(run.job, TIME_LEFT, left.to_json())
            self._left = left

    def _count(self, results: list[Result]) -> None:
        self._time_left.observe(results)
        stats = self._run.crawler.stats
        for result in results:
            if result.outcome != Outcome.WAITING:
                stats.inc_value(f"wcproject/outcome/{result.outcome}")
                if result.reason:
                    stats.inc_value(f"wcproject/reason/{Reason.of(result.reason).code}")
