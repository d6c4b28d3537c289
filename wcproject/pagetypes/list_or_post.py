"""Tell a list from a post, by how much of a page's text is rows of links."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborNode

from wcproject.attachments.links import offers_file
from wcproject.lists import labels, pager
from wcproject.lists.addresses import ListAddress
from wcproject.lists.columns import headings_over
from wcproject.lists.counts import says_none
from wcproject.lists.items import LinkIndex, LinkItem
from wcproject.pages.datelines import has_date
from wcproject.pages.dom import lineage, texts_outside
from wcproject.pages.fields import naming_fields, shape_of
from wcproject.pages.landmarks import landmark_of
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.members import is_member_link, messages_around
from wcproject.pages.metadata.last_edit import last_edit_line
from wcproject.pages.page import Page
from wcproject.pages.urls import place_of
from wcproject.pagetypes.archives import has_archive_address, is_archive, is_home_page
from wcproject.store.values import Task

_UNCOUNTED_TAGS = ("script", "style", "noscript", "template", "select", "thead", "th")
_PUBLISHED_TIME = 'meta[property="article:published_time"]'
_SENTENCE_BYTES = 70
_NOTICE_BYTES = 300
_THIN = 200
_BARE = 20
_MOST_SNIPPETS = 3000


def _size(text: str) -> int:
    return len("".join(text.split()))


def _is_described(item: LinkItem) -> bool:
    return item.is_title and (item.dated or len(item.row_text) < max(2 * len(item.label), 60))


@dataclass(eq=False)
class PageShape:
    """The measures of a page that tell a list from a post.

    `scriptlinks.clickables.page_shape` makes one that counts the script links too.
    """

    page: Page
    index: LinkIndex
    scripted: Sequence[LinkItem] = ()

    @classmethod
    def of_plain_links(cls, page: Page) -> "PageShape":
        return cls(page, LinkIndex(ListAddress(Link(page.url)), plain_anchors(page)))

    @cached_property
    def _items(self) -> list[LinkItem]:
        return [*(self.index.item(each.node) for each in self.index.anchors), *self.scripted]

    @cached_property
    def _content(self) -> list[LinkItem]:
        return [item for item in self._items if not item.in_landmark]

    @cached_property
    def titles(self) -> list[LinkItem]:
        return [item for item in self._content if item.is_title and not self._is_in_post(item)]

    def _is_in_post(self, item: LinkItem) -> bool:
        """Whether a link with a date beside it belongs to the page's own post, or to a reply."""
        href = item.node.attrs.sget("href")
        if self.page.resolve(href) == self.page.url and href[:1] not in ("", "#"):
            return item.node.attrs.get("onclick") is None
        if item.is_date and self._has_members:
            return True
        if "#" in href[1:] and place_of(self.page.resolve(href) or "") == place_of(self.page.url):
            return "?" not in self.page.url or shape_of(Link(self.page.url)).count("#") > 0
        headline = item.row.css_first("h1") if item.row.tag == "article" else None
        return is_member_link(item.node) or bool(headline and not headline.css_first("a"))

    @cached_property
    def _has_members(self) -> bool:
        return any(is_member_link(item.node) for item in self._content)

    @cached_property
    def _lists_titles(self) -> bool:
        """Whether the main list's rows are posts, and not the messages of one thread."""
        mains = (self.index.item(row.main.node) for row in self.index.main_list.rows)
        return 2 * sum(map(self._is_in_post, mains)) < len(self.index.main_list.rows)

    @cached_property
    def is_thread(self) -> bool:
        """Whether it shows several signed messages, and little else."""
        links = (item.node for item in self._content if is_member_link(item.node))
        first = next(links, None)
        messages, body = messages_around(first) if first else [], self.page.tree.body
        if not (messages and body) or (self.index.main_list.is_sure and self._lists_titles):
            return False
        return sum(map(_size, self._texts_around(body, messages))) < _THIN

    def _texts_around(self, body: LexborNode, parts: Iterable[LexborNode]) -> Iterator[str]:
        skipped = {part.mem_id for part in parts}
        return texts_outside(body, lambda node: node.mem_id in skipped or self._is_not_own(node))

    @property
    def is_bare_board(self) -> bool:
        """Whether it has a sure list of titles, and beside it neither a date nor a sentence."""
        main, body = self.index.main_list, self.page.tree.body
        if not (body and self.is_board and main.is_sure and self._lists_titles) or self._sentences:
            return False
        if len(main.rows) == 1 and not self.dated_rows and any(map(has_date, self.own_text)):
            return False  # The table of a short post's own title and date.
        around = self._texts_around(body, (row.node for row in main.rows))
        is_long = main.is_framed or len(main.rows) > 2
        return is_long and not (
            self.page.tree.css_first(_PUBLISHED_TIME) or any(map(has_date, around))
        )

    @cached_property
    def dated_rows(self) -> int:
        return len({item.row.mem_id for item in self.titles if item.dated})

    @cached_property
    def is_paged(self) -> bool:
        """Whether it has page numbers, a "more" button, or a "next" beside rows with dates."""
        scripted = {item.node.mem_id for item in self.scripted}
        return any(
            pager.page_number(item.label) is not None
            or item.node.mem_id in scripted
            or (self.dated_rows > 0 and (pager.says_turn(item.label) or not item.label))
            for item in self._items
            if item.is_pager or (item.is_more and item.node.mem_id in scripted)
        )

    @cached_property
    def _rows(self) -> dict[int, LexborNode]:
        """For each link, its whole row if that only describes the link, or else itself."""
        described = set(filter(_is_described, self.titles))
        rows = (item.row if item in described else item.node for item in self._content)
        return {row.mem_id: row for row in rows}

    @cached_property
    def listed(self) -> int:
        """How many characters are in links and their rows."""
        rows = self._rows
        outermost = (
            r for r in rows.values() if all(e.mem_id not in rows for e in lineage(r.parent))
        )
        return sum(_size(row.text()) for row in outermost)

    @cached_property
    def own_text(self) -> list[str]:
        """The pieces of text outside those rows and the landmarks."""
        body = self.page.tree.body
        return (
            list(filter(None, map(str.strip, texts_outside(body, self._is_not_own))))
            if body
            else []
        )

    def _is_not_own(self, node: LexborNode) -> bool:
        if node.mem_id in self._rows or node.mem_id == self._last_edit:
            return True
        return node.tag in _UNCOUNTED_TAGS or bool(landmark_of(node))

    @cached_property
    def _last_edit(self) -> int | None:
        line = last_edit_line(self.page)
        return line.mem_id if line else None

    @cached_property
    def prose(self) -> int:
        """How many characters the page has of its own."""
        return sum(map(_size, self.own_text))

    @cached_property
    def _sentences(self) -> int:
        """How many bytes of them are in long pieces, and so are no captions or column heads."""
        sizes = (len("".join(piece.split()).encode(errors="replace")) for piece in self.own_text)
        return sum(size for size in sizes if size >= _SENTENCE_BYTES)

    @cached_property
    def is_board(self) -> bool:
        """A list beyond doubt: rows with dates, or rows and a pager, and little else.

        Taking a post for a list loses it, while the reverse only adds a poor document.
        """
        if not (self.dated_rows >= 3 or (self.is_paged and self.titles)):
            return self.is_empty_board or self._is_short_board
        if self.page.tree.css_first(_PUBLISHED_TIME):
            return self.prose < 100
        is_long_list = self.is_paged and self.dated_rows >= 5
        room = max(_NOTICE_BYTES, min(self.listed, 1_000) if is_long_list else 0)
        return (
            self._sentences < room and self.prose < max(400, self.listed)
        ) or self._is_only_cards

    @cached_property
    def is_archive(self) -> bool:
        return is_archive(self.page)

    @cached_property
    def is_feed(self) -> bool:
        """A list of dated posts that goes on over further pages, however much of each it shows."""
        if not (self.is_board or self.is_archive):
            return False
        return any(item.is_pager for item in self._items) and self.index.main_list.is_framed

    @property
    def _is_short_board(self) -> bool:
        """Whether one or two rows, or rows that are whole cards, are all that it shows."""
        if self.prose >= _MOST_SNIPPETS or self.page.tree.css_first(_PUBLISHED_TIME):
            return False
        main, own = self.index.main_list, shape_of(Link(self.page.url))
        # A short post links to the posts before and after it.
        path = own.partition("?")[0]
        shapes = (shape_of(row.main.link) for row in main.rows if row.main.link)
        if any(each == own or ("#" in path and each.startswith(f"{path}?")) for each in shapes):
            return False
        if not self._lists_titles:
            return False
        if self.prose < 2 * _THIN and main.is_framed:
            return True
        return (main.is_sure and self.prose < _THIN / 4) or self._is_only_cards

    @property
    def _is_only_cards(self) -> bool:
        """Whether all its text is in cards that lead to numbered posts, though they lack dates."""
        rows, body = self.index.main_list.rows, self.page.tree.body
        shapes = {shape_of(row.main.link) if row.main.link else "" for row in rows}
        is_numbered = all("#" in each for each in shapes)
        if not (body and rows and is_numbered) or shape_of(Link(self.page.url)) in shapes:
            return False
        if all(offers_file(self.index.item(row.main.node)) for row in rows):
            return False  # A post's own files.
        cards = {row.node.mem_id for row in rows}
        outside = texts_outside(body, lambda node: node.mem_id in cards or self._is_not_own(node))
        rest = sum(map(_size, outside))
        return rest < min(_THIN / 3, self.prose / 2)

    @cached_property
    def is_empty_board(self) -> bool:
        """Whether it has a board's column headings, and says that there are no posts."""
        if self.prose >= 2 * _THIN or not says_none(" ".join(self.own_text)):
            return False
        heads = filter(None, (table.css_first("tr") for table in self.page.tree.css("table")))
        return any(map(headings_over, heads)) and not self.index.main_list.is_sure

    @property
    def is_index(self) -> bool:
        """A page of links, such as a table of contents, that says next to nothing itself."""
        if self.prose < 20:
            shown = [item.label for item in self._content if not item.turns]
            leads = [x for x in shown if not labels.is_command(x)]
            if self.titles or len(leads) >= 3:
                return self.prose < self.listed
        return len(self.titles) >= 2 and self.prose < min(self.listed, 80)


def is_list(task: Task, shape: PageShape, *, framed: bool) -> bool:
    """Return whether a site crawl takes the page for a list. `framed` is whether it has frames.

    What led to the page counts for much, as a short post can be mostly links.
    """
    came_as = task.data.get("as")
    if came_as == "page of a list":
        is_thin = shape.prose < max(3 * _THIN, 3 * shape.listed)
        return is_thin or shape.is_board or shape.is_archive or is_home_page(shape.page)
    if came_as == "post":  # An index of boards has dates too.
        if has_archive_address(shape.page) and shape.is_archive:
            return True
        is_paged_board = shape.is_board and shape.is_paged and shape.prose < 40
        return (is_paged_board or shape.is_bare_board) and not _lists_its_like(task, shape)
    if came_as == "site map":
        return True
    if is_home_page(shape.page) or shape.is_archive:
        return True
    if framed and shape.prose < (_BARE if came_as == "entry" else _THIN):
        return True
    if came_as == "entry" and "title" in task.data and not shape.is_board:
        return shape.is_index and len(shape.titles) > 2 and not _lists_its_like(task, shape)
    if shape.is_board or shape.is_index:
        is_bare_start = came_as == "start" and not naming_fields(task.link)
        return (is_bare_start and shape.prose < _THIN) or not _lists_its_like(task, shape)
    return came_as == "start" and shape.prose < _THIN / 4


def _lists_its_like(task: Task, shape: PageShape) -> bool:
    """Return whether the rows lead to pages like this one: many boards list posts under a post."""
    own, opened_by = shape_of(task.link), task.data.get("function")
    if "#" not in own:
        return False
    alike = {each.node.mem_id for each in shape.index.anchors if shape_of(each.link) == own}
    alike |= {item.node.mem_id for item in shape.scripted if item.handler == opened_by}
    rows = [item for item in shape.titles if item.dated] or shape.titles
    return sum(item.node.mem_id in alike for item in rows) >= max(len(rows) / 4, 1)
