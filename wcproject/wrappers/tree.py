"""A page as its elements and its text leaves, both in document order."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborNode

from wcproject.errors import InputError, PageError
from wcproject.pages.page import Page

MAX_DEPTH = 1_000
INLINE = frozenset({
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "label", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong",
    "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
UNREAD = frozenset({"script", "style", "template", "iframe", "noembed", "noframes"})
_ADDRESSES = frozenset({"href", "src", "action", "data-src"})


def squeeze(text: str) -> str:
    """`text` with single spaces and composed Hangul."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())


@dataclass(eq=False, slots=True)
class Box:
    """An element."""

    node: LexborNode
    tag: str
    parent: "Box | None"
    order: int
    """Its place in `Outline.boxes`."""
    start: int
    """Its text is `Outline.leaves[start:end]`."""
    position: int
    """Its position among all sibling elements."""
    depth: int
    children: list["Box"]
    """Valid as long as the outline is."""
    end: int = 0
    stop: int = 0
    """Its descendants are `Outline.boxes[order + 1 : stop]`."""
    _index: int | None = None

    @property
    def index(self) -> int:
        """Its position among siblings of the same tag. Few are ever asked for theirs."""
        if self.parent is None:
            return self.position
        if self._index is None:
            seen: dict[str, int] = {}
            for box in self.parent.children:
                box._index = seen[box.tag] = seen.get(box.tag, -1) + 1
        assert self._index is not None, "the outline is gone"
        return self._index

    def lineage(self) -> Iterator["Box"]:
        """This element, then its ancestors."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    def holds(self, other: "Box") -> bool:
        return self.order <= other.order < self.stop

    @property
    def number(self) -> str:
        """The positions on the way down from the root, such as `0.1.3`."""
        return ".".join(reversed([str(box.position) for box in self.lineage()]))

    @property
    def classes(self) -> list[str]:
        return self.node.attrs.sget("class").split()


@dataclass(eq=False, slots=True)
class Leaf:
    """A text node that is not blank."""

    text: str
    box: Box
    glued: bool
    """Whether it goes on from the leaf before it without a space, as in `<b>12</b>kg`."""


class NodeTree:
    """The elements and leaves of a whole page, or of some neighbouring elements of it."""

    def __init__(self, page: Page, roots: Sequence[LexborNode] = ()) -> None:
        self.page = page
        self.boxes: list[Box] = []
        self.leaves: list[Leaf] = []
        self.roots: list[Box] = []
        for root in roots or filter(None, [page.tree.root]):
            self._read(root)

    def __del__(self) -> None:
        # Without the cycles, a page's tree is freed at once and not by a costly collection.
        for box in self.boxes:
            box.children.clear()

    def _read(self, root: LexborNode) -> None:
        boxes, leaves = self.boxes, self.leaves
        box = Box(root, root.tag or "", None, len(boxes), len(leaves), len(self.roots), 0, [])
        boxes.append(box)
        self.roots.append(box)
        node, glued = root.first_child, False
        while True:
            if node is None:
                box.end, box.stop = len(leaves), len(boxes)
                if box.parent is None:
                    return
                glued = glued and box.tag in INLINE
                node, box = box.node.next, box.parent
            elif node.is_element_node:
                tag, siblings, depth = node.tag or "", box.children, box.depth + 1
                if depth > MAX_DEPTH:
                    raise PageError(f"elements are nested more than {MAX_DEPTH:,} deep")
                box = Box(node, tag, box, len(boxes), len(leaves), len(siblings), depth, [])
                siblings.append(box)
                boxes.append(box)
                glued = glued and tag in INLINE
                node = None if tag in UNREAD else node.first_child
            else:
                if raw := node.text_content:  # A comment has none.
                    text = "" if raw.isspace() else squeeze(raw)
                    if text:
                        leaves.append(Leaf(text, box, glued and not raw[0].isspace()))
                    glued = text != "" and not raw[-1].isspace()
                node = node.next

    def text(self, start: int, end: int) -> str:
        """What a reader sees of a run of leaves."""
        pieces = (leaf.text if leaf.glued else f" {leaf.text}" for leaf in self.leaves[start:end])
        return "".join(pieces).lstrip()

    def text_of(self, box: Box) -> str:
        return self.text(box.start, box.end)

    def attribute(self, box: Box, name: str) -> str:
        """An attribute's value, with an address made absolute where the page has one."""
        value = squeeze(box.node.attrs.sget(name))
        if name in _ADDRESSES and value and not value.startswith("#"):
            return self.page.resolve(value) or value
        return value

    def descendants(self, box: Box) -> list[Box]:
        return self.boxes[box.order + 1 : box.stop]

    def at(self, number: str) -> Box:
        """The element with this node number."""
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})*", number):
            raise InputError(f"{number!r} is not a node number such as 0.1.3")
        level = self.roots
        for position in map(int, number.split(".")):
            if position >= len(level):
                raise InputError(f"the page has no node {number}")
            box = level[position]
            level = box.children
        return box

    @cached_property
    def title(self) -> str:
        return next((leaf.text for leaf in self.leaves[:5] if leaf.box.tag == "title"), "")


def common_ancestor(first: Box, second: Box) -> Box | None:
    return next((box for box in first.lineage() if box.holds(second)), None)
