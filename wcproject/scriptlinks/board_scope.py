"""Which links a crawl of one site or board follows, and what it expects behind each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from wcproject.attachments.links import is_media, offers_file
from wcproject.lists import labels
from wcproject.lists.items import DATE, LinkItem
from wcproject.pages.fields import naming_fields, shape_of
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest, place_of, site_of
from wcproject.pagetypes.list_or_post import PageShape
from wcproject.scriptlinks.clickables import Clickables
from wcproject.scriptlinks.sources import is_tracker, kindred
from wcproject.store.values import Note, Role, Task

_HOME = re.compile(r"/((index|main|home|default)(\.\w+)?)?", re.IGNORECASE)
_NAMES_A_BOARD = re.compile(
    r"(bbs|board|brd)_?(id|cd|code|name|master|mstr)?|bo_table|table|bid|cb_?idx", re.IGNORECASE
)
_EMBEDDED = re.compile(r"youtu|vimeo|maps?\.|/maps|/embed|player|facebook|twitter|instagram|/ads?/")
_THIN = 200
_BARE = 20
_POST_FIRST = 1.0


@dataclass(frozen=True)
class BoardScope:
    """What the user asked for, as the start page shows it. Each task carries it."""

    folder: str
    """The site and the start of the path that pages must have."""
    board: str = ""
    """If only one board is meant: the site and path of its list."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The fields of the start address that say which board it is."""

    @classmethod
    def starting_at(cls, listing: PageShape) -> "BoardScope":
        url = listing.page.url
        place, parts = _place(url), urlsplit(url)
        names = {n: v for n, v in naming_fields(Link(url)) if _NAMES_A_BOARD.fullmatch(n)}
        is_home = _HOME.fullmatch(parts.path or "/") and not parts.query
        inner = (each.link.url for each in Clickables.of(listing.page).plain)
        is_folder = any(_place(each).startswith(f"{place}/") for each in inner)
        folder = f"{place}/" if is_folder else f"{place.rpartition('/')[0]}/"
        return cls(folder, place if listing.is_board and not is_home else "", names)

    def holds(self, link: Link) -> bool:
        return _place(link.url).startswith(self.folder) and not self.rules_out(link)

    def rules_out(self, link: Link) -> bool:
        """Whether `link` names another board."""
        pairs = naming_fields(link) if self.names else ()
        return any(self.names.get(name, value) != value for name, value in pairs)


def _place(url: str) -> str:
    return place_of(url).decode("latin-1")


def frames_of(page: Page) -> list[Anchor]:
    return [
        each
        for each in Clickables.of(page).plain
        if each.node.tag in ("frame", "iframe")
        and not (is_tracker(each.link.url) or _EMBEDDED.search(each.link.url))
    ]


def is_list(task: Task, listing: PageShape) -> bool:
    """What led to a page counts for much: a short post can be mostly links."""
    came_as = task.data.get("as")
    if came_as == "page of a list":
        return listing.is_board or listing.prose < max(3 * _THIN, 3 * listing.listed)
    if came_as == "post":  # An index of boards has dates too.
        return (
            listing.is_board
            and listing.is_paged
            and listing.prose < 40
            and (not _lists_its_like(task, listing))
        )
    if frames_of(listing.page) and listing.prose < (_BARE if came_as == "entry" else _THIN):
        return True
    if came_as == "entry" and "title" in task.data and not listing.is_board:
        return listing.is_index and len(listing.titles) > 2 and not _lists_its_like(task, listing)
    if listing.is_board or listing.is_index:
        is_bare_start = came_as == "start" and not naming_fields(task.link)
        return (is_bare_start and listing.prose < _THIN) or not _lists_its_like(task, listing)
    return came_as == "start" and listing.prose < _THIN / 4


def _lists_its_like(task: Task, listing: PageShape) -> bool:
    """Many boards repeat the list under each post."""
    own, survey = shape_of(task.link), Clickables.of(listing.page)
    if "#" not in own:
        return False
    alike = {each.node.mem_id for each in survey.plain if shape_of(each.link) == own}
    opened_by = task.data.get("function")
    alike |= {c.node.mem_id for c in survey.candidates if c.code.partition("(")[0] == opened_by}
    rows = [spot for spot in listing.titles if spot.dated] or listing.titles
    return sum(spot.node.mem_id in alike for spot in rows) >= max(len(rows) / 4, 1)


class Follower:
    """Turns the links of one page into tasks."""

    def __init__(self, task: Task, listing: PageShape, reach: BoardScope, as_list: bool) -> None:
        self._task, self._listing, self._reach, self._as_list = task, listing, reach, as_list
        self._page = listing.page
        self._survey = Clickables.of(listing.page)
        self._site = site_of(listing.page.url)
        self._carried = {"folder": reach.folder, "board": reach.board, "names": dict(reach.names)}
        self._main = ""
        """The column that holds the list's titles."""
        self.notes: list[Note] = []

    def fingerprint(self, anchors: list[Anchor]) -> str:
        """Equal for two pages of a list that show the same posts; "" when it shows none."""
        spot = self._survey.layout.spot
        posts = [
            f"{each.link.key} {spot(each.node).label}".encode(errors="replace")
            for each in anchors
            if self._is_row(each) and not spot(each.node).is_pager
        ]
        return digest(*posts) if posts else ""

    def _is_row(self, anchor: Anchor) -> bool:
        spot = self._survey.layout.spot(anchor.node)
        return not spot.in_chrome and (spot.is_title or spot.dated)

    def tasks(self, anchors: list[Anchor], turn_pages: bool) -> Iterator[Task]:
        frames = {each.node.mem_id for each in frames_of(self._page)}
        shapes = self._post_shapes(anchors) if self._as_list else set()
        for anchor in anchors:
            spot, link = self._survey.layout.spot(anchor.node), anchor.link
            if anchor.node.tag in ("frame", "iframe"):
                if anchor.node.mem_id in frames and (self._as_list or not self._reach.board):
                    yield from self._frame(link)
            elif site_of(link.url) != self._site:
                if self._as_list and spot.dated and self._is_row(anchor) and spot.among_titles:
                    text = f"posts that link to {site_of(link.url)} were not followed"
                    self.notes.append(Note("other site", text))
            elif self._reach.rules_out(link) or link.key == self._task.link.key:
                continue
            elif self._as_list and self._turns_page(anchor, spot):
                if turn_pages:
                    yield Task(link, Role.LIST, data={**self._carried, "as": "page of a list"})
            elif is_media(link) or offers_file(spot):
                if self._as_list and self._is_row(anchor) and self._stands_alone(spot):
                    yield self._entry(anchor, spot)
            elif self._as_list and self._is_entry(anchor, spot, shapes):
                yield self._entry(anchor, spot)
            elif not self._reach.board and self._reach.holds(link):
                is_post = spot.is_title and spot.dated
                yield self._entry(anchor, spot) if is_post else Task(link, data=self._carried)

    def _frame(self, link: Link) -> Iterator[Task]:
        site, is_start = site_of(link.url), self._task.data.get("as") == "start"
        if site == self._site and not (is_start and self._reach.folder != f"{site}/"):
            if self._as_list:
                yield Task(link, data=self._carried | {"board": "", "names": {}})
            return
        if not self._as_list or (self._listing.is_board and site != self._site):
            return
        follow = is_start or kindred(link.url, self._page.url)
        if site != self._site:
            verb = "followed" if follow else "not followed"
            text = f"{self._site} shows a frame from {site}, which was {verb}"
            self.notes.append(Note("other site", text, gap=not follow))
        if follow:
            yield Task(link, Role.LIST, data={"as": "start", "framed": True})

    def _turns_page(self, anchor: Anchor, spot: LinkItem) -> bool:
        if not spot.turns:
            return False
        if anchor.by_script or labels.page_number(spot.label) is not None:
            return spot.is_pager or self._listing.is_board
        return self._listing.is_board or _place(anchor.link.url) == _place(self._page.url)

    def _stands_alone(self, spot: LinkItem) -> bool:
        """Whether a file is the row's post, and not an attachment of it."""
        row = spot.row.mem_id
        others = (s for s in self._listing.titles if s.row.mem_id == row and s is not spot)
        return all(map(offers_file, others))

    def _post_shapes(self, anchors: list[Anchor]) -> set[str]:
        """The shapes of the requests in the page's main list."""
        spot = self._survey.layout.spot
        rows = [each for each in anchors if self._is_row(each) and spot(each.node).is_title]
        if self._listing.dated_rows:
            rows = [each for each in rows if spot(each.node).dated]
        columns: Counter[str] = Counter()
        for each in rows:
            columns[spot(each.node).column] += len(spot(each.node).label)
        self._main = max(columns, key=columns.__getitem__, default="")
        return {shape_of(each.link) for each in rows if spot(each.node).column == self._main}

    def _is_entry(self, anchor: Anchor, spot: LinkItem, shapes: set[str]) -> bool:
        if spot.in_chrome:
            return False
        if anchor.by_script and (spot.is_title or spot.dated or not self._reach.board):
            return True
        if not self._listing.is_board:
            return self._reach.holds(anchor.link) and spot.is_title
        if spot.column == self._main or shape_of(anchor.link) in shapes:
            return True
        numbered = "#" in shape_of(anchor.link) and _place(anchor.link.url) != self._reach.board
        return spot.is_title and numbered and (spot.dated or self._reach.holds(anchor.link))

    def _entry(self, anchor: Anchor, spot: LinkItem) -> Task:
        in_main_list = self._as_list and self._listing.is_board and spot.column == self._main
        is_post = in_main_list or (spot.dated and spot.is_title)
        data: dict[str, Any] = {**self._carried, "as": "post" if is_post else "entry"}
        is_named = spot.is_title and not labels.says_view(spot.label)
        if is_named and (spot.dated or anchor.by_script or offers_file(spot)):
            data["title"] = spot.label
        dates = [date[0] for date in DATE.finditer(spot.row_text.replace(spot.label, ""))]
        if spot.dated and len(dates) == 1:
            data["published"] = dates[0]
        code = spot.node.attrs.get("onclick") or spot.node.attrs.get("href") or ""
        if anchor.by_script and "(" in code:
            data["function"] = code.removeprefix("javascript:").partition("(")[0]
        return Task(anchor.link, priority=_POST_FIRST, data=data)
