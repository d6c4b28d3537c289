"""Section templates: match blocks that resemble one picked by the user."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from wcproject.errors import InputError
from wcproject.pages.urls import without_session
from wcproject.wrappers.distances import TagPath, Weights, path_distance, tag_distance, url_distance
from wcproject.wrappers.pieces import Blocks, path_of, without_emphasis
from wcproject.wrappers.records import Fields
from wcproject.wrappers.slots import Slot, SlotFiller
from wcproject.wrappers.tree import Element, NodeTree

_TAG_TOLERANCE = 0.35
_WORST_SCORE = 0.5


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
        blocks, elem = Blocks(tree), tree.at(node)
        pieces = blocks.pieces(elem)
        if not pieces:
            raise InputError("node {node} holds no text, link or picture", node=node)
        texts = [piece for piece in pieces if piece.leaves] or pieces
        names = {each: f"{name}{n}" if texts[1:] else name for n, each in enumerate(texts, 1)}
        slots = [Slot(each.path, names.get(each, ""), each.text, each.classes) for each in pieces]
        if elem.end - elem.start > 1:
            slots.append(Slot((), "", tree.text_of(elem)[:200]))
        return cls(
            name, without_session(tree.page.url), path_of(elem), blocks.shape(elem), tuple(slots),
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
        blocks, scored = Blocks(tree), []
        for elem in tree.elements:
            if elem.tag != self.path[-1][0]:
                continue
            ours, theirs = self.path, path_of(elem)
            if len(ours) != len(theirs):
                ours, theirs = without_emphasis(ours), without_emphasis(theirs)
            path = path_distance(ours, theirs)
            if self.strict and (path == math.inf or not self._passes_strict(elem, ours, theirs)):
                continue
            tags = self._tag_distance(blocks, elem) if self.weights.tags else 0.0
            scored.append((self.weights.score(path, tags, url), elem))
        cutoff = self.cutoff
        if cutoff is None:
            best = min((score for score, _ in scored), default=0.0)
            slack = _TAG_TOLERANCE * self.weights.tags / self.weights.total
            cutoff = min(best + slack, _WORST_SCORE)
        found = (
            Match(score, self._read(blocks, elem), elem)
            for score, elem in scored
            if score <= cutoff and score < math.inf
        )
        return sorted((m for m in found if any(m.fields.values())), key=lambda m: m.score)

    def _tag_distance(self, blocks: Blocks, elem: Element) -> float:
        distance = tag_distance(self.tags, blocks.tags(elem))
        return distance and min(distance, tag_distance(self.tags, blocks.shape(elem)))

    def _passes_strict(self, elem: Element, ours: TagPath, theirs: TagPath) -> bool:
        if self.classes and elem.tag != "tr" and set(self.classes).isdisjoint(elem.classes):
            return False
        steps = zip(ours[-3:], theirs[-3:], strict=True)
        return all(one == other for one, other in steps if one[0] == "td")

    @cached_property
    def _filler(self) -> SlotFiller:
        return SlotFiller(self.path[-1][0], self.slots)

    def _read(self, blocks: Blocks, elem: Element) -> Fields:
        values = self._filler.values(blocks.tree, blocks.pieces(elem))
        return {
            slot.name: (values[at] if slot.path else blocks.tree.text_of(elem)) or None
            for at, slot in enumerate(self.slots)
            if slot.name
        }
