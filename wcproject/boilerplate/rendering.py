"""Kept blocks as text: a paragraph or a table's row to a line."""

import unicodedata
from collections.abc import Iterable

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Block, Element

_LONGEST_CELL = 3
"""A cell of more lines than this is a box of the page's layout rather than a value."""


def _cell(block: Block, last: Element | None) -> Element | None:
    element: Element | None = block.element
    while element and not element.own_cues & cues.CELL:
        element = element.parent
    if element is None or element.end - element.start > _LONGEST_CELL:
        return None
    row = element.parent or element
    is_alone = (row.start, row.end) == (element.start, element.end)  # As a board's post is.
    if is_alone and last and last.parent and last.parent.parent is row.parent:
        is_alone = element.end - element.start > 1 or not _empty_before(element)
    return None if is_alone or block.element.cues & cues.CODE else element


def _empty_before(cell: Element) -> int:
    count, node = 0, cell.node.prev
    while node is not None:
        if node.tag in ("td", "th"):
            if node.text().strip():
                break
            count += 1
        node = node.prev
    return count


def render(blocks: Iterable[Block]) -> str:
    """A tab stands between the cells of a row, and an empty cell keeps its place."""
    pieces = []
    last = None
    for block in blocks:
        cell = _cell(block, last) if block.element.cues & cues.CELL else None
        if cell is None:
            pieces.append("\n")
        elif cell is last:
            pieces.append(" ")
        else:
            pieces.append("\t" if last and cell.parent is last.parent else "\n")
            pieces.append("\t" * _empty_before(cell))
        pieces.append(block.text)
        last = cell
    return unicodedata.normalize("NFC", "".join(pieces[1:]))
