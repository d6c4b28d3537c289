"""Keeping a session alive: stored requests get fresh cookies and tokens when they need them."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from middlewares.redirects import withheld
from wcproject.crawling.fetcher import page_of, request_of
from wcproject.crawling.run import Run
from wcproject.errors import FetchError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import place_of, site_of
from wcproject.pagetypes.blocked import check_answer, is_challenge
from wcproject.pagetypes.redirects import check_destination
from wcproject.scriptlinks.tokens import (
    is_expiry_notice,
    is_rejection,
    tokens_in,
    tokens_on,
    with_tokens,
)

_ROUND = "session_round"
"""In a request's meta: how often its site's session had been renewed when it was sent."""
_OWN = "session_own"
_MOST_SITES = 1_000
_MOST_TOKENS = 5_000
_PATIENCE = 3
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
    in_vain: int = 0

    def see(self, page: Page) -> None:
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

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def see(self, page: Page) -> None:
        """Note a page whose links are about to be followed."""
        self._session(page.url).see(page)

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
        if not _is_rejected(link, response):
            return response
        response = await self._recover(link, request, response)
        if tokens_in(link) and is_expiry_notice(page_of(response, link.url)):
            raise FetchError("the site rejects the session")  # The notice must not pass for a post.
        return response

    async def _recover(self, link: Link, request: Request, response: Response) -> Response:
        session = self._session(link.url)
        async with session.lock:
            session.in_vain += 1
            if session.in_vain > _PATIENCE and session.in_vain % _THEN_EVERY:
                return response  # These pages are closed for some other reason.
            if session.round > request.meta[_ROUND] and session.spent < 2:
                response = await self._send(session, link, request)
                if not _is_rejected(link, response):
                    session.in_vain = 0
                    return response
                second = True
            else:
                second = session.round > 0 and bool(tokens_in(link))
            response = await self._send_afresh(session, link, request)
            if not _is_rejected(link, response):
                session.in_vain = 0
                session.spent += second
            return response

    async def _send_afresh(self, session: _Session, link: Link, request: Request) -> Response:
        # A request that was already under way may use the new token up.
        for _ in range(_PATIENCE if session.spent else 1):
            await self._renew(session, link)
            response = await self._send(session, link, request)
            if not _is_rejected(link, response):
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
            session.see(page)

    async def _send(self, session: _Session, link: Link, request: Request) -> Response:
        meta = {n: v for n, v in request.meta.items() if n in ("channel", "headers_only")}
        again = request_of(with_tokens(link, session.tokens), {**meta, _OWN: True})
        response = await self._crawler.engine.download_async(again)
        request.meta[_OWN] = True
        request.meta.pop("redirect_urls", None)
        if "redirect_urls" in response.meta:
            request.meta["redirect_urls"] = response.meta["redirect_urls"]
        return response.replace(request=request)


def _is_rejected(link: Link, response: Response) -> bool:
    if withheld(response):  # Such as to the log-out page.
        return True
    moved = place_of(response.url) != place_of(link.url)
    page = page_of(response, response.url if moved else link.url)
    if is_rejection(page) or (tokens_in(link) and is_expiry_notice(page)):
        return not is_challenge(page)
    if not moved or page.status != 200:
        return False
    try:
        check_answer(page, link.url)
        check_destination(page, link.url)
    except FetchError:
        return not is_challenge(page)
    return place_of(page.url) == place_of(link.entry)
