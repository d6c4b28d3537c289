import datetime as dt
import email.utils
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wcproject.errors import InputError
from wcproject.pages.datelines import date_texts, has_date
from wcproject.pages.dates import day_of, parse_day, parse_published

SEOUL = ZoneInfo("Asia/Seoul")
NOW = dt.datetime(2021, 3, 9, 16, 30, tzinfo=dt.UTC)  # 01:30 on the 10th in Seoul.
MOMENTS = st.datetimes(dt.datetime(1995, 1, 1), dt.datetime(2037, 1, 1)).map(
    lambda moment: moment.replace(second=0, microsecond=0, tzinfo=SEOUL)
)


@pytest.mark.parametrize(
    "text",
    [
        *("2021.3.1", "2021/03/01", "20210301", "2021-03-01", "2021년 3월 1일", "2021. 3. 1."),
        *(" 2021-3-1\n", "２０２１．３．１", "2021–03–01", "2021年3月1日", "2021\xa003\xa001"),
    ],
)
def test_typed_days(text):
    assert parse_day(text) == dt.date(2021, 3, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "calendar") for text in ("2021-02-29", "20211301", "0000-01-01")),
        *((text, "ambiguous") for text in ("01/03/2021", "21.03.01", "210301")),
        *((text, "not a date") for text in ("", "2021", "2021-03", "2021131", "어제", "a\nb")),
    ],
)
def test_a_wrong_day_is_refused_in_one_line(text, cause):
    with pytest.raises(InputError, match=cause) as error:
        parse_day(text)
    assert repr(text) in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        "입력 2021.03.03. 오후 3:20",
        "2021년 3월 3일 (수) 15시 20분",
        "2021년 03월 03일 수요일 오후 3시20분",
        "21.03.03 15:20",
        "수정 2021.03.04 09:00 | 기사입력 2021-03-03 15:20",
        "최종 수정일시 : 2021.03.04 작성일 2021.03.03 15:20",
        "2021년3월3일15:20",
        "2021年3月3日 下午3:20",
        "更新时间：2021-03-04 发布时间：2021-03-03 15:20:00",
        "March 3rd, 2021 at 3:20 p.m.",
        "Updated on Thursday, 4 March 2021. Published 3 Mar 2021, 15:20",
        "Wed, 03 Mar 2021 15:20:00 +0900",
        "2021-03-03T15:20:00.123+09:00",
        "2021-03-03 15:20 KST",
        "20210303152000",
        "1614752400",
        "1614752400000",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert parse_published(text, SEOUL) == "2021-03-03T15:20:00+09:00"


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("2021.03.03. 오전 12:05", "2021-03-03T00:05:00+09:00"),
        ("2021.03.03. 오후 12:05", "2021-03-03T12:05:00+09:00"),
        ("2021.03.03 오후 15:20", "2021-03-03T15:20:00+09:00"),
        ("2013년 04월 11일 08시 10분", "2013-04-11T08:10:00+09:00"),
        ("2021-03-03T23:00:00Z", "2021-03-03T23:00:00+00:00"),
        ("Mar 3, 2021 8 PM EST", "2021-03-03T20:00:00-05:00"),
        ("2021.03.03 25:61", "2021-03-03"),
        ("2021.03.03 조회 15", "2021-03-03"),
        ("20210303", "2021-03-03"),
        ("2021 Mar 3", "2021-03-03"),
        ("25/03/2021", "2021-03-25"),
        ("04.03.2021", "2021-03-04"),
    ],
)
def test_clocks_and_days(text, published):
    assert parse_published(text, SEOUL) == published


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("3시간 전", "2021-03-09T22:30:00+09:00"),
        ("방금 전", "2021-03-10T01:30:00+09:00"),
        ("10분전", "2021-03-10T01:20:00+09:00"),
        ("2일 전", "2021-03-08"),
        ("어제", "2021-03-09"),
        ("어제 오후 3:20", "2021-03-09T15:20:00+09:00"),
        ("3小时前", "2021-03-09T22:30:00+09:00"),
        ("an hour ago", "2021-03-10T00:30:00+09:00"),
        ("5 minutes ago", "2021-03-10T01:25:00+09:00"),
    ],
)
def test_relative_dates_count_only_from_the_fetch_time(text, published):
    assert parse_published(text, SEOUL, NOW) == published
    assert parse_published(text, SEOUL) == ""


@pytest.mark.parametrize(
    "text",
    [
        *("", "2021.02.30", "03/04/2021", "3개월 전", "2주 전", "2021년 3월", "수정 2021.03.04"),
        *("02-123-4567", "010-2021-03-03", "10.12.11.25", "12345678", "2030-01-01", "어제의 용사"),
        *("2021.03.01 ~ 2021.03.05", "3시간 전략", "오늘 1,234", "0001-01-01T00:00:00Z"),
    ],
)
def test_nothing_when_unsure(text):
    assert parse_published(text, SEOUL, NOW) == ""


def test_a_full_date_outranks_a_relative_one():
    assert parse_published("3일 전 (2021.03.05)", SEOUL, NOW) == "2021-03-05"


def test_the_day_is_the_channels():
    assert day_of("2021-03-03T23:00:00+00:00", SEOUL) == dt.date(2021, 3, 4)
    assert day_of("2021-03-03", ZoneInfo("America/New_York")) == dt.date(2021, 3, 3)
    assert day_of("", SEOUL) is None


@given(MOMENTS)
def test_any_moment_survives_each_spelling(moment):
    half = f"{'오전' if moment.hour < 12 else '오후'} {moment.hour % 12 or 12}"
    for text in (
        f"입력 {moment:%Y.%m.%d}. {half}:{moment:%M}",
        f"{moment.year}년 {moment.month}월 {moment.day}일 {half}시 {moment.minute}분",
        f"{moment:%y.%m.%d %H:%M}",
        moment.isoformat(),
        email.utils.format_datetime(moment),
        str(int(moment.timestamp()) * 1000),
    ):
        assert parse_published(text, SEOUL) == moment.isoformat()
    assert parse_day(f"{moment.year}.{moment.month}.{moment.day}") == moment.date()


NOISE = st.lists(
    st.sampled_from(
        [
            *("2021", "21", "03", "3", "99", "0", "٣", "²", ".", "-", "/", ":", " ", "T", "Z", "+"),
            *("년", "월", "일", "시", "분", "오후", "밤", "전", "어제", "May", "pm", "GMT", "ago"),
            *("2021-03-03 ", "15:20", "ſec", "İ", "days"),
        ]
    )
    | st.characters(),
    max_size=14,
).map("".join)


@given(NOISE)
def test_any_text_gives_a_real_date_or_nothing(text):
    published = parse_published(text, SEOUL, NOW)
    assert published == "" or day_of(published, SEOUL) is not None


@given(NOISE)
def test_any_typed_text_gives_a_day_or_a_one_line_error(text):
    try:
        outcome = parse_day(text).isoformat()
    except InputError as error:
        outcome = str(error)
    assert len(outcome.splitlines()) == 1


@pytest.mark.parametrize("unit", ["1", "1.", "a", "1 ", "수정", " ", "2021.1.", "May 1 "])
def test_a_date_is_found_after_long_noise(unit):
    """With any pattern that backtracks, this would not end."""
    assert parse_published(f"{unit * 20_000} x 입력 2021.03.03", SEOUL, NOW) == "2021-03-03"


@pytest.mark.parametrize(
    "date",
    [
        *("2021.03.01", "21-03-01 10:20", "2021年3月1日", "2021년 3월 1일", "March 2021"),
        *("1 March 2021", "03/04/2021", "3주 전", "2 weeks ago", "10분 전", "어제", "어제 10:20"),
        *("03-01", "03.01 10:20", "10:20"),
    ],
)
def test_a_rows_date_is_found_as_written(date):
    assert date_texts(f"12\n제목\n{date}\n345") == [date]


@pytest.mark.parametrize(
    "text", ["버전 10.15", "오늘 날씨", "02-123-4567", "192.168.0.1", "3주 전망", "13-45", "1.2.3"]
)
def test_numbers_and_words_that_are_no_date(text):
    assert not has_date(text)


@pytest.mark.parametrize(
    "text",
    [
        *("An hour AGO", "Just Now", "Yesterday", "한 시간 전", "방금", "刚刚", "2 weeks ago"),
        *("March 2021", "03-01", "14:05", "Friday, the 5th of March 2021", "Posted 2021 March 5"),
    ],
)
def test_the_quick_tests_let_every_form_through(text):
    assert has_date(text)


@given(st.lists(st.sampled_from(["2021", "03", "1", ".", "-", ":", " ", "\n", "주 전", "어제"])))
def test_has_date_agrees_with_date_texts(parts):
    text = "".join(parts)
    assert has_date(text) == bool(date_texts(text))
    assert all(date and date in text for date in date_texts(text))
