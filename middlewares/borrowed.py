"""Fetch a page once, although both the crawl and the classifier may ask for it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from wcproject.crawling.http import page_of
from wcproject.crawling.run import Run
from wcproject.errors import RefusedError
from wcproject.pages.page import Page
from wcproject.reasons import Reason
from wcproject.signals import download_spared

if TYPE_CHECKING:
    from wcproject.store.borrowed import Borrowed

_KEY = "_borrowed_key"
_RECENT = 100
"""More than the answers that can be on their way to the store at once."""
_LARGEST_RECENT = 1 << 20
_GONE = (404, 410)


class BorrowedMiddleware:
    """A request to borrow a page has the meta key `borrow`: a function that pays for a download,
    or returns False if the budget cannot."""

    def __init__(self, run: Run, timeout: float) -> None:
        self._run = run
        self._timeout = timeout
        self._under_way: dict[str, asyncio.Event] = {}
        self._recent: dict[str, Page | None] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        if not any(options.model for options in run.options.values()):
            raise NotConfigured
        return cls(run, crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))

    @cached_property
    def _cache(self) -> "Borrowed":
        from wcproject.store.borrowed import Borrowed

        return Borrowed(self._run.store.database, self._run.job)

    async def process_request(self, request: Request) -> Response | None:
        meta = request.meta
        if _KEY in meta or "link" not in meta or not ("task" in meta or "borrow" in meta):
            return None  # A redirect, or a request for something other than a page.
        key = meta["link"].key
        if arrival := self._under_way.get(key):
            with suppress(TimeoutError):
                await asyncio.wait_for(arrival.wait(), self._timeout)
        if "borrow" in meta:
            page = self._borrow(key, meta["channel"], meta["borrow"])
        else:
            page = self._cache.take(key) or self._gone(key)
        if page is None:
            meta[_KEY] = key
            self._under_way[key] = asyncio.Event()
            return None
        if "task" in meta:
            self._remember(key, page)
            self._run.crawler.signals.send_catch_log(download_spared, task=meta["task"])
        if page.url != request.url:
            meta["redirect_urls"] = [request.url]
        headers = {"Content-Type": page.content_type}
        return Response(page.url, status=page.status, headers=headers, body=page.body)

    def _gone(self, key: str) -> Page | None:
        """The answer, if a moment ago it was that there is no such page."""
        page = self._recent.get(key)
        return page if page and page.status in _GONE else None

    def _borrow(self, key: str, channel: str, pay: Callable[[], bool]) -> Page | None:
        """The page, if the job has it; None if it may be downloaded."""
        if page := self._recent.get(key) or self._cache.get(key):
            return page
        visited, page = self._cache.visited(channel, key)
        if page is None and (visited or key in self._recent):
            raise RefusedError(Reason("already_requested"))
        if page is None and not pay():
            raise RefusedError(Reason("budget_used_up"))
        return page

    def process_response(self, request: Request, response: Response) -> Response:
        if key := request.meta.get(_KEY):
            page = page_of(response, response.url) if response.status in (200, *_GONE) else None
            if page and page.status == 200 and "borrow" in request.meta:
                self._cache.put(key, page)
            self._remember(key, page)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if key := request.meta.get(_KEY):
            self._remember(key, None)

    def _remember(self, key: str, page: Page | None) -> None:
        self._recent[key] = page if page and len(page.body) <= _LARGEST_RECENT else None
        if len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        if arrival := self._under_way.pop(key, None):
            arrival.set()
