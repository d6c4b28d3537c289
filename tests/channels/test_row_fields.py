"""What a board's row says of its post reaches the document, through a channel as through `site`."""

import datetime as dt

import pytest

from tests.channels.pages import channel, read, toml
from tests.lists.boards import STYLES, Post, page, posts, rows
from tests.support.server import Answer

BOARD = channel("http://town.test/board/list?id=free")
CALLS = (
    "<table><tr><th>번호<th>제목<th>마감일<th>담당자<th>등록일</tr>{}</table><p>전체 4건</p>"
).format
CALL = (
    '<tr><td>{0}<td><a href="/call/{0}">{0}차 텃밭 참여자 모집</a>'
    "<td>2021.04.0{0}<td>주무관{0}<td>2021.03.0{0}</tr>"
).format


def hits(html):
    return read(page(html), BOARD, keyword="").hits


@pytest.mark.parametrize("style", STYLES)
def test_a_hit_has_its_rows_title_writer_and_day(style):
    shown = posts(6)
    found = [(hit.title, hit.author, hit.shown_day) for hit in hits(rows(style, shown))]
    assert found == [(post.title, post.writer, dt.date(2021, 3, 4)) for post in shown]


def test_the_name_in_a_row_for_another_sites_article_is_not_its_author():
    found = hits(rows("table", posts(4)).replace("/board/view", "http://press.test/view"))
    assert [hit.author for hit in found] == [""] * 4


def test_replies_are_known_by_their_marks():
    titles = ["Re: 주차 문의", "[답변] 주차 문의", "⤷ 주차 문의", "ㄴㄴ 그건 아님", "Report: 주차"]
    shown = [Post(9 - at, title) for at, title in enumerate(titles)]
    assert [hit.is_reply for hit in hits(rows("table", shown))] == [True] * 3 + [False] * 2


@pytest.mark.parametrize("way", ["site", "c"])
def test_a_bare_post_takes_its_rows_fields_and_not_the_deadline(wc, serve, way):
    def town(request):
        if request.path == "/list":
            return Answer(page(CALLS("".join(map(CALL, (4, 3, 2, 1))))))
        if not request.path.startswith("/call/"):
            return Answer("", 404)
        number = request.path[-1]
        return Answer(f"<p>{f'마을 텃밭 {number}구역을 함께 가꿀 이웃을 찾습니다. ' * 20}</p>")

    url = serve(town).url + "/list"
    wc.write("wcdata/channels/c.toml", toml(url, "c"))
    wc.crawl(way, "-O", "out.jsonl", job="j", nouns="off", **{"url": url} if way == "site" else {})
    found = sorted((row["title"], row["author"], row["published"]) for row in wc.rows("out.jsonl"))
    assert found == [
        (f"{n}차 텃밭 참여자 모집", f"주무관{n}", f"2021-03-0{n}") for n in range(1, 5)
    ]


def test_a_deadline_alone_is_no_day_of_writing():
    html = (
        CALLS("".join(map(CALL, (4, 3, 2, 1)))).replace("등록일", "발표일").replace("2021.03.0", "")
    )
    assert [hit.is_day_doubted for hit in hits(html)] == [True] * 4


@pytest.mark.parametrize(
    "words", ["Wartungsarbeiten.", "アクセスが集中しています。", "비정상적인 접근"]
)
def test_a_busy_result_page_is_known_in_the_wordings_of_notices(words):
    assert read(f"<p>{words}</p>", number=2).fault.code == "site_busy"
