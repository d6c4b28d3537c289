"""Decide whether an example is one row of a list, and which element is the row."""

from collections import Counter
from collections.abc import Iterator, Sized
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from wcproject.wrappers.learnt.cues import LEAF, PageCues
from wcproject.wrappers.learnt.labels import plain
from wcproject.wrappers.learnt.locators import Field, Locator
from wcproject.wrappers.learnt.model import Learnt
from wcproject.wrappers.learnt.occurrences import occurrences, promise
from wcproject.wrappers.learnt.rows import Build, RowCue, row_cues
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.learnt.training import Lesson, train_field
from wcproject.wrappers.records import Value
from wcproject.wrappers.tree import INLINE, Box, common_ancestor

_STARTS_TRIED = 4
_LEVELS_TRIED = 10
_ROWS_COUNTED = 60
_LONGEST_RECORD = 8


@dataclass(frozen=True)
class DetectedList:
    cue: RowCue
    lesson: Lesson
    """The example's row."""
    labels: frozenset[str]
    """The labels that the rows have in common."""
    size: int

    def settle(self, locator: Locator) -> Locator:
        """Forget a label that was only the text of this one row."""
        if locator.cue.label in self.labels:
            return locator
        return replace(locator, cue=replace(locator.cue, label="", sure=False))


def detect_list(lesson: Lesson, *, insist: bool) -> DetectedList | None:
    """The list that the example is a row of. With `insist`, any repetition will do."""
    cues = lesson.survey
    given = sum(map(bool, lesson.fields.values()))
    boxes = [
        _likely_boxes(name, value, cues, share=0.0 if insist or given > 1 else 0.7)
        for name, value in lesson.fields.items()
        if value
    ]
    if not insist and _is_subject(boxes):
        return None
    best = None
    for group in _groups(boxes):
        for row, tails in _rows_around(group, cues):
            detected = _try(lesson, row, tails, insist=insist)
            # Of two levels with the same records, the outer is the whole row.
            if detected and (best is None or detected.size >= best.size):
                best = detected
    return best


def _likely_boxes(name: str, value: str | list[str], cues: PageCues, share: float) -> list[Box]:
    """A value alone is in a list only if that is its best place, not just a mention in a menu."""
    scored = [(promise(name, each, cues), each) for each in occurrences(cues, value)[:200]]
    best = max(score for score, _ in scored)
    return [each.place.box for score, each in scored if score >= share * best]


def _is_subject(boxes: list[list[Box]]) -> bool:
    """Whether a value is the page's one main heading."""
    for box in (box for each in boxes for box in each):
        heading = next((each for each in islice(box.lineage(), 3) if each.tag == "h1"), None)
        if heading and heading.node.parser.css("h1")[2:] == []:
            return True
    return False


def _groups(boxes: list[list[Box]]) -> list[list[Box]]:
    """Ways to pick a place for every field, the closest together first."""

    def depth(first: Box, second: Box) -> int:
        shared = common_ancestor(first, second)
        return shared.depth if shared else 0

    groups = [
        [max(each, key=lambda box, start=start: depth(start, box)) for each in boxes]  # type: ignore[misc]
        for start in min(boxes, key=len)[:50]
    ]
    return sorted(groups, key=lambda group: _meeting(group).stop - _meeting(group).order)[
        :_STARTS_TRIED
    ]


def _meeting(group: list[Box]) -> Box:
    return next(box for box in group[0].lineage() if all(map(box.holds, group)))


def _rows_around(group: list[Box], cues: PageCues) -> Iterator[tuple[Box, list[Box]]]:
    """The elements that could be the row, each with the siblings that would complete it."""
    meeting = _meeting(group)
    parts = [child for child in meeting.children if any(map(child.holds, group))]
    spread = parts[-1].position - parts[0].position if parts else 0
    if 0 < spread < _LONGEST_RECORD and meeting.tag != "tr":
        yield parts[0], meeting.children[parts[0].position + 1 : parts[-1].position + 1]
    for box in islice(meeting.lineage(), _LEVELS_TRIED):
        if box.tag not in ("html", "head", "body", "tbody"):
            yield box, _interleaved(box, cues)


def _interleaved(box: Box, cues: PageCues) -> list[Box]:
    """The siblings after `box`, if its kind recurs at a fixed step with others in between."""
    siblings = box.parent.children if box.parent else []
    step, build = 0, Build.of(box, cues)
    near = siblings[max(box.position - 4 * _LONGEST_RECORD, 0) : box.position + 4 * _LONGEST_RECORD]
    alike = [each.position for each in near if Build.of(each, cues).tags == build.tags]
    if len(alike) > 2 and len(steps := {b - a for a, b in pairwise(alike)}) == 1:
        step = steps.pop()
    tails = siblings[box.position + 1 : box.position + min(step, _LONGEST_RECORD)]
    titled = "a" in build.tags or box.tag[1:].isdigit()  # Else it may be a value under a label.
    return tails if titled and any(tail.end > tail.start for tail in tails) else []


def _try(page: Lesson, row: Box, tails: list[Box], *, insist: bool) -> DetectedList | None:
    cues = page.survey
    cue = RowCue(cues.route(row), Build.of(row, cues), tuple(Build.of(t, cues) for t in tails))
    peers = list(islice(cue.rows(row, cues), _ROWS_COUNTED))
    # A board with one post so far is still a list.
    headed = row.tag == "tr" and len(cues.columns.of(row.children[0])[1]) > 2 and not tails
    if not (headed or _repeats(row, peers, tails, insist=insist)):
        return None
    if not insist and _is_in_a_sentence(row, cues):
        return None
    lesson = Lesson(row_cues([row, *tails], cues), page.fields)
    others = [row_cues(boxes, cues) for boxes, _ in peers if boxes[0] is not row][:12]
    labels = [{each.cue(place).label for place in each.places(LEAF)} for each in others]
    common = {label for each in labels for label in each if sum(label in o for o in labels) > 1}
    detected = DetectedList(
        cue, lesson, frozenset(common if labels[1:] else set().union(*labels)), 0
    )
    fields = [train_field(name, [lesson]) for name, value in page.fields.items() if value]
    if not all(field.spots for field in fields):
        return None
    labelled = not insist and any(_names_one_value(field, detected, row) for field in fields)
    if labelled and not fields[1:]:
        return None
    settled = tuple(Field(f.name, tuple(map(detected.settle, f.spots))) for f in fields)
    rows = list(islice(Learnt(settled).rows_like(cue, row, cues), 20 * _ROWS_COUNTED))
    # In "Authors: Title. Year" the authors look like a label, but every row has every field.
    if labelled and sum(all(r.values()) for _, r in rows) < max(3, 0.75 * len(peers)):
        return None
    full = [r for _, r in rows if 2 * sum(v is not None for v in r.values()) > len(r) - insist]
    if not insist and len({repr(each) for each in full}) < 2 - (headed and not peers[1:]):
        return None
    if not (insist or fields[1:]) and not _alike([each[fields[0].name] for each in full], peers):
        return None
    return replace(detected, size=len(rows))


def _alike(values: list[Value], peers: Sized) -> bool:
    """Whether nearly every row has the one field, and its values are of one kind."""
    kinds = Counter(kind(str(value)) == "n" for value in values)
    return max(kinds.values()) >= 0.75 * max(len(peers), len(values))


def _repeats(
    row: Box, peers: list[tuple[list[Box], float]], tails: list[Box], *, insist: bool
) -> bool:
    beside = [like for (box, *_), like in peers if box.parent is row.parent and box is not row]
    if row.tag in INLINE or row.tag in ("td", "th", "p", "dd"):
        # Mostly the parts of a record. They are records only if there is nothing else beside them.
        filled = [b for b in row.parent.children if b.end > b.start] if row.parent else []
        uniform = sum(like >= 0.85 for like in beside) >= 0.7 * min(len(filled), _ROWS_COUNTED) - 1
        plain_cell = row.tag in ("td", "th") and row.end - row.start < 2
        uniform = uniform or (insist and max(beside, default=0) >= 0.95)
        if not tails and (plain_cell or not uniform or len(beside) < 2 - insist):
            return False
    if insist:
        return bool(beside) or row.tag in ("tr", "li", "article")
    if row.end - row.start < 2 and not tails:
        return sum(like >= 0.8 for like in beside) >= 2
    return any(like >= 0.8 for like in beside) or sum(like >= 0.6 for like in beside) >= 2


def _is_in_a_sentence(row: Box, cues: PageCues) -> bool:
    """Whether words run between this element and its fellows, as between the links of a text."""
    block = row.parent
    if row.tag not in INLINE or not block or any(each.tag == "br" for each in block.children):
        return False
    leaves = cues.outline.leaves[block.start : block.end]
    return sum(leaf.box is block and kind(leaf.text) in "wm" for leaf in leaves) > 1


def _names_one_value(field: Field, detected: DetectedList, row: Box) -> bool:
    """Whether this is a table of properties, where each row has a label of its own."""
    locator = field.spots[0]
    values = {plain("".join(value)) for value in detected.lesson.fields.values() if value}
    label = locator.cue.label
    if row.tag == "tr" and len(row.children) > 2 and "/" not in locator.cue.column:
        return False
    if not label and len(row.children) == 2 and locator.cue.before:
        label = _bare_label(detected.lesson.survey)
    return bool(label) and label not in detected.labels and label not in values


def _bare_label(row: PageCues) -> str:
    first = row.outline.leaves[0]
    wordy = any(map(str.isalpha, first.text)) and not any(
        box.tag == "a" or box.tag[1:].isdigit() for box in first.box.lineage()
    )
    return plain(first.text) if wordy and len(first.text) <= 40 else ""


find_listing = detect_list
