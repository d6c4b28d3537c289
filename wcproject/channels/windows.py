"""The date ranges that queries cover, and how they are split."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from wcproject.reasons import Reason

_DAY_SECONDS = 86_400


class Step(IntEnum):
    """The unit in which a channel's address can state a period, finest first."""

    SECOND = 1
    MINUTE = 60
    HOUR = 3_600
    DAY = _DAY_SECONDS
    MONTH = 31 * _DAY_SECONDS
    YEAR = 366 * _DAY_SECONDS

    def index(self, moment: dt.datetime) -> int:
        """The number of the unit that `moment` falls in."""
        if self is Step.YEAR:
            return moment.year
        if self is Step.MONTH:
            return moment.year * 12 + moment.month - 1
        return (moment - dt.datetime.min) // dt.timedelta(seconds=self)

    def start(self, index: int) -> dt.datetime:
        if self is Step.YEAR:
            return dt.datetime(index, 1, 1)
        if self is Step.MONTH:
            return dt.datetime(index // 12, index % 12 + 1, 1)
        return dt.datetime.min + index * dt.timedelta(seconds=self)


@dataclass(frozen=True, slots=True)
class Window:
    """From `start` up to but not including `end`, by the channel's own clock."""

    start: dt.datetime
    end: dt.datetime

    @classmethod
    def of_days(cls, since: dt.date, until: dt.date) -> "Window":
        midnight = dt.time()
        end = dt.datetime.combine(until, midnight) + dt.timedelta(days=1)
        return cls(dt.datetime.combine(since, midnight), end)

    @classmethod
    def parse(cls, text: str) -> "Window":
        return cls(*map(dt.datetime.fromisoformat, text.split("/")))

    def isoformat(self) -> str:
        return f"{self.start.isoformat()}/{self.end.isoformat()}"

    @property
    def last(self) -> dt.datetime:
        return self.end - dt.timedelta(seconds=1)

    @property
    def within_a_day(self) -> bool:
        return self.start.date() == self.last.date()

    def halves(self, finest: Step) -> tuple["Window", ...]:
        """Two windows that cover this one, or none if `finest` cannot tell them apart."""
        step = finest if self.within_a_day else max(finest, Step.DAY)
        first, last = step.index(self.start), step.index(self.last)
        if first == last:
            return ()
        middle = step.start((first + last + 1) // 2)
        return Window(self.start, middle), Window(middle, self.end)

    def units(self, step: Step) -> Iterator["Window"]:
        for index in range(step.index(self.start), step.index(self.last) + 1):
            yield Window(max(step.start(index), self.start), min(step.start(index + 1), self.end))

    def overlaps(self, other: "Window") -> bool:
        return self.start < other.end and other.start < self.end

    @property
    def label(self) -> Reason | str:
        if not self.within_a_day:
            return Reason("date_range", first=self.start.date(), last=self.last.date())
        if self.end - self.start == dt.timedelta(days=1):
            return str(self.start.date())
        return Reason("date_range", first=self.start, last=self.last.time())
