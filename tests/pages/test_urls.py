from urllib.parse import urlencode, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wcproject.errors import InputError
from wcproject.pages.urls import request_key, resolve, site_of, typed_url, without_session

BASE = "https://a.example/board/list.do?page=2"


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("view.do?id=1#top", "https://a.example/board/view.do?id=1"),
        ("?page=3", "https://a.example/board/list.do?page=3"),
        (" ../../a b ", "https://a.example/a%20b"),
        ("//b.example/x", "https://b.example/x"),
        ("view\n.do", "https://a.example/board/view.do"),
        ("..\\files\\a.do?p=1\\2", "https://a.example/files/a.do?p=1%5C2"),
        ("http://한글.example/", "http://xn--bj0bj06e.example/"),
        ("/%ED%95%9C?q=%C7%D1", "https://a.example/%ED%95%9C?q=%C7%D1"),
    ],
)
def test_addresses_resolve_as_in_a_browser(href, url):
    assert resolve(BASE, href) == url


@pytest.mark.parametrize(
    "href",
    [
        *("javascript:go(1)", "mailto:a@b.example", "file:///a", "data:,a", "ftp://a.example/"),
        *("http://[", "http://a.example:99999/", "http://a.example:0/", "http://a b/", "x" * 9_000),
    ],
    ids=lambda href: href[:24],
)
def test_what_is_not_a_web_address(href):
    assert resolve(BASE, href) is None


def test_a_query_is_in_the_pages_charset_and_a_path_in_utf_8():
    assert resolve(BASE, "/한?q=똠", "cp949") == "https://a.example/%ED%95%9C?q=%8Cc"


def test_a_character_outside_the_pages_charset():
    assert resolve(BASE, "/한?q=한&p=2", "cp1252") == (
        "https://a.example/%ED%95%9C?q=%26%2354620%3B&p=2"
    )


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" a.example/news ", "https://a.example/news"),
        ("localhost:8000/", "http://localhost:8000/"),
        ("127.0.0.1:8000/a", "http://127.0.0.1:8000/a"),
    ],
)
def test_a_typed_address_needs_no_scheme(typed, url):
    assert typed_url(typed) == url


@pytest.mark.parametrize("typed", ["", "news", "ftp://a.example/", "C:\\pages\\a.html", "http://"])
def test_a_typed_address_that_is_none(typed):
    with pytest.raises(InputError, match="not an http"):
        typed_url(typed)


def test_one_site_under_several_spellings():
    assert site_of("https://u:p@WWW.A.example:443/x") == site_of("http://a.example") == "a.example"
    assert site_of("http://a.example:8080/") == "a.example:8080"


def test_a_shown_address_has_no_session_or_password():
    url = "https://u:p@a.example/v.do;jsessionid=AB.n1?id=1&PHPSESSID=9"
    assert without_session(url) == "https://a.example/v.do?id=1"


@pytest.mark.parametrize(
    "url",
    [
        "http://www.a.example/v.do?b=2&a=%31",
        "https://a.example/v.do;jsessionid=X?a=1&b=2&utm_source=x&_csrf=y#top",
    ],
)
def test_spellings_of_one_request_share_a_key(url):
    assert request_key(url) == request_key("https://a.example/v.do?a=1&b=2")
    assert request_key(url) == request_key("https://a.example/v.do?a=1", b"b=2")


def test_different_requests_have_different_keys():
    url = "https://a.example/v"
    tails = ("", "/", "2", "?q=%C7%D1", "?q=%C7%D2", "?q=1%26p=2", "?q=1&p=2")
    keys = [request_key(url + tail) for tail in tails]
    keys += [request_key(url, body) for body in (b'{"id": 1}', b'{"id": 2}')]
    assert len(set(keys)) == len(keys)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.text()), max_size=5))
def test_the_order_of_fields_never_counts(fields):
    assert request_key(f"{BASE}&{urlencode(fields)}") == request_key(
        BASE, urlencode(fields[::-1]).encode()
    )


PIECES = st.sampled_from(
    ["http://", "//", "/", "\\", "?", "#", "@", ":", "[", "%", ".", "a", "한", " "]
)


@given(
    st.lists(PIECES | st.characters(), max_size=10).map("".join),
    st.sampled_from(["utf-8", "cp949"]),
)
def test_any_link_gives_an_address_that_can_be_sent_or_none(href, encoding):
    if url := resolve(BASE, href, encoding):
        assert url.isascii()
        assert not set(url) & set(" \r\n#")
        assert urlsplit(url).hostname
        assert request_key(resolve("", url)) == request_key(url)


@pytest.mark.parametrize(
    ("href", "first", "second"),
    [
        ("/menu", "https://a.example/menu", "http://b.example:81/menu"),
        ("//c.example/x", "https://c.example/x", "http://c.example/x"),
        ("view", "https://a.example/one/view", "http://b.example:81/two/view"),
        ("//?page=2", "https://a.example/one/list?page=2", "http://b.example:81/two/list?page=2"),
    ],
)
def test_one_link_on_two_pages(href, first, second):
    assert resolve("https://a.example/one/list?q=1", href) == first
    assert resolve("http://b.example:81/two/list", href) == second
