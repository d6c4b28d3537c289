"""Diff two sets of records into added, removed and changed, ignoring order."""

import json
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from wcproject.console import printable
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.records import Fields, Record, Value


@dataclass(frozen=True, slots=True)
class Change:
    kind: Literal["added", "removed", "changed"]
    source: str
    key: Fields
    before: Fields | None
    after: Fields | None
    changed: tuple[str, ...] = ()
    """The fields that differ."""

    def line(self) -> str:
        before, after = self.before or {}, self.after or {}
        if self.kind != "changed":
            shown = (
                f"{name}: {_show(value)}" for name, value in (after or before).items() if value
            )
            return f"{'+' if self.kind == 'added' else '-'} {', '.join(shown)}"
        name = ", ".join(map(_show, self.key.values())) or self.source
        steps = (f"{n}: {_show(before.get(n))} -> {_show(after.get(n))}" for n in self.changed)
        return f"~ {name} | {', '.join(steps)}"


def _show(value: Value) -> str:
    return printable("; ".join(value) if isinstance(value, list) else value or "(none)")


def _identity(record: Record, names: Sequence[str]) -> str:
    values = (record.fields.get(name) for name in names)
    return json.dumps([sorted(value) if isinstance(value, list) else value for value in values])


def _pair(
    old: Sequence[Record], new: Sequence[Record], names: Sequence[str]
) -> tuple[list[tuple[Record, Record]], list[Record], list[Record]]:
    """The pairs that agree in `names`, and what is left of either side."""
    waiting: dict[str, deque[Record]] = defaultdict(deque)
    for record in old:
        waiting[_identity(record, names)].append(record)
    pairs, fresh = [], []
    for record in new:
        if queue := waiting.get(_identity(record, names)):
            pairs.append((queue.popleft(), record))
        else:
            fresh.append(record)
    return pairs, [record for queue in waiting.values() for record in queue], fresh


def guess_key(old: Sequence[Record], new: Sequence[Record], names: Sequence[str]) -> Sequence[str]:
    """The first field that tells records apart: words before numbers, which may be prices."""
    single = len(old) == len(new) == 1
    if single and not names[1:]:
        return ()
    for wordy in (True,) if single else (True, False):
        for name in names[: None if wordy else 1]:
            sides = [[record.fields.get(name) for record in side] for side in (old, new)]
            distinct = all(len(set(map(repr, side))) >= 0.9 * len(side) for side in sides)
            values = [value for side in sides for value in side]
            words = sum(isinstance(value, str) and kind(value) != "n" for value in values)
            if distinct and all(values) and (2 * words > len(values) or not wordy):
                return (name,)
    return () if single else names


def differences(
    old: Sequence[Record],
    new: Sequence[Record],
    names: Sequence[str],
    key: Sequence[str] | None = None,
    ignored: Collection[str] = (),
) -> list[Change]:
    """Return the changes. Equal records are paired first, so a repeated key is no change."""
    names = [name for name in names if name not in ignored or name in (key or ())]
    # A pinned post stands in a list twice, and unpinning it removes nothing.
    old, new = (list({_identity(r, names): r for r in side}.values()) for side in (old, new))
    if key is None:
        key = guess_key(old, new, names)
    _, gone, fresh = _pair(old, new, names)
    pairs, gone, fresh = _pair(gone, fresh, key)

    def key_of(record: Record) -> Fields:
        return {name: record.fields.get(name) for name in key}

    changes = [Change("added", r.source, key_of(r), None, r.fields) for r in fresh]
    changes += [Change("removed", r.source, key_of(r), r.fields, None) for r in gone]
    for was, now in pairs:
        changed = tuple(n for n in names if _identity(was, [n]) != _identity(now, [n]))
        changes.append(Change("changed", now.source, key_of(now), was.fields, now.fields, changed))
    return changes
