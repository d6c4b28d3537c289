"""Apply a learnt wrapper to a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from wcproject.pages.page import Page
from wcproject.wrappers.learnt.cues import PageCues
from wcproject.wrappers.learnt.locators import Field
from wcproject.wrappers.learnt.rows import RowCue, row_cues
from wcproject.wrappers.records import Fields, Record
from wcproject.wrappers.tree import Element, NodeTree

_ROWS_SAMPLED = 6


@dataclass(frozen=True)
class Learnt:
    fields: tuple[Field, ...]
    rows: tuple[RowCue, ...] = ()
    """The kinds of row of a list. Without any, a page is one record."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)

    def find(self, page: Page) -> list[Record]:
        cues = PageCues(NodeTree(page))
        if self.rows:
            return [
                Record(page.url, fields, tuple(elem.number for elem in elements))
                for elements, fields in self.listed(cues)
            ]
        read = {field.name: field.read(cues) for field in self.fields}
        # An error page can have a heading in the right place too, so one match is not trusted.
        seen = {name: match for name, match in read.items() if match}
        trusted = len(seen) == len(read) or sum(s.firm for s in seen.values()) >= len(read) / 3
        values: Fields = dict.fromkeys(read)
        values |= {name: s.value for name, s in seen.items() if trusted or s.proven}
        return [Record(page.url, values)] if any(values.values()) else []

    def listed(self, cues: PageCues) -> list[tuple[list[Element], Fields]]:
        """The rows of all kinds, in document order."""
        found: dict[int, tuple[list[Element], Fields]] = {}
        for cue in self.rows:
            if exemplars := cue.exemplars(cues):
                _, best = max(exemplars, key=lambda e: e[0] + 3 * self._filled(cue, e[1], cues))
                found |= {row[0][0].order: row for row in self.rows_like(cue, best, cues)}
        rows, reached = [], 0
        for order in sorted(found):
            if order >= reached:
                rows.append(found[order])
                reached = found[order][0][-1].stop
        return rows

    def _filled(self, cue: RowCue, exemplar: Element, cues: PageCues) -> float:
        sample = [row for _, row in islice(self.rows_like(cue, exemplar, cues), _ROWS_SAMPLED)]
        return sum(map(_share_found, sample)) / len(sample) if sample else -10.0

    def rows_like(
        self, cue: RowCue, exemplar: Element, cues: PageCues
    ) -> Iterator[tuple[list[Element], Fields]]:
        for elements, similarity in cue.rows(exemplar, cues):
            row = row_cues(elements, cues)
            read = ((field.name, field.read(row)) for field in self.fields)
            fields: Fields = {name: seen.value if seen else None for name, seen in read}
            found = _share_found(fields)
            # One field proves little, so there the row itself must look right.
            if found and similarity + min(found, len(fields) / 2 - 0.1) >= 0.9:
                yield elements, fields


def _share_found(fields: Fields) -> float:
    return sum(value is not None for value in fields.values()) / len(fields)
