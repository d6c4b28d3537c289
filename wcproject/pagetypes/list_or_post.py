"""Telling a list from a post, by how much of a page's text is rows of links."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborNode

from wcproject.lists import labels
from wcproject.lists.items import LinkItem
from wcproject.pages.dom import lineage
from wcproject.pages.page import Page
from wcproject.scriptlinks.clickables import Clickables

_ASIDE = (
    "nav, header, footer, aside, #header, #footer, .header, .footer,"
    " script, style, noscript, template, select, thead, th"
)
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
        return [spot for spot in Clickables.of(self.page).spots() if not spot.in_chrome]

    @cached_property
    def titles(self) -> list[LinkItem]:
        return [spot for spot in self._content if spot.is_title]

    @cached_property
    def dated_rows(self) -> int:
        return len({spot.row.mem_id for spot in self.titles if spot.dated})

    @cached_property
    def is_paged(self) -> bool:
        """Whether it has page numbers, a "more" button, or a "next" beside rows with dates."""
        survey = Clickables.of(self.page)
        scripted = {each.node.mem_id for each in survey.candidates}
        return any(
            labels.page_number(spot.label) is not None
            or spot.node.mem_id in scripted
            or self.dated_rows > 0
            for spot in survey.spots()
            if spot.is_pager or (spot.is_more and spot.node.mem_id in scripted)
        )

    @cached_property
    def _rows(self) -> list[LexborNode]:
        """For each link, its whole row if that only describes the link, or else itself."""
        rows = []
        for spot in self._content:
            describes = spot.is_title and (
                spot.dated or len(spot.row_text) < max(2 * len(spot.label), 60)
            )
            rows.append(spot.row if describes else spot.node)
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
        aside = [*self._rows, *Clickables.of(self.page).layout.chrome, *body.css(_ASIDE)]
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
            shown = [spot.label for spot in self._content if not spot.turns]
            leads = [x for x in shown if not (labels.control_act(x) or labels.says_idle(x))]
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
