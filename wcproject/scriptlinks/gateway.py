"""Route the browser's requests through the crawler. The browser itself never connects."""

import asyncio
import re
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from wcproject.errors import FetchError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.reasons import Reason
from wcproject.scriptlinks.sources import is_tracker, same_owner

T = TypeVar("T")
Cookie = Mapping[str, Any]
"""In Playwright's form."""

_QUEUE_SERVER = re.compile(r"/ts\.wseq\b")  # That of `sources.WAITING_ROOM`.
_CACHE_BYTES = 32 * 2**20


async def run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Await `work` on the event loop of another thread."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class Network(Protocol):
    async def fetch(self, link: Link, with_cookies: bool) -> Page:
        """The answer, whatever its status. Raises FetchError when it is refused or fails."""

    async def cookies(self, url: str) -> list[Cookie]:
        """The cookies that a script on this page may read."""

    async def keep(self, cookies: Sequence[Cookie]) -> None:
        """Take over cookies that a script has set."""


class Gateway:
    """Fetches for the browser. It is made on the crawler's event loop, and callable from any."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._loop = asyncio.get_running_loop()
        self._scripts: dict[str, Page | Reason] = {}
        self.waiting = 0
        """How many answers the browser waits for. That time does not count against a page."""

    async def fetch(self, link: Link, page_url: str) -> Page:
        if is_tracker(link.url) or _QUEUE_SERVER.search(link.url):
            raise FetchError(Reason("resource_not_needed"))
        self.waiting += 1
        try:
            # One site's page must not act on another site with the user's login.
            return await run_on(
                self._loop, self._network.fetch(link, same_owner(link.url, page_url))
            )
        finally:
            self.waiting -= 1

    async def script(self, url: str, page_url: str) -> Page:
        """A script file, which is fetched once in a run."""
        key = without_session(url)
        answer = self._scripts.get(key)
        if answer is None:
            try:
                answer = await self.fetch(Link(url, headers={"Referer": page_url}), page_url)
            except FetchError as error:
                answer = error.reason
            if isinstance(answer, Page) and answer.status >= 400:
                answer = Reason("http_status", status=answer.status)
            kept = [each for each in list(self._scripts.values()) if isinstance(each, Page)]
            if sum(len(each.body) for each in kept) > _CACHE_BYTES:
                self._scripts.clear()
            self._scripts[key] = answer
        if isinstance(answer, Reason):
            raise FetchError(answer)
        return answer

    def known_text(self, urls: Sequence[str]) -> str:
        """The text of those script files that were fetched."""
        answers = (self._scripts.get(without_session(url)) for url in urls)
        return "\n".join(each.text for each in answers if isinstance(each, Page))

    async def cookies(self, url: str) -> list[Cookie]:
        return await run_on(self._loop, self._network.cookies(url))

    async def keep(self, cookies: Sequence[Cookie]) -> None:
        await run_on(self._loop, self._network.keep(cookies))
