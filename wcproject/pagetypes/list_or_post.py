"""Telling a list from a post, by how much of a page's text is rows of links."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborNode

from wcproject.lists import labels, pager
from wcproject.lists.items import LinkItem
from wcproject.pages.dom import lineage
from wcproject.pages.landmarks import find_landmarks
from wcproject.pages.page import Page
from wcproject.scriptlinks.clickables import Clickables

_UNCOUNTED = "script, style, noscript, template, select, thead, th"
_SENTENCE_BYTES = 70
_NOTICE_BYTES = 300


def _size(text: str) -> int:
    return len("".join(text.split()))


def _pieces(node: LexborNode) -> list[str]:
    return node.text(separator="\0", strip=True).split("\0")


@dataclass(eq=False)
class PageShape:
    page: Page

    @cached_property
    def _content(self) -> list[LinkItem]:
        return [item for item in Clickables.of(self.page).items() if not item.in_landmark]

    @cached_property
    def titles(self) -> list[LinkItem]:
        return [item for item in self._content if item.is_title]

    @cached_property
    def dated_rows(self) -> int:
        return len({item.row.mem_id for item in self.titles if item.dated})

    @cached_property
    def is_paged(self) -> bool:
        """Whether it has page numbers, a "more" button, or a "next" beside rows with dates."""
        clickables = Clickables.of(self.page)
        scripted = {each.node.mem_id for each in clickables.candidates}
        return any(
            pager.page_number(item.label) is not None
            or item.node.mem_id in scripted
            or (self.dated_rows > 0 and (pager.says_turn(item.label) or not item.label))
            for item in clickables.items()
            if item.is_pager or (item.is_more and item.node.mem_id in scripted)
        )

    @cached_property
    def _rows(self) -> list[LexborNode]:
        """For each link, its whole row if that only describes the link, or else itself."""
        rows = []
        for item in self._content:
            describes = item.is_title and (
                item.dated or len(item.row_text) < max(2 * len(item.label), 60)
            )
            rows.append(item.row if describes else item.node)
        return rows

    @cached_property
    def listed(self) -> int:
        """How many characters are in links and their rows."""
        return sum(_size(node.text()) for node in _outermost(self._rows))

    @cached_property
    def own_text(self) -> list[str]:
        """The pieces of text that are neither that nor part of the site's menus."""
        body = self.page.tree.body
        if body is None:
            return []
        aside = [*self._rows, *find_landmarks(self.page), *body.css(_UNCOUNTED)]
        pieces = Counter(_pieces(body))
        for node in _outermost(aside):
            pieces.subtract(_pieces(node))
        return list(pieces.elements())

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
            return False
        if self.page.tree.css_first('meta[property="article:published_time"]'):
            return self.prose < 100
        is_long_list = self.is_paged and self.dated_rows >= 5
        room = max(_NOTICE_BYTES, min(self.listed, 1_000) if is_long_list else 0)
        return self._sentences < room and self.prose < max(400, self.listed)

    @property
    def is_index(self) -> bool:
        """A page of links, such as a table of contents, that says next to nothing itself."""
        if self.prose < 20:
            shown = [item.label for item in self._content if not item.turns]
            leads = [x for x in shown if not labels.is_command(x)]
            if self.titles or len(leads) >= 3:
                return self.prose < self.listed
        return len(self.titles) >= 2 and self.prose < min(self.listed, 80)


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    unique = {node.mem_id: node for node in nodes}
    return [
        node
        for key, node in unique.items()
        if not any(step.mem_id in unique and step.mem_id != key for step in lineage(node))
    ]
