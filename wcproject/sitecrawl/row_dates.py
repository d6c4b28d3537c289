"""Settle what the dates in a board's rows mean, before any row is left out because of its date.

A list may show no year, or the day of a thread's last answer under a plain "Date". The posts
themselves tell, so the first and the last of a page are read where that matters.
"""

import datetime as dt
import re
from collections.abc import Awaitable, Callable, Collection, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from wcproject.lists.period import DatedRow, Period, narrowed
from wcproject.lists.row_days import Days
from wcproject.pages.fields import address_of
from wcproject.pages.links import Link
from wcproject.sitecrawl.list_page import PostRow

DayOfPost = Callable[[Link], Awaitable[dt.date | None]]
"""Fetches a post, and gives the day of its publication if it states one."""

_MOST_TRIES = 2
_DAY = dt.timedelta(days=1)


class Meaning(StrEnum):
    WRITTEN = "written"
    CHANGED = "changed"
    """A post may be older than its row says."""
    NONE = "none"
    """The rows' dates say nothing of when the posts were published."""


class RowDates(NamedTuple):
    meaning: Meaning
    written: list[Days | None]
    """For each row, when its post can have been published."""
    ordered: list[DatedRow]
    """For each row, the days by which the list may be ordered."""


async def read_dates(
    rows: Sequence[PostRow],
    repeated: Collection[str],
    meaning: Meaning,
    period: Period,
    day_of: DayOfPost,
) -> RowDates:
    """Return the dates of `rows`. `repeated` are the keys of the rows of the page before."""
    dated = [
        DatedRow(row.written, row.fields.pinned or row.link.key in repeated, row.is_reply)
        for row in rows
    ]
    if meaning == Meaning.WRITTEN:
        meaning, dated = await _checked(rows, dated, period, day_of)
    written, ordered = [], []
    for row, each in zip(rows, dated, strict=True):
        days = order = each.days
        if meaning == Meaning.NONE:
            days = order = None
        elif days and meaning == Meaning.CHANGED:
            days = order = days.or_earlier()
        if row.changed and meaning != Meaning.NONE:
            order = row.changed.or_earlier()
            days = days or order
        written.append(days)
        ordered.append(each._replace(days=order))
    return RowDates(meaning, written, ordered)


async def _checked(
    rows: Sequence[PostRow], dated: list[DatedRow], period: Period, day_of: DayOfPost
) -> tuple[Meaning, list[DatedRow]]:
    own = {at: row.days for at, row in enumerate(dated) if row.days and not row.pinned}
    is_open = any(days.is_open for days in own.values())
    if not (is_open or any(map(period.is_before, own.values()))):
        return Meaning.WRITTEN, dated
    places = list(own)
    # A post from before its neighbours is the likeliest to be dated by its last answer.
    samples = [_older_by_id(rows, own)[:_MOST_TRIES], places[::-1][:_MOST_TRIES]]
    samples += [places[:_MOST_TRIES]] * is_open
    known: dict[int, dt.date] = {}
    for tries in samples:
        for at in tries:
            if day := known.get(at) or await day_of(rows[at].link):
                if not own[at].between(day - _DAY, day + _DAY):
                    return Meaning.CHANGED if day < own[at].latest else Meaning.NONE, dated
                known[at] = day
                break
    dated = list(dated)
    for at in _older_by_id(rows, own):
        dated[at] = dated[at]._replace(days=own[at].or_earlier())
    for at, day in known.items():
        dated[at] = dated[at]._replace(days=own[at].between(day - _DAY, day + _DAY))
    if is_open and len(known) > 1:
        dated = narrowed(dated, min(known), max(known))
    return Meaning.WRITTEN, dated


def _older_by_id(rows: Sequence[PostRow], days: dict[int, Days]) -> list[int]:
    """Return the rows that stand above one with a higher id, where ids mostly fall."""
    ids = {
        at: [int(each) for each in re.findall(r"\d{1,18}", address_of(rows[at].link))]
        for at in days
    }
    falls = sum(above > below for above, below in pairwise(ids.values()))
    first, last = (days[at].latest for at in (min(days), max(days)))
    if first < last or (first == last and 2 * falls < len(ids) - 1):
        return []
    return [at for at in ids if any(ids[at] < ids[below] for below in ids if below > at)]
