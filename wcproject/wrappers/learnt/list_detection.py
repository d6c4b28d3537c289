"""Detect whether an example is one row of a list, and which element is the row."""

from collections import Counter
from collections.abc import Iterator, Sized
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise

from wcproject.wrappers.learnt.cues import LEAF, PageCues
from wcproject.wrappers.learnt.labels import plain
from wcproject.wrappers.learnt.locators import Field
from wcproject.wrappers.learnt.model import Learnt
from wcproject.wrappers.learnt.occurrences import occurrences, prior_score
from wcproject.wrappers.learnt.rows import RowCue, RowStructure, row_cues
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.learnt.training import TrainingSample, train_field
from wcproject.wrappers.records import Value
from wcproject.wrappers.tree import INLINE, Element, common_ancestor, enclosing

_STARTS_TRIED = 4
_LEVELS_TRIED = 10
_ROWS_COUNTED = 60
_LONGEST_RECORD = 8


@dataclass(frozen=True)
class DetectedList:
    cue: RowCue
    sample: TrainingSample
    """The example's row."""
    labels: frozenset[str]
    """The labels that the rows have in common."""
    size: int = 0

    def without_row_labels(self, field: Field) -> Field:
        """Forget each label that was only the text of this one row."""
        locators = list(field.locators)
        for at, locator in enumerate(locators):
            if locator.cue.label not in self.labels:
                locators[at] = replace(locator, cue=replace(locator.cue, label="", sure=False))
        return Field(field.name, tuple(locators))


def detect_list(sample: TrainingSample, *, force: bool) -> DetectedList | None:
    """The list that the example is a row of. With `force`, any repetition will do."""
    cues = sample.cues
    given = sum(map(bool, sample.fields.values()))
    elements = [
        _likely_elements(name, value, cues, share=0.0 if force or given > 1 else 0.7)
        for name, value in sample.fields.items()
        if value
    ]
    if not force and _is_subject(elements):
        return None
    best = None
    for group in _groups(elements):
        for row, tails in _rows_around(group, cues):
            detected = _try(sample, row, tails, force=force)
            # Of two levels with the same records, the outer is the whole row.
            if detected and (best is None or detected.size >= best.size):
                best = detected
    return best


def _likely_elements(
    name: str, value: str | list[str], cues: PageCues, share: float
) -> list[Element]:
    """A value alone is in a list only if that is its best place, not just a mention in a menu."""
    scored = [(prior_score(name, each, cues), each) for each in occurrences(cues, value)[:200]]
    best = max(score for score, _ in scored)
    return [each.place.elem for score, each in scored if score >= share * best]


def _is_subject(elements: list[list[Element]]) -> bool:
    """Whether a value is the page's one main heading."""
    for elem in (elem for each in elements for elem in each):
        heading = next((each for each in islice(elem.lineage(), 3) if each.tag == "h1"), None)
        if heading and heading.node.parser.css("h1")[2:] == []:
            return True
    return False


def _groups(elements: list[list[Element]]) -> list[list[Element]]:
    """Ways to pick a place for every field, the closest together first."""

    def depth(first: Element, second: Element) -> int:
        shared = common_ancestor(first, second)
        return shared.depth if shared else 0

    groups = [
        [max(each, key=partial(depth, start)) for each in elements]
        for start in min(elements, key=len)[:50]
    ]
    groups.sort(key=lambda group: enclosing(group).stop - enclosing(group).order)
    return groups[:_STARTS_TRIED]


def _rows_around(group: list[Element], cues: PageCues) -> Iterator[tuple[Element, list[Element]]]:
    """The elements that could be the row, each with the siblings that would complete it."""
    ancestor = enclosing(group)
    parts = [child for child in ancestor.children if any(map(child.holds, group))]
    spread = parts[-1].position - parts[0].position if parts else 0
    if 0 < spread < _LONGEST_RECORD and ancestor.tag != "tr":
        yield parts[0], ancestor.children[parts[0].position + 1 : parts[-1].position + 1]
    for elem in islice(ancestor.lineage(), _LEVELS_TRIED):
        if elem.tag not in ("html", "head", "body", "tbody"):
            yield elem, _interleaved(elem, cues)


def _interleaved(elem: Element, cues: PageCues) -> list[Element]:
    """The siblings after `elem`, if its kind recurs at a fixed step with others in between."""
    siblings = elem.parent.children if elem.parent else []
    step, structure = 0, RowStructure.of(elem, cues)
    near = siblings[
        max(elem.position - 4 * _LONGEST_RECORD, 0) : elem.position + 4 * _LONGEST_RECORD
    ]
    alike = [each.position for each in near if RowStructure.of(each, cues).tags == structure.tags]
    if len(alike) > 2 and len(steps := {b - a for a, b in pairwise(alike)}) == 1:
        step = steps.pop()
    tails = siblings[elem.position + 1 : elem.position + min(step, _LONGEST_RECORD)]
    # Without a link or a heading it may be a value under a label.
    titled = "a" in structure.tags or elem.tag[1:].isdigit()
    return tails if titled and any(tail.end > tail.start for tail in tails) else []


def _try(
    page: TrainingSample, row: Element, tails: list[Element], *, force: bool
) -> DetectedList | None:
    cues = page.cues
    cue = RowCue(
        cues.path(row), RowStructure.of(row, cues), tuple(RowStructure.of(t, cues) for t in tails)
    )
    peers = list(islice(cue.rows(row, cues), _ROWS_COUNTED))
    # A board with one post so far is still a list.
    headed = row.tag == "tr" and len(cues.columns.of(row.children[0])[1]) > 2 and not tails
    if not (headed or _repeats(row, peers, tails, force=force)):
        return None
    if not force and _is_in_a_sentence(row, cues):
        return None
    sample = TrainingSample(row_cues([row, *tails], cues), page.fields)
    others = [row_cues(elements, cues) for elements, _ in peers if elements[0] is not row][:12]
    labels = [{each.cue(place).label for place in each.places(LEAF)} for each in others]
    common = {label for each in labels for label in each if sum(label in o for o in labels) > 1}
    shared = frozenset(common if labels[1:] else set().union(*labels))
    detected = DetectedList(cue, sample, shared)
    fields = [train_field(name, [sample]) for name, value in page.fields.items() if value]
    if not all(field.locators for field in fields):
        return None
    labelled = not force and any(_names_one_value(field, detected, row) for field in fields)
    if labelled and not fields[1:]:
        return None
    settled = tuple(map(detected.without_row_labels, fields))
    rows = list(islice(Learnt(settled).rows_like(cue, row, cues), 20 * _ROWS_COUNTED))
    # In "Authors: Title. Year" the authors look like a label, but every row has every field.
    if labelled and sum(all(r.values()) for _, r in rows) < max(3, 0.75 * len(peers)):
        return None
    full = [r for _, r in rows if 2 * sum(v is not None for v in r.values()) > len(r) - force]
    if not force and len({repr(each) for each in full}) < 2 - (headed and not peers[1:]):
        return None
    if not (force or fields[1:]) and not _alike([each[fields[0].name] for each in full], peers):
        return None
    return replace(detected, size=len(rows))


def _alike(values: list[Value], peers: Sized) -> bool:
    """Whether nearly every row has the one field, and its values are of one kind."""
    kinds = Counter(kind(str(value)) == "n" for value in values)
    return max(kinds.values()) >= 0.75 * max(len(peers), len(values))


def _repeats(
    row: Element, peers: list[tuple[list[Element], float]], tails: list[Element], *, force: bool
) -> bool:
    beside = [like for (elem, *_), like in peers if elem.parent is row.parent and elem is not row]
    if row.tag in INLINE or row.tag in ("td", "th", "p", "dd"):
        # Mostly the parts of a record. They are records only if there is nothing else beside them.
        filled = [b for b in row.parent.children if b.end > b.start] if row.parent else []
        uniform = sum(like >= 0.85 for like in beside) >= 0.7 * min(len(filled), _ROWS_COUNTED) - 1
        plain_cell = row.tag in ("td", "th") and row.end - row.start < 2
        uniform = uniform or (force and max(beside, default=0) >= 0.95)
        if not tails and (plain_cell or not uniform or len(beside) < 2 - force):
            return False
    if force:
        return bool(beside) or row.tag in ("tr", "li", "article")
    if row.end - row.start < 2 and not tails:
        return sum(like >= 0.8 for like in beside) >= 2
    return any(like >= 0.8 for like in beside) or sum(like >= 0.6 for like in beside) >= 2


def _is_in_a_sentence(row: Element, cues: PageCues) -> bool:
    """Whether words run between this element and its fellows, as between the links of a text."""
    block = row.parent
    if row.tag not in INLINE or not block or any(each.tag == "br" for each in block.children):
        return False
    leaves = cues.tree.leaves[block.start : block.end]
    return sum(leaf.elem is block and kind(leaf.text) in "wm" for leaf in leaves) > 1


def _names_one_value(field: Field, detected: DetectedList, row: Element) -> bool:
    """Whether this is a table of properties, where each row has a label of its own."""
    locator = field.locators[0]
    values = {plain("".join(value)) for value in detected.sample.fields.values() if value}
    label = locator.cue.label
    if row.tag == "tr" and len(row.children) > 2 and "/" not in locator.cue.column:
        return False
    if not label and len(row.children) == 2 and locator.cue.before:
        label = _bare_label(detected.sample.cues)
    return bool(label) and label not in detected.labels and label not in values


def _bare_label(row: PageCues) -> str:
    first = row.tree.leaves[0]
    wordy = any(map(str.isalpha, first.text)) and not any(
        elem.tag == "a" or elem.tag[1:].isdigit() for elem in first.elem.lineage()
    )
    return plain(first.text) if wordy and len(first.text) <= 40 else ""
