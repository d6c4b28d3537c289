"""Find the list that a page is there to show, such as a board's, with no keyword to go by.

Side boxes have titles and dates too, and a board may be called "best" or stand in an element named
as a menu. So no one sign decides: each list is scored on its rows and on what stands around it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import log2
from statistics import fmean

from selectolax.lexbor import LexborNode

from wcproject.lists import labels
from wcproject.lists.columns import headings_over
from wcproject.lists.context import (
    heading_of,
    inside_main,
    is_advert,
    is_headed_otherwise,
    sections_of,
)
from wcproject.lists.row_fields import RowFields, read_fields
from wcproject.lists.rows import Row, RowGroup
from wcproject.pages.datelines import has_date
from wcproject.pages.dom import branch, lineage
from wcproject.pages.landmarks import TAGS, Landmark, landmark_of, likely_landmark

_SAMPLED_ROWS = 8
_MOST_ROWS = 60
"""A list that is longer is no likelier to be the main one."""
_LEAST_WEIGHT = 0.45
_SURE = 3.5
_CLEAR_LEAD = 1.0
_NEAR = 4
"""How many elements up from a row its list's pager, or the list's other part, may branch off."""


@dataclass(frozen=True, eq=False)
class MainList:
    groups: Sequence[RowGroup] = ()
    """Its parts, the weightiest first. Notices, or each day's rows, may stand apart."""
    rows: Sequence[Row] = ()
    """In the page's order, with pinned notices and without advertisements."""
    is_sure: bool = False
    """Whether the rows look like posts, and no other list comes close."""
    is_framed: bool = False
    """Whether it is sure, and has column headings, or dates and a pager of its own."""

    @cached_property
    def fields(self) -> list[RowFields]:
        """What each of `rows` shows."""
        return read_fields(self.rows)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {link.node.mem_id: at for at, row in enumerate(self.rows) for link in row.links}

    def holds(self, node: LexborNode) -> bool:
        """Return whether the list is sure, and the link `node` is in one of its rows."""
        return self.is_sure and node.mem_id in self._places

    def row_at(self, node: LexborNode) -> Row | None:
        """Return the row that the link `node` is in, if any."""
        at = self._places.get(node.mem_id)
        return None if at is None else self.rows[at]

    def fields_at(self, node: LexborNode) -> RowFields | None:
        """Return the fields of the row whose main link is `node`, if there is one."""
        row = self.row_at(node)
        is_main = row is not None and row.main.node.mem_id == node.mem_id
        return self.fields[self._places[node.mem_id]] if is_main else None


class _Measured:
    """A list, with the signs that it is the main one."""

    def __init__(self, group: RowGroup) -> None:
        self.group, self.first = group, group.rows[0].node
        self.sample = group.rows[:: -(-len(group.rows) // _SAMPLED_ROWS)]
        self.weight = fmean(row.main.weight for row in self.sample)
        self.is_paged = False

    @cached_property
    def dated(self) -> float:
        return fmean(map(_is_dated, self.sample))

    @cached_property
    def detailed(self) -> float:
        """The share of rows that show more than a title: a picture, a writer, a snippet."""
        return fmean(
            row.lines.count("\n") >= 2
            or len(row.text) > len(row.main.label) + 20
            or row.node.css_first("img") is not None
            for row in self.sample
        )

    @cached_property
    def bare(self) -> float:
        """The share of rows that show nothing but a title."""
        return fmean(row.text == row.main.label for row in self.sample)

    @cached_property
    def has_headings(self) -> bool:
        return self.detailed > 0 and bool(headings_over(self.first))

    @cached_property
    def shapes(self) -> set[str]:
        return {row.main.shape for row in self.group.rows}

    @cached_property
    def aside(self) -> float:
        """From 0 to 1, how surely it stands in a menu, a side box or the comments."""
        worst = 0.0
        for node in inside_main(self.first.parent):
            if (kind := likely_landmark(node)) and not node.css_first("main, h1, [role=main]"):
                is_plain = node.tag in TAGS or kind is Landmark.COMMENTS
                worst = max(worst, 1.0 if is_plain else 0.7 if landmark_of(node) else 0.4)
        return max(worst, 0.5 * is_headed_otherwise(self.group, ()))

    @property
    def is_framed(self) -> bool:
        return self.has_headings or (self.is_paged and self.dated >= 0.5)

    @cached_property
    def score(self) -> float:
        return (
            min(self.weight, 1.6)
            + 0.6 * log2(min(len(self.group.rows), _MOST_ROWS))
            + 1.5 * self.dated
            + 0.8 * self.detailed
            + 3.0 * self.has_headings
            + 1.5 * self.is_paged
            + 1.0 * (self.first.tag == "article")
            + 0.7 * any(node.tag == "main" for node in lineage(self.first))
            - 2.0 * self.aside
            - 2.0 * (self.aside > 0 and not self.is_framed)
        )


def find_main_list(groups: Sequence[RowGroup], paging: Sequence[LexborNode]) -> MainList:
    """Return the main list among a page's `groups`. `paging` are the controls of its pagers."""
    parts = (_Measured(part) for group in groups for part in sections_of(group))
    lists = [each for each in parts if _may_be_posts(each)]
    dated = [each.group for each in lists if each.group.rows[1:] and each.dated > 0.5]
    lists = [each for each in lists if not _are_boxes(each, dated)]
    if not lists:
        return MainList()
    _mark_paged(lists, paging)
    ranked = sorted(lists, key=lambda each: -each.score)
    # The related links beneath a row make a list of their own.
    around = (e for e in ranked if e.group.rows[1:] and ranked[0].group.is_inside(e.group))
    best = next((e for e in around if e.dated >= 0.5 and e.score > ranked[0].score - 1), ranked[0])
    ranked = [each for each in ranked if not _are_row_parts(each, best)]
    chosen = [best]
    for each in ranked:
        is_part = _continues(each, best, is_above=lists.index(each) < lists.index(best))
        if is_part and not any(_overlap(each, other) for other in chosen):
            chosen.append(each)
    rivals = (each for each in ranked if not any(_overlap(each, other) for other in chosen))
    lead = best.score - max((each.score for each in rivals), default=0)
    is_described = best.dated >= 0.5 or best.has_headings or (best.is_paged and best.detailed > 0.5)
    size = sum(len(each.group.rows) for each in chosen)
    is_sure = (
        best.score + 0.6 * log2(size / len(best.group.rows)) >= _SURE
        and lead >= _CLEAR_LEAD
        and is_described
        and (best.is_framed or not best.aside or size > _MOST_ROWS / 3)
    )
    rows = _posts([row for each in lists if each in chosen for row in each.group.rows], best)
    is_sure = is_sure and bool(rows)
    return MainList([each.group for each in chosen], rows, is_sure, is_sure and best.is_framed)


def _is_dated(row: Row) -> bool:
    """Whether a date stands in the row apart from its title, which may name any day."""
    lines = row.lines.split("\n")
    title = max((line for line in lines if line in row.main.label), key=len, default="")
    return any(has_date(line) for line in lines if len(line) < 60 and line != title)


def _may_be_posts(each: _Measured) -> bool:
    rows = each.group.rows
    if len(rows) == 1 and labels.is_command(rows[0].main.label) and not each.has_headings:
        return False
    if each.weight >= _LEAST_WEIGHT and (rows[1:] or each.weight >= 1):
        return True
    return (each.first.tag == "tr" or each.weight > 0) and each.dated >= 0.5


def _are_boxes(each: _Measured, dated: Sequence[RowGroup]) -> bool:
    """Whether the rows are the boxes of a home page: a board's name over its latest posts."""
    holders = {ancestor for group in dated for ancestor in group.ancestors}
    boxes = [row for row in each.sample if row.node.mem_id in holders and row.main.weight < 1.9]
    return 2 * len(boxes) >= len(each.sample) and not each.has_headings


def _mark_paged(lists: Sequence[_Measured], paging: Sequence[LexborNode]) -> None:
    """Give each pager to the lists that share the smallest element with it."""
    for control in {(node.parent or node).mem_id: node for node in paging}.values():
        for box in islice(lineage(control.parent, body=True), 2 * _NEAR):
            inside = [each for each in lists if box.mem_id in each.group.ancestors]
            if posts := [each for each in inside if each.dated >= 0.5 or each.detailed >= 0.5]:
                least = min(each.aside for each in posts)
                for each in posts:
                    is_near = len(branch(each.first, control)) <= _NEAR + 2
                    each.is_paged |= (
                        is_near and each.aside == least and not _is_apart(each, control)
                    )
                break


def _is_apart(each: _Measured, control: LexborNode) -> bool:
    """Whether the list is in a side box that the pager is not in."""
    own = branch(each.first, control)[1:]
    return any(node.tag in TAGS or landmark_of(node) for node in own)


def _overlap(one: _Measured, other: _Measured) -> bool:
    return one is other or one.group.is_inside(other.group) or other.group.is_inside(one.group)


def _continues(other: _Measured, best: _Measured, *, is_above: bool) -> bool:
    """Whether `other` is a further part of the list `best`."""
    if _is_lead(other, best):
        return True
    apart = branch(other.first, best.first)
    is_far = max(len(apart), len(branch(best.first, other.first))) > _NEAR + 1
    # A magazine's index has a lead story and sections, each in markup of its own.
    is_section = not (best.has_headings or other.aside) and min(other.dated, other.detailed) >= 0.5
    if is_far and not (is_section and other.shapes <= best.shapes):
        return False
    if any(map(likely_landmark, apart[1:])) or (apart and apart[0].tag in TAGS):
        return False
    is_notices = "공지" in heading_of(other.first)
    if other.aside > best.aside and not is_notices:
        return False
    as_described = other.dated >= best.dated - 0.5 and other.detailed >= best.detailed - 0.5
    if other.group.layout == best.group.layout:
        return as_described and other.weight > best.weight - 1
    if best.shapes.isdisjoint(other.shapes):
        return False
    is_alike = other.first.tag == best.first.tag and other.bare <= best.bare + 0.5
    if as_described and (other.dated >= 0.5 or is_alike):
        return True
    # Rows without the list's numbers are notices above it, and a side box after it.
    pair = [other.group.rows[0], best.group.rows[-1]]
    return is_notices or (is_above and read_fields(pair)[0].pinned)


def _are_row_parts(other: _Measured, best: _Measured) -> bool:
    """Whether `other` is the byline or the "read more" under each of the headings `best`."""
    if other.group.ancestors != best.group.ancestors or other.weight >= best.weight:
        return False
    keys = {row.main.key for row in best.group.rows}
    return all(row.main.key in keys or row.main.target.is_aside for row in other.group.rows)


def _is_lead(other: _Measured, best: _Measured) -> bool:
    """Whether `other` is the newest post, which a blog shows in full and apart from the rest."""
    if other.group.rows[1:] or other.first.tag != "article" or other.dated < 1:
        return False
    headings = [(each.group.rows[0].main.node.parent or each.first).tag for each in (other, best)]
    is_alike = headings[0] == headings[1] and headings[0] in ("h1", "h2")
    return is_alike and other.shapes <= best.shapes and other.first.css_first("p") is not None


def _posts(rows: Sequence[Row], best: _Measured) -> list[Row]:
    """`rows` without advertisements, and without a pager or buttons that are marked up as a row."""
    shapes = Counter(row.main.shape for row in rows)
    usual = shapes.most_common(1)[0][0]

    def is_post(row: Row) -> bool:
        if row.main.shape == usual or _is_dated(row):
            return True
        if best.dated < 0.5:
            return row.main.weight >= _LEAST_WEIGHT
        return row.main.weight >= 1 and read_fields([row, best.group.rows[-1]])[0].pinned

    return [row for row in rows if is_post(row) and not is_advert(row, ())]
