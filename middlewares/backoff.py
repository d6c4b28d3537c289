"""Pace requests by the download delay, Crawl-delay and the waits that 429 and 503 ask for.

Requests wait here and not in Scrapy's queue, so that a pause or Ctrl-C reaches those already
waiting, and so that all workers on a store draw on one budget for each site.
"""

import asyncio
import datetime as dt
import time
from dataclasses import dataclass, field
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from wcproject.console import say
from wcproject.crawling.http import channel_of, page_of
from wcproject.crawling.run import ClosingError, Run
from wcproject.pages.urls import site_of
from wcproject.policy.waits import asked_wait
from wcproject.reasons import Reason

_FIRST_PAUSE = 0.25
_NOTICEABLE_PAUSE = 30.0
_LONGEST_PAUSE = 120.0
_LONGEST_ASKED = 24 * 3600.0  # Some servers send a time of day where seconds belong.
_PAUSES_IN_A_ROW = 8
_POLL_SECONDS = 0.25
_SHARED_EVERY = 1.0
_SLOT = "_backoff_slot"


@dataclass
class _Site:
    name: str
    slots: asyncio.Semaphore
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    requests: int = 0
    paused_until: float = 0.0
    pauses: int = 0


class BackoffMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._slots = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") or 1
        self._delays: dict[str, float] = crawler.settings.getdict("WC_CHANNEL_DELAYS")
        self._longest_wait = crawler.settings.getfloat("WC_LONGEST_WAIT")
        self._sites: dict[str, _Site] = {}
        self._shared: dict[str, float] = {}
        self._shared_at = float("-inf")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        name = site_of(request.url)
        site = self._sites.get(name)
        if site is None:
            site = self._sites[name] = _Site(name, asyncio.Semaphore(self._slots))
        site.requests += 1
        await site.slots.acquire()
        request.meta[_SLOT] = site
        async with site.lock:
            # Other processes share the budget, so there is no event to wait for.
            while wait := self._wait(site, self._delay(request)):  # noqa: ASYNC110
                await asyncio.sleep(min(wait, _POLL_SECONDS))

    def process_response(self, request: Request, response: Response) -> Response:
        if site := request.meta.get(_SLOT):
            try:
                if response.status in (429, 503):
                    self._back_off(site, response, self._delay(request))
                elif not request.meta.get("dont_obey_robotstxt"):
                    site.pauses = 0
            finally:
                self._release(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if _SLOT in request.meta:
            self._release(request)

    def _release(self, request: Request) -> None:
        site: _Site = request.meta.pop(_SLOT)
        site.slots.release()
        site.requests -= 1
        if not site.requests and not site.pauses and site.paused_until < time.monotonic():
            del self._sites[site.name]

    def _delay(self, request: Request) -> float:
        delay = self._delays.get(channel_of(request), max(self._delays.values()))
        return max(delay, float(request.meta.get("crawl_delay", 0)))

    def _wait(self, site: _Site, delay: float) -> float:
        """Return the seconds until the site may be asked. At 0, this request has its turn."""
        if self._run.is_closing:
            raise ClosingError(Reason("run_ended"))
        self._run.blocked_sites.check(site.name)
        now = time.monotonic()
        if now - self._shared_at > _SHARED_EVERY:
            pauses = self._run.store.rate_limits.pauses()
            self._shared = {name: now + seconds for name, seconds in pauses.items()}
            self._shared_at = now
        wait = max(site.paused_until, self._shared.get(site.name, 0)) - now
        if wait <= 0:
            wait = self._run.store.rate_limits.take(site.name, delay) if delay else 0.0
        if wait > self._longest_wait:
            end = dt.datetime.now() + dt.timedelta(seconds=min(wait, _LONGEST_ASKED) + 60)
            cause = Reason("asked_to_wait", time=f"{end:%Y-%m-%d %H:%M}")
            self._run.blocked_sites.block(site.name, cause)
        return wait

    def _back_off(self, site: _Site, response: Response, delay: float) -> None:
        now = time.monotonic()
        site.pauses += now >= site.paused_until  # Answers to one burst count once.
        headers = page_of(response, response.url).headers
        asked = asked_wait(response.status, headers, dt.datetime.now(dt.UTC))
        own = min(max(delay, _FIRST_PAUSE) * 2 ** max(site.pauses - 1, 0), _LONGEST_PAUSE)
        pause = own if asked is None else min(asked, _LONGEST_ASKED)
        if _NOTICEABLE_PAUSE <= pause <= self._longest_wait and now >= site.paused_until:
            end = dt.datetime.now() + dt.timedelta(seconds=pause)
            say(f"{site.name} is limiting requests; going on with it at {end:%H:%M:%S}.")
        site.paused_until = max(site.paused_until, now + pause)
        self._run.store.rate_limits.pause(site.name, pause)
        if site.pauses >= _PAUSES_IN_A_ROW:
            self._run.blocked_sites.block(
                site.name, Reason("kept_throttling", status=response.status)
            )
