"""A stand-in site with a board, whose search form, sitemap and feed can be varied."""

import asyncio
import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlencode, urlsplit

from tests.channels.newsroom import Story
from tests.support.server import Answer, Asked
from wcproject.channels.search_spec import SearchSpec
from wcproject.errors import RefusedError
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pagetypes.classify import check_page
from wcproject.reasons import Reason
from wcproject.routes.finder import RouteFinder
from wcproject.routes.start import Start
from wcproject.routes.trial_posts import TrialPosts
from wcproject.scriptlinks.clickables import page_shape

ORIGIN = "http://town.test"
BOARD = "/board/list.do?bbsId=town"
PERIOD = {"since": "2021-03-10", "until": "2021-03-31"}
SPEC = SearchSpec(("백신",), *map(dt.date.fromisoformat, PERIOD.values()))
BOX = '<input name="word" title="검색어"><button>검색</button>'


class Post(Story):
    """Every third has the keyword in its text, and every sixth in its title too."""

    @property
    def title(self):
        subject = "날씨" if self.id % 6 else self.subject
        return f"{subject} 현장에서 전하는 {self.id}번째 소식"

    @cached_property
    def text(self):
        return " ".join(self.paragraphs)

    @property
    def path(self):
        return f"/board/view.do?bbsId=town&no={self.id}"


POSTS = [
    Post(n, dt.date(2021, 2, 28) + dt.timedelta(n), "날씨" if n % 3 else "백신")
    for n in range(41, 0, -1)
]
WANTED = [post for post in POSTS if "백신" in post.text and 10 <= post.id <= 31]


def select(name, **options):
    listed = "".join(
        f'<option value="{value}">{label}</option>' for value, label in options.items()
    )
    return f'<select name="{name}">{listed}</select>'


def form(inside="", action="/board/list.do", method="get", board=True):
    hidden = '<input type="hidden" name="bbsId" value="town">' * board
    return f'<form action="{action}" method="{method}">{hidden}{inside}{BOX}</form>'


def anywhere(word, post, fields):
    where = {"title": post.title, "text": post.text}
    return word in where.get(fields.get("in"), f"{post.title} {post.text}")


def sitemap(posts, dated=True, others=""):
    entries = (
        f"<url><loc>{{origin}}{post.path.replace('&', '&amp;')}</loc>"
        + f"<lastmod>{post.day}</lastmod>" * dated
        + "</url>"
        for post in posts
    )
    return f'<?xml version="1.0"?><urlset>{"".join(entries)}{others}</urlset>'


def feed(posts):
    items = (
        f"<item><title>{post.title}</title><link>{{origin}}{post.path.replace('&', '&amp;')}</link>"
        f"<pubDate>{post.day}</pubDate></item>"
        for post in posts
    )
    return f'<?xml version="1.0"?><rss><channel>{"".join(items)}</channel></rss>'


@dataclass
class Town:
    forms: str = ""
    head: str = ""
    matches: Callable = anywhere
    date_format: str = "%Y-%m-%d"
    encoding: str = "utf-8"
    size: int = 8
    page_field: str = "page"
    has_pager: bool = True
    shows_total: bool = True
    below: str = ""
    files: dict = field(default_factory=dict)
    closed: str = "\0"
    """The start of the addresses that robots.txt closes."""

    def __call__(self, asked):
        fields = asked.fields(self.encoding)
        if asked.path in self.files:
            return self.files[asked.path].replace("{origin}", f"http://{asked.headers['Host']}")
        if asked.path == "/board/view.do":
            return self._encoded(next(p.html for p in POSTS if str(p.id) == fields["no"]))
        if asked.path in ("/", "/board/list.do", "/search"):
            return self._encoded(self.listing(asked.path, fields))
        return None

    def _encoded(self, html):
        return Answer(
            html.encode(self.encoding), content_type=f"text/html; charset={self.encoding}"
        )

    def listing(self, path, fields):
        found = [
            post
            for post in POSTS
            if not fields.get("word") or self.matches(fields["word"], post, fields)
            if fields.get("sdate", "") <= post.day.strftime(self.date_format)
            if post.day.strftime(self.date_format) <= (fields.get("edate") or "9")
        ]
        number = int(fields.get(self.page_field) or 1)
        rows = "".join(
            f'<tr><td>{len(found) - found.index(post)}</td><td><a href="{post.path}">{post.title}'
            f"</a></td><td>주민</td><td>{post.day}</td></tr>"
            for post in found[(number - 1) * self.size :][: self.size]
        )
        numbers = range(1, 1 + self.has_pager * -(-len(found) // self.size))
        turned = (urlencode(fields | {self.page_field: n}, encoding=self.encoding) for n in numbers)
        pager = " ".join(f'<a href="{path}?{each}">{n}</a>' for n, each in enumerate(turned, 1))
        return (
            f"<html><head><title>동네</title>{self.head}</head><body>{self.forms}"
            + f"<p>총 {len(found)}건</p>" * self.shows_total
            + "<table><tr><th>번호</th><th>제목</th><th>작성자</th><th>작성일</th></tr>"
            f"<tbody>{rows or '<tr><td>검색 결과가 없습니다.</td></tr>'}</tbody></table>"
            f'<div class="paging">{pager}</div>{self.below}</body></html>'
        )


class Finding:
    """Chooses a route in this process. `asked` has each request's address and body."""

    def __init__(self, town, path=BOARD, spec=SPEC, only=None):
        self._town, self.asked = town, []
        self.choice = asyncio.run(self._choose(ORIGIN + path, spec, only))
        self.route = self.choice.route
        self.faults = [each.params["cause"].code for each in self.choice.passed_over]

    async def _choose(self, url, spec, only):
        start = Start(url, page_shape(await self.fetch(None, Link(url))), dt.UTC)
        posts = TrialPosts(lambda link: self.fetch(None, link))
        finder = RouteFinder(start, spec, lambda _: self, lambda each: each, posts, only)
        return await finder.choose()

    async def fetch(self, task, link):
        parts = urlsplit(link.url)
        if parts.path.startswith(self._town.closed):
            raise RefusedError(Reason("robots_disallowed"))
        self.asked.append(f"{link.url} {link.body.decode()}".strip())
        target = f"{parts.path}?{parts.query}"
        answer = self._town(Asked(link.method, target, {"Host": parts.netloc}, link.body, 0))
        answer = (
            answer if isinstance(answer, Answer) else Answer(answer or "", 200 if answer else 404)
        )
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        page = Page(link.url, body, answer.content_type, dt.datetime.now(dt.UTC), answer.status)
        check_page(page, link)
        return page

    async def expand(self, task, page):
        return page, plain_anchors(page)
