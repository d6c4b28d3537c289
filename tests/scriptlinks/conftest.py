import asyncio

import pytest

from tests.support.program import missing
from wcproject.errors import FetchError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.scriptlinks.browser import find_browser
from wcproject.scriptlinks.chromium import Chromium, Limits
from wcproject.scriptlinks.gateway import Gateway
from wcproject.scriptlinks.resolver import resolve
from wcproject.scriptlinks.runner import Runner
from wcproject.scriptlinks.safety import RequestFilter


class NoNetwork:
    """Serves the script files that a test puts in `files`, and nothing else."""

    def __init__(self):
        self.files = {}
        self.asked = []

    async def fetch(self, link, with_cookies):
        self.asked.append(link.url)
        if link.url not in self.files:
            raise FetchError("the network is cut")
        return Page(link.url, self.files[link.url].encode(), "text/javascript")

    async def cookies(self, url):
        return []

    async def keep(self, cookies):
        pass


class Engine:
    """The resolver with a real browser, and without Scrapy."""

    def __init__(self, path, limits):
        self.loop = asyncio.new_event_loop()
        self.network = NoNetwork()

        async def start():
            return Chromium(path, Gateway(self.network), limits, "wcproject-tests")

        self.chromium = self.loop.run_until_complete(start())
        self.forget()

    def forget(self):
        self.runner = Runner(lambda: self.chromium)
        self.network.asked.clear()

    def resolve(self, page, url="http://board.test/bbs/list.do", **lists):
        page = Page.from_html(page, url) if isinstance(page, str) else page
        return self.loop.run_until_complete(
            resolve(page, Link(url), self.runner, RequestFilter(**lists))
        )

    def close(self):
        self.loop.run_until_complete(self.chromium.close())
        self.loop.close()


@pytest.fixture(scope="session")
def browser():
    return find_browser() or missing("Chromium, Chrome or Edge")


@pytest.fixture(scope="package")
def shared_engine(browser):
    engine = Engine(browser, Limits())
    yield engine
    engine.close()


@pytest.fixture
def engine(shared_engine):
    """One browser serves all tests, but each starts with nothing learnt."""
    shared_engine.forget()
    shared_engine.chromium.limits = Limits()
    return shared_engine
