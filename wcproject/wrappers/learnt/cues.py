"""Everything that tells one place on a page from the others, and how alike two places are."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wcproject.wrappers.learnt.labels import Columns, agreement, label_before, plain
from wcproject.wrappers.learnt.paths import ElementPath, kinship, marks_of, route, selector, step_of
from wcproject.wrappers.learnt.shapes import all_masked, kind, likeness
from wcproject.wrappers.tree import Box, NodeTree

LEAF, ELEMENT = "#text", "#element"
"""What a value is read from. Any other source is the name of an attribute."""

_BEFORE, _AFTER = (2.0, 1.0, 0.6, 0.3), (1.5, 0.8, 0.5, 0.3)
_SAMPLE_SIZE = 200


class Place(NamedTuple):
    box: Box
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Cue:
    route: ElementPath
    sample: str
    ordinal: int = 0
    """Which of its element's leaves it is."""
    label: str = ""
    sure: bool = False
    """Whether the label is marked as one. Otherwise it only stands where labels do."""
    column: str = ""
    """The heading above it, or else `2/5` for the third of five cells."""
    before: tuple[str, ...] = ()
    """The texts in front of it, nearest first."""
    after: tuple[str, ...] = ()
    flanks: str = ""
    """The tags around the leaves on either side."""
    in_title: bool = False


class PageCues:
    """A page or one row of it, with what has been worked out about its places so far."""

    def __init__(self, outline: NodeTree, page: "PageCues | None" = None) -> None:
        self.outline = outline
        self._page = page
        self.columns: Columns = page.columns if page else Columns()
        self._routes: dict[Box | None, str] = {None: ""}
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
        return all_masked([leaf.text for leaf in self.outline.leaves])

    @cached_property
    def by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, text in enumerate(self.texts):
            found[text].append(index)
        return dict(found)

    @cached_property
    def plain_texts(self) -> set[str]:
        return {plain(leaf.text) for leaf in self.outline.leaves if len(leaf.text) < 60}

    @cached_property
    def marks(self) -> list[tuple[str, ...]]:
        """Of each box."""
        return [marks_of(box.node) for box in self.outline.boxes]

    def marked(self, mark: str) -> list[LexborNode]:
        """The nodes with `mark`. Lexbor narrows them down, far faster than reading them all."""
        if mark not in self._marked:
            nodes = (node for root in self.outline.roots for node in root.node.css(selector(mark)))
            self._marked[mark] = [*{n.mem_id: n for n in nodes if mark in marks_of(n)}.values()]
        return self._marked[mark]

    def box_of(self, node: LexborNode) -> Box | None:
        ids = set()
        above: LexborNode | None = node
        while above:
            ids.add(above.mem_id)
            above = above.parent
        level = self.outline.roots
        while box := next((each for each in level if each.node.mem_id in ids), None):
            if box.node.mem_id == node.mem_id:
                return box
            level = box.children
        return None

    def at(self, way: ElementPath) -> Box | None:
        """The element at the end of this very route, marks and all."""
        level, box = self.outline.roots, None
        for tag, index in zip(way.tags, way.indexes, strict=True):
            box = next(islice((each for each in level if each.tag == tag), index, None), None)
            if box is None:
                return None
            level = box.children
        return box if box and self.route(box) == way else None

    def leaf(self, index: int) -> Place:
        leaf = self.outline.leaves[index]
        return Place(leaf.box, index, index + 1, leaf.text)

    def places(self, source: str) -> list[Place]:
        if source not in self._places:
            self._places[source] = self._list_places(source)
        return self._places[source]

    def _list_places(self, source: str) -> list[Place]:
        outline = self.outline
        if source == LEAF:
            return list(map(self.leaf, range(len(outline.leaves))))
        if source == ELEMENT:  # Only the start of the text, or nesting would cost its square.
            texts = (outline.text(box.start, min(box.end, box.start + 12)) for box in outline.boxes)
        else:
            texts = (outline.attribute(box, source) for box in outline.boxes)
        pairs = zip(outline.boxes, texts, strict=True)
        return [Place(box, box.start, box.end, text) for box, text in pairs if text]

    def route(self, box: Box) -> ElementPath:
        unknown = []
        above: Box | None = box
        while above and above not in self._routes:
            unknown.append(above)
            above = above.parent
        for each in reversed(unknown):
            step = step_of(each, marks_of(each.node))
            self._routes[each] = f"{self._routes[each.parent]}/{step}"
        return route(self._routes[box][1:])

    def column(self, box: Box) -> tuple[str, list[str]]:
        """The column of the cell around `box`, and the headings of its table."""
        cell = next((each for each in box.lineage() if each.tag in ("td", "th")), None)
        if cell is None or cell.parent is None:
            return "", []
        heading, headings = self.columns.of(cell)
        if not heading and self.is_row:
            return f"{cell.position}/{len(cell.parent.children)}", headings
        return heading, headings

    def cue(self, place: Place) -> Cue:
        if place not in self._cues:
            box, start, end, text = place
            leaves = self.outline.leaves
            sides = (leaves[n].box.tag if 0 <= n < len(leaves) else "-" for n in (start - 1, end))
            self._cues[place] = Cue(
                self.route(box),
                text[:_SAMPLE_SIZE],
                sum(leaf.box is box for leaf in leaves[max(box.start, start - 20) : start]),
                *label_before(self.outline, start),
                self.column(box)[0],
                tuple(reversed(self.texts[max(start - len(_BEFORE), 0) : start])),
                tuple(self.texts[end : end + len(_AFTER)]),
                " ".join(sides),
                self._echoes_title(text),
            )
        return self._cues[place]

    def _echoes_title(self, text: str) -> bool:
        title = self.outline.title
        words = [word for word in text[:_SAMPLE_SIZE].split() if len(word) > 1] if title else []
        return 2 * sum(len(word) for word in words if word in title) > max(sum(map(len, words)), 4)


class Likeness(NamedTuple):
    total: float
    tags: float
    marks: float
    indexes: float
    named: float
    """By the label or the column."""
    context: float
    shape: float


def compare(known: Cue, seen: Cue, survey: PageCues) -> Likeness:
    """How much a place of the surveyed page is like one of the example."""
    tags, marks, indexes = kinship(known.route, seen.route)
    label = agreement(known.label, seen.label)
    column = agreement(known.column, seen.column)
    context = _context(known.before, seen.before, _BEFORE, survey) + _context(
        known.after, seen.after, _AFTER, survey
    )
    shape = likeness(known.sample, seen.sample)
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
        + 1.0 * (known.route.heading == seen.route.heading != "")
        + 1.5 * (known.in_title and seen.in_title)
        + 1.0 * (known.sample == seen.sample and kind(known.sample) != "n")
    )
    return Likeness(total, tags, marks, indexes, max(label, column), context, shape)


def _context(
    known: tuple[str, ...], seen: tuple[str, ...], weights: tuple[float, ...], survey: PageCues
) -> float:
    """Neighbours in common. A text that is all over the page says little about the place."""
    score = 0.0
    for distance, text in enumerate(known[: len(weights)]):
        if text in seen:
            moved = seen[distance : distance + 1] != (text,)
            weight = weights[distance] / (1 + moved)
            score += weight / len(survey.by_text[text]) ** 0.4 / (1 + (kind(text) in "pn"))
    return score
