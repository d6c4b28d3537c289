"""The records that a wrapper extracts, and the interface of a record finder."""

from dataclasses import dataclass, field
from typing import Protocol

from wcproject.pages.page import Page

Value = str | list[str] | None
"""None where the field was not found."""
Fields = dict[str, Value]


def texts_of(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value or []


@dataclass(frozen=True, slots=True)
class Record:
    source: str
    """The page's address, or the path of its file."""
    fields: Fields
    nodes: tuple[str, ...] = field(default=(), compare=False)
    """The node numbers of the blocks that it came from."""


@dataclass(frozen=True, slots=True)
class Extraction:
    records: list[Record]
    """The found records that meet the wrapper's conditions."""
    found: list[Record]
    missing: tuple[str, ...] = ()
    """The fields that no record of the page has."""

    @property
    def fitted(self) -> bool:
        return bool(self.found)


class Finder(Protocol):
    """One way of finding records: rules, sections or learnt cues."""

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the fields."""

    def find(self, page: Page) -> list[Record]: ...
