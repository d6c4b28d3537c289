"""Finding on a new page the place where a value stood in the example."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from wcproject.wrappers.learnt.cues import ELEMENT, LEAF, Cue, PageCues, Place, compare
from wcproject.wrappers.learnt.cuts import Cut
from wcproject.wrappers.learnt.evidence import Evidence
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.tree import Box, Leaf

_EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "mark", "font", "sub", "sup", "wbr", "br"})
_COMMON = 12
_FINALISTS = 6


class Sighting(NamedTuple):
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
    """Its neighbours and look-alikes. What is more like one of these is not the value."""
    own: tuple[str, ...] = ()
    """Marks that nothing else in the example had."""
    cut: Cut | None = None
    alone: bool = False
    """Whether it was all the text of its element."""
    rise: int = 0
    """For a list of values, how many levels up they all meet."""
    separator: str = ""
    """For a list of values in one text, what stands between them."""
    weight: float = 1.0

    def find(self, survey: PageCues, *, thorough: bool = True) -> Sighting | None:
        quick = self.source == LEAF and not survey.is_row
        if quick and (sighting := self._unmoved(survey) or self._between_neighbours(survey)):
            return sighting
        if self.cut and self.cut.label:
            places = [place for place in survey.places(self.source) if self.cut.label in place.text]
            return self._best(places, survey)
        everywhere = survey.outline.leaves if self.source == LEAF else survey.places(self.source)
        if len(everywhere) <= 4 * _COMMON:
            return self._best(survey.places(self.source), survey)
        near = self._near(survey, everywhere)
        if self.source == LEAF:
            places = [survey.leaf(n) for n in sorted(near) if 0 <= n < len(everywhere)]
        else:
            places = [p for p in survey.places(self.source) if p.start in near or p.end - 1 in near]
        sighting = self._best(places, survey)
        if not thorough or (sighting and sighting.settled):
            return sighting
        tag, shortlisted = self.cue.route.tags[-1], sighting and sighting.place
        places = [
            p for p in survey.places(self.source) if p == shortlisted or _is_within(p.box, tag)
        ]
        return self._best(places, survey)

    def _unmoved(self, survey: PageCues) -> Sighting | None:
        """The quickest way: the page's structure has not changed, and the place proves itself."""
        box = survey.at(self.cue.route)
        if box is None:
            return None
        leaves = survey.outline.leaves
        own = (n for n in range(box.start, box.end) if leaves[n].box is box)
        index = next(islice(own, self.cue.ordinal, None), None)
        if index is None or (self.cut and self.cut.label not in leaves[index].text):
            return None
        sighting = self._best([survey.leaf(index)], survey)
        return sighting if sighting and (sighting.proven or sighting.framed) else None

    def _between_neighbours(self, survey: PageCues) -> Sighting | None:
        """The value is under the same tags, between the same two texts."""
        before, after = self.cue.before[:1], self.cue.after[:1]
        behind = [index + 1 for text in before for index in survey.by_text.get(text, ())]
        ahead = [index - 1 for text in after for index in survey.by_text.get(text, ())]
        between = set(behind) & set(ahead)
        if len(between) != 1 or min(len(behind), len(ahead)) > 1:
            return None
        place = survey.leaf(between.pop())
        if survey.route(place.box).tags != self.cue.route.tags:
            return None
        sighting = self._best([place], survey)
        return sighting if sighting and sighting.settled else None

    def _near(self, survey: PageCues, everywhere: Sequence[Leaf | Place]) -> set[int]:
        """The leaves near a known neighbour or under a known mark: enough, nearly always."""
        near: set[int] = set()
        for texts, side in ((self.cue.before, 1), (self.cue.after, -1)):
            for distance, text in enumerate(texts, 1):
                found = survey.by_text.get(text, ())
                for index in found if len(found) * distance <= _COMMON / 2 else ():
                    near.add(index + side * distance)
                    near.update((index + side * 2,) if distance == 1 else ())
        for mark in list(self.cue.route.weights)[:3]:
            nodes = survey.marked(mark)
            boxes = [*filter(None, map(survey.box_of, nodes))] if len(nodes) <= 2 * _COMMON else []
            if sum(box.end - box.start for box in boxes) <= 2 * _COMMON:
                near.update(index for box in boxes for index in range(box.start, box.end))
        tag, depth = self.cue.route.tags[-1], len(self.cue.route.tags) - 1
        level = [
            each.start if isinstance(each, Place) else index
            for index, each in enumerate(everywhere)
            if each.box.depth == depth and each.box.tag == tag
        ]
        return near.union(level) if len(level) <= _COMMON else near

    def _best(self, places: Iterable[Place], survey: PageCues) -> Sighting | None:
        scored = [(compare(self.cue, survey.cue(place), survey), place) for place in places]
        scored.sort(key=lambda pair: -pair[0].total)
        for likeness, place in scored[:_FINALISTS]:
            evidence = Evidence(self, place, likeness, survey)
            if evidence.is_something_else():
                continue
            if not evidence.suffices():
                return None
            if value := self._read(place, survey):
                verdicts = evidence.firm, evidence.settled, evidence.proven, evidence.framed
                return Sighting(value, place, likeness.total, *verdicts)
        return None

    def _read(self, place: Place, survey: PageCues) -> str | list[str] | None:
        places = self._fellows(place, survey) if self.rise else [place]
        texts = [self._text(each, survey) for each in places]
        if self.cut:
            texts = list(filter(None, map(self.cut.take, texts)))
        if self.separator:
            texts = [part.strip() for text in texts for part in text.split(self.separator)]
        return list(filter(None, texts)) if self.rise or self.separator else "".join(texts)

    def _text(self, place: Place, survey: PageCues) -> str:
        outline, box = survey.outline, place.box
        if self.source == ELEMENT:
            return outline.text_of(box)
        if not self.alone:
            return place.text
        # A search page marks the keyword inside a title that was one piece in the example.
        while box.parent and box.tag != self.cue.route.tags[-1] and _is_emphasis(box):
            box = box.parent
        ahead = outline.leaves[box.start : place.start]
        labelled = any(leaf.box is not box and leaf.text.endswith(":") for leaf in ahead)
        if labelled or not all(map(_is_emphasis, outline.descendants(box))):
            return place.text
        return outline.text_of(box)

    def _fellows(self, place: Place, survey: PageCues) -> list[Place]:
        """The places that repeat `place` within its list."""
        holder = list(place.box.lineage())[: self.rise][-1]
        first = survey.cue(place)

        def repeats(other: Place) -> bool:
            cue = survey.cue(other)
            same = cue.route.tags == first.route.tags and kind(other.text) != "p"
            return same and (not cue.sure or cue.label == first.label) and other.text[-1] != ":"

        inside = (other for other in survey.places(self.source) if holder.holds(other.box))
        return list(filter(repeats, inside))


def _is_within(box: Box, tag: str) -> bool:
    return box.tag == tag or (box.parent is not None and box.parent.tag == tag)


def _is_emphasis(box: Box) -> bool:
    return box.tag == "mark" or (box.tag in _EMPHASIS and box.tag != "br" and not box.classes)


@dataclass(frozen=True)
class Field:
    name: str
    spots: tuple[Locator, ...]

    def read(self, survey: PageCues) -> Sighting | None:
        """The best sighting of the value that the spots agree on most."""
        votes: dict[str, list[tuple[float, Sighting]]] = defaultdict(list)
        uncast = sum(spot.weight for spot in self.spots)
        for spot in self.spots:
            uncast -= spot.weight
            sighting = spot.find(survey, thorough=not votes)
            # Where the best spots find nothing, a lesser one needs more than a hunch.
            lesser = spot.weight < 0.9 * self.spots[0].weight and not votes
            if sighting and ((sighting.firm and sighting.settled) or not lesser):
                cast = votes[repr(sighting.value)]
                cast.append((spot.weight * sighting.score, sighting))
                decisive = sighting.firm and spot.weight > 1.5 * uncast
                if len(votes) == 1 and (decisive or (sighting.proven and spot is self.spots[0])):
                    break
        if not votes:
            return None
        winners = max(votes.values(), key=lambda cast: sum(weight for weight, _ in cast))
        return max((sighting for _, sighting in winners), key=lambda s: (s.proven, s.firm))
