"""Index a page's elements and text leaves in document order."""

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
class Element:
    """An HTML element, with its position in a `NodeTree`."""

    node: LexborNode
    tag: str
    parent: "Element | None"
    order: int
    """Its place in `NodeTree.elements`."""
    start: int
    """Its text is `NodeTree.leaves[start:end]`."""
    position: int
    """Its position among all sibling elements."""
    depth: int
    children: list["Element"]
    """Valid as long as the tree is."""
    end: int = 0
    stop: int = 0
    """Its descendants are `NodeTree.elements[order + 1 : stop]`."""
    _index: int | None = None

    @property
    def index(self) -> int:
        """Its index among siblings of the same tag. Computed lazily, as it is seldom needed."""
        if self.parent is None:
            return self.position
        if self._index is None:
            seen: dict[str, int] = {}
            for elem in self.parent.children:
                elem._index = seen[elem.tag] = seen.get(elem.tag, -1) + 1
        assert self._index is not None, "the tree is gone"
        return self._index

    def lineage(self) -> Iterator["Element"]:
        """This element, then its ancestors."""
        elem: Element | None = self
        while elem:
            yield elem
            elem = elem.parent

    def holds(self, other: "Element") -> bool:
        return self.order <= other.order < self.stop

    @property
    def number(self) -> str:
        """The positions on the way down from the root, such as `0.1.3`."""
        return ".".join(reversed([str(elem.position) for elem in self.lineage()]))

    @property
    def classes(self) -> list[str]:
        return self.node.attrs.sget("class").split()


@dataclass(eq=False, slots=True)
class Leaf:
    """A text node that is not blank."""

    text: str
    elem: Element
    glued: bool
    """Whether it goes on from the leaf before it without a space, as in `<b>12</b>kg`."""


class NodeTree:
    """The elements and leaves of a whole page, or of some neighbouring elements of it."""

    def __init__(self, page: Page, roots: Sequence[LexborNode] = ()) -> None:
        self.page = page
        self.elements: list[Element] = []
        self.leaves: list[Leaf] = []
        self.roots: list[Element] = []
        for root in roots or filter(None, [page.tree.root]):
            self._read(root)

    def __del__(self) -> None:
        # Without the cycles, a page's tree is freed at once and not by a costly collection.
        for elem in self.elements:
            elem.children.clear()

    def _read(self, root: LexborNode) -> None:
        elements, leaves = self.elements, self.leaves
        elem = Element(
            root, root.tag or "", None, len(elements), len(leaves), len(self.roots), 0, []
        )
        elements.append(elem)
        self.roots.append(elem)
        node, glued = root.first_child, False
        while True:
            if node is None:
                elem.end, elem.stop = len(leaves), len(elements)
                if elem.parent is None:
                    return
                glued = glued and elem.tag in INLINE
                node, elem = elem.node.next, elem.parent
            elif node.is_element_node:
                tag, siblings, depth = node.tag or "", elem.children, elem.depth + 1
                if depth > MAX_DEPTH:
                    raise PageError(
                        "elements are nested more than {max_depth:,} deep", max_depth=MAX_DEPTH
                    )
                elem = Element(
                    node, tag, elem, len(elements), len(leaves), len(siblings), depth, []
                )
                siblings.append(elem)
                elements.append(elem)
                glued = glued and tag in INLINE
                node = None if tag in UNREAD else node.first_child
            else:
                if raw := node.text_content:  # A comment has none.
                    text = "" if raw.isspace() else squeeze(raw)
                    if text:
                        leaves.append(Leaf(text, elem, glued and not raw[0].isspace()))
                    glued = text != "" and not raw[-1].isspace()
                node = node.next

    def text(self, start: int, end: int) -> str:
        """Return the visible text of `leaves[start:end]`."""
        pieces = (leaf.text if leaf.glued else f" {leaf.text}" for leaf in self.leaves[start:end])
        return "".join(pieces).lstrip()

    def text_of(self, elem: Element) -> str:
        return self.text(elem.start, elem.end)

    def attribute(self, elem: Element, name: str) -> str:
        """An attribute's value, with an address made absolute where the page has one."""
        value = squeeze(elem.node.attrs.sget(name))
        if name in _ADDRESSES and value and not value.startswith("#"):
            return self.page.resolve(value) or value
        return value

    def descendants(self, elem: Element) -> list[Element]:
        return self.elements[elem.order + 1 : elem.stop]

    def at(self, number: str) -> Element:
        """The element with this node number."""
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})*", number):
            raise InputError("{number!r} is not a node number such as 0.1.3", number=number)
        level = self.roots
        for position in map(int, number.split(".")):
            if position >= len(level):
                raise InputError("the page has no node {number}", number=number)
            elem = level[position]
            level = elem.children
        return elem

    @cached_property
    def title(self) -> str:
        return next((leaf.text for leaf in self.leaves[:5] if leaf.elem.tag == "title"), "")


def common_ancestor(first: Element, second: Element) -> Element | None:
    return next((elem for elem in first.lineage() if elem.holds(second)), None)


def enclosing(elements: Sequence[Element]) -> Element:
    """The innermost element that holds all of `elements`, which must be under one root."""
    return next(elem for elem in elements[0].lineage() if all(map(elem.holds, elements)))
