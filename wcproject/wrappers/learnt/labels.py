"""Find a value's label or column heading."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.tree import Element, NodeTree, common_ancestor, squeeze

_COLONS = (":", "：")
_LABEL_TAGS = ("th", "dt", "label")
_LONGEST = 40
_REACH = 4


@lru_cache(maxsize=4096)
def plain(label: str) -> str:
    """A label in lower case, without punctuation and spaces."""
    return re.sub(r"[\W_]+", "", label.casefold())


def agreement(ours: str, theirs: str) -> float:
    """1 for the same label, a little less for its plural, else 0. "List price" is not "Price"."""
    if not (ours and theirs):
        return 0.0
    if ours == theirs:
        return 1.0
    short, long = sorted((ours, theirs), key=len)
    return 0.9 if long in (f"{short}s", f"{short}es", f"{short[:-1]}ies") else 0.0


def is_variant(ours: str, theirs: str) -> bool:
    """Whether one label extends the other: "Price range" for "Price", but not "ISBN-10"."""
    longer = theirs.startswith(ours) and not theirs[len(ours) :].isdigit()
    return len(theirs) > 1 and (longer or (theirs in ours and not ours[-1].isdigit()))


def label_before(tree: NodeTree, start: int) -> tuple[str, bool]:
    """The label of the leaf at `start`, and whether the markup leaves no doubt that it is one."""
    leaves = tree.leaves
    if start >= len(leaves):
        return "", False
    value = leaves[start]
    colon, adjacent = value.text.startswith(_COLONS), True
    for index in range(start - 1, max(start - 1 - _REACH, -1), -1):
        leaf = leaves[index]
        if kind(leaf.text) == "p":
            colon = colon or leaf.text.endswith(_COLONS)
            continue
        shared = common_ancestor(leaf.elem, value.elem)
        branch = [elem for elem in leaf.elem.lineage() if not shared or elem.depth > shared.depth]
        if len(leaf.text) <= _LONGEST and any(map(str.isalpha, leaf.text)):
            tagged = any(elem.tag in _LABEL_TAGS for elem in branch)
            opens = bool(shared and shared.start == index) or tagged
            # A label that ends a row of its own belongs to that row, whose value is empty.
            closed = bool(branch) and branch[-1].tag in ("tr", "tbody", "table", "ul", "dl")
            if (colon or tagged or leaf.text.endswith(_COLONS)) and not closed:
                return (plain(leaf.text), True) if adjacent or opens else ("", False)
            if adjacent and opens and branch and shared and _is_pair(shared, branch):
                return plain(leaf.text), False
        colon = adjacent = False
    return "", False


def _is_pair(elem: Element, branch: list[Element]) -> bool:
    """Whether `elem` is a name and a value, with another such pair beside it."""
    titles = ("h1", "h2") if elem.tag == "tr" else ("a", "h1", "h2")
    if elem.parent is None or any(each.tag in titles for each in branch):
        return False
    if sum(child.end > child.start for child in elem.children) > 2 + (elem.tag == "tr"):
        return False
    beside = elem.parent.children[max(elem.position - 2, 0) : elem.position + 3]
    return any(
        other is not elem
        and other.tag == elem.tag
        and other.end - other.start > 1
        and [child.tag for child in other.children[:1]] == [elem.children[0].tag]
        for other in beside
    )


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def _width(cell: LexborNode) -> int:
    span = cell.attrs.sget("colspan").strip()
    return min(int(span), 100) if span.isdecimal() and len(span) < 5 else 1


def is_heading_row(row: LexborNode) -> bool:
    """A row in `thead`, a row of `th`, or a first row of bare words above one with digits."""
    cells = _cells(row)
    if (row.parent and row.parent.tag == "thead") or all(cell.tag == "th" for cell in cells):
        return True
    before, after = row.prev, row.next
    while before and not before.is_element_node:
        before = before.prev
    while after and not after.is_element_node:
        after = after.next
    if before or not after or len(cells) < 3 or row.css_first("a[href], td table"):
        return False
    return kind(squeeze(row.text())) == "w" and any(
        kind(squeeze(cell.text())) == "n" for cell in _cells(after)
    )


class Columns:
    """The column headings of one page's tables."""

    def __init__(self) -> None:
        self._headings: dict[int, list[str]] = {}

    def of(self, cell: Element) -> tuple[str, list[str]]:
        """The heading over `cell`, and all the headings of its table."""
        row = cell.node.parent
        table = row and row.parent and row.parent.parent
        if not (row and table):
            return "", []
        if table.mem_id not in self._headings:
            self._headings[table.mem_id] = self._read(table)
        headings = self._headings[table.mem_id]
        if not headings or not cell.parent:
            return "", []
        widths = [_width(each.node) for each in cell.parent.children]
        if sum(widths) != len(headings):
            return "", []
        return headings[sum(widths[: cell.position])], headings

    @staticmethod
    def _read(table: LexborNode) -> list[str]:
        first = next((r for group in table.iter() for r in group.iter() if r.tag == "tr"), None)
        if first is None or len(_cells(first)) < 2 or not is_heading_row(first):
            return []
        cells = _cells(first)
        return [plain(cell.text())[:_LONGEST] for cell in cells for _ in range(_width(cell))]
