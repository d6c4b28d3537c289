"""Parse the days that users type, and the publication dates that pages give."""

import calendar
import datetime as dt
import re
import unicodedata

from wcproject.errors import InputError
from wcproject.pages.datelines import Order, find_dates

USUAL_ZONE = "Asia/Seoul"
_TYPED = re.compile(
    r"(\d{4}) ?[-./년年 ] ?(\d\d?) ?[-./월月 ] ?(\d\d?) ?[.일日]?|(\d{4})(\d\d)(\d\d)", re.ASCII
)
_THREE_NUMBERS = re.compile(r"\d\d? ?[-./년] ?\d\d? ?[-./월] ?(\d\d?|\d{4})[.일]?|\d{6}")
_DASHES = dict.fromkeys(range(0x2010, 0x2016), "-") | {0x2212: "-"}
_EPOCH = re.compile(r"(\d{9,10})(\.\d+)?|(\d{9,10})\d{3}", re.ASCII)
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)(?:T? ?(\d\d):?(\d\d):?(\d\d)?(\D.*)?)?")
_EPOCH_YEARS = range(1990, 2038)


def parse_day(text: str) -> dt.date:
    """The day that a user typed, year first: 2021-03-01, 2021.3.1, 20210301, 2021년 3월 1일."""
    typed = " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).split())
    match = _TYPED.fullmatch(typed)
    if match is None:
        fault = "is ambiguous" if _THREE_NUMBERS.fullmatch(typed) else "is not a date"
        raise InputError(
            "{text!r} {fault}; write the year, month and day, as in 2021-03-01",
            text=text,
            fault=fault,
        )
    try:
        return dt.date(*(int(part) for part in match.groups() if part))
    except ValueError:
        raise InputError("{text!r} is not a day in the calendar", text=text) from None


def parse_published(
    text: str, zone: dt.tzinfo, now: dt.datetime | None = None, order: Order = "ymd"
) -> str:
    """The publication date in `text` as an ISO 8601 day or time, or "" when unsure.

    A time keeps the offset that `text` states, and is otherwise a time in `zone`. `now` is when the
    page was fetched: without it, "3시간 전" means nothing. A date labelled as
    that of a later change ("수정 2021.03.04") is passed over.
    """
    text = text.strip()
    if text[:8].isdecimal():
        if compact := _COMPACT.fullmatch(text):
            year, month, day, hour, minute, second, rest = compact.groups("")
            clock = f"T{hour}:{minute}:{second or '00'}{rest}" if hour else ""
            text = f"{year}-{month}-{day}{clock}"
        elif epoch := _EPOCH.fullmatch(text):
            moment = dt.datetime.fromtimestamp(int(epoch[1] or epoch[3]), zone)
            return moment.isoformat() if moment.year in _EPOCH_YEARS else ""
    dates = [date for date in find_dates(text, zone, now, order) if date.role in ("published", "")]
    return min(dates, key=lambda date: not date.role).value if dates else ""


def days_of(published: str, zone: dt.tzinfo) -> tuple[dt.date, dt.date] | None:
    """The first and last day that an ISO 8601 year, month, day or time can stand for."""
    if rough := re.fullmatch(r"([12]\d{3})(?:-(0[1-9]|1[0-2]))?", published):
        year, last = int(rough[1]), int(rough[2] or 12)
        end = dt.date(year, last, calendar.monthrange(year, last)[1])
        return dt.date(year, int(rough[2] or 1), 1), end
    day = day_of(published, zone)
    return (day, day) if day else None


def day_of(published: str, zone: dt.tzinfo) -> dt.date | None:
    """The day in `zone` of an ISO 8601 day or time, or None if there is none."""
    try:
        moment = dt.datetime.fromisoformat(published)
        return (moment.astimezone(zone) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError):
        return None
