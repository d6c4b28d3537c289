"""What every spider gets of script links, rendering and attachments."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from middlewares.sessions import SessionMiddleware
from wcproject.attachments import links
from wcproject.console import counted
from wcproject.crawling.attachments import AttachmentFetcher, remember
from wcproject.crawling.browser.render_policy import Renderings
from wcproject.crawling.browser.session import Browsing, RunningSpider
from wcproject.jobs.documents import draft_of
from wcproject.lists.items import LinkItem
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.pagetypes.list_or_post import PageShape
from wcproject.policy import MAX_LINKS
from wcproject.scriptlinks.browser import HOW_TO_INSTALL
from wcproject.scriptlinks.clickables import Clickables
from wcproject.scriptlinks.js_shell import is_blank
from wcproject.scriptlinks.resolver import NOT_FOLLOWED, WITHHELD, resolve
from wcproject.store.values import Note, Result, Task

_MOST_FALSE_SIGNS = 10_000


class ScriptLinks:
    def __init__(self, spider: RunningSpider) -> None:
        self._browsing = Browsing(spider)
        self._renderings = Renderings(self._browsing)
        self._files = AttachmentFetcher(spider, spider.run)
        self._left: Counter[str] = Counter()
        self._false_signs: set[int] = set()
        """Links that look like files and were no attachments, such as a brochure in the footer."""
        spider.run.finishers.append(self._count_left)

    async def rendered(self, task: Task, page: Page) -> Page:
        """The page as a browser shows it, if that is asked for or the page seems to need it."""
        return await self._renderings.rendered(task, page)

    async def unrolled(self, task: Task, page: Page, more: str = "") -> Page:
        """A list with all the rows that "more", scrolling or an Ajax pager would bring.

        `more` is a CSS selector of what to press, or "scroll". Without it the page is only opened
        in the browser when it shows signs of growing.
        """
        return await self._renderings.unrolled(task, page, more)

    async def anchors(
        self, task: Task, page: Page, wanted: Callable[[LinkItem], bool] = lambda spot: True
    ) -> list[Anchor]:
        """The links of the page's `wanted` elements, without the harmful ones."""
        browsing = self._browsing
        runner = browsing.runner if browsing.options(task).scripts else None
        found = await resolve(page, task.link, runner, browsing.judge(task), wanted)
        browsing.trouble = browsing.trouble or found.trouble
        if found.left and (found.trouble or runner is None):
            self._left[task.channel] += found.left
        for note in found.notes:
            browsing.note(task, note)
        if len(found.anchors) > MAX_LINKS:
            text = f"only the first {MAX_LINKS:,} links of {page.url} were read"
            browsing.note(task, Note("limit", text, gap=True))
        return self._sent_from(task, page, found.anchors[:MAX_LINKS])

    def may_follow(self, task: Task, page: Page, link: Link, what: str) -> bool:
        """Whether the refresh or frame by which `page` leads to `link` is harmless.

        If not, it is reported: as a gap when the page has nothing to read without it.
        """
        return self._browsing.permits(task, link, what, needed=is_blank(PageShape(page)))

    async def note_controls(self, task: Task, page: Page) -> None:
        """Report the harmful controls of a page whose links are not followed anyway."""
        for note in (await resolve(page, task.link, None, self._browsing.judge(task))).notes:
            if note.kind == WITHHELD and not note.gap:
                self._browsing.note(task, note)

    def _sent_from(self, task: Task, page: Page, anchors: list[Anchor]) -> list[Anchor]:
        """Add what a browser would: the Referer, and the way back into the session."""
        here = without_session(page.url)
        origin = "/".join(here.split("/", 3)[:3])
        has_session = self._browsing.network.has_session(page.url)
        sessions = self._browsing.spider.crawler.get_downloader_middleware(SessionMiddleware)
        if sessions and (has_session or any(anchor.by_script for anchor in anchors)):
            sessions.see(page)
        entry = here if task.link.method == "GET" else task.link.entry
        done = []
        for anchor in anchors:
            link = anchor.link
            is_own = link.url.startswith(f"{origin}/")
            if is_own or anchor.by_script:
                headers = {**link.headers, "Referer": here if is_own else f"{origin}/"}
                if link.method != "GET":
                    headers["Origin"] = origin
                way_in = entry if is_own and (has_session or anchor.by_script) else ""
                link = Link(link.url, link.method, link.body, headers, link.identity, way_in)
            done.append(Anchor(link, anchor.node, anchor.by_script))
        return done

    def _count_left(self) -> None:
        run, trouble = self._browsing.run, self._browsing.trouble
        for channel, count in self._left.items():
            links = f"{counted(count, 'script link was', 'script links were')} left"
            if run.options[channel].scripts:
                note = Note(NOT_FOLLOWED, f"{links}, as {trouble}: {HOW_TO_INSTALL}", gap=True)
            else:
                note = Note(NOT_FOLLOWED, f"{links}, as scripts are off")
            run.note(note, channel)

    async def attach(self, result: Result) -> None:
        """List a document's attachments. An answer that is itself a file is its one attachment."""
        page = result.page
        if result.outcome is not None or page is None:
            return
        if not page.is_text or "attachment" in page.headers.get("content-disposition", ""):
            self._take_file(result, page)
        elif (signs := links.signs_of_files(page)) - self._false_signs:
            layout = Clickables.of(page).layout
            entries: dict[str, dict[str, str]] = {}
            for anchor in await self.anchors(result.task, page, _is_attachment):
                entry = links.describe(anchor.link, layout.spot(anchor.node))
                known = entries.setdefault(entry["url"], entry)
                if not links.has_ending(known["name"]):
                    known["name"] = entry["name"]
                remember(result, entry, anchor.link)
            if entries:
                draft_of(result).attachments = list(entries.values())
            elif len(self._false_signs) < _MOST_FALSE_SIGNS:
                self._false_signs |= signs

    def _take_file(self, result: Result, page: Page) -> None:
        task = result.task
        entry = links.describe(replace(task.link, url=page.url))
        entry["name"] = links.name_from(page, entry["name"])
        if folder := self._browsing.options(task).file_save_path:
            entry["path"] = str(links.save(folder, entry["name"], page.body))
        document = draft_of(result)
        document.attachments = [entry]
        document.title = document.title or task.data.get("title") or entry["name"]

    async def close(self) -> None:
        self._files.close()
        await self._browsing.close()


def _is_attachment(spot: LinkItem) -> bool:
    return links.offers_file(spot) and not spot.in_chrome
