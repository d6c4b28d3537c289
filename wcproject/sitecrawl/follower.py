"""Choose the links that a crawl of one site or board follows, and make a task of each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from wcproject.attachments.links import is_media, offers_file
from wcproject.lists import labels, pager
from wcproject.lists.items import LinkItem
from wcproject.pages.datelines import date_texts
from wcproject.pages.dom import lineage
from wcproject.pages.fields import naming_fields, shape_of
from wcproject.pages.landmarks import Landmark, landmark_of
from wcproject.pages.links import Anchor, Link
from wcproject.pages.members import is_member_link
from wcproject.pages.twins import is_twin
from wcproject.pages.urls import digest, site_of
from wcproject.pagetypes.archives import is_archive_address
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.pagetypes.shape import PageShape
from wcproject.reasons import Reason
from wcproject.scriptlinks.clickables import frames_of
from wcproject.scriptlinks.sources import same_owner
from wcproject.sitecrawl.board_scope import BoardScope, place_text
from wcproject.sitecrawl.side_links import is_own_message, is_side_link, is_site_map, thread_of
from wcproject.store.values import Note, Role, Task

_NAMED_LISTS = (ReachedAs.START, ReachedAs.LIST_PAGE)
_POST_FIRST = 1.0
_MENUS = (Landmark.NAVIGATION, Landmark.HEADER, Landmark.FOOTER)


class Follower:
    """Turns the links of one page into tasks."""

    def __init__(self, task: Task, shape: PageShape, scope: BoardScope, as_list: bool) -> None:
        self._task, self._shape, self._scope, self._as_list = task, shape, scope, as_list
        self._page = shape.page
        self._index = shape.index
        self._site = site_of(shape.page.url)
        self._carried, self._reached_as = scope.carried, ReachedAs.of(task)
        self._title_column = ""
        self.notes: list[Note] = []
        self.page_links: dict[LinkItem, Link] = {}
        """The links that `tasks` has left because they turn the list's pages."""

    def fingerprint(self, anchors: list[Anchor]) -> str:
        """Equal for two pages of a list that show the same posts; "" when it shows none."""
        item = self._index.item
        posts = [
            f"{each.link.key} {item(each.node).label}".encode(errors="replace")
            for each in anchors
            if self._is_row(each) and not item(each.node).is_pager
        ]
        return digest(*posts) if posts else ""

    def _is_row(self, anchor: Anchor) -> bool:
        item = self._index.item(anchor.node)
        is_described = not item.in_landmark and (item.is_title or item.dated)
        return is_described or self._is_main_row(anchor)

    def _is_main_row(self, anchor: Anchor) -> bool:
        """Whether the link opens a post of the page's main list, on whichever site that is."""
        if not self._as_list or anchor.link.key == self._task.link.key:
            return False
        main = self._index.main_list
        is_own = site_of(anchor.link.url) == self._site and not self._scope.rules_out(anchor.link)
        is_meant = is_own or self._scope.board or self._reached_as in _NAMED_LISTS
        # On a board of one post, no column of titles shows. Its rows are what made it a board.
        is_sole = self._shape.is_board and len({row.main.key for row in main.rows[:3]}) == 1
        is_believed = main.is_sure or (is_own and (is_sole or self._lists_other_folder))
        return bool(is_meant) and is_believed and main.fields_at(anchor.node) is not None

    @cached_property
    def _lists_other_folder(self) -> bool:
        """Whether the list that was asked for has all its rows elsewhere, as a tag's archive has.

        If they were left for being outside the folder, the crawl would page through it for nothing.
        """
        rows, shape = self._index.main_list.rows, self._shape
        if self._reached_as not in _NAMED_LISTS or self._scope.board:
            return False
        if any(row.main.link and self._scope.holds(row.main.link) for row in rows):
            return False
        return shape.is_archive or shape.is_mostly_rows or (shape.is_paged and len(rows) > 2)

    def _is_beside_the_rows(self, anchor: Anchor, opened: set[int]) -> bool:
        """Whether a link on a board's list adds nothing to the rows that are `opened`."""
        item = self._index.item(anchor.node)
        is_needed = item.node.mem_id in opened or item.node.tag in ("frame", "iframe")
        if not (self._as_list and self._scope.board) or is_needed or item.turns:
            return False
        if not opened:
            return self._shape.is_empty_board
        row = self._index.main_list.row_at(item.node)
        return row is None or row.main.node.mem_id in opened

    def tasks(self, anchors: list[Anchor]) -> Iterator[Task]:
        frames = {each.node.mem_id for each in frames_of(self._page)}
        shapes = self._post_shapes(anchors) if self._as_list else set()
        opened = {each.node.mem_id for each in anchors if self._is_main_row(each)}
        for shown in (each for each in anchors if not self._is_beside_the_rows(each, opened)):
            item = self._index.item(shown.node)
            link = thread_of(item, shown.link)
            anchor = replace(shown, link=link)
            if anchor.node.tag in ("frame", "iframe"):
                if anchor.node.mem_id in frames and (self._as_list or not self._scope.board):
                    yield from self._frame(link)
            elif anchor.node.mem_id in opened:
                if not is_side_link(item, link) or (item.dated and not is_member_link(item.node)):
                    yield self._entry(anchor, item)
            elif site_of(link.url) != self._site:
                if self._as_list and item.dated and self._is_row(anchor) and item.among_titles:
                    reason = Reason("off_site_posts", site=site_of(link.url))
                    self.notes.append(Note("other_site", reason))
            elif self._scope.rules_out(link) or link.key == self._task.link.key:
                continue
            elif self._as_list and self._turns_page(anchor, item):
                self.page_links[item] = link
            elif self._opens_site_map(item, link):
                yield Task(link, Role.LIST, data=self._carried | {"as": ReachedAs.SITE_MAP})
            elif not self._adds_no_post(item, link):
                yield from self._page_or_file(anchor, item, shapes)

    def _page_or_file(self, anchor: Anchor, item: LinkItem, shapes: set[str]) -> Iterator[Task]:
        if is_media(anchor.link) or offers_file(item):
            if self._as_list and self._is_row(anchor) and self._stands_alone(item):
                yield self._entry(anchor, item)
        elif self._as_list and self._is_entry(anchor, item, shapes):
            yield self._entry(anchor, item)
        elif not self._scope.board and self._scope.holds(anchor.link):
            is_post = item.is_title and item.dated and not is_archive_address(anchor.link.url)
            yield self._entry(anchor, item) if is_post else self._other_page(anchor)

    def _opens_site_map(self, item: LinkItem, link: Link) -> bool:
        """Whether it is a wiki's index or a branch of that. Every page links to one of its own."""
        if self._reached_as == ReachedAs.SITE_MAP and not (
            item.in_landmark or is_side_link(item, link)
        ):
            own, other = (set(naming_fields(each)) for each in (self._task.link, link))
            return bool(own & other and other - own)
        return (
            self._reached_as == ReachedAs.START
            and not self._scope.board
            and is_site_map(item, link)
        )

    def _adds_no_post(self, item: LinkItem, link: Link) -> bool:
        if is_twin(link, self._page.url) or is_side_link(item, link):
            return True
        if self._as_list:
            row = self._index.main_list.row_at(item.node)
            details = (each for each in row.links if each is not row.main) if row else ()
            is_last_reply = any(e.is_detail and e.node.mem_id == item.node.mem_id for e in details)
            return bool(is_last_reply or item.is_part_of_row) and not offers_file(item)
        is_own_page = place_text(link.url) == place_text(self._page.url) and pager.says_page(
            item.label
        )
        if is_own_message(item, self._page) or (item.is_date and self._shape.has_members):
            return True
        return (item.is_pager or is_own_page) and self._shape.is_thread

    def _other_page(self, anchor: Anchor) -> Task:
        in_menu = self._scope.is_blog and any(
            landmark_of(node) in _MENUS for node in lineage(anchor.node)
        )
        return Task(anchor.link, data=self._carried | ({"as": ReachedAs.MENU} if in_menu else {}))

    def _frame(self, link: Link) -> Iterator[Task]:
        site, is_start = site_of(link.url), self._reached_as == ReachedAs.START
        if site == self._site and not (is_start and self._scope.folder != f"{site}/"):
            if self._as_list:
                yield Task(link, data=self._carried | {"board": "", "names": {}})
            return
        if not self._as_list or (self._shape.is_board and site != self._site):
            return
        follow = is_start or same_owner(link.url, self._page.url)
        if site != self._site:
            reason = (
                Reason("frame_followed", site=self._site, other=site)
                if follow
                else Reason("frame_not_followed", site=self._site, other=site)
            )
            self.notes.append(Note("other_site", reason, gap=not follow))
        if follow:
            yield Task(link, Role.LIST, data={"as": ReachedAs.START, "framed": True})

    def _turns_page(self, anchor: Anchor, item: LinkItem) -> bool:
        if not item.turns:
            return False
        is_board = self._shape.is_board or self._shape.is_feed or "step" in self._task.data
        if anchor.by_script or pager.page_number(item.label) is not None:
            return item.is_pager or is_board
        return is_board or place_text(anchor.link.url) == place_text(self._page.url)

    def _stands_alone(self, item: LinkItem) -> bool:
        """Whether a file is the row's post, and not an attachment of it."""
        row = item.row.mem_id
        others = (s for s in self._shape.titles if s.row.mem_id == row and s is not item)
        return all(map(offers_file, others))

    def _post_shapes(self, anchors: list[Anchor]) -> set[str]:
        """The shapes of the requests in the page's main list."""
        item = self._index.item
        rows = [each for each in anchors if self._is_row(each) and item(each.node).is_title]
        if self._shape.dated_rows:
            rows = [each for each in rows if item(each.node).dated]
        columns: Counter[str] = Counter()
        for each in rows:
            columns[item(each.node).column] += len(item(each.node).label)
        self._title_column = max(columns, key=columns.__getitem__, default="")
        return {
            shape_of(each.link) for each in rows if item(each.node).column == self._title_column
        }

    def _is_entry(self, anchor: Anchor, item: LinkItem, shapes: set[str]) -> bool:
        is_beside = item.column != self._title_column or self._index.main_list.is_sure
        is_byline = item.dated and is_beside and is_archive_address(anchor.link.url)
        if item.in_landmark or is_byline:
            return False
        if anchor.by_script and (item.is_title or item.dated or not self._scope.board):
            return True
        if not self._shape.is_board:
            return self._scope.holds(anchor.link) and item.is_title
        if item.column == self._title_column or shape_of(anchor.link) in shapes:
            return True
        numbered = "#" in shape_of(anchor.link) and place_text(anchor.link.url) != self._scope.board
        return item.is_title and numbered and (item.dated or self._scope.holds(anchor.link))

    def _entry(self, anchor: Anchor, item: LinkItem) -> Task:
        in_main_list = self._as_list and self._shape.is_board and item.column == self._title_column
        is_post = in_main_list or (item.dated and item.is_title)
        data: dict[str, Any] = {
            **self._carried,
            "as": ReachedAs.POST if is_post else ReachedAs.ENTRY,
        }
        is_named = item.is_title and not labels.says_view(item.label)
        if is_named and (item.dated or anchor.by_script or offers_file(item)):
            data["title"] = item.label
        elif self._as_list and self._scope.board and (label := self._row_label(anchor)):
            data["label"] = label  # It tells the post from a notice in its place.
        dates = date_texts(item.row_text.replace(item.label, ""))
        if item.dated and len(dates) == 1:
            data["published"] = dates[0]
        if self._is_main_row(anchor) and (row := self._index.main_list.fields_at(item.node)):
            shown = {"title": row.title, "published": row.date, "author": row.writer}
            data = {**self._carried, "as": ReachedAs.POST} | {k: v for k, v in shown.items() if v}
            data |= row.facts
            if site_of(anchor.link.url) != self._site:  # The crawl goes no further there.
                data["board"] = self._scope.board or place_text(self._page.url)
        if anchor.by_script and item.handler:
            data["function"] = item.handler
        return Task(anchor.link, priority=_POST_FIRST, data=data)

    def _row_label(self, anchor: Anchor) -> str:
        """The title in the main list's row that leads where `anchor` does, as its picture may."""
        row = self._index.main_list.row_at(anchor.node)
        is_its_post = row and row.main.link and row.main.link.key == anchor.link.key
        return (
            row.main.label if row and is_its_post and not labels.says_view(row.main.label) else ""
        )
