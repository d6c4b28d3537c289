"""Compute the features (cues) of a place on a page, and the similarity of two places."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wcproject.wrappers.learnt.labels import Columns, agreement, label_before, plain
from wcproject.wrappers.learnt.paths import (
    ElementPath,
    marks_of,
    parse_path,
    path_similarity,
    selector,
    step_of,
)
from wcproject.wrappers.learnt.shapes import all_masked, kind, similarity
from wcproject.wrappers.tree import Element, NodeTree

LEAF, ELEMENT = "#text", "#element"
"""What a value is read from. Any other source is the name of an attribute."""

_BEFORE, _AFTER = (2.0, 1.0, 0.6, 0.3), (1.5, 0.8, 0.5, 0.3)
_SAMPLE_SIZE = 200


class Place(NamedTuple):
    elem: Element
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Cue:
    path: ElementPath
    sample: str
    ordinal: int = 0
    """The leaf's index among its element's own leaves."""
    label: str = ""
    sure: bool = False
    """Whether markup or a colon marks the label. Otherwise only its position suggests one."""
    column: str = ""
    """The column heading, or else `2/5` for the third of five cells."""
    before: tuple[str, ...] = ()
    """The texts in front of it, nearest first."""
    after: tuple[str, ...] = ()
    flanks: str = ""
    """The tags around the leaves on either side."""
    in_title: bool = False


class PageCues:
    """The cues of a page or of one row, computed on demand and cached."""

    def __init__(self, tree: NodeTree, page: "PageCues | None" = None) -> None:
        self.tree = tree
        self._page = page
        self.columns: Columns = page.columns if page else Columns()
        self._paths: dict[Element | None, str] = {None: ""}
        self._marked: dict[str, list[LexborNode]] = {}
        self._cues: dict[Place, Cue] = {}
        self._places: dict[str, list[Place]] = {}

    @property
    def is_row(self) -> bool:
        return self._page is not None

    @property
    def page(self) -> "PageCues":
        return self._page or self

    @cached_property
    def texts(self) -> list[str]:
        return all_masked([leaf.text for leaf in self.tree.leaves])

    @cached_property
    def by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, text in enumerate(self.texts):
            found[text].append(index)
        return dict(found)

    @cached_property
    def plain_texts(self) -> set[str]:
        return {plain(leaf.text) for leaf in self.tree.leaves if len(leaf.text) < 60}

    @cached_property
    def marks(self) -> list[tuple[str, ...]]:
        """The marks (classes, ids and names) of each element."""
        return [marks_of(elem.node) for elem in self.tree.elements]

    def marked(self, mark: str) -> list[LexborNode]:
        """The nodes with `mark`. Lexbor narrows them down, far faster than reading them all."""
        if mark not in self._marked:
            nodes = (node for root in self.tree.roots for node in root.node.css(selector(mark)))
            self._marked[mark] = [*{n.mem_id: n for n in nodes if mark in marks_of(n)}.values()]
        return self._marked[mark]

    @cached_property
    def by_node(self) -> dict[int, Element]:
        return {elem.node.mem_id: elem for elem in self.tree.elements}

    def at(self, path: ElementPath) -> Element | None:
        """Return the element with exactly this path, marks included."""
        level, elem = self.tree.roots, None
        for tag, index in zip(path.tags, path.indexes, strict=True):
            elem = next(islice((each for each in level if each.tag == tag), index, None), None)
            if elem is None:
                return None
            level = elem.children
        return elem if elem and self.path(elem) == path else None

    def leaf(self, index: int) -> Place:
        leaf = self.tree.leaves[index]
        return Place(leaf.elem, index, index + 1, leaf.text)

    def places(self, source: str) -> list[Place]:
        if source not in self._places:
            self._places[source] = self._list_places(source)
        return self._places[source]

    def _list_places(self, source: str) -> list[Place]:
        tree = self.tree
        if source == LEAF:
            return list(map(self.leaf, range(len(tree.leaves))))
        if source == ELEMENT:  # Only the start of the text, or nesting would cost its square.
            texts = (
                tree.text(elem.start, min(elem.end, elem.start + 12)) for elem in tree.elements
            )
        else:
            texts = (tree.attribute(elem, source) for elem in tree.elements)
        pairs = zip(tree.elements, texts, strict=True)
        return [Place(elem, elem.start, elem.end, text) for elem, text in pairs if text]

    def path(self, elem: Element) -> ElementPath:
        unknown = []
        above: Element | None = elem
        while above and above not in self._paths:
            unknown.append(above)
            above = above.parent
        for each in reversed(unknown):
            step = step_of(each, marks_of(each.node))
            self._paths[each] = f"{self._paths[each.parent]}/{step}"
        return parse_path(self._paths[elem][1:])

    def column(self, elem: Element) -> tuple[str, list[str]]:
        """The column of the cell around `elem`, and the headings of its table."""
        cell = next((each for each in elem.lineage() if each.tag in ("td", "th")), None)
        if cell is None or cell.parent is None:
            return "", []
        heading, headings = self.columns.of(cell)
        if not heading and self.is_row:
            return f"{cell.position}/{len(cell.parent.children)}", headings
        return heading, headings

    def cue(self, place: Place) -> Cue:
        if place not in self._cues:
            elem, start, end, text = place
            leaves = self.tree.leaves
            sides = (leaves[n].elem.tag if 0 <= n < len(leaves) else "-" for n in (start - 1, end))
            self._cues[place] = Cue(
                self.path(elem),
                text[:_SAMPLE_SIZE],
                sum(leaf.elem is elem for leaf in leaves[max(elem.start, start - 20) : start]),
                *label_before(self.tree, start),
                self.column(elem)[0],
                tuple(reversed(self.texts[max(start - len(_BEFORE), 0) : start])),
                tuple(self.texts[end : end + len(_AFTER)]),
                " ".join(sides),
                self._echoes_title(text),
            )
        return self._cues[place]

    def _echoes_title(self, text: str) -> bool:
        title = self.tree.title
        words = [word for word in text[:_SAMPLE_SIZE].split() if len(word) > 1] if title else []
        return 2 * sum(len(word) for word in words if word in title) > max(sum(map(len, words)), 4)


class Similarity(NamedTuple):
    total: float
    tags: float
    marks: float
    indexes: float
    named: float
    """Agreement of the label or the column heading."""
    context: float
    shape: float


def compare(known: Cue, seen: Cue, cues: PageCues) -> Similarity:
    """Score a place on the page (`seen`) against one in the example (`known`)."""
    tags, marks, indexes = path_similarity(known.path, seen.path)
    label = agreement(known.label, seen.label)
    column = agreement(known.column, seen.column)
    context = _context(known.before, seen.before, _BEFORE, cues) + _context(
        known.after, seen.after, _AFTER, cues
    )
    shape = similarity(known.sample, seen.sample)
    total = (
        3.0 * tags
        + 4.0 * marks
        + 1.5 * indexes
        + 4.5 * label
        + 3.0 * column
        + context
        + 2.0 * shape
        + 0.5 * (known.ordinal == seen.ordinal)
        + 0.5 * (known.flanks == seen.flanks)
        + 0.5 * (known.label == seen.label)
        + 1.0 * (known.path.heading == seen.path.heading != "")
        + 1.5 * (known.in_title and seen.in_title)
        + 1.0 * (known.sample == seen.sample and kind(known.sample) != "n")
    )
    return Similarity(total, tags, marks, indexes, max(label, column), context, shape)


def _context(
    known: tuple[str, ...], seen: tuple[str, ...], weights: tuple[float, ...], cues: PageCues
) -> float:
    """Score shared neighbouring texts. One that is frequent on the page counts for less."""
    score = 0.0
    for distance, text in enumerate(known[: len(weights)]):
        if text in seen:
            moved = seen[distance : distance + 1] != (text,)
            weight = weights[distance] / (1 + moved)
            score += weight / len(cues.by_text[text]) ** 0.4 / (1 + (kind(text) in "pn"))
    return score
