"""Fill a section's slots from the pieces of a block, whose optional parts may differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wcproject.lists.row_fields import is_badge
from wcproject.wrappers.distances import TagPath
from wcproject.wrappers.pieces import EMPHASIS, TEXT, Piece, without_emphasis
from wcproject.wrappers.tree import INLINE, NodeTree

_MOST_PAIRS = 2_500
"""In a larger block, a slot takes only the piece with its very path."""
_RUNS_ON = EMPHASIS | {"sub", "sup"}
_Alignment = tuple[float, tuple[tuple[int, int], ...]]
"""A sum of scores, and the pairs of a slot and a piece that gave it."""


@dataclass(frozen=True, slots=True)
class Slot:
    """A text of a block, or the address of a link or picture in it."""

    path: TagPath
    """From the block. It ends in `#text` or `@attribute`; an empty one means all its text."""
    name: str = ""
    """The field that it fills. Without a name it is left out of records."""
    sample: str = ""
    classes: tuple[str, ...] = ()
    column: int = 0
    """Fields are sorted by this, and then by their order in the wrapper."""

    @property
    def is_text(self) -> bool:
        return bool(self.path) and self.path[-1][0] == TEXT


class _Part(NamedTuple):
    """What slots and pieces are compared by."""

    path: TagPath
    text: str
    classes: frozenset[str]
    tags: tuple[str, ...]
    """Those of the block and of the elements on the path."""
    box: TagPath
    """The path without the inline elements at its end."""
    is_alone: bool
    """Whether its box has no other text."""
    badge: str
    """The kind of badge that its text is, if any."""


class SlotFiller:
    def __init__(self, tag: str, slots: Sequence[Slot]) -> None:
        self._tag, self._slots = tag, slots
        self._texts = [at for at, slot in enumerate(slots) if slot.is_text]
        texts = (slots[at] for at in self._texts)
        self._parts = self._described([Piece(s.path, s.sample, s.classes) for s in texts])
        self._longest = max(self._parts, key=lambda part: len(part.text), default=None)
        self._layout = [(part.path, part.classes, part.badge) for part in self._parts]

    def values(self, tree: NodeTree, pieces: Sequence[Piece]) -> dict[int, str]:
        """The value of each slot that the pieces fill, by the slot's position."""
        texts = [piece for piece in pieces if piece.leaves]
        at_path = {piece.path: piece.text for piece in pieces}
        addresses = {
            without_emphasis(piece.path): piece.text for piece in reversed(pieces[len(texts) :])
        }
        values = {
            at: at_path.get(slot.path) or addresses.get(without_emphasis(slot.path), "")
            for at, slot in enumerate(self._slots)
        }
        layout = [(each.path, frozenset(each.classes), _badge(each.text)) for each in texts]
        if layout == self._layout or len(texts) * len(self._parts) > _MOST_PAIRS:
            return values
        parts = self._described(texts)
        pairs = self._aligned(parts)
        values |= dict.fromkeys(self._texts, "")
        free = set(range(len(parts))) - set(pairs.values())
        for slot, at in pairs.items():
            first, last = (_extended(parts, at, step, free) for step in (-1, 1))
            values[self._texts[slot]] = tree.text(texts[first].leaves[0], texts[last].leaves.stop)
        return values

    def _described(self, pieces: Sequence[Piece]) -> list[_Part]:
        boxes = [_box(piece.path) for piece in pieces]
        sizes = Counter(boxes)
        return [
            _Part(
                piece.path, piece.text, frozenset(piece.classes),
                (self._tag, *(tag for tag, _ in piece.path[:-1])), box,
                sizes[box] == 1 and (bool(box) or self._tag not in INLINE), _badge(piece.text),
            )
            for piece, box in zip(pieces, boxes, strict=True)
        ]  # fmt: skip

    def _aligned(self, parts: Sequence[_Part]) -> dict[int, int]:
        """Pair text slots with pieces, both in their order, for the best sum of scores."""
        above: list[_Alignment] = [(0.0, ())] * (len(parts) + 1)
        for row, slot in enumerate(self._parts):
            best: list[_Alignment] = [(0.0, ())]
            for at, part in enumerate(parts):
                options = [best[at], above[at + 1]]
                if score := self._score(slot, part):
                    options.append((above[at][0] + score, (*above[at][1], (row, at))))
                best.append(max(options, key=lambda option: option[0]))
            above = best
        return dict(above[-1][1])

    def _score(self, slot: _Part, part: _Part) -> float:
        """How well a piece suits a slot. 0 if it cannot fill it."""
        if _cell(slot.path) != _cell(part.path):
            return 0
        shares_class = bool(slot.classes & part.classes)
        is_placed = slot.path == part.path
        is_same_class = shares_class and _structural(slot.tags) == _structural(part.tags)
        if not ((is_same_class and slot.badge == part.badge) or self._may_fill(slot, part)):
            return 0
        shorter, longer = sorted((len(slot.text), len(part.text)))
        likeness = 2 * shorter / longer + 2 * (slot is self._longest and not part.badge)
        return 1 + 2 * is_placed + 4 * shares_class + (slot.classes == part.classes) + likeness

    def _may_fill(self, slot: _Part, part: _Part) -> bool:
        """Whether a piece without the slot's class can be the slot's."""
        if part.classes - slot.classes and any(part.classes == s.classes for s in self._parts):
            return False
        if slot.is_alone and part.is_alone:  # A cell's text may be in a link, or a level deeper.
            return slot.box[:1] == part.box[:1] or not (slot.box and part.box)
        is_placed = slot.path == part.path
        if is_placed and (slot.tags[-1] == "a" or slot.tags[-1] not in INLINE):
            return True
        if slot.badge != part.badge or (slot.text.isdecimal() > any(map(str.isdigit, part.text))):
            return False
        if is_placed or slot.box != part.box:
            return is_placed
        is_wrapped = part.tags[: len(slot.tags)] == slot.tags
        is_same = _structural(slot.tags) == _structural(part.tags)
        if slot is self._longest:
            return is_wrapped or is_same
        return slot.tags == part.tags or (is_wrapped and is_same and not part.text.isdecimal())


def _extended(parts: Sequence[_Part], at: int, step: int, free: set[int]) -> int:
    """The last piece on one side that runs on from the piece `at`, and that no slot has taken."""
    end = at
    while end + step in free and _runs_on(parts[end], parts[end + step], parts[at]):
        end += step
        free.remove(end)
    return end


def _runs_on(last: _Part, other: _Part, own: _Part) -> bool:
    """Whether `other` is only parted from `last` by a change of type, as a bold word is."""
    if is_badge(other.text) or _owner(other) != _owner(own):
        return False
    return any(len(_owner(each)) < len(each.path) - 1 for each in (last, other))


def _owner(part: _Part) -> TagPath:
    """The path of the element whose text it is, above any emphasis."""
    path = part.path[:-1]
    while path and (path[-1][0] in _RUNS_ON or (path[-1][0] == "span" and not part.classes)):
        path = path[:-1]
    return path


def _box(path: TagPath) -> TagPath:
    path = path[:-1]
    while path and path[-1][0] in INLINE:
        path = path[:-1]
    return path


def _cell(path: TagPath) -> TagPath:
    return tuple(step for step in path if step[0] in ("tr", "td", "th"))


def _structural(tags: Sequence[str]) -> list[str]:
    """The tags without those that only style a text."""
    return [tag for tag in tags if tag not in EMPHASIS and tag != "span"]


def _badge(text: str) -> str:
    """The kind of badge: a count such as "[3]", or a word such as "new". A bare number is none."""
    if text.isdecimal() or not is_badge(text):
        return ""
    return "count" if any(map(str.isdigit, text)) else "word"
