"""One process's run of a job: what its spider, scheduler, middlewares and pipelines share."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from wcproject.crawling.arguments import Arguments
from wcproject.crawling.blocked_sites import BlockedSites
from wcproject.crawling.secrets import Secrets
from wcproject.errors import FetchError, StoreError, WcError
from wcproject.options import Options
from wcproject.policy.addresses import AddressGuard
from wcproject.store.values import Job, Note, Result
from wcproject.store.workers import Worker
from wcproject.workspace import Workspace, setting

if TYPE_CHECKING:
    from wcproject.crawling.templates import SiteTemplates
    from wcproject.store.frontier import Frontier
    from wcproject.store.results import ResultWriter
    from wcproject.store.store import Store

_BATCH = 16
_BATCH_SECONDS = 0.1
_HURRIED_SECONDS = 0.02


class ClosingError(FetchError):
    """The run ended before this request was sent. It stays in the frontier."""


class Run:
    def __init__(
        self, crawler: Crawler, arguments: Arguments, options: Mapping[str, Options]
    ) -> None:
        self.crawler = crawler
        self.arguments = arguments
        self.options = options
        """By channel."""
        self.workspace = Workspace.from_settings(crawler.settings)
        self.worker = Worker(tuple(options))
        self.guard = AddressGuard(setting(crawler.settings, "WC_ALLOW_NETWORKS").split(","))
        self.secrets = Secrets()
        self.standing = BlockedSites()
        self.failures: dict[str, str] = {}
        """Why the run could not do its work, by channel; under "" for the whole run."""
        self.leasing = True
        """Set to False to end the run once the requests under way are done."""
        self.on_stored: list[Callable[[list[Result]], None]] = []
        """Called after each commit."""
        self.drains: list[Callable[[], Awaitable[None]]] = []
        """Awaited at the end, while the pipelines are still open."""
        self.finishers: list[Callable[[], None]] = []
        """Called in order once every result is stored. The exports come last."""
        self.written: list[str] = []
        """A line for each file that the run has written."""
        self._pending: list[Result] = []
        self._timer: asyncio.TimerHandle | None = None
        self._noted: set[tuple[str, Note]] = set()
        self.is_broken = False
        """Whether the store has failed, so that nothing more can be recorded."""
        self.refusal: WcError | None = None
        """Why the run could not begin."""

    @staticmethod
    def of(crawler: Crawler) -> "Run":
        """The crawler's run. For a spider from elsewhere, the component declines to load."""
        run = getattr(crawler.spider, "run", None)
        if not isinstance(run, Run):
            raise NotConfigured
        return run

    @cached_property
    def store(self) -> "Store":
        return self.workspace.open_store()

    @cached_property
    def job(self) -> Job:
        names = self.arguments.job_names(self.crawler.spidercls.name, self.store.database.home)
        return self.store.jobs.ensure(*names)

    @cached_property
    def frontier(self) -> "Frontier":
        return self.store.frontier(self.job, self.worker)

    @cached_property
    def templates(self) -> "SiteTemplates":
        from wcproject.crawling.templates import SiteTemplates

        return SiteTemplates(self.store.templates, self.options)

    @cached_property
    def _ledger(self) -> "ResultWriter":
        return self.store.ledger(self.job)

    def note(self, note: Note, channel: str = "") -> None:
        """Put a note in the report at once. `Result.notes` are stored with their result."""
        entry = (
            channel or self.worker.channels[0],
            replace(note, text=self.secrets.scrub(note.text)),
        )
        if entry not in self._noted:
            self.store.jobs.add_notes(self.job, [entry])
            self._noted.add(entry)

    def state(self, name: str, default: Any = None) -> Any:
        return self.store.jobs.state(self.job, name, default)

    def fail(self, message: str, channel: str = "") -> None:
        """Make the run end with status 1 and this message. What is waiting is still fetched."""
        self.failures.setdefault(channel, self.secrets.scrub(message))

    def abort(self, error: StoreError) -> None:
        """Stop, because nothing more can be stored."""
        self.fail(f"{error}. Mend that and run the same command again: nothing stored is lost")
        self.is_broken, self.leasing = True, False
        self.wake()

    def refuse(self, error: WcError) -> None:
        """End a run that could not begin, without a report or an export."""
        self.refusal, self.is_broken, self.leasing = error, True, False

    def settle(self, result: Result) -> None:
        """Store `result` within moments, in one transaction with its neighbours."""
        if self.secrets:
            result.reason = self.secrets.scrub(result.reason)
            result.notes = [
                replace(note, text=self.secrets.scrub(note.text)) for note in result.notes
            ]
        self._pending.append(result)
        if len(self._pending) >= _BATCH:
            self.flush()
            return
        loop = asyncio.get_event_loop()
        # Nothing can be leased from a result's links until it is stored.
        due = loop.time() + (_HURRIED_SECONDS if result.found else _BATCH_SECONDS)
        if self._timer is None or due < self._timer.when():
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_at(due, self.flush)

    @property
    def has_pending(self) -> bool:
        return bool(self._pending)

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        results, self._pending, self._timer = self._pending, [], None
        if not results or self.is_broken:
            return
        try:
            self._ledger.record_each(results)
        except StoreError as error:
            self.abort(error)
            return
        for listener in self.on_stored:
            listener(results)
        self.wake()

    # Scrapy has no public way to do the next two things.

    def wake(self) -> None:
        """Have the engine ask the scheduler again now, not at its next heartbeat."""
        if slot := self.crawler.engine._slot:
            slot.nextcall.schedule()

    @property
    def is_closing(self) -> bool:
        slot = self.crawler.engine._slot
        return self.is_broken or slot is None or slot.closing is not None
