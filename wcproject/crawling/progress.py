"""Show a run's progress on the terminal, and count its outcomes in Scrapy's stats."""

from typing import Self

import scrapy.signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from wcproject import signals
from wcproject.console import StatusLine, say
from wcproject.crawling.run import Run
from wcproject.errors import StoreError
from wcproject.jobs.report import progress_line
from wcproject.reasons import Reason
from wcproject.store.values import Outcome, Result

_INTERVAL = 0.25


class Progress:
    """An extension."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._line = StatusLine()
        self._loop = create_looping_call(self._show)
        self._has_said_stopping = False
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

    def _show(self) -> None:
        run = self._run
        if run.is_broken:
            return
        if not run.crawler.crawling and not self._has_said_stopping:
            self._has_said_stopping = True
            self._line.clear()
            say("Stopping once the requests under way have ended. Ctrl-C again stops at once.")
        try:
            if self._line.due:
                self._line.show(progress_line(run.store.jobs.tallies(run.job)))
        except StoreError as error:
            run.abort(error)

    def _count(self, results: list[Result]) -> None:
        stats = self._run.crawler.stats
        for result in results:
            if result.outcome != Outcome.WAITING:
                stats.inc_value(f"wcproject/outcome/{result.outcome}")
                if result.reason:
                    stats.inc_value(f"wcproject/reason/{Reason.of(result.reason).code}")
