"""Locate a field's value on a new page, using the cues from the example."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from wcproject.wrappers.learnt.cues import ELEMENT, LEAF, Cue, PageCues, Place, compare
from wcproject.wrappers.learnt.cuts import Cut
from wcproject.wrappers.learnt.evidence import Evidence
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.tree import Element, Leaf

_EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "mark", "font", "sub", "sup", "wbr", "br"})
_COMMON = 12
_FINALISTS = 6


class ValueMatch(NamedTuple):
    value: str | list[str]
    place: Place
    score: float
    firm: bool
    settled: bool
    proven: bool
    framed: bool


@dataclass(frozen=True)
class Locator:
    """One place where the example showed a field's value."""

    cue: Cue
    source: str = LEAF
    decoys: tuple[Cue, ...] = ()
    """Cues of its neighbours and look-alikes. A place closer to one of these is rejected."""
    own: tuple[str, ...] = ()
    """Marks that nothing else in the example had."""
    cut: Cut | None = None
    alone: bool = False
    """Whether it was all the text of its element."""
    rise: int = 0
    """For a list of values, the number of levels up to their common ancestor."""
    separator: str = ""
    """For a list of values in one text, what stands between them."""
    weight: float = 1.0

    def find(self, cues: PageCues, *, thorough: bool = True) -> ValueMatch | None:
        quick = self.source == LEAF and not cues.is_row
        if quick and (match := self._unmoved(cues) or self._between_neighbours(cues)):
            return match
        if self.cut and self.cut.label:
            places = [place for place in cues.places(self.source) if self.cut.label in place.text]
            return self._best(places, cues)
        everywhere = cues.tree.leaves if self.source == LEAF else cues.places(self.source)
        if len(everywhere) <= 4 * _COMMON:
            return self._best(cues.places(self.source), cues)
        near = self._near(cues, everywhere)
        if self.source == LEAF:
            places = [cues.leaf(n) for n in sorted(near) if 0 <= n < len(everywhere)]
        else:
            places = [p for p in cues.places(self.source) if p.start in near or p.end - 1 in near]
        match = self._best(places, cues)
        if not thorough or (match and match.settled):
            return match
        tag, shortlisted = self.cue.path.tags[-1], match and match.place
        places = [
            p for p in cues.places(self.source) if p == shortlisted or _is_within(p.elem, tag)
        ]
        return self._best(places, cues)

    def _unmoved(self, cues: PageCues) -> ValueMatch | None:
        """Fast path: the value is at the example's exact path, and other evidence confirms it."""
        elem = cues.at(self.cue.path)
        if elem is None:
            return None
        leaves = cues.tree.leaves
        own = (n for n in range(elem.start, elem.end) if leaves[n].elem is elem)
        index = next(islice(own, self.cue.ordinal, None), None)
        if index is None or (self.cut and self.cut.label not in leaves[index].text):
            return None
        match = self._best([cues.leaf(index)], cues)
        return match if match and (match.proven or match.framed) else None

    def _between_neighbours(self, cues: PageCues) -> ValueMatch | None:
        """Fast path: the value is under the same tags, between the same two texts."""
        before, after = self.cue.before[:1], self.cue.after[:1]
        behind = [index + 1 for text in before for index in cues.by_text.get(text, ())]
        ahead = [index - 1 for text in after for index in cues.by_text.get(text, ())]
        between = set(behind) & set(ahead)
        if len(between) != 1 or min(len(behind), len(ahead)) > 1:
            return None
        place = cues.leaf(between.pop())
        if cues.path(place.elem).tags != self.cue.path.tags:
            return None
        match = self._best([place], cues)
        return match if match and match.settled else None

    def _near(self, cues: PageCues, everywhere: Sequence[Leaf | Place]) -> set[int]:
        """Shortlist the leaves near a known neighbour or under a known mark."""
        near: set[int] = set()
        for texts, side in ((self.cue.before, 1), (self.cue.after, -1)):
            for distance, text in enumerate(texts, 1):
                found = cues.by_text.get(text, ())
                for index in found if len(found) * distance <= _COMMON / 2 else ():
                    near.add(index + side * distance)
                    near.update((index + side * 2,) if distance == 1 else ())
        for mark in list(self.cue.path.weights)[:3]:
            nodes = cues.marked(mark)
            if len(nodes) > 2 * _COMMON:
                continue
            elements = [elem for node in nodes if (elem := cues.by_node.get(node.mem_id))]
            if sum(elem.end - elem.start for elem in elements) <= 2 * _COMMON:
                near.update(index for elem in elements for index in range(elem.start, elem.end))
        tag, depth = self.cue.path.tags[-1], len(self.cue.path.tags) - 1
        level = [
            each.start if isinstance(each, Place) else index
            for index, each in enumerate(everywhere)
            if each.elem.depth == depth and each.elem.tag == tag
        ]
        return near.union(level) if len(level) <= _COMMON else near

    def _best(self, places: Iterable[Place], cues: PageCues) -> ValueMatch | None:
        scored = [(compare(self.cue, cues.cue(place), cues), place) for place in places]
        scored.sort(key=lambda pair: -pair[0].total)
        for similarity, place in scored[:_FINALISTS]:
            evidence = Evidence(self, place, similarity, cues)
            if evidence.is_something_else():
                continue
            if not evidence.suffices():
                return None
            if value := self._read(place, cues):
                checks = evidence.firm, evidence.settled, evidence.proven, evidence.framed
                return ValueMatch(value, place, similarity.total, *checks)
        return None

    def _read(self, place: Place, cues: PageCues) -> str | list[str] | None:
        places = self._list_members(place, cues) if self.rise else [place]
        texts = [self._text(each, cues) for each in places]
        if self.cut:
            texts = list(filter(None, map(self.cut.take, texts)))
        if self.separator:
            texts = [part.strip() for text in texts for part in text.split(self.separator)]
        return list(filter(None, texts)) if self.rise or self.separator else "".join(texts)

    def _text(self, place: Place, cues: PageCues) -> str:
        tree, elem = cues.tree, place.elem
        if self.source == ELEMENT:
            return tree.text_of(elem)
        if not self.alone:
            return place.text
        # A search page marks the keyword inside a title that was one piece in the example.
        while elem.parent and elem.tag != self.cue.path.tags[-1] and _is_emphasis(elem):
            elem = elem.parent
        ahead = tree.leaves[elem.start : place.start]
        labelled = any(leaf.elem is not elem and leaf.text.endswith(":") for leaf in ahead)
        if labelled or not all(map(_is_emphasis, tree.descendants(elem))):
            return place.text
        return tree.text_of(elem)

    def _list_members(self, place: Place, cues: PageCues) -> list[Place]:
        """Return `place` and the other items of its list of values."""
        holder = list(place.elem.lineage())[: self.rise][-1]
        first = cues.cue(place)

        def repeats(other: Place) -> bool:
            cue = cues.cue(other)
            same = cue.path.tags == first.path.tags and kind(other.text) != "p"
            return same and (not cue.sure or cue.label == first.label) and other.text[-1] != ":"

        inside = (other for other in cues.places(self.source) if holder.holds(other.elem))
        return list(filter(repeats, inside))


def _is_within(elem: Element, tag: str) -> bool:
    return elem.tag == tag or (elem.parent is not None and elem.parent.tag == tag)


def _is_emphasis(elem: Element) -> bool:
    return elem.tag == "mark" or (elem.tag in _EMPHASIS and elem.tag != "br" and not elem.classes)


@dataclass(frozen=True)
class Field:
    name: str
    locators: tuple[Locator, ...]

    def read(self, cues: PageCues) -> ValueMatch | None:
        """Let the locators vote, and return the best match of the winning value."""
        votes: dict[str, list[tuple[float, ValueMatch]]] = defaultdict(list)
        uncast = sum(locator.weight for locator in self.locators)
        for locator in self.locators:
            uncast -= locator.weight
            match = locator.find(cues, thorough=not votes)
            # If the best locators find nothing, a weaker one needs firm evidence.
            lesser = locator.weight < 0.9 * self.locators[0].weight and not votes
            if match and ((match.firm and match.settled) or not lesser):
                cast = votes[repr(match.value)]
                cast.append((locator.weight * match.score, match))
                decisive = match.firm and locator.weight > 1.5 * uncast
                if len(votes) == 1 and (decisive or (match.proven and locator is self.locators[0])):
                    break
        if not votes:
            return None
        winners = max(votes.values(), key=lambda cast: sum(weight for weight, _ in cast))
        return max((match for _, match in winners), key=lambda s: (s.proven, s.firm))
