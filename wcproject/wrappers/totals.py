"""Count and sum records by the directory of their URL."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from wcproject.pages.urls import site_of, without_session
from wcproject.wrappers.amounts import amount
from wcproject.wrappers.records import Record

ALL = "(all)"


def directories(source: str) -> list[str]:
    """`a.example/`, `a.example/books/`, ... for an address, and the like for a file."""
    if "://" in source:
        path = urlsplit(without_session(source)).path
        parts = [site_of(source), *map(unquote, filter(None, path.split("/")[:-1]))]
    else:
        parts = [part.rstrip("/\\") for part in PurePath(source).parent.parts]
    return ["/".join(parts[:depth]) + "/" for depth in range(1, len(parts) + 1)]


class Totals:
    """A record counts in its directory and in every one above it."""

    def __init__(self, summed: Sequence[str] = ()) -> None:
        self._summed = summed
        self._records: Counter[str] = Counter({ALL: 0})
        self._numbers: Counter[tuple[str, str]] = Counter()
        self._sums: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
        self.columns = ["directory", "records"]
        """`NAME_count` says how many numbers are in `NAME_sum`."""
        self.columns += [f"{name}_{what}" for name in summed for what in ("sum", "count")]

    def add(self, record: Record) -> Record:
        places = [ALL, *directories(record.source)]
        self._records.update(places)
        for name in self._summed:
            value = record.fields.get(name) or []
            for number in map(amount, [value] if isinstance(value, str) else value):
                for place in places if number is not None else ():
                    self._sums[place, name] += number or 0
                    self._numbers[place, name] += 1
        return record

    def rows(self) -> Iterator[dict[str, str | int | float]]:
        for place in sorted(self._records, key=lambda place: (place != ALL, place)):
            row: dict[str, str | int | float] = {
                "directory": place,
                "records": self._records[place],
            }
            for name in self._summed:
                total = self._sums[place, name]
                row[f"{name}_sum"] = int(total) if total == int(total) else float(total)
                row[f"{name}_count"] = self._numbers[place, name]
            yield row
