"""Decide which pages are opened in the browser: empty shells, and lists that grow in place."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from wcproject.crawling.browser.session import BrowserSession
from wcproject.errors import FetchError
from wcproject.pages.fields import shape_of
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of, without_session
from wcproject.pagetypes.json_body import json_body
from wcproject.reasons import NO_REASON, Reason
from wcproject.scriptlinks.chromium import BrowserError, NoBrowserError
from wcproject.scriptlinks.clickables import Clickables, page_shape
from wcproject.scriptlinks.js_shell import has_scripts, is_blank, is_shell, loads_on_scroll
from wcproject.scriptlinks.rendering import Rendering, RenderOptions
from wcproject.scriptlinks.resolver import WITHHELD, last_step
from wcproject.store.values import Note, Role, Task

if TYPE_CHECKING:
    from wcproject.crawling.browser.handler import RenderingHandler

_NOT_RENDERED = "not_rendered"
_FRUITLESS = 2
"""After so many renderings that added nothing, pages of that shape are taken as they come."""
_MOST_SCRIPT_REDIRECTS = 3
_LARGEST_REDIRECT_PAGE = 200
_MOST_SCRIPT_FILES = 10


def _needs_browser(task: Task, page: Page) -> bool:
    is_list = task.role == Role.LIST
    return is_shell(page, is_list) and (is_list or not json_body(page))


class RenderPolicy:
    def __init__(self, session: BrowserSession) -> None:
        self._session = session
        self._fruitless: Counter[str] = Counter()
        self._fruitful: set[str] = set()

    @cached_property
    def _handler(self) -> "RenderingHandler":
        from wcproject.crawling.browser.handler import RenderingHandler

        return RenderingHandler(self._session.run.crawler, self._session.browser())

    async def render(self, task: Task, page: Page) -> Page:
        session = self._session
        options = session.options(task)
        for _ in range(_MOST_SCRIPT_REDIRECTS):
            if options.render == "off" or (options.render == "auto" and not options.scripts):
                break
            if options.render == "auto" and not _needs_browser(task, page):
                break
            kind, request_filter = shape_of(task.link), session.request_filter(task)
            if not has_scripts(page) or (options.render == "auto" and not self._may_gain(kind)):
                break
            wanted = RenderOptions(request_filter, options.scripts)
            if (rendering := await self._render(task, page, wanted)) is None:
                break
            before, after = page_shape(page), page_shape(rendering.page)
            size, onward = after.prose + after.listed, rendering.onward
            if (
                onward
                and size < _LARGEST_REDIRECT_PAGE
                and session.may_follow(task, rendering.page, onward, "script")
            ):
                self._fruitful.add(kind)
                page = await session.run.fetcher.fetch(onward, task.channel)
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

    async def expand(self, task: Task, page: Page, more: str) -> Page:
        session = self._session
        options, kind = session.options(task), f"more {shape_of(task.link)}"
        if not has_scripts(page) or Clickables.of(page).is_expanded:
            return page
        if not more:
            is_off = options.render == "off" or not options.scripts
            if is_off or not self._may_gain(kind) or not await self._grows(task, page):
                return page
        steps, limit = session.limits.steps, session.run.arguments.limit
        wanted = RenderOptions(
            session.request_filter(task), options.scripts, steps, more, limit and 2 * limit
        )
        source = Clickables.of(page).source or page
        if (rendering := await self._render(task, source, wanted)) is None:
            return page
        gained = len(Clickables.of(rendering.page).items()) > len(Clickables.of(page).items())
        self._tally(kind, gained)
        self._note_missing(task, rendering, gained)
        if rendering.is_cut_short:
            url = without_session(page.url)
            by_steps = Reason("list_cut_by_steps", url=url, count=steps)
            text = Reason("list_cut_by_limit", url=url) if limit else by_steps
            session.note(task, Note("limit", text, gap=True))
        return rendering.page

    async def press(self, task: Task, page: Page, choose: Callable[[Page], str]) -> Reason:
        session, options = self._session, self._session.options(task)
        if options.render == "off" or not options.scripts or not has_scripts(page):
            return NO_REASON
        steps = session.limits.steps
        wanted = RenderOptions(session.request_filter(task), steps=steps, choose=choose)
        source = Clickables.of(page).source or page
        try:
            session.browser()
            rendering = await self._handler.render(source, wanted, session.logins.get(task.channel))
        except BrowserError as error:
            return error.reason
        failed = {**rendering.missing, **rendering.withheld}
        own = (why for url, why in failed.items() if site_of(url) == site_of(page.url))
        return Reason.of(next(own, ""))

    async def _grows(self, task: Task, page: Page) -> bool:
        clickables, request_filter = Clickables.of(page), self._session.request_filter(task)
        live = (each for each in clickables.candidates if not clickables.is_inert(each))
        items = {each: clickables.item(each) for each in live}
        if turning := [each for each, item in items.items() if item.turns]:
            allowed = [
                each for each, item in items.items() if not request_filter.before(item, each.code)
            ]
            try:  # All of its links at once, so that the page is loaded once.
                await self._session.runner.run(page, allowed, request_filter)
            except BrowserError:
                return False  # It is reported with the page's links.
            tried = [clickables.attempts[each] for each in turning if each in clickables.attempts]
            if any(each.stays for each in tried):
                return True
        # An arrow that asks for nothing turns a slide show, and not the list.
        silent = {
            clickables.item(c) for c, attempt in clickables.attempts.items() if attempt.silent
        }
        is_paged = any(item.is_pager and item not in silent for item in clickables.items())
        if is_paged or len(page_shape(page).titles) < 3:
            return False
        scripts = [clickables.sources.inline]
        for url in clickables.sources.own_files(page.url)[:_MOST_SCRIPT_FILES]:
            with suppress(FetchError):
                scripts.append((await self._session.gateway.script(url, page.url)).text)
        return any(map(loads_on_scroll, scripts))

    async def _render(self, task: Task, page: Page, wanted: RenderOptions) -> Rendering | None:
        session = self._session
        is_needed = task.role == Role.LIST or bool(wanted.steps) or is_blank(page_shape(page))
        try:
            session.browser()
            rendering = await self._handler.render(page, wanted, session.logins.get(task.channel))
        except NoBrowserError as error:
            session.browser_error = error.reason
            text = Reason("browser_needed", site=site_of(page.url), cause=error)
            session.note(task, Note(_NOT_RENDERED, text, gap=is_needed))
            return None
        except BrowserError as error:
            if is_blank(page_shape(page)):
                raise  # The request counts as failed, so the next run tries it again.
            text = Reason("about", subject=without_session(page.url), cause=error)
            session.note(task, Note(_NOT_RENDERED, text, gap=True))
            return None
        for url, reason in rendering.withheld.items():
            text = Reason("background_withheld", path=last_step(url), cause=reason)
            session.note(task, Note(WITHHELD, text))
        return rendering

    def _note_missing(self, task: Task, rendering: Rendering, gained: bool) -> None:
        for url, reason in rendering.missing.items():
            is_the_end = gained and Reason.of(reason) == Reason("http_status", status=404)
            if site_of(url) == site_of(rendering.page.url) and not is_the_end:
                text = Reason(
                    "resource_not_loaded", url=without_session(url).partition("?")[0], cause=reason
                )
                self._session.note(task, Note(_NOT_RENDERED, text, gap=True))
