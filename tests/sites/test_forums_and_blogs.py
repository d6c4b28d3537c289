"""What real forums, wikis and blog themes do, each in small markup of our own."""

import datetime as dt

import pytest

from tests.support.board import paragraphs_of, title_of
from tests.support.server import Answer
from wcproject.boilerplate.extractor import Extractor
from wcproject.lists.addresses import ListAddress
from wcproject.lists.pager import next_control
from wcproject.pages.links import Link
from wcproject.pages.metadata import read_metadata
from wcproject.pages.page import Page
from wcproject.pagetypes.archives import is_home_page
from wcproject.pagetypes.list_or_post import is_list
from wcproject.pagetypes.notices import shown_notice
from wcproject.pagetypes.own_text import OwnText
from wcproject.scriptlinks.clickables import page_shape
from wcproject.sitecrawl.side_links import is_side_link, thread_of
from wcproject.store.values import Task

SITE = "http://a.test"
WIKI = '<meta name="generator" content="SomeWiki">'


def page(body, path="/board/", head=""):
    return Page.from_html(f"<html><head>{head}</head><body>{body}</body></html>", SITE + path)


def taken_for_list(shown, came_as):
    return is_list(Task(Link(shown.url), data={"as": came_as}), page_shape(shown), framed=False)


def topic_row(number, extra=""):
    return (
        f'<div class="row"><a class="thread-name" href="/topic/{number}-x/">질문 {number}번</a>'
        f'{extra}<div>By <a href="/members/{number}/">writer_{number}</a>'
        f" on May {number}, 2021</div></div>"
    )


def message(number, text):
    return (
        f'<div class="message"><p>By: <a href="/user/{number}/">Kim{number}</a>'
        f' on May {number}, 2021, 8:07 a.m.</p><div class="content">{text}</div></div>'
    )


def thread():
    texts = ("".join(f"<p>{each}</p>" for each in paragraphs_of(n)) for n in (1, 2, 3))
    messages = "".join(message(number, text) for number, text in enumerate(texts, 1))
    body = f'<h1>{title_of(1)}</h1><div>{messages}<!-- end --></div><a href="?page=2">2</a>'
    return page(body, "/topic/1-x/", f"<title>{title_of(1)}</title>")


@pytest.mark.parametrize("href", ["/topic/2-x/?page=2", "/topic/2?page=2"])
def test_a_topic_outweighs_its_writer_and_its_own_pages_do_not_turn_the_list(href):
    own_pages = f'<ul><li><a href="{href}">2</a></li></ul>'
    rows = "".join(topic_row(n, own_pages * (n == 2)) for n in range(1, 6))
    index = page_shape(page(f'<div>{rows}</div><p><b>1</b> <a href="?page=2">2</a></p>')).index
    assert [row.main.link.url for row in index.main_list.rows] == [
        f"{SITE}/topic/{n}-x/" for n in range(1, 6)
    ]
    assert [item.node.attrs["href"] for item in index.turning] == ["?page=2"]


def test_a_board_of_one_page_is_a_list_although_a_dated_row_led_to_it():
    assert taken_for_list(page(f"<h1>Questions</h1>{''.join(map(topic_row, range(1, 6)))}"), "post")


@pytest.mark.parametrize("came_as", ["post", "entry"])
def test_a_thread_is_no_list(came_as):
    assert not taken_for_list(thread(), came_as)


def test_a_message_whose_date_is_its_link_is_no_row():
    body = f"""<div><div><a href="/topic/1-x/">{title_of(1)}</a></div>
        <div><h4><a href="/user/kim">kim</a></h4><div><a href="/post/6">Dec 8, 2023, 7:35 PM</a>
        <p>{paragraphs_of(1)[0]}</p></div></div></div>"""
    assert page_shape(page(body, "/topic/1-x/")).titles == []


def test_a_crawl_keeps_the_first_message_without_its_signature():
    article = Extractor().extract(thread())
    assert article.text == "\n".join(paragraphs_of(1))
    assert article.comments[0]["text"] == "\n".join(paragraphs_of(2))


def test_a_short_post_with_a_link_in_it_is_no_list():
    body = """<article><h1>Plans</h1><time>2021-05-03</time><p>Here is what we agreed on.</p>
        <a href="/files/plan.pdf">the plan.pdf</a></article><a href="/notes/2">« Prev</a>"""
    assert not taken_for_list(page(body, "/notes/plans"), "post")


def test_a_blog_with_its_newest_post_apart_and_a_pager_of_arrows():
    def entry(n):
        heading = f'<h2><a href="/note-number-{n}.html">{title_of(n)}</a></h2>'
        return f"<article>{heading}<time>2021-05-0{n}</time><p>{paragraphs_of(n)[0]}</p></article>"

    rest = "".join(f"<li>{entry(n)}</li>" for n in (4, 3, 2, 1))
    arrows = '<nav><a href="/index3.html">⟩</a> <a href="/index9.html">⟫</a></nav>'
    body = f"<aside>{entry(5)}</aside><section><ol>{rest}</ol>{arrows}</section>"
    index = page_shape(page(body, "/index2.html")).index
    assert [row.main.label for row in index.main_list.rows] == [*map(title_of, range(5, 0, -1))]
    links = index.pager_links()
    assert links[next_control(links, 2)].url == f"{SITE}/index3.html"


def test_an_archive_whose_entries_have_no_element_of_their_own():
    entries = "".join(
        f'<h2><a href="/blog/{n}/">{title_of(n)}</a></h2><h6>2 months ago</h6>'
        f"<p>{paragraphs_of(n)[0]}</p>"
        for n in range(1, 9)
    )
    assert taken_for_list(page(f"<h1>Blog</h1><div>{entries}</div>", "/blog/"), "")


def test_a_result_that_highlights_the_keyword_is_no_tab_of_the_search():
    search = ListAddress(Link(f"{SITE}/w.php?do=search&q=tea"), "tea")
    assert not search.is_variant(Link(f"{SITE}/w.php?id=drinks&mark=tea"))
    assert search.is_variant(Link(f"{SITE}/w.php?do=search&q=tea&tab=news"))


@pytest.mark.parametrize(
    ("link", "is_side"),
    [
        ('<a href="/feeds/all.xml">Atom feed</a>', True),
        ('<a href="/members/kim.42/">kim</a>', True),
        ('<a href="/w.php?id=tea&do=media" rel="nofollow">Files</a>', True),
        ('<a href="/detail.php?media=cup.png"><img src="/cup.png"></a>', True),
        ('<nav><a href="/search/">Advanced search</a></nav>', True),
        ('<a href="/auth/reset-password">Forgot it?</a>', True),
        ('<a href="/notes/tea/index.md">Source</a>', True),
        ('<a href="/2021/feeding-cats">How I feed cats</a>', False),
        ('<a href="/user/board/42">공지</a>', False),
        ('<a href="/user/install">Installing</a>', False),
        ('<a href="/w.php?action=view&id=3">Tea</a>', False),
    ],
)
def test_links_that_lead_to_no_post(link, is_side):
    index = page_shape(page(link)).index
    (anchor,) = index.anchors
    assert is_side_link(index.item(anchor.node), anchor.link) is is_side


@pytest.mark.parametrize(
    ("href", "opened"),
    [("/topic/7/?post=50#50", "/topic/7/"), ("/view.php?p=50#p50", "/view.php?p=50")],
)
def test_a_link_to_the_last_message_opens_its_thread(href, opened):
    index = page_shape(page(f'<a href="{href}">Tea</a>')).index
    (anchor,) = index.anchors
    assert thread_of(index.item(anchor.node), anchor.link).url == SITE + opened


def test_the_page_that_the_logo_links_to_is_the_home_page():
    logo = '<h1 class="logo"><a href="/w.php?id=start">Wiki</a></h1>'
    assert is_home_page(page(logo, "/w.php?id=start"))
    assert not is_home_page(page(logo, "/w.php?id=tea"))


def test_a_missing_wiki_page_bears_the_name_that_was_asked_for():
    body = "<span>drinks:tea</span><h1>This page does not exist anymore</h1>"
    own = OwnText(page(body, head="<title>drinks:tea</title>"), "drinks:tea")
    assert shown_notice(own, is_list=False)


@pytest.mark.parametrize(
    ("head", "line", "author", "published"),
    [
        (
            WIKI,
            "<div>Last modified: 2021/05/03 08:07 by <b>kim</b></div>",
            "kim",
            "2021-05-03T08:07",
        ),
        ("", "<div>Last modified: 2021/05/03 08:07</div>", "", ""),
        (
            "",
            """<div class="comment"><a class="username">kim</a>
            <div class="date" title="May 3, 2021, 8:07 a.m.">3 May</div></div>""",
            None,
            "2021-05-03T08:07",
        ),
        ("", '<footer><address class="author">By <a>kim</a></address></footer>', "kim", ""),
    ],
    ids=["wiki", "no wiki", "first comment", "footer"],
)
def test_credits(head, line, author, published):
    text = f"<main>{line}<p>{paragraphs_of(1)[0]}</p></main>"
    body = f"<article><h1>{title_of(1)}</h1>{text}</article>"
    shown = page(body, head=f"{head}<title>{title_of(1)}</title>")
    found = read_metadata(shown, dt.UTC, shown.tree.css_first("main"))
    assert found.published[:16] == published
    assert author in (None, found.author)


def test_a_short_post_is_not_missing_because_the_site_corrects_its_slug(wc, serve):
    texts = {"1": "Shall we meet by the gate at noon?", "2": "The gate is shut for the week."}

    def forum(asked):
        if not asked.path.startswith("/t/"):
            return None
        number = asked.path.split("/")[2]
        if asked.path != (own := f"/t/{number}/meeting-{number}/"):
            return Answer("", 301, {"Location": own})
        date = "<time>2021-05-03</time>" * (number == "1")
        return f"<h1>Meeting</h1>{date}<p>{texts[number]}</p>"

    site = serve(forum)
    wc.write("urls.txt", "".join(f"{site.url}/t/{n}/meeting-{n}/\n" for n in texts))
    wc.crawl(
        "urls", "-O", "rows.jsonl", "-s", "CONCURRENT_REQUESTS=1", file="urls.txt", nouns="off"
    )
    assert len(wc.rows("rows.jsonl")) == 2
    assert any("987654321" in target for target in site.targets())
