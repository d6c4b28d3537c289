"""Download an attached file once, keep its original, and read its text."""

import asyncio

from wcproject.attachments.names import has_ending, name_from
from wcproject.crawling.attachments import request_state_name
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError, RefusedError
from wcproject.jobs.attached import Entry, take_text, text_of
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import Reason
from wcproject.store.values import Document, Result

_READERS = 2
"""How many child processes may read files at once."""
_MOST_REMEMBERED = 1000


class AttachedFiles:
    """Its methods raise FetchError when a download brings no file."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._readers = asyncio.Semaphore(_READERS)
        self._refused: dict[tuple[str, str], FetchError] = {}
        """Downloads that failed for good before their post was stored, so none is sent twice."""

    async def read(
        self, entry: Entry, document: Document, channel: str, result: Result | None = None
    ) -> None:
        """Give `entry` its text. `result` is the document's, if that is not stored yet."""
        run = self._run
        if entry["url"] == document.url:
            page = result.page if result else run.store.pages.of_document(document.id)
            if page is None or page.is_text:  # It was read as a page.
                entry["text"] = ""
                return
        elif (page := run.store.pages.kept_file(run.job, document.url, entry["url"])) is None:
            page = await self.download(entry, document, channel, result)
            run.store.pages.keep_file(run.job, document.url, entry["url"], page)
        if not has_ending(entry["name"]):
            entry["name"] = name_from(page, entry["name"])
        async with self._readers:
            take_text(document, entry, await asyncio.to_thread(text_of, page.body, entry["name"]))

    async def download(
        self,
        entry: Entry,
        document: Document,
        channel: str,
        result: Result | None = None,
        *,
        headers_only: bool = False,
    ) -> Page:
        run, key, state = self._run, (document.url, entry["url"]), request_state_name(entry)
        if error := self._refused.get(key):
            raise FetchError(error.reason)
        if stored := (result and result.state.get(state)) or run.state(state):
            link = Link(**stored | {"body": stored["body"].encode("latin-1")})
        else:
            own = site_of(entry["url"]) == site_of(document.url)
            link = Link(entry["url"], headers={"Referer": document.url} if own else {})
        try:
            return _file_in(
                await run.fetcher.fetch(link, channel, any_status=True, headers_only=headers_only)
            )
        except FetchError as error:
            if not (error.passing or isinstance(error, ClosingError)):
                self._refused[key] = FetchError(error.reason)
                if len(self._refused) > _MOST_REMEMBERED:
                    del self._refused[next(iter(self._refused))]
            raise


def _file_in(answer: Page) -> Page:
    if answer.status != 200:
        raise StatusError(answer.status)
    is_page = "html" in answer.content_type and answer.is_text
    if is_page and "content-disposition" not in answer.headers:
        raise RefusedError(Reason("page_not_file"))
    return answer
