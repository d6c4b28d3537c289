"""Start and close a run's browser, and report the requests that are withheld as harmful."""

from functools import cached_property
from typing import Literal

from scrapy import signals

from wcproject.crawling.browser.network import CrawlerNetwork, read_login
from wcproject.crawling.run import Run
from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.reasons import NO_REASON, Reason
from wcproject.scriptlinks.browser import find_browser
from wcproject.scriptlinks.chromium import Chromium, Limits, NoBrowserError
from wcproject.scriptlinks.clickables import page_shape
from wcproject.scriptlinks.gateway import Gateway
from wcproject.scriptlinks.js_shell import is_blank
from wcproject.scriptlinks.resolver import WITHHELD, last_step
from wcproject.scriptlinks.runner import Runner
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.store.values import Note, Task

_MOST_WITHHELD = 200


class BrowserSession:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.network = CrawlerNetwork(run)
        self.runner = Runner(self.browser)
        self.logins = {
            channel: read_login(options.browser_login)
            for channel, options in self.run.options.items()
            if options.browser_login
        }
        self.browser_error = NO_REASON
        """Why there is no browser, once one has been needed."""
        self._path = find_browser(run.crawler.settings.get("WC_BROWSER") or "")
        self._chromium: Chromium | None = None
        self._withheld: set[Note] = set()
        run.crawler.signals.connect(self._log_in, signals.spider_opened)
        run.crawler.signals.connect(self._close, signals.spider_closed)

    async def _log_in(self) -> None:
        for login in self.logins.values():
            await self.network.keep(login["cookies"])

    def options(self, task: Task) -> Options:
        return self.run.options[task.channel]

    def request_filter(self, task: Task) -> RequestFilter:
        return RequestFilter(self.options(task).allow, self.options(task).deny)

    def may_follow(
        self, task: Task, page: Page, link: Link, how: Literal["refresh", "frame", "script"]
    ) -> bool:
        """Return whether a request that `page` makes by itself is harmless.

        If not, it is reported: as a gap when the page has nothing to read without it.
        """
        if refusal := self.request_filter(task).request(link):
            path, cause = last_step(link.url), refusal.reason
            text = {
                "refresh": Reason("refresh_withheld", path=path, cause=cause),
                "frame": Reason("frame_withheld", path=path, cause=cause),
                "script": Reason("script_move_withheld", path=path, cause=cause),
            }[how]
            self.note(task, Note(WITHHELD, text, gap=is_blank(page_shape(page))))
        return refusal is None

    def note(self, task: Task, note: Note) -> None:
        # A crawl across many sites would otherwise list every share button that it meets.
        if note.kind == WITHHELD and not note.gap and note not in self._withheld:
            if len(self._withheld) < _MOST_WITHHELD:
                self._withheld.add(note)
            else:
                note = Note(WITHHELD, Reason("more_withheld"))
        self.run.note_on(task, note)

    @cached_property
    def gateway(self) -> Gateway:
        return Gateway(self.network)

    @cached_property
    def limits(self) -> Limits:
        settings, usual = self.run.crawler.settings, Limits()
        return Limits(
            settings.getfloat("WC_SCRIPT_TIMEOUT", usual.script_seconds),
            settings.getfloat("WC_PAGE_TIMEOUT", usual.page_seconds),
            settings.getint("WC_BROWSER_PAGES", usual.pages),
            settings.getint("WC_MORE_STEPS", usual.steps),
        )

    def browser(self) -> Chromium:
        if self._path is None or self.browser_error:
            raise NoBrowserError(self.browser_error or Reason("no_browser"))
        if self._chromium is None:
            agent = self.run.crawler.settings["USER_AGENT"]
            self._chromium = Chromium(self._path, self.gateway, self.limits, agent)
        return self._chromium

    async def _close(self) -> None:
        if (chromium := self._chromium) is not None:
            await chromium.close()
            counts = {"browser_starts": chromium.starts, "browser_pages": chromium.pages}
            for name, count in (counts | self.runner.counts).items():
                self.run.crawler.stats.set_value(f"scriptlinks/{name}", count)
