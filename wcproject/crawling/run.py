"""One process's run of a job: the state that its Scrapy components share."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured
from twisted.python.failure import Failure

from wcproject import signals
from wcproject.crawling import compat
from wcproject.crawling.arguments import Arguments
from wcproject.crawling.blocked_sites import BlockedSites
from wcproject.crawling.secrets import Secrets
from wcproject.errors import FetchError, PageError, StoreError, WcError
from wcproject.options import Options
from wcproject.policy.addresses import AddressGuard
from wcproject.reasons import Reason
from wcproject.store.values import Job, Note, Outcome, Result, Task
from wcproject.store.workers import Worker
from wcproject.workspace import Workspace, setting

if TYPE_CHECKING:
    from wcproject.crawling.fetcher import Fetcher
    from wcproject.crawling.templates import SiteTemplates
    from wcproject.store.frontier import Frontier
    from wcproject.store.results import ResultWriter
    from wcproject.store.store import Store

logger = logging.getLogger(__name__)

_BATCH = 16
_BATCH_SECONDS = 0.25
_HURRIED_SECONDS = 0.02


class ClosingError(FetchError):
    """The run ended before this request was sent. It stays in the frontier."""


class Run:
    def __init__(
        self,
        crawler: Crawler,
        arguments: Arguments,
        options: Mapping[str, Options],
        *,
        roams: bool,
        compares_pages: bool,
    ) -> None:
        """`roams` and `compares_pages` are those of `JobSpider`."""
        self.roams, self.compares_pages = roams, compares_pages
        self.crawler = crawler
        self.arguments = arguments
        self.options = options
        """By channel."""
        self.workspace = Workspace.from_settings(crawler.settings)
        self.worker = Worker(tuple(options))
        self.guard = AddressGuard(setting(crawler.settings, "WC_ALLOW_NETWORKS").split(","))
        self.secrets = Secrets()
        self.blocked_sites = BlockedSites()
        self.failures: dict[str, Reason] = {}
        """Why the run could not do its work, by channel; under "" for the whole run."""
        self.leasing = True
        """Set to False to end the run once the requests under way are done."""
        self.keywords_to_match: dict[str, Sequence[str]] = {}
        """By channel, for sources that cannot search: a document must have one of these."""
        self.written: list[str] = []
        """A line for each file that the run has written."""
        self._pending: list[Result] = []
        self._timer: asyncio.TimerHandle | None = None
        self._noted: set[tuple[str, Note]] = set()
        self.is_broken = False
        """Whether the store has failed, so that nothing more can be recorded."""
        self.start_error: Exception | None = None
        """Why the run could not begin."""

    @staticmethod
    def of(crawler: Crawler) -> "Run":
        """Return the crawler's run. Raise NotConfigured for a plain Scrapy spider."""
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
        from wcproject.jobs.corrections import corrections_of

        corrections = corrections_of(self.store, self.job)
        return SiteTemplates(self.store.templates, self.options, corrections)

    @cached_property
    def fetcher(self) -> "Fetcher":
        from wcproject.crawling.fetcher import Fetcher

        return Fetcher(self)

    @cached_property
    def _writer(self) -> "ResultWriter":
        return self.store.result_writer(self.job)

    def note(self, note: Note, channel: str = "") -> None:
        """Put a note in the report at once. `Result.notes` are stored with their result."""
        entry = channel or self.worker.channels[0], self._scrubbed(note)
        if entry not in self._noted:
            self.store.jobs.add_notes(self.job, [entry])
            self._noted.add(entry)

    def note_on(self, task: Task, note: Note) -> None:
        """Put a note about a task in the report at once. After a gap, the next run asks again."""
        if note.gap:
            self._writer.add_notes([(task, self._scrubbed(note))])
        else:
            self.note(note, task.channel)

    def add_to_count(
        self, kind: str, channel: str, count: int, worded: Callable[[int], Reason]
    ) -> None:
        """Add to the channel's one note of this kind, which counts the earlier runs too."""
        from wcproject.store.notes import restate

        name = f"{kind} by {channel}"
        total = self.state(name, 0) + count
        self.store.jobs.set_state(self.job, name, total)
        restate(self.store.database, self.job, channel, kind, worded(total) if total else "")

    def _scrubbed(self, note: Note) -> Note:
        return replace(note, text=self.secrets.scrub(Reason.of(note.text)))

    def state(self, name: str, default: Any = None) -> Any:
        return self.store.jobs.state(self.job, name, default)

    def retry_delay(self, retries: int) -> float:
        """Return the seconds to wait before another try, after so many earlier retries."""
        return self.crawler.settings.getfloat("WC_RETRY_DELAY") * 3.0 ** min(retries, 2)

    def fail(self, cause: Reason | str, channel: str = "") -> None:
        """Make the run end with status 1 and this cause. What is waiting is still fetched."""
        self.failures.setdefault(channel, self.secrets.scrub(Reason.of(cause)))

    def abort(self, error: StoreError) -> None:
        """Stop, because nothing more can be stored."""
        self.fail(Reason("store_failed", cause=error))
        self.is_broken, self.leasing = True, False
        self.wake()

    def fail_to_start(self, error: Exception) -> None:
        """End a run that could not begin, without a report or an export."""
        self.start_error, self.is_broken, self.leasing = error, True, False

    def fail_result(self, result: Result, error: BaseException) -> Result:
        """Give `result` the outcome that `error` stands for. One bad page never ends a job."""
        if isinstance(error, StoreError):
            self.abort(error)
            return result.end(Outcome.WAITING)
        if isinstance(error, DropItem):
            return result.end(Outcome.FILTERED, Reason("dropped_by_pipeline", cause=error))
        if isinstance(error, PageError):
            return result.end(Outcome.REFUSED, error.reason)
        if isinstance(error, WcError):
            return result.end(Outcome.FAILED, error.reason)
        logger.warning("Could not process %s", result.task.link.url, exc_info=error)
        return result.end(Outcome.FAILED, Reason("internal_error", error=type(error).__name__))

    def send(self, signal: object, **arguments: Any) -> None:
        """Send a signal. Scrapy would only log a handler's error; here it fails the run."""
        send = self.crawler.signals.send_catch_log
        self._fail_on_errors(send(signal, dont_log=Exception, **arguments))

    async def send_async(self, signal: object, **arguments: Any) -> None:
        """Like `send`, for a signal whose handlers may be coroutines."""
        send = self.crawler.signals.send_catch_log_async
        self._fail_on_errors(await send(signal, dont_log=Exception, **arguments))

    def _fail_on_errors(self, answers: list[tuple[Any, Any]]) -> None:
        for _, answer in answers:
            error = answer.value if isinstance(answer, Failure) else answer
            if isinstance(error, StoreError):
                self.abort(error)
            elif isinstance(error, Exception):
                logger.warning("A signal handler failed", exc_info=error)
                is_known = isinstance(error, WcError)
                cause = Reason.of(error) if is_known else Reason("finish_failed", error=repr(error))
                first = self.failures.pop("", cause)
                is_new = first != cause and first.params.get("second") != cause
                self.fail(Reason("both", first=first, second=cause) if is_new else first)

    def save(self, result: Result) -> None:
        """Store `result` within moments, in one transaction with its neighbours."""
        if self.secrets:
            result.reason = self.secrets.scrub(Reason.of(result.reason))
            result.notes = list(map(self._scrubbed, result.notes))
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
            self._writer.record_each(results)
        except StoreError as error:
            self.abort(error)
            return
        self.send(signals.results_stored, results=results)
        self.wake()

    def wake(self) -> None:
        compat.wake_engine(self.crawler)

    @property
    def is_closing(self) -> bool:
        return self.is_broken or compat.is_engine_closing(self.crawler)
