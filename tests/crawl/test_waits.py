"""The ways in which sites and APIs ask for a wait."""

import datetime as dt
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.paper import Paper, listed, numbers
from tests.support.server import Answer
from wcproject.policy.waits import asked_wait

NOW = dt.datetime(2021, 3, 1, tzinfo=dt.UTC)
SOON = int(NOW.timestamp()) + 30


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (503, {"retry-after": "120"}, 120),
        (503, {"retry-after": "Mon, 01 Mar 2021 00:00:30 GMT"}, 30),
        (503, {"retry-after": "Sun, 28 Feb 2021 00:00:00 GMT"}, 0),
        (503, {"retry-after": "soon"}, None),
        (503, {"retry-after": "-1"}, None),
        (429, {"retry-after": "5", "x-rate-limit-reset": str(SOON)}, 5),
        (429, {"x-rate-limit-reset": str(SOON), "x-rate-limit-remaining": "0"}, 31),
        (429, {"x-ratelimit-reset": "2021-03-01T00:00:30.000000Z"}, 31),
        (429, {"x-ratelimit-reset": f"{SOON}000"}, 31),
        (429, {"ratelimit-reset": "30"}, 31),
        (429, {"x-ratelimit-reset": str(SOON), "date": "Mon, 01 Mar 2021 00:00:20 GMT"}, 11),
        (429, {"x-rate-limit-reset": str(SOON), "x-rate-limit-remaining": "212"}, None),
        (429, {"x-rate-limit-reset": str(SOON - 60)}, None),
        (503, {"x-rate-limit-reset": str(SOON)}, None),
    ],
)
def test_the_wait_that_an_answer_asks_for(status, headers, seconds):
    assert asked_wait(status, headers, NOW) == seconds


@given(st.text() | st.text("0123456789-:TZ+. ") | st.datetimes().map(str))
def test_no_header_gives_an_error_or_a_negative_wait(value):
    for name in ("retry-after", "x-ratelimit-reset", "date"):
        assert (asked_wait(429, {"ratelimit-reset": str(SOON), name: value}, NOW) or 0) >= 0


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        ("x-rate-limit-reset", str),
        ("X-RateLimit-Reset", lambda end: dt.datetime.fromtimestamp(end, dt.UTC).isoformat()),
    ],
)
def test_a_spent_rate_limit_is_waited_out_without_asking(wc, serve, name, spell):
    ends = []

    def limit(asked):
        if asked.path == "/a/0":
            ends.append(int(time.time()) + 2)
            return Answer("", 429, {name: spell(ends[0])}) if time.time() < ends[0] else None
        return None

    site = serve(Paper(1, limit))
    wc.crawl("urls", "-O", "out.jsonl", file=listed(wc, [f"{site.url}/a/0"]), nouns="off")
    assert (len(site.targets("/a/")), numbers(wc.rows("out.jsonl"))) == (2, [0])


def test_a_window_of_fifteen_minutes_is_waited_for_and_announced(wc, serve):
    site = serve({"/a": Answer("", 429, {"RateLimit-Reset": "900"})})
    with wc.start(*wc.crawl_line("urls", file=listed(wc, [f"{site.url}/a"]), nouns="off")) as run:
        try:
            assert any("is limiting requests; going on" in line for line in run.stderr)
        finally:
            run.kill()
