"""The objects that all requests share while the server runs."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy.settings import Settings

from wcproject.client import Client
from wcproject.demo import site as demo
from wcproject.errors import WcError
from wcproject.files.atomic import write_file
from wcproject.jobs.deletion import delete_job
from wcproject.jobs.launch import Crawls, CrawlSpec, job_key
from wcproject.jobs.processes import Processes
from wcproject.pages.urls import digest
from wcproject.scrapyd import Scrapyd
from wcproject.store.search import SearchIndex, sweep
from wcproject.store.values import Job
from wcproject.web.background import BackgroundTask, BackgroundTasks
from wcproject.web.picker_pages import PickerPages
from wcproject.web.submissions import Submissions
from wcproject.web.timetable import Timetable
from wcproject.web.uploads import Uploads
from wcproject.workspace import Workspace, setting
from wcproject.wrappers.library import Library

logger = logging.getLogger(__name__)

_TICK_SECONDS = 20
_FETCH_SECONDS = 20


def watch_key(name: str) -> str:
    return f"watch-{digest(name.encode())}"


class AppState:
    def __init__(self, settings: Settings, overrides: Mapping[str, str]) -> None:
        """`overrides` are the server's own `-s` settings, which its jobs get too."""
        self._settings = settings
        self.workspace = workspace = Workspace.from_settings(settings)
        self.store = workspace.open_store()
        place = workspace.environment
        handed_on = {k: v for k, v in overrides.items() if k not in (*place, "WC_PASSWORD")}
        options = [f"--set={name}={value}" for name, value in handed_on.items()]
        self.processes = Processes(workspace.home / "processes", options, place)
        node, project = (setting(settings, f"WC_SCRAPYD_{key}") for key in ("URL", "PROJECT"))
        scrapyd = Scrapyd(node, project or "wcproject") if node else None
        self.crawls = Crawls(self.store, self.processes, scrapyd, self._for_scrapyd(handed_on))
        self.timetable = Timetable(workspace.home / "timetable.json")
        self.uploads = Uploads(workspace.home / "uploads")
        self.submissions = Submissions(self.store)
        self.wrappers = Library(workspace.wrappers)
        self.picker_pages = PickerPages()
        self.analyses: BackgroundTasks[Any] = BackgroundTasks(kept=4)
        self.lookups: BackgroundTasks[Any] = BackgroundTasks(kept=8)
        self._indexing: BackgroundTasks[None] = BackgroundTasks(kept=16)
        self._resources = ExitStack()
        self._indexes = workspace.indexes
        if self.store.database.is_read_only:
            scratch = TemporaryDirectory(prefix="wcproject-", ignore_cleanup_errors=True)
            self._indexes = Path(self._resources.enter_context(scratch))
        self._lock = threading.Lock()
        self._demo_url = ""

    def _for_scrapyd(self, settings: dict[str, str]) -> dict[str, str]:
        """Return the settings for Scrapyd, without passwords: it shows and logs its settings."""
        named = self.workspace.store_url and not self.store.database.url.password
        store = {"WC_STORE_URL": self.workspace.store_url} if named else {}
        return {**settings, "WC_HOME": str(self.workspace.home), **store}

    def setting(self, name: str) -> str:
        return setting(self._settings, name)

    @property
    def topics(self) -> Path:
        return self.workspace.home / "topics"

    def client(self) -> Client:
        delay = min(self._settings.getfloat("DOWNLOAD_DELAY"), 0.25)
        return Client.from_settings(self._settings, delay=delay, timeout=_FETCH_SECONDS)

    def index(self, job: Job) -> SearchIndex:
        return SearchIndex(self.store, job, self._indexes)

    def update_index(self, job: Job) -> BackgroundTask[None] | None:
        """Begin to bring the job's search index up to date, if it is behind."""
        index = self.index(job)
        return None if index.is_current() else self._indexing.start(job.id, index.update)

    def open_demo(self) -> str:
        """Serve the demo site until the server stops, with a channel for it. Give its address."""
        with self._lock:
            self._demo_url = self._demo_url or self._resources.enter_context(demo.serving())
            write_file(self._demo_channel, demo.channel_file(self._demo_url))
        return self._demo_url

    @property
    def _demo_channel(self) -> Path:
        return self.workspace.channels / f"{demo.CODE}.toml"

    def start(self, job: Job, changes: Mapping[str, Any] | None = None) -> None:
        """Start or resume the job, or look for what is new."""
        if any(demo.CODE in spec.channels for spec in self.crawls.specs(job)):
            self.open_demo()
        self.crawls.start(job, changes)

    def begin(self, name: str, spec: CrawlSpec, settings: Mapping[str, str]) -> Job:
        """Make a job and start it. One that cannot be started is not left behind."""
        job = self.crawls.create(name, spec, settings)
        try:
            self.start(job)
        except WcError:
            self.delete(job)
            raise
        return job

    def delete(self, job: Job) -> None:
        self.crawls.abandon(job)
        self._indexing.drop(job.id)
        delete_job(self.workspace, self.store, job)
        self.timetable.set(job_key(job), 0)

    def watch(self, name: str) -> None:
        """Check a wrapper's page for changes, once."""
        self.processes.start(watch_key(name), "watch", name)

    def tick(self) -> None:
        """Start what is due, and clear up after jobs that were deleted elsewhere."""
        jobs = {job_key(job): job for job in self.store.jobs.all()}
        watches = {watch_key(name): name for name in self.wrappers.names()}
        sweep(self._indexes, jobs.values())
        self.uploads.sweep()
        for key in self.timetable.due():
            try:
                if key in watches:
                    self.watch(watches[key])
                elif key in jobs and not self.crawls.is_paused(jobs[key]):
                    self.start(jobs[key])
                self.timetable.advance(key)
            except WcError as error:
                logger.error("A repeat could not start, and will be tried again: %s", error)

    @contextmanager
    def running(self) -> Iterator[None]:
        over = threading.Event()

        def run_timetable() -> None:
            wait = 0
            while not over.wait(wait):
                wait = _TICK_SECONDS
                try:
                    self.tick()
                except WcError as error:
                    logger.error("The timetable could not be kept: %s", error)
                except Exception:  # Or no repeat would ever run again.
                    logger.exception("The timetable could not be kept")

        with self.store, self._resources:
            if self._demo_channel.exists():
                self.open_demo()
            threading.Thread(target=run_timetable, daemon=True).start()
            try:
                yield
            finally:
                over.set()
