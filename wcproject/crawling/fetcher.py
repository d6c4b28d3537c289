"""Make the Page of a response, and send every side request of a crawl."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from scrapy.http import Response

from wcproject.boilerplate.frames import body_frame
from wcproject.crawling.article_pages import ArticlePages
from wcproject.crawling.attachment_files import AttachedFiles
from wcproject.crawling.attachments import AttachmentFinder
from wcproject.crawling.browser.links import LinkResolver
from wcproject.crawling.browser.render_policy import RenderPolicy
from wcproject.crawling.browser.session import BrowserSession
from wcproject.crawling.http import REUSED, WITHHELD, page_of, request_of
from wcproject.crawling.notices import NoticeCheck
from wcproject.crawling.run import Run
from wcproject.errors import FetchError, RefusedError, StoreError
from wcproject.jobs.documents import draft_of, needs_text
from wcproject.lists.items import LinkItem
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.classify import (
    check_alerts,
    check_not_blank,
    check_not_notice,
    check_page,
    own_text,
)
from wcproject.pagetypes.own_text import OwnText
from wcproject.pagetypes.redirects import refresh_target
from wcproject.policy.network_errors import as_fetch_error
from wcproject.reasons import Reason
from wcproject.store.reusable import OUTER
from wcproject.store.values import Result, Role, Task

_MOST_REFRESHES = 3


class Fetcher:
    """Its methods raise FetchError when a request brings no usable page."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._browser = BrowserSession(run)
        self._rendering = RenderPolicy(self._browser)
        self._links = LinkResolver(self._browser)
        self._attachments = AttachmentFinder(run)
        self._article_pages = ArticlePages(run)
        self.files = AttachedFiles(run)
        self.notices = NoticeCheck(run)

    async def open(self, task: Task, response: Response) -> Page:
        """Return the page that a visitor would see: after any refresh, and rendered if need be."""
        is_post = bool(task.depth) and task.role == Role.PAGE
        page = self._page(response, task.link, task.channel)
        self._check(page, task.link, is_post=is_post)
        for _ in range(_MOST_REFRESHES):
            target = refresh_target(page)
            if not (target and self._browser.may_follow(task, page, Link(target), "refresh")):
                break
            page = await self.fetch(Link(target), task.channel)
            self._check(page, task.link, is_post=is_post)
        else:  # A page with text of its own may just reload itself under a new address.
            if refresh_target(page) and not OwnText(page).prose:
                raise FetchError(Reason("too_many_redirects", count=_MOST_REFRESHES))
        if task.role == Role.PAGE:
            check_not_blank(page)
        if own := own_text(page, task):
            check_alerts(own, task)
        if REUSED not in response.meta or self._run.options[task.channel].render != "on":
            page = await self.render(task, page)
        await self.notices.check(task, own if own and own.page is page else own_text(page, task))
        return page

    async def fetch(
        self, link: Link, channel: str = "", *, any_status: bool = False, **meta: Any
    ) -> Page:
        """Download a page through all the downloader middlewares, without making it a task."""
        request = request_of(link, {"channel": channel, **meta})
        try:
            response = await self._run.crawler.engine.download_async(request)
        except StoreError:
            raise
        except Exception as error:
            raise as_fetch_error(error) from error
        page = self._page(response, link, channel)
        if not any_status:
            self._check(page, link)
        return page

    async def render(self, task: Task, page: Page) -> Page:
        """Return the page as a browser shows it, if that is asked for or it seems to need that."""
        return await self._rendering.render(task, page)

    async def expand(self, task: Task, page: Page, more: str = "") -> Page:
        """Return a list with all the rows that "more", scrolling or an Ajax pager would bring.

        `more` is a CSS selector of what to click, or "scroll". Without it the page is only opened
        in the browser when it shows signs of growing.
        """
        return await self._rendering.expand(task, page, more)

    async def press(self, task: Task, page: Page, choose: Callable[[Page], str]) -> Reason:
        """Show `choose` each view of the page in a browser, and press the selector that it returns.

        Return why that may have left something unloaded.
        """
        return await self._rendering.press(task, page, choose)

    async def anchors(
        self,
        task: Task,
        page: Page,
        wanted: Callable[[LinkItem], bool] = lambda item: True,
        *,
        only_rows: bool = False,
    ) -> list[Anchor]:
        """Return the `wanted` links of a page, script links included, without harmful ones."""
        return await self._links.anchors(task, page, wanted, only_rows=only_rows)

    async def note_controls(self, task: Task, page: Page) -> None:
        """Report the harmful controls of a page whose links are not followed anyway."""
        await self._links.note_controls(task, page)

    async def body_frame(self, task: Task, page: Page) -> Page | None:
        """Return the frame that holds the page's body, as on a blog host, if there is one."""
        if not (url := body_frame(page)):
            return None
        link = Link(url, headers={"Referer": page.url})
        if not self._browser.may_follow(task, page, link, "frame"):
            return None
        frame = await self.fetch(link, task.channel)
        check_not_notice(frame, task)
        return frame

    async def later_page(self, task: Task, link: Link) -> Page:
        """Return another page of the task's article, as a visitor would see it."""
        page = await self.fetch(link, task.channel)
        self._check(page, link, is_post=True)
        check_not_blank(page)
        if not page.is_text:
            raise FetchError(Reason("file_not_page"))
        page = await self.render(task, page)
        check_not_notice(page, task)
        return page

    async def complete(self, result: Result) -> Result:
        """Give a document's result its body frame, its later pages and its list of attachments.

        This follows the spider's `visit`, as only the spider knows which pages are documents.
        """
        # A page that fits a template has its body in it, which spares the search for a frame.
        unfitted = needs_text(result) and not self._run.templates.fits(result)
        if unfitted and result.page and (frame := await self.body_frame(result.task, result.page)):
            draft_of(result)  # The document keeps the address that readers know.
            frame.further[OUTER] = [result.page]
            result = replace(result, page=frame)
        if needs_text(result):
            await self._article_pages.add_to(result)
        await self._attachments.add_to(result)
        return result

    def _page(self, response: Response, link: Link, channel: str) -> Page:
        assert response.request is not None
        if reason := response.request.meta.get(WITHHELD):
            raise RefusedError(reason)
        if reused := response.request.meta.get(REUSED):
            return cast(Page, reused)
        moved = "redirect_urls" in response.request.meta
        page = page_of(response, self._run.secrets.scrub(response.url if moved else link.url))
        options = self._run.options.get(channel)
        return page.pinned(options.encoding) if options else page

    def _check(self, page: Page, asked_for: Link, *, is_post: bool = False) -> None:
        try:
            check_page(page, asked_for, is_post=is_post)
        except FetchError as error:
            self._run.blocked_sites.record_error(site_of(page.url), error)
            raise
        self._run.blocked_sites.record_success(site_of(page.url))
