"""Drive one browser tab, answering or dropping every request that it makes."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import resources
from typing import Any, cast

from playwright.async_api import CDPSession, Error, Request, Route
from playwright.async_api import Page as BrowserPage

from wcproject.errors import FetchError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.reasons import Reason
from wcproject.scriptlinks.attempts import Attempt, Sent
from wcproject.scriptlinks.gateway import Gateway
from wcproject.scriptlinks.sources import same_owner

Permit = Callable[[Link], bool]
"""Whether a request that the page makes may be sent."""

# The renderer then drops these itself, which costs far less than being asked about each.
_NOTHING_TO_SEE = "img-src 'none'; font-src 'none'; media-src 'none'; object-src 'none'"
_NO_STYLE_SHEETS = "; style-src 'unsafe-inline'"
_ALWAYS = "; worker-src 'none'; manifest-src 'none'; connect-src http: https: data:"
_LABELS = {"cp949": "euc-kr", "cp932": "shift_jis", "big5hkscs": "big5", "cp874": "tis-620"}
_BROWSERS_OWN = ("sec-", "cookie", "user-agent", "host", "content-length", "accept-encoding")
_MOST_REQUESTS = 150
_QUIET_SECONDS = 0.04


class Tab:
    def __init__(self, page: BrowserPage, session: CDPSession, gateway: Gateway) -> None:
        self._page = page
        self._session = session
        self._gateway = gateway
        self._shown = Page("", b"")
        self._expected = False
        self._permit: Permit = lambda link: False
        self._answers: dict[tuple[str, bytes], Page] = {}
        self._cookies: set[tuple[str, str]] = set()
        self._budget = self._routing = 0
        self._watching: asyncio.Task[None] | None = None
        self.live = False
        """Whether background requests are really answered, if they are permitted."""
        self.foreign = False
        """Whether script files of other sites are loaded."""
        self.missing: dict[str, Reason] = {}
        """Why each script file that did not load was left out."""
        self.strays: list[Sent] = []
        """Navigations that the probe did not see, such as those of a frame."""

    @classmethod
    async def attach(cls, page: BrowserPage, gateway: Gateway) -> "Tab":
        tab = cls(page, await page.context.new_cdp_session(page), gateway)
        # Only a route of the whole context also sees pop-ups.
        await page.unroute_all()
        await page.context.unroute_all()
        await page.context.route("**", tab._route)
        probe = resources.files("wcproject.scriptlinks").joinpath("probe.js")
        await page.add_init_script(probe.read_text(encoding="utf-8"))
        return tab

    async def expect(self, page: Page, permit: Permit, live: bool, foreign: bool) -> None:
        """Answer the next navigation with `page`, which the crawler has fetched already."""
        self._shown, self._expected, self.live, self.foreign = page, True, live, foreign
        self.missing = {}
        self.permit(permit)
        cookies = await self._gateway.cookies(page.url)
        self._cookies = {(cookie["name"], cookie["value"]) for cookie in cookies}
        if cookies:
            with suppress(Error):  # A cookie that Chromium will not take still works in Scrapy.
                await self._page.context.add_cookies(cast(Any, cookies))

    def permit(self, permit: Permit) -> None:
        """Start a new step, with a fresh allowance of requests."""
        self._permit, self._budget = permit, _MOST_REQUESTS
        self._answers.clear()

    async def open(self, page: Page, permit: Permit, foreign: bool) -> None:
        await self.expect(page, permit, live=False, foreign=foreign)
        await self._page.goto(page.url, timeout=0)
        await self.ask("settle", True)
        while self._routing:
            await self.settle()

    async def hand_back_cookies(self) -> None:
        cookies = await self._page.context.cookies(self._shown.url)
        if new := [c for c in cookies if (c["name"], c["value"]) not in self._cookies]:
            self._cookies.update((cookie["name"], cookie["value"]) for cookie in new)
            await self._gateway.keep(new)

    async def ask(self, method: str, argument: object = None) -> Any:
        return await self._page.evaluate(f"value => __wcproject.{method}(value)", argument)

    async def try_all(self, places: Sequence[object], live: bool = False) -> list[Attempt]:
        """Press each element, noting its requests and putting the page back after each."""
        self.strays.clear()
        was_live, self.live = self.live, self.live or live
        noted = await self.ask("tryAll", {"places": places, "live": live})
        self.live = was_live
        return list(map(Attempt.from_json, noted))

    async def settle(self) -> None:
        """Wait until the page has had its answers and asks for no more."""
        quiet = hurries = 0
        while quiet < 2:
            hurry = not self._routing and hurries < 4  # A page that polls must not be spurred on.
            hurries += hurry
            busy = await self.ask("settle", hurry)
            await asyncio.sleep(_QUIET_SECONDS * (4 if self._gateway.waiting else 1))
            quiet = 0 if busy or self._routing else quiet + 1

    async def sent(self) -> tuple[Sent, ...]:
        """What the page has asked for by itself."""
        return Attempt.from_json(await self.ask("loading")).sent

    async def html(self) -> str:
        return await self._page.content()

    def watch(self, seconds: float) -> None:
        """Until `unwatch`, end any script that holds the page for longer than `seconds`."""
        self._watching = asyncio.create_task(self._watch(seconds))

    def unwatch(self) -> None:
        if self._watching is not None:
            self._watching.cancel()

    async def _watch(self, seconds: float) -> None:
        with suppress(Error):
            while True:
                await asyncio.sleep(min(seconds, 1))
                try:
                    beat = self._session.send("Runtime.evaluate", {"expression": "0"})
                    await asyncio.wait_for(beat, seconds)
                except TimeoutError:
                    if not self._gateway.waiting:
                        await self._session.send("Runtime.terminateExecution")

    async def _route(self, route: Route) -> None:
        self._routing += 1
        try:
            with suppress(Error):  # The page may have gone in the meantime.
                if answer := await self._answer(route.request):
                    await route.fulfill(**answer)
                else:  # Any other reason would replace the page with an error page.
                    await route.abort("aborted")
        finally:
            self._routing -= 1

    async def _answer(self, request: Request) -> dict[str, Any] | None:
        kind = request.resource_type
        if request.is_navigation_request():
            if self._expected:
                self._expected = False
                return self._document()
            if request.method == "GET":
                self.strays.append(Sent(request.url))
            return None
        if kind == "stylesheet":  # Bundlers wait for theirs.
            return {"body": "", "content_type": "text/css"}
        self._budget -= 1
        if self._budget < 0 or not request.url.startswith(("http://", "https://")):
            return None
        if kind == "script":
            return await self._script(request.url)
        return await self._data(request) if kind in ("xhr", "fetch") and self.live else None

    def _document(self) -> dict[str, Any]:
        codec = self._shown.encoding
        policy = _NOTHING_TO_SEE + ("" if self.live else _NO_STYLE_SHEETS) + _ALWAYS
        headers = {
            "content-type": f"text/html; charset={_LABELS.get(codec, codec.replace('_', '-'))}",
            "content-security-policy": policy,
        }
        return {"body": self._shown.body, "headers": headers}

    async def _script(self, url: str) -> dict[str, Any] | None:
        try:
            if not self.foreign and not same_owner(url, self._shown.url):
                raise FetchError(Reason("resource_off_site"))
            if not url.partition("?")[0].endswith("js") and not self._permit(Link(url)):
                raise FetchError(Reason("resource_harmful"))
            script = await self._gateway.script(url, self._shown.url)
        except FetchError as error:
            self.missing[url] = error.reason
            return None
        headers = {"content-type": "text/javascript; charset=utf-8"}
        return {"body": script.text, "headers": headers}

    async def _data(self, request: Request) -> dict[str, Any] | None:
        headers = {
            name.title(): value
            for name, value in request.headers.items()
            if not name.startswith(_BROWSERS_OWN)
        }
        link = Link(request.url, request.method, request.post_data_buffer or b"", headers)
        if not self._permit(link):  # A page may wait for its view counter before it goes on.
            return {"json": {}}
        key = (link.url, link.body)
        if key not in self._answers:
            await self.hand_back_cookies()
            try:
                self._answers[key] = await self._gateway.fetch(link, self._shown.url)
            except FetchError as error:
                self.missing[link.url] = error.reason
                return None
        answer = self._answers[key]
        if answer.status >= 400:
            self.missing[link.url] = Reason("http_status", status=answer.status)
        shared = {n: v for n, v in answer.headers.items() if n.startswith(("access-control", "x-"))}
        # Playwright would otherwise let every page read every other site.
        shared.setdefault("access-control-allow-origin", "null")
        shared["content-type"] = answer.content_type or "text/plain"
        return {"status": answer.status, "body": answer.body, "headers": shared}
