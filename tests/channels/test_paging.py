"""Paging ends by itself and misses nothing, or the report names what it may have missed."""

import datetime as dt
import json
import re
from itertools import count

import pytest

from tests.channels.newsroom import QUERY, Newsroom, Story, case, crawl_together, stories
from tests.support.server import Answer

DATELESS = "/search?q={keyword}&page={page}"
ENDS = ("empty", "repeat", "first", "404", "400", "500", "home")


def on_pages(numbers, answer, times=10**9):
    """A fault of the search that answers the first `times` requests for these pages."""
    served = count()

    def fault(asked):
        hit = asked.path == "/search" and int(asked.query["page"]) in numbers
        return answer if hit and next(served) < times else None

    return fault


def after_requests(allowed, answer, lasting=10**9):
    served = count(1)
    return lambda asked: (
        answer if asked.path == "/search" and 0 < next(served) - allowed <= lasting else None
    )


class Linked(Newsroom):
    """Has a pager whose "next" jumps five pages, as on many boards."""

    def search(self, fields):
        number, pages = int(fields.get("page", 1)), -(-len(self.matches(fields)) // self.size)
        href = f"/search?q={fields['q']}&page="
        shift = 1 - self.first_page
        links = [f"<a href='{href}{n - shift}'>{n}</a>" for n in range(1, pages + 1)]
        links.append(f"<a href='{href}{number + 5}'>다음</a>" * (number + 5 <= pages))
        return super().search(fields).replace("</body>", "".join(links))


class Pinned(Newsroom):
    def page(self, shown, words=""):
        return super().page([self.stories[0], *shown], words)


class DeafToDates(Newsroom):
    def matches(self, fields):
        return super().matches({"q": fields["q"]})


class Unmarked(Newsroom):
    """Nothing on one page tells the results from the longer box above them."""

    def page(self, shown, words=""):
        link = "<li><a href='/news/{}'>어느 쪽인지 알 수 없는 기사의 제목</a></li>".format
        fixed = "".join(map(link, range(900, 912)))
        return f"<ul class='a'>{fixed}</ul><ul class='b'>{''.join(link(s.id) for s in shown)}</ul>"


class Hedged(Newsroom):
    def page(self, shown, words=""):
        return super().page(shown, "<span class='off'>검색 결과가 없습니다</span>")


class Faint(Newsroom):
    """A result has nothing that a banner lacks."""

    def page(self, shown, words=""):
        links = "".join(f"<p><a href='/news/{s.id}'>기사</a></p>" for s in shown)
        return f"<input value='백신'>{links}<center><a href='/event/7'>행사</a></center>"


class Twins(Newsroom):
    """Has a second list just like the results, keyword and all, with no heading."""

    def page(self, shown, words=""):
        twin = re.search("<ul>.*?</ul>", super().page(stories(5, start=900)))[0]
        return super().page(shown).replace("<div><p>", f"<div>{twin}</div><div><p>")


class Plain(Newsroom):
    """Bare links without the keyword, no word on zero hits, and a box that has the keyword."""

    subject = "백신"

    def page(self, shown, words=""):
        link = "<li><a href='/news/{0}'>{1} {0}</a></li>".format
        fixed = "".join(
            link(n, f"{self.subject} 이야기, 그 뒤에 숨은 사연") for n in range(900, 905)
        )
        found = "".join(link(story.id, "기사") for story in shown)
        return f"<div><h3>독자의 선택</h3><ul>{fixed}</ul></div><div><ul>{found}</ul></div>"


class PlainWeather(Plain):
    subject = "날씨"


class DeafToKeywords(Newsroom):
    def matches(self, fields):
        return self.stories


def in_a_frame(asked):
    if asked.path.startswith("/news/") and not asked.query:
        return f"<body><iframe id='mainFrame' src='{asked.path}?inner=1'></iframe></body>"
    return None


def by_post(asked):
    if asked.path != "/search":
        return None
    assert asked.method == "POST"
    is_json = asked.headers["Content-Type"] == "application/json"
    return Newsroom(stories(25)).search(
        json.loads(asked.body) if is_json else asked.fields("cp949")
    )


NOTHING = Newsroom([]).page([])
SITEMAP = "<urlset><url><loc>/news/1</loc></url></urlset>"
BUSY_DAY = stories(20) + stories(45, 45, dt.date(2021, 3, 25), start=21)
OLD_AND_NEW = stories(300, first=dt.date(2020, 7, 1))
CASES = {
    **{f"end_{end}": case(Newsroom(stories(25), past_the_end=end)) for end in ENDS},
    "offset": case(Newsroom(stories(25)), "/search?q={keyword}&start={offset}"),
    "links": case(Linked(stories(25), size=3), "/search?q={keyword}"),
    "from_zero": case(Linked(stories(25), first_page=0), DATELESS),
    "pinned": case(Pinned(stories(25))),
    "unmarked": case(Unmarked(stories(25))),
    "error_page": case(Newsroom(stories(25), faults=[on_pages([4], "오류가 발생했습니다")])),
    "undeclared_charset": case(Newsroom(stories(25), encoding="cp949")),
    "plain": case(Plain(stories(25))),
    "twins": case(Twins(stories(25))),
    "hidden_message": case(Hedged(stories(25))),
    "form": case(
        Newsroom(stories(25), faults=[by_post]),
        "/search",
        search_body="q={keyword}&page={page}&area=전체",
        query_encoding="euc-kr",
    ),
    "json_body": case(
        Newsroom(stories(25), faults=[by_post]),
        "/search",
        search_body='{"q": "{keyword}", "page": {page}}',
    ),
    "passing_throttle": case(Newsroom(stories(25), faults=[after_requests(1, NOTHING, 3)])),
    "passing_blank": case(
        Newsroom(stories(25), shows_total=True, faults=[on_pages([2], NOTHING, 1)])
    ),
    "busy_page": case(
        Newsroom(stories(25), faults=[on_pages([2], "잠시 후 다시 시도해 주세요", 2)])
    ),
}
COMPLETE = list(CASES)
CASES |= {
    "faint": case(Faint(stories(1))),
    "no_robots": case(
        Newsroom(stories(1), faults=[lambda asked: SITEMAP * (asked.path == "/sitemap.xml")]),
        "/robots.txt",
    ),
    "exactly_the_cap": case(
        Newsroom(
            stories(20, 20) + stories(1, first=dt.date(2021, 3, 2), start=21), shows_total=True
        ),
        result_cap=20,
    ),
    "framed": case(Newsroom(stories(3), faults=[in_a_frame])),
    "capped_day": case(Newsroom(BUSY_DAY, cap=30), result_cap=30),
    "hidden_cap": case(Newsroom(stories(62, 2), cap=20, shows_total=True, past_the_end="repeat")),
    "unknown_cap": case(Newsroom(stories(62, 2), cap=20, past_the_end="repeat")),
    "unknown_cap_in_a_day": case(Newsroom(stories(22, 22), cap=20, past_the_end="repeat")),
    "full_last_page": case(Newsroom(stories(20), past_the_end="repeat")),
    "full_and_dateless": case(Newsroom(stories(20), past_the_end="repeat"), DATELESS),
    "full_and_deaf": case(DeafToDates(stories(20), past_the_end="repeat")),
    "one_repeated": case(Plain(stories(1), past_the_end="repeat")),
    "two_without_paging": case(Plain(stories(2)), "/search?q={keyword}"),
    "only_a_box": case(PlainWeather([])),
    "any_keyword": case(DeafToKeywords(stories(2, subject="날씨"), past_the_end="repeat")),
    "no_period": case(Newsroom(stories(62, 2), cap=20), DATELESS, result_cap=20),
    "deaf": case(DeafToDates(stories(40, 2, dt.date(2021, 4, 1)), cap=20), result_cap=20),
    "sorted": case(Newsroom(OLD_AND_NEW), DATELESS),
    "throttled": case(Newsroom(stories(25), faults=[after_requests(1, NOTHING)])),
    "only_ten": case(
        Newsroom(stories(25, 25), shows_total=True, faults=[on_pages([2], NOTHING)]), DATELESS
    ),
    "broken_page": case(Newsroom(stories(25), faults=[on_pages([2], Answer("", 502))])),
    "zero": case(Newsroom([Story(1, dt.date(2021, 3, 3), "날씨")])),
    "unreadable": case({"/search": "<p>검색 결과 37건</p><div id='list'></div>"}),
    "challenge": case({"/search": "<title>Just a moment...</title>Checking your browser"}),
    "no_bodies": case(
        Newsroom(stories(3), faults=[lambda a: "<html></html>" * ("news" in a.path)])
    ),
    "refused": case(
        {"/robots.txt": "User-agent: *\nDisallow: /search"}, QUERY, alternatives="open"
    ),
}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return crawl_together(tmp_path_factory.mktemp("paging"), CASES)


@pytest.mark.parametrize("name", COMPLETE)
def test_every_result_is_collected_once(job, name):
    assert job[name].ids == list(range(1, 26))
    assert job[name].report["complete"], job[name].report
    assert len(job[name].site.targets("/news/")) == 25


@pytest.mark.parametrize("end", ENDS)
def test_one_page_past_the_last_is_asked_for(job, end):
    searches = [asked.query for asked in job[f"end_{end}"].site.asked if asked.path == "/search"]
    # With no pager or total, page 0 is tried, and only a second reading shows that nothing moved.
    pages = [query["page"] for query in searches if query["to"] == "20210331"]
    assert [page for page in pages if page != "0"] == list("12341234")
    assert len(searches) <= 13  # 25 is round, so the oldest days are searched again.


def test_articles_are_fetched_while_paging_goes_on(job):
    paths = [asked.path for asked in job["links"].site.asked]
    first_article = next(n for n, path in enumerate(paths) if path.startswith("/news/"))
    assert "/search" in paths[first_article:]


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("faint", 1),
        ("no_robots", 1),
        ("exactly_the_cap", 21),
        ("unknown_cap", 62),
        ("full_last_page", 20),
        ("full_and_dateless", 20),
        ("full_and_deaf", 20),
        ("one_repeated", 1),
        ("two_without_paging", 2),
        ("only_a_box", 0),
    ],
)
def test_edge_cases_are_complete(job, name, last):
    assert job[name].ids == list(range(1, last + 1))
    assert job[name].report["complete"], job[name].report


def test_a_post_in_a_frame_is_read_there(job):
    assert sorted(row["text"] for row in job["framed"].rows) == sorted(
        "\n".join(story.paragraphs) for story in stories(3)
    )


def test_a_day_that_is_still_capped_is_named(job):
    assert job["capped_day"].ids == [*range(1, 21), *range(36, 66)]
    assert job["capped_day"].notes("still capped") == [
        "'백신', 2021-03-25: the cap of 30 was reached"
    ]
    assert not job["capped_day"].report["complete"]


def test_a_cap_that_the_total_gives_away_is_split_without_being_declared(job):
    assert job["hidden_cap"].ids == list(range(1, 63))
    assert job["hidden_cap"].report["complete"]


def test_a_full_last_page_is_reported_only_where_shorter_periods_cannot_test_it(job):
    assert job["full_last_page"].report["notes"] == []
    for name in ("unknown_cap_in_a_day", "full_and_dateless", "full_and_deaf"):
        assert "result_cap = 20" in job[name].notes("possibly cut short")[0]
    assert not job["unknown_cap_in_a_day"].report["complete"]
    assert len(job["full_and_deaf"].site.targets("/search")) < 15


def test_a_made_up_word_is_searched_for_only_when_nothing_else_shows_the_results(job):
    def keywords(name):
        return {asked.query["q"] for asked in job[name].site.asked if asked.path == "/search"}

    assert keywords("plain") == keywords("end_repeat") == {"백신"}
    assert len(keywords("one_repeated")) == 2
    assert job["any_keyword"].notes("keyword ignored")
    assert (job["any_keyword"].ids, job["any_keyword"].report["complete"]) == ([1, 2], False)


def test_a_cap_that_cannot_be_split_is_reported(job):
    assert "cannot search a shorter period" in job["no_period"].notes("still capped")[0]


def test_a_search_that_ignores_the_period_is_caught(job):
    assert job["deaf"].rows == []
    assert job["deaf"].report["out_of_period"] == 20
    assert job["deaf"].notes("period ignored")


def test_a_sorted_list_is_left_once_it_is_past_the_period(job):
    assert job["sorted"].ids == [s.id for s in OLD_AND_NEW if f"{s.day:%Y%m}" == "202103"]
    assert len(job["sorted"].site.targets("/search")) <= 16  # Page 0, and 7 of 30 pages, twice.


def test_silent_throttling_is_not_the_end_of_the_results(job):
    assert "silent throttling" in job["throttled"].report["error"]
    assert "from page 2" in job["throttled"].notes("throttled")[0]
    assert "page 2: the page has no results" in job["only_ten"].notes("unreadable result page")[0]
    assert len(job["only_ten"].ids) == 15


def test_a_result_page_that_fails_is_named(job):
    assert "page 2: HTTP 502" in job["broken_page"].notes("result page not read")[0]


def test_zero_hits_are_told_from_pages_that_could_not_be_read(job):
    assert job["zero"].report["complete"]
    assert job["zero"].notes("zero hits") == ["'백신', 2021-03-01 to 2021-03-31"]
    assert "unreadable result page" in job["unreadable"].report["error"]
    assert "challenge" in job["challenge"].report["error"]
    assert "no body text" in job["no_bodies"].report["error"]


def test_a_refused_search_names_the_open_routes(job):
    error = job["refused"].report["error"]
    assert all(word in error for word in ("robots.txt", "channel open", "sitemap", "API", "urls"))
    assert job["refused"].site.targets() == ["/robots.txt"]
