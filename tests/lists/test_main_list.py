"""A board's rows, their fields and its pager are read with no keyword and no selector."""

import datetime as dt

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from benchmarks.list_rows import anchors_of, followed_by_channel, followed_by_site
from tests.channels.pages import read, urls
from tests.lists.boards import SIDES, STYLES, URL, Post, page, posts, rows
from wcproject.pages.page import Page
from wcproject.scriptlinks.clickables import page_shape
from wcproject.sitecrawl.list_page import ListPage

PAGER = "".join(f'<a href="?id=free&page={n}">{n}</a>' for n in (2, 3))


def listed(html):
    shown = Page.from_html(html, URL)
    return ListPage(page_shape(shown), anchors_of(shown), {}, dt.UTC)


def main_list(html):
    return listed(html).shape.index.main_list


def assert_followed(html, expected):
    shown = Page.from_html(html, URL)
    addresses = {anchor.link.key: anchor.link.url for anchor in anchors_of(shown)}
    for follow in (followed_by_channel, followed_by_site):
        followed = {addresses[key] for key in follow(shown)}
        assert followed == set(map(shown.resolve, expected)), follow.__name__


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("count", "pinned"), [(1, 0), (2, 0), (1, 1), (12, 2)])
def test_both_spiders_follow_the_rows_and_nothing_else(style, side, count, pinned):
    shown = posts(count, pinned)
    assert_followed(page(rows(style, shown), side), [post.url for post in shown])


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("name", "frame"), [("공지사항", "a"), ("베스트", "best"), ("마을", "lnb")]
)
def test_a_board_may_be_named_like_a_side_box(style, name, frame):
    shown = posts(10)
    html = page(rows(style, shown), "aside", name, PAGER, frame)
    assert_followed(html, [post.url for post in shown])


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("side", SIDES)
def test_an_empty_board_says_so_and_gives_no_row(style, side):
    html = page(rows(style, []) + "<p>등록된 게시물이 없습니다.</p>", side)
    assert listed(html).says_none
    assert not followed_by_channel(Page.from_html(html, URL))
    if style in ("table", "old table", "forum"):  # Column headings tell it from a site's section.
        assert_followed(html, [])


def test_the_boxes_of_a_home_page_are_no_rows():
    box = '<div class="box"><h2><a href="/board/list?id=b{0}">{0}번 게시판</a></h2>{1}</div>'.format
    lists = (rows("gallery", posts(20)[at : at + 4]) for at in range(0, 16, 4))
    main = main_list("".join(box(n, each) for n, each in enumerate(lists)) + PAGER)
    assert main.rows
    assert all("view" in row.main.link.url for row in main.rows)


def test_notices_in_a_list_of_their_own_are_rows():
    notices, others = posts(0, 2), posts(10)
    links = "".join(f'<li><b>공지</b><a href="{post.url}">{post.title}</a>' for post in notices)
    html = page(f"<ul>{links}</ul>{rows('gallery', others)}", "heading")
    assert_followed(html, [post.url for post in notices + others])
    assert [row.pinned for row in main_list(html).fields] == [True] * 2 + [False] * 10


def test_the_lines_of_a_grid_are_one_list():
    shown = posts(7)
    html = page("".join(rows("gallery", shown[at : at + 3]) for at in (0, 3, 6)), "class")
    assert_followed(html, [post.url for post in shown])


def test_the_sections_of_a_magazine_are_one_list():
    shown = posts(12)
    deep = f"{'<div>' * 7}{rows('linked cards', shown[:2])}{'</div>' * 7}"
    html = page(deep + rows("blog", shown[2:]), "class", pager=PAGER)
    assert_followed(html, [post.url for post in shown])


@pytest.mark.parametrize("url", ["http://town.test/7", "http://town.test/view?no=7"])
def test_a_short_post_with_links_to_its_neighbours_is_no_board(url):
    link = (
        "<li><a href='{}'>바로 옆에 올라온 다른 글의 제목</a> <span>2021.03.04</span></li>".format
    )
    context = "" if "?" in url else "?category=3"
    near = "".join(link(url.replace("7", n) + context) for n in "68")
    shown = Page.from_html(f"<h1>안녕하세요</h1><p>반갑습니다.</p><ul>{near}</ul>", url)
    assert not page_shape(shown).is_board


def test_a_row_whose_link_says_read_more_has_its_heading_for_a_title():
    row = "<article><h2>{0.title}</h2>{0.date} <a href='{0.url}'>Continue reading</a></article>"
    fields = main_list("".join(map(row.format, posts(3)))).fields
    assert [each.title for each in fields] == [post.title for post in posts(3)]


def test_rows_that_lead_to_other_sites_are_followed():
    html = page(rows("table", posts(4))).replace("/board/view?id=free&", "http://press.test/a?")
    assert_followed(html, [f"http://press.test/a?no={n}" for n in range(501, 505)])


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("hits", [0, 3])
def test_a_pinned_notice_without_the_keyword_is_no_hit(style, hits):
    shown = [Post(901, "소식 알리는 법", pinned=True), *posts(hits, pinned=1)]
    found = urls(read(page(rows(style, shown), name="공지사항", pager=PAGER), keyword="소식"))
    assert found == [post.url for post in shown if "소식" in post.title]


WORDS = st.sampled_from(
    ["봄맞이", "ㅋㅋ", "모집", "2020.01.05", "Q&A", "[행사]", "3차", "날짜", "plan"]
)
TITLES = st.lists(WORDS, min_size=1, max_size=6).map(lambda words: f"{' '.join(words)} 글")
DATES = st.sampled_from(["2021-03-04", "21.03.04", "2021년 3월 4일", "3시간 전", "Mar 4, 2021"])
NAMES = st.sampled_from(["김하늘", "hana77", "관리자", "문화 체육과"])


@seed(15)
@settings(max_examples=60, deadline=None)
@given(
    st.sampled_from(list(STYLES)),
    st.sampled_from(list(SIDES)),
    st.lists(st.tuples(TITLES, NAMES, DATES), min_size=3, max_size=12),
    st.integers(0, 2),
)
def test_any_board_gives_back_its_fields(style, side, drawn, pinned):
    shown = [Post(50 - at, *fields, pinned=at < pinned) for at, fields in enumerate(drawn)]
    main = main_list(page(rows(style, shown), side, pager=PAGER))
    is_numbered = STYLES[style][2]
    assert main.is_sure
    assert [(f.title, f.writer, f.date, f.pinned, f.number) for f in main.fields] == [
        (p.title, p.writer, p.date, p.pinned, p.number if is_numbered and not p.pinned else None)
        for p in shown
    ]


PIECES = [
    "<table>",
    "<tr>",
    "<td colspan=2>",
    "<th>제목<th>날짜",
    "<li>",
    "<div>",
    "</div>",
    "</a>",
]
PIECES += [
    "공지",
    "7",
    "²",
    "2021.03.04",
    "작성자",
    "긴 제목이 붙은 글",
    "<br>",
    "<time>",
    "1/0 페이지",
]
PIECES += [f'<a href="/n/{n}">' for n in range(3)] + ['<a onclick="go(1)">', '<a href="?page=2">2']


@seed(15)
@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_any_markup_gives_fields_for_each_row(pieces):
    main = main_list("".join(pieces))
    assert len(main.fields) == len(main.rows)


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("접수기간", "2021.03.01 ~ 2021.03.09", {"date": ""}),
        ("마감일", "2021.03.09", {"date": ""}),
        ("수정일", "2021.03.09", {"date": "", "changed": "2021.03.09"}),
        ("날짜", '<span title="2021-03-09 10:20">10:20</span>', {"stamp": "2021-03-09 10:20"}),
        ("날짜", "03-09", {"date": "03-09"}),
        ("담당부서", "총무과", {"writer": "총무과"}),
        ("조회수", "1,204", {"views": 1204, "number": None}),
        ("분류", "[행사]", {"category": "행사"}),
    ],
)
def test_a_heading_says_what_a_cell_is(heading, cell, expected):
    body = "".join(f'<tr><td>{cell}<td><a href="{p.url}">{p.title}</a>' for p in posts(3))
    fields = main_list(f"<table><tr><th>{heading}<th>제목{body}</table>").fields[0]
    assert {name: getattr(fields, name) for name in expected} == expected


def test_rows_that_open_by_script_have_fields_too():
    html = rows("table", posts(3, 1)).replace('href="/board/view', 'href="#" onclick="go(1)" x="')
    fields = main_list(page(html)).fields
    assert [(f.title, f.pinned) for f in fields] == [(p.title, p.pinned) for p in posts(3, 1)]


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("전체 125건 (1/13 페이지)", 125),
        ("총 게시물 : 1,250 현재 페이지 1 / 125", 1250),
        ("Total : 125, Page 1/13", 125),
        ("Page 1 of 13", None),
        ("Today 12 Total 34567", None),
    ],
)
def test_the_stated_total_is_read(words, total):
    found = listed(page(f"<p>{words}</p>{rows('table', posts(10))}", pager=PAGER))
    assert (found.snapshot(1).total, found.says_none) == (total, False)
