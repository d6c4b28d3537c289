import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.nouns import SETS, bare_mecab, f1, ours
from tests.support.corpora import gold
from wcproject.analysis.lexicon import Lexicon, contains_any
from wcproject.analysis.normalise import sentences
from wcproject.analysis.nouns import NounExtractor, nouns_of
from wcproject.analysis.wordlists import WordLists


def nouns(text, analyser="mecab", default_stopwords=False, **lists):
    return NounExtractor(Lexicon(analyser, WordLists(**lists), (), default_stopwords)).nouns(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("정부는 3개월 동안 백신 120만 개를 검토했다고 말했다.", "정부 동안 백신 검토"),
        ("학생들이 경제적 이유로 지역별 학교를 떠난다.", "학생 경제 이유 지역 학교"),
        ("대기업의 민주화 가능성을 보았다.", "대기업 민주화 가능성"),
        ("경제문제와 중국정부를 다룬다.", "경제 문제 중국 정부"),
        ("Google의 AI가 COVID-19와 5G, C++를 10km 밖에서 다룬다.", "Google AI COVID-19 5G C++ 밖"),
        ("자료는 https://a.example/x?y=z 와 kim@a.example 에 있다.", "자료"),
        ("백신😀접종ㅋㅋㅋ\0효과ㆍ부작용 ＡＩ 바이\u200b러스", "백신 접종 효과 부작용 AI 바이러스"),
        (unicodedata.normalize("NFD", "정부가 백신을 샀다."), "정부 백신"),
        (
            "The government's vaccines weren't approved by the WHO or the U.S. in 2021.",
            "government vaccines approved WHO US",
        ),
    ],
)
def test_nouns(text, expected):
    assert nouns_of(text) == expected.split()


def test_the_start_of_a_word_is_not_read_as_a_particle_or_a_suffix():
    assert nouns_of("이 지역 도지사가 왔다.") == ["지역", "도지사"]
    assert nouns_of("우리 가족 형이 왔다.") == ["가족", "형"]


@pytest.mark.parametrize("unit", ["가", "a", "백신", "😀", "漢", "a.", "1", "@a", "a-", "(가"])
def test_a_long_text_without_a_space_is_read_to_its_end(unit):
    assert nouns_of(unit * (100_000 // len(unit)) + " 정부가 말했다.")[-1] == "정부"


_PIECES = st.sampled_from(
    [*"가의를 .\n-#@1Qzé\0\ud800ㅋ漢", "백신", "정부", "코로나", "19", "AI", "거리", "두기", "U.S."]
)
_TEXTS = st.lists(_PIECES | st.characters(), max_size=25).map("".join)


@given(_TEXTS)
def test_a_term_survives_any_text_around_it(text):
    found = nouns(f"{text} 사회적 거리두기를 {text}", terms=("사회적 거리두기",))
    assert found.count("사회적 거리두기") == 1
    assert all(noun.strip() and noun.encode() for noun in found)


_WORDS = st.lists(
    st.sampled_from(["백신", "코로나19", "거리 두기", "AI", "US", "정부"]), unique=True
)
_LISTS = st.builds(
    WordLists,
    stopwords=_WORDS.map(tuple),
    terms=_WORDS.map(tuple),
    synonyms=_WORDS.map(lambda words: (", ".join(words),) if len(words) > 1 else ()),
)


@given(_TEXTS, _LISTS, _LISTS)
def test_a_text_that_changed_lists_affect_is_always_noticed(text, before, after):
    old, new = Lexicon(lists=before), Lexicon(lists=after)
    if not contains_any(old.differences(new))(text):
        assert NounExtractor(old).nouns(text) == NounExtractor(new).nouns(text)


@pytest.mark.parametrize("analyser", ["mecab", "kiwi"])
def test_terms_always_win(analyser):
    terms = (
        "아스트라제네카",
        "사회적 거리두기",
        "국민의힘",
        "Machine Learning",
        "코로나19",
        "먹방",
    )
    text = (
        "영국아스트라제네카는 사회적  거리 두기와 사회적거리두기를, "
        "국민의힘은 machine learning을 유튜브먹방과 코로나19에 썼다."
    )
    assert nouns(text, analyser, terms=terms) == [
        *("영국", "아스트라제네카", "사회적 거리두기", "사회적 거리두기", "국민의힘"),
        *("Machine Learning", "유튜브", "먹방", "코로나19"),
    ]


def test_a_latin_term_is_not_found_inside_a_word():
    assert nouns("FAIR ai, 코로나190", terms=("AI", "코로나19")) == ["FAIR", "AI", "코로나"]


def test_synonyms_and_stop_words():
    lists = {
        "synonyms": ("코로나19, 코로나, 신종 코로나, covid-19", "당국, 정부"),
        "stopwords": ("당국", "에서", "이", "연구 결과"),
    }
    text = "정부는 신종 코로나와 COVID-19, 코로나의 연구 결과를 이탈리아에서 연구했다."
    assert nouns(text, **lists) == ["코로나19", "코로나19", "코로나19", "이탈리아", "연구"]


def test_default_stop_words_apply_on_request_and_yield_to_a_term():
    text = "기자가 오늘의 백신 관련 소식을 전했다. 무단 전재 및 재배포 금지"
    assert "기자" in nouns(text)
    assert nouns(text, default_stopwords=True) == ["백신", "소식"]
    assert nouns(text, default_stopwords=True, terms=("기자",)) == ["기자", "백신", "소식"]


def test_sentences():
    assert sentences("값은 3.5다. 좋다.정말인가? “그렇다.” 끝\n다음") == [
        *("값은 3.5다.", "좋다.", "정말인가?", "“그렇다.", "끝", "다음")
    ]


@pytest.mark.parametrize("name", SETS)
def test_f1_beats_bare_mecab(corpora, name):
    rows = gold(corpora, name)
    texts = [row["text"] for row in rows]
    assert f1(ours(texts), rows) >= f1(bare_mecab()(texts), rows) + 0.01


def test_a_megabyte_of_initials_ends():
    assert nouns_of("A." * 500_000 + "x 정부")[-1] == "정부"


def test_ligatures_and_accents_do_not_cut_a_word():
    assert nouns_of("\ufb01nancial Việt") == ["financial", "việt"]


def test_listed_words_are_found_where_the_analyser_would_misread_them():
    lists = WordLists(synonyms=("감염병, 코로나", "소방, 119"), terms=("4·3 사건",))
    nouns = NounExtractor(Lexicon(lists=lists)).nouns
    assert nouns("4\u318d3 사건과 119에 코로나가 COVID") == ["4·3 사건", "소방", "감염병", "COVID"]


def test_a_rejected_word_is_cut_although_the_rules_would_join_it():
    text = "이번에 들어온 아스트라제네카 백신은"
    lexicon = Lexicon().with_decisions(reject=["아스트라제네카"])
    assert "아스트라제네카" in nouns_of(text)
    assert NounExtractor(lexicon).nouns(text)[1] == "아스트라"
    assert lexicon.differences(Lexicon()) == {"아스트라제네카"}
