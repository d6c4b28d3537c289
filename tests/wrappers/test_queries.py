from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.wrappers.shops import board
from wcproject.errors import InputError
from wcproject.wrappers import query
from wcproject.wrappers.amounts import amount

BOOKS = [
    ("Python Basics", "12,000원"),
    ("Rust", "3만 5천원"),
    ("More python", "41,000원"),
    ("Go", "품절"),
]
PAGE = board(BOOKS)


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        ("", [0, 1, 2, 3]),
        (', $title contains "PYTHON", $price < 30000', [0]),
        (" and $price >= 35,000원", [1, 2]),
        (', $price = "3.5만"', [1]),
        (", $price != 12000", [1, 2]),
        (", $price = “품절”", [3]),
        (', $title CONTAİNS "go"', [3]),  # Unicode's case folding lets this through.
    ],
)
def test_conditions(conditions, rows):
    found = query(f"where <tr><td>$title</td><td>$price</></tr>{conditions}", PAGE)
    assert [tuple(record.values()) for record in found] == [BOOKS[n] for n in rows]


@pytest.mark.parametrize(
    ("pattern", "page", "found"),
    [
        ('<p class="on">$a</p>', '<p class="x on">1<p>2', {"a": "1"}),
        ("<p><a href=$to/>$a days</p>", "<p><a href=/x>go</a> 7 days", {"to": "/x", "a": "7"}),
        ('<a href="$to">$a</a>', "<a href=/x>go</a>", {"to": "/x", "a": "go"}),
        ("<p>$a $b</p>", "<p><b>1</b><i>2</i> 3", {"a": "1", "b": "2 3"}),
        ("<p>$a $b won</p>", "<p><b>Tea</b> 900 won", {"a": "Tea", "b": "900"}),
        ("<p>by $a $b</p>", "<p>by Kim H. <i>2003</i>", {"a": "Kim H.", "b": "2003"}),
        ("<p>by $a $b</p>", "<p>by <b>Kim</b> <i>2003</i>", {"a": "Kim", "b": "2003"}),
        ("<p>$from ~ $to</p>", "<p>5 ~ 7", {"from": "5", "to": "7"}),
        ("<p>$from-$last-page</p>", "<p>11-24", {"from": "11", "last-page": "24"}),
        ("<p>$a &amp; $b &lt; &#36;</p>", "<p>x &amp; y &lt; $", {"a": "x", "b": "y"}),
        ("<p>\u200b$a</p>", "<p>1", {"a": "1"}),
        ("<p>$a<br>$b<img src=$c></p>", "<p>1<br>2<img src=3>", {"a": "1", "b": "2", "c": "3"}),
        ("<p>$a<br></br>$b</p>", "<p>1<br>2", {"a": "1", "b": "2"}),
    ],
)
def test_what_a_pattern_binds(pattern, page, found):
    assert query(f"WHERE {pattern}", page) == [found]


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("SELECT x", "SELECT", "expected WHERE"),
        ("WHERE <tr><td>$a</tr>", "</tr>", "expected </td>"),
        ('WHERE <tr>$a IN "x"', "IN", "expected </tr>"),
        ('WHERE <p>$a</p> IN "x', '"x', "never closed"),
        ("WHERE <p>$a</p>, $b < 3", "$b", r"unknown variable; there are \$a"),
        ("WHERE <p>$a</p>, $a like 3", "like", "expected contains"),
        ("WHERE <p>$a</p>, $a < cheap", "cheap", "expected a number"),
        ("WHERE <p>text</p>", "<p>", "no variable"),
    ],
)
def test_a_syntax_error_points_at_the_place(text, place, cause):
    with pytest.raises(InputError, match=f"column {text.index(place) + 1}: .*{cause}"):
        query(text, PAGE)


def pieces(*choices):
    return st.lists(st.sampled_from(choices) | st.text(max_size=1), max_size=4).map("".join)


CONTENT = pieces("$b", "$c", "$", "-", " ", "1", "\u200b", "&#0;", "<a x=$d>", "</>", "<br>", "<")
OPERAND = pieces("1", "0", ",", ".", "만", "원", "-", "$", "٣", '"', '"1"', "\n")
TAIL = pieces(" IN ", " WITH ", '"x"', "x", ",", " and ") | st.builds(
    ", $a {} {}".format, st.sampled_from(["<", "=", "<>", "contains", "ſ"]), OPERAND
)


@settings(max_examples=600)
@given(CONTENT, CONTENT, TAIL)
def test_any_query_runs_or_is_refused_in_one_line(before, after, tail):
    try:
        found = query(f"WHERE <p>{before}$a {after}</p>{tail}", "<p>1 - <a x=1>2</a><br>1</p>")
    except InputError as error:
        found = error
    if isinstance(found, InputError):
        assert len(str(found).splitlines()) == 1
    else:
        assert all("a" in record and any(record.values()) for record in found)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("정가 12,000원 (10% 할인)", "12000"), ("$1,234.50", "1234.5"), ("1.234,50 €", "1234.5"),
        ("1 234,50 €", "1234.5"), ("1억 2천3백만 원", "123000000"), ("3만 500원", "30500"),
        ("１２，０００円", "12000"), ("-$5", "-5"), ("A-5", "5"), (".5", "0.5"), ("1.2.3", None),
        ("무료", None),
    ],
)  # fmt: skip
def test_amounts(text, number):
    assert amount(text) == (number and Decimal(number))


@given(st.decimals(-(10**12), 10**12, places=2), st.text("0123456789,. -만천원", max_size=12))
def test_a_written_number_is_read_back_and_noise_is_survived(number, noise):
    assert amount(f"값 {number:,}원") == number
    assert isinstance(amount(noise), Decimal | None)
