"""Renew a session, so that stored requests get fresh cookies and tokens when they need them."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from wcproject.crawling.http import WITHHELD, page_of, request_of
from wcproject.crawling.run import Run
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.tokens import tokens_in, tokens_on, with_tokens
from wcproject.pages.urls import place_of, site_of
from wcproject.pagetypes.classify import PageType, page_type
from wcproject.pagetypes.sessions import may_need_session
from wcproject.signals import session_page_read

_ROUND = "session_round"
"""In a request's meta: how often its site's session had been renewed when it was sent."""
_OWN = "session_own"
_MOST_SITES = 1_000
_MOST_TOKENS = 5_000
_MOST_TRIES = 3
_THEN_EVERY = 25


@dataclass
class _Session:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    is_open: bool = False
    tokens: dict[str, str] = field(default_factory=dict)
    valid: set[str] = field(default_factory=set)
    """The tokens seen since the last renewal. A request with another one is from before it."""
    round: int = 0
    spent: int = 0
    """How often a renewed token was rejected too. Then each token is good for one request."""
    failed_renewals: int = 0

    def read_tokens(self, page: Page) -> None:
        self.is_open = True
        if tokens := tokens_on(page):
            self.tokens = tokens
            if len(self.valid) > _MOST_TOKENS:
                self.valid.clear()
            self.valid.update(tokens.values())


class SessionMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        Run.of(crawler)
        self._crawler = crawler
        self._sessions: OrderedDict[str, _Session] = OrderedDict()
        crawler.signals.connect(self._read_tokens, session_page_read)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _read_tokens(self, page: Page) -> None:
        self._session(page.url).read_tokens(page)

    def _session(self, url: str) -> _Session:
        site = site_of(url)
        session = self._sessions.setdefault(site, _Session())
        self._sessions.move_to_end(site)
        if len(self._sessions) > _MOST_SITES:
            self._sessions.popitem(last=False)
        return session

    async def process_request(self, request: Request) -> Request | Response | None:
        link: Link | None = request.meta.get("link")
        if link is None or not link.entry or _ROUND in request.meta or _OWN in request.meta:
            return None
        session = self._session(link.url)
        if not session.is_open:  # The link is from an earlier run, or from another worker.
            async with session.lock:
                if not session.is_open:
                    await self._renew(session, link)
        carried = tokens_in(link)
        request.meta[_ROUND] = session.round
        if carried and session.spent >= 2:
            async with session.lock:
                return await self._send_afresh(session, link, request)
        if carried <= session.valid or (fresh := with_tokens(link, session.tokens)) == link:
            return None
        return request.replace(url=fresh.url, body=fresh.body, headers=fresh.headers)

    async def process_response(self, request: Request, response: Response) -> Response:
        link: Link | None = request.meta.get("link")
        if link is None or _ROUND not in request.meta or _OWN in request.meta:
            return response
        if not _is_rejected(link, request, response):
            return response
        return await self._recover(link, request, response)

    async def _recover(self, link: Link, request: Request, response: Response) -> Response:
        session = self._session(link.url)
        async with session.lock:
            session.failed_renewals += 1
            if session.failed_renewals > _MOST_TRIES and session.failed_renewals % _THEN_EVERY:
                return response  # These pages are closed for some other reason.
            if session.round > request.meta[_ROUND] and session.spent < 2:
                response = await self._send(session, link, request)
                if not _is_rejected(link, request, response):
                    session.failed_renewals = 0
                    return response
                second = True
            else:
                second = session.round > 0 and bool(tokens_in(link))
            response = await self._send_afresh(session, link, request)
            if not _is_rejected(link, request, response):
                session.failed_renewals = 0
                session.spent += second
            return response

    async def _send_afresh(self, session: _Session, link: Link, request: Request) -> Response:
        # A request that was already under way may use the new token up.
        for _ in range(_MOST_TRIES if session.spent else 1):
            await self._renew(session, link)
            response = await self._send(session, link, request)
            if not _is_rejected(link, request, response):
                break
        return response

    async def _renew(self, session: _Session, link: Link) -> None:
        session.is_open = True
        try:
            entry = request_of(Link(link.entry), {_OWN: True})
            response = await self._crawler.engine.download_async(entry)
        except Exception:  # noqa: BLE001  The request itself will meet the fault, and report it.
            return
        session.round += 1
        session.valid.clear()
        if (page := page_of(response, response.url)).is_text:
            session.read_tokens(page)

    async def _send(self, session: _Session, link: Link, request: Request) -> Response:
        meta = {n: v for n, v in request.meta.items() if n in ("channel", "headers_only")}
        again = request_of(with_tokens(link, session.tokens), {**meta, _OWN: True})
        response = await self._crawler.engine.download_async(again)
        request.meta[_OWN] = True
        for name in ("redirect_urls", WITHHELD):
            request.meta.pop(name, None)
            if name in response.meta:
                request.meta[name] = response.meta[name]
        return response.replace(request=request)


def _is_rejected(link: Link, request: Request, response: Response) -> bool:
    if WITHHELD in request.meta:  # Such as to the log-out page.
        return True
    moved = place_of(response.url) != place_of(link.url)
    page = page_of(response, response.url if moved else link.url)
    kind = page_type(page, link, is_post=moved)
    if kind is PageType.CHALLENGE:
        return False
    if kind is PageType.SESSION_EXPIRED or may_need_session(page):
        return True
    is_entry = place_of(page.url) == place_of(link.entry)
    return moved and page.status == 200 and (kind is not PageType.CONTENT or is_entry)
