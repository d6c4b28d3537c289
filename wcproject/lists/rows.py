"""Group a page's links into lists of rows, and find each row's main link."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, takewhile

from selectolax.lexbor import LexborNode

from wcproject.lists.columns import Column, headed_cells, headings_over
from wcproject.lists.row_links import RowLink
from wcproject.pages.dom import contains, lineage, lines_of
from wcproject.pages.urls import digest

ITEM_TAGS = frozenset(("li", "tr", "article"))
_ROW_TAGS = ITEM_TAGS | {"dl"}
_INLINE_TAGS = frozenset(("a", "span", "td", "th", "em", "b", "strong", "font", "small"))
_PASSING_CLASS = re.compile(r"odd|even|first|last|on|active|new|visited|clear\w*|(has|no|is)[-_].*")
_MAX_DEPTH = 60
_ROW_HEIGHT = 8
_LONE_ROW_HEIGHT = 4
_HEADLINE_LENGTH = 10
_HEADLINE_WEIGHT = 1.3
_SURE_WEIGHT = 1.5
_ENOUGH_TO_TELL = 4


def _names(node: LexborNode) -> list[str]:
    names = re.sub(r"\d+", "", f"{node.attrs.sget('class')} {node.attrs.sget('id')}").split()
    return [name for name in names if not _PASSING_CLASS.fullmatch(name)]


def _layout_of(node: LexborNode) -> str:
    return _layout_in(islice(lineage(node), 1, None), node.tag or "")


def _layout_in(above: Iterable[LexborNode], tag: str) -> str:
    steps = [f"{each.tag}.{''.join(_names(each)[:1])}" for each in above]
    return digest("<".join((tag, *steps)).encode())[:8]


def has_empty_box(root: LexborNode, layout: str) -> bool:
    """Return whether the element in which rows of `layout` stand is there, and is empty."""
    boxes = (box for box in root.css("ul, ol, tbody, div, section") if not any(box.iter()))
    empty = (box for box in boxes if not box.text(strip=True))
    return any(_layout_in(lineage(b), tag) == layout for b in empty for tag in (*ITEM_TAGS, "div"))


@dataclass(eq=False)
class Row:
    """One entry of a list: its element, and the links in it."""

    node: LexborNode
    links: list[RowLink]
    tail: Sequence[LexborNode] = ()
    """What follows `node` up to the next row, in a list whose rows have no element of their own."""

    @cached_property
    def main(self) -> RowLink:
        """The headline's link. A result's thumbnail and snippet link to it too, and add weight."""
        counts: dict[str, int] = defaultdict(int)
        for link in self.links:
            counts[link.key] += 1
        return max(self.links, key=lambda link: link.weight + 0.4 * min(counts[link.key], 3))

    @property
    def is_item(self) -> bool:
        """Whether it is marked up as a member of a list, or its link is surely a headline."""
        return self.node.tag in (*_ROW_TAGS, "dt") or self.main.weight >= _SURE_WEIGHT

    @cached_property
    def descent(self) -> list[str | None]:
        """The tags between the main link and the row's element."""
        below = takewhile(lambda node: node.mem_id != self.node.mem_id, lineage(self.main.node))
        return [node.tag for node in below]

    @cached_property
    def lines(self) -> str:
        """Its text, with a line for each text node."""
        return "\n".join(filter(None, map(lines_of, (self.node, *self.tail))))

    @cached_property
    def text(self) -> str:
        return self.lines.replace("\n", " ")


@dataclass(eq=False)
class RowGroup:
    """Sibling rows of one kind, or a link that has no like beside it."""

    rows: list[Row]

    @cached_property
    def layout(self) -> str:
        """A name for the group's place in the markup, the same on every page of a site."""
        return _layout_of(self.rows[0].node)

    def fitted(self, layout: str) -> "RowGroup":
        """Return the group with a lone link's row widened to the `layout` of an earlier page."""
        row, *others = self.rows
        if others or not layout or layout == self.layout or row.main.weight <= 0:
            return self
        around = islice(lineage(row.main.node, body=True), _ROW_HEIGHT)
        node = next((node for node in around if _layout_of(node) == layout), None)
        return RowGroup(_with_tails([Row(node, row.links)])) if node else self

    @cached_property
    def contents(self) -> str:
        """A name for the group's set of links."""
        return digest(*sorted(row.main.key.encode() for row in self.rows))[:8]

    @cached_property
    def ancestors(self) -> set[int]:
        return {node.mem_id for node in lineage(self.rows[0].node.parent, body=True)}

    def is_inside(self, other: "RowGroup") -> bool:
        mine = self.ancestors | {self.rows[0].node.mem_id}
        return any(node.mem_id in mine for row in other.rows for node in (row.node, *row.tail))


def find_groups(links: Sequence[RowLink]) -> list[RowGroup]:
    """Return the page's lists in document order, each link in one row.

    Inner lists are found first, so that two boxes side by side are not taken for two rows.
    """
    chains = {link: list(lineage(link.node, body=True))[:_MAX_DEPTH] for link in links}
    children: dict[int, dict[int, Row]] = defaultdict(dict)
    depths: dict[int, int] = {}
    for link, chain in chains.items():
        for height, (child, parent) in enumerate(pairwise(chain)):
            children[parent.mem_id].setdefault(child.mem_id, Row(child, [])).links.append(link)
            depths[parent.mem_id] = len(chain) - height
    groups, taken = [], set[RowLink]()
    for parent_id in sorted(depths, key=depths.__getitem__, reverse=True):
        if len(children[parent_id]) < 2:
            continue
        by_tag = defaultdict(list)
        for row in children[parent_id].values():
            if free := [link for link in row.links if link not in taken]:
                by_tag[row.node.tag].append(Row(row.node, free))
        for siblings in (each for each in by_tag.values() if each[1:]):
            for rows in _kinds(siblings):
                rows = _completed(rows, children[parent_id].values())
                groups.append(RowGroup(_with_tails(_aligned(rows))))
                taken.update(link for row in rows for link in row.links)
    for link in sorted(links, key=lambda link: -link.weight):
        if link not in taken:
            row = _lone_row(link, chains[link], children, taken)
            groups.append(RowGroup([row]))
            taken.update(row.links)
    for group in groups:
        _under_title_heading(group.rows)
    order = {link: index for index, link in enumerate(links)}
    return sorted(groups, key=lambda group: order[group.rows[0].links[0]])


def _kinds(siblings: list[Row]) -> Iterator[list[Row]]:
    """The groups of two or more rows that are alike and lead to different pages."""
    groups: list[list[Row]] = []
    for row in siblings:
        for group in groups[-8:]:
            if _alike(group[0], row) or _alike(group[-1], row):
                group.append(row)
                break
        else:
            groups.append([row])
    for group in groups:
        # Two unlike links side by side are a headline and its source, not a list.
        mixed = group[0].node.tag in _INLINE_TAGS and len({row.main.shape for row in group}) > 1
        if len({row.main.key for row in group}) > 1 + mixed:
            yield group


def _completed(rows: list[Row], siblings: Iterable[Row]) -> list[Row]:
    """Add a row whose headline was taken for the start of a list, with a related link beneath."""
    sound = {row.node.mem_id: row for row in rows if row.main.weight >= _HEADLINE_WEIGHT}
    if len(sound) < _ENOUGH_TO_TELL:
        return rows
    model = next(iter(sound.values())).node
    known = {row.node.mem_id: row for row in rows}
    twins = {
        row.node.mem_id: row
        for row in siblings
        if row.node.mem_id in known
        or (row.node.tag == model.tag and _names(row.node) == _names(model) != [])
    }
    return [sound.get(key, row) for key, row in twins.items()]


def _aligned(rows: list[Row]) -> list[Row]:
    """Where a file's or a writer's link outweighs a short title, follow the other rows."""
    usual, count = Counter(row.main.shape for row in rows).most_common(1)[0]
    for row in rows if 2 * count > len(rows) else ():
        like = [link for link in row.links if link.shape == usual and link.label]
        if like and row.main.shape != usual and row.main.weight < _SURE_WEIGHT + 0.5:
            row.main = max(like, key=lambda link: link.weight)
    return rows


def _under_title_heading(rows: list[Row]) -> None:
    """In a table with headings, the main link is in the titles' column, however short it is."""
    if rows[0].node.tag != "tr" or Column.TITLE not in (headings := headings_over(rows[0].node)):
        return
    for row in rows:
        cells = [c for c, column in headed_cells(row.node, headings) if column == Column.TITLE]
        if cells and not any(contains(cell, row.main.node) for cell in cells):
            inside = (link for link in row.links if link.label and contains(cells[0], link.node))
            row.main = max(inside, key=lambda link: link.weight, default=row.main)


def _alike(one: Row, other: Row) -> bool:
    if one.node.tag in _ROW_TAGS:
        return True
    a, b = one.main, other.main
    if a.is_detail != b.is_detail and a.shape != b.shape:
        return False
    headlines = min(len(a.label), len(b.label)) >= _HEADLINE_LENGTH
    close = abs(a.weight - b.weight) < 0.3 and a.target.has_id == b.target.has_id
    apart = abs(len(one.descent) - len(other.descent))
    names, other_names = _names(one.node), _names(other.node)
    nested = names and other_names and _nested(names, other_names)
    if names[:1] != other_names[:1] and not nested:  # Stripes, or a kind of row for each medium.
        twins = one.descent == other.descent and one.node.tag not in _INLINE_TAGS
        return twins and (a.shape == b.shape or close)
    if a.shape == b.shape:
        return apart <= (2 if names else 1)
    if one.node.tag in _INLINE_TAGS:
        return (headlines and a.target.has_id == b.target.has_id) or (close and bool(names))
    if names:
        return (headlines or close) and apart <= 1
    return (headlines or (close and a.target.has_id)) and not apart


def _nested(names: list[str], others: list[str]) -> bool:
    return set(names) <= set(others) or set(others) <= set(names)


def _with_tails(rows: list[Row]) -> list[Row]:
    """Give each row the snippet and date that follow it, as `dd` follows `dt`."""
    starts = {row.node.mem_id for row in rows}
    for row in rows:
        row.tail = _following(row.node, starts)
    return rows


def _following(start: LexborNode, stops: set[int]) -> list[LexborNode]:
    tail, node = [], start.next
    for _ in range(0 if start.tag in ("li", "article") else 8):
        if node is None or node.mem_id in stops or node.tag in ("ul", "ol", "nav", "aside"):
            break
        if node.is_element_node and len(node.css("a")) > 2:
            break
        tail.append(node)
        node = node.next
    return tail


def _lone_row(
    link: RowLink,
    chain: list[LexborNode],
    children: dict[int, dict[int, Row]],
    taken: set[RowLink],
) -> Row:
    """The largest element around `link` that holds no other list and no rival headline."""
    row = Row(link.node, [link])
    item = next((n for n, node in enumerate(chain[:_ROW_HEIGHT]) if node.tag in _ROW_TAGS), None)
    for node in chain[1 : (_LONE_ROW_HEIGHT if item is None else item) + 1]:
        inside = [each for child in children[node.mem_id].values() for each in child.links]
        rivals = [e for e in inside if e.key != link.key and e.weight > link.weight - 0.5]
        if node.tag in ("body", "main") or (rivals and (item is None or len(rivals) > 3)):
            break
        row = Row(node, [each for each in inside if each not in taken])
    if row.node.tag in ("a", "dt", "h2", "h3", "h4"):
        row.tail = _following(row.node, set())
    return row
