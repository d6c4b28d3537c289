"""Download the attachments of stored documents, to save, read or just name them.

It works from the store, so that pages which were left out cost no download, and a run that was
killed or met a failure is completed by the next one.
"""

import asyncio
import logging
from itertools import islice
from pathlib import Path
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, StopDownload

from wcproject.attachments.names import has_ending, name_from
from wcproject.attachments.saving import save
from wcproject.crawling.attachments import HAS_FILES, request_state_name
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError, StoreError, WcError
from wcproject.files.atomic import check_writable
from wcproject.jobs.attached import Entry, unread_note, wanted_files
from wcproject.options import Options
from wcproject.pages.urls import site_of
from wcproject.reasons import Reason
from wcproject.signals import results_stored, run_finishing
from wcproject.store.values import Document, Note, Result

logger = logging.getLogger(__name__)

_FIELDS = ("url", "channel", "text", "records", "attachments")
_BATCH = 200


class AttachmentDownloads:
    """A Scrapy extension that follows the stored documents, and keeps the crawl open for them."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = run = Run.of(crawler)
        self._work: asyncio.Task[None] | None = None
        self._after = 0
        """The id of the last document that has been looked at."""
        self._is_behind = False
        self._later: list[int] = []
        """The documents with a download that is worth another try."""
        self._is_too_late = False
        self._is_done = False
        self._has_read = False
        for options in run.options.values():
            if options.file_save_path:
                check_writable(options.file_save_path / "attachment")
        crawler.signals.connect(self._stored, results_stored)
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._headers, signals.headers_received)
        crawler.signals.connect(self._finish, run_finishing)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _headers(self, request: Request, headers: Any) -> None:
        if request.meta.get("headers_only") and b"Location" not in headers:
            raise StopDownload(fail=False)

    def _stored(self, results: list[Result]) -> None:
        stored = (each.document for each in results if each.document and each.document.id)
        if any(self._due(d) or any("unread" in entry for entry in d.attachments) for d in stored):
            self._is_behind, self._is_done = True, False
            for each in results:  # A second reading may have added files to an old document.
                if each.task.is_stored and each.document and each.document.id:
                    self._after = min(self._after, each.document.id - 1)
            if self._work is None or self._work.done():
                self._work = asyncio.ensure_future(self._download_due(finish=False))

    def _idle(self) -> None:
        if self._work is not None and not self._work.done():
            raise DontCloseSpider
        if not self._is_done and not self._run.is_broken and self._run.state(HAS_FILES):
            self._is_behind = self._is_done = True
            self._work = asyncio.ensure_future(self._download_due(finish=True))
            raise DontCloseSpider

    async def _finish(self, reason: str) -> None:
        """Report the files of posts that the last reading of a site stored, too late for them."""
        if self._work is not None and reason == "finished":
            await self._work
            self._is_too_late = True
            await self._download_due(finish=True)

    def _close(self, reason: str) -> None:
        if self._work is not None and (reason != "finished" or self._run.is_broken):
            self._work.cancel()

    def _due(self, document: Document) -> list[Entry]:
        options = self._run.options.get(document.channel)
        if options is None or not document.attachments:
            return []
        wanted = wanted_files(document, options)
        return [
            entry
            for entry in document.attachments
            if _lacks_path_or_name(entry, options.file_save_path)
            or ("text" not in entry and entry in wanted)
        ]

    async def _download_due(self, finish: bool) -> None:
        try:
            await self._catch_up()
            if finish:
                await self._try_again()
                if self._has_read:
                    self._has_read = False
                    self._run.store.documents.mark_duplicates_again(self._run.job)
        except ClosingError:
            pass
        except StoreError as error:
            self._run.abort(error)
        except WcError as error:  # The folder cannot be written.
            self._run.fail(error.reason)
        self._run.wake()

    async def _catch_up(self) -> None:
        run = self._run
        while self._is_behind:
            self._is_behind = False
            stored = run.store.documents.of_job(run.job, fields=_FIELDS, after=self._after)
            if batch := list(islice(stored, _BATCH)):
                self._after, self._is_behind = batch[-1].id, True
            for document in batch:
                try:
                    if not await self._complete(document, last=False):
                        self._later.append(document.id)
                except ClosingError:
                    self._after = min(self._after, document.id - 1)
                    raise

    async def _try_again(self) -> None:
        run = self._run
        tries = max(run.crawler.settings.getint("RETRY_TIMES"), 1)
        for number in range(tries):
            later, self._later = self._later, []
            if later:
                await asyncio.sleep(run.retry_delay(number))
            for id_ in later:
                for document in run.store.documents.get(run.job, [id_]):
                    if not await self._complete(document, last=number == tries - 1):
                        self._later.append(id_)

    async def _complete(self, document: Document, last: bool) -> bool:
        """False if something failed that is worth another try in this run."""
        run, settled = self._run, True
        if not (options := run.options.get(document.channel)):
            return True
        before = [dict(entry) for entry in document.attachments]
        unread = [entry for entry in wanted_files(document, options) if "text" not in entry]
        for entry in self._due(document):
            try:
                await self._download(entry, document, options, is_read=entry in unread)
            except FetchError as error:
                if isinstance(error, ClosingError) and not self._is_too_late:
                    raise
                if error.passing and not last:
                    settled = False
                elif options.file_save_path:
                    text = Reason(
                        "attachment_not_saved", name=entry["name"], url=entry["url"], cause=error
                    )
                    run.note(Note("attachment_not_saved", text, gap=True), document.channel)
                elif entry in unread:
                    self._note_unread(entry, error.reason, document.channel)
        for entry in wanted_files(document, options):
            if "unread" in entry:
                self._note_unread(entry, Reason(entry["unread"]), document.channel)
        if document.attachments != before:
            is_read = any(entry.get("text") for entry in unread)
            document.nouns = []  # They are made again when the run ends.
            run.store.documents.update(
                run.job, [document], ["attachments", *("text", "nouns") * is_read]
            )
            self._has_read |= is_read
        return settled

    async def _download(
        self, entry: Entry, document: Document, options: Options, *, is_read: bool
    ) -> None:
        """One bad file must not end the others' downloads, so any fault of its own is a miss."""
        try:
            if is_read:
                await self._run.fetcher.files.read(entry, document, document.channel)
            await self._save_or_name(entry, document, options.file_save_path)
        except WcError:
            raise
        except Exception as error:
            logger.warning("Could not process %s", entry["url"], exc_info=error)
            raise FetchError(Reason("internal_error", error=type(error).__name__)) from error

    def _note_unread(self, entry: Entry, cause: Reason, channel: str) -> None:
        """Each run says it anew, as the file may be had, or no longer be wanted."""
        run = self._run
        note = unread_note(entry, run.secrets.scrub(cause), run.options[channel])
        run.store.jobs.add_notes(run.job, [(channel, note)], lasting=False)

    async def _save_or_name(self, entry: Entry, document: Document, folder: Path | None) -> None:
        run = self._run
        if not _lacks_path_or_name(entry, folder):
            return
        is_foreign = site_of(entry["url"]) != site_of(document.url)
        if is_foreign and folder is None and not run.state(request_state_name(entry)):
            return
        answer = run.store.pages.kept_file(run.job, document.url, entry["url"])
        answer = answer or await run.fetcher.files.download(
            entry, document, document.channel, headers_only=folder is None
        )
        entry["name"] = name_from(answer, entry["name"])
        if folder is not None:
            entry["path"] = str(save(folder, entry["name"], answer.body))


def _lacks_path_or_name(entry: Entry, folder: Path | None) -> bool:
    return "path" not in entry if folder else not ("text" in entry or has_ending(entry["name"]))
