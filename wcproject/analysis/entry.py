"""A document as an analysis takes it in."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple


class Entry(NamedTuple):
    """One input document: its nouns, and what is known about it."""

    sentences: Sequence[Sequence[str]]
    """Its nouns: by sentence where that is the unit, and otherwise as one sequence."""
    day: dt.date | None = None
    channel: str = ""
    is_duplicate: bool = False
    id: int | str = ""
    """A job's id for it, or the id in its table, or else its number among the table's rows."""
    title: str = ""
    url: str = ""
    outlet: str = ""
    """Or else its site."""
    keywords: Sequence[str] = ()
    """The searches that found it. A later source may add to them, so read them at the end."""
    text: str = ""
    """What a query is matched in. `Corpus` does not keep it."""
    source: str = ""
    """The name of its job or file."""
    counted_text: str = ""
    """The parts that are counted, in which a dictionary is matched. Nor is this kept."""
