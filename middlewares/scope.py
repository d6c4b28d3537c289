"""Refuse any request but http and https, and any private address that the user did not name."""

import asyncio
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.resolver import dnscache

from wcproject.crawling.run import Run


class ScopeMiddleware:
    def __init__(self, run: Run) -> None:
        self._guard = run.guard

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    async def process_request(self, request: Request) -> Response | None:
        if "ready" in request.meta:  # The spider has the result already.
            return Response(request.url)
        address = self._guard.admitted(request.url)
        if address is None:
            address = await asyncio.to_thread(self._guard.check, request.url)
        if address:  # Scrapy connects to the address that was checked, not to a second answer.
            dnscache[urlsplit(request.url).hostname or ""] = address
        return None
