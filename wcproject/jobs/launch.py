"""Start and pause a job's crawls, here or on Scrapyd, and tell their state."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from wcproject.errors import WcError, check_version
from wcproject.jobs.processes import Launch, Processes, wait_or_kill, with_parent
from wcproject.jobs.report import TIME_LEFT, build_report
from wcproject.reasons import NO_REASON, Reason
from wcproject.scrapyd import Scrapyd
from wcproject.store.database import timestamp
from wcproject.store.store import Store
from wcproject.store.values import Job, Part, Status
from wcproject.store.workers import STOP, Worker, living_workers

VERSION = 1
LAUNCH = "web"
"""The name of the job's state that holds its `_LaunchRecord`."""
_BUSY = ("queued", "starting", "running", "pausing")


def job_key(job: Job) -> str:
    return f"job-{job.key}"


@dataclass(frozen=True, slots=True)
class CrawlSpec:
    """One `wcproject crawl`, without its job's name."""

    spider: str
    arguments: Mapping[str, Any]

    @property
    def channels(self) -> Sequence[str]:
        return self.arguments.get("channels") or [self.spider]

    @property
    def typed(self) -> dict[str, str]:
        """The arguments as `-a` takes them."""
        return {
            name: ", ".join(value) if isinstance(value, list | tuple) else str(value)
            for name, value in self.arguments.items()
            if value is not None
        }

    def changed(self, changes: Mapping[str, Any]) -> "CrawlSpec":
        arguments = {**self.arguments, **changes}
        return replace(self, arguments={n: v for n, v in arguments.items() if v is not None})

    def command(self, settings: Mapping[str, str]) -> list[str]:
        """Return the command line, without the program's name."""
        arguments = (part for pair in self.typed.items() for part in ("-a", "=".join(pair)))
        return ["crawl", self.spider, *arguments, *(f"--set={n}={v}" for n, v in settings.items())]


def crawls_of(parts: Sequence[Part], changes: Mapping[str, Any]) -> list[CrawlSpec]:
    """Return the crawls that go on with these parts. Channels of one crawl share it."""
    specs = [CrawlSpec(part.spider, {**part.arguments, **changes}) for part in parts]
    return [spec for at, spec in enumerate(specs) if spec not in specs[:at]]


@dataclass(frozen=True, slots=True)
class _LaunchRecord:
    """How the web interface starts a job, and whether the user has paused it."""

    version: int = VERSION
    order: Mapping[str, Any] | None = None
    """The CrawlSpec that it was made with. It counts until a crawl has joined the job."""
    settings: Mapping[str, str] = field(default_factory=dict)
    runs: Sequence[str] = ()
    """Scrapyd's ids."""
    sent_at: str = ""
    is_paused: bool = False
    """Whether the user paused it here, and has not started it since."""


@dataclass(frozen=True, slots=True)
class JobState:
    job: Job
    report: dict[str, Any]
    specs: list[CrawlSpec]
    state: str
    """A status of the report, or `queued`, `starting` or `pausing`."""
    error: Reason
    """Why a crawl could not begin, or ended without recording a failure in the report."""
    redoing: Launch | None
    """The latest process that made the texts or the nouns again."""
    time_left: Reason = NO_REASON

    def argument(self, name: str) -> Any:
        return next((spec.arguments[name] for spec in self.specs if name in spec.arguments), None)

    @property
    def is_at_limit(self) -> bool:
        """Whether another run could store nothing, because of the most documents allowed."""
        limit = self.argument("limit")
        return bool(limit) and not self.is_crawling and self.report["total"]["stored"] >= limit

    @property
    def is_crawling(self) -> bool:
        return self.state in _BUSY

    @property
    def is_redoing(self) -> bool:
        return self.redoing is not None and self.redoing.is_alive

    @property
    def has_records(self) -> bool:
        return bool(self.specs) and all(spec.spider == "records" for spec in self.specs)


class Crawls:
    def __init__(
        self, store: Store, processes: Processes, scrapyd: Scrapyd | None, settings: dict[str, str]
    ) -> None:
        """`settings` go with each crawl that is sent to `scrapyd`."""
        self._store = store
        self._processes = processes
        self.scrapyd = scrapyd
        self._scrapyd_settings = settings
        self._lock = threading.Lock()
        self._pausing: dict[int, set[str]] = {}
        """The workers that were asked to stop, by job."""

    def _record(self, job: Job) -> _LaunchRecord:
        saved = self._store.jobs.state(job, LAUNCH, {})
        check_version(saved.get("version", VERSION), VERSION, job.name)
        return _LaunchRecord(**saved)

    def _save(self, job: Job, record: _LaunchRecord) -> None:
        self._store.jobs.set_state(job, LAUNCH, asdict(record))

    def create(self, name: str, spec: CrawlSpec, settings: Mapping[str, str]) -> Job:
        job = self._store.jobs.ensure(name)
        self._save(job, _LaunchRecord(order=asdict(spec), settings=settings))
        return job

    def specs(self, job: Job) -> list[CrawlSpec]:
        """The crawls that go on with the job, wherever it was made."""
        found = crawls_of(self._store.jobs.parts(job), {})
        if not found and (first := self._record(job).order):
            return [CrawlSpec(**first)]
        return found

    def _workers(self, job: Job) -> list[Worker]:
        with self._store.database.reading() as connection:
            return living_workers(connection, job, self._store.database.now())

    def _launches(self, job: Job) -> list[Launch]:
        return self._processes.all(f"{job_key(job)}-crawl")

    def start(self, job: Job, changes: Mapping[str, Any] | None = None) -> None:
        """`changes` replace arguments from now on. None in place of a value takes one away."""
        with self._lock:  # A double click must not send a crawl to Scrapyd twice.
            if not self.state(job).is_crawling:
                self._launch(job, changes or {})

    def is_paused(self, job: Job) -> bool:
        """Whether it waits for the user. A job that a crash or a shutdown stopped does not."""
        return self._record(job).is_paused and self.state(job).state in ("stopped", "pausing")

    def _launch(self, job: Job, changes: Mapping[str, Any]) -> None:
        self._pausing.pop(job.id, None)
        record, sent_at, runs = replace(self._record(job), is_paused=False), timestamp(), []
        if record.order:
            record = replace(record, order=asdict(CrawlSpec(**record.order).changed(changes)))
        self._save(job, record)
        for number, spec in enumerate(each.changed(changes) for each in self.specs(job)):
            arguments = {**spec.typed, "job": job.name}
            if self.scrapyd:
                settings = {**self._scrapyd_settings, **record.settings}
                runs.append(self.scrapyd.schedule(spec.spider, arguments, settings))
                self._save(job, replace(record, runs=runs, sent_at=sent_at))
            else:
                command = replace(spec, arguments=arguments).command(record.settings)
                self._processes.start(f"{job_key(job)}-crawl{number}", *command)

    def pause(self, job: Job, *, for_good: bool = False) -> None:
        """Ask the job's crawls to stop. With `for_good`, wait for them, and kill any that stay."""
        with self._lock:  # Or a crawl that is just being started would be missed.
            self._pause(job, for_good=for_good)

    def _pause(self, job: Job, *, for_good: bool) -> None:
        record, workers = self._record(job), self._workers(job)
        asked = self._pausing.get(job.id, set())
        fresh = [worker for worker in workers if for_good or worker.id not in asked]
        if self.scrapyd and (runs := [run for run in record.runs if self.scrapyd.is_active(run)]):
            for run in runs:
                self.scrapyd.cancel(run)
        elif not all(worker.is_local for worker in fresh):
            raise WcError("The job runs on another machine. Stop it there.")
        else:
            self._store.jobs.set_state(job, STOP, [worker.id for worker in workers])
            if for_good:
                wait_or_kill([worker.pid for worker in fresh])
        self._save(job, replace(record, runs=(), is_paused=True))
        self._pausing[job.id] = {worker.id for worker in workers}
        joined = {pid for worker in workers if worker.is_local for pid in with_parent(worker.pid)}
        for launch in self._launches(job):
            if launch.pid not in joined:  # No request to stop names it.
                self._processes.stop(launch.name)

    def abandon(self, job: Job) -> None:
        """End all work on a job that is about to be deleted."""
        self.pause(job, for_good=True)
        for launch in self._processes.all(f"{job_key(job)}-"):
            self._processes.stop(launch.name)

    def redo(self, job: Job, command: str) -> None:
        """Run `extract` or `nouns` on the job, in place of an earlier run with older choices."""
        name = f"{job_key(job)}-redo"
        last = self._processes.get(name)
        if last and last.command == "extract" and (last.is_alive or last.error):
            command = "extract"  # It makes the nouns too.
        self._processes.stop(name)
        self._processes.start(name, command, f"--job={job.name}")

    def state(self, job: Job) -> JobState:
        launches = self._launches(job)  # Read first: one that ends now has left its report.
        report = build_report(self._store, job)
        state, error = report["status"], NO_REASON
        joined = max((channel["started_at"] for channel in report["channels"]), default="")
        if state == Status.RUNNING:
            if any(worker.id in self._pausing.get(job.id, ()) for worker in self._workers(job)):
                state = "pausing"
        elif alive := [launch for launch in launches if launch.is_alive]:
            ending = "pausing" if job.id in self._pausing else "running"
            state = "starting" if alive[0].started_at > joined else ending
        elif self.scrapyd and (record := self._record(job)).runs and record.sent_at > joined:
            state, error = self._on_scrapyd(self.scrapyd, record.runs)
        elif job.id not in self._pausing:
            state, error = _state_of_launches(state, launches, joined)
        redoing = self._processes.get(f"{job_key(job)}-redo")
        left = self._store.jobs.state(job, TIME_LEFT) if state == Status.RUNNING else None
        time_left = Reason.from_json(left) if left else NO_REASON
        return JobState(job, report, self.specs(job), state, error, redoing, time_left)

    @staticmethod
    def _on_scrapyd(scrapyd: Scrapyd, runs: Sequence[str]) -> tuple[str, Reason]:
        with suppress(WcError):
            if not any(map(scrapyd.is_active, runs)):
                return "failed", Reason("scrapyd_run_ended", run=runs[0])
        return "queued", NO_REASON


def _state_of_launches(status: str, launches: list[Launch], joined: str) -> tuple[str, Reason]:
    """Return the status and error, also of a crawl that never joined the job or left it."""
    for launch in launches:
        if launch.error and launch.started_at > joined:
            return Status.FAILED.value, launch.error
        is_latest = launch.last_output_at >= joined
        if status == Status.STOPPED and is_latest and not launch.error.involves("interrupted"):
            return status, launch.error
    return status, NO_REASON
