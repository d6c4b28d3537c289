"""Download the attachments of stored documents, to save them or just to learn their names.

It works from the store, so that pages which were left out cost no download, and a run that was
killed or met a failure is completed by the next one.
"""

import asyncio
from itertools import islice
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, StopDownload

from wcproject.attachments.links import has_ending, name_from, save
from wcproject.crawling.attachments import HAS_FILES, request_state_name
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError, RefusedError, StoreError, WcError
from wcproject.files.atomic import check_writable
from wcproject.pages.links import Link
from wcproject.pages.urls import site_of
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import Reason
from wcproject.signals import results_stored
from wcproject.store.values import Document, Note, Result

_FIELDS = ("url", "channel", "attachments")
_BATCH = 200


class AttachmentDownloads:
    """An extension."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = run = Run.of(crawler)
        self._work: asyncio.Task[None] | None = None
        self._after = 0
        self._is_behind = False
        self._later: list[int] = []
        self._is_done = False
        for options in run.options.values():
            if options.file_save_path:
                check_writable(options.file_save_path / "attachment")
        crawler.signals.connect(self._stored, results_stored)
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._headers, signals.headers_received)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _headers(self, request: Request, headers: Any) -> None:
        if request.meta.get("headers_only") and b"Location" not in headers:
            raise StopDownload(fail=False)

    def _stored(self, results: list[Result]) -> None:
        if any(each.document and each.document.id and self._due(each.document) for each in results):
            self._is_behind, self._is_done = True, False
            if self._work is None or self._work.done():
                self._work = asyncio.ensure_future(self._guarded(finish=False))

    def _idle(self) -> None:
        if self._work is not None and not self._work.done():
            raise DontCloseSpider
        if not self._is_done and not self._run.is_broken and self._run.state(HAS_FILES):
            self._is_behind = self._is_done = True
            self._work = asyncio.ensure_future(self._guarded(finish=True))
            raise DontCloseSpider

    def _close(self) -> None:
        if self._work is not None:
            self._work.cancel()

    def _due(self, document: Document) -> list[dict[str, str]]:
        options = self._run.options.get(document.channel)
        if options is None:
            return []
        if options.file_save_path:
            return [entry for entry in document.attachments if "path" not in entry]
        return [entry for entry in document.attachments if not has_ending(entry["name"])]

    async def _guarded(self, finish: bool) -> None:
        try:
            await self._catch_up()
            if finish:
                await self._try_again()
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
            for document in list(islice(stored, _BATCH)):
                self._after, self._is_behind = document.id, True
                if not await self._complete(document, last=False):
                    self._later.append(document.id)

    async def _try_again(self) -> None:
        settings, run = self._run.crawler.settings, self._run
        tries = max(settings.getint("RETRY_TIMES"), 1)
        for number in range(tries):
            later, self._later = self._later, []
            if later:
                await asyncio.sleep(settings.getfloat("WC_RETRY_DELAY") * 3 ** min(number, 2))
            for id_ in later:
                for document in run.store.documents.get(run.job, [id_]):
                    if not await self._complete(document, last=number == tries - 1):
                        self._later.append(id_)

    async def _complete(self, document: Document, last: bool) -> bool:
        """False if something failed that is worth another try in this run."""
        run, settled = self._run, True
        due = self._due(document)
        for entry in due:
            try:
                await self._fetch(entry, document)
            except ClosingError:
                raise
            except FetchError as error:
                if error.passing and not last:
                    settled = False
                elif run.options[document.channel].file_save_path:
                    text = Reason(
                        "attachment_not_saved", name=entry["name"], url=entry["url"], cause=error
                    )
                    run.note(Note("attachment_not_saved", text, gap=True), document.channel)
        if due:
            run.store.documents.update(run.job, [document], ["attachments"])
        return settled

    async def _fetch(self, entry: dict[str, str], document: Document) -> None:
        folder = self._run.options[document.channel].file_save_path
        if stored := self._run.state(request_state_name(entry)):
            link = Link(**stored | {"body": stored["body"].encode("latin-1")})
        else:
            own = site_of(entry["url"]) == site_of(document.url)
            link = Link(entry["url"], headers={"Referer": document.url} if own else {})
            if not own and folder is None:
                return
        answer = await self._run.fetcher.fetch(
            link, document.channel, any_status=True, headers_only=folder is None
        )
        if answer.status != 200:
            raise StatusError(answer.status)
        is_page = "html" in answer.content_type and answer.is_text
        if is_page and "content-disposition" not in answer.headers:
            raise RefusedError(Reason("page_not_file"))
        entry["name"] = name_from(answer, entry["name"])
        if folder is not None:
            entry["path"] = str(save(folder, entry["name"], answer.body))
