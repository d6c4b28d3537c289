"""Each figure against a case worked out on paper, or against a plain restatement of its formula."""

import datetime as dt
import math
import statistics
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from wcproject.analysis.concor import _split, blockmodel, profile_correlations
from wcproject.analysis.entry import Entry
from wcproject.analysis.findings import analyze
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.errors import InputError


def of(documents, **method):
    """Each letter is a noun, and a space ends a sentence."""
    entries = [Entry(each.split()) if isinstance(each, str) else each for each in documents]
    return analyze("case", entries, Method(**method), Lexicon())


def column(analysis, name):
    return {node.term: getattr(node, name) for node in analysis.network.nodes}


def test_tf_idf():
    terms = of(["aab", "ac", "abbb", "a"]).terms
    assert [tuple(term) for term in terms] == [
        ("a", 5, 0.5, 4, 0, 0),
        ("b", 4, 0.4, 2, approx(0.693147), approx(2.772589)),
        ("c", 1, 0.1, 1, approx(1.386294), approx(1.386294)),
    ]


def test_spellings_that_differ_in_case_are_one_term():
    terms = of([Entry([["Covid", "COVID"]]), Entry([["COVID", "covid"]])]).terms
    assert [(t.term, t.frequency, t.document_frequency) for t in terms] == [("COVID", 4, 2)]


def test_centralities_of_a_triangle_with_a_tail():
    # a-b, a-c, b-c, c-d. λ = 2.170086 solves λ³ − λ² − 3λ + 1 = 0; x ∝ (1, 1, λ − 1, (λ − 1) / λ).
    analysis = of(["abc", "cd"])
    assert column(analysis, "degree") == approx({"a": 2 / 3, "b": 2 / 3, "c": 1, "d": 1 / 3})
    assert column(analysis, "betweenness") == approx({"a": 0, "b": 0, "c": 2 / 3, "d": 0})
    assert column(analysis, "closeness") == approx({"a": 3 / 4, "b": 3 / 4, "c": 1, "d": 3 / 5})
    assert column(analysis, "eigenvector") == approx(
        {"a": 0.52272, "b": 0.52272, "c": 0.61163, "d": 0.28185}, abs=1e-5
    )


def test_weighted_centralities():
    # From a to c, the way through b (1/10 + 1/15) is exactly as long as the direct one (1/6).
    analysis = of(["ab"] * 10 + ["bc"] * 15 + ["ac"] * 6)
    assert column(analysis, "weighted_degree") == {"a": 16, "b": 25, "c": 21}
    assert column(analysis, "weighted_betweenness") == approx({"a": 0, "b": 0.5, "c": 0})
    assert column(analysis, "weighted_closeness") == approx({"a": 7.5, "b": 12, "c": 60 / 7})
    # A path with weights 3 and 4 has λ = 5 and x ∝ (3, 5, 4).
    path = column(of(["ab"] * 3 + ["bc"] * 4), "weighted_eigenvector")
    assert path == approx({"a": 3 / 50**0.5, "b": 5 / 50**0.5, "c": 4 / 50**0.5})


def test_a_network_in_pieces():
    analysis = of(["ab", "ab", "cd", "cd", "ae"], min_weight=2)
    assert column(analysis, "closeness") == approx(dict.fromkeys("abcd", 0.25) | {"e": 0})
    assert column(analysis, "eigenvector") == approx(dict.fromkeys("abcd", 0.5) | {"e": 0})
    assert analysis.network.density == 0.2


def test_concor_finds_nested_blocks_and_splits_no_further():
    analysis = of(["abc", "def", "ghi", "jkl"] * 3 + ["abcdef", "ghijkl"] * 2, depth=3)
    assert "".join(map(str, column(analysis, "cluster").values())) == "111222333444"
    assert blockmodel(np.array(analysis.network.matrix, float), 1, 4).clusters == [1] * 6 + [2] * 6


def test_concor_groups_by_company_kept_not_by_ties():
    analysis = of(["ax", "ay", "az", "bx", "by", "bz", "cx", "cy", "cz"])
    assert column(analysis, "cluster") == dict.fromkeys("abc", 1) | dict.fromkeys("xyz", 2)


@pytest.mark.parametrize("seed", range(5))
def test_concor_agrees_with_the_textbook_procedure(seed):
    upper = np.triu(np.random.default_rng(seed).integers(0, 30, (9, 9)), 1)
    weights, rows = (upper + upper.T).astype(float), range(9)

    def profile(i, j):
        return [weights[i, k] for k in rows if k not in (i, j)]

    current = [[statistics.correlation(profile(i, j), profile(j, i)) for j in rows] for i in rows]
    assert profile_correlations(weights) == approx(np.array(current))
    for _ in range(40):
        current = [[statistics.correlation(a, b) for b in current] for a in current]
    assert blockmodel(weights, 1, 4).clusters == [1 if r > 0 else 2 for r in current[0]]


def test_concor_splits_as_concorr_documents():
    """The example of concorR's README is directed, so its first correlations are made here."""
    ties = np.array(
        [[int(tie) for tie in row] for row in ("01111", "00100", "01010", "00100", "11110")]
    )
    profiles = np.ma.masked_array(np.hstack([ties, ties.T]), np.tile(np.eye(5), 2))
    shared = [[np.ma.compress_cols(profiles[[i, j]]) for j in range(5)] for i in range(5)]
    similar = np.array([[np.corrcoef(pair)[0, 1] for pair in row] for row in shared])
    assert [side.tolist() for side in _split(similar, np.arange(5))] == [[0, 4], [1, 2, 3]]


@settings(max_examples=40)
@given(st.lists(st.text("abcde ", max_size=12), max_size=6), st.integers(2, 4))
def test_counts_agree_with_counting_one_by_one(monkeypatch, documents, window):
    monkeypatch.setattr("wcproject.analysis.corpus._CHUNK", 7)
    monkeypatch.setattr("wcproject.analysis.frequencies._POSITIONS_AT_ONCE", 9)
    documents = [*documents, "a"]
    flat = [document.replace(" ", "") for document in documents]
    pairs = {
        "document": [pair for d in flat for pair in combinations(set(d), 2)],
        "sentence": [p for d in documents for s in d.split() for p in combinations(set(s), 2)],
        "window": [(a, b) for d in flat for i, a in enumerate(d) for b in d[i + 1 : i + window]],
    }
    for unit, listed in pairs.items():
        analysis = of(documents, unit=unit, window=window, top=4)
        top, counts = [node.term for node in analysis.network.nodes], Counter(listed)
        expected = [[(counts[a, b] + counts[b, a]) * (a != b) for b in top] for a in top]
        assert list(map(list, analysis.network.matrix)) == expected
        assert all(math.isfinite(value) for node in analysis.network.nodes for value in node[1:])
    for n in (2, 3):
        runs = Counter(tuple(d[i : i + n]) for d in flat for i in range(len(d) - n + 1))
        assert dict(analysis.ngrams[n]) == runs
    for term in analysis.terms:
        assert term.document_frequency == sum(term.term in d for d in flat)


def test_long_ngrams_of_a_large_vocabulary_do_not_overflow():
    words = [f"w{number}" for number in range(2048)]  # 2048 ** 6 is past 64 bits.
    best, second, *_ = of([Entry([words]), Entry([words[-6:]])], ngrams=6, top=2).ngrams[6]
    assert (best, second.frequency) == ((tuple(words[-6:]), 2), 1)


def test_trend_channels_and_duplicates():
    entries = [
        Entry(["aab"], dt.date(2021, 2, 28), "news"),
        Entry(["a"], dt.date(2021, 3, 8), "blog"),
        Entry(["b"], dt.date(2021, 3, 14), "news"),
        Entry(["a"], None, "news"),
        Entry(["aab"], dt.date(2021, 3, 1), "blog", is_duplicate=True),
    ]
    analysis = of(entries, interval="week")
    assert (analysis.documents, analysis.duplicates, analysis.trend.undated) == (4, 1, 1)
    assert [(p.name, p.documents, p.frequencies) for p in analysis.trend.periods] == [
        ("2021-02-22", 1, (2, 1)),
        ("2021-03-01", 0, (0, 0)),
        ("2021-03-08", 2, (1, 1)),
    ]
    assert analysis.trend.by_channel == {"news": (1, 0, 1), "blog": (0, 0, 1)}
    assert [(c.name, c.documents, c.nouns) for c in analysis.channels] == [
        ("news", 3, 5),
        ("blog", 1, 1),
    ]
    kept = of(entries, duplicates=True)
    assert (kept.documents, kept.trend.interval, len(kept.trend.periods)) == (5, "day", 15)


def test_a_choice_out_of_range_is_refused():
    with pytest.raises(InputError, match="top should be from 2 to 300, not 0"):
        Method(top=0)
