"""Weights, thresholds, communities and CONCOR, against other programs and published cases."""

import math
import random
import re
import statistics
from fractions import Fraction
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from pytest import approx  # noqa: PT013
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression

from wcproject.analysis.centrality import centralities
from wcproject.analysis.concor import blockmodel
from wcproject.analysis.entry import Entry
from wcproject.analysis.figures.graph import drawn_ties, layout, network_svg
from wcproject.analysis.findings import analyze
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.matrices import LabelledMatrix, matrices
from wcproject.analysis.method import COLOURS, SPARSER, THRESHOLDS, UNITS, WEIGHTS, Method
from wcproject.analysis.network import Tie, louvain
from wcproject.analysis.report.network_sections import advice, cluster_section, network_section
from wcproject.analysis.style import Style
from wcproject.analysis.weights import disparity
from wcproject.analysis.wordlists import WordLists
from wcproject.errors import InputError

LETTERS = "abcdefghijklmnopqrstuvwx"
_chance = random.Random(3)
DOCUMENTS = [
    "".join(
        _chance.choices(LETTERS[n % 3 :: 3], k=7) + _chance.choices(LETTERS, range(24, 0, -1), k=3)
    )
    for n in range(150)
]
"""Three topics of eight letters each, with noise. Each letter is a noun."""


def of(documents=DOCUMENTS, **method):
    return analyze("case", [Entry([each]) for each in documents], Method(**method), Lexicon())


def terms(analysis):
    return [node.term for node in analysis.network.nodes]


def pairs(analysis):
    names = terms(analysis)
    return {"".join(sorted(names[i] + names[j])) for i, j, _ in analysis.network.ties}


def counted(vocabulary):
    return CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(DOCUMENTS).toarray()


@pytest.mark.parametrize("weight", ["cosine", "jaccard"])
def test_similarities_agree_with_scipy(weight):
    analysis = of(weight=weight, top=15)
    expected = squareform(1 - pdist(counted(terms(analysis)).T > 0, weight))
    assert np.array(analysis.network.weights) == approx(expected)


@pytest.mark.parametrize("unit", ["document", "window"])
def test_pmi_agrees_with_observed_over_expected(unit):
    analysis = of(weight="pmi", unit=unit, window=3, top=8)
    names = terms(analysis)
    near = [
        (d[i], d[j]) for d in DOCUMENTS for i, j in permutations(range(10), 2) if abs(i - j) < 3
    ]
    for i, j in combinations(range(8), 2):
        if unit == "window":
            seen = [(a == names[i], b == names[j]) for a, b in near]
        else:
            seen = [(names[i] in d, names[j] in d) for d in DOCUMENTS]
        table = stats.contingency.crosstab(*zip(*seen, strict=True)).count
        ratio = table[1, 1] / stats.contingency.expected_freq(table)[1, 1]
        assert analysis.network.weights[i][j] == approx(math.log2(max(ratio, 1)), abs=1e-9)


def test_thresholds_by_mean_share_and_nearest():
    documents = ["ab"] * 6 + ["ac"] * 3 + ["bc"] * 2 + ["cd"]  # The mean of the six pairs is 2.
    assert pairs(of(documents, threshold="mean")) == {"ab", "ac"}
    assert pairs(of(documents, threshold="share", share=0.5)) == {"ab", "ac", "bc"}
    assert pairs(of(documents, threshold="share", share=1)) == {"ab", "ac", "bc", "cd"}
    assert pairs(of(documents, threshold="nearest", neighbours=1)) == {"ab", "ac", "cd"}
    assert pairs(of(documents, weight="cosine", min_weight=3)) == {"ab", "ac"}
    assert pairs(of(["ab", "cd"], threshold="share", share=0.01)) == {
        "ab",
        "cd",
    }  # Equal at the cut


def test_the_backbone_agrees_with_the_beta_distribution():
    graph = nx.les_miserables_graph()
    weights, found = nx.to_numpy_array(graph), disparity(nx.to_numpy_array(graph))
    i, j = np.nonzero(weights)
    ties, shares = (weights > 0).sum(axis=1), weights / weights.sum(axis=1, keepdims=True)
    ends = [
        np.nan_to_num(stats.beta.sf(shares[a, b], 1, ties[a] - 1), nan=1)
        for a, b in ((i, j), (j, i))
    ]
    assert found[i, j] == approx(np.minimum(*ends))
    assert pairs(of(["ab"] * 30 + ["acde"], threshold="backbone")) == {"ab"}


@pytest.mark.parametrize("seed", range(4))
def test_weighted_centralities_agree_with_networkx_in_exact_arithmetic(seed):
    chance, graph = random.Random(seed), nx.gnp_random_graph(16, 0.16 + seed / 10, seed)
    for _, _, data in graph.edges(data=True):
        weight = Fraction(chance.choice((6, 10, 15, 30)), 70)  # Many paths are equally long.
        data.update(weight=float(weight), length=1 / weight)
    betweenness, closeness, _ = centralities(nx.to_numpy_array(graph))
    assert betweenness == approx([*nx.betweenness_centrality(graph, weight="length").values()])
    assert closeness == approx([*nx.closeness_centrality(graph, distance="length").values()])


def test_louvain_comes_near_the_known_best_split_of_the_karate_club():
    edges = nx.karate_club_graph().edges
    numbers, modularity = louvain(35, [Tie(i, j, 1) for i, j in edges])
    assert (set(numbers[:34]), numbers[34]) == ({1, 2, 3, 4}, 0)
    assert 0.41 < modularity < 0.4198  # The optimum is 0.41979.
    inside = sum(numbers[i] == numbers[j] for i, j in edges) / 78
    ends = np.bincount([numbers[end] for edge in edges for end in edge]) / 156
    assert modularity == approx(inside - (ends**2).sum())


def test_a_complete_network_is_warned_of_and_the_setting_on_offer_finds_the_topics():
    (warning,) = advice(of(), Style())
    assert "--weight cosine --threshold nearest" in warning
    better = of(**SPARSER)
    assert advice(better, Style()) == []
    found = {
        frozenset(n.term for n in nodes) for nodes in better.network.groups("community").values()
    }
    assert found == {frozenset(LETTERS[start::3]) for start in range(3)}


def plain_concor(weights, block, depth, smallest):
    if not depth or len(block) < smallest:
        return [block]

    def profile(i, j):
        return [weight for k, weight in enumerate(weights[i]) if k not in (i, j)]

    current = [[statistics.correlation(profile(i, j), profile(j, i)) for j in block] for i in block]
    for _ in range(40):
        current = [[statistics.correlation(a, b) for b in current] for a in current]
    sides = ([i for i, r in zip(block, current[0], strict=True) if r * s > 0] for s in (1, -1))
    return [part for side in sides for part in plain_concor(weights, side, depth - 1, smallest)]


def test_concor_splits_blocks_of_three_on_request_and_gives_their_densities():
    weights = np.array(of(weight="cosine", top=14).network.weights)
    found = {smallest: blockmodel(weights, 4, smallest) for smallest in (3, 4)}
    assert max(found[3].clusters) > max(found[4].clusters)
    for smallest, model in found.items():
        blocks = sorted(plain_concor(weights.tolist(), list(range(14)), 4, smallest))
        assert [[model.clusters[i] for i in block] for block in blocks] == [
            [number] * len(block) for number, block in enumerate(blocks, 1)
        ]
        cells = [[[weights[i, j] for i in a for j in b if i != j] for b in blocks] for a in blocks]
        for row, expected in zip(model.densities, cells, strict=True):
            assert row == [approx(statistics.mean(each)) if each else None for each in expected]
        flat = [each for row in cells for each in row]
        dummies, observed = (
            np.eye(len(flat)).repeat([*map(len, flat)], axis=0),
            np.concatenate(flat),
        )
        assert model.r_squared == approx(
            LinearRegression().fit(dummies, observed).score(dummies, observed)
        )


def test_own_nodes_are_found_by_any_spelling_and_the_absent_are_named():
    entries = [Entry([["COVID", "거리 두기", "정부", "정부"]]), Entry([["정부", "백신"]])]
    lexicon = Lexicon(lists=WordLists(synonyms=("백신, 예방약",)))
    analysis = analyze("case", entries, Method(nodes="예방약, covid, 거리두기, 없는말"), lexicon)
    assert (terms(analysis), analysis.absent) == (["COVID", "거리 두기", "백신"], ("없는말",))
    assert analysis.channels[0].frequencies == (1, 1, 1)
    assert "없는말" in advice(analysis, Style())[0]
    for method in (Method(nodes="없는말"), Method(ego="없는말")):
        with pytest.raises(InputError, match="no document has 없는말"):
            analyze("case", entries, method, lexicon)


def test_an_ego_network_agrees_with_networkx():
    documents = ["ab"] * 9 + ["xcd"] * 2 + ["xa", "de", "cf"]
    whole = nx.Graph(pair for document in documents for pair in combinations(document, 2))
    expected = {"".join(sorted(edge)) for edge in nx.ego_graph(whole, "x").edges}
    assert pairs(of(documents, ego="x")) == expected
    assert set(terms(of(documents, ego="x", top=3))) == set("xcd")
    assert pairs(of(documents, ego="x", threshold="backbone")) == {"ax", "cx", "dx"}


def test_the_drawing_of_a_complete_network_has_its_strongest_ties():
    network = of().network
    places = layout(network, "cluster").round(2).tolist()
    lines = etree.fromstring(network_svg(network, "cluster", Style())).iter("{*}line")
    drawn = [[float(line.get(key)) for key in ("x1", "y1", "x2", "y2")] for line in lines]
    assert len(drawn) == len(drawn_ties(network)) < len(network.ties) / 2
    assert all(approx(places[i] + places[j], abs=0.02) in drawn for i, j, _ in network.ties[:20])
    around = of(ego="x").network
    ego = [node.term for node in around.nodes].index("x")
    assert (
        {tie for tie in around.ties if ego in tie[:2]} < set(drawn_ties(around)) < set(around.ties)
    )


def test_the_document_term_and_two_mode_matrices_agree_with_scikit_learn():
    analysis = of(top=5, two_mode="x, w")
    counts = counted(terms(analysis))
    assert (analysis.document_terms.toarray() == counts).all()
    found = {matrix.name: matrix for matrix in matrices(analysis)}
    assert found["two_mode_terms"].rows == ["x", "w"]
    assert (
        found["two_mode_terms"].cells == (np.sign(counted(["x", "w"])).T @ np.sign(counts)).tolist()
    )
    assert found["two_mode_channels"].cells == [tuple(counts.sum(axis=0))]


def test_dl_labels_hold_no_separator_and_stay_distinct():
    labels = ["거리 두기", "거리,두기", "a" * 30, "A" * 19]
    assert LabelledMatrix("two_mode_x", ["k=1"], labels, [[1, 0, 0.25, 100]]).dl().split(
        "\r\n"
    ) == [
        "dl nr=1 nc=4",
        "format = fullmatrix",
        "row labels:",
        "k_1",
        "column labels:",
        f"거리_두기,거리_두기_2,{'a' * 18},{'A' * 16}_2",
        "data:",
        "1 0 0.25 100",
        "",
    ]


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.text("abcdef", max_size=6), max_size=5),
    st.builds(
        Method,
        weight=st.sampled_from(WEIGHTS),
        threshold=st.sampled_from(THRESHOLDS),
        unit=st.sampled_from(UNITS),
        colour=st.sampled_from(COLOURS),
        ego=st.sampled_from(["", "a"]),
        min_weight=st.integers(1, 2),
        smallest_split=st.just(3),
    ),
)
def test_any_method_gives_finite_results_on_a_tiny_corpus(documents, method):
    analysis = analyze("case", [Entry([each]) for each in (*documents, "a")], method, Lexicon())
    sections = network_section(analysis, Style()), cluster_section(analysis, Style())
    assert not re.search(r"\b(nan|inf)\b", repr([analysis.network, sections]))
