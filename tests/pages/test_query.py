import random
import re
import unicodedata

import pytest

from wcproject.errors import InputError
from wcproject.pages.keywords import matching
from wcproject.pages.query import And, Not, Term
from wcproject.pages.query_parser import is_plain, parse_query, split_keywords

WORDS = ["백신", "접종", "covid-19", "(주)삼성", "R&D", "C++", "기후(위기)"]


def shape(node):
    if isinstance(node, Term):
        return node.text + "*" * node.is_prefix
    if isinstance(node, Not):
        return ("not", shape(node.part))
    return ("and" if isinstance(node, And) else "or", *map(shape, node.parts))


def random_query(chance, words, depth=3):
    """A query, and a function that tells from a set of words whether it should match."""
    if not depth or chance.random() < 0.25:
        word = chance.choice(words)
        return chance.choice([word, word, f'"{word}"']), lambda held: word in held
    (a, first), (b, second) = (random_query(chance, words, depth - 1) for _ in range(2))
    kind = chance.choice([" ", " AND ", " OR ", "|", " | ", " -"])
    if kind == " -":
        return f"({a} -{b})", lambda held: first(held) and not second(held)
    combine = all if kind in (" ", " AND ") else any
    return f"({a}{kind}{b})", lambda held: combine([first(held), second(held)])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a b OR c", ("or", ("and", "a", "b"), "c")),
        ("a AND (b|c) -d", ("and", "a", ("or", "b", "c"), ("not", "d"))),
        ("(a|b)(c OR d)", ("and", ("or", "a", "b"), ("or", "c", "d"))),
        ("백신(이상 OR 사망)", ("and", "백신", ("or", "이상", "사망"))),
        ('a -"b  c" -(d e)', ("and", "a", ("not", "b c"), ("not", ("and", "d", "e")))),
        ("(a) OR (b)", ("or", "a", "b")),
        ("(a b)", ("and", "a", "b")),
        (
            "((주)삼성 OR 삼성(주)) -#광고",
            ("and", ("or", "(주)삼성", "삼성(주)"), ("not", "#광고")),
        ),
        ("“a OR b” vaccin*", ("and", "a or b", "vaccin*")),
        ("war or peace", ("and", "war", "or", "peace")),
        ("백신 - 부작용", ("and", "백신", "부작용")),
        ('"A*"', "a*"),
        *(
            (f"백신 -{word}", ("and", "백신", ("not", word)))
            for word in ("12번째", "3차접종", "2024년", "20대", "2nd")
        ),
        (unicodedata.normalize("NFD", "백신　ＡＩ"), ("and", "백신", "ai")),
    ],
)
def test_operators(typed, expected):
    assert shape(parse_query(typed).root) == expected


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "COVID-19",
            "K-방역",
            "(주)삼성",
            "(주) 삼성",
            "삼성전자(005930)",
            "R&D",
            "OR",
            "주)삼성",
        ),
        *(
            "기온 -10도",
            "성장률 -3%대",
            "압력 -1기압",
            '27" 모니터',
            "인공지능(Artificial Intelligence)",
            "f(x)-g(x)",
            ":)",
            "printf()",
        ),
        *(
            "404 NOT FOUND",
            "Johnson & Johnson",
            "오즈비(OR)",
            "(사)한국-일본",
            "#백신",
            "-",
            "--help",
        ),
    ],
)
def test_signs_inside_words_are_text(typed):
    assert is_plain(typed)
    assert [term.text for term in parse_query(typed).wanted] == list(
        dict.fromkeys(typed.lower().split())
    )
    assert matching([typed], f"오늘 {typed} 소식") == [typed]


@pytest.mark.parametrize(
    ("typed", "found", "passed_over"),
    [
        ("백신", "예방백신을", "백 신"),
        ("ai", "AI가", "said"),
        ("vaccine", "Vaccines", "vaccinee"),
        ("vaccin*", "vaccination", "revaccinate"),
        ("백신*", "예방백신을", "백서"),
        ('"사회적 거리"', "사회적거리두기", "거리 사회적"),
        ("C", "C언어", "C++ C# CES"),
        ("C++", "c++17", "C C#"),
        ("C#", "C#으로", "C C++"),
        ("5%", "약5%가", "5 15% 2.5%"),
        ("코로나19", "코로나１９가", "코로나190"),
    ],
)
def test_what_a_term_matches(typed, found, passed_over):
    assert parse_query(typed).matches(found)
    assert not parse_query(typed).matches(passed_over)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((each, "no partner") for each in ("(a OR b", "a OR b)", "(백신", "a (", ")")),
        *((each, "each side") for each in ("a OR", "| a", "a AND OR b", "(a |) b", "a||b")),
        *((each, "not closed") for each in ('"a b', 'a -"b', '"')),
        *((each, "empty") for each in ('a ""', "a ()")),
        ("(" * 900 + "a b" + ")" * 900, "nested"),
        ("a " * 1001, "2,000"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_query_is_explained_in_both_languages(typed, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_query(typed)
    assert re.search("니다", caught.value.reason.words("ko"))


def test_commas_part_keywords_except_in_a_phrase():
    assert split_keywords('a b，"c, d" e,\n27" f,32" g, a b') == (
        "a b",
        '"c, d" e',
        '27" f',
        '32" g',
    )
    assert split_keywords('"a","b"') == ('"a"', '"b"')


def test_random_queries_mean_what_they_were_built_to_mean():
    chance = random.Random(1)
    for _ in range(300):
        typed, should_match = random_query(chance, WORDS)
        for _ in range(5):
            held = chance.sample(WORDS, chance.randint(0, 5))
            assert parse_query(typed).matches(*held) == should_match(held), (typed, held)


def test_any_text_is_a_query_or_a_clear_error():
    chance, refused = random.Random(2), 0
    pieces = [*'()|-"“”* \t\\[{가a1´\u0301\x1f', " OR ", " AND ", " "]
    for _ in range(4000):
        typed = "".join(chance.choices(pieces, k=chance.randint(0, 8)))
        try:
            query = parse_query(typed)
        except InputError:
            refused += 1
        else:
            query.matches(typed)
            query.pattern()
            is_plain(typed)
    assert 500 < refused < 3500
