"""Find a list's records on a page, by their likeness to a wrapper's stored row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel, LCSseq

from wcproject.wrappers.learnt.cues import PageCues
from wcproject.wrappers.learnt.labels import is_heading_row
from wcproject.wrappers.learnt.paths import ElementPath, kinship
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.tree import Box, NodeTree

_LOOKED_AT = 80
_SAMPLED = 8
_LISTS_TRIED = 4


@dataclass(frozen=True, slots=True)
class Build:
    """What is inside an element."""

    tags: tuple[str, ...]
    marks: frozenset[str]
    kinds: str
    """A letter for each leaf; see `shapes.kind`."""

    @classmethod
    def of(cls, box: Box, cues: PageCues) -> "Build":
        inside = slice(box.order, min(box.stop, box.order + _LOOKED_AT))
        leaves = cues.outline.leaves[box.start : min(box.end, box.start + _LOOKED_AT)]
        return cls(
            tuple(each.tag for each in cues.outline.boxes[inside]),
            frozenset(mark for marks in cues.marks[inside] for mark in marks),
            "".join(kind(leaf.text) for leaf in leaves).replace("m", "w"),
        )

    def __add__(self, other: "Build") -> "Build":
        return Build(self.tags + other.tags, self.marks | other.marks, self.kinds + other.kinds)

    def shared_marks(self, other: "Build") -> float:
        both = len(self.marks) + len(other.marks)
        return 2 * len(self.marks & other.marks) / both if both else 0.0

    def likeness(self, other: "Build") -> float:
        """From 0 to 1."""
        tags = Indel.normalized_similarity(self.tags, other.tags)
        marks = self.shared_marks(other) if self.marks or other.marks else tags
        return 0.4 * tags + 0.3 * marks + 0.3 * Indel.normalized_similarity(self.kinds, other.kinds)


_NOTHING = Build((), frozenset(), "")


@dataclass(frozen=True)
class RowCue:
    route: ElementPath
    build: Build
    tails: tuple[Build, ...] = ()
    """The siblings that complete a record, as a `dd` does a `dt`."""

    def exemplars(self, cues: PageCues) -> list[tuple[float, Box]]:
        """The likeliest row of each of the likeliest lists, with its score; best first."""
        lists: dict[tuple[Box | None, str], list[Box]] = defaultdict(list)
        for box in cues.outline.boxes:
            if box.end > box.start or not self.build.kinds:
                lists[box.parent, box.tag].append(box)
        for same_tag in (True, False):
            found = []
            for (_, tag), boxes in lists.items():
                if (tag == self.route.tags[-1]) == same_tag and (same_tag or len(boxes) > 1):
                    sample = boxes[:_SAMPLED] + boxes[_SAMPLED:][-2:]
                    score, box = max(((self._score(b, cues), b) for b in sample), key=_first)
                    found.append((score + min(len(boxes), 5) / 20, box) if score else (0.0, box))
            if ranked := sorted(filter(_first, found), key=_first, reverse=True):
                return ranked[:_LISTS_TRIED]
        return []

    def _score(self, box: Box, cues: PageCues) -> float:
        """0 unless the marks, the place or a telling build say that this is our kind of row."""
        if (
            box.end - box.start > 4 * len(self.build.kinds) + 8
            and len(self.build.kinds) < _LOOKED_AT
        ):
            return 0.0
        build = Build.of(box, cues)
        likeness = self.build.likeness(build)
        if likeness < (0.4 if box.tag == self.route.tags[-1] else 0.55) or self._is_no_record(box):
            return 0.0
        tail = [Build.of(each, cues) for each in self._tail(box, cues)]
        if self.tails and not (tail and self._leads(build)):
            return 0.0
        tags, marks, indexes = kinship(self.route, cues.route(box))
        inner = self.build.shared_marks(build)
        ours, theirs = (
            sum(parts, _NOTHING) for parts in ((self.build, *self.tails), (build, *tail))
        )
        kept = LCSseq.similarity(ours.tags, theirs.tags) / max(len(ours.tags), 1)
        alike = Indel.normalized_similarity(ours.kinds, theirs.kinds) >= 0.7 and kept >= 0.7
        # Where the page still has our marks, a list without them is another list.
        known = list(self.route.weights)[:2] or self.build.marks
        restyled = not any(map(cues.marked, [*known, *self.build.marks]))
        telling = len(set(ours.kinds)) > 1 or len(ours.kinds) > 2
        if not (
            max(marks, inner) >= 0.6
            or (tags == 1 and indexes >= 0.6 and (restyled or telling))
            or (telling and alike and (restyled or tags >= 0.6))
        ):
            return 0.0
        return 2 * likeness + tags + 1.5 * marks + indexes / 2

    def rows(self, exemplar: Box, cues: PageCues) -> Iterator[tuple[list[Box], float]]:
        """The rows of the exemplar's list, each with its likeness to the exemplar."""
        model, reached = Build.of(exemplar, cues), 0
        kin: dict[Box | None, bool] = {exemplar.parent: True}
        for box in cues.outline.boxes:
            if (
                box.tag != exemplar.tag
                or box.order < reached
                or box.holds(exemplar) != (box is exemplar)
            ):
                continue
            if box.parent not in kin:
                kin[box.parent] = _continues(box, exemplar, cues)
            if not kin[box.parent] or self._is_no_record(box):
                continue
            build = Build.of(box, cues)
            likeness = model.likeness(build)
            if likeness >= (0.3 if box.parent is exemplar.parent else 0.65) and self._leads(build):
                reached = box.stop
                yield [box, *self._tail(box, cues)], likeness

    def _is_no_record(self, box: Box) -> bool:
        """The headings of a table, or one wide cell that says "no posts"."""
        if box.tag != "tr":
            return False
        lone_cell = len(box.children) == 1 and self.build.tags.count("td") > 1
        return (lone_cell and box.end - box.start < 3) or is_heading_row(box.node)

    def _leads(self, build: Build) -> bool:
        return all(self.build.likeness(build) > tail.likeness(build) for tail in self.tails)

    def _tail(self, head: Box, cues: PageCues) -> Iterator[Box]:
        if self.tails and head.parent:
            start = head.position + 1
            for box in head.parent.children[start : start + len(self.tails) + 3]:
                if box.tag == head.tag and self._leads(Build.of(box, cues)):
                    return
                yield box


def _first(pair: tuple[float, Box]) -> float:
    return pair[0]


def _continues(box: Box, exemplar: Box, cues: PageCues) -> bool:
    """Whether the parent of `box` goes on with the list: a line of a grid, a second `tbody`."""
    ours, theirs = exemplar.parent, box.parent
    if ours and theirs and ours.holds(theirs):  # A wrapper around some of the rows, or replies.
        return theirs.depth - ours.depth <= 2 and theirs.tag != "td"
    levels = 0
    while ours and theirs and ours is not theirs:
        first, second = (set(cues.marks[each.order]) for each in (ours, theirs))
        named_apart = first.isdisjoint(second) and bool(first or second) and ours.tag != "tbody"
        if ours.tag != theirs.tag or named_apart:
            return False
        ours, theirs, levels = ours.parent, theirs.parent, levels + 1
    if ours is not theirs or levels > 4:
        return False
    # Two bare tables side by side are one list only under the same headings.
    cells = [row.children[0] for row in (box, exemplar) if row.tag == "tr" and row.children]
    return len({tuple(cues.columns.of(cell)[1]) for cell in cells}) <= 1 or levels == 1


def row_cues(boxes: Sequence[Box], page: PageCues) -> PageCues:
    return PageCues(NodeTree(page.outline.page, [box.node for box in boxes]), page)


row_survey = row_cues
