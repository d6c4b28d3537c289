"""Find the repeated records (rows) of a list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter

from rapidfuzz.distance import Indel, LCSseq

from wcproject.wrappers.learnt.cues import PageCues
from wcproject.wrappers.learnt.labels import is_heading_row
from wcproject.wrappers.learnt.paths import ElementPath, path_similarity
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.tree import Element, NodeTree

_LOOKED_AT = 80
_SAMPLED = 8
_LISTS_TRIED = 4


@dataclass(frozen=True, slots=True)
class RowStructure:
    """The tags, marks and kinds of text inside an element."""

    tags: tuple[str, ...]
    marks: frozenset[str]
    kinds: str
    """A letter for each leaf; see `shapes.kind`."""

    @classmethod
    def of(cls, elem: Element, cues: PageCues) -> "RowStructure":
        inside = slice(elem.order, min(elem.stop, elem.order + _LOOKED_AT))
        leaves = cues.tree.leaves[elem.start : min(elem.end, elem.start + _LOOKED_AT)]
        return cls(
            tuple(each.tag for each in cues.tree.elements[inside]),
            frozenset(mark for marks in cues.marks[inside] for mark in marks),
            "".join(kind(leaf.text) for leaf in leaves).replace("m", "w"),
        )

    def __add__(self, other: "RowStructure") -> "RowStructure":
        return RowStructure(
            self.tags + other.tags, self.marks | other.marks, self.kinds + other.kinds
        )

    def shared_marks(self, other: "RowStructure") -> float:
        both = len(self.marks) + len(other.marks)
        return 2 * len(self.marks & other.marks) / both if both else 0.0

    def similarity(self, other: "RowStructure") -> float:
        """From 0 to 1."""
        tags = Indel.normalized_similarity(self.tags, other.tags)
        marks = self.shared_marks(other) if self.marks or other.marks else tags
        return 0.4 * tags + 0.3 * marks + 0.3 * Indel.normalized_similarity(self.kinds, other.kinds)


_NOTHING = RowStructure((), frozenset(), "")


@dataclass(frozen=True)
class RowCue:
    path: ElementPath
    structure: RowStructure
    tails: tuple[RowStructure, ...] = ()
    """The siblings that complete a record, as a `dd` does a `dt`."""

    def exemplars(self, cues: PageCues) -> list[tuple[float, Element]]:
        """The likeliest row of each of the likeliest lists, with its score; best first."""
        lists: dict[tuple[Element | None, str], list[Element]] = defaultdict(list)
        for elem in cues.tree.elements:
            if elem.end > elem.start or not self.structure.kinds:
                lists[elem.parent, elem.tag].append(elem)
        for same_tag in (True, False):
            found = []
            for (_, tag), elements in lists.items():
                if (tag == self.path.tags[-1]) == same_tag and (same_tag or len(elements) > 1):
                    sample = elements[:_SAMPLED] + elements[_SAMPLED:][-2:]
                    score, elem = max(
                        ((self._score(b, cues), b) for b in sample), key=itemgetter(0)
                    )
                    if score:
                        found.append((score + min(len(elements), 5) / 20, elem))
            if found:
                return nlargest(_LISTS_TRIED, found, key=itemgetter(0))
        return []

    def _score(self, elem: Element, cues: PageCues) -> float:
        """Score an element as a row; 0 unless its marks, path or structure match the example's."""
        size = len(self.structure.kinds)
        if size < _LOOKED_AT and elem.end - elem.start > 4 * size + 8:
            return 0.0
        structure = RowStructure.of(elem, cues)
        similarity = self.structure.similarity(structure)
        least = 0.4 if elem.tag == self.path.tags[-1] else 0.55
        if similarity < least or self._is_no_record(elem):
            return 0.0
        tail = [RowStructure.of(each, cues) for each in self._tail(elem, cues)]
        if self.tails and not (tail and self._leads(structure)):
            return 0.0
        tags, marks, indexes = path_similarity(self.path, cues.path(elem))
        inner = self.structure.shared_marks(structure)
        ours, theirs = (
            sum(parts, _NOTHING) for parts in ((self.structure, *self.tails), (structure, *tail))
        )
        kept = LCSseq.similarity(ours.tags, theirs.tags) / max(len(ours.tags), 1)
        alike = Indel.normalized_similarity(ours.kinds, theirs.kinds) >= 0.7 and kept >= 0.7
        # Where the page still has our marks, a list without them is another list.
        known = list(self.path.weights)[:2] or self.structure.marks
        restyled = not any(map(cues.marked, [*known, *self.structure.marks]))
        distinctive = len(set(ours.kinds)) > 1 or len(ours.kinds) > 2
        if not (
            max(marks, inner) >= 0.6
            or (tags == 1 and indexes >= 0.6 and (restyled or distinctive))
            or (distinctive and alike and (restyled or tags >= 0.6))
        ):
            return 0.0
        return 2 * similarity + tags + 1.5 * marks + indexes / 2

    def rows(self, exemplar: Element, cues: PageCues) -> Iterator[tuple[list[Element], float]]:
        """The rows of the exemplar's list, each with its likeness to the exemplar."""
        model, reached = RowStructure.of(exemplar, cues), 0
        in_list: dict[Element | None, bool] = {exemplar.parent: True}
        for elem in cues.tree.elements:
            if (
                elem.tag != exemplar.tag
                or elem.order < reached
                or elem.holds(exemplar) != (elem is exemplar)
            ):
                continue
            if elem.parent not in in_list:
                in_list[elem.parent] = _continues(elem, exemplar, cues)
            if not in_list[elem.parent] or self._is_no_record(elem):
                continue
            structure = RowStructure.of(elem, cues)
            similarity = model.similarity(structure)
            least = 0.3 if elem.parent is exemplar.parent else 0.65
            if similarity >= least and self._leads(structure):
                reached = elem.stop
                yield [elem, *self._tail(elem, cues)], similarity

    def _is_no_record(self, elem: Element) -> bool:
        """Whether it is a table's heading row, or one wide cell that says "no posts"."""
        if elem.tag != "tr":
            return False
        lone_cell = len(elem.children) == 1 and self.structure.tags.count("td") > 1
        return (lone_cell and elem.end - elem.start < 3) or is_heading_row(elem.node)

    def _leads(self, structure: RowStructure) -> bool:
        return all(
            self.structure.similarity(structure) > tail.similarity(structure) for tail in self.tails
        )

    def _tail(self, head: Element, cues: PageCues) -> Iterator[Element]:
        if self.tails and head.parent:
            start = head.position + 1
            for elem in head.parent.children[start : start + len(self.tails) + 3]:
                if elem.tag == head.tag and self._leads(RowStructure.of(elem, cues)):
                    return
                yield elem


def _continues(elem: Element, exemplar: Element, cues: PageCues) -> bool:
    """Whether the parent of `elem` goes on with the list: a line of a grid, a second `tbody`."""
    ours, theirs = exemplar.parent, elem.parent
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
    cells = [row.children[0] for row in (elem, exemplar) if row.tag == "tr" and row.children]
    return len({tuple(cues.columns.of(cell)[1]) for cell in cells}) <= 1 or levels == 1


def row_cues(elements: Sequence[Element], page: PageCues) -> PageCues:
    return PageCues(NodeTree(page.tree.page, [elem.node for elem in elements]), page)
