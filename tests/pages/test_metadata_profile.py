import json
from zoneinfo import ZoneInfo

import pytest

from tests.support.corpora import gold, page_bytes
from wcproject.boilerplate.template import Layout, Region, Template
from wcproject.errors import InputError
from wcproject.pages.metadata import Metadata, read_metadata
from wcproject.pages.metadata.element_paths import element_at, path_to
from wcproject.pages.metadata.profile import DECLARED, NOWHERE, Profile
from wcproject.pages.metadata.profile_learning import learn_profile
from wcproject.pages.page import Page

SEOUL = ZoneInfo("Asia/Seoul")
NAME = "함께 읽고 함께 자라는 가람숲 배움터에 오신 것을 환영합니다"


def post(number, head="", day=None, cells=None):
    day = day or f"2024.05.{number + 1:02}"
    cells = (
        cells or f"<th>작성자</th><td>{'가나다'[number % 3]}팀</td><th>작성일</th><td>{day}</td>"
    )
    return Page.from_html(
        f"""<title>{NAME}</title>{head}<h1>{NAME}</h1>{"<p>메뉴</p>" * 20}
        <div class="post-{number}000"><h3 class="tit">{number}차 독서 모임 안내</h3>
        <table><tr>{cells}</tr></table><div id="text">{number}번째 글입니다.</div></div>"""
    )


def learnt(pages):
    profile = learn_profile([(page, page.tree.css_first("#text")) for page in pages])
    stored = Template((Layout((Region("#text"),), profile=profile),)).to_json()
    return Template.from_json(stored).layouts[0].profile


def loaded(profile):
    layout = {"regions": [{"selector": "#text"}], "profile": profile}
    stored = json.dumps({"version": 1, "corrections": {}, "layouts": [layout]})
    return Template.from_json(stored).layouts[0].profile


def test_a_slogan_that_passes_for_a_headline_is_known_by_recurring():
    assert read_metadata(post(20), SEOUL).title == NAME
    profile = learnt([post(number) for number in range(5)])
    found = read_metadata(post(20), SEOUL, None, profile)
    assert found == Metadata("20차 독서 모임 안내", "다팀", NAME, "2024-05-21")
    assert profile.published == "div/table/tbody/tr/td[2]"


def test_a_declared_date_that_is_the_same_on_every_page_is_dropped():
    head = '<meta property="article:published_time" content="2015-01-01T10:00:00+09:00">'
    profile = learnt([post(number, head) for number in range(5)])
    assert read_metadata(post(20, head), SEOUL, None, profile).published == "2024-05-21"


def test_pages_that_really_are_of_one_day_keep_it():
    profile = learnt([post(number, day="2024.05.01") for number in range(8)])
    assert read_metadata(post(9, day="2024.05.01"), SEOUL, None, profile).published == "2024-05-01"


def test_a_page_with_another_date_in_the_learnt_place_is_searched():
    profile = learnt([post(number) for number in range(5)])
    cells = "<th>조회</th><td>3</td><th>수정일</th><td>2024.06.09</td>"
    cells += "<th>작성일</th><td>2024.06.01</td>"
    assert read_metadata(post(9, cells=cells), SEOUL, None, profile).published == "2024-06-01"


def test_declared_and_missing_fields():
    head = '<meta property="article:published_time" content="2024-05-0{}">'
    pages = [post(n, head.format(n + 1), cells="<td></td>") for n in range(6)]
    profile = learnt(pages)
    assert (profile.published, profile.author, profile.head_only) == (DECLARED, NOWHERE, True)


def test_a_field_is_found_below_wrappers_that_are_named_after_the_section():
    def story(section, number):
        return Page.from_html(
            f"""<title>{NAME}</title><div class={section}><div class=head>
            <h1 class=tit>{number}차 독서 모임 안내</h1><p>작성일 2024.05.0{number}</p></div>
            <div id="text">{number}번째 글입니다.</div></div>"""
        )

    sections = ("world", "sport", "arts", "health", "money")
    profile = learnt([story(section, n) for n, section in enumerate(sections, 1)])
    assert profile.title == "//div.head/h1.tit"
    assert element_at(story("travel", 9), profile.title).text() == "9차 독서 모임 안내"
    assert element_at(Page.from_html(story("travel", 9).text * 2), profile.title) is None
    assert element_at(story("travel", 9), "//div.head/h1[") is None


def test_copies_of_one_page_teach_nothing():
    assert learnt([post(1)] * 6) == Profile()


def test_a_stored_profile_keeps_working():
    stored = {
        "title": "div/h3.tit",
        "published": "div/table/tbody/tr/td[2]",
        "author": "(nowhere)",
        "outlet": "가람숲",
        "names": ["가람숲"],
        "false_dates": [],
        "head_only": True,
    }
    found = read_metadata(post(3), SEOUL, None, loaded(stored))
    assert found == Metadata("3차 독서 모임 안내", "", "가람숲", "2024-05-04")
    with pytest.raises(InputError, match="damaged"):
        loaded(stored | {"title": 3})


def test_each_elements_place_leads_back_to_it():
    page = Page.from_html(
        '<div class="a b"><p>1</p><p class="x">2</p><p>3<o:p>4</o:p></p><p class="w-1/2">5</p>'
        '</div><div class="a"><b id="n">6</b><b id="post-1234">7</b></div>'
    )
    for element in page.tree.css("body *"):
        assert element_at(page, path_to(element)).mem_id == element.mem_id
    assert element_at(page, "div.a[3]") is None
    assert element_at(page, "//[") is None


def test_a_real_archive_whose_title_is_only_its_name(corpora):
    pages = [
        Page("", page_bytes(corpora, "ko-kinds", row)) for row in gold(corpora, "ko-kinds")[:40]
    ]
    profile = learn_profile([(page, None) for page in pages[:5]])
    for page in pages[5:]:
        found = read_metadata(page, SEOUL, None, profile)
        assert found.title == " ".join(page.tree.css_first("h3").text().split())
        assert f"] {found.published} " in " ".join(page.tree.body.text().split())
