import random

import pytest

from wcproject.analysis.discovery import discover
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.nouns import NounExtractor


def uses(word, particles="가를는의와"):
    ends = ["화제가 되었다.", "조사했다.", "인기가 많다.", "효과를 보았다.", "비교했다."]
    return [f"{word}{particle} {end}" for particle, end in zip(particles, ends, strict=False)]


def found(texts):
    return [new.word for new in discover(lambda: texts)]


@pytest.mark.parametrize(
    "texts",
    [
        *map(
            uses,
            ["아스트라제네카", "탕후루", "메타버스", "코로나19", "챗GPT", "거리두기", "팍스로비드"],
        ),
        *(uses(word, "이을은의과") for word in ["이더리움", "셀트리온", "부스터샷"]),
    ],
    ids=lambda texts: texts[0].split()[0],
)
def test_a_recurring_string_is_kept_whole(texts):
    word = texts[0].split()[0][:-1]
    assert found(texts) == [word]
    extractor = NounExtractor(Lexicon(new_words=discover(lambda: texts)))
    assert [extractor.nouns(text)[0] for text in texts] == [word] * len(texts)


@pytest.mark.parametrize(
    "texts",
    [
        uses("정부"),
        uses("민주화"),
        uses("학생들", "이을은의과"),
        uses("공부하기"),
        uses("그것", "이을은의과"),
        uses("3개월", "이을은의과"),
        uses("서울에서", "는도의"),
        uses("A씨"),
        uses("탕후루", "를를를를를"),
        uses("탕후루", "가를"),
        uses("탕후루", "이을은과"),  # These cannot follow a vowel.
    ],
    ids=lambda texts: texts[0].split()[0],
)
def test_known_words_grammar_and_thin_evidence_give_nothing(texts):
    assert found(texts) == []


def test_quotes_and_glosses_do_not_hide_a_particle():
    assert found(["‘탕후루’가 왔다", "탕후루(糖葫蘆)를 샀다", '"탕후루"의 맛']) == ["탕후루"]


def test_a_plain_compound_is_only_suggested_and_decisions_hold():
    texts = [*uses("의료기관", "이을은의과"), *uses("메타버스"), *["의료 정책과 기관 평가"] * 9]
    lexicon = Lexicon(new_words=discover(lambda: texts))
    text = "의료기관이 메타버스를 샀다."
    assert [row[:2] for row in lexicon.new_word_rows()] == [
        ("메타버스", "found"),
        ("의료기관", "suggested"),
    ]
    assert NounExtractor(lexicon).nouns(text) == ["의료", "기관", "메타버스"]
    decided = lexicon.with_decisions(accept=["의료기관"], reject=["메타버스"])
    assert NounExtractor(decided).nouns(text) == ["의료기관", "메타", "버스"]
    assert NounExtractor(decided.with_decisions(accept=["메타버스"])).nouns(text) == [
        "의료기관",
        "메타버스",
    ]


def test_order_and_batches_do_not_matter(monkeypatch):
    texts = [*uses("챗지피티"), *uses("탕후루"), *uses("메타버스")]
    expected = discover(lambda: texts)
    random.Random(1).shuffle(texts)
    monkeypatch.setattr("wcproject.parallel._BATCH_SIZE", 2)
    assert len(expected) == 3
    assert discover(lambda: texts) == expected
