"""Section templates: match blocks that resemble one picked by the user."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile

from wcproject.errors import InputError
from wcproject.pages.urls import without_session
from wcproject.wrappers.distances import TagPath, Weights, path_distance, tag_distance, url_distance
from wcproject.wrappers.records import Fields
from wcproject.wrappers.tree import Element, NodeTree

TEXT = "#text"
_TAG_TOLERANCE = 0.35
_WORST_SCORE = 0.5


@dataclass(frozen=True, slots=True)
class Slot:
    """A text leaf of a block, or the address of a link or picture in it."""

    path: TagPath
    """From the block. It ends in `#text` or `@attribute`; an empty one means all its text."""
    name: str = ""
    """The field that it fills. Without a name it is left out of records."""
    sample: str = ""

    @property
    def is_text(self) -> bool:
        return bool(self.path) and self.path[-1][0] == TEXT


@dataclass(frozen=True, slots=True)
class Match:
    score: float
    """0 is a perfect match."""
    fields: Fields
    elem: Element = field(repr=False, compare=False)


@dataclass(frozen=True)
class Section:
    name: str
    url: str
    path: TagPath
    tags: tuple[str, ...]
    slots: tuple[Slot, ...]
    weights: Weights
    cutoff: float | None = None
    """The worst score that still matches. By default, scores near the page's best do."""
    strict: bool = False
    """Whether a match must also have the same tag path, a class in common and the same column."""
    classes: tuple[str, ...] = ()
    node: str = ""
    """The block's node number on its own page."""

    @classmethod
    def pick(
        cls, tree: NodeTree, node: str, name: str, weights: Weights, *, strict: bool
    ) -> "Section":
        """The template of the block with this node number. Its leaves are named after it."""
        elem = tree.at(node)
        contents = dict(_contents(tree, elem))
        if not contents:
            raise InputError("node {node} holds no text, link or picture", node=node)
        texts = [path for path in contents if path[-1][0] == TEXT] or list(contents)
        names = {path: f"{name}{n}" if texts[1:] else name for n, path in enumerate(texts, 1)}
        slots = [Slot(path, names.get(path, ""), text) for path, text in contents.items()]
        if elem.end - elem.start > 1:
            slots.append(Slot((), "", tree.text_of(elem)[:200]))
        return cls(
            name, without_session(tree.page.url), path_of(elem), _tags(tree, elem), tuple(slots),
            weights, None, strict, tuple(elem.classes), node,
        )  # fmt: skip

    def named(self, names: Mapping[int, str]) -> "Section":
        """The same section with only these fields, given by their position in `slots`."""
        slots = (replace(slot, name=names.get(n, "").strip()) for n, slot in enumerate(self.slots))
        return replace(self, slots=tuple(slots))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(slot.name for slot in self.slots if slot.name)

    def matches(self, tree: NodeTree) -> list[Match]:
        """Single extraction: the matching blocks, best first and then in document order."""
        url = url_distance(self.url, tree.page.url)
        scored = []
        for elem in tree.elements:
            if elem.tag != self.path[-1][0]:
                continue
            path = path_distance(self.path, path_of(elem))
            if self.strict and (path == math.inf or not self._passes_strict(elem)):
                continue
            tags = tag_distance(self.tags, _tags(tree, elem)) if self.weights.tags else 0.0
            scored.append((self.weights.score(path, tags, url), elem))
        cutoff = self.cutoff
        if cutoff is None:
            best = min((score for score, _ in scored), default=0.0)
            slack = _TAG_TOLERANCE * self.weights.tags / self.weights.total
            cutoff = min(best + slack, _WORST_SCORE)
        found = (
            Match(score, self._read(tree, elem), elem)
            for score, elem in scored
            if score <= cutoff and score < math.inf
        )
        return sorted((m for m in found if any(m.fields.values())), key=lambda m: m.score)

    def _passes_strict(self, elem: Element) -> bool:
        classes = elem.classes
        if self.classes and elem.tag != "tr" and set(self.classes).isdisjoint(classes):
            return False
        steps = zip(self.path[-3:], path_of(elem)[-3:], strict=True)
        return all(ours == theirs for ours, theirs in steps if ours[0] == "td")

    def _read(self, tree: NodeTree, elem: Element) -> Fields:
        contents = dict(_contents(tree, elem))
        known = {slot.path for slot in self.slots}
        spare = [path for path in contents if path not in known and path[-1][0] == TEXT]
        fields: Fields = {}
        for slot in (slot for slot in self.slots if slot.name):
            value = contents.get(slot.path) if slot.path else tree.text_of(elem)
            if value is None and slot.is_text:
                # The same child may hold its text one level up or down, in bold or in a link.
                near = [path for path in spare if path[0] == slot.path[0] or len(contents) == 1]
                value = contents[near[0]] if len(near) == 1 else None
            fields[slot.name] = value or None
        return fields


def path_of(elem: Element, below: Element | None = None) -> TagPath:
    """The steps to `elem` from the root, or from the ancestor `below`."""
    steps = takewhile(lambda each: each is not below, elem.lineage())
    return tuple((each.tag, each.index) for each in steps)[::-1]


def _tags(tree: NodeTree, elem: Element) -> tuple[str, ...]:
    return tuple(each.tag for each in tree.elements[elem.order : elem.stop])


def _contents(tree: NodeTree, block: Element) -> Iterator[tuple[TagPath, str]]:
    counts: dict[Element, int] = {}
    for leaf in tree.leaves[block.start : block.end]:
        index = counts[leaf.elem] = counts.get(leaf.elem, -1) + 1
        yield (*path_of(leaf.elem, block), (TEXT, index)), leaf.text
    for elem in tree.elements[block.order : block.stop]:
        name = {"a": "href", "img": "src"}.get(elem.tag)
        if name and (address := tree.attribute(elem, name)):
            yield (*path_of(elem, block), (f"@{name}", 0)), address
