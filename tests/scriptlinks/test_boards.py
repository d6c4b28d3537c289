"""`crawl site` on boards: the real program, a real browser, a loopback server."""

import json
import os
import signal
import sys
from contextlib import suppress

import psutil
import pytest

from tests.support.board import FORM_VIEW, Board, Portal, page
from tests.support.board_kinds import PLAIN, growing_boards, linking_boards, script_file
from tests.support.server import Answer, wait_until


def crawl(wc, url, *options, **arguments):
    wc.crawl("site", "-O", "out.jsonl", *options, url=url, job="j", nouns="off", **arguments)
    return wc.rows("out.jsonl")


def titles(rows):
    return sorted(row["title"] for row in rows)


def notes(wc, kind):
    (channel,) = wc.report("j")["channels"]
    return [note["text"] for note in channel["notes"] if note["kind"] == kind]


@pytest.mark.usefixtures("browser")
@pytest.mark.parametrize("share", range(4))
def test_every_kind_of_board_gives_each_post_once(wc, serve, share):
    kinds = linking_boards() | growing_boards()
    portal = Portal(dict(list(kinds.items())[share::4]))
    rows = crawl(wc, serve(portal).url)
    assert portal.missing(rows) == {}
    assert len(rows) == sum(board.posts for board in portal.boards.values())
    assert all("관하여 알려 드립니다" in row["text"] for row in rows)
    for name, board in portal.boards.items():
        assert (name, board.harmed) == (name, [])
        assert set(board.read.values()) <= {1}, name


@pytest.mark.usefixtures("browser")
def test_one_board_of_a_site(wc, serve):
    other = '<a href="list.do?bbsId=B02">다른 게시판 바로 가기</a>'
    odd = {103: "삭제", 104: "개인정보 삭제 요청", 105: "어린이집 등록"}
    board = Board(controls=True, posts=40, pinned=(101,), titles=odd, extra=other, under_post=other)
    site = serve(Portal({"board": board, "other": Board()}))
    rows = crawl(wc, f"{site.url}/board/list.do?bbsId=B01")
    assert titles(rows) == board.all_titles
    assert set(board.read.values()) == {1}
    assert len({row["url"] for row in rows}) == 40
    assert {asked.path for asked in site.asked} == {
        "/robots.txt",
        "/board/list.do",
        "/board/view.do",
    }
    assert not [asked for asked in site.asked if asked.query.get("bbsId") == "B02"]
    assert wc.report("j")["complete"]
    assert "“삭제” (fn_delete): its label says delete" in notes(wc, "withheld")


def test_with_scripts_off_no_script_link_is_followed(wc, serve):
    board = Board(controls=True)
    assert crawl(wc, f"{serve(board).url}/list.do", scripts="off") == []
    assert (board.read, board.harmed) == ({}, [])


def test_without_a_browser_plain_links_work_and_the_rest_is_counted(wc, serve):
    portal = Portal({"plain": Board(**PLAIN), "scripted": Board()})
    rows = crawl(wc, serve(portal).url, "-s", "WC_BROWSER=none")
    assert titles(rows) == portal.boards["plain"].all_titles
    (note,) = notes(wc, "script links not followed")
    assert note.startswith("4 script links were left")
    assert "playwright install chromium" in note


def test_a_browser_that_does_not_start_is_named(wc, serve):
    crawl(wc, f"{serve(Board()).url}/list.do", "-s", f"WC_BROWSER={sys.executable}")
    assert "does not start" in notes(wc, "script links not followed")[0]


def test_a_wrong_browser_setting_is_one_line(wc):
    done = wc.crawl("site", "-s", "WC_BROWSER=/no/such", url="http://127.0.0.1/", status=2)
    assert "WC_BROWSER names /no/such" in done.stderr


@pytest.mark.usefixtures("browser")
def test_single_use_tokens(wc, serve):
    board = Board(tokens="once", posts=15, per_page=5)
    assert titles(crawl(wc, f"{serve(board).url}/list.do")) == board.all_titles


@pytest.mark.usefixtures("browser")
def test_a_killed_crawl_leaves_no_browser_and_resumes_in_a_new_session(wc, serve):
    board = Board(tokens="session", posts=60, per_page=20)
    url = f"{serve(board).url}/list.do"
    line = wc.crawl_line("site", "-s", "DOWNLOAD_DELAY=0.05", url=url, job="j", nouns="off")
    with wc.start(*line) as process:
        wait_until(lambda: len(board.read) >= 5)
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert len(family) > 2
    wait_until(lambda: not any(map(is_alive, family)))
    assert len(board.read) < 60
    board.sessions.clear()
    rows = crawl(wc, url)
    assert titles(rows) == board.all_titles
    assert not any("csrf" in row["url"] for row in rows)


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.usefixtures("browser")
def test_a_session_that_ends_in_the_middle_of_a_crawl(wc, serve):
    board = Board(tokens="session", posts=30, per_page=15)

    def expiring(asked):
        if len(board.read) == 7:
            board.read[0] = 1
            board.sessions.clear()
        answer = board(asked)
        rejected = isinstance(answer, Answer) and answer.status == 403
        return "<script>alert('세션이 만료되었습니다')</script>" if rejected else answer

    assert titles(crawl(wc, f"{serve(expiring).url}/list.do")) == board.all_titles


def test_a_notice_that_a_new_session_does_not_cure_is_no_post(wc, serve):
    link = '<a href="view.do?id={id}&_csrf=X">{title}</a>'
    board = Board(**PLAIN | {"link": link}, tokens="session")

    def closed_to_one(asked):
        notice = page("<p>세션이 만료되었습니다.</p>", "// The site's usual script\n" * 100)
        return notice if asked.query.get("id") == "2" else board(asked)

    rows = crawl(wc, f"{serve(closed_to_one).url}/list.do")
    assert titles(rows) == sorted({*board.all_titles} - {board.title(2)})
    assert "the site rejects the session" in wc("report", "j").stdout


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.usefixtures("browser")
def test_ctrl_c_during_an_endless_script_ends_the_browser(wc, serve):
    head = '<script src="spin.js"></script>'
    site = serve(Board(head=head, files={"spin.js": script_file("for (;;);")}))
    line = wc.crawl_line(
        "site", "-s", "WC_SCRIPT_TIMEOUT=1", url=f"{site.url}/list.do", nouns="off"
    )
    with wc.start(*line) as process:
        wait_until(lambda: site.targets("/spin.js"))
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=100)[1]
    wait_until(lambda: not any(map(is_alive, family)), seconds=10)


@pytest.mark.usefixtures("browser")
def test_the_browser_obeys_robots_and_the_address_guard(wc, serve):
    private = serve(lambda asked: "secret", "127.0.0.2")
    asks = f"fetch('{private.url}/a'); fetch('closed.do'); fetch('bounce.do');"
    board = Board(
        script=FORM_VIEW + asks,
        head=f'<script src="{private.url}/b.js"></script><script src="closed.js"></script>',
        posts=3,
        files={
            "robots.txt": Answer("User-agent: *\nDisallow: /closed", content_type="text/plain"),
            "bounce.do": Answer("", 302, {"Location": f"{private.url}/c"}),
        },
    )
    site = serve(board)
    assert titles(crawl(wc, f"{site.url}/list.do", render="on")) == board.all_titles
    assert site.targets("/bounce.do")
    assert (private.asked, site.targets("/closed")) == ([], [])


@pytest.mark.usefixtures("browser")
def test_a_saved_login_is_used_for_pages_and_their_scripts(wc, serve):
    words = "회원에게만 보이는 본문입니다. " * 8

    def members(asked):
        if "member=yes" not in asked.headers.get("Cookie", ""):
            return Answer("Forbidden", 403)
        if asked.path == "/text":
            return words if asked.headers.get("Authorization") == "key" else None
        return """<meta charset="euc-kr"><div id="app"></div><script>
          fetch('/text', {headers: {Authorization: localStorage.key1}}).then(r => r.text())
          .then(text => app.innerHTML = `<h1>회원 소식</h1><p>${text}</p>`)</script>"""

    site = serve(members)
    state = {
        "cookies": [{"name": "member", "value": "yes", "domain": "127.0.0.1", "path": "/"}],
        "origins": [{"origin": site.url, "localStorage": [{"name": "key1", "value": "key"}]}],
    }
    (row,) = crawl(wc, site.url, browser_login=wc.write("login.json", json.dumps(state)))
    assert words.strip() in row["text"]


def test_a_file_that_is_no_saved_login(wc):
    path = wc.write("login.json", "[]")
    done = wc.crawl("site", url="http://127.0.0.1/", browser_login=path, status=2)
    assert "is not a saved login" in done.stderr


def test_a_board_framed_from_another_host_is_followed_and_named(wc, serve):
    board = Board(**PLAIN)
    inner = serve(board, "127.0.0.2")
    outer = serve({"/notice": f'<h1>고시 공고</h1><iframe src="{inner.url}/list.do"></iframe>'})
    rows = crawl(wc, f"{outer.url}/notice", "-s", "WC_ALLOW_NETWORKS=127.0.0.2")
    assert titles(rows) == board.all_titles
    assert "which was followed" in notes(wc, "other site")[0]


def test_a_post_of_a_few_words_is_no_list(wc, serve):
    def view(board, asked):
        links = '<a href="view.do?id=101">이전 글: 도서관 휴관 안내</a> <a href="list.do">목록</a>'
        return f"<h1>{board.title(int(asked.query['id']))}</h1><p>마감했습니다.</p>{links}"

    board = Board(**PLAIN, files={"view.do": view})
    rows = crawl(wc, serve(Portal({"board": board})).url)
    assert sorted(row["url"][-3:] for row in rows) == list(map(str, board.numbers))


def test_a_pager_without_an_end(wc, serve):
    board = Board(**PLAIN, pinned=(1,))
    board.page_links = lambda n: f'<a href="list.do?pageIndex={n + 1}">다음</a>'
    site = serve(board)
    assert titles(crawl(wc, f"{site.url}/list.do")) == board.all_titles
    assert max(int(asked.query.get("pageIndex", 1)) for asked in site.asked) == 3
    assert wc.report("j")["complete"]


def test_a_plain_site_starts_no_browser(wc, serve):
    prose = "<p>" + "이 문서는 설명서의 한 장입니다. " * 30 + "</p>"
    top = '<script src="/menu.js"></script><a href="#">맨 위로</a><a href="/">Home</a>'
    chapters = "".join(f'<li><a href="{n}.html">제{n}장 설명</a></li>' for n in (1, 2))
    pages = {
        f"/docs/{n}.html": f'{top}<h1>제{n}장</h1>{prose}<a href="3.html">next</a>' for n in "123"
    }
    site = serve({**pages, "/docs/": f"{top}<ul>{chapters}</ul>", "/": prose})
    rows = crawl(wc, f"{site.url}/docs/", "-s", "WC_BROWSER=none")
    assert sorted(row["url"].removeprefix(site.url) for row in rows) == sorted(pages)
    assert wc.report("j")["channels"][0]["notes"] == []
