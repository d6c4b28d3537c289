"""What script links, rendering and attachments share in one run: the browser, and the report."""

from functools import cached_property
from typing import Protocol

from scrapy import signals

from wcproject.crawling.browser.network import CrawlerNetwork, Fetcher, read_login
from wcproject.crawling.run import Run
from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.scriptlinks.browser import find_browser
from wcproject.scriptlinks.chromium import Chromium, Limits, NoBrowserError
from wcproject.scriptlinks.gateway import Gateway
from wcproject.scriptlinks.resolver import WITHHELD, last_step
from wcproject.scriptlinks.runner import Runner
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.store.values import Note, Task

_MOST_WITHHELD = 200


class RunningSpider(Fetcher, Protocol):
    run: Run


class Browsing:
    def __init__(self, spider: RunningSpider) -> None:
        self.spider, self.run = spider, spider.run
        self.network = CrawlerNetwork(spider)
        self.runner = Runner(self.browser)
        self.logins = {
            channel: read_login(options.browser_login)
            for channel, options in self.run.options.items()
            if options.browser_login
        }
        self.trouble = ""
        """Why there is no browser, once one has been needed."""
        self._path = find_browser(spider.crawler.settings.get("WC_BROWSER") or "")
        self._chromium: Chromium | None = None
        self._withheld: set[Note] = set()
        spider.crawler.signals.connect(self._log_in, signals.spider_opened)

    def _log_in(self) -> None:
        for login in self.logins.values():
            self.network.add(login["cookies"])

    def options(self, task: Task) -> Options:
        return self.run.options[task.channel]

    def judge(self, task: Task) -> RequestFilter:
        return RequestFilter(self.options(task).allow, self.options(task).deny)

    def permits(self, task: Task, link: Link, what: str, needed: bool) -> bool:
        """Judge a request that a page makes by itself. Withholding a `needed` one leaves a gap."""
        if verdict := self.judge(task).request(link):
            text = f"{what} ({last_step(link.url)}): {verdict.reason}"
            self.note(task, Note(WITHHELD, text, gap=needed))
        return verdict is None

    def note(self, task: Task, note: Note) -> None:
        # A crawl across many sites would otherwise list every share button that it meets.
        if note.kind == WITHHELD and not note.gap and note not in self._withheld:
            if len(self._withheld) < _MOST_WITHHELD:
                self._withheld.add(note)
            else:
                note = Note(WITHHELD, "more, which are not listed")
        self.run.note(note, task.channel)

    @cached_property
    def gateway(self) -> Gateway:
        return Gateway(self.network)

    @cached_property
    def limits(self) -> Limits:
        settings, usual = self.spider.crawler.settings, Limits()
        return Limits(
            settings.getfloat("WC_SCRIPT_TIMEOUT", usual.script_seconds),
            settings.getfloat("WC_PAGE_TIMEOUT", usual.page_seconds),
            settings.getint("WC_BROWSER_PAGES", usual.pages),
            settings.getint("WC_MORE_STEPS", usual.steps),
        )

    def browser(self) -> Chromium:
        if self._path is None or self.trouble:
            raise NoBrowserError(self.trouble or "no browser was found")
        if self._chromium is None:
            agent = self.spider.crawler.settings["USER_AGENT"]
            self._chromium = Chromium(self._path, self.gateway, self.limits, agent)
        return self._chromium

    async def close(self) -> None:
        if (chromium := self._chromium) is not None:
            await chromium.close()
            counts = {"browser_starts": chromium.starts, "browser_pages": chromium.pages}
            for name, count in (counts | self.runner.counts).items():
                self.spider.crawler.stats.set_value(f"scriptlinks/{name}", count)
