"""Three-line channels on the lists of recorded gnuboard5 and WordPress sites."""

from collections import Counter
from urllib.parse import unquote

import pytest

from tests.channels.pages import toml
from tests.support.program import Program
from tests.support.shared import replaying

BOARD = "/bbs/board.php?bo_table="
BOARDS = ("free", "notice", "gallery", "talk", "qa")
SEARCH = BOARD + "big&sfl=wr_subject%7C%7Cwr_content&sop=and&stx={keyword}"


def crawl(folder, site, addresses, **arguments):
    wc = Program(folder)
    wc.env["WC_BROWSER"] = "none"
    for code, address in addresses.items():
        wc.write(f"wcdata/channels/{code}.toml", toml(site.url + address, code))
    wc.crawl(
        "channel", status=None, channels=",".join(addresses), job="j", nouns="off", **arguments
    )
    return {report["channel"]: report for report in wc.report("j")["channels"]}


def fetched(site, mark):
    """How often each post whose address has `mark` was asked for, by its number."""
    posts = (line for line in site.log if f"{mark}&" in line and "wr_id=" in line)
    return Counter(line.split("wr_id=")[1].split("&")[0] for line in posts)


def gaps(report):
    return [note["text"] for note in report["notes"] if note["gap"]]


@pytest.fixture(scope="module")
def boards(shared, tmp_path_factory):
    with replaying("gnuboard5") as site:
        addresses = {board: BOARD + board for board in BOARDS}
        yield site, crawl(tmp_path_factory.mktemp("boards"), site, addresses)


@pytest.mark.parametrize("board", BOARDS)
def test_each_post_of_a_board_is_listed_once(boards, board):
    site, reports = boards
    gold = [post for post in site.gold if post["id"].startswith(f"{board}-")]
    assert set(fetched(site, board)) == {post["id"].partition("-")[2] for post in gold}
    assert reports[board]["found"] == len(gold)
    assert gaps(reports[board]) == []
    assert reports[board]["complete"] == (not any(post["secret"] for post in gold))


def test_a_boards_own_controls_get_no_note(boards):
    notes = [note for report in boards[1].values() for note in report["notes"]]
    assert [note["text"] for note in notes if note["kind_code"] == "withheld"] == []


@pytest.mark.parametrize("paging", ["", "&page={page}"])
def test_a_search_goes_on_through_every_block(replay, tmp_path, paging):
    site = replay("gnuboard5")
    report = crawl(tmp_path, site, {"big": SEARCH + paging}, keywords="건강보험")["big"]
    assert len(fetched(site, "big")) == report["found"] == 17 + 18
    assert gaps(report) == []


def test_each_post_of_a_blog_is_listed_once(replay, tmp_path):
    site = replay("wordpress")
    report = crawl(tmp_path, site, {"blog": "/"})["blog"]
    asked = Counter(unquote(line.removeprefix("GET ")) for line in site.log)
    assert [post["id"] for post in site.gold if not asked[unquote(post["path"])]] == []
    assert (report["found"], gaps(report)) == (len(site.gold), [])
