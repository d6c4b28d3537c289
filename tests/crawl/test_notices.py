"""Crawls of sites that answer with a notice and status 200."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from tests.channels.pages import toml
from tests.store.test_version_1 import load_dump
from tests.support import paper
from tests.support.notices import LOGIN_FORM, bare, marked
from tests.support.paper import SEARCH, Paper, listed, numbers
from wcproject.store.pages import compress

QUICK = ("-s", "WC_RETRY_DELAY=0.02", "-O", "out.jsonl")
SECRET = bare("<script>alert('비밀글입니다.'); history.back();</script>")
BUSY = marked("<p>The server is too busy right now.</p>")
UNKNOWN = marked("<h2>Hupsista</h2><p>Tätä juttua ei voi nyt näyttää.</p>")


def missed(wc):
    counts = wc.report("j")["channels"][0]["reason_counts"]
    return {each["code"]: each["count"] for each in counts if each["outcome"] == "failed"}


def test_what_passes_is_tried_again_and_what_is_closed_is_not(wc, serve):
    shown = {"/a/1": SECRET, "/a/2": BUSY}
    once = {"/a/3": BUSY, "2": BUSY}

    def fault(asked):
        return shown.get(asked.path) or once.pop(asked.query.get("page", asked.path), None)

    site = serve(Paper(25, fault))
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    out = wc.crawl("paper", *QUICK, job="j", nouns="off", **SEARCH).stdout
    assert numbers(wc.rows("out.jsonl")) == [0, *range(3, 25)]
    assert missed(wc) == {"secret_post": 1, "site_busy": 1}
    asked = Counter(site.targets("/a/"))
    assert [asked[f"/a/{n}"] for n in range(4)] == [1, 1, 4, 2]
    assert "1 page cannot be had" in out
    assert "1 page failed for a cause that may pass" in out
    assert "비밀글이거나" in wc("report", "j", "--lang", "ko").stdout
    assert "The same command tries again" in out
    del shown["/a/2"]
    out = wc.crawl("paper", *QUICK, job="j", nouns="off", **SEARCH).stdout
    assert "Incomplete: see above." in out.splitlines()
    report = wc.report("j")
    assert (report["complete"], report["missed"]) == (False, {"lasting": 1, "passing": 0})
    assert report["total"]["stored"] == 24


def test_a_notice_in_unknown_words_at_several_addresses(wc, serve):
    closed = {"/a/0", "/a/25", "/a/40"}
    site = serve(Paper(41, lambda a: UNKNOWN if a.path in closed else None))
    file = listed(wc, (f"{site.url}/a/{n}" for n in range(41)))
    wc.crawl("urls", *QUICK, job="j", nouns="off", file=file)
    assert len(wc.rows("out.jsonl")) == 38
    assert missed(wc) == {"same_page_everywhere": 3}
    closed -= {"/a/0", "/a/25"}
    wc.crawl("urls", *QUICK, job="j", nouns="off", file=file)
    assert numbers(wc.rows("out.jsonl")) == list(range(40))


def test_a_page_that_equals_the_answer_for_an_impossible_id(wc, serve):
    site = serve(
        lambda a: paper.article(int(a.path[3:])) if a.path in ("/a/1", "/a/2") else UNKNOWN
    )
    file = listed(wc, (f"{site.url}/a/{n}" for n in range(3)))
    wc.crawl("urls", *QUICK, job="j", nouns="off", file=file)
    assert numbers(wc.rows("out.jsonl")) == [1, 2]
    assert missed(wc) == {"like_missing_page": 1}


def test_a_link_to_the_login_form_is_no_gap(wc, serve):
    home = bare("<a href='/login'>로그인</a> <a href='/a/1'>첫 번째 기사를 읽어 보세요</a>")
    login = bare(LOGIN_FORM.format("로그인"), "로그인")
    site = serve({"/": home, "/login": login, "/a/1": paper.article(1)})
    wc.crawl("site", *QUICK, job="j", nouns="off", url=site.url)
    assert numbers(wc.rows("out.jsonl")) == [1]
    assert wc.report("j")["complete"]


def test_extract_takes_notices_out_of_a_stored_job(wc, serve):
    site = serve(Paper(9))
    file = listed(wc, (f"{site.url}/a/{n}" for n in range(9)))
    wc.crawl("urls", *QUICK, job="j", nouns="off", file=file)
    with closing(sqlite3.connect(wc.home / "store.sqlite")) as store, store:
        for number, page in enumerate([SECRET, BUSY, UNKNOWN, UNKNOWN, UNKNOWN]):
            values = compress(page.encode()), f"{site.url}/a/{number}"
            store.execute("UPDATE pages SET body = ? WHERE url = ?", values)
    assert "5 pages were notices" in wc("extract", "--job", "j", "-O", "out.jsonl").stdout
    assert numbers(wc.rows("out.jsonl")) == [5, 6, 7, 8]
    assert missed(wc) == {"secret_post": 1, "site_busy": 1, "same_page_everywhere": 3}
    assert not wc.report("j")["complete"]
    wc.crawl("urls", *QUICK, job="j", nouns="off", file=file)
    assert numbers(wc.rows("out.jsonl")) == list(range(9))


def test_extract_on_a_store_of_version_1(wc):
    wc.home.mkdir()
    with closing(sqlite3.connect(load_dump(wc.home / "store.sqlite"))) as store, store:
        [(request, url)] = store.execute(
            "SELECT request_id, url FROM documents JOIN jobs ON jobs.id = job_id"
            " WHERE name = 'search' ORDER BY documents.id LIMIT 1"
        )
        values = compress(SECRET.encode()), request
        store.execute("UPDATE pages SET body = ? WHERE request_id = ?", values)
    before = wc.report("search")["total"]
    wc("extract", "--job", "search", "-O", "out.jsonl")
    after = wc.report("search")["total"]
    assert (after["stored"], after["failed"]) == (before["stored"] - 1, before["failed"] + 1)
    assert url not in [row["url"] for row in wc.rows("out.jsonl")]


@pytest.mark.parametrize(
    ("board", "stored", "codes"),
    [
        ("qa", 12, {"secret_post": 2}),
        ("member", 0, {"login_required": 19}),
        ("points", 0, {"too_few_points": 12, "secret_post": 2}),
    ],
)
@pytest.mark.parametrize("way", ["site", "c"])
def test_the_closed_posts_of_a_recorded_board(wc, replay, board, stored, codes, way):
    url = f"{replay('gnuboard5').url}/bbs/board.php?bo_table={board}"
    wc.write("wcdata/channels/c.toml", toml(url, "c"))
    start = {"url": url} if way == "site" else {}
    wc.crawl(way, *QUICK, job="j", nouns="off", scripts="off", status=int(not stored), **start)
    assert wc.report("j")["total"]["stored"] == stored
    assert missed(wc) == codes
