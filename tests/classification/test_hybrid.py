import asyncio

import pytest

from tests.classification.web import prose
from wcproject.classification.features import Outlink, PageFeatures, page_features
from wcproject.classification.hybrid import Step, classify, links_to_borrow
from wcproject.pages.links import Link
from wcproject.pages.page import Page


def page(text="", *places, size=3000):
    links = (Outlink(Link(f"http://{place}"), place.partition("/")[0]) for place in places)
    return PageFeatures(text, size=size, links=tuple(links))


def decide(model, features, web=None):
    asked = []

    async def fetch_linked(outlink):
        asked.append(outlink.link.url.removeprefix("http://"))
        return (web or {}).get(asked[-1])

    result = asyncio.run(classify(model, features, fetch_linked))
    return result.topic, result.step, asked


def test_enough_text_decides_alone(model):
    features = page(prose("space", 99), "cooking.test/1", "cooking.test/2")
    assert decide(model, features) == ("space", Step.TEXT, [])


def test_text_is_borrowed_only_until_it_settles_the_class(model):
    web = {
        f"a.test/{number}": page(prose("football", number + 50, 200, 0.6)) for number in range(9)
    }
    assert decide(model, page("", *web), web) == ("football", Step.BORROWED_TEXT, ["a.test/0"])


def test_at_most_three_pages_are_borrowed(model):
    web = {f"a.test/{number}": page() for number in range(9)}
    assert len(decide(model, page("", *web), web)[2]) == 3


def test_a_three_word_picture_page_reaches_the_vote(model):
    features = page("rocket people week", "cooking.test/1", "cooking.test/2", "space.test/1")
    assert decide(model, features)[:2] == ("cooking", Step.HOST_VOTE)


def test_words_that_are_few_for_the_size_of_the_page_are_not_enough(model):
    text, web = prose("space", 1, 20), {"a.test/": page(prose("space", 2))}
    assert decide(model, page(text, *web), web)[1] == Step.TEXT
    assert decide(model, page(text, *web, size=200_000), web)[1] == Step.BORROWED_TEXT


def test_a_tie_is_broken_one_link_further(model):
    web = {"space.test/1": page("", "football.test/1"), "cooking.test/1": page("", "portal.test/")}
    assert decide(model, page("", *web), web)[:2] == ("football", Step.FURTHER_VOTE)


def test_a_host_that_every_class_links_to_neither_votes_nor_lends(model):
    features = page("", *(f"portal.test/{number}" for number in range(9)))
    assert decide(model, features) == ("", Step.UNCLASSIFIED, [])


@pytest.mark.parametrize("text", ["", "zyzzyva quux", "people report week"])
def test_a_page_with_nothing_to_go_by_is_unclassified(model, text):
    assert decide(model, page(text, "unknown.test/"))[:2] == ("", Step.UNCLASSIFIED)


def test_a_telling_title_decides_where_the_links_cannot(model):
    features = page("rocket orbit comet nebula telescope", "unknown.test/")
    assert decide(model, features)[:2] == ("space", Step.TEXT)


def test_confidence_grows_with_the_evidence(model):
    few, many = (model.bayes.predict(prose("space", 7, n, 1)).probabilities.max() for n in (2, 60))
    assert 1 / 3 < few < 0.9 < many


def test_the_authors_own_links_are_borrowed_first(model):
    html = """<nav><a href=/about>About this very fine site</a></nav><a href=/x>x</a>
        <a href=/big.jpg><img src=s.jpg></a><a href=/story>The whole story</a><a href=/>Here</a>"""
    features = page_features(Page.from_html(html, "http://a.test/"), "", "")
    assert [each.link.url[13:] for each in links_to_borrow(model, features)] == [
        "/story",
        "/x",
        "/about",
    ]


def test_a_link_is_read_with_its_fullest_label_and_its_own_surroundings():
    html = """<div><a href=/1><img src=t.jpg></a><h2><a href=/1>Comet seen</a></h2><p>At dawn.</p>
        </div><p>Before <a href=/2>two</a> after</p><ul><li><a href=/3>3</a><li><a href=/4>4</a>"""
    links = page_features(Page.from_html(html, "http://a.test/"), "", "").links
    expected = [("Comet seen", "At dawn."), ("two", "Before after"), ("3", ""), ("4", "")]
    assert [(each.label, each.near) for each in links] == expected
