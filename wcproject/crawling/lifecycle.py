"""Register the worker, send heartbeats, stop on request, and record the run's final status."""

import asyncio
import logging
import threading
from contextlib import suppress
from typing import Self

import scrapy.signals
from scrapy.crawler import Crawler

from wcproject import signals
from wcproject.crawling.run import Run
from wcproject.errors import StoreError
from wcproject.jobs.failure import run_failure
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Outcome, Part, Result, Status, Tally
from wcproject.store.workers import HEARTBEAT, STOP

_STOP_POLL_SECONDS = 0.25


class RunLifecycle:
    """A Scrapy extension that opens and closes the run's part of the job."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._over = threading.Event()
        self._stopping: asyncio.Future[None] | None = None
        self._start_errors: dict[str, Reason] = {}
        """By channel: why this run's start pages failed, or none once one of them has been read."""
        crawler.signals.connect(self._begin, scrapy.signals.spider_opened)
        crawler.signals.connect(self._watch_start_pages, signals.results_stored)
        crawler.signals.connect(self._end, scrapy.signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _begin(self) -> None:
        run = self._run
        for handler in logging.root.handlers:
            handler.addFilter(run.secrets)
        spider, given = run.crawler.spidercls.name, run.arguments.given()
        parts = [Part(name, spider, given, each.chosen()) for name, each in run.options.items()]
        try:
            self._registry = run.store.worker_registry(run.job, run.worker)
            self._registry.join(parts)
            # In a thread, so that a long export or a slow page is not taken for a dead worker.
            threading.Thread(target=self._send_heartbeats, daemon=True).start()
            run.frontier.recover()
            self._stopping = asyncio.ensure_future(self._stop_on_request())
        except Exception as error:  # noqa: BLE001  Scrapy would only log it, and crawl on.
            run.fail_to_start(error)
        else:
            run.send(signals.run_started)

    def _send_heartbeats(self) -> None:
        while not self._over.wait(HEARTBEAT):
            with suppress(StoreError):  # The crawl meets the same fault, and reports it.
                self._registry.heartbeat()

    async def _stop_on_request(self) -> None:
        """Stop as Ctrl-C does, once the web interface asks for it through the store."""
        run = self._run
        while run.crawler.crawling and not self._over.is_set():
            await asyncio.sleep(_STOP_POLL_SECONDS)
            with suppress(StoreError):
                if not self._over.is_set() and run.worker.id in run.state(STOP, ()):
                    await run.crawler.stop_async()

    def _watch_start_pages(self, results: list[Result]) -> None:
        for result in results:
            if result.task.depth == 0 and (result.outcome != Outcome.WAITING or result.held_for):
                if result.outcome in (Outcome.FAILED, Outcome.REFUSED):
                    self._start_errors.setdefault(result.task.channel, Reason.of(result.reason))
                else:
                    self._start_errors[result.task.channel] = NO_REASON

    def _failure(self, channel: str, tallies: list[Tally]) -> Reason:
        mine = [each for each in tallies if each.channel == channel]
        # The counts include earlier runs, and so hide a site that has gone since.
        unread = self._start_errors.get(channel)
        return run_failure(mine, roams=self._run.roams) or (
            Reason("no_start_page", cause=unread) if unread else NO_REASON
        )

    async def _end(self, reason: str) -> None:
        run = self._run
        if self._stopping and run.crawler.crawling:
            self._stopping.cancel()
        run.flush()
        try:
            if not run.is_broken:
                await self._finish(reason)
        except StoreError as error:
            run.abort(error)
        finally:
            self._over.set()

    async def _finish(self, reason: str) -> None:
        run = self._run
        run.frontier.recover(own_leases=True)
        tallies = run.store.jobs.tallies(run.job)
        endings = {}
        for channel in run.options:
            if reason == "finished" and (cause := self._failure(channel, tallies)):
                run.fail(cause, channel)
            error = run.failures.get(channel) or run.failures.get("", NO_REASON)
            status = Status.FAILED if error else Status.FINISHED
            endings[channel] = (status if reason == "finished" else Status.STOPPED), error
        if reason == "shutdown":
            run.fail(Reason("interrupted"))
        await run.send_async(signals.run_finishing, reason=reason)
        await run.send_async(signals.run_finished)
        self._over.set()
        self._registry.leave(endings)
