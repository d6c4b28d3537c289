"""Authors, titles and dates in the markup of blogs and papers, and what is no teaser."""

import json

import pytest

from tests.boilerplate.websites import news, paragraphs, tagged
from wcproject.boilerplate import extract

TITLE = "The night ferry returns after a winter in dock"


def page(heading=TITLE, above="", below=""):
    return extract(
        f"<title>{TITLE}</title><article><header><h1>{heading}</h1>{above}</header>"
        f"<div class='entry-content'>{tagged(paragraphs(1, 30))}</div>{below}</article>"
    )


@pytest.mark.parametrize(
    ("place", "markup", "author"),
    [
        (
            "above",
            "<p>By <a href='/1'>Ida Oak</a> &amp; <a href='/2'>Bo Elm</a></p>",
            "Ida Oak, Bo Elm",
        ),
        ("above", "<p class='byline'>par <a href='/1'>Luc Orme</a></p>", "Luc Orme"),
        ("below", "<div><p>by</p><div><p>Ida Oak</p></div></div>", "Ida Oak"),
        ("below", "<footer><a rel='author' href='/1'>Ida Oak</a></footer>", "Ida Oak"),
        ("below", "<div class='comments'><b class='author'>Bo Elm</b> Fine.</div>", ""),
    ],
)
def test_authors(place, markup, author):
    assert page(**{place: markup}).author == author


def test_a_kicker_is_no_part_of_the_title():
    assert page(f"<small>Transport</small> <b>{TITLE}</b>").title == TITLE


def test_a_first_paragraph_stays_although_its_quotation_comes_again():
    quotation = paragraphs("said", 1)[0]
    lines = [
        f"시장은 “{quotation}”고 했다.",
        *paragraphs(2, 2),
        f"그는 다시 “{quotation}”고 덧붙였다.",
    ]
    found, text = news(1, lines)
    assert extract(found.text).text.startswith(text)


@pytest.mark.parametrize(
    "kind",
    [
        "authors",
        "author-label",
        "author-footer",
        "byline-ko",
        "kicker",
        "date-missed",
        "repeated-quote",
    ],
)
def test_reported_cases(shared, kind):
    cases = map(json.loads, (shared / "cases" / "cases.jsonl").read_bytes().splitlines())
    case = next(each for each in cases if each["name"] == f"{kind}-a")
    article = extract((shared / "cases" / case["file"]).read_bytes())
    assert all(text in article.text for text in case["must_have"])
    assert not any(text in article.text for text in case["must_not_have"])
    for name in {"title", "author", "published"} & set(case):
        assert getattr(article, name) == case[name]
