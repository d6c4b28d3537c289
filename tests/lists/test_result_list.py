"""Result links are found without selectors."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.channels.pages import BOXES, STYLES, box, channel, page, read, rows, urls
from wcproject.reasons import NO_REASON


def paths(listing):
    return [url.partition("?")[0] for url in urls(listing)]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("count", [1, 2, 10])
@pytest.mark.parametrize("shows_keyword", [True, False])
def test_only_results_are_taken(style, count, shows_keyword):
    numbers = range(1, count + 1)
    main = rows(style, numbers, "백신" if shows_keyword else "예방")
    for name in BOXES:
        for word in ("날씨", "백신"):
            for html in (page(main, box(name, word)), page(main, before=box(name, word))):
                assert paths(read(html)) == [f"/news/{n}" for n in numbers], (name, word)


@pytest.mark.parametrize("name", BOXES)
@pytest.mark.parametrize(
    "words", ["'백신'에 대한 검색결과가 없습니다.", "검색 결과 0건", "Nothing Found", "<ul></ul>"]
)
def test_a_zero_hit_page_gives_nothing_of_its_boxes(name, words):
    listing = read(page(words, box(name, "백신"), pages=0))
    assert (listing.hits, listing.fault) == ((), NO_REASON)
    assert listing.says_none == (words != "<ul></ul>")


UNMARKED = "<div><ul>{}</ul></div>".format(
    "".join(
        f"<li><a href='/news/{n}'>이름 없는 상자에 든 기사의 긴 제목</a>" for n in range(900, 910)
    )
)


@pytest.mark.parametrize("style", STYLES)
def test_an_unmarked_box_loses_to_the_results(style):
    assert paths(read(page(rows(style, [1]), UNMARKED))) == ["/news/1"]
    assert read(page("검색 결과가 없습니다", UNMARKED)).hits == ()


def test_the_first_page_teaches_what_to_pass_over_past_the_end():
    first = read(page(rows("cards", range(10)), UNMARKED))
    assert read(page("", UNMARKED), number=2, passed_over=first.passed_over).hits == ()


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("keyword", ["백신", "예방"])
def test_a_last_page_with_one_result_is_read(style, keyword):
    first = read(page(rows(style, range(10), keyword), box("heading")))
    hints = {"layout": first.layout, "passed_over": first.passed_over}
    last = read(page(rows(style, [11], keyword), box("heading")), number=2, **hints)
    assert paths(last) == ["/news/11"]


@pytest.mark.parametrize("row", ["<div>{}</div>", "<p>{}</p>", "{}<br>"])
def test_a_lone_bare_link_is_known_by_its_place_on_the_page_before(row):
    def html(numbers):
        links = (row.format(f"<a href='/news/{n}'>기사</a>") for n in numbers)
        return page(f"<div>{''.join(links)}</div>")

    first = read(html(range(10)))
    last = read(html([11]), number=2, layout=first.layout, passed_over=first.passed_over)
    assert paths(last) == ["/news/11"]


@pytest.mark.parametrize("style", ["table", "lines", "flat", "striped", "linked cards"])
def test_a_box_in_the_markup_of_the_results_is_told_by_its_heading(style):
    others = "<h3>많이 본 뉴스</h3>" + rows(style, range(900, 905))
    assert paths(read(page(rows(style, [1, 2], "예방") + others))) == ["/news/1", "/news/2"]


def test_a_heading_between_sibling_links_ends_the_results():
    link = "<p><a href='/news/{}'>백신 접종 현장에서 온 소식</a></p>".format
    html = page(f"{link(1)}{link(2)}<h3>Most read</h3>{link(900)}{link(901)}")
    assert paths(read(html)) == ["/news/1", "/news/2"]


def test_the_stated_total_picks_out_a_faint_list():
    html = page("<ul><li><a href='/news/1'>날씨</a></ul><p>총 1건</p>", before=UNMARKED)
    assert paths(read(html)) == ["/news/1"]


def test_results_in_groups_and_a_lead_story_are_all_taken():
    lead = '<div class="top"><h2><a href="/news/1">백신 첫 접종</a></h2>2021.03.01</div>'
    groups = "".join(
        f"<section><h2>3월 {day}일</h2>{rows('cards', numbers)}</section>"
        for day, numbers in ((3, [2, 3]), (2, [4]), (1, [5, 6, 7]))
    )
    assert paths(read(page(lead + groups, box("class")))) == [f"/news/{n}" for n in range(1, 8)]


def test_an_advertisement_among_the_results_is_left_out():
    advert = '<li class="ad"><a href="https://shop.test/1">백신 맞고 할인 받는 방법</a></li>'
    html = rows("cards", range(1, 5)).replace("</li>", "</li>" + advert, 1)
    assert paths(read(page(html))) == [f"/news/{n}" for n in range(1, 5)]


def test_a_hidden_no_results_message_does_not_hide_results():
    html = page('<p class="off">검색 결과가 없습니다</p>' + rows("cards", range(1, 4)))
    assert read(html).unsure
    assert len(read(html, constant=()).hits) == 3


@pytest.mark.parametrize(
    "before",
    [
        "<div><h3>연관 검색어</h3><a href='/search?q=a'>백신 예약</a></div>",
        "<p>추천 검색어: 접종</p>",
        "<div class='ad'>광고</div>",
        "<p>정렬: 최신 뉴스 먼저</p>",
        "<div><h3>많이 본 뉴스</h3><ul></ul></div>",
        "<div><b>인기 기사</b><a href='/news/900'>날씨</a></div>",
    ],
)
def test_the_heading_of_a_neighbour_is_not_the_results(before):
    assert paths(read(page(before + rows("lines", [1, 2], "예방")))) == ["/news/1", "/news/2"]


@pytest.mark.parametrize("name", ["hot", "latest rank1", "odd has-photo"])
def test_a_result_is_not_dropped_for_its_class(name):
    html = rows("cards", range(1, 5)).replace("<li>", f"<li class='{name}'>", 1)
    assert len(read(page(html)).hits) == 4


def test_a_lone_result_may_itself_say_that_there_is_nothing():
    html = rows("definitions", [1]).replace("밝혔다", "밝혔으나 남은 자료가 없다")
    assert paths(read(page(html))) == ["/news/1"]


def test_rows_whose_only_link_says_more():
    row = "<div class='r'><b>백신 소식</b> 2021.03.01 <a href='/news/{}'>더보기</a></div>".format
    assert paths(read(page(row(1) + row(2)))) == ["/news/1", "/news/2"]


def test_posts_at_the_boards_own_address_keep_one_key_under_any_search():
    board = channel("http://news.test/bbs/board.php?bo_table=free&stx={keyword}&page={page}")

    def keys(keyword, number):
        links = "".join(
            f'<li><a href="?bo_table=free&wr_id={n}&stx={keyword}&page={number}">글 {n}</a> 03-0{n}'
            for n in range(1, 5)
        )
        order = f'<a href="?bo_table=free&stx={keyword}&sst=wr_hit">조회</a>'
        return [hit.key for hit in read(f"{order}<ul>{links}</ul>", board, keyword, number).hits]

    assert len(set(keys("백신", 1))) == 4
    assert keys("백신", 1) == keys("접종", 2)


@pytest.mark.parametrize("selector", ["ul.list h3 a", "ul.list > li", "ul.list", "ul.list h3"])
def test_a_selector_may_name_links_rows_or_their_box(selector):
    html = page(rows("cards", range(1, 4)), box("aside"))
    assert paths(read(html, channel(results=selector))) == ["/news/1", "/news/2", "/news/3"]


@pytest.mark.parametrize(
    ("html", "keys", "cause"),
    [
        (page("검색 결과 총 37건"), {}, "claims hits"),
        (page(rows("cards", range(3))), {"results": "a.news_tit"}, "matches nothing"),
        ('<div id="app"></div><script src="/app.js"></script>', {}, "render"),
        ("<h1>서비스 점검 중입니다</h1>", {}, "busy"),
        ("<h1>Welcome</h1><p>This is the default page of the server.</p>", {}, "does not say"),
        (page("<ul></ul>"), {"no_results": "찾는 기사가 없어요"}, "no_results"),
        (page("<p>백신 소식 2021.03.01</p>" * 10), {}, "not as links"),
        ("", {}, "empty"),
        ('{"items": [{"url": "/ne', {}, "not valid JSON"),
    ],
)
def test_an_unreadable_page_is_not_zero_hits(html, keys, cause):
    listing = read(html, channel(**keys))
    assert not listing.hits
    assert not listing.says_none
    assert cause in str(listing.fault)


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("검색결과 <b>1,234</b>건", 1234),
        ("총 57개의 글", 57),
        ("Results 1 – 20 of 408", 408),
        ("About 96 results", 96),
        ("1-10 / 2,000건", 2000),
        ("전체 120건, 뉴스 검색 결과 30건", 30),
        ("20 results per page", None),
    ],
)
def test_the_stated_total_is_read(words, total):
    assert read(page(f"<p>{words}</p>" + rows("cards", range(3)))).total == total


PIECES = [
    "<ul>",
    "<li>",
    "</ul>",
    "<div>",
    "</div>",
    "<tr>",
    "<table>",
    "<h2>",
    "백신",
    "3건",
    "</a>",
]
PIECES += [f'<a href="{href}">' for href in ("/n/1", "/n/2?a=%", "?page=2", "//[", "/", "x y")]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["", "li", "a", "div"]))
def test_any_markup_is_read_without_error(pieces, selector):
    listing = read("".join(pieces), channel(results=selector))
    assert len({hit.key for hit in listing.hits}) == len(listing.hits)


@pytest.mark.parametrize(
    ("name", "keyword", "count", "sign"),
    [
        ("naver-news-2026", "데이터 분석가 취업", 10, "//"),
        ("naver-news-2025-a", "페이히어", 10, "//"),
        ("jbba-gnuboard-list", "", 20, "wr_id="),
        ("konkuk-cse-notice-2026-page2", "", 99, "artclView"),
        ("acrc-list-p1", "", 10, "list_no="),
        ("nec-list-p1", "", 15, "View.do"),
        ("ggc-list", "", 1, "training_resrep/"),
    ],
)
def test_real_lists(corpora, name, keyword, count, sign):
    body = gzip.decompress((corpora / "ko-lists" / f"{name}.html.gz").read_bytes())
    found = urls(read(body, keyword=keyword))
    assert len(found) == count, found
    assert all(sign in url for url in found)
