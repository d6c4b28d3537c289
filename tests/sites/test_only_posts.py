"""Lists, archives and members' pages are no documents, and a post's twins are one."""

import pytest

from tests.support.board import paragraphs_of, title_of
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.twins import is_twin
from wcproject.pagetypes.archives import is_archive, is_member_page
from wcproject.store.identity import identities
from wcproject.store.values import Document


def text_of(number):
    return "".join(f"<p>{each}</p>" for each in paragraphs_of(number))


def entry(number):
    heading = f'<h2><a href="/notes/{number}">{title_of(number)}</a></h2>'
    return f"<article>{heading}<div>2023-05-{number:02}</div>{text_of(number)}</article>"


def test_a_blog_that_shows_whole_posts_on_its_lists(wc, serve):
    def framed(main):
        return f'<nav><a href="/">Home</a> <a href="/about">About</a></nav><main>{main}</main>'

    def post(number):
        links = f"""<a href="/topics/x">x</a> <a href="/tag/rare">rare</a> <a href="/u/kim">kim</a>
            <a href="/m/notes/{number}">mobile</a> <a href="?replytocom=7">to kim</a>"""
        return f"<h1>{title_of(number)}</h1><div>2023-05-{number:02}</div>{text_of(number)}{links}"

    posts = {f"/notes/{number}": post(number) for number in range(1, 7)}
    others = {
        "/": "".join(map(entry, (6, 5, 4))) + '<a href="/page/2">Older posts</a>',
        "/page/2": "".join(map(entry, (3, 2, 1))) + '<a href="/">Newer posts</a>',
        "/topics/x": "<h1>Topic: x</h1>" + entry(2) + entry(1),
        "/tag/rare": "<h1>Tagged rare</h1>" + entry(3),
        "/u/kim": "<h1>kim</h1><p>I write about the town and its libraries. Joined in 2019.</p>",
        "/about": f"<h1>About</h1>{text_of(99)}",
    }
    site = serve({path: framed(main) for path, main in (posts | others).items()})
    done = wc.crawl("site", "-O", "out.jsonl", url=site.url, nouns="off")
    assert sorted(row["url"].removeprefix(site.url) for row in wc.rows("out.jsonl")) == list(posts)
    assert "\nComplete" in done.stdout
    assert not site.targets("/m/")


@pytest.mark.parametrize(
    ("path", "main"),
    [
        ("/docs/git/tag", f"<h1>git tag</h1>{text_of(1)}"),
        ("/user/install", f"<h1>Installing</h1>{text_of(1)}"),
        ("/category/news/a-story", f"<h1>A story</h1>{text_of(1)}{entry(2)}{entry(3)}"),
        ("/notes/1", f"<h1>Closed</h1><p>2023-05-01</p><p>Shut today.</p>{entry(2)}{entry(3)}"),
        ("/notes/1", entry(1) + entry(2) + entry(3)),
    ],
    ids=["manual", "guide", "story", "short post", "linked headline"],
)
def test_a_page_with_text_of_its_own_stays(path, main):
    page = Page.from_html(f"<main>{main}</main>", f"http://a.test{path}")
    assert not is_archive(page)
    assert not is_member_page(page)


def is_one(first, second):
    """Each is an address, a canonical address, a title and a text. The order must not matter."""
    keys = [
        identities(
            Document(url=f"http://{url}", title=title, text=text),
            (),
            Page.from_html(
                f'<link rel="canonical" href="http://{canonical}">' * bool(canonical),
                f"http://{url}",
            ),
        )
        for url, canonical, title, text in (first, second)
    ]
    assert (keys[0][0] in keys[1]) == (keys[1][0] in keys[0])
    return keys[0][0] in keys[1]


@pytest.mark.parametrize(
    "twin",
    [
        ("m.a.test/v?id=7", "", "T", "text"),
        ("a.test/v?id=7&device=mobile&page=3&sort=hit", "", "T", "text"),
        ("a.test/v?id=7&replytocom=12", "", "T", "text"),
        ("a.test/printView?no=7", "a.test/v?id=7", "T", "text, and a line on printing"),
    ],
)
def test_twins_are_one_document(twin):
    assert is_one(("a.test/v?id=7", twin[1], "T", "text"), twin)


def test_a_wrong_canonical_address_or_a_further_page_merges_nothing():
    assert not is_one(*((f"a.test/v?id={n}", "a.test/v", "질문", "감사합니다") for n in (7, 8)))
    assert not is_one(*((f"a.test/v?b=1&key={n}", "a.test/v?b=1", "질문", n) for n in "xy"))
    assert not is_one(*((f"a.test/7?page={n}", "a.test/7", "T", f"part {n}") for n in (1, 2)))


def test_only_a_view_of_this_very_page_is_passed_over():
    assert is_twin(Link("http://a.test/wiki?id=start&do=revisions"), "http://a.test/wiki?id=start")
    assert is_twin(Link("http://a.test/posts/12/print"), "http://a.test/posts/12/")
    assert not is_twin(Link("http://a.test/docs/print"), "http://a.test/docs/")
    assert not is_twin(Link("http://a.test/m/posts/13"), "http://a.test/posts/12")
