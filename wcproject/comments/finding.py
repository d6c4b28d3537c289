"""Find the comments in a page's markup: repeated records below the post, each with a stamp."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.comments.entries import Entry, Section
from wcproject.comments.fields import Record, agree_on_names, rank_places
from wcproject.comments.names import Role, roles_of, signature_of, step_of
from wcproject.comments.outline import Label, Outline
from wcproject.comments.records import Mark, height_of, records_of
from wcproject.comments.stamps import beside_date, has_clock
from wcproject.comments.wordings import is_control, is_placeholder
from wcproject.pages.dom import lineage
from wcproject.pages.members import is_member_link

Body = Sequence[tuple[LexborNode, int]]
"""The elements that seem to hold the post's text, each with its number of characters."""

_LABEL_REACH = 60
"""Pieces of text from a heading to the first comment. A form to write in may stand between."""
_SOME_TEXT = 40
_LONGEST_RULES = 1500
"""Characters. More text above a list of unsigned messages is an article, and no forum's rules."""
_MESSAGE_HEIGHT = 10


@dataclass(frozen=True, slots=True)
class Shape:
    """How a site marks up a comment. With it, a lone comment is found wherever several were."""

    stamp: str
    """The signature of the element that holds the time."""
    height: int
    """How far above that the comment's own element is."""
    text: str
    """The signature of the element that holds the text."""


@dataclass(frozen=True, slots=True)
class Shown:
    """A comment in the page."""

    record: Record
    entry: Entry
    text_nodes: list[LexborNode]
    is_named: bool
    """Whether the markup calls it a comment, and not just a message."""


@dataclass(slots=True)
class Found:
    outline: Outline
    shown: list[Shown] = field(default_factory=list)
    opening: Shown | None = None
    """The first message of a forum's thread, which is the post."""
    shapes: list[Shape] = field(default_factory=list)
    """Those of the lists that had several comments."""

    def section(self) -> Section:
        section = Section([each.entry for each in self.shown], self._stated())
        section.unread = self._unread() if section.entries or section.stated else 0
        return section

    def _stated(self) -> int | None:
        outline = self.outline
        first = self.shown[0].record.mark.index if self.shown else len(outline.texts)
        inside = {node.mem_id for each in self.shown for node in each.record.nodes}
        counts = [
            label
            for label in outline.labels
            if label.count is not None and label.index > outline.headline
            if inside.isdisjoint(n.mem_id for n in lineage(outline.holders[label.index]))
            if not outline.is_of_other_post(label)
        ]
        if not self.shown:  # Differing counts are those of a list of posts.
            return counts[0].count if len({label.count for label in counts}) == 1 else None
        above = [label for label in counts if label.index < first]
        return above[-1].count if above else counts[0].count if len(counts) == 1 else None

    def _unread(self) -> int:
        """Count the places that hold no stamp: deleted and secret comments, and pingbacks."""
        outline, marks = self.outline, [each.record.mark for each in self.shown]
        taken = {node.mem_id for mark in marks for node in mark.lineage}
        taken |= {node.mem_id for each in self.shown for node in each.record.nodes}
        if self.opening:
            taken |= {node.mem_id for node in self.opening.record.nodes}
        taken |= {n.mem_id for e in outline.labels for n in lineage(outline.holders[e.index])}
        inside = {node.mem_id for each in self.shown for node in each.record.nodes}
        tops = [each.record.nodes[0] for each in self.shown if len(each.record.nodes) == 1]
        lists = {top.parent.mem_id: (top.parent, top) for top in tops if top.parent}
        beside = {
            node.mem_id
            for parent, top in lists.values()
            for node in parent.iter()
            if node.mem_id not in taken and node.tag == top.tag and node.text(strip=True)
            if top.tag == "li" or step_of(node) == step_of(top)
            if not (node.css_first("textarea") or is_control(node.text(strip=True)))
        }
        known = beside | inside
        start = marks[0].index - _LABEL_REACH if marks else outline.headline
        return len(beside) + sum(
            known.isdisjoint(node.mem_id for node in lineage(outline.holders[at]))
            for at in range(max(start, 0), len(outline.texts))
            if len(outline.texts[at]) > 6 and is_placeholder(outline.texts[at])
        )


def find(
    outline: Outline, body: Body, shapes: Iterable[Shape] = (), *, later: bool = False
) -> Found:
    """Return the page's comments. A `later` page of them has no post of its own."""
    search = _Search(outline, body, {shape.stamp: shape for shape in shapes}, later)
    search.take(search.likely_stamps())
    if not search.found.shown and (shapes or any(label.count != 0 for label in outline.labels)):
        search.take(outline.names(), undated=True)
    found = search.found
    found.shown.sort(key=lambda each: each.record.mark.index)
    _mark_copies(found.shown)
    if found.shown and not later and search.opens_thread(found.shown[0]):
        found.opening = found.shown.pop(0)
    return found


def _mark_copies(shown: list[Shown]) -> None:
    """A first list whose comments stand again in a later one is a box of the best, by any name."""
    box = shown[0].record.nodes[0].parent if shown else None
    if box is None:
        return
    is_inside = [any(n.mem_id == box.mem_id for n in each.record.mark.lineage) for each in shown]
    later = {e.entry.identity for e, inside in zip(shown, is_inside, strict=True) if not inside}
    for at, each in enumerate(shown):
        if is_inside[at] and each.entry.identity in later:
            shown[at] = replace(each, entry=replace(each.entry, is_best=True))


class _Search:
    def __init__(self, outline: Outline, body: Body, shapes: dict[str, Shape], later: bool) -> None:
        self._outline, self._body, self._shapes, self._later = outline, body, shapes, later
        self._is_fragment = later and outline.headline < 0
        self.found = Found(outline)
        self._records: set[int] = set()
        self._links_to_member: dict[int, bool] = {}
        self._may_head: dict[int, bool] = {}

    def likely_stamps(self) -> list[Mark]:
        """Return the stamps, without the groups that nothing would announce as comments.

        On most pages that is all of them, so no date has to be read.
        """
        groups: dict[tuple[str, int], dict[int, LexborNode]] = defaultdict(dict)
        for at, holder in self._outline.possible_stamps:
            if key := self._group_of(holder):
                groups[key][at] = holder
        likely = {
            at
            for (signature, area), holders in groups.items()
            if max(holders) > self._outline.headline or self._later
            if (area or signature in self._shapes or self._is_fragment)
            or any(map(self._label_above, holders))
            or (len(holders) > 1 and any(map(self._is_message, holders.values())))
            for at in holders
        }
        return list(self._outline.stamps(sorted(likely)))

    def _group_of(self, holder: LexborNode) -> tuple[str, int] | None:
        area, is_elsewhere = self._outline.setting_of(holder)
        return None if is_elsewhere else (signature_of(holder, 1 if area else 3), area)

    def take(self, marks: Sequence[Mark], *, undated: bool = False) -> None:
        """Group the marks that are marked up alike, and keep the groups that are comments."""
        groups: dict[tuple[str, int], list[Mark]] = defaultdict(list)
        for mark in marks:
            if key := self._group_of(mark.lineage[0]):
                groups[key].append(mark)
        groups = {key: _one_a_record(group) for key, group in groups.items()}
        for (signature, area), group in sorted(groups.items(), key=lambda each: _rank(each[1])):
            if group[-1].index > self._outline.headline or self._later:
                self._take_group(signature, area, group, undated)

    def _take_group(self, signature: str, area: int, marks: list[Mark], undated: bool) -> None:
        shape, label = self._shapes.get(signature), self._label_above(marks[0].index)
        is_announced = bool(area or shape or label or self._is_fragment)
        if not is_announced and not (len(marks) > 1 and self._is_message(marks[-1].lineage[0])):
            return
        limits = {area, *(() if len(marks) > 1 else self._outline.around_post)}
        if label:
            limits |= {node.mem_id for node in lineage(self._outline.holders[label.index])}
        height = shape.height if shape and len(marks) == 1 else height_of(marks, limits)
        spans = records_of(marks, height)
        others = {node.mem_id for nodes in spans for node in nodes}
        records = [
            Record(mark, nodes, others)
            for mark, nodes in zip(marks, spans, strict=True)
            if nodes[0].mem_id not in self._records
        ]
        agree_on_names(records)
        ranking = rank_places(records)
        if shape and len(marks) == 1:
            ranking.insert(0, shape.text)
        shown = [_read(record, ranking, bool(area)) for record in records]
        shown = [each for each in shown if not self._overlaps(each)]
        if shown and self._are_comments(shown, bool(shape), label, undated):
            self.found.shown += shown
            self._records |= {each.record.nodes[0].mem_id for each in shown}
            if len(shown) > 1 and ranking:
                self.found.shapes.append(Shape(signature, height, ranking[0]))

    def _overlaps(self, new: Shown) -> bool:
        """Whether it is another reading of a known comment, from a second date in that."""
        if not self.found.shown:
            return False
        around = {node.mem_id for node in new.record.mark.lineage}
        own = {node.mem_id for node in new.record.nodes}
        texts = {node.mem_id for node in new.text_nodes}
        return any(
            not own.isdisjoint(node.mem_id for node in old.record.mark.lineage)
            or (
                old.record.nodes[0].mem_id in around
                and not (new.record.is_signed and new.entry.text)
            )
            or any(node.mem_id in texts or node.mem_id in around for node in old.text_nodes)
            for old in self.found.shown
            if abs(old.record.mark.index - new.record.mark.index) < 4 * _LABEL_REACH
        )

    def _are_comments(
        self, shown: list[Shown], is_learnt: bool, label: Label | None, undated: bool
    ) -> bool:
        def most(values: Iterable[object]) -> bool:
            return 2 * sum(map(bool, values)) > len(shown)

        records = [each.record for each in shown]
        is_signed = most(record.is_signed for record in records)
        has_text = most(each.entry.text for each in shown)
        may_have_subjects = shown[0].is_named and is_signed and has_text
        if not may_have_subjects and most(record.has_title for record in records):
            return False
        if is_learnt:
            return True
        if not any(
            each.text_nodes if each.record.author else each.record.has_prose for each in shown
        ) and not any(map(_shows_picture, records)):
            return False
        if undated:  # Such as the blank that a script fills in, or the writer's profile.
            is_filled = not any("{" in each.entry.author for each in shown)
            return is_signed and is_filled and (len(shown) > 1 or bool(label and label.count))
        if shown[0].is_named:
            return len(shown) > 1 or bool(records[0].author)
        if not most(record.author for record in records):
            return False
        if len(shown) == 1:
            is_below = label is not None and (self._later or self._is_post_above(label.index))
            is_counted = label is not None and label.count == 1
            return (is_signed or is_counted) and (is_below or self._is_fragment)
        return is_signed or (has_text and self._are_unmarked_comments(shown, label))

    def _are_unmarked_comments(self, shown: list[Shown], label: Label | None) -> bool:
        """Tell comments from an article's dated list, where no markup names them or a writer."""
        records, keys = [each.record for each in shown], [each.entry.key for each in shown]
        if 2 * sum(record.author.startswith((",", ".", ";")) for record in records) > len(shown):
            return False  # What stands beside the date is the rest of a sentence.
        is_numbered = all(keys) and 2 * len(set(keys)) > len(keys)
        if not (label or self._is_fragment):
            return is_numbered
        # In a list of posts, each has a count of its own.
        among = range(records[0].mark.index, records[-1].mark.index)
        counts = {each.count for each in self._outline.labels if each.index in among}
        if len(counts - {None, 0}) > 1:
            return False
        if is_numbered or label is None:
            return True
        is_too_few = label.count is not None and 2 * label.count < len(shown)
        is_headed = 2 * sum(record.has_heading for record in records) > len(shown)
        return not (is_too_few or is_headed or self._links_below(label, records[-1].mark.index))

    def _links_below(self, label: Label, index: int) -> bool:
        """Whether a label only links to the comments, at a place below this piece."""
        visible = self._outline.visible
        near = islice(lineage(self._outline.holders[label.index]), 3)
        names = {node.attrs.sget("href").partition("#")[2] for node in near} - {""}
        targets = (node for node in visible.select("[id]") if node.id in names) if names else ()
        return any(visible.start(node) > index for node in targets)

    def _label_above(self, index: int) -> Label | None:
        outline = self._outline
        near = (
            label
            for label in reversed(outline.labels)
            if max(index - _LABEL_REACH, outline.headline) < label.index < index
            if self._heads_comments(label)
        )
        return next(near, None)

    def _heads_comments(self, label: Label) -> bool:
        if label.index not in self._may_head:
            is_void = label.count == 0 or _leads_away(self._outline.holders[label.index])
            self._may_head[label.index] = not (is_void or self._outline.is_of_other_post(label))
        return self._may_head[label.index]

    def _is_post_above(self, index: int) -> bool:
        """Whether a post's text, or at least its date, stands above this piece."""
        outline = self._outline
        is_dated = outline.headline >= 0 and any(outline.stamps(range(outline.headline + 1, index)))
        return is_dated or self._text_above(index) > 0

    def _text_above(self, index: int) -> int:
        """The characters of the post's own text that stand above this piece."""
        outline = self._outline
        return sum(
            size
            for node, size in self._body
            if outline.headline < outline.visible.start(node) < index
            or (outline.headline < 0 and outline.visible.start(node) < index)
        )

    def opens_thread(self, first: Shown) -> bool:
        """Return whether the first record is the post itself, as nothing above it is."""
        outline = self._outline
        start = outline.visible.start(first.record.nodes[0])
        if outline.headline >= start:
            return True
        own_stamps = {first.record.mark.text, *first.entry.stamps}
        above = range(max(outline.headline + 1, 0), start)
        stamps = [m.index for m in outline.stamps(above) if m.text not in own_stamps]
        label, size = self._label_above(start), self._text_above(start)
        has_line = any(map(_is_sentence, self._unlinked(above)))
        if label and stamps and stamps[0] < label.index:  # A post's date, then a heading.
            return False
        if first.is_named:
            return not (stamps or label or has_line or size >= _SOME_TEXT / 2)
        if size > _LONGEST_RULES and not first.record.is_signed:
            return False
        if self._is_message(first.record.mark.lineage[0]):  # A forum may put its rules above it.
            return not ((size or (stamps and has_line)) and (stamps or label))
        return not (size or has_line or (stamps and not label))

    def _is_message(self, holder: LexborNode) -> bool:
        """Whether a mark is in what may be a message: named so, or linking to a member."""
        near = list(islice(lineage(holder), _MESSAGE_HEIGHT))
        around = self._outline.own_lineage(near) or near[:1]
        if any(roles_of(node) & Role.MESSAGE for node in around):
            return True
        return any(map(self._has_member_link, around[:4]))

    def _has_member_link(self, node: LexborNode) -> bool:
        if node.mem_id not in self._links_to_member:
            self._links_to_member[node.mem_id] = any(map(is_member_link, node.css("a[href]")[:6]))
        return self._links_to_member[node.mem_id]

    def _unlinked(self, indexes: range) -> Iterator[str]:
        outline = self._outline
        return (outline.texts[at] for at in indexes if outline.holders[at].tag != "a")


def _one_a_record(marks: list[Mark]) -> list[Mark]:
    """Leave out the hour after a day, and a date in a comment's words where stamps stand alone."""
    is_bare = [is_control(beside_date(mark.text) or "") for mark in marks]
    if 2 * sum(is_bare) > len(marks):
        pairs = zip(marks, is_bare, strict=True)
        marks = [mark for mark, bare in pairs if bare or has_clock(mark.text)]
    kept = marks[:1]
    for mark in marks[1:]:
        is_one_line = mark.lineage[0].mem_id == kept[-1].lineage[0].mem_id  # "May 29 | 12:24am"
        if mark.index - kept[-1].index > 1 + is_one_line:
            kept.append(mark)
    return kept


def _is_sentence(text: str) -> bool:
    return len(text.encode()) >= 2 * _SOME_TEXT


def _leads_away(node: LexborNode) -> bool:
    links = (each.attrs.sget("href") for each in islice(lineage(node), 2) if each.tag == "a")
    return any(href and "#" not in href and not href.startswith("javascript") for href in links)


def _rank(marks: list[Mark]) -> tuple[int, bool, int]:
    """The longest list first. Of two dates in each comment, the one that is named as a time."""
    holders = marks[0].lineage[:2]
    is_time = any(node.tag == "time" or roles_of(node) & Role.TIME for node in holders)
    return -len(marks), not is_time, len(marks[0].text) > _SOME_TEXT / 1.5


def _shows_picture(record: Record) -> bool:
    return record.is_signed and record.nodes[0].css_first("img, video") is not None


def _read(record: Record, ranking: Sequence[str], is_named: bool) -> Shown:
    nodes = [piece.box.node for piece in record.text_pieces(ranking)]
    return Shown(record, record.entry(ranking), nodes, is_named)
