"""A channel, the site spider, the records spider and the browser read a pager alike."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.channels.pages import channel, read, rows
from wcproject.lists import pager
from wcproject.pages.page import Page
from wcproject.scriptlinks.clickables import Clickables

URL = "http://news.test/search?q=백신&page="


def items(html):
    return Clickables.of(page := Page.from_html(html, f"{URL}1")).items(), page


def link(label, attributes="", number=2):
    return f'<a href="{URL}{number}" {attributes}>{label}</a>'


@pytest.mark.parametrize(
    ("label", "attributes", "is_next"),
    [
        *(
            (label, "", True)
            for label in ("Next results", "下一页", "다음 블록", "다음 10개", "[2]")
        ),
        *((label, "", True) for label in ("Older posts →", "다음 페이지로 이동", "›", "次へ")),
        ("Weiter", 'rel="next"', True),
        ("", 'class="btnNext"', True),
        ("다음 글", "", False),
        ("다음 글", 'rel="next"', False),
        ("Next post: Vaccines arrive", 'rel="next"', False),
        ("다음 주 일정 안내", "", False),
        ("", 'class="icon-folder"', False),
        ("♥", 'class="last"', False),
    ],
)
def test_every_reader_agrees_on_the_next_link(label, attributes, is_next):
    html = f"{rows('table', range(1, 6))}<div>{link(label, attributes)}</div>"
    found, _page = items(html)
    assert found[-1].is_pager == is_next
    assert (pager.next_control([each for each in found if each.turns], 1) is found[-1]) == is_next
    results = read(html)
    assert (results.next_link is not None) == is_next
    assert len(results.hits) == 5


@pytest.mark.parametrize(
    ("labels", "chosen"),
    [
        (["이전", "2", "3", "다음", "»"], "2"),
        (["이전", "»", "›"], "›"),
        (["더보기", "다음"], "다음"),
        (["맨 뒤", "이전", "처음"], None),
    ],
)
def test_the_surest_way_on_is_chosen(labels, chosen):
    found, _page = items("".join(link(label, number=n) for n, label in enumerate(labels)))
    onward = pager.next_control([each for each in found if each.turns], 1)
    assert (onward and onward.label) == chosen


def test_a_more_button_is_preferred_to_a_slide_shows_arrow():
    found, _page = items(
        '<div><button onclick="slide()">다음</button></div>'
        '<div><button onclick="load()">공고 더보기</button></div>'
    )
    assert pager.next_control([each for each in found if each.turns], 1).label == "공고 더보기"


def test_a_count_of_comments_is_no_page_number():
    row = (
        '<tr><td><a href="/news/{0}">백신 소식 {0}</a> <a href="/search/{0}">[2]</a><td>2021.03.01'
    )
    html = f"<table>{''.join(map(row.format, range(11, 16)))}</table>"
    found, _page = items(html)
    assert not any(each.is_pager for each in found)
    assert read(html).next_link is None


@given(st.lists(st.sampled_from(["다음", "맨", " ", "next", "page", "1", "»", "[", "글", "개"])))
def test_a_label_has_one_meaning(parts):
    label = "".join(parts)
    meanings = (
        pager.says_turn(label),
        pager.page_number(label) is not None,
        pager.says_other_post(label),
    )
    assert sum(meanings) <= 1


@pytest.mark.parametrize(
    ("query", "is_next"), [("page=2", True), ("page=1", False), ("page=2&no=7", False)]
)
def test_a_label_in_unknown_words_leads_on_if_its_address_only_turns_the_page(query, is_next):
    html = f"{rows('table', range(1, 6))}<div><a href='/search?q=백신&{query}'>Nästa ›</a></div>"
    found, _page = items(html)
    assert found[-1].is_pager == is_next
    source = channel("http://news.test/search?q={keyword}&page={page}")
    assert (read(html, source).next_link is not None) == is_next
