"""Comparison, topics and dictionaries, from a table to the files."""

import csv
import datetime as dt
import math
import random

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from wcproject.analysis.comparison.keyness import keyness, ranks
from wcproject.analysis.entry import Entry
from wcproject.analysis.findings import analyze
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.output_names import TABLES
from wcproject.analysis.recipe import Recipe
from wcproject.analysis.style import Style
from wcproject.errors import InputError
from wcproject.files.rows import write_csv

SUBJECTS = ("백신 접종 병원 감염 환자 방역 의료 치료", "금리 물가 은행 대출 주식 환율 수출 투자")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_keyness_agrees_with_scipy_and_with_its_definition():
    own, other = np.array([30, 0, 7, 500, 10]), np.array([10, 12, 0, 900, 20])
    found = keyness(own, 1000, other, 2000)
    for a, b, g2, p in zip(own, other, found.log_likelihood, found.p, strict=True):
        peer = chi2_contingency([[a, 1000 - a], [b, 2000 - b]], False, "log-likelihood")
        assert (g2, p) == pytest.approx((peer.statistic, peer.pvalue))
    assert 2**found.log_ratio == pytest.approx([6, 1 / 12, 28, 10 / 9, 1])
    ranked = sorted(found.p)
    adjusted = [min(p * 5 / n for n, p in enumerate(ranked, 1) if p >= own) for own in found.p]
    assert found.adjusted_p == pytest.approx(adjusted)
    assert ranks(np.array([5, 9, 5, 0, 1])).tolist() == [2, 1, 2, 0, 4]


def entry(text, day, channel, *keywords):
    day = dt.date.fromisoformat(day) if day else None
    return Entry([text.split()], day, channel, keywords=keywords, text=text, source=channel)


ENTRIES = [
    entry("a a a a b c", "2021-01-05", "x", "k1"),
    entry("a a b b c", "2021-03-31", "x", "k1", "k2"),
    entry("b b b b c c a", "2021-04-01", "y", "k2"),
    entry("c c d", "", "y"),
]


def compared(**options):
    (comparison,) = analyze("t", ENTRIES, Method(**options), Lexicon()).supplements
    tables = comparison.tables(Style())
    return {name: [dict(zip(head, r, strict=True)) for r in rows] for name, head, rows in tables}


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        ({"compare": "Channels"}, {"x": 2, "y": 2}),
        ({"compare": "job"}, {"x": 2, "y": 2}),
        ({"compare": "keyword"}, {"k1": 2, "k2": 2}),
        ({"compare": "quarter"}, {"2021 Q1": 2, "2021 Q2": 1}),
        ({"compare": dt.date(2021, 4, 1)}, {"~2021-03-31": 2, "2021-04-01~": 1}),
        (
            {"compare": "2021.2.1, 2021.4.1"},
            {"~2021-01-31": 1, "2021-02-01~2021-03-31": 1, "2021-04-01~": 1},
        ),
        ({"compare": ["2021-04-01..", "~ 2021-01-05"]}, {"2021-04-01~": 1, "~2021-01-05": 1}),
        ({"compare": "2021-03-31..2021-04-01"}, {"2021-03-31~2021-04-01": 2, "The others": 1}),
        ({"compare_queries": "d"}, {"d": 1, "The others": 3}),
        ({"compare_queries": ["a -d", "d OR z"]}, {"a -d": 3, "d OR z": 1}),
    ],
)
def test_groups(options, groups):
    found = compared(**options)["comparison_groups"]
    assert [(row["group"], row["documents"]) for row in found] == list(groups.items())


def test_frequencies_ranks_and_keyness_of_two_periods():
    tables = compared(compare="quarter")
    assert [list(row.values()) for row in tables["comparison"]] == [
        ["a", 6, 5454.545, 1, 1, 1428.571, 3, -2],
        ["b", 3, 2727.273, 2, 4, 5714.286, 1, 1],
    ]  # The undated document is in neither, which leaves c with four uses.
    first = tables["keyness"][0]
    assert list(first.values())[:5] == ["2021 Q1", "a", "higher", 6, 1]
    assert first["log_ratio"] == pytest.approx(math.log2(6 / 11 * 7), abs=1e-4)
    peer = chi2_contingency([[6, 5], [1, 6]], False, "log-likelihood")
    assert first["log_likelihood"] == pytest.approx(peer.statistic, abs=1e-4)


def test_a_document_in_two_groups_is_never_tested_against_itself():
    rows = {(r["group"], r["term"]): r for r in compared(compare="keyword")["keyness"]}
    assert (rows["k1", "a"]["frequency"], rows["k1", "a"]["other_frequency"]) == (6, 1)
    assert (rows["k2", "a"]["frequency"], rows["k2", "a"]["other_frequency"]) == (3, 4)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"compare": "colour"}, "compare by channel, outlet"),
        ({"compare": ["channel", "year"]}, "one thing at a time"),
        ({"compare": "2021-05-01..2021-01-01"}, "is after until"),
        ({"compare": "2030-01-01"}, "no document is in '2030-01-01~'"),
        ({"compare": "year"}, "do not fall into two groups"),
        ({"compare_queries": "c"}, "do not fall into two groups"),
        ({"lda": 1}, "from 2 to 100"),
        ({"lda": "9-3"}, "from 2 to 100"),
        ({"lda": "2-90"}, "at most 30 numbers"),
        ({"lda": 2, "lda_names": "a,b,c"}, "3 names for 2 topics"),
        ({"lda": 9}, "too little text"),
        ({"dictionary": "absent.csv"}, "cannot read .*absent.csv"),
    ],
)
def test_faults_are_named(options, fault):
    with pytest.raises(InputError, match=fault):
        compared(**options)


def test_a_table_through_the_command(wc, tmp_path):
    chance, rows = random.Random(1), []
    for number in range(30):
        subject = int(number >= 18)
        words = " ".join(f"{word}에" for word in chance.choices(SUBJECTS[subject].split(), k=12))
        feeling = "좋지 않았다" if subject else "좋았다 ^^"
        rows.append((f"2021-0{1 + 2 * subject}-{number % 9 + 10}", f"{words} {feeling}"))
    rows += [rows[0], ("", "아 그래")]
    write_csv(tmp_path / "news.csv", ("date", "text"), rows)
    (tmp_path / "senti.txt").write_text("좋다\t2\n^^\t1\n", "cp949")
    (tmp_path / "frames.csv").write_text("단어,범주\n금리,=경제\n물가,=경제\n", "utf-8")
    out = tmp_path / "out"
    done = wc(
        *("analyze", tmp_path / "news.csv", "-O", out, "--interval", "month", "--compare", "month"),
        *("--lda", "2-4", "--lda-names", "보건,<경제>", "--lda-iterations", "50"),
        *("--dictionary", tmp_path / "senti.txt", "--dictionary", tmp_path / "frames.csv"),
    )
    assert "Topic 1 보건 (60%)" in done.stdout
    assert "18 positive, 1 neutral, 12 negative" in done.stdout
    assert {path.stem for path in out.glob("*.csv")} <= set(TABLES)

    documents = table(out / "lda_documents.csv")
    assert list(documents[0]) == ["id", "topic", "topic_1", "topic_2"]
    assert [row["id"] for row in documents] == [*map(str, range(1, 31)), "32"]  # 31 is a copy.
    assert [row["topic"] for row in documents] == ["1"] * 18 + ["2"] * 12 + [""]
    terms = table(out / "lda_terms.csv")
    assert {r["term"] for r in terms if r["topic"] == "2" and int(r["rank"]) < 9} == {
        *SUBJECTS[1].split()
    }
    assert [row["topics"] for row in table(out / "lda_models.csv")] == ["2", "3", "4"]
    trend = [
        (r["month"], r["documents"], r["topic_1"] and round(float(r["topic_1"])))
        for r in table(out / "lda_trend.csv")
    ]
    assert trend == [("2021-01", "18", 1), ("2021-02", "0", ""), ("2021-03", "12", 0)]
    assert all(int(r["id"]) > 18 for r in table(out / "lda_typical.csv") if r["topic"] == "2")

    uses = [text.count("금리") + text.count("물가") for _, text in rows[:30]]
    counted = table(out / "dictionary_documents.csv")
    assert [int(row["'=경제"]) for row in counted] == [*uses, 0]
    assert counted[-1]["title"] == "아 그래"
    assert [float(row["score"]) for row in counted] == [3] * 18 + [-2] * 12 + [0]
    periods = table(out / "dictionary_trend.csv")
    assert [row["mean_score"] for row in periods] == ["3.0", "", "-2.0"]
    assert float(periods[2]["'=경제 per_1000"]) == pytest.approx(1000 * sum(uses) / 168, abs=1e-3)
    good = next(row for row in table(out / "dictionary_words.csv") if row["word"] == "좋다")
    assert (good["frequency"], good["negated"], good["documents"]) == ("30", "12", "30")
    assert [row["documents"] for row in table(out / "dictionary_groups.csv")] == ["31", "18", "12"]

    assert "2. &lt;경제&gt;" in (out / "report.html").read_text("utf-8")
    methods = (out / "methods.txt").read_text("utf-8")
    assert all(
        each in methods for each in ("seed 1", "2021-03 (n = 12)", "matches (12)", "Dunning, T.")
    )
    method = Recipe.read(out).method
    assert (method.lda, method.lda_names, method.compare) == ("2-4", ("보건", "<경제>"), ("month",))
    assert method.dictionary[0] == str(tmp_path / "senti.txt")
