"""Which rows and pages of a dated list a period needs."""

import datetime as dt
import json
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wcproject.lists.period import DatedRow, Jump, Period, Place, Trend, judge, narrowed
from wcproject.lists.row_days import Days, days_of

ZONE = ZoneInfo("Asia/Seoul")
NOW = dt.datetime(2026, 6, 15, 12, tzinfo=ZONE)
MARCH = Period(dt.date(2025, 3, 1), dt.date(2025, 3, 31))


def read(text, **options):
    return days_of(text, ZONE, NOW, **options)


def page(*offsets):
    """Rows dated so many days after the first of March."""
    return [DatedRow(Days.on(MARCH.since + dt.timedelta(each))) for each in offsets]


def places(*pages):
    trend, found = Trend(), []
    for rows in pages:
        place, trend = judge(rows, MARCH, Trend(*json.loads(json.dumps(trend))))
        found.append(place.value)
    return found


@pytest.mark.parametrize(
    ("text", "is_left"),
    [
        ("2025-03-15", False),
        ("2025.02.28", False),  # The first of March in another time zone.
        ("2025.02.20", True),
        ("관리자\n25.04.10\n31", True),
        ("March 3, 2025", False),
        ("03-15", False),
        ("07-15", True),
        ("14:20", False),
        ("2025-05-01\n14:20", True),
        ("3일 전", True),
        ("1년 전", False),
        ("2 months ago", True),
        ("Mar 2025", False),
        ("2025-03-10\n2026-01-05", False),
        ("최근 댓글\n2026-01-05", False),
        ("Last post 2026-01-05", False),
        ("Last post 2024-01-05", True),
        ("접수기간\n2025-05-01 ~ 2025-05-09", False),
        (
            "Here is what the residents said at the meeting held on May 1, 2019",
            False,
        ),
        ("관리자", False),
    ],
)
def test_a_row_is_left_only_if_its_date_cannot_be_in_the_period(text, is_left):
    assert MARCH.excludes(read(text)) == is_left


def test_the_order_of_day_and_month_counts():
    assert not MARCH.excludes(read("03/07/2025", order=""))
    assert MARCH.excludes(read("03/07/2025", order="dmy"))


@given(st.text("0123456789-./: 년월일주전\nMayago", max_size=30))
def test_any_text_is_read_without_an_error(text):
    days = read(text, order="")
    assert days is None or days.earliest <= days.latest


def test_a_list_is_past_the_period_once_a_whole_page_is():
    newest_first = page(60, 55, 50, 45), page(40, 20, 5, -5), page(-6, -7, -8, -9)
    assert places(*newest_first) == ["short", "open", "past"]
    assert places(*(rows[::-1] for rows in newest_first[::-1])) == ["short", "open", "past"]


def test_notices_do_not_count():
    old, new = (DatedRow(row.days, pinned=True) for row in page(-400, 90))
    assert places([old, *page(9, 8, 7)], [new, *page(-7, -8, -9)]) == ["open", "past"]
    unmarked = page(-300, -200, -100, 9, 8, 7, 6, 5, 4)
    assert places(unmarked, page(-7, -8, -9)) == ["open", "past"]


def test_pages_of_one_day_tell_the_direction_together():
    assert places(page(-9, -9, -9), page(-8, -8, -8)) == ["open", "short"]
    assert places(page(-8, -8, -8), page(-9, -9, -9)) == ["open", "past"]


def test_bumped_threads_forbid_a_jump_and_late_replies_an_early_end():
    first, old = page(90, 89, 88, 87), page(-7, -8, -9, -10)
    assert places(first, page(80, 10, 78, 77), page(70, 69, 68), old)[1:] == [
        "open",
        "open",
        "past",
    ]
    assert places(first, page(80, 79, 85, 77, 76, 75), old)[1:] == ["open", "open"]
    assert places([*first, DatedRow(first[-1].days, reply=True)], old) == ["open", "open"]


def test_a_year_is_never_guessed_but_follows_from_two_known_rows():
    rows = [DatedRow(read(text)) for text in ("01-03", "01-02", "12-30", "12-28")]
    assert places(rows) == ["open"]
    rows[0], rows[3] = (DatedRow(Days.on(d)) for d in (dt.date(2024, 1, 3), dt.date(2023, 12, 28)))
    assert narrowed(rows, 0, 3)[2].days.earliest == dt.date(2023, 12, 30)
    assert places(narrowed(rows, 0, 3)) == ["past"]
    rows[1] = DatedRow(read("07-07"))
    assert narrowed(rows, 0, 3) == rows


@given(st.integers(1, 5000))
def test_a_jump_finds_the_last_page_before_the_period(last_short):
    jump, looks = Jump(), 0
    while (number := jump.next_page) is not None:
        jump, looks = (
            jump.after(number, Place.SHORT if number <= last_short else Place.OPEN),
            looks + 1,
        )
    assert jump.short == last_short
    assert looks <= 27
