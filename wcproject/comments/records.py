"""Find the elements that make up each comment, from the stamps that a list of them repeats."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse, islice, pairwise, takewhile

from selectolax.lexbor import LexborNode

from wcproject.comments.names import step_of
from wcproject.comments.pieces import pieces_of
from wcproject.comments.wordings import is_control, is_placeholder
from wcproject.pages.dom import lines_of

_HIGHEST = 12
_MOST_SIBLINGS = 6
_ITEMS = frozenset(("li", "article", "dl", "tr", "dt"))
_NUMBERED = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Mark:
    """What each comment has once: its stamp or, in a list without dates, its writer's name."""

    index: int
    """Its place among the page's pieces of text."""
    lineage: list[LexborNode]
    """The element that holds it, and those around that."""
    text: str


def height_of(marks: Sequence[Mark], limits: Container[int]) -> int:
    """Return how far above its mark a comment's own element is, for most of them."""
    between = Counter(
        min(_room(one, {node.mem_id for node in other.lineage}), _room(one, limits))
        for one, other in pairwise(marks)
        if len(one.lineage) == len(other.lineage)
    )
    if between:
        return min(between, key=lambda height: (-between[height], height))
    first = marks[0]
    highest = _room(first, limits)
    below = enumerate(first.lineage[:highest])
    ends = (at for at, node in below if _is_whole_item(node) or _is_beside_withheld(node))
    return next(ends, highest)


def _room(mark: Mark, limits: Container[int]) -> int:
    """The height of the outermost element around `mark` that is below all `limits`."""
    free = takewhile(lambda node: node.mem_id not in limits, mark.lineage[:_HIGHEST])
    return max(sum(1 for _ in free) - 1, 0)


def _is_whole_item(node: LexborNode) -> bool:
    """Whether a lone comment may end here: at an item with a stamp, a name and something more."""
    if node.tag not in _ITEMS and not _NUMBERED.search(node.id or ""):
        return False
    return node.tag == "dt" or sum(not is_control(each.text) for each in pieces_of([node])) > 2


def _is_withheld(node: LexborNode) -> bool:
    """Whether an element stands for a deleted or secret comment."""
    return any(map(is_placeholder, lines_of(node).split("\n")))


def _is_withheld_like(node: LexborNode, item: LexborNode) -> bool:
    """Whether `node` is an item like `item`, and not its text, with nothing left of its comment."""
    if step_of(node) != step_of(item) or not _is_withheld(node):
        return False
    return bool(_NUMBERED.search(node.id or "")) or not _lacks_text(item)


def _is_beside_withheld(node: LexborNode) -> bool:
    is_item = node.tag in _ITEMS or "." in step_of(node)
    others = (e for e in node.parent.iter() if e.mem_id != node.mem_id) if node.parent else ()
    return is_item and any(_is_withheld_like(each, node) for each in others)


def records_of(marks: Sequence[Mark], height: int) -> list[list[LexborNode]]:
    """Return each mark's element, with the siblings that belong to it, as a `dd` does to a `dt`."""
    tops = []
    for at, mark in enumerate(marks):
        # A record holds no earlier mark, and a later one only as a reply, which lies deeper.
        later = (marks[n] for n in range(at + 1, len(marks)))
        peers = islice((each for each in later if len(each.lineage) <= len(mark.lineage)), 1)
        limits = {
            node.mem_id for each in (*marks[max(at - 1, 0) : at], *peers) for node in each.lineage
        }
        tops.append(mark.lineage[min(height, _room(mark, limits))])
    marked = {node.mem_id for mark in marks for node in mark.lineage}
    after = [list(_siblings(top, marked, "next")) for top in tops]
    if len(tops) == 1:
        return [[tops[0], *after[0][: tops[0].tag == "dt" or _lacks_text(tops[0])]]]
    count = Counter(map(len, after[:-1])).most_common(1)[0][0]
    if not count:
        return [[top] for top in tops]
    before = [list(_siblings(top, marked, "prev"))[:count][::-1] for top in tops]
    steps = [[step_of(node) for node in each[:count]] for each in (after[0], after[-1], before[0])]
    if steps[1] != steps[0] == steps[2]:  # The text comes first, and the stamp closes it.
        return [[*earlier, top] for earlier, top in zip(before, tops, strict=True)]
    after[-1] = after[-1][:count]
    return [
        [top, *later[:count], *filterfalse(_is_withheld, later[count:])]
        for top, later in zip(tops, after, strict=True)
    ]


def _lacks_text(node: LexborNode) -> bool:
    return node.tag == "tr" and not _is_whole_item(node)


def _siblings(top: LexborNode, marked: Container[int], way: str) -> Iterator[LexborNode]:
    """The siblings with text on one side of `top`, up to one that has a mark or stands for one."""
    found, node = 0, top
    while found < _MOST_SIBLINGS and (node := getattr(node, way)) and node.mem_id not in marked:
        if node.tag not in ("-comment", "script", "style") and node.text(strip=True):
            if _is_withheld_like(node, top):
                return
            found += 1
            yield node
