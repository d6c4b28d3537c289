"""Keep what each page of a list showed. It is stored with the job, so a resumed run has it too."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from wcproject.channels.position import Position, mark_of
from wcproject.channels.results import ResultPage
from wcproject.lists.movement import Listed, Readings, Snapshot
from wcproject.store.values import Result


def snapshot_of(position: Position, results: ResultPage) -> Snapshot:
    rows = tuple(
        Listed(mark_of(hit), hit.number, hit.published or str(hit.shown_day or ""), hit.pinned)
        for hit in results.hits
    )
    return Snapshot(rows, results.total, position.reading, results.unlinked + results.repeats)


class History:
    def __init__(self, channel: str, stored: Callable[[str], Any]) -> None:
        self._channel, self._stored = channel, stored
        self._open: dict[str, Readings] = {}

    def readings(self, position: Position) -> Readings:
        """Return the pages before `position`. Another run or worker may have read them."""
        known = self._open.get(position.list_key)
        if known is None or len(known) != position.snapshots:
            stored = (self._stored(self._name(position, n)) for n in range(position.snapshots))
            known = self._open[position.list_key] = Readings(map(Snapshot.from_json, stored))
        return known

    def add(self, result: Result, position: Position, page: Snapshot) -> None:
        self.readings(position).add(page)
        result.state[self._name(position, position.snapshots)] = asdict(page)

    def close(self, position: Position) -> None:
        self._open.pop(position.list_key, None)

    def _name(self, position: Position, index: int) -> str:
        return f"list page {self._channel} {position.list_key} {index}"
