"""The start and the end of a run: joining the job, showing life, and leaving a verdict."""

import logging
import threading
from collections.abc import Iterable
from contextlib import suppress

from wcproject.crawling.run import Run
from wcproject.errors import StoreError, WcError
from wcproject.jobs.failure import INTERRUPTED, verdict
from wcproject.store.values import Outcome, Part, Result, Status, Tally, Task
from wcproject.store.workers import HEARTBEAT

logger = logging.getLogger(__name__)


class RunLifecycle:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._attendance = run.store.attendance(run.job, run.worker)
        self._over = threading.Event()
        self._starts: dict[str, str] = {}
        """By channel: why this run's start pages failed, or "" once one of them has been read."""
        run.on_stored.append(self._watch_starts)

    def _watch_starts(self, results: list[Result]) -> None:
        for result in results:
            if result.task.depth == 0 and (result.outcome != Outcome.WAITING or result.held_for):
                if result.outcome in (Outcome.FAILED, Outcome.REFUSED):
                    self._starts.setdefault(result.task.channel, result.reason)
                else:
                    self._starts[result.task.channel] = ""

    def _verdict(self, channel: str, tallies: list[Tally]) -> str:
        mine = [each for each in tallies if each.channel == channel]
        cause = verdict(mine, roams=self._run.crawler.spidercls.name == "focused")
        # The counts include earlier runs, and so hide a site that has gone since.
        unread = self._starts.get(channel)
        return cause or (f"no start page could be read: {unread}" if unread else "")

    def begin(self, seeds: Iterable[Task]) -> None:
        run = self._run
        for handler in logging.root.handlers:
            handler.addFilter(run.secrets)
        spider, given = run.crawler.spidercls.name, run.arguments.given()
        self._attendance.join(
            [Part(channel, spider, given, each.chosen()) for channel, each in run.options.items()]
        )
        # In a thread, so that a long export or a slow page does not pass for a death.
        threading.Thread(target=self._show_life, daemon=True).start()
        run.frontier.recover()
        run.frontier.add(seeds)

    def _show_life(self) -> None:
        while not self._over.wait(HEARTBEAT):
            with suppress(StoreError):  # The crawl meets the same fault, and reports it.
                self._attendance.show_life()

    def end(self, reason: str) -> None:
        run = self._run
        run.flush()
        try:
            if not run.is_broken:
                self._finish(reason)
        except StoreError as error:
            run.abort(error)
        finally:
            self._over.set()

    def _finish(self, reason: str) -> None:
        run = self._run
        run.frontier.recover(own_leases=True)
        tallies = run.store.jobs.tallies(run.job)
        endings = {}
        for channel in run.options:
            if reason == "finished" and (cause := self._verdict(channel, tallies)):
                run.fail(cause, channel)
            error = run.failures.get(channel) or run.failures.get("", "")
            status = Status.FAILED if error else Status.FINISHED
            endings[channel] = (status if reason == "finished" else Status.STOPPED), error
        if reason == "shutdown":
            run.fail(INTERRUPTED)
        for finisher in run.finishers:
            try:
                finisher()
            except Exception as error:  # One export that fails must not cost the others.
                logger.warning("Could not finish the run", exc_info=True)
                cause = (
                    str(error) if isinstance(error, WcError) else f"an internal error: {error!r}"
                )
                run.failures[""] = "; ".join(filter(None, (run.failures.get(""), cause)))
        self._over.set()
        self._attendance.leave(endings)
