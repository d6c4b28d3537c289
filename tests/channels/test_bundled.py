"""Every bundled channel and template, run against an imitation of its documented shape."""

import datetime as dt
import gzip
import json
import re

import pytest

from tests.channels.imitations import IMITATIONS, KEYS, imitation
from tests.channels.newsroom import crawl_together
from tests.channels.pages import read
from tests.support.program import ROOT
from wcproject.channels.catalogue import packaged_files

FILES = {file.code: file for name in ("bundled", "templates") for file in packaged_files(name)}


def on_loopback(url, code):
    """The file with every host made a folder of the imitation, so that none can be reached."""
    text = re.sub(r"https://(?=\w)", f"{url}/", FILES[code].text)
    assert not re.search(r"https?://(?!127\.0\.0\.1)", text)
    return text


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    cases = {code: (imitation(code), on_loopback) for code in FILES}
    return crawl_together(tmp_path_factory.mktemp("bundled"), cases, KEYS)


def test_each_has_an_imitation_and_a_row_in_the_manual():
    assert set(IMITATIONS) == set(FILES)
    manual = (ROOT / "docs" / "channels.md").read_text(encoding="utf-8")
    assert [code for code in FILES if f"`{code}`" not in manual] == []
    assert [key for key in KEYS if key not in manual] == []
    assert all(file.stem == code for code, file in FILES.items())


@pytest.mark.parametrize("code", FILES)
def test_the_channel_collects_its_period(job, code):
    outcome = job[code]
    in_march = list(range(3, 15))
    by_year = code == "dblp"
    assert outcome.ids == (list(range(1, 17)) if by_year else in_march), outcome.report
    assert outcome.report["complete"] == (not FILES[code].load().caveat), outcome.report
    for row in outcome.rows:
        assert row["keywords"] == ["백신"]
        assert row["published"].startswith("2021" if by_year else "2021-03")
        assert "백신" in row["text"]
        assert not re.search("[<>]", row["title"] + row["text"])


@pytest.mark.parametrize("code", FILES)
def test_the_keyed_channels_and_no_others_are_exempt_from_robots_txt(job, code):
    assert bool(job[code].notes("robots.txt")) == bool(FILES[code].load().variables)


def test_a_papers_month_or_year_counts_as_its_date(job):
    def doubts(code):
        counts = job[code].report["reason_counts"]
        return {each["code"] for each in counts if each["code"].endswith("dated")}

    assert (doubts("kci"), doubts("dblp")) == (set(), {"roughly_dated"})


@pytest.mark.parametrize(("code", "seconds"), [("x", 3), ("mastodon", 3), ("dblp", 10)])
def test_the_pace_is_within_the_sources_limit(code, seconds):
    assert FILES[code].load().download_delay >= seconds


def saved(corpora, name):
    return gzip.decompress((corpora / "ko-lists" / f"{name}.html.gz").read_bytes())


@pytest.mark.parametrize(("name", "count"), [("naver-news-2026", 10), ("naver-news-2025-a", 10)])
def test_naver_news_reads_real_result_pages(corpora, name, count):
    listing = read(saved(corpora, name), FILES["naver_news"].load())
    assert len(listing.hits) == count
    assert not any("naver.com" in hit.link.url for hit in listing.hits)
    assert "/api/tab/more?" in listing.next_link.url
    assert "&start=11" in listing.next_link.url


def test_daum_news_reads_the_news_rows_of_a_real_page(corpora):
    hits = read(saved(corpora, "daum-all-2026"), FILES["daum_news"].load()).hits
    assert len(hits) == 4
    assert hits[0].link.url == "http://v.daum.net/v/20260122140824666"
    assert [hit.published for hit in hits] == ["2026-01-22", "2026-01-22", "", ""]
    assert hits[2].shown_day == dt.date(2026, 12, 1)  # "6시간전"


def test_naver_blog_reads_a_sample_of_its_fields(corpora):
    body = (corpora / "ko-lists" / "naver-blog-search_post.json").read_bytes()
    (hit,) = read(b")]}',\n" + body, FILES["naver_blog"].load()).hits
    assert hit.link.url.endswith("PostView.naver?blogId=synthetic_alice&logNo=10001")
    assert (hit.title, hit.shown_day) == ("합성 커피 기록", dt.date(2026, 1, 1))


@pytest.mark.parametrize("code", ["kakao_blog", "naver_api_blog"])
def test_a_naver_post_is_rewritten_to_the_frame_that_holds_it(code):
    rows = [
        {"url": u, "link": u}
        for u in ("https://blog.naver.com/a_b/12", "http://m.blog.naver.com/a_b/12?x")
    ]
    (hit,) = read(json.dumps({"items": rows, "documents": rows}), FILES[code].load()).hits
    assert hit.link.url == "https://blog.naver.com/PostView.naver?blogId=a_b&logNo=12"


@pytest.mark.parametrize(
    ("code", "body", "is_zero"),
    [
        ("x", '{"meta": {"result_count": 0}}', True),
        ("x", '{"errors": [{"message": "Rate limit exceeded"}]}', False),
        ("naver_news", '{"collection": null}', False),
        ("dblp", '{"head": {"vars": ["paper"]}, "results": {"bindings": []}}', True),
        ("dblp", '{"status": "ERROR", "exception": "Operation timed out"}', False),
        ("dbpia", "<?xml version='1.0'?><error><error><Code>E0016</Code></error></error>", True),
        (
            "dbpia",
            "<?xml version='1.0'?><error><totalcount>0</totalcount><Code>E0002</Code></error>",
            False,
        ),
        ("kci", "<?xml version='1.0'?><MetaData><resultMsg>bad key</resultMsg></MetaData>", False),
    ],
)
def test_an_apis_error_is_not_zero_hits(code, body, is_zero):
    listing = read(body, FILES[code].load())
    assert (listing.says_none, bool(listing.fault)) == (is_zero, not is_zero)
