"""Obey robots.txt. Scrapy's own middleware crawls on where RFC 9309 says to stop."""

import asyncio
from collections import OrderedDict
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from wcproject.channels.schema import Channel
from wcproject.crawling.http import channel_of
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import StoreError
from wcproject.pages.urls import site_of
from wcproject.policy import PRODUCT_TOKEN
from wcproject.policy.network_errors import as_fetch_error
from wcproject.policy.robots import Rules, robots_url
from wcproject.reasons import Reason
from wcproject.store.values import Note, Role

_KEPT_SITES = 10_000
_IGNORED = Note("robots_txt", Reason("robots_ignored"))


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = Run.of(crawler)
        self._obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._agent = crawler.settings.get("ROBOTSTXT_USER_AGENT") or PRODUCT_TOKEN
        self._rules: OrderedDict[str, Rules] = OrderedDict()
        self._reading: dict[str, asyncio.Task[Rules]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self._obey:
            for channel in self._run.options:
                self._run.note(_IGNORED, channel)
        elif self._is_api_call(request):
            reason = Reason("robots_api_exempt", host=site_of(request.url))
            self._run.note(Note("robots_txt", reason), channel_of(request))
        elif not request.meta.get("dont_obey_robotstxt"):
            request.meta["crawl_delay"] = await self._check(request.url)

    def _is_api_call(self, request: Request) -> bool:
        """An article is none, even on the API's host. Nor is a redirect to another host."""
        channel, task = self._run.options.get(channel_of(request)), request.meta.get("task")
        if not (isinstance(channel, Channel) and channel.api):
            return False
        is_list = task.role == Role.LIST if task else request.meta.get("is_list", False)
        return bool(is_list) and channel.is_own_host(request.url)

    async def _check(self, url: str) -> float:
        """Raise FetchError unless `url` may be fetched. Return the site's Crawl-delay."""
        address = robots_url(url)
        rules = self._rules.get(address)
        if rules is None or rules.expired:
            if address not in self._reading:
                self._reading[address] = asyncio.create_task(self._read(address, rules))
            rules = await asyncio.shield(self._reading[address])
        rules.check(url)
        return rules.crawl_delay

    async def _read(self, address: str, last: Rules | None) -> Rules:
        request = Request(address, meta={"dont_obey_robotstxt": True, "dont_retry": True})
        try:
            response = await self._crawler.engine.download_async(request)
            rules = Rules.from_answer(response.status, response.body, last, self._agent)
        except (ClosingError, StoreError):
            raise
        except Exception as error:  # noqa: BLE001
            rules = Rules.unreachable(as_fetch_error(error), last)
        finally:
            del self._reading[address]
        self._rules[address] = rules
        self._rules.move_to_end(address)
        if len(self._rules) > _KEPT_SITES:
            self._rules.popitem(last=False)
        return rules
