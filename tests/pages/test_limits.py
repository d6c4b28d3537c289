import pytest

from wcproject.errors import PageError
from wcproject.pages.limits import MAX_ATTRIBUTES, MAX_DEPTH, MAX_ELEMENTS
from wcproject.pages.page import Page


def attributes(count):
    return " ".join(f"a{number}" for number in range(count))


REFUSED = {
    "nested blocks": (lambda: "<div>" * (MAX_DEPTH + 1), "deep"),
    "closed again": (lambda: "<div>" * 100_000 + "</div>" * 100_000, "deep"),
    "closed again, smaller": (lambda: "<div>" * 12_000 + "x" + "</div>" * 12_000, "deep"),
    "end tags that close nothing": (lambda: "<span></i>" * 30_000, "deep"),
    "end tags that the parser ignores": (lambda: "<span><div></span>" * 20_000, "deep"),
    "too many tags": (lambda: "<p>x</p>" * (MAX_ELEMENTS + 1), "elements"),
    "formatting copied into each paragraph": (
        lambda: "<p>" + "".join(f"<b id={n}>" for n in range(2_000)) + "<p>x" * 2_000,
        "elements",
    ),
    "icons that only seem closed": (
        lambda: "<p>" + "".join(f"<i id='{n}></i>'>" for n in range(2_000)) + "<p>x" * 2_000,
        "elements",
    ),
    "a long value copied": (lambda: f"<p><b title='{'x' * 500_000}'>" + "<p>x" * 400, "elements"),
    "a long link copied, with brackets in it": (
        lambda: f"<p><a href='{'<>' * 5_000}{'x' * 100_000}'>" + "<p>x" * 2_000,
        "elements",
    ),
    "many attributes copied at end tags": (
        lambda: "<div>" * 400 + f"<nobr {attributes(4_000)}>" + "</div>x" * 400,
        "elements",
    ),
    "copies that mend misplaced end tags": (
        lambda: f"<b {attributes(4_000)}>" + "<div>" * 400 + "</b>" * 50,
        "elements",
    ),
    "attributes spread over many tags": (lambda: f"<p {attributes(1_000)}>" * 1_000, "elements"),
    "attributes": (lambda: f"<p>x</p><a {attributes(MAX_ATTRIBUTES + 1)}>", "attributes"),
    "endless searches": (lambda: "<a><div>" + "<i>" * 4_000 + "</a>" * 40_000, "badly nested"),
}
ACCEPTED = {
    "deep": lambda: "<div>" * 1_000 + "끝" + "</div>" * 1_000,
    "a long table, sloppily closed": lambda: "<table>" + "<tr><td><font size=2>끝<td>y" * 12_000,
    "paragraphs and items left open": lambda: (
        "<p>끝<br><img>" * 12_000 + "<ul>" + "<li><a>x" * 12_000
    ),
    "different links left open": lambda: "".join(f"<li><a href={n}>끝" for n in range(30_000)),
    "a picture in a link": lambda: f'<a href="data:,{"A" * 3_000_000}">끝</a>' + "<p>x" * 5_000,
    "a drawing": lambda: "<svg>" + "<path/>" * 12_000 + "</svg>끝",
    "markup in scripts": lambda: f"<script>{'<div>' * 12_000} i<n {attributes(9_000)}</script>끝",
    "a picture in its tag": lambda: f'<img src="data:,{"A " * 50_000}">끝',
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_page_past_a_limit_is_refused_with_the_reason(name):
    markup, reason = REFUSED[name]
    with pytest.raises(PageError, match=reason):
        _ = Page.from_html(markup()).tree


@pytest.mark.parametrize("name", ACCEPTED)
def test_large_and_sloppy_pages_are_parsed(name):
    assert "끝" in Page.from_html(ACCEPTED[name]()).tree.body.text()


def test_the_limits_hold_in_any_encoding():
    with pytest.raises(PageError, match="deep"):
        _ = Page("", ("<div>" * 12_000).encode("utf-16")).tree
