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
from wcproject.pages.metadata.element_paths import element_at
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


@pytest.mark.parametrize("learnt", [template(), None])
@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("<p><b>댓글 4</b> <span>등록순</span></p>", "<div><b>손님{}</b> {} <span>{}</span></div>"),
        ("", '<p><a href="/member/{0}">손님{0}</a> {1}<br>{2}</p>'),
    ],
)
def test_so_do_those_whose_stamp_shares_its_line(heading, row, learnt):
    said = [f"{PARAGRAPHS[0][::-1]} 그렇다고 합니다 {n}." for n in range(4)]
    rows = (row.format(n, f"<span>2021.03.04 1{n}:00</span>", said[n]) for n in range(4))
    shown = inside(heading + "".join(rows))
    assert Extractor().extract(shown, learnt).comments
    assert "그렇다고" not in Extractor(Options(read_comments=False)).extract(shown, learnt).text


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


@pytest.mark.parametrize(
    ("first", "replies"), [("post", 1), ("post", 3), ("starter", 2), ("starter", 3)]
)
def test_a_threads_first_stamp_may_stand_above_its_headline(first, replies):
    def message(at, name, said):
        return (
            f'<table class="{name}"><tr><td class="when">2021-03-04 1{at}:00</td></tr>'
            f'<tr><td><a href="/member.php?u={at}">손님{at}</a></td></tr>'
            f"<tr><td>{said}</td></tr></table>"
        )

    post = f'<h1>도서관 소식</h1><div class="article">{PARAGRAPHS[0]}</div>'
    later = (message(at + 1, "post", f"<div>{WANTED[at]}</div>") for at in range(replies))
    html = f"<title>도서관 소식</title>{message(0, first, post)}{''.join(later)}<p id=reply>"
    shown, forum = Page.from_html(html), template(f"table.{first}/tbody/tr[3]/td/h1")
    assert element_at(shown, forum.layouts[0].profile.title)
    assert texts(Extractor().extract(shown, forum)) == WANTED[:replies]


def test_lines_that_only_look_like_stamps_hide_no_thread_above_them():
    messages = "".join(
        f"<table><tr><td>2021-03-04 1{at}:00</td></tr>"
        f'<tr><td><a href="/member.php?u={at}">손님{at}</a></td></tr>'
        f"<tr><td>{said}</td></tr></table>"
        for at, said in enumerate([PARAGRAPHS[0], *WANTED])
    )
    lines = ("Powered by Board 3.8.7", "Copyright 2000 - 2024", "Tel 02-120-1234")
    foot = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
    html = f"<h1>도서관 소식</h1><div>{messages}</div><div><div><div><table>{foot}</table>"
    assert texts(Extractor().extract(Page.from_html(html))) == WANTED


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
