"""Full rendering through scrapy-playwright, in the crawl's one browser."""

from collections.abc import Awaitable
from types import SimpleNamespace
from typing import Any

from playwright.async_api import Page as BrowserPage
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from wcproject.pages.page import Page
from wcproject.scriptlinks.chromium import Chromium
from wcproject.scriptlinks.rendering import Renderer, Rendering, RenderOptions
from wcproject.scriptlinks.tab import Tab


class RenderingHandler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """Called directly. As Scrapy's handler it would start Playwright for every crawl."""

    def __init__(self, crawler: Crawler, chromium: Chromium) -> None:
        super().__init__(crawler)
        self._chromium = chromium
        self._starts = 0
        self.browser_provider = SimpleNamespace(launch_browser=chromium.browser)
        self.config.target_closed_max_retries = 0  # `Chromium` tries again, in a new browser.

    def _maybe_future_from_coro(self, coro: Awaitable[Any]) -> Awaitable[Any]:
        return coro  # Already on the browser's thread.

    async def _browser_disconnected_callback(self) -> None:
        """`_render` notices a new browser by itself."""

    async def render(
        self, page: Page, options: RenderOptions, login: dict[str, Any] | None
    ) -> Rendering:
        return await self._chromium.run(lambda: self._render(page, options, login))

    async def _render(
        self, source: Page, options: RenderOptions, login: dict[str, Any] | None
    ) -> Rendering:
        chromium = self._chromium
        if self._starts != chromium.starts:
            self._starts = chromium.starts
            self.context_wrappers.clear()
            self.browser = await chromium.browser()
        opened: list[tuple[Tab, Renderer]] = []

        async def prepare(page: BrowserPage, request: Request) -> None:
            tab = await Tab.attach(page, chromium.gateway)
            renderer = Renderer(tab, source, options, chromium.extend)
            await tab.expect(source, renderer.permits, live=True, foreign=True)
            tab.watch(chromium.limits.script_seconds)
            opened.append((tab, renderer))

        async def read(page: BrowserPage) -> Rendering:
            return await opened[0][1].read()

        reading = PageMethod(read)
        storage = {"cookies": [], "origins": login["origins"]} if login else None
        meta = {
            "playwright": True,
            "playwright_context": str(id(login)),
            "playwright_context_kwargs": {**chromium.context_options, "storage_state": storage},
            "playwright_include_page": True,
            "playwright_page_goto_kwargs": {"timeout": 0},
            "playwright_page_init_callback": prepare,
            "playwright_page_methods": [reading],
        }
        request = Request(source.url, meta=meta)
        try:
            await self.download_request(request)
        finally:
            for tab, _ in opened:
                tab.unwatch()
        await opened[0][0].hand_back_cookies()
        await request.meta["playwright_page"].close()
        rendering: Rendering = reading.result
        return rendering
