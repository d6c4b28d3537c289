"""Collect a site or board from its start page."""

from collections.abc import Iterable
from dataclasses import replace

from spiders.base import JobSpider
from wcproject.attachments.links import offers_file
from wcproject.crawling import arguments
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.list_or_post import PageShape, is_list
from wcproject.reasons import Reason
from wcproject.scriptlinks.board_scope import BoardScope, Follower, frames_of
from wcproject.scriptlinks.clickables import page_shape
from wcproject.scriptlinks.json_posts import is_json, read_json_post
from wcproject.store.values import Outcome, Result, Role, Task


class SiteArguments(arguments.Arguments):
    url: arguments.Address
    """The page to start from: a home page, a folder's index, or the list of one board."""


class SiteSpider(JobSpider):
    name = "site"
    Arguments = SiteArguments
    arguments: SiteArguments

    def prepare(self) -> None:
        self._shown: set[str] = set()
        """The sets of posts that lists have shown, so that a pager without an end is noticed."""

    def seeds(self) -> Iterable[Task]:
        return [Task(Link(self.arguments.url), Role.LIST, data={"as": "start"})]

    async def visit(self, task: Task, page: Page) -> Result:
        if not page.is_text:
            return Result(replace(task, role=Role.PAGE), page)
        if is_json(page):
            if document := read_json_post(page):
                return Result(task, page, document=document)
            return Result(task).end(Outcome.EMPTY, Reason("data_not_page"))
        shape = page_shape(page)
        as_list = is_list(task, shape, framed=bool(frames_of(page)))
        if as_list and (whole := await self.fetcher.expand(task, page)) is not page:
            page, shape = whole, page_shape(whole)
        if "folder" in task.data:
            scope = BoardScope(task.data["folder"], task.data["board"], task.data["names"])
        else:
            scope = BoardScope.starting_at(shape)
        if self._is_foreign_embed(task, shape):
            return Result(task, outcome=Outcome.READ)
        if as_list:
            result = Result(task, outcome=Outcome.READ)
        else:
            result = Result(replace(task, role=Role.PAGE), page)
        if scope.board and task.data.get("as") in ("post", "entry"):
            await self.fetcher.note_controls(task, page)
            return result
        anchors = await self.fetcher.anchors(
            task, page, lambda item: as_list or not offers_file(item)
        )
        follower = Follower(task, shape, scope, as_list)
        shown = follower.fingerprint(anchors) if as_list else ""
        is_new = bool(shown) and shown not in self._shown
        self._shown.add(shown)
        result.found = list(follower.tasks(anchors, is_new or task.data.get("as") == "start"))
        result.notes = follower.notes
        return result

    def _is_foreign_embed(self, task: Task, shape: PageShape) -> bool:
        """A frame from another site is read only if it is a board, and not, say, a map."""
        if not task.data.get("framed") or site_of(shape.page.url) == site_of(self.arguments.url):
            return False
        return not (shape.is_board or shape.is_index or frames_of(shape.page))
