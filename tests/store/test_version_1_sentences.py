"""The migration's reading of the sentences that version 1 stored."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wcproject.reasons import Reason
from wcproject.store.version_1 import _frozen, parse

MARCH = Reason("date_range", first="2021-03-01", last="2021-03-31")
SAMPLES = {
    **dict.fromkeys(("count", "number", "seen", "total"), "20"),
    **dict.fromkeys(("status", "status:http"), "599"),
    "cause": "the connection was lost",
    "day": "2021-03-01",
    "url": "http://a.example/1",
}


@pytest.mark.parametrize("table", ["sentences", "endings", "subjects"])
def test_every_frozen_sentence_gets_its_own_code_and_keeps_its_parameters(table):
    for template, code in _frozen()[table].items():
        is_one = re.match(
            r"\{count\} (row|address|script link|linked page|.* pages was)\b", template
        )
        samples = SAMPLES | ({"count": "1"} if is_one else {})
        if "{channels}" in template:
            samples["channels"] = "a, b" if "channels {" in template else "a"
        sentence = re.sub(r"\{(.*?)\}", lambda m, s=samples: s.get(m[1], "x"), template)
        assert (parse(sentence).code, str(parse(sentence))) == (code, sentence)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        (
            "not asked for, because the site kept answering HTTP 403 Forbidden",
            Reason(
                "site_halted",
                cause=Reason("kept_refusing", cause=Reason("http_status", status=403)),
            ),
        ),
        (
            "'a: b', 2021-03-01 to 2021-03-31: the cap of 1,000 was reached,"
            " and this channel cannot search a shorter period",
            Reason(
                "about",
                subject=Reason("query_in_period", keyword="a: b", period=MARCH),
                cause=Reason("period_not_divisible", cause=Reason("cap_reached", count=1000)),
            ),
        ),
        (
            "“삭제” (del): its label says delete",
            Reason(
                "about",
                subject=Reason("with_detail", subject="“삭제”", detail="del"),
                cause=Reason("harmful_word", place="label", act="delete"),
            ),
        ),
        (
            "an earlier run had since=2021-03-01: 1 of its list pages was not read",
            Reason(
                "about",
                subject=Reason("arguments_changed", arguments="since=2021-03-01"),
                cause=Reason("lists_unread", count=1),
            ),
        ),
        (
            "dropped by a pipeline: too short (3 words)",
            Reason("dropped_by_pipeline", cause="too short (3 words)"),
        ),
        ("spam: links (many)", Reason.of("spam: links (many)")),
    ],
)
def test_sentences_within_sentences(sentence, reason):
    assert (parse(sentence), str(reason)) == (reason, sentence)


PIECES = ["stopped because ", ": ", "{", "'", " (", ")", "1", "a file", "page ", "\n", "links"]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_no_words_are_lost(sentence):
    assert str(Reason.loads(parse(sentence).dumps())) == sentence
