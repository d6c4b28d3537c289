"""Official APIs: robots.txt, their own words for errors, and the end of their results."""

import datetime as dt
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.channels.newsroom import case, collect, crawl_together, install, stories
from tests.channels.pages import channel, read, urls
from tests.channels.test_bundled import on_loopback
from tests.support.server import Answer
from wcproject.channels.api_errors import error_words, stated_error
from wcproject.channels.refusals import add_api_message
from wcproject.channels.requests import Requests
from wcproject.pages.dates import days_of
from wcproject.pages.page import Page
from wcproject.pagetypes.blocked import StatusError

KEY = "s3cret/key-for-tests"
STORIES = stories(120, per_day=4)[::-1]
SEARCH = "/api?q={keyword}&key={env:KAKAO_API_KEY}"
TOO_FAR = {"errorType": "InvalidArgument", "message": "page is more than max"}
SPENT = {"code": -10, "msg": f"API limit has been exceeded for {KEY}."}


def answer(data, status=200):
    return Answer(json.dumps(data), status, content_type="application/json")


def article(asked):
    return next((s.html for s in STORIES if asked.path == f"/news/{s.id}"), None)


def closed_api(asked):
    """Its robots.txt closes the search and one of the two articles."""
    if asked.path == "/robots.txt":
        return "User-agent: *\nDisallow: /api\nDisallow: /news/2\n"
    if asked.path == "/api":
        return answer({"items": [{"url": "/news/1"}, {"url": "/news/2"}]})
    return article(asked)


def test_robots_txt_binds_the_articles_but_not_the_api_and_the_report_says_so(wc, serve):
    site = serve(closed_api)
    wc.env["KAKAO_API_KEY"] = KEY
    install(wc, site, SEARCH)
    ids, said = collect(wc, status=1)
    assert (ids, site.targets("/api")) == ([], [])
    assert "add api = true" in said

    install(wc, site, SEARCH, api=True)
    ids, said = collect(wc)
    assert (ids, site.targets("/news/")) == ([1], ["/news/1"])
    host = site.url.removeprefix("http://")
    assert f"robots.txt: not applied to the searches on {host}" in said
    assert "refused: 1 - robots.txt does not allow it" in said
    assert f"{host}의 검색에는 robots.txt를" in wc("report", "j", "--lang", "ko").stdout
    [note] = wc.report("j")["channels"][0]["notes"]
    assert (note["code"], note["params"]) == ("robots_api_exempt", {"host": host})


def test_the_exemption_covers_no_other_host_and_no_other_channel(wc, serve):
    other = serve(closed_api)
    moved = serve({"/api": Answer("", 302, {"Location": f"{other.url}/api"})})
    wc.env["KAKAO_API_KEY"] = KEY
    install(wc, moved, SEARCH, "keyed", api=True)
    install(wc, other, "/api?q={keyword}", "plain")
    ids, _ = collect(wc, code="channel", channels="keyed,plain", status=1)
    assert (ids, len(moved.targets("/api")), other.targets("/api")) == ([], 1, [])


def kakao(total, reachable, fault=lambda page: None):
    """Kakao's search, which repeats its last page for ever. Its results are pages of this site."""

    def app(asked):
        if "kakao" not in asked.path:
            return article(asked)
        page = min(int(asked.query["page"]), last := -(-reachable // 50))
        documents = [
            {"url": f"/news/{s.id}", "title": s.title, "datetime": f"{s.day}T12:00:00.000+09:00"}
            for s in STORIES[:reachable][(page - 1) * 50 :][:50]
        ]
        meta = {"total_count": total, "pageable_count": reachable, "is_end": page == last}
        return fault(page) or answer({"meta": meta, "documents": documents})

    return app


def as_kakao(app):
    return app, lambda url, code: on_loopback(url, "kakao_web").replace("kakao_web", code)


def text_sitemap(asked):
    lines = [f"http://{asked.headers['Host']}/news/{number}" for number in (1, 2, 3)]
    if asked.path == "/index.xml":
        rows = (f"<sitemap><loc>/{name}</loc></sitemap>" for name in ("a.txt", "b.txt.gz"))
        return f"<sitemapindex>{''.join(rows)}</sitemapindex>"
    if asked.path == "/a.txt":
        return Answer("\r\n".join(lines[:2]).encode("utf-8-sig"), content_type="text/plain")
    if asked.path == "/b.txt.gz":
        return Answer(gzip.compress(lines[2].encode()), content_type="application/gzip")
    return article(asked)


def based_feed(asked):
    feed = '<feed xml:base="/news/"><entry><link href="4"/></entry></feed>'
    return feed if asked.path == "/feeds/atom" else article(asked)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    cases = {
        "whole": as_kakao(kakao(55, 55)),
        "part": as_kakao(kakao(897_323, 55)),
        "short": as_kakao(kakao(55, 55, lambda page: page == 2 and last_of_three())),
        "too_far": as_kakao(kakao(99, 99, lambda page: page == 2 and answer(TOO_FAR, 400))),
        "text_sitemap": case(text_sitemap, "/index.xml"),
        "based_feed": case(based_feed, "/feeds/atom"),
    }
    return crawl_together(tmp_path_factory.mktemp("apis"), cases, {"KAKAO_API_KEY": KEY})


def last_of_three():
    meta = {"total_count": 55, "pageable_count": 55, "is_end": True}
    return answer({"meta": meta, "documents": [{"url": f"/news/{n}"} for n in (1, 2, 3)]})


def pages_asked(outcome):
    return {asked.query["page"] for asked in outcome.site.asked if "kakao" in asked.path}


def test_no_page_is_asked_for_after_the_one_that_says_it_is_the_last(job):
    whole = job["whole"]
    assert (len(whole.ids), pages_asked(whole), whole.report["complete"]) == (55, {"1", "2"}, True)


def test_results_beyond_the_reachable_ones_are_a_gap(job):
    part = job["part"]
    assert (len(part.ids), pages_asked(part), part.report["complete"]) == (55, {"1", "2"}, False)
    assert "counts 897,323 results and lets only 55 be reached" in part.notes("still capped")[0]


def test_a_last_page_that_comes_early_is_a_gap(job):
    assert (len(job["short"].ids), job["short"].report["complete"]) == (53, False)


def test_an_error_that_speaks_of_paging_is_a_cap_and_no_failure(job):
    too_far = job["too_far"]
    assert (len(too_far.ids), too_far.report["error"]) == (50, "")
    assert too_far.notes("still capped")


@pytest.mark.parametrize(("code", "ids"), [("text_sitemap", [1, 2, 3]), ("based_feed", [4])])
def test_the_format_is_crawled(job, code, ids):
    assert (job[code].ids, job[code].report["error"]) == (ids, "")
    assert job[code].report["failed"] == 0


@pytest.mark.parametrize("spent_from", [1, 2])
def test_a_spent_quota_fails_in_the_apis_words_and_a_later_run_finishes(wc, serve, spent_from):
    quota = [spent_from]
    site = serve(kakao(55, 55, lambda page: page >= quota[0] and answer(SPENT, 400)))
    wc.env["KAKAO_API_KEY"] = KEY
    wc.write("wcdata/channels/kakao_web.toml", on_loopback(site.url, "kakao_web"))
    ids, said = collect(wc, code="kakao_web", status=1)
    assert len(ids) == 50 * (spent_from - 1)
    assert "-10: API limit has been exceeded for {env:KAKAO_API_KEY}." in said
    assert "still capped" not in said
    assert "API limit has been exceeded" in wc("report", "j", "--lang", "ko").stdout
    assert not any(b"s3cret" in file.read_bytes() for file in wc.home.rglob("*") if file.is_file())
    quota[0] = 9
    ids, said = collect(wc, code="kakao_web")
    assert (len(ids), wc.report("j")["complete"]) == (55, True)


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (
            {"code": "rest_invalid_param", "message": "Bad", "data": {}},
            "",
            "rest_invalid_param: Bad",
        ),
        ({"errorMessage": "한도 초과", "errorCode": "012"}, "", "012: 한도 초과"),
        ({"error": {"message": "Expired", "type": "OAuth", "code": 190}}, "", "190: Expired"),
        ({"errors": [{"message": "No such field"}], "title": "Invalid"}, "", "No such field"),
        ({"title": "CreditsDepleted", "status": 402}, "", "CreditsDepleted"),
        ({"error": "Too many\n\x1b requests"}, "", "Too many requests"),
        ({"msg": f"{'x' * 290} {KEY}"}, "", f"{'x' * 290} {{env:KEY}}"),
        ("<?xml version='1.0'?><e><code>30</code><msg>No key</msg></e>", "", "30 No key"),
        ("Quota exceeded", "text/plain", "Quota exceeded"),
        ("<html><body>A whole page</body></html>", "text/html", None),
        ({"data": []}, "", None),
    ],
)
def test_the_words_of_an_error_status(body, kind, words):
    text = body if isinstance(body, str) else json.dumps(body)
    error = StatusError(400, Page("http://news.test/", text.encode(), kind, status=400))
    add_api_message(error, Requests(channel(), {"KEY": KEY}).conceal)
    assert error.reason.params.get("words") == words
    assert str(error).startswith("HTTP 400 Bad Request")


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ({"error": {"code": "ratelimited", "info": "Wait"}}, "ratelimited: Wait"),
        ({"total": 0, "errorCode": "E22", "errorMessage": "한도 초과"}, "E22: 한도 초과"),
        ({"error": {"code": 0, "message": "done"}}, None),
        ({"error": None, "errors": [], "errorCode": "0000"}, None),
        ({"error": False, "message": "Nothing was found"}, None),
    ],
)
def test_an_error_beside_an_empty_list_is_not_zero_hits(extra, words):
    results = read(json.dumps({"items": []} | extra), channel(results="items"))
    assert (results.fault.params.get("words"), results.says_none) == (words, words is None)


NAMES = st.sampled_from(["error", "errors", "code", "msg", "title", "exception", "x"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
)


@given(JSON)
def test_any_json_gives_words_or_nothing(data):
    assert isinstance(error_words(data) + stated_error(data), str)


def test_a_text_sitemap_counts_the_lines_that_are_no_address():
    lines = "# made today\n\nhttp://news.test/뉴스/1 \nnews/2\nhttp://news.test/3?a=1&b=2"
    for encoding in ("utf-8", "utf-16"):
        results = read(lines.encode(encoding))
        assert urls(results) == ["/%EB%89%B4%EC%8A%A4/1", "/3?a=1&b=2"]
        assert (results.kind, results.unlinked) == ("sitemap", 1)


@given(st.lists(st.integers(0, 10**6), min_size=1, unique=True), st.sampled_from(["\n", "\r\n"]))
def test_a_text_sitemap_gives_every_line_also_from_several_gzip_members(numbers, end):
    packed = b"".join(gzip.compress(f"http://news.test/a/{n}{end}".encode()) for n in numbers)
    assert urls(read(packed)) == [f"/a/{n}" for n in numbers]


def test_a_gzip_file_that_is_cut_short_is_not_believed():
    packed = gzip.compress("".join(f"http://news.test/a/{n}\n" for n in range(900)).encode())
    assert read(packed[:-200]).fault.code == "gzip_unreadable"


def test_xml_base_applies_from_any_element():
    feed = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/블로그/">
      <link rel="next" href="feed?page=2"/>
      <entry><link href="1"/></entry>
      <entry xml:base="/2021/"><link href="2"/></entry>
      <entry xml:base="/2021/"><link xml:base="03/" href="../04/3"/></entry>
      <entry xml:base="http://other.test/a/b"><link href="4"/></entry>
      <entry><link href="http://news.test/5"/></entry></feed>"""
    results, blog = read(feed), "/%EB%B8%94%EB%A1%9C%EA%B7%B8"
    assert urls(results) == [f"{blog}/1", "/2021/2", "/2021/04/3", "http://other.test/a/4", "/5"]
    assert results.next_link.url == f"http://news.test{blog}/feed?page=2"
    rss = '<rss xml:base="/posts/"><channel><item><link>6</link></item></channel></rss>'
    assert urls(read(rss)) == ["/posts/6"]


def test_the_days_of_a_year_or_a_month():
    found = [days_of(each, dt.UTC) for each in ("2020-02", "2021", "2021-03-05", "2021-13", "")]
    assert [each and tuple(map(str, each)) for each in found] == [
        ("2020-02-01", "2020-02-29"),
        ("2021-01-01", "2021-12-31"),
        ("2021-03-05", "2021-03-05"),
        None,
        None,
    ]
