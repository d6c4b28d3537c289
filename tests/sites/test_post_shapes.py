"""A board's later posts are known by their addresses, and a list among them is still found."""

from tests.support import paper
from wcproject.sitecrawl.post_shapes import ENOUGH_POSTS

POSTS = 3 * ENOUGH_POSTS
INNER = range(900, 905)


def board(title, rows):
    cells = "".join(
        f"<tr><td><a href='{url}'>{label}</a></td><td>한소리</td><td>2021-03-03</td></tr>"
        for url, label in rows
    )
    head = "<tr><th>제목</th><th>작성자</th><th>등록일</th></tr>"
    return paper.frame(title, f"<h1>{title}</h1><table>{head}{cells}</table>")


def in_the_posts_frame(html):
    """The list fits the posts' template, and declares a date, as some sites' lists do."""
    return (
        html.replace("</title>", "</title><meta name='pubdate' content='2021-03-03'>")
        .replace("<h1>", "<article><h1>")
        .replace("<table>", "<div class='body'><table>")
        .replace("</table>", "</table></div></article>")
    )


def site(asked):
    if asked.path == "/board/list":
        rows = [(f"/board/view?id={n}", f"{n}번째 기사의 제목") for n in range(POSTS)]
        return board("소식", [*rows, ("/board/view?id=800", "지난해의 소식을 모은 곳")])
    if asked.path == "/board/view" and asked.query["id"] == "800":
        rows = [(f"/board/old?no={n}", f"{n}번째 기사의 제목") for n in INNER]
        return in_the_posts_frame(board("지난해의 소식을 모은 곳", rows))
    if asked.path in ("/board/view", "/board/old"):
        return paper.article(int(asked.query.get("id") or asked.query["no"]))
    return None


def test_a_list_at_an_address_like_those_of_many_posts(wc, serve):
    url = f"{serve(site).url}/board/list"
    wc.crawl("site", "-O", "out.jsonl", "-s", "CONCURRENT_REQUESTS=2", url=url, nouns="off")
    found = sorted(int(row["url"].rpartition("=")[2]) for row in wc.rows("out.jsonl"))
    assert found == [*range(POSTS), *INNER]
