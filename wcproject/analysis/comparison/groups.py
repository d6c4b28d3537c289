"""Sort documents into the groups that are compared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wcproject.analysis.comparison.grouping import FIELDS, MOST_GROUPS, parse_grouping
from wcproject.analysis.entry import Entry
from wcproject.analysis.trend import period_of
from wcproject.errors import InputError
from wcproject.pages.query import fold
from wcproject.pages.query_parser import parse_query


class Groups(NamedTuple):
    kind: str
    names: list[str]
    """An empty name stands for the documents outside the one group that was asked for."""
    members: NDArray[np.bool_]
    """A row a group, and a column a document. Groups may overlap."""
    compared: NDArray[np.bool_]
    """The documents in any group, with those of the groups that were too many to list."""
    unlisted: int = 0


class Grouper:
    def __init__(self, compare: Sequence[str], queries: Sequence[str]) -> None:
        self._grouping = parse_grouping(compare, queries)
        self._found: dict[str, list[int]] = {query: [] for query in queries}
        self._documents = 0

    def add(self, text: str) -> None:
        """Match the queries in the next document."""
        folded = fold(text) if self._found else ""
        for query, found in self._found.items():
            if parse_query(query).matches_folded(folded):
                found.append(self._documents)
        self._documents += 1

    def groups(self, entries: Sequence[Entry]) -> Groups | None:
        if not (kind := self._grouping.kind):
            return None
        if kind not in (*FIELDS, "query") and not any(entry.day for entry in entries):
            raise InputError("cannot compare periods: no document has a date")
        found = self._places(entries)
        if empty := [name for name, places in found.items() if not places]:
            raise InputError("cannot compare: no document is in {name!r}", name=empty[0])
        if len(found) == 1 and kind in ("query", "period"):
            known = (at for at, entry in enumerate(entries) if entry.day or kind == "query")
            if rest := sorted(set(known).difference(*found.values())):
                found[""] = rest
        if len({tuple(places) for places in found.values()}) < 2:
            raise InputError(
                "cannot compare by {kind}: the documents do not fall into two groups", kind=kind
            )
        if len(found) > MOST_GROUPS and kind not in FIELDS:
            raise InputError(
                "that gives {count:,} periods, and at most {most} can be compared",
                count=len(found),
                most=MOST_GROUPS,
            )
        names = list(found)[:MOST_GROUPS]
        members, compared = np.zeros((len(names), len(entries)), bool), np.zeros(len(entries), bool)
        for row, name in zip(members, names, strict=True):
            row[found[name]] = True
        for places in found.values():
            compared[places] = True
        return Groups(kind, names, members, compared, len(found) - len(names))

    def _places(self, entries: Sequence[Entry]) -> dict[str, list[int]]:
        """Return each group's documents: periods by date, fields by size, the rest as given."""
        kind = self._grouping.kind
        if kind == "query":
            return dict(self._found)
        if kind == "period":
            dated = [(at, entry.day) for at, entry in enumerate(entries) if entry.day]
            return {
                str(period): [at for at, day in dated if period.first <= day <= period.last]
                for period in self._grouping.periods
            }
        found = defaultdict(list)
        for at, entry in enumerate(entries):
            for name in set(filter(None, _values(entry, kind))):
                found[name].append(at)
        by_size = kind in FIELDS
        return dict(sorted(found.items(), key=lambda each: (-len(each[1]) * by_size, each[0])))


def _values(entry: Entry, kind: str) -> Iterable[str]:
    if kind in FIELDS:
        return entry.keywords if kind == "keyword" else [getattr(entry, kind)]
    return [period_of(entry.day, kind)] if entry.day else []


def group_labels(groups: Groups, others: str) -> list[str]:
    return [name or others for name in groups.names]
