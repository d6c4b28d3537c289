"""Join kept blocks into text: a paragraph or a table's row to a line."""

import unicodedata
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Block, Element

_LONGEST_CELL = 3
"""A cell of more lines than this is a box of the page's layout rather than a value."""
_SPANNED_COLUMNS = 50
"""Spans count only this far into a row, so that a few tags cannot make a huge grid."""


class _Gaps:
    """The blank columns before each cell: empty ones, and those that another cell spans."""

    def __init__(self) -> None:
        self._by_cell: dict[int, int] = {}

    def before(self, cell: Element) -> int:
        node = cell.node
        if node.mem_id not in self._by_cell and node.parent and (rows := node.parent.parent):
            self._lay_out(rows)
        return self._by_cell.setdefault(node.mem_id, 0)

    def _lay_out(self, rows: LexborNode) -> None:
        taken_until: dict[int, int] = {}
        for number, row in enumerate(each for each in rows.iter() if each.is_element_node):
            column = blank_from = 0
            for cell in (each for each in row.iter() if each.tag in ("td", "th")):
                while taken_until.get(column, 0) > number:
                    column += 1
                self._by_cell[cell.mem_id] = column - blank_from
                if _has_text(cell):
                    blank_from = column + 1
                end = min(column + _span(cell, "colspan"), _SPANNED_COLUMNS)
                if (height := _span(cell, "rowspan")) > 1:
                    taken_until.update(dict.fromkeys(range(column, end), number + height))
                column = max(end, column + 1)


def _has_text(cell: LexborNode) -> bool:
    texts = (node.text_content for node in cell.traverse(include_text=True))
    return any(text and not text.isspace() for text in texts)


def _span(cell: LexborNode, attribute: str) -> int:
    value = cell.attrs.sget(attribute).strip()
    return int(value[:5]) if value.isdecimal() else 1


def _cell(block: Block, last: Element | None, gaps: _Gaps) -> Element | None:
    element: Element | None = block.element
    while element and not element.own_cues & cues.CELL:
        element = element.parent
    if element is None or element.end - element.start > _LONGEST_CELL:
        return None
    row = element.parent or element
    is_alone = (row.start, row.end) == (element.start, element.end)  # As a board's post is.
    if is_alone and last and last.parent and last.parent.parent is row.parent:
        is_alone = element.end - element.start > 1 or not gaps.before(element)
    return None if is_alone or block.element.cues & cues.CODE else element


def render(blocks: Iterable[Block]) -> str:
    """Return the text, with tabs between the cells of a row, each in its own column."""
    pieces = []
    last, gaps = None, _Gaps()
    for block in blocks:
        cell = _cell(block, last, gaps) if block.element.cues & cues.CELL else None
        if cell is None:
            pieces.append("\n")
        elif cell is last:
            pieces.append(" ")
        else:
            pieces.append("\t" if last and cell.parent is last.parent else "\n")
            pieces.append("\t" * gaps.before(cell))
        pieces.append(block.text)
        last = cell
    return unicodedata.normalize("NFC", "".join(pieces[1:]))
