"""Tell from the blocks whether a text may hold comments. If not, the text needs no search."""

import re
from collections.abc import Iterable
from itertools import islice

from wcproject.boilerplate.blocks import Block, Element
from wcproject.boilerplate.decisions import Selection
from wcproject.boilerplate.regions import SUBSTANTIAL, Fit
from wcproject.comments.names import Role, roles_of
from wcproject.comments.signs import may_be_thread
from wcproject.comments.stamps import may_be_stamp, may_show_date
from wcproject.comments.wordings import may_be_label
from wcproject.pages.dom import lineage, tidy
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.page import Page

_HEADING_ABOVE, _STAMP_ABOVE, _STAMP_BELOW = 60, 12, 4
"""How far from a comment's text its list's heading and its own stamp may be, in blocks."""
_LONGEST_STAMP_LINE = 200
_LABEL_END, _STAMP_END = 25, 60
"""How far from the edge of a longer line a label or a stamp may reach, in characters."""
_MOST_PIECES = 12
_BOX = re.compile(r">(?:div|li|table|dl|article|section)")


def may_lose_text(page: Page, fit: Fit, selection: Selection) -> bool:
    """Return whether `drop_comments` may have work in a layout's regions.

    A comment there is named so, follows a heading, or has a stamp that is marked up apart.
    """
    blocks, kept = selection.blocks, selection.kept()
    if not kept:
        return False
    # What stands apart after the post may be a comment's text, without its stamp.
    if fit.parts[-1].root.mem_id != fit.container.mem_id:
        return True
    is_short = len(kept) <= 2
    if is_short and _may_be_headline(page, blocks[kept[0]]):
        return True
    last = blocks[kept[-1]].element
    below = blocks[0 if is_short else kept[0] + 1 : kept[-1] + _STAMP_BELOW]
    return (
        any(_may_open_with_label(block.text) for block in blocks[: kept[-1] + 1])
        or any(_BOX.search(block.element.path) and may_be_stamp(block.text) for block in below)
        or any(map(_has_stamp_in_line, below))
        or _any_named(blocks[at] for at in kept)
        or may_be_thread([last.node], last.depth)
    )


def _may_open_with_label(text: str) -> bool:
    """A heading may share its line with links to sort by, or with the rules of conduct."""
    return may_be_label(text[:_LABEL_END])


def _has_stamp_in_line(block: Block) -> bool:
    """Whether a stamp, marked up apart, opens or closes the line, as in a one-line comment."""
    node, text = block.element.node, block.text
    if not (node.first_child and node.first_child.next):
        return False
    if not (may_show_date(text[:_STAMP_END]) or may_show_date(text[-_STAMP_END:])):
        return False
    pieces = (tidy(each.text()) for each in islice(node.iter(include_text=True), _MOST_PIECES))
    return any(piece != text and piece in text and may_be_stamp(piece) for piece in pieces)


def may_be_comments(selection: Selection) -> bool:
    """Return whether what the single-page model chose may hold comments, or be a thread's.

    A comment lies in an element named for comments, or has a stamp that lies in one or follows
    their heading, or has a stamp in its own line, or is one of several like messages.
    """
    blocks, kept = selection.blocks, selection.kept()
    if len(kept) <= 2 or sum(len(blocks[at].text) for at in kept) < SUBSTANTIAL:
        return True
    first, last = kept[0], kept[-1]
    near = range(max(first - _STAMP_ABOVE, 0), min(last + _STAMP_BELOW, len(blocks)))
    stamps = [
        at
        for at in near
        if len(blocks[at].text) < _LONGEST_STAMP_LINE and may_show_date(blocks[at].text)
    ]
    above = range(max(first - _HEADING_ABOVE, 0), min(stamps[-1], last) if stamps else 0)
    lines = (blocks[at].text for at in (*above, last))
    return (
        _any_named(blocks[at] for at in (*kept, *stamps) if at <= last)
        or any(map(_may_open_with_label, lines))
        or any(_has_stamp_in_line(blocks[at]) for at in kept[1:])
        or may_be_thread(blocks[at].element.node for at in (first, last))
    )


def _any_named(blocks: Iterable[Block]) -> bool:
    """Whether one of the blocks lies in an element that is named for comments."""
    seen: set[Element] = set()
    for block in blocks:
        element = block.element
        while element.parent and element not in seen:
            if roles_of(element.node) & Role.COMMENT:
                return True
            seen.add(element)
            element = element.parent
    return False


def _may_be_headline(page: Page, block: Block) -> bool:
    if any(node.tag == "h1" for node in lineage(block.element.node)):
        return True
    return any(block.text in title for title in read_declared(page, head_only=True).titles)
