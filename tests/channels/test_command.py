"""`channel new`, `channel check` and `channel list`."""

import datetime as dt

import pytest

from tests.channels.newsroom import Newsroom, collect, stories
from tests.channels.pages import channel
from wcproject.channels.catalogue import packaged_files, parse_channel
from wcproject.channels.checking import check_channel
from wcproject.channels.from_url import draft_channel
from wcproject.channels.search_spec import SearchSpec
from wcproject.client import Client
from wcproject.errors import InputError

FIRST, LAST = dt.date(2021, 3, 1), dt.date(2021, 3, 12)
UTF8 = "%EB%B0%B1%EC%8B%A0"


def drafted(url, *typed, **options):
    return parse_channel(draft_channel(url, *typed, **options).text, "draft")


@pytest.mark.parametrize(
    ("pasted", "pattern"),
    [
        (
            f"s?q={UTF8}&sd=20210301&ed=20210312&page=2",
            "s?q={keyword}&sd={since:%Y%m%d}&ed={until:%Y%m%d}&page={page}",
        ),
        (
            "s?q=백신&ds=2021.03.01&de=2021.03.12&nso=p%3Afrom20210301to20210312&start=11",
            "s?q={keyword}&ds={since:%Y.%m.%d}&de={until:%Y.%m.%d}"
            "&nso=p%3Afrom{since:%Y%m%d}to{until:%Y%m%d}&start={offset}",
        ),
        (
            "s?kw=백신&a=2021%2F03%2F01&b=2021%2F03%2F12&pageIndex=1",
            "s?kw={keyword}&a={since:%Y/%m/%d}&b={until:%Y/%m/%d}&pageIndex={page}",
        ),
        (
            "s?q=백신&sd=20210301000000&ed=20210312235959&p=1",
            "s?q={keyword}&sd={since:%Y%m%d}000000&ed={until:%Y%m%d}235959&p={page}",
        ),
        (
            "s?q=백신&a=2021-3-1&b=2021-3-12",
            "s?q={keyword}&a={since:%Y-%-m-%-d}&b={until:%Y-%-m-%-d}",
        ),
        ("page/2/?s=백신", "page/{page}/?s={keyword}"),
    ],
)
def test_a_pasted_address_becomes_a_pattern_with_or_without_hints(pasted, pattern):
    for typed in (("백신", FIRST, LAST), ()):
        assert drafted(f"https://a.test/{pasted}", *typed).search_url == f"https://a.test/{pattern}"


@pytest.mark.parametrize(
    ("pasted", "typed", "pattern"),
    [
        ("tag/코로나%20백신/", ("코로나 백신",), "tag/{keyword}/"),
        ("news?tab=newsroom&w=news", ("news",), "news?tab=newsroom&w={keyword}"),
        (
            "?to=20210301&from=20210301",
            ("", FIRST, FIRST),
            "?to={until:%Y%m%d}&from={since:%Y%m%d}",
        ),
        ("?a=1614524400000&b=1615561199999", ("", FIRST, LAST), "?a={since:%s}000&b={until:%s}999"),
        ("?a=202103&b=202103", ("", FIRST, LAST), "?a={since:%Y%m}&b={until:%Y%m}"),
        (
            "?y=2021&m=3&d=1&Y=2021&M=3&D=12",
            ("", FIRST, LAST),
            "?y={since:%Y}&m={since:%-m}&d={since:%-d}&Y={until:%Y}&M={until:%-m}&D={until:%-d}",
        ),
        (
            "list;jsessionid=AB?serviceKey=0123456789abcdef",
            (),
            "list?serviceKey={env:A_SERVICEKEY}",
        ),
    ],
)
def test_harder_addresses(pasted, typed, pattern):
    assert drafted(f"https://a.test/{pasted}", *typed).search_url == f"https://a.test/{pattern}"


@pytest.mark.parametrize(
    ("url", "typed", "cause"),
    [
        ("https://a.test/search", ("백신",), "POST"),
        ("https://a.test/#/search?q=백신", ("백신",), "never reaches the site"),
        ("https://a.test/?a=20210301&b=20210331", ("", FIRST, LAST), "until .* is not in the"),
        ("not an address", (), "not an http"),
    ],
)
def test_an_address_that_does_not_fit_is_refused(url, typed, cause):
    with pytest.raises(InputError, match=cause):
        draft_channel(url, *typed)


@pytest.mark.parametrize(
    ("url", "template", "start"),
    [
        ("https://a.test/blog/?s=x", "wordpress", "https://a.test/blog/?rest_route="),
        ("https://a.test/w/index.php?title=A", "mediawiki", "https://a.test/w/api.php?"),
        ("a.test", "sitemap", "https://a.test/robots.txt"),
        ("https://a.test/rss.xml?id=1", "feed", "https://a.test/rss.xml?id=1"),
    ],
)
def test_templates(url, template, start):
    assert drafted(url, template=template).search_url.startswith(start)


def test_new_then_check_then_crawl(wc, serve):
    site = serve(Newsroom(stories(12), encoding="cp949"))
    pasted = f"{site.url}/search?q=%B9%E9%BD%C5&from=20210301&to=20210302&page=1"
    typed = ("--keyword", "백신", "--since", "2021.3.1", "--until", "2021.3.2", "--code", "example")
    assert 'query_encoding = "euc-kr"' in wc("channel", "new", pasted, *typed).stdout
    assert "--force" in wc("channel", "new", pasted, *typed, status=2).stderr
    assert site.asked == []
    shown = wc("channel", "check", "example", "-s", "DOWNLOAD_DELAY=0").stdout
    assert all(words in shown for words in ("10 results", "12번째 소식", "2021-03-12", "works"))
    assert (len(site.targets("/search")), len(site.targets("/news"))) == (1, 3)
    assert not (wc.home / "store.sqlite").exists()
    assert collect(wc)[0] == list(range(1, 13))
    wc.write("wcdata/channels/broken.toml", "site_name =")
    listed = wc("channel", "list").stdout
    assert all(words in listed for words in ("example", "naver_blog", "broken.toml is not valid"))


@pytest.mark.parametrize(
    ("site", "keys", "cure"),
    [
        (Newsroom(stories(3)), {"results": "a.gone"}, "'results'"),
        (Newsroom(stories(3), encoding="cp949"), {"query_encoding": "utf-8"}, "query_encoding"),
        (Newsroom(stories(3)), {"rewrite": {"/news/": "/gone/"}}, "'rewrite'"),
        ({}, {}, "'search_url'"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, {}, "Open routes"),
        ({"/search": "<script src='/app.js'></script>"}, {}, "render"),
    ],
)
def test_check_names_the_key_that_mends_a_fault(serve, site, keys, cure):
    source = channel(serve(site).url + "/search?q={keyword}&page={page}", **keys)
    check = check_channel(source, SearchSpec(("백신",)), Client())
    assert cure in " ".join(check.problems + check.advice)
    assert not check.documents


def test_a_header_may_be_written_in_korean(serve):
    site = serve(Newsroom(stories(3)))
    source = channel(site.url + "/search?q={keyword}", headers={"Referer": "http://a.test/백신"})
    assert check_channel(source, SearchSpec(("백신",)), Client()).problems == []
    assert site.asked[-1].headers["Referer"] == f"http://a.test/{UTF8}"


def test_a_hashtag_that_mastodon_does_not_know_has_no_hits(serve):
    [file] = [each for each in packaged_files("bundled") if each.code == "mastodon"]
    source = parse_channel(file.text.replace("https://mastodon.social", serve({}).url), file.name)
    check = check_channel(source, SearchSpec(("unknown",)), Client())
    assert (check.problems, check.listing.says_none) == ([], True)
