"""Search pages in the markup styles that sites use, and a way to read one without a crawl."""

import datetime as dt
import json

from wcproject.channels.catalogue import parse_channel
from wcproject.channels.hits import ResultParser
from wcproject.channels.parsing import parse_data, read_results, unpacked
from wcproject.channels.position import Position
from wcproject.channels.requests import Requests
from wcproject.lists.result_list import Hints
from wcproject.pages.page import Page

SEARCH = "http://news.test/search?q={keyword}&from={since:%Y%m%d}&to={until:%Y%m%d}&page={page}"
MARCH = "2021-03-01T00:00:00/2021-04-01T00:00:00"


def toml(search_url=SEARCH, code="example", **keys):
    def value(item):
        if isinstance(item, dict):
            return "{" + ", ".join(f"{value(k)} = {value(v)}" for k, v in item.items()) + "}"
        return json.dumps(item, ensure_ascii=False)

    keys = {"site_name": "Example News", "site_code": code, "search_url": search_url, **keys}
    return "".join(f"{name} = {value(item)}\n" for name, item in keys.items())


def channel(search_url=SEARCH, **keys):
    return parse_channel(toml(search_url, **keys), "example.toml")


def read(body, source=None, keyword="백신", number=1, **hints):
    requests = Requests(source or channel())
    position = Position(keyword, MARCH, number)
    link = requests.page(position)
    content = body.encode() if isinstance(body, str) else body
    page = unpacked(Page(link.url, content, fetched_at=dt.datetime(2026, 12, 1, tzinfo=dt.UTC)))
    query = requests.list_address(link, position)
    reading = ResultParser(requests.channel, page, query, number, Hints(keyword, **hints))
    return read_results(reading, parse_data(page))


def urls(listing):
    return [hit.link.url.removeprefix("http://news.test") for hit in listing.hits]


# A style is the box around the rows, and a row.
STYLES = {
    "cards": (
        '<ul class="list">{}</ul>',
        '<li><a href="{url}"><img src="/t.jpg"></a><h3><a href="{url}">{title}</a></h3>'
        '<p><a href="{url}">{snippet}</a></p><a href="/reporter/{n}">김기자</a><i>{date}</i></li>',
    ),
    "bare items": ('<div id="results"><ul>{}</ul></div>', '<li><a href="{url}">{title}</a></li>'),
    "table": (
        "<table><tr><th>번호<th>분류<th>제목<th>날짜</tr>{}</table>",
        '<tr><td>{n}<td><a href="/section/{n}">사회</a><td><a href="{url}">{title}</a>'
        '<td><a href="/member?id={n}">홍길동</a><td>{date}</tr>',
    ),
    "definitions": ("<dl>{}</dl>", '<dt><a href="{url}">{title}</a></dt><dd>{snippet} {date}</dd>'),
    "flat": ("<div>{}</div>", '<h4><a href="{url}">{title}</a></h4><p>{snippet}</p><hr>'),
    "lines": ("<center>{}</center>", '<a href="{url}">{title}</a> <font>{date}</font><br>'),
    "linked cards": (
        '<div class="x9f">{}</div>',
        '<a class="c1" href="{url}"><div>{title}</div><div>{snippet}</div></a>',
    ),
    "blog": (
        "{}",
        '<article class="post-{n} post tag-best"><header class="entry-header"><h2>'
        '<a href="{url}" rel="bookmark">{title}</a></h2></header><p>{snippet}</p><footer>'
        '<a href="/category/news/">News</a> <a href="/tag/t{n}/">t{n}</a> '
        '<a href="/2021/03/">{date}</a></footer></article>',
    ),
    "with related": (
        '<div class="srch">{}</div>',
        '<div class="it"><div class="tit"><a href="{url}">{title}</a></div><p>{snippet}</p><ul>'
        '<li><a href="/news/8{n}1">함께 묶인 다른 기사의 제목</a>'
        '<li><a href="/news/8{n}2">함께 묶인 또 다른 기사 제목</a></ul></div>',
    ),
    "striped": (
        "<div>{}</div>",
        '<div class="{stripe}"><b><a href="{url}">{title}</a></b><br>{snippet}</div>',
    ),
    "some with photos": (
        "<div>{}</div>",
        '<div class="it">{photo}<div><a href="http://media.test/{n}">예시일보</a>'
        '<a href="{url}">{title}</a><p>{snippet}</p></div></div>',
    ),
    "tracked": (
        "<ol>{}</ol>",
        '<li><a href="{url}?from=thumb&pos={n}"><img src="/t.jpg"></a>'
        '<a href="{url}?from=title&pos={n}">{title}</a> {date}</li>',
    ),
}
BOXES = {
    "aside": "<aside><ol>{}</ol></aside>",
    "class": '<div class="mostViewed"><ul>{}</ul></div>',
    "heading": '<div class="b7"><h3>많이 본 뉴스</h3><ul class="list">{}</ul></div>',
    "english": "<section><strong>Most read</strong><ul>{}</ul></section>",
}


def rows(style, numbers, keyword="백신"):
    around, row = STYLES[style]
    return around.format(
        "".join(
            row.format(
                n=n,
                stripe=("white", "grey")[n % 2],
                photo=f'<div><a href="/news/{n}"><img src="/t.jpg"></a></div>' * (n % 2),
                url=f"/news/{n}",
                title=f"{keyword} 접종 현장에서 {n}번째 소식",
                snippet=f"보건 당국은 이날 {keyword} 접종 계획을 새로 내놓았다고 밝혔다...",
                date=f"2021.03.{n % 28 + 1:02}",
            )
            for n in numbers
        )
    )


def box(style, keyword="날씨"):
    headline = "<li><a href='/news/{}'>모두가 읽은 {} 이야기, 그 뒤에 숨은 오래된 사연</a></li>"
    return BOXES[style].format("".join(headline.format(9000 + n, keyword) for n in range(10)))


def page(main, side="", pages=3, before=""):
    sections = "".join(f'<a href="/section/{n}">분야 {n}</a>' for n in range(101, 109))
    pager = "".join(f'<a href="/search?q=백신&page={n}">{n}</a>' for n in range(1, pages + 1))
    related = "".join(
        f'<a href="/search?q=백신+{w}">백신 {w} 총정리</a>' for w in ("예약", "부작용")
    )
    return (
        f'<html><body class="has-sidebar"><div><a href="/">신문</a></div><div>{sections}</div>'
        f'<form><input name="q" value="백신"></form><div>{related}</div>'
        f"<div>{before}<div>{main}</div>{side}</div><div>{pager}</div>"
        '<div><a href="/about">회사 소개</a> <a href="/privacy">개인정보 처리방침 안내</a> '
        '<a href="https://social.test/paper2021">우리 신문을 구독하세요</a></div></body></html>'
    )
