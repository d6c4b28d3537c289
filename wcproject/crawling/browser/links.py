"""Resolve a page's links in a crawl, script links included, and report those that were left."""

from collections import Counter
from collections.abc import Callable

from wcproject import signals
from wcproject.crawling.browser.session import BrowserSession
from wcproject.lists.items import LinkItem
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.policy import MAX_LINKS
from wcproject.reasons import Reason
from wcproject.scriptlinks.resolver import NOT_FOLLOWED, WITHHELD, resolve
from wcproject.store.values import Note, Task


class LinkResolver:
    def __init__(self, session: BrowserSession) -> None:
        self._session = session
        self._left: Counter[str] = Counter()
        session.run.crawler.signals.connect(self._count_left, signals.run_finishing)

    async def anchors(
        self, task: Task, page: Page, wanted: Callable[[LinkItem], bool], *, only_rows: bool = False
    ) -> list[Anchor]:
        session = self._session
        runner = session.runner if session.options(task).scripts else None
        safety = session.request_filter(task)
        found = await resolve(page, task.link, runner, safety, wanted, only_rows=only_rows)
        session.browser_error = session.browser_error or Reason.of(found.trouble)
        if found.left and (found.trouble or runner is None):
            self._left[task.channel] += found.left
            if runner:
                session.run.store.result_writer(session.run.job).mark_gap(task)
        for note in found.notes:
            session.note(task, note)
        if len(found.anchors) > MAX_LINKS:
            text = Reason("too_many_links", count=MAX_LINKS, url=page.url)
            session.note(task, Note("limit", text, gap=True))
        return self._with_referer(task, page, found.anchors[:MAX_LINKS])

    async def note_controls(self, task: Task, page: Page) -> None:
        for note in (
            await resolve(page, task.link, None, self._session.request_filter(task))
        ).notes:
            if note.kind == WITHHELD and not note.gap:
                self._session.note(task, note)

    def _with_referer(self, task: Task, page: Page, anchors: list[Anchor]) -> list[Anchor]:
        """Add the Referer, and the page that renews the session, to each link."""
        here = without_session(page.url)
        origin = "/".join(here.split("/", 3)[:3])
        has_session = self._session.network.has_session(page.url)
        if has_session or any(anchor.by_script for anchor in anchors):
            self._session.run.crawler.signals.send_catch_log(signals.session_page_read, page=page)
        entry = here if task.link.method == "GET" else task.link.entry
        done = []
        for anchor in anchors:
            link = anchor.link
            is_own = link.url.startswith(f"{origin}/")
            if is_own or anchor.by_script:
                headers = {**link.headers, "Referer": here if is_own else f"{origin}/"}
                if link.method != "GET":
                    headers["Origin"] = origin
                session_entry = entry if is_own and (has_session or anchor.by_script) else ""
                link = Link(link.url, link.method, link.body, headers, link.identity, session_entry)
            done.append(Anchor(link, anchor.node, anchor.by_script))
        return done

    def _count_left(self) -> None:
        run, cause = self._session.run, self._session.browser_error
        for channel, count in self._left.items():
            is_on = run.options[channel].scripts
            no_browser = Reason("script_links_need_browser", count=count, cause=cause)
            text = no_browser if is_on else Reason("scripts_off", count=count)
            run.note(Note(NOT_FOLLOWED, text, gap=is_on), channel)
