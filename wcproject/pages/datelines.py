"""Find the dates in a text, and tell from their labels what each is the date of.

Every repeat in these patterns is bounded, so a search takes time linear in the text.
"""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from wcproject.pages.months import MONTHS
from wcproject.pages.time_of_day import read_clock

Role = Literal["published", "modified", "other", ""]
Order = Literal["ymd", "dmy", "mdy", ""]
"""How a date of short numbers is read. Without an order, only those that allow one reading are."""

_YEAR = r"(?:19[5-9]\d|20\d\d)"
_WORD = r"[^\W\d_]{3,12}"
_DAY = re.compile(
    rf"(?<![\d.])(?<!\d-)(?P<y1>{_YEAR}|(?<![:/-])\d\d(?=\.\s?\d\d\.|-\d\d-|\s?년))\s?[-./년年]\s?"
    r"(?P<m1>\d\d?)\s?[-./월月]\s?(?P<d1>\d\d?)(?:\s?[일日]|(?!\d|\.\d{1,3}(?![\d:]))|(?=\d\d:))"
    r"|(?<![\d.])(?P<a>\d\d?)(?P<mark>[-./])\s?(?P<b>\d\d?)(?P=mark)\s?"
    rf"(?P<y2>{_YEAR}|(?<=/)\d\d)(?![\d/])"
    rf"|(?<![\d:])(?P<d3>\d\d?)(?: ?(?:st|nd|rd|th|er)|[.º°])?[ /-]?(?:of |de )?"
    rf"(?P<m3>{_WORD})\.? ?,?[ /-]?(?:del? )?(?P<y3>{_YEAR})(?!\d)"
    rf"|\b(?P<m4>{_WORD})\.? ?(?P<d4>\d\d?)(?: ?(?:st|nd|rd|th)|\.)?(?: ?, ?| )"
    rf"(?P<y4>{_YEAR})(?!\d)"
    rf"|(?<!\d)(?P<y5>{_YEAR})\.?[ -](?P<m5>{_WORD})\.?[ -](?P<d5>\d\d?)(?![\d:]|,? {_YEAR})"
    # As C's `ctime` writes it, with the year last: "Feb 18 18:24:00 KST 2024".
    rf"|\b(?P<m6>[a-z]{{3}}) {{1,2}}(?P<d6>\d\d?) \d\d:\d\d(?::\d\d)?"
    rf"(?: [a-z]{{3,4}}| [+-]\d{{4}})? (?P<y6>{_YEAR})(?!\d)",
    re.IGNORECASE,
)
_FIGURES = re.compile(r"\d(?:(?<=1)9[5-9]\d|(?<=2)0\d\d|\s?[-./년年]\s?\d\d?\s?[-./월月])")
_DAY_LENGTH = 32
_RELATIVE = re.compile(
    r"(?:(?<![\d.])(?<!week, )(?<!weeks, )(?P<count>\d{1,3})|\ban?|한)\s?"
    r"(?P<unit>초|분|시간|일|秒|分钟|分鐘|分|小时|小時|時間|天|日|sec|min|hour|hr|day|[smhd])"
    r"(?:\s?전(?![가-힣])|前|(?:ond|ute)?s?\.?(?:, \d\d? [a-z]{4,7})? ago\b)"
    r"|(?P<now>방금(?: ?전|$)|조금 ?전|刚刚|剛剛|\bjust now\b)"
    r"|(?P<day>어제|그제|그저께|오늘|昨天|前天|今天|\byesterday|\btoday)(?![^\W\d])",
    re.IGNORECASE,
)
_ROUGH = re.compile(
    r"(?<![\d.])\d{1,2} ?(?:(?:주일?|개월|달|년) ?전(?![가-힣])"
    r"|(?:week|month|year)s?(?:, \d\d? [a-z]{3,6})? ago\b)"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? (?:19|20)\d\d(?!\d)"
    # These could be a version or a section's number, unless they stand alone.
    r"|(?:^|(?<=[|·] )|(?<=[|·]))(?:(?:0\d|1[0-2])[-./][0-3]\d\.?(?: \d\d:\d\d)?"
    r"|[0-2]\d:[0-5]\d(?::\d\d)?)(?=$| ?[|·])"
)
"""Dates that name no single day, or no year."""
# The patterns above are slow to fail, so each is tried only on a line that has a part of it.
_MAY_BE_ROUGH = re.compile(r"전|ago|\d\d[-./:\d]\d")
_MAY_BE_RELATIVE = re.compile(r"전|前|天|剛|刚|어제|그제|그저께|오늘|방금| ago| now|terday|today")
_DIGIT = re.compile(r"\d")
_UNITS = {
    name: dt.timedelta(seconds=seconds)
    for seconds, names in (
        (1, "초 秒 sec s"),
        (60, "분 分钟 分鐘 分 min m"),
        (3_600, "시간 小时 小時 時間 hour hr h"),
        (86_400, "일 天 日 day d"),
    )
    for name in names.split()
}
_DAYS_BACK = {"오늘": 0, "今天": 0, "today": 0, "어제": 1, "昨天": 1, "yesterday": 1}
_DAYS_BACK |= {"그제": 2, "그저께": 2, "前天": 2}
_LABEL = re.compile(
    r"(?:(?P<modified>수정|업데이트|갱신|변경|편집|更新|修改"
    r"|updated?|modified|edited|revised|reviewed"
    r"|aktualisier(?:t|ung)|geändert|änderung|bearbeitet|überarbeitet|mise? à jour|modifiée?"
    r"|a[ck]?tuali[sz]a(?:d[oa]|ci[oó]n|cja)|modifica[dt][oa]|aggiorna(?:to|mento)|bijgewerkt"
    r"|gewijzigd|uppdaterad|opdateret|oppdatert)"
    r"|(?P<other>기간|기한|마감|행사|종료|시작|시행|창간|가입|접수|발표|오늘|현재"
    r"|(?<![가-힣])일 ?시|today"
    r"|joined|deadline|expires?|since|until|effective"
    r"|\b(?:seit|bis(?: zum)?|termin|heute(?: ist)?|abgerufen|registriert|jusqu'au|depuis|hasta)"
    r"|frist|schluss)"
    r"|(?P<published>입력|등록|작성|게시|게재|승인|송고|발행|배포|보도|출고"
    r"|发布|發布|發佈|发表|發表|公開|投稿|published|publish|posted|post|created|written"
    r"|veröffentlich(?:t|ung)|publiziert|erstellt|erschienen|geschrieben|verfasst|gepostet"
    r"|publiée?|posté|pub+lica[dt][oa]|gepubliceerd|geplaatst|opublikowan[oy]|publi[cs]er[ae][dt])"
    r"|날짜|时间|時間|日期|\bdate|datum|\bstand|\bfecha)"
    # Only these may stand between a label and its date: "작성자 홍길동" labels no date.
    r"(?:[ \W]{0,4}(?:일자|일시|일|시간|시각|날짜|됨|时间|時間|日期|日|于"
    r"|on|the|at|date|time|[a-z]{3,6}day|mon|tue|wed|thu|fri|sat|sun|am|vom|le|el|il|em|op|den"
    r"|[a-z]{3,7}[td]ag|mittwoch|[a-z]{3,6}di|dimanche)){0,3}\W{0,8}$",
    re.IGNORECASE,
)
_LABEL_LENGTH = 34
_RANGE_MARKS = ("~", "\uff5e", "\u223c", "부터", "까지")
_CLOCK_SLACK = dt.timedelta(days=2)


class Dateline(NamedTuple):
    """A date found in a line."""

    value: str
    """An ISO 8601 day, or a time with its offset."""
    role: Role
    start: int
    end: int


def role_of(label: str) -> Role:
    """What the words just before a date say it is the date of."""
    return _role_of(label[-_LABEL_LENGTH:])


@lru_cache(maxsize=1024)
def _role_of(label: str) -> Role:
    match = _LABEL.search(label)
    if match is None:
        return ""
    return "modified" if match["modified"] else "other" if match["other"] else "published"


def find_dates(
    text: str, zone: dt.tzinfo, now: dt.datetime | None = None, order: Order = "ymd"
) -> list[Dateline]:
    """The dates in `text`. Offsets count in `text` with its white space collapsed.

    Relative dates count only against `now`. A date after `now` is not a publication date.
    """
    text = " ".join(text.split())
    found = list(_full_dates(text, zone, order))
    if now is not None:
        relative = [
            (value, start, end)
            for value, start, end in _relative_dates(text, zone, now.astimezone(zone))
            if not _DAY.match(text[end : end + 24].lstrip(" (|·"))  # "3일 전 (2021.03.05)"
        ]
        found = sorted([*found, *relative], key=lambda date: date[1])
    latest = (now + _CLOCK_SLACK).date().isoformat() if now else "9"
    dates, previous_end = [], 0
    for value, start, end in found:
        before = text[previous_end:start]
        in_range = text[end : end + 8].lstrip(". ").startswith(_RANGE_MARKS) or (
            previous_end and before.rstrip().endswith(_RANGE_MARKS)
        )
        in_range = in_range or before.endswith(" ~ ")  # "선정 후 ~ 2025. 9. 30."
        role = "other" if in_range or value > latest else role_of(before)
        dates.append(Dateline(value, role, start, end))
        previous_end = end
    return dates


def has_date(text: str) -> bool:
    """Return whether `text` shows a date of any precision. See `date_texts`."""
    if not (_DIGIT.search(text) or _MAY_BE_RELATIVE.search(text.lower())):
        return False
    return any(next(_date_spans(line), None) for line in text.split("\n"))


def date_texts(text: str) -> list[str]:
    """Return the dates in `text` as they are written, given a line for each text node.

    Unlike `find_dates`, this needs no zone or clock, and takes "3주 전" and a lone "03-01" too.
    """
    found = []
    for line in text.split("\n"):
        position = 0
        for start, end in sorted(_date_spans(line)):
            if start >= position:
                found.append(line[start:end])
                position = end
    return found


def _date_spans(line: str) -> Iterator[tuple[int, int]]:
    # Either order of day and month will do, as the value is not asked for.
    for _, start, end in _full_dates(line, dt.UTC, "ymd", "dmy"):
        yield start, end
    if _MAY_BE_ROUGH.search(line):
        yield from (match.span() for match in _ROUGH.finditer(line))
    for match in _relative_matches(line):
        end = read_clock(line, match.end(), dt.date.min, dt.UTC)[1] if match["day"] else match.end()
        if not match["day"] or end > match.end() or match[0] == line:  # Not "오늘 날씨".
            yield match.start(), end


def _full_dates(text: str, zone: dt.tzinfo, *orders: Order) -> Iterator[tuple[str, int, int]]:
    position = 0
    while match := _next_day(text, position):
        if day := next(filter(None, (_day(match, order) for order in orders)), None):
            value, end = read_clock(text, match.end("d6" if match["d6"] else 0), day, zone)
            position = max(end, match.end())
            yield value, match.start(), position
        else:
            position = match.end() if match["m1"] or match["a"] else match.start() + 1


def _next_day(text: str, position: int) -> re.Match[str] | None:
    """As `_DAY.search`, which is slow, but trying only around figures that could be in a date."""
    for figures in _FIGURES.finditer(text, position):
        start = max(position, figures.start() - 1)
        if figures[0].isdecimal():  # A year may follow its day, and that a month's name.
            earliest = max(position, figures.start() - _DAY_LENGTH)
            start = earliest if _DIGIT.search(text, earliest, figures.start()) else start
        match = _DAY.search(text, start, figures.end() + _DAY_LENGTH)
        if match and match.start() <= figures.end():
            return match
    return None


def _day(match: re.Match[str], order: Order) -> dt.date | None:
    if match["y1"]:
        year, month, day = int(match["y1"]), int(match["m1"]), int(match["d1"])
        if year < 100 and order != "ymd" and "년" not in match[0]:
            if order != "dmy":
                return None
            year, day = day, year
    elif match["y2"]:
        year, month, day = int(match["y2"]), int(match["a"]), int(match["b"])
        if order == "ymd" and year < 100:
            year, month, day = month, day, year
        elif month > 12 or (day <= 12 and (order == "dmy" or match["mark"] == ".")):
            month, day = day, month
        elif day <= 12 and day != month and order != "mdy":
            return None
    else:
        form = next(each for each in "3456" if match[f"y{each}"])
        year, day = int(match[f"y{form}"]), int(match[f"d{form}"])
        month = MONTHS.get(match[f"m{form}"].lower(), 0)
    if year < 100:
        year += 1900 if year >= 90 else 2000
    try:
        return dt.date(year, month, day)
    except ValueError:
        return None


def _relative_matches(text: str) -> Iterable[re.Match[str]]:
    return _RELATIVE.finditer(text) if _MAY_BE_RELATIVE.search(text.lower()) else ()


def _relative_dates(text: str, zone: dt.tzinfo, now: dt.datetime) -> Iterator[tuple[str, int, int]]:
    for match in _relative_matches(text):
        end = match.end()
        if match["day"]:
            day = now.date() - dt.timedelta(_DAYS_BACK.get(match["day"].casefold(), 0))
            value, end = read_clock(text, end, day, zone)
            if day == now.date() and end == match.end() and match[0] != text:
                continue  # The word alone is more often part of a heading or a visitor counter.
        else:
            unit = _UNITS.get((match["unit"] or "").casefold(), dt.timedelta())
            moment = (now.astimezone(dt.UTC) - unit * int(match["count"] or 1)).astimezone(zone)
            value = moment.date().isoformat() if unit.days else moment.isoformat("T", "seconds")
        yield value, match.start(), end
