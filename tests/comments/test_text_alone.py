"""A single page that is read for its text alone is searched for comments only if it must be."""

from dataclasses import replace

import pytest

from tests.comments import communities, markup
from tests.comments.markup import PARAGRAPHS, SAID, page, thread
from wcproject.boilerplate import extract
from wcproject.boilerplate.comment_signs import may_be_comments
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.single import select_alone
from wcproject.options import Options
from wcproject.pages.page import Page

LONG = [
    replace(each, text=f"{each.text} {' '.join(PARAGRAPHS)} {at}") for at, each in enumerate(SAID)
]
"""Comments that look more like a body than the post does."""
POST = ["오늘부터 늦게까지 연대요."]
PAGES = {
    **{kind.__name__: page(kind(LONG), POST) for kind in (*markup.THREADED, *markup.FLAT)},
    **{f"{name} list": page(communities.listed(name, LONG), POST) for name in communities.PATTERNS},
    **{f"{name} thread": thread(communities.messages(name, LONG)) for name in communities.FORUMS},
}


def chosen(page):
    return select_alone(page, frozenset(), None, whole=False)


@pytest.mark.parametrize("name", PAGES)
def test_the_text_is_the_same_whether_or_not_comments_are_collected(name):
    alone = Extractor(Options(read_comments=False)).extract(PAGES[name])
    assert alone.text == Extractor().extract(PAGES[name]).text


def test_many_of_those_pages_need_the_search():
    selections = map(chosen, PAGES.values())
    texts = ("\n".join(each.blocks[at].text for at in each.kept()) for each in selections)
    assert sum(LONG[1].text in text for text in texts) >= 8


def test_an_article_above_its_comments_needs_none():
    article = page(markup.drupal(SAID), [f"{text} {at}" for at, text in enumerate(PARAGRAPHS * 2)])
    assert not may_be_comments(chosen(article))


def test_a_day_and_its_hour_in_one_line_are_not_two_messages():
    html = (
        '<title>Beach left covered in litter</title><div class="post-header">'
        "<h1>Beach left covered in litter</h1><form><label>Comment</label></form>"
        '<p class="byline-date">May 29, 2019 <span>|</span> 12:24am <span>|</span>'
        ' <a href="#">Updated <span>May 29, 2019 | 9:01am</span></a></p>'
        f'<div class="entry-content">{"".join(f"<p>{each}</p>" for each in PARAGRAPHS)}</div></div>'
    )
    article = Extractor().extract(Page.from_html(html))
    assert (article.text, article.comments) == ("\n".join(PARAGRAPHS), [])


def test_the_python_api_reads_comments_when_asked():
    html = page(markup.drupal(SAID), PARAGRAPHS).body
    plain, whole = extract(html), extract(html, comments=True)
    assert (plain.text, plain.comments) == (whole.text, [])
    assert [each["text"] for each in whole.comments] == [each.text for each in SAID]
