"""`crawl site` on recordings of real site software, compared with what its database held."""

from collections import Counter
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest


def post_at(address):
    """Name a post by its path and ids, whichever page of a list or device it was linked from."""
    parts = urlsplit(address)
    fields = dict(parse_qsl(parts.query))
    return unquote(parts.path), fields.get("bo_table"), fields.get("wr_id")


def crawl(wc, url, **arguments):
    options = ("-O", "out.jsonl", "-s", "WC_RETRY_DELAY=0")
    wc.crawl("site", *options, url=url, job="j", nouns="off", **arguments)
    return wc.rows("out.jsonl")


def assert_each_open_post_once(rows, posts):
    expected = Counter(post_at(post["path"]) for post in posts if not post["secret"])
    assert expected
    assert Counter(post_at(row["url"]) for row in rows) == expected


@pytest.mark.parametrize("board", ["free", "notice", "qa", "gallery", "talk"])
def test_a_gnuboard_board(wc, replay, board):
    site = replay("gnuboard5")
    posts = [post for post in site.gold if post["id"].startswith(f"{board}-")]
    assert_each_open_post_once(crawl(wc, f"{site.url}/bbs/board.php?bo_table={board}"), posts)
    assert wc.report("j")["complete"] == (not any(post["secret"] for post in posts))


def test_a_period_of_a_board_whose_dates_have_no_year(wc, replay):
    site = replay("gnuboard5")
    url = f"{site.url}/bbs/board.php?bo_table=free"
    rows = crawl(wc, url, since="2024-09-01", until="2024-09-30")
    posts = [post for post in site.gold if post["id"].startswith("free-")]
    assert_each_open_post_once(rows, [each for each in posts if "2024-09" in each["published"]])
    assert sum("wr_id" in request for request in site.log) < len(posts) / 3
    assert not any("page=7" in request for request in site.log)


def test_wordpress_from_its_home_page(wc, replay):
    site = replay("wordpress")
    assert_each_open_post_once(crawl(wc, site.url), site.gold)
    report = wc.report("j")
    assert report["total"]["failed"] == sum(post["secret"] for post in site.gold)
    assert not [note for note in report["channels"][0]["notes"] if note["gap"]]
