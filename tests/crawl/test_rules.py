"""robots.txt, the address guard, block pages and the blocking client, without a crawl."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import paper
from tests.support.server import Answer
from wcproject.client import Client
from wcproject.errors import FetchError, InputError, RefusedError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.blocked import is_challenge
from wcproject.policy.addresses import AddressGuard
from wcproject.policy.robots import Rules


def allows(rules, path):
    try:
        rules.check(f"http://s.example{path}")
    except FetchError:
        return False
    return True


@pytest.mark.parametrize(
    ("text", "allowed", "refused"),
    [
        ("User-agent: *\nDisallow: /NEWS", "/news", "/NEWS/1"),
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b", "/a/c"),
        ("User-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /b", "/a", "/b"),
        ("User-agent: *\nDisallow: /*.pdf$", "/a.pdf?x", "/a.pdf"),
        ("\ufeffUser-agent: *\r\nDisallow: /검색", "/a", "/%EA%B2%80%EC%83%89"),
        ("User-agent: *\nDisallow: /a\n\nUser-agent: WCProject/2\nDisallow: /b", "/a", "/b"),
        ("User-agent: project\nDisallow: /a\n\nUser-agent: *\nDisallow: /b", "/a", "/b"),
        ("User-agent: x\nUser-agent: wcproject\nDisallow: /b", "/a", "/b"),
        ("User-agent: *\nDisallow: /a\n\nUser-agent: *\nDisallow: /b", "/c", "/b"),
    ],
)
def test_rfc_9309_matching(text, allowed, refused):
    rules = Rules.from_answer(200, text.encode())
    assert (allows(rules, allowed), allows(rules, refused)) == (True, False)


def test_rfc_9309_statuses_and_expiry():
    assert [allows(Rules.from_answer(code, b""), "/") for code in (403, 404, 429, 503)] == [
        *(True, True, False, False)
    ]
    known = Rules.from_answer(200, b"User-agent: *\nDisallow: /b")
    assert not known.expired
    assert replace(known, read_at=known.read_at - 24 * 3600 - 1).expired
    kept = Rules.from_answer(500, b"", known)
    assert (allows(kept, "/a"), allows(kept, "/b")) == (True, False)


@given(
    st.lists(
        st.sampled_from([b"User-agent: *", b"Crawl-delay:", b"Allow:", b"\n", b"nan", b"-1"])
        | st.binary(max_size=6)
    )
)
def test_any_robots_file_gives_an_answer(pieces):
    rules = Rules.from_answer(200, b"".join(pieces))
    assert allows(rules, "/a")
    assert rules.crawl_delay >= 0


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.9",
        "10.0.0.1",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_a_name_for_a_private_address_is_refused_unless_named(address):
    """The resolver is a stub, and nothing connects."""
    guard = AddressGuard(resolver=lambda host: ["93.184.216.34", address])
    with pytest.raises(RefusedError):
        guard.check("http://inside.example/")
    guard.name("https://inside.example/start")
    assert guard.check("http://inside.example/") == "93.184.216.34"


def test_the_checked_address_is_the_one_to_connect_to():
    answers = [["10.0.0.1"], ["93.184.216.34"]]
    guard = AddressGuard(["10.1.0.0/16"], lambda host: answers.pop() if answers else ["10.1.2.3"])
    assert guard.check("http://a.example/") == guard.check("http://a.example/2") == "93.184.216.34"
    with pytest.raises(RefusedError):
        guard.check("http://b.example/")
    assert guard.check("http://c.example/") == "10.1.2.3"
    with pytest.raises(RefusedError):
        guard.check("file:///etc/hostname")
    with pytest.raises(InputError, match="WC_ALLOW_NETWORKS"):
        AddressGuard(["ten"])


def test_an_article_about_challenges_is_not_one():
    assert is_challenge(Page.from_html("<h1>Making sure you're not a bot!</h1>"))
    assert is_challenge(Page.from_html("<p>비정상적인 접근이 감지되어 이용이 제한되었습니다"))
    assert not is_challenge(Page.from_html(paper.article(1, body=["로봇이 아닙니다, 라는 문구"])))
    assert not is_challenge(Page.from_html(paper.result_page([]) + "<script>'not a bot'</script>"))


def test_the_client_keeps_the_same_conduct(serve):
    inside, other = serve({"/": "secret"}, "127.0.0.2"), serve({"/": "other"})
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /closed",
            "/in": Answer("", 302, {"Location": inside.url}),
            "/out": Answer("", 302, {"Location": other.url}),
            "/harm": Answer("", 302, {"Location": "/logout"}),
            "/loop": Answer("", 302, {"Location": "/loop"}),
        }
    )
    client = Client()
    assert client.fetch(Link(f"{site.url}/out", headers={"X-Key": "k"})).text == "other"
    assert (site.asked[-1].headers["X-Key"], other.asked[-1].headers["X-Key"]) == ("k", None)
    causes = {"/closed": "robots.txt", "/in": "private", "/loop": "redirects", "/none": "404"}
    for path, cause in (causes | {"/harm": "log out"}).items():
        with pytest.raises(FetchError, match=cause):
            client.fetch(Link(site.url + path))
    assert not inside.asked
    assert not site.targets("/logout")
