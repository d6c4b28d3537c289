"""Hold requests while the connection is lost, so that a queue does not turn into failures.

A request that gets no answer says little: its page or its host may be at fault. So a site that has
answered before is asked for its robots.txt. If that fails too, the request waits and is sent again.
A job that is resumed without a network waits likewise. A new job's address may just be wrong.
"""

import asyncio
import time
from collections import OrderedDict
from functools import cached_property
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.signals import response_downloaded

from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError
from wcproject.policy.network_errors import as_fetch_error
from wcproject.policy.robots import robots_url
from wcproject.reasons import Reason
from wcproject.signals import outage_changed

_PROBE = "_outage_probe"
_OF_OUR_NETWORK = ("host_not_found", "network_unreachable")
_OF_EITHER = ("timeout", "bad_certificate")
"""A Wi-Fi network that wants a new login answers for every site, with its own certificate."""
_UNANSWERED = (*_OF_OUR_NETWORK, *_OF_EITHER, "connection_refused", "connection_lost")
_SITE_DELAYS = 120
"""How many retry delays a site is given to come back."""
_SILENT_TIMEOUTS = 30
"""How many time limits may pass in which no site at all answers."""
_OFFLINE_SECONDS = 24 * 3600.0
_IN_AN_EARLIER_RUN = float("-inf")
_LONGEST_PAUSE = 10.0
_POLL_SECONDS = 0.25
_KEPT_SITES = 10_000


class OutageMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = Run.of(crawler)
        self._delay = crawler.settings.getfloat("WC_RETRY_DELAY")
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._answered: OrderedDict[str, float] = OrderedDict()
        """When each site last answered, by the address of its robots.txt. The latest is last."""
        self._checks: dict[str, asyncio.Task[bool]] = {}
        self._outages = 0
        crawler.signals.connect(self._note_answer, response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @cached_property
    def _earlier(self) -> set[str]:
        """The sites that answered the job's earlier runs, and that have not yet been waited for."""
        return set(map(robots_url, self._run.store.jobs.answered_urls(self._run.job)))

    def _note_answer(self, request: Request) -> None:
        site = robots_url(request.url)
        self._answered[site] = time.monotonic()
        self._answered.move_to_end(site)
        if len(self._answered) > _KEPT_SITES:
            self._answered.popitem(last=False)

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        reason = as_fetch_error(exception).reason
        is_unanswered, own = reason.code in _UNANSWERED, robots_url(request.url)
        if reason.code in _OF_OUR_NETWORK and not self._answered and own in self._earlier:
            self._earlier.remove(own)
            self._answered[own] = _IN_AN_EARLIER_RUN
        if not (is_unanswered and self._answered and self._delay) or _PROBE in request.meta:
            return None
        site = own if own in self._answered else next(reversed(self._answered))
        if site not in self._checks:
            self._checks[site] = check = asyncio.create_task(self._comes_back(site))
            check.add_done_callback(lambda _: self._checks.pop(site))
        if await asyncio.shield(self._checks[site]):
            return request.replace(dont_filter=True)
        if self._run.is_closing:
            raise ClosingError(Reason("run_ended"))
        if reason.code == "bad_certificate" and own in self._answered:
            raise FetchError(reason, passing=True)  # The site's own is good, so it is tried again.
        return None

    async def _comes_back(self, site: str) -> bool:
        """Return True once a site that has stopped answering answers again."""
        began = time.monotonic()
        await self._pause(self._delay)
        if self._answered.get(site, 0) > began or not (fault := await self._probe(site)):
            return False
        self._count_outage(+1)
        try:
            waited, pause = 0.0, self._delay
            while fault and waited < self._patience(fault, began) and not self._run.is_closing:
                pause, since = min(2 * pause, _LONGEST_PAUSE), time.monotonic()
                await self._pause(pause)
                fault = await self._probe(site)
                # The time that the computer sleeps does not count.
                waited += min(time.monotonic() - since, pause + self._timeout)
        finally:
            self._count_outage(-1)
        if fault:  # Its requests now fail in the usual way, until it answers again.
            self._answered.pop(site, None)
        return not (fault or self._run.is_closing)

    def _patience(self, fault: str, began: float) -> float:
        """The seconds to wait, which are few if the fault can only be the site's."""
        latest = next(reversed(self._answered.values()), 0)
        if _IN_AN_EARLIER_RUN < latest < began and fault in _OF_OUR_NETWORK:
            return _OFFLINE_SECONDS
        if latest < began and fault in (*_OF_OUR_NETWORK, *_OF_EITHER):
            return _SILENT_TIMEOUTS * self._timeout  # An earlier run's site may be gone for good.
        return _SITE_DELAYS * self._delay

    async def _probe(self, site: str) -> str:
        """Return the code of the reason why the site does not answer, or "" if it does."""
        meta = {
            _PROBE: True,
            "dont_obey_robotstxt": True,
            "dont_retry": True,
            "dont_redirect": True,
        }
        try:
            await self._crawler.engine.download_async(Request(site, meta=meta))
        except Exception as error:  # noqa: BLE001
            code = as_fetch_error(error).reason.code
            return code if code in _UNANSWERED else ""
        return ""

    async def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and not self._run.is_closing:  # noqa: ASYNC110
            await asyncio.sleep(min(left, _POLL_SECONDS))

    def _count_outage(self, change: int) -> None:
        self._outages += change
        self._run.send(outage_changed, is_waiting=self._outages > 0)
