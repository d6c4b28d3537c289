"""A channel and a site crawl see the same rows."""

import pytest

from benchmarks.list_rows import means, scores
from tests.channels.pages import STYLES, page, rows
from wcproject.lists.result_list import Hints, find_results
from wcproject.pages.page import Page
from wcproject.scriptlinks.clickables import Clickables, page_shape
from wcproject.sitecrawl.board_scope import BoardScope

URL = "http://news.test/search?q=백신"


@pytest.mark.parametrize("style", STYLES)
def test_a_links_row_is_the_one_in_the_result_list(style):
    shown = Page.from_html(page(rows(style, range(1, 6))), URL)
    index = Clickables.of(shown).index
    found = find_results(index, Hints("백신")).rows
    assert len(found) == 5
    assert [index.item(row.main.node).row.mem_id for row in found] == [r.node.mem_id for r in found]


@pytest.mark.parametrize("count", [1, 4])
def test_rows_of_script_links_are_found_in_plain_boxes(count):
    row = (
        '<div class="item"><div class="tit"><a href="#" onclick="location.href = path({0})">'
        "{0}번째 지원 사업 공고</a></div><span>2021.03.0{0}</span></div>"
    )
    shown = Page.from_html(f"<div>{''.join(map(row.format, range(1, count + 1)))}</div>", URL)
    assert page_shape(shown).dated_rows == count


@pytest.mark.parametrize(
    ("path", "is_one_board"), [("/", False), ("/main/", False), ("/notice/", True)]
)
def test_a_home_page_with_a_list_is_not_one_board(path, is_one_board):
    shown = Page.from_html(rows("table", range(1, 6)), f"http://news.test{path}")
    assert bool(BoardScope.starting_at(page_shape(shown)).board) == is_one_board


def test_row_f1_on_real_boards(corpora):
    by_site, by_channel, titles = means(scores(corpora))
    assert by_site >= 0.95
    assert by_channel >= 0.95
    assert titles >= 0.9
