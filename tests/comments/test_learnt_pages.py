"""The shortcuts on a page of a known layout lose no comment, and keep none in the text."""

from dataclasses import replace

import pytest

from tests.comments import communities, markup
from tests.comments.markup import PARAGRAPHS, SAID, page
from wcproject.boilerplate.blocks import split_blocks
from wcproject.boilerplate.comment_signs import may_lose_text
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.regions import fit_of
from wcproject.boilerplate.template import Layout, Region, Template
from wcproject.boilerplate.threads import learnt_headline
from wcproject.comments.stamps import may_show_date
from wcproject.options import Options
from wcproject.pages.metadata.profile import Profile
from wcproject.pages.page import Page

LISTS = {
    **{kind.__name__: kind for kind in (*markup.THREADED, *markup.FLAT)},
    **{name: lambda said, n=name: communities.listed(n, said) for name in communities.PATTERNS},
}
POST = [*PARAGRAPHS, "자세한 내용은 구청 누리집에서 볼 수 있다."]
WANTED = [each.text for each in SAID]


def template(title="main/h1"):
    """As learnt from posts that had no comments."""
    return Template((Layout((Region("div.article"),), profile=Profile(title=title, facts=())),))


def edited(page, old, new):
    assert old in page.text
    return replace(page, body=page.text.replace(old, new).encode())


def inside(below, lines=POST):
    """The comments are in the element that holds the post's paragraphs."""
    return edited(page("@", lines), "</div>@", f"{below}</div>")


def texts(article):
    return [each["text"] for each in article.comments]


def text_alone(page):
    return Extractor(Options(read_comments=False)).extract(page, template()).text


@pytest.mark.parametrize("name", LISTS)
def test_the_first_comments_that_a_site_shows_are_found(name):
    shown = page(LISTS[name](SAID), POST)
    assert learnt_headline(shown, fit_of(shown, template()))
    assert texts(Extractor().extract(shown, template())) == WANTED


@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("lines", [POST, ['<img src="a.jpg">']])
def test_comments_within_the_region_stay_out_of_the_text_alone(name, count, lines):
    shown = inside(LISTS[name](SAID[:count]), lines)
    assert text_alone(shown) == Extractor().extract(shown, template()).text


def test_so_do_unnamed_ones_whose_count_is_above_the_region():
    rows = markup.table_rows(SAID).partition("</h3>")[2]
    shown = edited(inside(rows), "09:00</span>", "09:00</span> <b>댓글 4</b>")
    assert text_alone(shown) == "\n".join(POST)


@pytest.mark.parametrize("name", communities.FORUMS)
def test_so_do_the_replies_of_a_thread_that_was_learnt_as_one_body(name):
    shown = markup.thread(communities.messages(name, SAID))
    blocks = split_blocks(shown.tree.css_first("#main")).blocks
    paths = {block.element.path: {"short": 1, "long": 1} for block in blocks}
    forum = Template((Layout((Region("div#main", paths=paths),)),))
    alone = Extractor(Options(read_comments=False)).extract(shown, forum)
    assert alone.fitted
    assert SAID[0].text in alone.text
    assert SAID[3].text not in alone.text


def test_a_post_above_its_comments_needs_no_search_for_its_text():
    shown = page(markup.xe(SAID), POST)
    fit = fit_of(shown, template())
    assert not may_lose_text(shown, fit, fit.select())


def test_a_heading_at_the_headlines_place_but_below_the_post_hides_no_comment():
    shown = page(f"{markup.xe(SAID)}<h2>다음 소식</h2>", POST)
    assert texts(Extractor().extract(shown, template("main/h2"))) == WANTED


def test_comments_between_the_headline_and_the_post_are_found():
    shown = edited(
        page("", POST), '<div class="article">', f'{markup.xe(SAID)}<div class="article">'
    )
    assert set(WANTED[1:]) <= set(texts(Extractor().extract(shown, template())))


def test_a_count_is_seen_on_a_site_that_never_showed_one():
    article = Extractor().extract(page("<h3>댓글 <b>3</b></h3>", POST), template())
    assert (article.comment_counts, article.has_more_comments) == ((0, 3), True)


def test_a_label_is_seen_in_a_legacy_encoding():
    body = page(markup.table_rows(SAID), POST).text.replace("recent-comments", "recent")
    article = Extractor().extract(Page("", body.encode("cp949")), template())
    assert texts(article) == WANTED


STAMPS = (
    "2024.03.05|24.3.5 14:10|2024년 3월 5일|3월 5일|03-05|14:10|오후 2:10|3분 전|한 시간 전"
    "|1주일 전|방금|어제 14:10|5分钟前|昨天 14:10|2024年3月5日|March 5, 2024|5 March|Mar 5"
    "|2개월 전|Mar 5 '24"
    "|5. März 2024|3/5/24|a month ago|2h ago|just now|Yesterday|vor 2 Tagen|il y a 3 jours"
)


@pytest.mark.parametrize("stamp", STAMPS.split("|"))
def test_the_quick_test_passes_each_form_of_a_stamp(stamp):
    assert may_show_date(stamp)
