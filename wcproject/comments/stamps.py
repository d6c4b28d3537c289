"""Recognise the time that a comment is stamped with, and turn it into ISO 8601.

Throughout this package, a "stamp" is such a time as the page shows it.
"""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.pages.calendar import Calendar
from wcproject.pages.datelines import date_texts
from wcproject.pages.dates import day_of
from wcproject.pages.dom import lineage
from wcproject.pages.months import MONTHS
from wcproject.pages.time_of_day import read_clock

LONGEST_LINE = 100
MOST_BESIDE_DATE = 50
_FIGURE_OR_WORD = re.compile(r"[\d전前]|ago|esterday|어제|방금|now")
_MAY_BE_DATE = re.compile(r"\d[-./:,년월年 ] ?\w|[a-z] \d|[전前]|ago|[Yy]esterday|어제|방금|now")
_PART_OF_DATE = re.compile(
    r"\d(?:\s?[-./:년월年]\s?\d|(?<=1)9[5-9]\d|(?<=2)0\d\d)"
    r"|[\d한]\s?[초분시일주개달년][간일월]?\s?전|[秒分钟鐘时時間天日]前|[今昨前]天|刚刚|剛剛"
    r"|어제|그제|그저께|오늘|방금|조금 ?전|ago\b|just now|yesterday|today|vor |il y a |hace "
    r"|\d (?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
    r"|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.? ['’]?\d"
)
"""Each form of a date has one of these, in lower case."""
_NO_YEAR = re.compile(
    r"(?<![\d.])(?P<month>[01]?\d)(?:[-./]|월 ?)(?P<day>[0-3]?\d)[일.]?(?= ?(오[전후] ?)?\d\d?:|$)"
    r"|\b(?P<name>[A-Z][a-z]{2,8})\.? (?P<of_name>[0-3]?\d)\b(?!,? ?['’]?\d\d(?!:))"
)
_OTHER_FORMS = re.compile(
    r"(?<![\d.])[01]?\d(?:[-./]|월 ?)[0-3]?\d[일.]? (오[전후] ?)?\d\d?:\d\d(:\d\d)?"
    r"|^[01]?\d월 ?[0-3]?\d일$|^(오[전후] ?)?\d\d?:\d\d( ?[ap]m)?$"
    r"|(\d\d? )?\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?( \d\d?,?)?"
    r"( ['’]\d\d|(?<=\d),?( at)? \d\d?:\d\d( ?[ap]m)?|(?<=\d)$)"
    r"|\b(an?|one|\d\d?) ?(weeks?|months?|years?|mo|yr?|w)\.? ago\b"
    r"|\b(vor|il y a|hace) \w{1,5} \w{3,8}$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?\W{1,2}(?=\|)")
_SHORT_YEAR = re.compile(r"['’](?=\d\d\.\d\d?\.\d)|^(?=[0-3]\d\.\d\.\d\d? \d\d?:)")
_EITHER_ORDER = re.compile(r"(?<!\d)\d\d?[-./]\d\d?[-./]\d{4}")
_ONLY_MONTH = re.compile(r"^\D*[A-Z][a-z]{2,8}\.? (?:19|20)\d\d\D*$")
_STAMP_ATTRIBUTE = re.compile(r"datetime|content|title|data-[\w-]*(time|date|created)[\w-]*")
_HEIGHT = 3


@lru_cache(maxsize=16384)
def may_show_date(line: str) -> bool:
    """A quick test that every stamp passes. A site's menus ask it again on each page."""
    is_likely = _FIGURE_OR_WORD.search(line) and _MAY_BE_DATE.search(line)
    return bool(is_likely and _PART_OF_DATE.search(line.lower()))


def beside_date(text: str) -> str | None:
    """Return what a short line says besides its date, or None if it shows no date."""
    return _beside_date(text) if len(text) <= LONGEST_LINE and may_show_date(text) else None


@lru_cache(maxsize=4096)
def _beside_date(text: str) -> str | None:
    text = _with_century(text)
    dates = date_texts(text) or [match[0] for match in _OTHER_FORMS.finditer(text)]
    return _WEEKDAY.sub("", text.replace(dates[0], "|")) if dates else None


def may_be_stamp(text: str) -> bool:
    """Return whether a line gives a day or a time, and little else. A month says too little."""
    beside = beside_date(text)
    return beside is not None and len(beside) <= MOST_BESIDE_DATE and not _ONLY_MONTH.search(text)


def _with_century(text: str) -> str:
    return _SHORT_YEAR.sub("20", text)


def has_clock(text: str) -> bool:
    return re.search(r"\d:\d\d", text) is not None


def attribute_stamps(holder: LexborNode) -> list[str]:
    """Return the values that may give in full the time that `holder` shows."""
    return [
        value
        for node in islice(lineage(holder), _HEIGHT)
        for name, value in sorted(node.attributes.items(), key=lambda pair: pair[0] != "datetime")
        if value and _STAMP_ATTRIBUTE.fullmatch(name) and len(value) <= LONGEST_LINE
        if value.isdecimal() or name == "datetime" or beside_date(value) is not None
    ]


def published_of(stamps: Iterable[str], calendar: Calendar, posted: str = "") -> str:
    """Return the first time that `stamps` give. `posted` is the date of the post."""
    stamps = list(map(_with_century, stamps))
    whole = filter(None, map(calendar.published, stamps))
    partial = filter(None, (_completed(stamp, calendar, posted) for stamp in stamps))
    return next(whole, "") or next(partial, "")


def with_order(calendar: Calendar, stamps: Sequence[str], posted: str) -> Calendar:
    """Tell 03/05/2024 from 05/03/2024: comments are written between the post and its fetching."""
    open_stamps = [each for each in stamps if _EITHER_ORDER.search(each)]
    if not open_stamps or calendar.order in ("mdy", "dmy"):
        return calendar
    orders = (replace(calendar, order="mdy"), replace(calendar, order="dmy"))
    possible = [
        each for each in orders if min(map(each.published, open_stamps)) >= (posted[:10] or "0")
    ]
    return possible[0] if len(possible) == 1 else calendar


def _completed(stamp: str, calendar: Calendar, posted: str) -> str:
    """Give a time without a day the day of fetching, and a day without a year the likeliest."""
    today = calendar.now.astimezone(calendar.zone).date() if calendar.now else None
    match = _NO_YEAR.search(stamp)
    if match is None:
        value, end = read_clock(f" {stamp}", 0, today or dt.date.min, calendar.zone)
        return value if today and end > len(stamp) else ""
    month = int(match["month"]) if match["month"] else MONTHS.get(match["name"].lower(), 0)
    start = day_of(posted, calendar.zone)
    if match["month"] and calendar.order == "dmy":
        return ""
    # The first such day since the post, or else the last one before the page was fetched.
    years = (start.year, start.year + 1) if start else (today.year, today.year - 1) if today else ()
    for year in years:
        with suppress(ValueError):
            day = dt.date(year, month, int(match["day"] or match["of_name"]))
            if (start or day) <= day <= (today or day):
                return read_clock(stamp, match.end(), day, calendar.zone)[0]
    return ""
