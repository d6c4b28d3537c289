import math
from dataclasses import replace

import pytest

from tests.wrappers.shops import board, fields
from wcproject.errors import InputError
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.distances import Weights, path_distance, tag_distance, url_distance
from wcproject.wrappers.queries import Query
from wcproject.wrappers.sections import Section
from wcproject.wrappers.tree import NodeTree
from wcproject.wrappers.views import as_page, view
from wcproject.wrappers.wrapper import Wrapper

BOOKS = [
    ("Python Basics", "12,000원"),
    ("Rust", "3만 5천원"),
    ("More python", "41,000원"),
    ("Go", "품절"),
]
PAGE = board(BOOKS)
SECOND_ROW = "0.1.1.0.1.1"


def tree(page):
    return NodeTree(as_page(page))


def pick(page, node, name="section", weights=None, strict=False):
    return Section.pick(tree(page), node, name, weights or Weights(), strict=strict)


def test_the_three_distances():
    path = (("html", 0), ("body", 0), ("tr", 1), ("td", 2))
    assert path_distance(path, (*path[:2], ("tr", 4), ("td", 1))) == 1
    assert path_distance(path, (*path[:3], ("th", 2))) == path_distance(path, path[:3]) == math.inf
    assert tag_distance(["tr", "td", "a", "td"], ["tr", "td", "td"]) == 0.25
    assert url_distance("http://a.example/x/1?q=1", "https://www.a.example/x/1?q=2") == 0
    assert url_distance("http://a.example/x/1", "http://a.example/y/2") == 1.25 / 3
    assert url_distance("http://a.example/", "http://b.example/") == math.inf


def test_weight_on_tags_finds_every_repeat_and_on_the_path_the_same_place():
    section = pick(PAGE, SECOND_ROW).named({0: "title", 1: "price"})
    assert [tuple(match.fields.values()) for match in section.matches(tree(PAGE))] == BOOKS
    placed = replace(section, weights=Weights(1, 0, 0))
    assert [match.elem.number for match in placed.matches(tree(PAGE))] == [SECOND_ROW]
    ranked = replace(placed, cutoff=1).matches(tree(PAGE))
    assert [match.elem.number[-1] for match in ranked] == ["1", "0", "2", "3"]
    assert not section.matches(tree("<p>Closed</p>"))


def test_weight_on_the_url_picks_the_layout():
    html = "<h1>Heading</h1><h2>Subheading</h2>"
    layouts = [("http://a.example/news/1", "0.1.0"), ("http://a.example/blog/1", "0.1.1")]
    sections = (pick(view(html, u), n, "title", weights=Weights(1, 1, 1)) for u, n in layouts)
    wrapper = Wrapper(Sections((*sections,)))
    assert fields(wrapper, view(html, "http://a.example/news/22")) == [{"title": "Heading"}]
    assert fields(wrapper, view(html, "http://a.example/blog/22")) == [{"title": "Subheading"}]


def test_a_leaf_is_found_in_bold_and_an_empty_cell_shifts_nothing():
    section = pick(PAGE, SECOND_ROW, strict=True).named({0: "title", 1: "price"})
    page = board([("A", "1원"), ("", "2원"), ("C", "<b>3원</b>")])
    assert [tuple(m.fields.values()) for m in section.matches(tree(page))] == [
        ("A", "1원"),
        (None, "2원"),
        ("C", "3원"),
    ]


@pytest.mark.parametrize("card", ["<div>{}</div>", "{}"])
@pytest.mark.parametrize("order", [1, -1])
def test_one_title_above_three_prices_gives_three_pairs(card, order):
    parts = ["<h2>A</h2><p>1</p><p>2</p><p>3</p>", "<h2>B</h2>", "<h2>C</h2><p>4</p>"]
    page = view("".join(map(card.format, parts)))
    sections = [pick(page, *page.elem_w(tag, 0).numbers(), tag) for tag in ("h2", "p")]
    found = fields(Wrapper(Sections(tuple(sections[::order]), tied=True)), page)
    pairs = {(record["h2"], record["p"]) for record in found}
    assert pairs == {("A", "1"), ("A", "2"), ("A", "3"), ("B", None), ("C", "4")}
    assert len(found) == 5


def test_blocks_of_different_cards_are_not_paired():
    page = "<div><h2>A</h2><p>1</p></div><div><h2>B</h2></div><div><p>2</p></div>"
    sections = pick(page, "0.1.0.0", "t"), pick(page, "0.1.0.1", "p")
    found = fields(Wrapper(Sections(sections, tied=True)), page)
    assert [tuple(record.values()) for record in found] == [("A", "1"), ("B", None), (None, "2")]


@pytest.mark.parametrize("weights", [(0, 0, 0), (-1, 2, 0), (1, math.nan, 0), (math.inf, 1, 1)])
def test_impossible_weights(weights):
    with pytest.raises(InputError, match="weights"):
        Weights(*weights)


def test_a_query_is_confined_to_the_matches_of_its_template():
    second = Wrapper(Sections((pick(PAGE, SECOND_ROW, weights=Weights(1, 0, 0)),)))
    assert fields(Query("WHERE <a>$name</a> WITH 둘째", {"둘째": second}.get).wrapper, PAGE) == [
        {"name": "Rust"}
    ]
