import datetime as dt
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classification.web import prose
from wcproject.classification import link_scoring
from wcproject.classification.features import Outlink, PageFeatures
from wcproject.classification.hybrid import Classification, Step, by_own_text
from wcproject.classification.link_priority import LinkPrioritiser, evidence_of
from wcproject.classification.link_scoring import LinkEvidence, LinkScorer
from wcproject.classification.traps import is_trap, url_pattern
from wcproject.jobs.summary import harvest_lines
from wcproject.pages.links import Link
from wcproject.pages.urls import resolve
from wcproject.store.harvest import extended
from wcproject.store.values import Task

TODAY = dt.date(2025, 6, 1)


def score(scorer, path="x", relevance=0.5, **fields):
    link = Outlink(Link(f"http://a.test/{path}"), "a.test", **fields)
    return scorer.score(link.link, scorer.evidence(link, relevance))


def visit(prioritiser, model, task, text, *paths):
    links = tuple(Outlink(Link(f"http://a.test/{path}"), "a.test") for path in paths)
    features = PageFeatures(text, size=900, links=links)
    result = by_own_text(model, features) or Classification(Step.UNCLASSIFIED)
    return prioritiser.follow(task, features, result)[0]


def found(path, number=1):
    data = {"parent": 0, "evidence": list(LinkEvidence(parents=1))}
    return Task(Link(f"http://a.test/{path}"), data=data, id=number)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"label": "comet"}, {"label": "garlic"}),
        ({"near": "a rocket in orbit"}, {"near": "an onion in butter"}),
        ({"path": "lunar-eclipse"}, {"path": "roast-onion"}),
        ({"relevance": 0.9}, {"relevance": 0.1}),
        ({}, {"marginal": True}),
    ],
)
def test_each_cue_counts(model, better, worse):
    scorer = LinkScorer(model, model.label_of("space"))
    assert score(scorer, **better) > score(scorer, **worse)


def test_fetches_teach_words_that_no_example_had_and_the_lesson_is_kept(model):
    scorer = LinkScorer(model, model.label_of("space"))
    assert score(scorer, label="quasar") == score(scorer, label="coupon")
    for label, relevance in [("quasar", 1), ("coupon", 0)] * 2:
        scorer.learn(Link("http://b.test/"), LinkEvidence(label), "", relevance)
    resumed = LinkScorer(model, model.label_of("space"), json.loads(json.dumps(scorer.state())))
    assert score(resumed, label="quasar") == score(scorer, label="quasar")
    assert score(resumed, label="quasar") > score(resumed, label="coupon") + 0.5


def test_a_version_1_job_goes_on_with_what_it_had_learnt(model):
    weights = [0.25, 0.2, 0.3, 0.7, 0.2, 0.15, 0.3, -1.0]
    state = {"version": 1, "weights": weights, "bias": -1.5, "counts": {"quasar": [3.0, 0.5]}}
    data = {"parent": 7, "evidence": ["quasar", 0.1, False, 2, 1.5, 1, 3, True]}
    waiting = Task(Link("http://a.test/x"), data=data)
    assert evidence_of(waiting) == LinkEvidence(
        label="quasar", near=0.1, parents=2, good_parents=1.5, detour=1, run=3, borrowed=True
    )
    resumed, fresh = (LinkPrioritiser(model, "space", 2, each) for each in (state, None))
    assert resumed.rescored(waiting).priority > fresh.rescored(waiting).priority + 0.6


def test_what_is_learnt_stays_bounded(model, monkeypatch):
    monkeypatch.setattr(link_scoring, "MAX_COUNTS", 50)
    scorer = LinkScorer(model, 0)
    for number in range(200):
        scorer.learn(Link(f"http://h{number}.test/"), LinkEvidence(), "", 1)
    assert len(scorer.state()["counts"]) == 50


def test_good_pages_raise_a_waiting_link_and_bad_ones_lower_it(model):
    prioritiser = LinkPrioritiser(model, "space", 2)
    first, good, bad = (
        visit(prioritiser, model, found(f"from{n}", n), prose(subject, n), "target")[0]
        for n, subject in enumerate(("space", "space", "cooking"), 1)
    )
    first = prioritiser.rescored(first)
    raised, lowered, same = (
        prioritiser.with_inlink({first.link.key: again}, first).priority
        for again in (good, bad, first)
    )
    assert lowered < first.priority == same < raised


def test_only_a_start_page_is_followed_when_unclassified(model):
    prioritiser = LinkPrioritiser(model, "space", 2)
    assert visit(prioritiser, model, Task(Link("http://a.test/")), "", "next")
    assert not visit(prioritiser, model, found("blank"), "", "next")


@pytest.mark.parametrize(
    ("path", "endless"),
    [
        ("cal?year=2031&month=2", True),
        ("events/2040/05/", True),
        ("cal?date=2030-01-07", True),
        ("a/b/a/b/a/b", True),
        ("events/2026/05/", False),
        ("news/2019/01/01/story", False),
        ("board/2911/12", False),
        ("books/2084-a-novel", False),
    ],
)
def test_endless_addresses(path, endless):
    assert is_trap(f"http://a.test/{path}", TODAY) == endless


@given(st.text())
def test_any_address_can_be_judged(model, href):
    if url := resolve("http://a.test/", href):
        assert len(url_pattern(url)) <= 200
        assert is_trap(url, TODAY) in (True, False)
        assert abs(LinkScorer(model, 0).score(Link(url), LinkEvidence(href))) < 100


@pytest.mark.parametrize(
    ("labels", "run"),
    [
        (["Next month"] * 3, 2),
        (["January 2020", "Feb 2020", "2020-03"], 3),
        (["2020년 1월", "2020년 2월", "2020년 3월"], 2),
        (["Rocket launch", "A new comet", "Lunar eclipse"], 0),
    ],
)
def test_a_calendar_counts_as_a_run_and_numbered_articles_do_not(model, labels, run):
    prioritiser, task = LinkPrioritiser(model, "space", 2), Task(Link("http://a.test/view?id=0"))
    for number, label in enumerate(labels, 1):
        link = Outlink(Link(f"http://a.test/view?id={number}"), "a.test", label)
        features = PageFeatures(prose("space", number), links=(link,))
        [task] = prioritiser.follow(task, features, by_own_text(model, features))[0]
    assert evidence_of(task).run == run


def test_the_harvest_curve_stays_short_and_shows_a_change():
    curve = []
    for fetched in range(1, 1001):
        curve = extended(curve, fetched, max(fetched - 500, 0))
    account = {"fetched": 1000, "borrowed": 0, "on_topic": 500, "budget": 1000, "curve": curve}
    heading, *stretches = (line.words("en") for line in harvest_lines(account))
    assert heading.startswith("Harvest rate 50%: 500 pages")
    assert 10 <= len(stretches) <= 20
    assert (stretches[0].split()[2], stretches[-1].split()[2]) == ("0%", "100%")
