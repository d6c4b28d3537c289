"""The pieces that the report and the web page are made of."""

from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    """Of its file, without the ending."""
    svg: str
    """Empty when there is nothing to draw: the figure is then left out."""
    caption: str


class Number(str):
    """A cell that is formatted already, and is aligned like a number."""


class Title(str):
    """A cell that names a document. The web page links it to the reader."""

    document: int | str
    source: str

    def __new__(cls, title: str, document: int | str, source: str) -> "Title":
        cell = super().__new__(cls, title)
        cell.document, cell.source = document, source
        return cell


class Table(NamedTuple):
    """A short table to read. Whole numbers get commas, and others three decimals."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]

    @property
    def cells(self) -> list[list[str]]:
        return [[_formatted(cell) for cell in row] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds numbers."""
        columns = zip(*self.cells, strict=True)
        return [any(isinstance(cell, Number) for cell in column) for column in columns]


class Section(NamedTuple):
    title: str
    blocks: Sequence[Figure | Table | str]
    """A string is a paragraph. Empty figures, tables and paragraphs are left out."""


def _formatted(cell: str | int | float) -> str:
    if isinstance(cell, str):
        return cell
    return Number(f"{cell:,.3f}" if isinstance(cell, float) else f"{cell:,}")
