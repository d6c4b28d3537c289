"""Deciding which pages are opened in the browser: empty shells, and lists that grow in place."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from wcproject.crawling.browser.session import Browsing
from wcproject.errors import FetchError
from wcproject.pages.fields import shape_of
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of, without_session
from wcproject.pagetypes.list_or_post import PageShape
from wcproject.scriptlinks.browser import HOW_TO_INSTALL
from wcproject.scriptlinks.chromium import BrowserError, NoBrowserError
from wcproject.scriptlinks.clickables import Clickables
from wcproject.scriptlinks.js_shell import has_scripts, is_blank, is_shell, loads_on_scroll
from wcproject.scriptlinks.rendering import Rendering, RenderOptions
from wcproject.scriptlinks.resolver import WITHHELD, last_step
from wcproject.store.values import Note, Role, Task

if TYPE_CHECKING:
    from wcproject.crawling.browser.handler import RenderingHandler

_NOT_RENDERED = "not rendered"
_FRUITLESS = 2
"""After so many renderings that added nothing, pages of that shape are taken as they come."""
_MOST_DETOURS = 3
_LARGEST_SIGNPOST = 200
_MOST_SCRIPT_FILES = 10


class Renderings:
    def __init__(self, browsing: Browsing) -> None:
        self._browsing = browsing
        self._fruitless: Counter[str] = Counter()
        self._fruitful: set[str] = set()

    @cached_property
    def _handler(self) -> "RenderingHandler":
        from wcproject.crawling.browser.handler import RenderingHandler

        return RenderingHandler(self._browsing.spider.crawler, self._browsing.browser())

    async def rendered(self, task: Task, page: Page) -> Page:
        browsing = self._browsing
        options = browsing.options(task)
        for _ in range(_MOST_DETOURS):
            if options.render == "off" or (options.render == "auto" and not options.scripts):
                break
            if options.render == "auto" and not is_shell(page, task.role == Role.LIST):
                break
            kind, judge = shape_of(task.link), browsing.judge(task)
            if not has_scripts(page) or (options.render == "auto" and not self._may_gain(kind)):
                break
            if (
                rendering := await self._render(task, page, RenderOptions(judge, options.scripts))
            ) is None:
                break
            before, after = PageShape(page), PageShape(rendering.page)
            size, onward = after.prose + after.listed, rendering.onward
            if (
                onward
                and size < _LARGEST_SIGNPOST
                and browsing.permits(task, onward, "a move by script", needed=is_blank(after))
            ):
                self._fruitful.add(kind)
                page = await browsing.spider.fetch(onward, meta={"channel": task.channel})
                continue
            gained = size > before.prose + before.listed + 10
            self._tally(kind, gained)
            if not gained and (task.role == Role.LIST or is_blank(after)):
                self._note_missing(task, rendering, gained)
            return rendering.page if gained or options.render == "on" else page
        return page

    def _may_gain(self, kind: str) -> bool:
        return kind in self._fruitful or self._fruitless[kind] < _FRUITLESS

    def _tally(self, kind: str, gained: bool) -> None:
        if gained:
            self._fruitful.add(kind)
        else:
            self._fruitless[kind] += 1

    async def unrolled(self, task: Task, page: Page, more: str) -> Page:
        browsing = self._browsing
        options, kind = browsing.options(task), f"more {shape_of(task.link)}"
        if not has_scripts(page) or Clickables.of(page).is_unrolled:
            return page
        if not more:
            is_off = options.render == "off" or not options.scripts
            if is_off or not self._may_gain(kind) or not await self._grows(task, page):
                return page
        steps, limit = browsing.limits.steps, browsing.run.arguments.limit
        order = RenderOptions(
            browsing.judge(task), options.scripts, steps, more, limit and 2 * limit
        )
        if (
            rendering := await self._render(task, Clickables.of(page).source or page, order)
        ) is None:
            return page
        gained = len(Clickables.of(rendering.page).spots()) > len(Clickables.of(page).spots())
        self._tally(kind, gained)
        self._note_missing(task, rendering, gained)
        if rendering.is_cut_short:
            cause = "the job has a limit" if limit else f"{steps:,} steps (WC_MORE_STEPS)"
            text = f"{without_session(page.url)} was not read to its end: {cause}"
            browsing.note(task, Note("limit", text, gap=True))
        return rendering.page

    async def _grows(self, task: Task, page: Page) -> bool:
        survey, judge = Clickables.of(page), self._browsing.judge(task)
        spots = {each: survey.spot(each) for each in survey.candidates}
        if turning := [each for each, spot in spots.items() if spot.turns]:
            allowed = [each for each, spot in spots.items() if not judge.before(spot, each.code)]
            try:  # All of its links at once, so that the page is loaded once.
                await self._browsing.runner.run(page, allowed, judge)
            except BrowserError:
                return False  # It is reported with the page's links.
            tried = [survey.attempts[each] for each in turning if each in survey.attempts]
            if any(each.stays for each in tried):
                return True
        if any(spot.is_pager for spot in survey.spots()) or len(PageShape(page).titles) < 3:
            return False
        scripts = [survey.sources.inline]
        for url in survey.sources.own_files(page.url)[:_MOST_SCRIPT_FILES]:
            with suppress(FetchError):
                scripts.append((await self._browsing.gateway.script(url, page.url)).text)
        return any(map(loads_on_scroll, scripts))

    async def _render(self, task: Task, page: Page, order: RenderOptions) -> Rendering | None:
        browsing = self._browsing
        is_needed = task.role == Role.LIST or bool(order.steps) or is_blank(PageShape(page))
        try:
            browsing.browser()
            rendering = await self._handler.render(page, order, browsing.logins.get(task.channel))
        except NoBrowserError as error:
            browsing.trouble = str(error)
            text = f"pages of {site_of(page.url)} need a browser, but {error}: {HOW_TO_INSTALL}"
            browsing.note(task, Note(_NOT_RENDERED, text, gap=is_needed))
            return None
        except BrowserError as error:
            if is_blank(PageShape(page)):
                raise  # The request counts as failed, so the next run tries it again.
            text = f"{without_session(page.url)}: {error}"
            browsing.note(task, Note(_NOT_RENDERED, text, gap=True))
            return None
        for url, reason in rendering.withheld.items():
            text = f"a background request ({last_step(url)}): {reason}"
            browsing.note(task, Note(WITHHELD, text))
        return rendering

    def _note_missing(self, task: Task, rendering: Rendering, gained: bool) -> None:
        for url, reason in rendering.missing.items():
            is_the_end = gained and reason == "HTTP 404"
            if site_of(url) == site_of(rendering.page.url) and not is_the_end:
                text = f"{without_session(url).partition('?')[0]} did not load: {reason}"
                self._browsing.note(task, Note(_NOT_RENDERED, text, gap=True))
