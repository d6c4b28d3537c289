"""Measure how much of a page's text is rows of links, and what it shows beside them."""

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
from wcproject.lists.rows import Row
from wcproject.pages.datelines import has_date
from wcproject.pages.dom import lineage, texts_outside
from wcproject.pages.fields import shape_of
from wcproject.pages.landmarks import landmark_of
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.members import is_member_link, messages_around
from wcproject.pages.metadata.last_edit import last_edit_line
from wcproject.pages.page import Page
from wcproject.pages.urls import place_of
from wcproject.pagetypes.archives import PUBLISHED_TIME, is_archive

_UNCOUNTED_TAGS = ("script", "style", "noscript", "template", "select", "thead", "th")
_SENTENCE_BYTES = 70
_NOTICE_BYTES = 300
THIN = 200
"""Characters of a page's own text that are too few to show it to be a post."""
_MOST_SNIPPETS = 3000
_LONG_LIST = 5


def _size(text: str) -> int:
    return len("".join(text.split()))


def _in_sentences(pieces: Iterable[str]) -> int:
    """Return how many bytes are in long pieces, and so are no captions or column heads."""
    sizes = (len("".join(piece.split()).encode(errors="replace")) for piece in pieces)
    return sum(size for size in sizes if size >= _SENTENCE_BYTES)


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
        if item.is_date and self.has_members:
            return True
        if "#" in href[1:] and place_of(self.page.resolve(href) or "") == place_of(self.page.url):
            return "?" not in self.page.url or shape_of(Link(self.page.url)).count("#") > 0
        headline = item.row.css_first("h1") if item.row.tag == "article" else None
        return is_member_link(item.node) or bool(headline and self._is_own_headline(headline))

    def _is_own_headline(self, headline: LexborNode) -> bool:
        link = headline.css_first("a[href]")
        return link is None or self.page.resolve(link.attrs.sget("href")) == self.page.url

    @cached_property
    def has_members(self) -> bool:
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
        return sum(map(_size, self._texts_around(body, messages))) < THIN

    def _texts_around(self, body: LexborNode, parts: Iterable[LexborNode]) -> Iterator[str]:
        skipped = {part.mem_id for part in parts}
        return texts_outside(body, lambda node: node.mem_id in skipped or self._is_not_own(node))

    @cached_property
    def onward_rows(self) -> list[Row]:
        """The main list's rows that lead to other pages, unlike a post's files and messages."""
        rows = self.index.main_list.rows
        onward = [row for row in rows if self._leads_on(self.index.item(row.main.node))]
        return onward if 2 * len(onward) > len(rows) else []

    def _leads_on(self, item: LinkItem) -> bool:
        return not self._is_in_post(item) and (item.dated or not offers_file(item))

    @cached_property
    def _beside_rows(self) -> list[str]:
        """Its own text outside the main list. A lone row may be a post's table, so that counts."""
        rows, body = self.onward_rows, self.page.tree.body
        if not body or (len(rows) == 1 and not self.dated_rows):
            return self.own_text
        return list(self._texts_around(body, (n for row in rows for n in (row.node, *row.tail))))

    @property
    def has_own_date(self) -> bool:
        """Whether it shows or declares a date. A long board may stand in a page that has one."""
        is_declared = self.page.tree.css_first(PUBLISHED_TIME) and not self._is_long_list
        return bool(is_declared) or any(map(has_date, self._beside_rows))

    @property
    def _is_long_list(self) -> bool:
        return self.is_paged and self.dated_rows >= 5

    @property
    def has_own_sentence(self) -> bool:
        return _in_sentences(self._beside_rows) > 0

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
    def is_board(self) -> bool:
        """A list beyond doubt: rows with dates, or rows and a pager, and little else.

        Taking a post for a list loses it, while the reverse only adds a poor document.
        """
        if not (self.dated_rows >= 3 or (self.is_paged and self.titles)):
            return self.is_empty_board or self._is_short_board
        if self.page.tree.css_first(PUBLISHED_TIME):
            return self.prose < 100 or (self._is_long_list and self._is_only_rows)
        room = max(_NOTICE_BYTES, min(self.listed, 1_000) if self._is_long_list else 0)
        is_little = _in_sentences(self.own_text) < room and self.prose < max(400, self.listed)
        return is_little or self._is_only_rows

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
        if self.prose >= _MOST_SNIPPETS or self.page.tree.css_first(PUBLISHED_TIME):
            return False
        main, own = self.index.main_list, shape_of(Link(self.page.url))
        # A short post links to the posts before and after it.
        path = own.partition("?")[0]
        shapes = (shape_of(row.main.link) for row in main.rows if row.main.link)
        if any(each == own or ("#" in path and each.startswith(f"{path}?")) for each in shapes):
            return False
        if not self._lists_titles:
            return False
        if self.prose < 2 * THIN and main.is_framed:
            return True
        return (main.is_sure and self.prose < THIN / 4) or self._is_only_rows

    @property
    def _is_only_rows(self) -> bool:
        """Whether all its text is in rows that lead to posts, however much of each they show."""
        rows, body = self.onward_rows, self.page.tree.body
        shapes = {shape_of(row.main.link) if row.main.link else "" for row in rows}
        if not (body and rows) or shape_of(Link(self.page.url)) in shapes:
            return False
        if self.index.main_list.is_framed and self.is_paged and len(rows) > 2:
            rest = sum(map(_size, self._beside_rows))
            return rest < 2 * THIN and not (self.has_own_date or self.has_own_sentence)
        if not all("#" in each for each in shapes):
            return False
        rest = sum(map(_size, self._texts_around(body, (row.node for row in rows))))
        # Without dates or snippets, a board's rows still have numbers or writers.
        is_table = all(row.text != row.main.label for row in rows) and not self.has_own_date
        return rest < THIN / 3 and (rest < self.prose / 2 or (is_table and len(rows) > 1))

    @cached_property
    def is_mostly_rows(self) -> bool:
        """Whether it is a long list of titles and little else, though no date in it is known."""
        rows = self.onward_rows
        if len(rows) < _LONG_LIST or any(self.index.item(r.main.node).in_landmark for r in rows):
            return False
        if 2 * sum(row.text != row.main.label or row.main.target.has_id for row in rows) < len(
            rows
        ):
            return False
        rest = sum(map(_size, self._beside_rows))
        return rest < THIN and not (self.has_own_sentence or self.has_own_date)

    @cached_property
    def is_empty_board(self) -> bool:
        """Whether it has a board's column headings, and says that there are no posts."""
        if self.prose >= 2 * THIN or not says_none(" ".join(self.own_text)):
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
