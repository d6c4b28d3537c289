"""The shapes of blog themes, in small markup of our own."""

import datetime as dt

import pytest

from tests.sites.test_forums_and_blogs import SITE, page, taken_for_list
from tests.sites.test_other_programs import mains
from tests.support.board import paragraphs_of, title_of
from wcproject.boilerplate.extractor import Extractor
from wcproject.jobs.documents import decide_outcome, fill
from wcproject.lists.pager import declared_next
from wcproject.pages.datelines import find_dates
from wcproject.pages.links import Link, plain_anchors
from wcproject.scriptlinks.clickables import Clickables, page_shape
from wcproject.scriptlinks.js_shell import is_shell
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.sitecrawl.board_scope import BoardScope
from wcproject.sitecrawl.follower import Follower
from wcproject.store.values import Outcome, Result, Task

POSTS = [f"/blog/tea-for-{n}/" for n in range(4)]
PICTURE = '<p><img src="/files/view.jpg"></p>'


def flat_index(beside=""):
    """The parts of all posts are siblings, with no element around each."""
    entries = "".join(
        f'<h2><a href="{path}">{title_of(n)}</a></h2>'
        f'<h6 class="meta">Posted by: <a href="/blog/author/kim{n}/">kim{n}</a> May {n + 1}, 2021'
        f'</h6><p>{paragraphs_of(n)[0]}</p><div class="detail"><p><a href="{path}">read more</a>'
        f' / <a href="{path}#comments">{n} comments</a></p></div>'
        for n, path in enumerate(POSTS)
    )
    pages = '<p><b>1</b> <a href="?page=2">2</a></p>'
    return page(f"<div>{entries}{pages}</div>{beside}", "/blog/")


def test_the_line_that_ends_an_entry_is_no_second_row():
    assert page_shape(flat_index()).index.main_list.is_sure
    assert mains(flat_index()) == POSTS


def test_the_writers_under_the_rows_are_not_taken_for_posts():
    shown = flat_index()
    follower = Follower(Task(Link(shown.url)), page_shape(shown), BoardScope("a.test/"), True)
    tasks = follower.tasks(plain_anchors(shown))
    assert {t.link.url for t in tasks if t.data.get("as") == "post"} == {SITE + p for p in POSTS}


def test_the_name_of_a_category_is_no_writer():
    rows = "".join(
        f'<article><h2><a href="{path}">{title_of(n)}</a></h2><time>2021-05-0{n + 1}</time>'
        '<span itemprop="about"><a href="/c/tea/"><span itemprop="name">tea</span></a></span>'
        + '<span itemprop="author"><span itemprop="name">kim</span></span>' * (n % 2)
        + "</article>"
        for n, path in enumerate(POSTS)
    )
    fields = page_shape(page(rows)).index.main_list.fields
    assert [row.writer for row in fields] == ["", "kim", "", "kim"]


@pytest.mark.parametrize(
    ("address", "is_next"),
    [
        ("/notes/tea/page/4/", True),
        ("?after=x7", True),
        ("/index.php?list=3&page=4", True),
        ("/notes/archive/2021/", False),
        ("/about/", False),
    ],
)
def test_a_head_may_name_the_next_entry_of_the_menu(address, is_next):
    shown = page("", "/notes/tea/page/3/", f'<link rel="next" href="{address}">')
    assert (declared_next(shown) is not None) == is_next


@pytest.mark.parametrize(
    ("address", "is_page"),
    [("/archive/{}/", False), ("?year={}", False), ("/board/page/{}/", True), ("?page={}", True)],
)
def test_the_years_of_an_archive_are_no_pager(address, is_page):
    links = "".join(f'<li><a href="{address.format(n)}">{n}</a></li>' for n in (2020, 2021))
    shape = page_shape(page(f"<ul>{links}</ul>"))
    assert bool(shape.index.turning) == is_page


@pytest.mark.parametrize("text", ["", title_of(1)], ids=["no words", "the title again"])
def test_the_headline_of_a_picture_is_not_its_text(text):
    body = f"<article><h1>{title_of(1)}</h1>{PICTURE}<p>{text}</p></article>"
    found = Extractor().extract(page(body, head=f"<title>{title_of(1)}</title>"))
    assert (found.text, found.only_pictures) == (text, not text)


@pytest.mark.parametrize(("listed", "outcome"), [(1, Outcome.STORED), (2, Outcome.EMPTY)])
def test_an_undated_picture_is_a_post_under_the_title_of_its_row(listed, outcome):
    shown = page(f"<h1>{title_of(1)}</h1>{PICTURE}", head=f"<title>{title_of(1)}</title>")
    result = Result(Task(Link(shown.url), data={"title": title_of(listed)}), shown)
    fill(result, Extractor().extract(shown), dt.UTC)
    decide_outcome(result, None, None, dt.UTC)
    assert result.outcome == outcome


@pytest.mark.parametrize(
    "button", ['<a href="/out?n=1">Share</a>', '<a href="/sharer.php?u=1"><i></i></a>']
)
def test_a_button_to_share_is_withheld_without_a_line_in_the_report(button):
    shown = page(f"<p>{button}</p>")
    shape, (anchor,) = page_shape(shown), plain_anchors(shown)
    assert RequestFilter().request(anchor.link, shape.index.item(anchor.node)).is_routine


@pytest.mark.parametrize(
    ("controls", "inert"),
    [
        ('<li class="active"><a href="#">1</a><li><a href="?page=2">2</a>', [True]),
        ('<li class="disabled"><a href="#">←</a><li><a href="?page=2">2</a>', [True]),
        ('<li class="active"><a href="#">1</a><li><a href="#">2</a>', [True, False]),
        ('<li class="disabled"><a href="#">←</a><li class="active"><a href="#">→</a>', [False] * 2),
    ],
)
def test_the_current_page_of_a_pager_needs_no_browser(controls, inert):
    found = Clickables.of(page(f'<ul>{controls}</ul><script src="/site.js"></script>'))
    assert list(map(found.is_inert, found.candidates)) == inert


def test_an_empty_panel_beside_a_full_list_needs_no_browser():
    panel = '<div class="panel-body"></div><script src="/site.js"></script>'
    assert not is_shell(flat_index(f"<p>{' '.join(paragraphs_of(9) * 3)}</p>{panel}"), is_list=True)
    assert is_shell(page(panel), is_list=True)


def test_the_rows_of_a_tag_are_followed_out_of_its_folder():
    rows = "".join(
        f'<h2><a href="{path}">{title_of(n)}</a></h2><p>{paragraphs_of(n)[0]}</p>'
        for n, path in enumerate(POSTS)
    )
    shown = page(f"<div>{rows}</div>", "/blog/tag/tea/")
    shape, start = page_shape(shown), Task(Link(shown.url), data={"as": "start"})
    assert not shape.index.main_list.is_sure
    tasks = Follower(start, shape, BoardScope.starting_at(shape), True).tasks(plain_anchors(shown))
    assert [task.link.url for task in tasks] == [SITE + path for path in POSTS]


def test_a_link_beside_a_short_list_has_not_its_dates():
    rows = "".join(
        f'<div class="row"><a href="/forum/{n}-tea">{title_of(n)}</a> {n} minutes ago</div>'
        for n in (2, 3)
    )
    link = '<p class="heading"><a href="/who-is-here" class="title">Who is here now?</a></p>'
    shape = page_shape(page(f"<div><section>{rows}</section>{link}</div>"))
    assert [item.dated for item in shape.titles] == [True, True, False]


def test_a_list_whose_dates_are_in_an_unknown_form_is_not_stored_as_the_document():
    paths = [f"/posts/tea-for-{name}/" for name in ("ann", "bo", "cy", "di", "ed", "flo", "gus")]
    rows = "".join(
        f'<div class="entry"><a href="{path}">{title_of(n)}</a><br><span>Written on the day {n} of'
        " the month of Thermidor, in the year eleven, by a citizen</span></div>"
        for n, path in enumerate(paths)
    )
    shown = page(f"<div>{rows}</div>", "/notes/tea/")
    assert taken_for_list(shown, "start")
    shape, start = page_shape(shown), Task(Link(shown.url), data={"as": "start"})
    tasks = Follower(start, shape, BoardScope.starting_at(shape), True).tasks(plain_anchors(shown))
    assert [task.link.url for task in tasks] == [SITE + path for path in paths]
    post = page(f"<p>{paragraphs_of(1)[0]}</p><div>{rows}</div>", "/notes/tea/")
    assert not taken_for_list(post, "start")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Posted Sun Feb 18 18:24:00 2024", "2024-02-18T18:24:00+00:00"),
        ("Fri Feb  9 08:05:11 KST 2024", "2024-02-09T08:05:11+09:00"),
        ("Wed Oct 10 20:19:24 -0500 2018", "2018-10-10T20:19:24-05:00"),
    ],
)
def test_a_date_with_its_year_after_the_time(text, value):
    assert [each.value for each in find_dates(text, dt.UTC)] == [value]


def test_a_short_weekday_does_not_part_a_date_from_its_label():
    (date,) = find_dates("Last edited Thu Dec 3 13:49:19 2020", dt.UTC)
    assert date.role == "modified"


def test_a_start_page_that_is_the_only_document_says_what_it_left(wc, serve):
    links = "".join(f'<li><a href="{p}">{title_of(n)}</a></li>' for n, p in enumerate(POSTS))
    text = "".join(f"<p>{each}</p>" for each in paragraphs_of(9))
    site = serve({"/notes/tea": f"<h1>{title_of(9)}</h1>{text}<ul>{links}</ul>"})
    printed = wc.crawl("site", url=f"{site.url}/notes/tea", nouns="off").stdout
    assert "the 4 links of its list were not followed" in " ".join(printed.split())
