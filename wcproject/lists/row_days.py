"""Read which days the date in a list's row can mean, such as "03-05", "14:20" or "3주 전"."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from wcproject.pages.datelines import Order, date_texts, find_dates
from wcproject.pages.dates import day_of
from wcproject.pages.months import MONTHS

_MONTH_DAY = re.compile(r"(\d\d)[-./](\d\d)\b")
_CLOCK = re.compile(r"\d\d:\d\d(:\d\d)?")
_AGO = re.compile(r"(\d+) ?(주|개월|달|년|week|month|year)")
_MONTH_YEAR = re.compile(r"([A-Za-z]+)\.? (\d{4})")
_UNIT_DAYS = {"주": 7, "week": 7, "개월": 31, "달": 31, "month": 31, "년": 366, "year": 366}
_ACTIVITY = re.compile(
    r"최근|최종|마지막|수정|갱신|업데이트|\b(last|latest|activ|updat|modif|edited|replied|bumped)",
    re.IGNORECASE,
)
_MOST_WORDS_BESIDE = 40
"""A date with more characters than this beside it is part of a sentence."""
_DAY = dt.timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Days:
    """The first and the last day on which a row's post can have been published."""

    earliest: dt.date
    """`date.min` where the row sets no bound."""
    latest: dt.date
    yearly: tuple[tuple[int, int], ...] = ()
    """For a date without a year: each month and day that it can be read as."""

    @classmethod
    def on(cls, day: dt.date) -> "Days":
        return cls(day, day)

    @property
    def is_open(self) -> bool:
        """Whether the post may be of any age."""
        return self.earliest == dt.date.min

    def or_earlier(self) -> "Days":
        """Return the days of a post that was last changed or answered on one of these."""
        return Days(dt.date.min, self.latest)

    def between(self, first: dt.date, last: dt.date) -> "Days | None":
        """Return those of the days that lie from `first` to `last`, or None if none does."""
        first, last = max(first, self.earliest), min(last, self.latest)
        if not self.yearly:
            return Days(first, last) if first <= last else None
        days = [day for day in _each_year(self.yearly, first, last) if first <= day <= last]
        return replace(self, earliest=min(days), latest=max(days)) if days else None


def days_of(lines: str, zone: dt.tzinfo, now: dt.datetime, order: Order = "ymd") -> Days | None:
    """Return the days that a row's dates allow, or None if it shows no date of publication.

    `lines` is the row without its title, a line for each text node, and `now` is when it was
    fetched. Of several dates, any may be the post's.
    """
    found, clocks, label = list[Days](), list[Days](), ""
    is_activity = False
    for line in lines.split("\n"):
        texts = date_texts(line)
        is_other = any(date.role == "other" for date in find_dates(f"{label} {line}", zone, now))
        if texts and not is_other and len(line) - sum(map(len, texts)) <= _MOST_WORDS_BESIDE:
            is_activity |= bool(_ACTIVITY.search(f"{label} {line}"))
            for text in texts:
                if (days := _read(text, zone, now, order)) is None:
                    return None
                (clocks if _CLOCK.fullmatch(text) else found).append(days)
        label = line if not texts and len(line) <= _MOST_WORDS_BESIDE else ""
    if not (found := found or clocks):
        return None
    if len(found) > 1:
        return Days(min(each.earliest for each in found), max(each.latest for each in found))
    return found[0].or_earlier() if is_activity else found[0]


def _read(text: str, zone: dt.tzinfo, now: dt.datetime, order: Order) -> Days | None:
    today = now.astimezone(zone).date()
    orders: tuple[Order, ...] = (order,) if order else ("dmy", "mdy", "ymd")
    dates = (date.value for each in orders for date in find_dates(text, zone, now, each))
    if days := [day for date in dates if (day := day_of(date, zone))]:
        return Days(min(days), max(days))
    if _CLOCK.fullmatch(text):  # Mostly today's, but the length of a video looks the same.
        return Days(dt.date.min, today)
    if match := _MONTH_DAY.match(text):
        one, other = int(match[1]), int(match[2])
        readings = {(one, other)} if order in ("ymd", "mdy") else {(one, other), (other, one)}
        yearly = tuple(sorted(readings))
        # The site's today may be our tomorrow.
        recent = Days(today - 366 * 4 * _DAY, today + _DAY, yearly).between(
            dt.date.min, dt.date.max
        )
        return recent and Days(dt.date.min, recent.latest, yearly)
    if match := _AGO.match(text):  # Sites round either way.
        count, unit = int(match[1]), _UNIT_DAYS[match[2]] * _DAY
        return Days(today - (count + 1) * unit, today - max(count - 1, 0) * unit * 0.9)
    if (match := _MONTH_YEAR.match(text)) and (month := MONTHS.get(match[1].lower())):
        first = dt.date(int(match[2]), month, 1)
        return Days(first, first + 30 * _DAY)
    return None


def _each_year(
    yearly: tuple[tuple[int, int], ...], first: dt.date, last: dt.date
) -> Iterator[dt.date]:
    for year in range(max(first.year, 1970), last.year + 1):
        for month, day in yearly:
            with suppress(ValueError):
                yield dt.date(year, month, day)
