"""Result lists in JSON and XML, and the matching of keywords for sources that cannot search."""

import datetime as dt
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.channels.pages import channel, page, read, rows, urls
from wcproject.channels.search_spec import SearchSpec
from wcproject.pages.keywords import matching, terms

ITEMS = [
    {
        "thumbnail": "http://img.test/1.jpg",
        "link": f"/news/{n}",
        "title": f"<b>백신</b> &lt;{n}&gt;",
    }
    for n in (1, 2)
]


@pytest.mark.parametrize(
    "frame", ["{}", ")]}}',\n{}", "while(1);{}", "for (;;);{}", "/**/ jQuery1_2({});", "\ufeff{}"]
)
def test_json_needs_no_keys_whatever_guards_it(frame):
    data = {"popular": [{"url": "/news/9"}] * 5, "result": {"total": 7, "items": ITEMS}}
    listing = read(frame.format(json.dumps(data)))
    assert (urls(listing), listing.total) == (["/news/1", "/news/2"], 7)
    assert listing.hits[0].title == "백신 <1>"


@pytest.mark.parametrize("keys", [{}, {"embedded_html": "parts.html"}])
def test_html_inside_json(keys):
    data = {"parts": [{"html": rows("cards", [1, 2])}], "next": "/more?c=x"}
    listing = read(json.dumps(data), channel(**keys))
    assert urls(listing) == ["/news/1", "/news/2"]
    assert listing.next_link.url == "http://news.test/more?c=x"
    assert read('{"parts": [{"html": ""}]}', channel(**keys)).says_none


def test_an_empty_list_is_zero_hits_and_a_missing_one_is_not():
    source = channel(results="result.items")
    assert read('{"result": {"items": []}}', source).says_none
    assert "'results'" in str(read('{"result": {"items": null}}', source).fault)
    assert "claims hits" in str(read('{"total": 9, "result": {"items": []}}', source).fault)
    assert "fields.link" in str(read('{"result": {"items": [{"id": 1}]}}', source).fault)


def test_results_without_addresses_can_be_documents():
    source = channel(
        results="$", fields={"text": "body", "published": "at"}, date_format="%d/%m/%Y"
    )
    posts = [{"body": "<p>첫 줄</p><p>둘째 줄</p>", "at": "02/03/2021"}, {"body": "a < b &c"}]
    hits = read(json.dumps(posts), source).hits
    assert [(hit.text, hit.published) for hit in hits] == [
        ("첫 줄\n둘째 줄", "2021-03-02"),
        ("a < b &c", ""),
    ]


def test_html_rows_can_be_documents():
    source = channel(results=".post", fields={"text": ".text", "published": "time::attr(datetime)"})
    post = '<div class="post"><time datetime="2021-03-0{0}"></time><p class="text">글 {0}</p></div>'
    hits = read(post.format(1) + post.format(2), source).hits
    assert [(hit.text, hit.published) for hit in hits] == [
        ("글 1", "2021-03-01"),
        ("글 2", "2021-03-02"),
    ]


def test_atom_with_a_next_page():
    listing = read(
        '<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="?p=2"/><entry>'
        '<link rel="edit" href="/edit/1"/><link href="/news/1"/><author><name>가</name></author>'
        "<published>2021-03-01T23:00:00Z</published></entry></feed>"
    )
    (hit,) = listing.hits
    assert (urls(listing), hit.author, hit.shown_day) == (["/news/1"], "가", dt.date(2021, 3, 2))
    assert listing.next_link.url.endswith("?p=2")


def test_rss_in_euc_kr_with_a_bare_ampersand():
    feed = (
        '\n<?xml version="1.0" encoding="euc-kr"?><rss><channel><item><title>똠&nbsp;햏</title>'
        "<link>http://news.test/view?a=1&no=2</link></item></channel></rss>"
    )
    listing = read(feed.encode("cp949"))
    assert (urls(listing), listing.hits[0].title) == (["/view?a=1&no=2"], "똠 햏")


SITEMAP = "<urlset><url><loc>/news/1</loc><image><loc>/a.jpg</loc></image></url></urlset>"


def test_a_gzipped_sitemap():
    assert urls(read(gzip.compress(SITEMAP.encode()))) == ["/news/1"]


def test_a_sitemap_that_is_cut_short_is_not_believed():
    assert "cut short" in str(read(SITEMAP.removesuffix("</urlset>")).fault)


def test_entities_in_xml_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("private", encoding="utf-8")
    entity = f'<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">'
    doctype = f'<?xml version="1.0"?><!DOCTYPE rss [{entity}]>'
    (hit,) = read(f"{doctype}<rss><item><link>/news/1</link><title>&x;</title></item></rss>").hits
    assert hit.title == "&x;"


NAMES = st.sampled_from(["url", "items", "html", "total", "next", "title", "date"])
LEAVES = st.none() | st.integers() | st.floats() | st.text(max_size=8) | st.just("http://a.test/1")
VALUES = st.recursive(LEAVES, lambda v: st.lists(v, max_size=3) | st.dictionaries(NAMES, v))


@given(
    st.lists(VALUES, max_size=2) | st.dictionaries(NAMES, VALUES), st.sampled_from(["", "items"])
)
def test_any_json_gives_results_zero_hits_or_a_fault(value, path):
    listing = read(json.dumps(value), channel(results=path))
    assert listing.hits or listing.says_none or listing.fault


@pytest.mark.parametrize(
    ("keyword", "text", "found"),
    [
        ("백신", "코로나백신을 맞았다", True),
        ("코로나 백신", "백신은 코로나를 막는다", True),
        ('"코로나 백신"', "백신은 코로나를 막는다", False),
        ('"코로나 백신"', "코로나백신", True),
        ("AI", "생성형 ＡＩ가", True),
        ("AI", "he said", False),
        ("C++", "c++ 입문", True),
    ],
)
def test_keywords_are_matched_here(keyword, text, found):
    assert matching([keyword], text) == [keyword] * found


@pytest.mark.parametrize(
    ("published", "changed", "outside"),
    [
        ("2021", "", False),
        ("2021-02", "", True),
        ("2021-03-31T16:00:00+00:00", "", True),
        ("", "2021-02-28", False),
        ("", "2021-02-20", True),
        ("", "2024-01-01", False),
    ],
)
def test_a_listed_date_excludes_only_what_is_surely_outside(published, changed, outside):
    march = SearchSpec((), dt.date(2021, 3, 1), dt.date(2021, 3, 31))
    assert march.excludes(published, changed, channel().zone) == outside


def test_many_comments_before_a_page_are_read_in_linear_time():
    comments = "<!-- a file that the template includes -->\n" * 200
    assert len(read(comments + page(rows("cards", range(3)))).hits) == 3


@pytest.mark.parametrize("name", ["numFound", "totalElements", "total_hits"])
def test_a_search_engines_name_for_its_total_is_known(name):
    answer = {"response": {name: 21, "docs": [{"url": "http://news.test/news/1"}]}}
    assert read(json.dumps(answer)).total == 21


def test_an_empty_list_at_any_alternative_of_a_path_is_zero_hits():
    source = channel(results="data.posts | items")
    assert read('{"items": []}', source).says_none
    assert read('{"data": {"posts": []}}', source).says_none
    assert read('{"others": []}', source).fault.code == "json_list_missing"


def test_operators_are_not_looked_for_in_results():
    assert terms('(Vaccin* OR "flu  shot") -covid') == ["vaccin", "flu shot"]
    assert terms("Trick OR") == ["trick", "or"]
