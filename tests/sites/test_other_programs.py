"""The shapes of common forum, board and blog programs, in small markup of our own."""

import datetime as dt
import re

import pytest

from tests.sites.forum import Forum
from tests.sites.test_forums_and_blogs import SITE, page, taken_for_list
from tests.sites.test_lists import crawl, newest_first
from tests.support.board import paragraphs_of, title_of
from wcproject.boilerplate.extractor import Extractor
from wcproject.lists.pager import next_control
from wcproject.lists.row_days import days_of
from wcproject.pages.datelines import date_texts, find_dates
from wcproject.pages.metadata import Metadata
from wcproject.scriptlinks.clickables import page_shape
from wcproject.sitecrawl.board_scope import BoardScope
from wcproject.sitecrawl.side_links import thread_of

NOW = dt.datetime(2024, 6, 1, tzinfo=dt.UTC)
MENU = """<div role="navigation"><a href="./index.php">Home</a> <a href="./faq.php">FAQ</a></div>"""
RULES = "<p>Be kind to one another here, and search all older topics before you open a new one.</p>"
BOARDS = {1: "Gardens", 2: "Kitchens"}


def member(n):
    return f'<a href="./memberlist.php?mode=viewprofile&amp;u={n}" class="username">kim{n}</a>'


def written(n):
    return f"Mon May {n % 20 + 1:02}, 2021 8:07 am"


def topics_of(board):
    return range(10 * board + 4, 10 * board, -1)


def headed(first, rows):
    head = f"<dl><dt>{first}</dt><dd>Replies</dd><dd>Last post</dd></dl>"
    return f'<div><ul><li class="header">{head}</li></ul><ul class="topics">{rows}</ul></div>'


def index_of_boards():
    rows = "".join(
        f'<li class="row"><dl><dt><a href="./viewforum.php?f={n}" class="forumtitle">{name}</a>'
        f'<br>All about them</dt><dd>4</dd><dd class="lastpost"><span>'
        f'<a href="./viewtopic.php?p={n}40#p{n}40" class="lastsubject">{title_of(10 * n + 4)}</a>'
        f"<br>by {member(n)} {written(n)}</span></dd></dl></li>"
        for n, name in BOARDS.items()
    )
    return f"{MENU}<p>It is currently Sat Jun 01, 2024 9:00 am</p>{headed('Forum', rows)}"


def board(number):
    rows = "".join(
        f'<li class="row"><dl><dt><a href="./viewtopic.php?t={n}" class="topictitle">{title_of(n)}'
        f'</a><br>by {member(n)} » {written(n)}</dt><dd>0</dd><dd class="lastpost"><span>by '
        f'{member(n)} <a href="./viewtopic.php?p={n}0#p{n}0" title="Go to last post"><i></i></a>'
        f"<br>{written(n)}</span></dd></dl></li>"
        for n in topics_of(number)
    )
    return f"{MENU}<h2>{BOARDS[number]}</h2>{RULES}{headed('Topics', rows)}"


def topic(n):
    text = "<br>".join(paragraphs_of(n))
    return (
        f'{MENU}<h2><a href="./viewtopic.php?t={n}">{title_of(n)}</a></h2><div id="p{n}0">'
        f'<p class="author"><a href="./viewtopic.php?p={n}0#p{n}0">Post</a> by {member(n)} » '
        f'{written(n)}</p><div class="content">{text}</div></div>'
    )


def forum(asked):
    name = asked.path.rpartition("/")[2]
    if name == "viewforum.php":
        return board(int(asked.query["f"]))
    if name == "viewtopic.php":
        return topic(int(asked.query.get("t") or asked.query["p"][:-1]))
    if name == "faq.php":
        return f"{MENU}<h2>FAQ</h2>{RULES * 3}"
    return index_of_boards() if name in ("", "index.php") else None


@pytest.mark.parametrize("start", ["/", "/talk/index.php"])
def test_an_index_of_boards_leads_to_each_topic_and_the_report_names_the_boards(wc, serve, start):
    site = serve(forum)
    said = wc.crawl("site", "-O", "rows.jsonl", url=site.url + start, nouns="off").stdout
    found = sorted(row["url"].rpartition("/")[2] for row in wc.rows("rows.jsonl"))
    assert found == sorted(f"viewtopic.php?t={n}" for each in BOARDS for n in topics_of(each))
    assert "Complete" in said
    assert re.search(r"read as a list: .*viewforum.php\?f=2", said)


def mains(shown):
    rows = page_shape(shown).index.main_list.rows
    return [row.main.link.url.removeprefix(SITE) for row in rows]


@pytest.mark.parametrize(
    "last",
    [
        '<div class="col last-post"><a href="/post/{n}0">3 years ago</a> by kim</div>',
        '<div class="col"><a href="/post/{n}0">May {n}, 2021, 8:07:00 PM UTC</a></div>',
        '<div class="col"><a href="/showthread.php?tid={n}&action=lastpost"><b>{title}</b></a>'
        " 05-0{n}-2021</div>",
    ],
)
def test_the_last_reply_is_no_row_of_its_own(last):
    rows = "".join(
        f'<div class="row"><div class="col"><a href="/t/{n}">Tea {n}</a> by lee</div>'
        f"{last.format(n=n, title=title_of(n))}</div>"
        for n in range(1, 6)
    )
    assert mains(page(f"<div>{rows}</div>")) == [f"/t/{n}" for n in range(1, 6)]


@pytest.mark.parametrize(
    ("href", "opened"),
    [
        ("/showthread.php?tid=7&action=lastpost", "/showthread.php?tid=7"),
        ("/viewtopic.php?f=2&t=7&p=50#p50", "/viewtopic.php?f=2&t=7"),
        ("/viewtopic.php?f=2&p=50#p50", "/viewtopic.php?f=2&p=50"),
        ("/view.php?t=7&p=50", "/view.php?t=7&p=50"),
    ],
)
def test_a_link_into_a_thread_opens_its_start(href, opened):
    index = page_shape(page(f'<a href="{href}">Tea</a>')).index
    (anchor,) = index.anchors
    assert thread_of(index.item(anchor.node), anchor.link).url == SITE + opened


def test_excerpts_beside_a_side_column_are_a_list():
    entries = "".join(
        f'<h2><a href="/blog/note-{"abcdefgh"[n]}/">{title_of(n)}</a></h2><h6>2 months ago</h6>'
        f"<p>{paragraphs_of(n)[0]}</p>"
        for n in range(8)
    )
    side = "".join(f"<h3>Box number {n}</h3><p>A few words on the side</p>" for n in range(8))
    body = (
        f'<div>{entries}<ul><li>1</li><li><a href="?page=2">2</a></li></ul></div><div>{side}</div>'
    )
    assert taken_for_list(page(body, "/blog/"), "")
    dated = f"<h1>Plans</h1><p>2021-05-03</p>{body}"
    assert not taken_for_list(page(dated, "/blog/plans/"), "post")


@pytest.mark.parametrize(
    "path", ["/archive.html", "/tags/", "/tags/tea/", "/categories/index.html"]
)
def test_an_index_of_archives_is_no_post(path):
    years = "".join(f'<li><a href="/{year}/">{year}</a> (17)</li>' for year in (2023, 2024))
    assert taken_for_list(page(f"<h1>All that was written here</h1><ul>{years}</ul>", path), "")
    assert not taken_for_list(page(f"<h1>Tags</h1>{RULES * 3}<ul>{years}</ul>", path), "")


@pytest.mark.parametrize("came_as", ["", "post"])
def test_a_short_post_whose_headline_links_to_itself(came_as):
    body = """<article><h1><a href=".">Plans for May</a></h1><a href="."><time>2021-05-03</time></a>
        <a href="index.md">Page source</a><p>We meet at the gate, and bring our own tea.</p>
        <nav><a href="../walks/" rel="next">다음 포스트</a></nav></article>"""
    assert not taken_for_list(page(body, "/posts/plans/"), came_as)


@pytest.mark.parametrize("came_as", ["", "post"])
def test_a_post_that_is_little_but_its_files(came_as):
    files = "".join(
        f'<li><a href="/download?file={n}">forms for the year, part {n}.hwp</a> 120 kB, '
        "to be filled in and handed over at the counter on the first floor</li>"
        for n in (1, 2)
    )
    assert not taken_for_list(page(f"<h1>Forms</h1><ul>{files}</ul>", "/view?no=3"), came_as)


def test_a_few_undated_rows_under_unknown_headings_are_one_board():
    rows = "".join(
        f'<tr><td>{n}</td><td><a href="/b.php?no={n}">{title_of(n)}</a></td><td>Eva</td></tr>'
        for n in (2, 3, 1)
    )
    body = f"<table><tr><th>Nr</th><th>Rubrik</th><th>Skribent</th></tr>{rows}</table>"
    assert BoardScope.starting_at(page_shape(page(body, "/b.php"))).board


def test_a_box_of_bare_titles_does_not_continue_undated_rows_with_writers():
    def items(numbers, more):
        return "".join(f'<li><a href="/v/{n}">{title_of(n)}</a>{more}</li>' for n in numbers)

    body = f"<div><ul>{items(range(1, 6), '<div>Eva</div>')}</ul></div>"
    body += f"<div><h3>Mest läst</h3><ol>{items((9, 7, 8), '')}</ol></div>"
    assert mains(page(body)) == [f"/v/{n}" for n in range(1, 6)]


@pytest.mark.parametrize(
    ("shown", "day"),
    [("2 years, 10 months ago", "2021-08-01"), ("1 week, 2 days ago", "2024-05-23")],
)
def test_an_age_in_two_units_is_not_that_of_the_smaller(shown, day):
    assert date_texts(shown) == [shown]
    days = days_of(shown, dt.UTC, NOW, "ymd")
    assert days.earliest <= dt.date.fromisoformat(day) <= days.latest
    assert find_dates(shown, dt.UTC, NOW) == []
    assert find_dates("3 days, 2 hours ago", dt.UTC, NOW)[0].value.startswith("2024-05-29")


def test_the_row_corrects_a_rank_and_the_makers_of_the_program():
    head = '<title>Tea (3) - Topic - Talk</title><meta name="author" content="The Talk Team">'
    body = f"""<ol><li>Talk</li><li>Tea (3)</li></ol><div><div><a href="/user/kim">kim</a>
        <div class="author-title"><h3>Member</h3></div><div>May 3, 2021</div></div>
        <div><p>(<a href="#comments">2 comments</a>)</p><p>{paragraphs_of(1)[0]}</p></div></div>"""
    found = Extractor().extract(page(body, "/t/3", head), listed=Metadata("Tea (3)", "kim"))
    assert (found.title, found.author) == ("Tea (3)", "kim")
    assert "comments" not in found.text


def test_a_list_that_names_its_next_page_only_in_its_head(wc, serve):
    source = Forum(newest_first(7))

    def app(asked):
        number = {"/forum/": 1, "/forum/page/2/": 2}.get(asked.path)
        if number is None:
            return source(asked)
        head = '<link rel="next" href="/forum/page/2/"></head>' if number == 1 else "</head>"
        return source.list_page(number, has_pager=False).replace("</head>", head)

    assert crawl(wc, f"{serve(app).url}/forum/") == (list(range(1, 8)), True)


def test_a_short_address_whose_pager_has_the_long_one():
    links = '<a href="/index.php?mid=news&page=2">2</a><a href="/index.php?mid=shop&page=2">2</a>'
    last = '<a class="next" href="/index.php?mid=news&page=9">끝 페이지</a>'
    index = page_shape(page(f"<p><b>1</b>{links}{last}</p>", "/news")).index
    found = index.pager_links()
    assert found[next_control(found, 1)].url == f"{SITE}/index.php?mid=news&page=2"
    assert len(found) == 2


def test_a_board_inside_a_page_that_declares_its_own_date():
    head = '<meta property="article:published_time" content="2020-01-01">'
    side = "".join(f"<h3>Box number {n}</h3><p>A few words on the side</p>" for n in range(5))
    rows = Forum(newest_first(12)).list_page(1).partition("<body>")[2]
    assert taken_for_list(page(f"<div>{side}</div>{rows}", "/notices/", head), "start")


def test_a_post_may_have_a_date_for_its_title_or_be_called_the_last():
    titles = {"tea": title_of(1), "diary": "2021.05.03", "my-last-post": title_of(3)}
    rows = "".join(
        f'<div><a href="/notes/7{at}-{slug}">{title}</a> <i>2021-05-0{at}</i></div>'
        for at, (slug, title) in enumerate(titles.items(), 1)
    )
    assert len(mains(page(f"<div>{rows}</div>"))) == 3


def test_labels_for_screen_readers_keep_a_line_of_counts_out_of_a_short_post():
    facts = {"댓글": "4건", "조회": "10회", "작성일": "24-01-02 09:00"}
    line = " ".join(f'<span class="sr-only">{k}</span><b><i></i> {v}</b>' for k, v in facts.items())
    body = f"<article><h2>오늘 날씨</h2><div>{line}</div><div>비가 옵니다.</div></article>"
    assert Extractor().extract(page(body, head="<title>오늘 날씨</title>")).text == "비가 옵니다."
