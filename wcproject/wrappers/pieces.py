"""Cut a block into its texts and addresses, and tell highlights and badges from its structure."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from urllib.parse import parse_qsl, urlsplit

from wcproject.lists.row_fields import is_badge
from wcproject.wrappers.distances import TagPath
from wcproject.wrappers.tree import Element, NodeTree

TEXT = "#text"
EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "font", "mark"})
_DECORATIONS = EMPHASIS | {"span", "small", "img"}
_HIGHLIGHT_NAME = re.compile(r"high_?l|(?<![a-z])(hl|match|(key_?|search_?)?word)(?![a-z])", re.I)


@dataclass(frozen=True, slots=True)
class Piece:
    """A run of a block's text with its highlighted words, or the address of a link or picture."""

    path: TagPath
    """From the block. It ends in `#text` or `@attribute`."""
    text: str
    classes: tuple[str, ...] = ()
    """Those of the nearest element around it, within its cell, that has any."""
    leaves: range = range(0)
    """Its place in `NodeTree.leaves`."""


def path_of(elem: Element, below: Element | None = None) -> TagPath:
    """The steps to `elem` from the root, or from the ancestor `below`."""
    steps = takewhile(lambda each: each is not below, elem.lineage())
    return tuple((each.tag, each.index) for each in steps)[::-1]


def without_emphasis(path: TagPath) -> TagPath:
    """Drop steps such as `b` on the way: a link that one row has in bold is in the same place."""
    return (*(step for step in path[:-1] if step[0] not in EMPHASIS), *path[-1:])


class Blocks:
    """The blocks of one page."""

    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree

    def pieces(self, block: Element) -> list[Piece]:
        """The block's texts in their order, and then its addresses."""
        tree, counts, pieces = self.tree, defaultdict[Element, int](int), []

        def run_of(at: int) -> tuple[Element, int]:
            elem = tree.leaves[at].elem
            while elem is not block and elem.parent and elem in self.highlights:
                elem = elem.parent
            goes_on = at > block.start and any(
                tree.leaves[each].elem in self.highlights for each in (at - 1, at)
            )
            counts[elem] += not (goes_on and elem.start < at and counts[elem])
            return elem, counts[elem] - 1

        for (elem, index), places in groupby(range(block.start, block.end), run_of):
            first, *others = places
            leaves = range(first, first + len(others) + 1)
            path = (*path_of(elem, block), (TEXT, index))
            text = tree.text(leaves.start, leaves.stop)
            pieces.append(Piece(path, text, _classes(elem, block), leaves))
        for elem in tree.elements[block.order : block.stop]:
            name = {"a": "href", "img": "src"}.get(elem.tag)
            if name and (address := tree.attribute(elem, name)):
                path = (*path_of(elem, block), (f"@{name}", 0))
                pieces.append(Piece(path, address, _classes(elem, block)))
        return pieces

    def tags(self, block: Element) -> tuple[str, ...]:
        """The block's tag sequence."""
        return tuple(each.tag for each in self.tree.elements[block.order : block.stop])

    def shape(self, block: Element) -> tuple[str, ...]:
        """The block's tag sequence without what only some rows of a list have."""
        inner = self.tree.descendants(block)
        return (block.tag, *(each.tag for each in inner if each not in self._decorations))

    @cached_property
    def _decorations(self) -> set[Element]:
        """Highlights, badges, icons, and the bold type of a link or a cell."""
        found = set(self.highlights)
        for elem in self.tree.elements:
            parent = elem.parent
            if elem.tag not in _DECORATIONS or parent is None or parent.start == parent.end:
                continue
            if elem.tag in EMPHASIS and parent.tag == "a":
                is_decoration = True
            elif (elem.start, elem.end) == (parent.start, parent.end):
                is_decoration = elem.tag in EMPHASIS and (
                    parent.tag == "td" or any(child.tag == "a" for child in elem.children)
                )
            else:
                size = elem.end - elem.start
                is_decoration = not size or (size == 1 and is_badge(self.tree.text_of(elem)))
            if is_decoration:
                found.add(elem)
        return found

    @cached_property
    def highlights(self) -> set[Element]:
        """The elements that mark a searched word within a text.

        Their name or the page's address says so, or the same word is marked in several texts, and
        not always at the same end of them as a label or a badge is.
        """
        searched = " ".join(value for _, value in parse_qsl(urlsplit(self.tree.page.url).query))
        words = set(searched.casefold().split())
        marked: dict[tuple[str, str, str], list[Element]] = defaultdict(list)
        for elem in self.tree.elements:
            if elem.tag in _DECORATIONS and elem.end - elem.start == 1 and not elem.children:
                text = self.tree.leaves[elem.start].text.casefold()
                marked[elem.tag, " ".join(elem.classes), text].append(elem)
        found = set()
        for (tag, classes, text), elements in marked.items():
            sides = {side for each in elements for side in self._sides_with_text(each)}
            is_word = any(map(str.isalpha, text)) and not is_badge(text)
            moves = len(sides) == 2 and len(elements) > 1 and not text.endswith(":")
            is_named = tag == "mark" or _HIGHLIGHT_NAME.search(classes)
            if sides and (is_named or (is_word and (moves or text in words))):
                found.update(elements)
        return found

    def _sides_with_text(self, elem: Element) -> list[int]:
        """On which sides its parent's own text goes on."""
        leaves = self.tree.leaves
        beside = enumerate((elem.start - 1, elem.end))
        return [
            side for side, at in beside if 0 <= at < len(leaves) and leaves[at].elem is elem.parent
        ]


def _classes(elem: Element, block: Element) -> tuple[str, ...]:
    inside = takewhile(lambda each: each is not block and each.tag != "td", elem.lineage())
    return tuple(next(filter(None, (each.classes for each in inside)), ()))
