"""Collect a site or board from its start page."""

import datetime as dt
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urljoin

from spiders.base import JobSpider
from wcproject.attachments.links import offers_file
from wcproject.crawling import arguments
from wcproject.errors import FetchError, PageError
from wcproject.lists.ahead import NOTHING_AHEAD, Ahead, ahead_of
from wcproject.lists.counts import says_none
from wcproject.lists.period import Period
from wcproject.pages.dates import day_of
from wcproject.pages.links import Link
from wcproject.pages.metadata import read_metadata
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.archives import is_archive_address, is_member_page
from wcproject.pagetypes.list_or_post import is_list, is_named_by_a_row
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.pagetypes.shape import PageShape
from wcproject.reasons import Reason
from wcproject.scriptlinks.clickables import frames_of, page_shape
from wcproject.sitecrawl.board_scope import BoardScope
from wcproject.sitecrawl.follower import Follower
from wcproject.sitecrawl.json_posts import is_json, read_json_post
from wcproject.sitecrawl.list_page import ListPage
from wcproject.sitecrawl.page_links import PageLinks, declared_pager, first_page, number_in
from wcproject.sitecrawl.post_shapes import PostShapes, is_plainly_post
from wcproject.sitecrawl.start_page import has_own_links, is_section, says_little, seems_empty
from wcproject.sitecrawl.steps import Step
from wcproject.sitecrawl.walk import Progress, Walker, first_step
from wcproject.store.values import Note, Outcome, Result, Role, Task


class SiteArguments(arguments.Arguments):
    url: arguments.Address
    """The page to start from: a home page, a folder's index, or the list of one board."""


class SiteSpider(JobSpider):
    name = "site"
    Arguments = SiteArguments
    arguments: SiteArguments
    can_estimate = True

    def prepare(self) -> None:
        self._period = Period(self.arguments.since, self.arguments.until)
        self._period_name = f"{self.arguments.since} {self.arguments.until}"
        self._walker = Walker(self._period, lambda name: self.run.state(name))
        self._post_shapes = PostShapes()
        self._shown: set[str] = set()
        """The sets of posts that lists have shown, so that a pager without an end is noticed."""

    def seeds(self) -> Iterable[Task]:
        return [Task(Link(self.arguments.url), Role.LIST, data={"as": ReachedAs.START})]

    def outgoing(self, task: Task) -> Link | Result:
        if task.data.get("outside") == self._period_name:
            return Result(task).end(Outcome.OUT_OF_PERIOD, Reason("listed_outside_period"))
        return task.link

    def ahead(self, task: Task) -> Ahead | None:
        if task.role == Role.PAGE:  # On a board only the lists lead on.
            return NOTHING_AHEAD if task.data.get("board") or "folder" not in task.data else Ahead()
        if (step := Step.of(task)) is None:
            return None
        if step.reading > 1 and step.origin_number == step.start_number:
            return NOTHING_AHEAD
        rows, total = (step.previous.rows, step.previous.total) if step.previous else ((), None)
        size = sum(not row.pinned for row in rows)
        return ahead_of(
            by_total=None if total is None else max(total - size * (step.number - 1), 0),
            by_pager=(step.offered - step.number) * size,
            is_all_wanted=not self._period,
        )

    def missed(self, task: Task, error: FetchError) -> Result:
        result, step = super().missed(task, error), Step.of(task)
        if step is None or (result.outcome == Outcome.WAITING and not result.retry_at):
            return result
        if progress := self._walker.failed(step, error):
            return self._go_on(Result(task, outcome=Outcome.READ), progress, BoardScope.of(task))
        if result.outcome != Outcome.WAITING:
            self._go_on(result, Progress(self._walker.after_gap(step)), BoardScope.of(task))
        return result

    async def visit(self, task: Task, page: Page) -> Result:
        if not page.is_text or is_json(page):
            if Step.of(task):
                raise FetchError(Reason("list_page_without_posts"), passing=True)
            return self._without_links(task, page)
        is_expected = self._post_shapes.is_posts_address(task, page)
        if is_expected and is_plainly_post(task, page, self.run.templates.fit(task, page)):
            return self._document(task, page)
        return await self._with_links(task, page)

    async def _with_links(self, task: Task, page: Page) -> Result:
        step, is_start = Step.of(task), ReachedAs.of(task) == ReachedAs.START
        shape = page_shape(page)
        as_list = is_list(task, shape, framed=bool(frames_of(page)))
        self._post_shapes.note(task, is_list=as_list)
        if step and not as_list:
            # A plain "next" may lead from an index to its first chapter.
            as_list = step.serial > 1 or step.number <= step.offered or bool(number_in(page.url))
        if as_list and (whole := await self.fetcher.expand(task, page)) is not page:
            page, shape = whole, page_shape(whole)
        scope = BoardScope.of(task) if "folder" in task.data else BoardScope.starting_at(shape)
        if self._is_foreign_embed(task, shape):
            return Result(task, outcome=Outcome.READ)
        result = Result(task, outcome=Outcome.READ) if as_list else self._document(task, page)
        if is_row := as_list and is_named_by_a_row(task):
            result.notes.append(Note("read_as_list", Reason("row_opens_list", url=page.url)))
        opens_board = is_row and not is_archive_address(page.url)
        if (
            scope.board
            and ReachedAs.of(task) in (ReachedAs.POST, ReachedAs.ENTRY)
            and not opens_board
        ):
            await self.fetcher.note_controls(task, page)
            return result
        anchors = await self.fetcher.anchors(
            task, page, lambda item: as_list or not offers_file(item)
        )
        follower = Follower(task, shape, scope, as_list)
        result.found = list(follower.tasks(anchors))
        result.notes += follower.notes
        if is_start and step is None and not task.depth:
            if as_list and not task.attempts and seems_empty(shape):
                # A site under load may show any list as empty.
                return Result(task).retry_after(self.settings.getfloat("WC_RETRY_DELAY"))
            if not follower.page_links:
                await self._check_start(result, shape, scope)
            if not (as_list or result.found) and (count := len(shape.onward_rows)) > 2:
                text = Reason("start_read_as_post", url=page.url, count=count)
                result.notes.append(Note("read_as_post", text))
        if as_list:
            controls = follower.page_links or declared_pager(shape)
            listed = ListPage(shape, anchors, controls, self.arguments.zone)
            result.found = listed.with_facts(result.found)
            shown = follower.fingerprint(anchors)
            is_new = is_start or (bool(shown) and shown not in self._shown)
            if step is None and is_start and listed.is_blank:
                raise FetchError(Reason("list_page_without_posts"), passing=True)
            await self._turn_pages(result, listed, scope, is_new=is_new)
            self._shown.add(shown)
        return result

    async def _check_start(self, result: Result, shape: PageShape, scope: BoardScope) -> None:
        """Raise FetchError if the start page has nothing but the site's frame and a few words."""
        link, followed = result.task.link, [each.link for each in result.found]
        if not says_little(shape, link) or is_section(link, scope, followed):
            return
        if result.outcome == Outcome.READ and says_none(" ".join(shape.own_text)):
            return
        home = None
        if followed:
            with suppress(FetchError):
                address = Link(urljoin(shape.page.url, "/"))
                home = await self.fetcher.fetch(address, self.name, dont_retry=True)
        if not has_own_links(shape.page, home if home and home.is_text else None, followed):
            raise FetchError(Reason("start_page_without_posts"), passing=True)

    def _without_links(self, task: Task, page: Page) -> Result:
        if not page.is_text:
            return Result(replace(task, role=Role.PAGE), page)
        if document := read_json_post(page):
            return Result(task, page, document=document)
        return Result(task).end(Outcome.EMPTY, Reason("data_not_page"))

    def _document(self, task: Task, page: Page) -> Result:
        """Return the result of a page that is no list. One that no row named may be no post."""
        result = Result(replace(task, role=Role.PAGE), page)
        if ReachedAs.of(task) in (ReachedAs.POST, ReachedAs.START):
            return result
        if (number_in(page.url) or 1) > 1 and page_shape(page).is_thread:
            return result.end(Outcome.FILTERED, Reason("replies_page"))
        if is_member_page(page):
            return result.end(Outcome.FILTERED, Reason("member_page"))
        if (
            ReachedAs.of(task) == ReachedAs.MENU
            and not read_metadata(page, self.arguments.zone).published
        ):
            return result.end(Outcome.FILTERED, Reason("menu_page"))
        return result

    async def _turn_pages(
        self, result: Result, listed: ListPage, scope: BoardScope, *, is_new: bool
    ) -> None:
        """Add the way on through the list: the next step of its walk, or the start of one."""
        task, step = result.task, Step.of(result.task)
        links = PageLinks(listed.controls, task.link, step.number if step else 0)
        others = [] if step or not is_new else links.others()
        if step is None:
            is_inner = (number_in(task.link.url) or 0) > 1 and task.link.method == "GET"
            if is_inner and listed.rows and ReachedAs.of(task) != ReachedAs.LIST_PAGE:
                others = [first_page(task.link)]
            elif not listed.rows:
                others = list(listed.controls.values()) if is_new else []
            elif links.number <= 2 or ReachedAs.of(task) == ReachedAs.START or not links.others():
                # From further in, the way leads back to the first page, whose walk covers all.
                step = first_step(task.link, listed, links)
        data = {**scope.carried, "as": ReachedAs.LIST_PAGE}
        result.found += (Task(link, Role.LIST, data=data) for link in others)
        if step:
            progress = await self._walker.read(step, listed, links, self._day_of_post)
            self._go_on(result, progress, scope)

    def _go_on(self, result: Result, progress: Progress, scope: BoardScope) -> Result:
        for at, task in enumerate(result.found):
            if task.link.key in progress.outside:
                result.found[at] = replace(task, data={**task.data, "outside": self._period_name})
            elif task.link.key in progress.doubted:  # It may have been left out already.
                result.found[at] = replace(task, key=f"{task.link.key} after all")
        if progress.step:
            result.found.append(progress.step.task(scope.carried, max(result.task.depth, 1)))
        result.notes += progress.notes
        result.state |= progress.state
        return result

    async def _day_of_post(self, link: Link) -> dt.date | None:
        try:
            page = await self.fetcher.fetch(link, self.name, dont_retry=True, is_post=True)
            published = read_metadata(page, self.arguments.zone).published if page.is_text else ""
        except (FetchError, PageError):
            return None
        return day_of(published, self.arguments.zone)

    def _is_foreign_embed(self, task: Task, shape: PageShape) -> bool:
        """A frame from another site is read only if it is a board, and not, say, a map."""
        if not task.data.get("framed") or site_of(shape.page.url) == site_of(self.arguments.url):
            return False
        return not (shape.is_board or shape.is_index or frames_of(shape.page))
