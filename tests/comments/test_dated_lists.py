"""A list of dated things in an article is its text, and not its comments."""

import pytest

from wcproject.boilerplate.extractor import Extractor
from wcproject.pages.page import Page

SUBJECTS = ("harbour", "orchard", "railway", "glacier")


def about(subject):
    return (
        f"The story of the {subject} follows three families through a long winter, and shows how"
        f" each of them came to depend on the {subject} more than they had ever meant to."
    )


def item(number, subject, heading="", key=""):
    return (
        f'<li {key}>{heading}<div class="facts"><p>June {number + 10}, 2025 by {subject} Press</p>'
        f'</div><div class="summary"><p>{about(subject)}</p></div></li>'
    )


def article(byline, items):
    return Page.from_html(
        "<title>New books of the month</title><article><h1>New books of the month</h1>"
        f'<p>{byline}</p><div class="entry"><p>{about("month")}</p><ul>{"".join(items)}</ul></div>'
        '</article><div id="comments"></div>',
        "http://s.example/books",
    )


PLAIN = [item(*each) for each in enumerate(SUBJECTS)]
HEADED = [item(n, each, f"<h4>A winter at the {each}</h4>") for n, each in enumerate(SUBJECTS)]
CARDS = [item(n, each, key=f'class="post" id="card-{each}4"') for n, each in enumerate(SUBJECTS)]


@pytest.mark.parametrize(
    ("byline", "items"),
    [
        ('<a href="#comments">12 comments</a>', PLAIN),
        ("One comment", PLAIN),
        ("12 comments", HEADED),
        ("Comments are closed to guests", CARDS),
    ],
    ids=["a link to the comments", "a smaller count", "headings", "one number in every id"],
)
def test_a_dated_list_stays_in_the_text(byline, items):
    read = Extractor().extract(article(byline, items))
    assert read.comments == []
    assert all(about(subject) in read.text for subject in SUBJECTS)
