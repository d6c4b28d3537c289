"""Count and sum records by the directory of their URL."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from wcproject.pages.urls import site_of, without_session
from wcproject.wrappers.amounts import amount
from wcproject.wrappers.records import Record, texts_of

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
        self._totals: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        self.columns = ["directory", "records"]
        """`NAME_count` says how many numbers are in `NAME_sum`."""
        self.columns += [f"{name}_{what}" for name in summed for what in ("sum", "count")]

    def add(self, record: Record) -> Record:
        for place in (ALL, *directories(record.source)):
            self._totals[place]["records"] += 1
            for name in self._summed:
                for number in map(amount, texts_of(record.fields.get(name))):
                    self._totals[place][f"{name}_sum"] += number or 0
                    self._totals[place][f"{name}_count"] += number is not None
        return record

    def rows(self) -> Iterator[dict[str, str | float]]:
        for place in (ALL, *sorted(self._totals.keys() - {ALL})):
            totals = ((column, self._totals[place][column]) for column in self.columns[1:])
            numbers = {column: int(n) if n == int(n) else float(n) for column, n in totals}
            yield {"directory": place, **numbers}
