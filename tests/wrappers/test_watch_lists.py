"""Watches of lists that have several pages, or no rows."""

from dataclasses import replace

import pytest

from tests.wrappers.shops import BOARD_WRAPPER, board, site
from wcproject.errors import FetchError, RefusedError
from wcproject.pages.page import Page
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.storage import from_xml, to_xml
from wcproject.wrappers.watching.history import WatchHistory
from wcproject.wrappers.watching.watch import Watch
from wcproject.wrappers.wrapper import learn

START = "http://a.example/list"
WRAPPER = from_xml(BOARD_WRAPPER)


def posts(*numbers):
    return [(f"글 {n}", f"{n}원") for n in numbers]


def paged(rows, pager="<a href='/list?page={0}'>{0}</a>"):
    count = (len(rows) + 2) // 3
    pages = {}
    for n in range(1, count + 1):
        links = (f"<b>{m}</b>" if m == n else pager.format(m) for m in range(1, count + 1))
        pages[f"{START}?page={n}"] = board(rows[3 * n - 3 : 3 * n], " ".join(links))
    return pages | {START: pages[f"{START}?page=1"]}


@pytest.fixture
def check(tmp_path):
    def run(pages, wrapper=WRAPPER, **options):
        def open_page(url):
            if isinstance(pages[url], Exception):
                raise pages[url]
            return Page.from_html(pages[url], url)

        result = Watch("w", wrapper, [START], **options).run(run.history, open_page)
        changes = [(each.kind, (each.after or each.before)["title"]) for each in result.changes]
        return [problem.kind for problem in result.problems] + changes

    run.history = WatchHistory(tmp_path / "watches.sqlite")
    return run


def test_a_post_that_moves_to_the_next_page_is_not_removed(check):
    assert check(paged(posts(*range(9, 0, -1)))) == []
    assert check(paged(posts(*range(10, 0, -1)))) == [("added", "글 10")]
    assert check(paged(posts(*range(10, 1, -1)))) == [("removed", "글 1")]


@pytest.mark.parametrize("where", ["", "$price > 2"])
@pytest.mark.parametrize("edge", ["limit", "script", "robots"])
def test_rows_that_pass_the_last_page_read_are_no_news(check, edge, where):
    def look(*numbers):
        pager = ["<a href='javascript:go({0})'>{0}</a>"] * (edge == "script")
        pages = paged(posts(*numbers), *pager)
        if edge == "robots":
            pages[f"{START}?page=2"] = RefusedError("closed")
        return check(pages, WRAPPER.narrowed(where=where), most_pages=2 if edge == "limit" else 9)

    assert look(*range(9, 0, -1)) == []
    assert look(*range(10, 0, -1)) == [("added", "글 10")]
    assert look(10, *range(8, 0, -1)) == [("removed", "글 9")]


@pytest.mark.parametrize(
    "fault", [FetchError("HTTP 503"), site("<p>서버 오류가 발생했습니다.</p>")]
)
def test_a_later_page_that_fails_removes_nothing(check, fault):
    pages = paged(posts(*range(9, 0, -1)))
    check(pages)
    assert check(pages | {f"{START}?page=2": fault}) in (["fetch failed"], ["template broken"])
    assert check(pages) == []


def test_a_watch_that_knew_only_the_first_page_goes_on_quietly(check):
    check({START: board(posts(9, 8, 7))})
    with check.history.entry("w") as entry:
        for name in ("cut", "found"):
            del entry.state["pages"][START][name]
        entry.write(entry.state, "2026-01-01")
    assert check(paged(posts(*range(10, 0, -1)))) == [("added", "글 10")]


def test_a_wrapper_keeps_the_fields_to_ignore(check):
    wrapper = from_xml(to_xml(replace(WRAPPER, ignored=("price",))))
    check({START: board([("가", "1원")])}, wrapper)
    assert check({START: board([("가", "2원")])}, wrapper) == []
    assert 'wrapper version="1"' in to_xml(WRAPPER)
    assert 'wrapper version="2"' in to_xml(wrapper)


def shelf(rows, after=""):
    items = "".join(f"<li><a>{title}</a> <i>{price}</i></li>" for title, price in rows)
    return {START: site(f"<h2>Books</h2><div><ul>{items}</ul>{after}</div>")}


SHELF = learn([Example(shelf(posts(1, 2, 3))[START], {"title": "글 1", "price": "1원"})])
ERRORS = ["일시적인 오류가 발생했습니다.", "Something went wrong.", "로그인이 필요합니다."]
ERRORS += ["비정상적인 요청으로 목록이 없습니다."]


@pytest.mark.parametrize("words", ERRORS)
@pytest.mark.parametrize("far", ["", "</div></div>"])
def test_an_error_beside_the_empty_list_is_a_problem(check, words, far):
    failing = shelf([], f"{far}<p>{words}</p>")
    assert check(failing, SHELF) == ["template broken"]
    check(shelf(posts(1, 2)), SHELF)
    assert check(failing, SHELF) == ["template broken"]
    assert check(shelf(posts(1, 2)), SHELF) == []


@pytest.mark.parametrize("after", ["", "<p>등록된 게시물이 없습니다.</p>"])
def test_a_list_may_be_empty_at_the_first_check(check, after):
    assert check({START: site("<p>Welcome</p>")}, SHELF) == ["template broken"]
    for _ in range(2):
        assert check(shelf([], after), SHELF) == []
    assert check(shelf(posts(1, 2)), SHELF) == [("added", "글 1"), ("added", "글 2")]


@pytest.mark.parametrize(
    "words",
    ["没有找到相关内容", "該当する本は見つかりません", "Your search didn't match any books."],
)
def test_a_list_is_empty_in_any_words_that_a_crawl_knows(check, words):
    check(shelf(posts(1)), SHELF)
    emptied = {START: site(f"<h2>Books</h2><div><ul>{words}</ul></div>")}
    assert check(emptied, SHELF) == [("removed", "글 1")]
