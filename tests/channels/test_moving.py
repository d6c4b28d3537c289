"""Searches that move, fail and mislead, run in this process. Is "no gap" true, and a gap needed?"""

import datetime as dt
import json
import random
from dataclasses import dataclass, field

import pytest

from tests.channels.newsroom import QUERY
from tests.channels.scheduler import SearchRun
from wcproject.channels.search_spec import SearchSpec

PAGED = "/search?q={keyword}&page={page}"
LINKED = "/search?q={keyword}"
OFFSET = "/search?q={keyword}&start={offset}"
ALWAYS = SearchSpec(("철도",))
FRAME = (
    "<html><body><nav><a href='/'>첫 화면</a></nav><h2>통합검색</h2>{}<p>새벽신문</p></body></html>"
)
ODD_PAGES = [
    FRAME.format("<div><b>앗, 길을 잃었어요</b> 담당자가 살펴보고 있어요</div>"),
    FRAME.format("<div><input value='철도'><p>Subscribers see the rest.</p></div>"),
    "<html><body>ORA-00020: maximum number of processes exceeded</body></html>",
]


def day(post):
    return dt.date(2021, 1, 1) + dt.timedelta(min(post, 2000) // 3)


@dataclass
class Site:
    """A search over `posts`, which are ids. `event` is called first, and may give the answer."""

    posts: list
    size: int = 10
    total: str = ""
    pager: bool = False
    end: str = "<p>일치하는 결과가 없습니다</p>"
    """What stands in place of the rows; or "last", "first" or a status."""
    first_page: int = 1
    pinned: tuple = ()
    ties: int = 0
    chance: random.Random | None = None
    event: object = None
    asked: list = field(default_factory=list)

    def __post_init__(self):
        self.lasting, self.claimed = set(self.posts), len(self.posts)

    def arrive(self, many=1):
        newest = max(999, *self.posts, *self.lasting) + len(self.asked) * 50
        self.posts[:0] = range(newest + many, newest, -1)

    def delete(self, place):
        self.lasting.discard(self.posts.pop(place))

    def __call__(self, fields):
        page = int(fields.get("page", self.first_page)) - self.first_page + 1
        page = max(int(fields.get("start", 0)) // self.size + 1, page)
        self.asked.append(page)
        answer = self.event and fields["q"] == "철도" and self.event(self, page)
        if isinstance(answer, str | int) and answer is not False:
            return answer
        since, until = fields.get("from", "0"), fields.get("to", "9")
        found = [p for p in self.posts if since <= f"{day(p):%Y%m%d}" <= until]
        if self.ties:
            pick = self.chance or random.Random(page)
            found.sort(key=lambda post: (-(post // self.ties), pick.random()))
        return self.page(found * (fields["q"] == "철도"), page, fields)

    def page(self, found, page, fields):
        start = int(fields.get("start") or (page - 1) * self.size)
        last = (len(found) - 1) // self.size + 1
        if found and start >= len(found):
            if self.end.isdigit():
                return int(self.end)
            start = {"last": (last - 1) * self.size, "first": 0}.get(self.end, start)
        if not (shown := found[start : start + self.size]):
            return FRAME.format(self.end if "<" in self.end else Site.end)
        rows = "".join(
            f"<li><a href='/news/{p}'>철도 노선을 둘러싼 {p}번째 이야기</a> <i>{day(p)}</i></li>"
            for p in (*self.pinned, *shown)
        )
        count = {"true": len(found), "stale": self.claimed, "low": 10}.get(self.total)
        links = "".join(
            f"<a href='/search?q=철도&page={n + self.first_page - 1}'>{n}</a> "
            for n in range(1, last + 1)
            if self.pager and n != page
        )
        said = f"<p>총 {count}건</p>" if count else ""
        return FRAME.format(f"{said}<div class='results'><ul>{rows}</ul></div><div>{links}</div>")


class Crawl(SearchRun):
    def __init__(self, site, query=PAGED, spec=ALWAYS, resumes=False, **keys):
        self.site = site
        super().__init__(site, query, spec, resumes, **keys)

    @property
    def account(self):
        """The posts that were missed although they were there throughout, and the gaps."""
        return sorted(self.site.lasting - self.ids), self.gaps


WHOLE = ([], [])


def posts(many):
    return list(range(many, 0, -1))


def on_page(number, act, times=1):
    left = iter(range(times))
    return lambda site, page: page == number and next(left, None) is not None and act(site)


MOVES = {
    "deleted above": lambda site: site.delete(12),
    "deleted below": lambda site: site.delete(-1),
    "a page deleted": lambda site: [site.delete(0) for _ in range(10)],
    "one new": lambda site: site.arrive(),
    "a page of new": lambda site: site.arrive(10),
    "pages of new": lambda site: site.arrive(35),
    "brought up": lambda site: site.posts.insert(0, site.posts.pop(33)),
}


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize(
    ("query", "shows"),
    [(PAGED, {"end": "last"}), (OFFSET, {"total": "true"}), (LINKED, {"pager": True})],
)
def test_a_list_that_moves_between_two_runs_loses_nothing(query, shows, move):
    site = Site(posts(43), event=on_page(3, MOVES[move]), **shows)
    assert Crawl(site, query, resumes=True).account == WHOLE


def test_a_deletion_between_a_failure_and_its_retry_is_noticed():
    site = Site(posts(43), event=on_page(3, lambda site: site.delete(0) or 503))
    assert Crawl(site).account == WHOLE


def test_a_total_that_holds_spares_the_second_reading():
    site = Site(posts(43), total="true", pager=True)
    assert Crawl(site).account == WHOLE
    assert site.asked == [1, 2, 3, 4, 5, 6]


def test_ties_are_read_again_split_by_period_or_reported():
    assert Crawl(Site(posts(47), ties=4, chance=random.Random(3))).account == WHOLE
    spec = SearchSpec(("철도",), day(1), day(47))
    assert Crawl(Site(posts(47), ties=13), QUERY, spec).account == WHOLE
    missed, gaps = Crawl(Site(posts(47), ties=13)).account
    assert missed
    assert gaps == ["list_unstable"]


@pytest.mark.parametrize("answer", [*ODD_PAGES, "", FRAME.format(Site.end), 404, 400])
@pytest.mark.parametrize("number", [2, 4])
def test_a_page_that_fails_once_is_read_again(number, answer):
    assert Crawl(Site(posts(43), event=on_page(number, lambda _: answer))).account == WHOLE


@pytest.mark.parametrize("answer", [*ODD_PAGES, "", FRAME.format(Site.end), 404, 502])
def test_a_page_that_always_fails_is_a_gap_and_the_later_ones_are_read(answer):
    missed, gaps = Crawl(Site(posts(43), event=on_page(2, lambda _: answer, 99))).account
    assert missed == list(range(24, 34))
    assert gaps


@pytest.mark.parametrize("answer", ODD_PAGES)
@pytest.mark.parametrize(("number", "size"), [(1, 10), (2, 12), (3, 10), (5, 10)])
def test_a_wall_in_unknown_words_is_a_gap(number, size, answer):
    site = Site(posts(43), size, event=lambda _, page: page >= number and answer)
    assert Crawl(site).gaps == ["unreadable_result_page"]


@pytest.mark.parametrize(
    "end", ["<ul></ul>", "<p>텅 비었네요!</p>", "<p>마지막 페이지입니다</p>", "404", "400", "first"]
)
def test_a_full_last_page_ends_the_list_however_the_site_says_so(end):
    assert Crawl(Site(posts(36), size=12, end=end)).account == WHOLE


@pytest.mark.parametrize("answer", [*ODD_PAGES, "", FRAME.format(Site.end)])
def test_a_first_page_that_fails_once_is_read_again(answer):
    assert Crawl(Site(posts(13), event=on_page(1, lambda _: answer))).account == WHOLE


def test_a_spent_quota_is_no_end(monkeypatch):
    monkeypatch.setenv("KEY", "a-long-secret")
    site = Site(posts(43), event=lambda site, _: len(site.asked) > 2 and 400)
    done = Crawl(site, PAGED + "&key={env:KEY}")
    assert done.gaps == ["result_page_not_read"]
    assert "page 3: HTTP 400" in done.failures[0]


@pytest.mark.parametrize("shows", [{}, {"total": "true"}, {"total": "true", "pager": True}])
@pytest.mark.parametrize("many", [7, 27])
def test_pages_counted_from_zero_are_all_read(many, shows):
    assert Crawl(Site(posts(many), first_page=0, **shows)).account == WHOLE


def test_a_first_page_that_is_empty_twice_does_not_pass_for_counting_from_zero():
    empty = FRAME.format(Site.end)
    site = Site(posts(27), event=lambda site, _: len(site.asked) <= 2 and empty)
    assert Crawl(site).account == WHOLE


def test_an_unmarked_notice_does_not_push_the_offset_past_a_row():
    assert Crawl(Site(posts(33), pinned=(500,)), OFFSET).account == WHOLE


class Blocks(Site):
    """Searches 25 posts at a time, and finds none among the first 25 or the third."""

    label = ""

    def __call__(self, fields):
        block, page = int(fields.get("seg", 0)), int(fields.get("page", 1))
        found = [self.posts[:0], self.posts[:23], [], self.posts[23:]][block]
        html = self.page(found * (fields["q"] == "철도"), page, fields)
        onward = f"<a class='next' href='/search?q=철도&seg={block + 1}&page=1'>{self.label}</a>"
        html = html.replace("철도&page", f"철도&seg={block}&page")
        return html.replace("<p>새벽", onward * (block < 3) + "<p>새벽")


@pytest.mark.parametrize("query", [PAGED, LINKED])
@pytest.mark.parametrize("label", ["계속 검색", "Search older posts", "그 앞도 훑기"])
def test_a_search_is_followed_through_its_blocks(label, query):
    site = Blocks(posts(37), total="true", pager=True)
    site.label = label
    done = Crawl(site, query)
    assert (done.ids, done.notes) == (site.lasting, [])


def cursor_api(pages):
    def answer(fields):
        at = int(fields.get("after", "c0")[1:])
        rows, is_last = pages(at)
        data = {"items": [{"url": f"/news/{n}"} for n in rows]} if rows is not None else {}
        return json.dumps(data | ({} if is_last else {"more": f"c{at + 1}"}))

    return Crawl(answer, "/api?q={keyword}&after={cursor}", results="items", next="more")


def test_a_cursor_is_followed_past_empty_pages():
    pages = [[], [1, 2], None, [], [3], []]
    done = cursor_api(lambda at: (pages[at], at == 5))
    assert (done.ids, done.notes) == ({1, 2, 3}, [])


@pytest.mark.parametrize("blank", ["", "\n", "<html><body></body></html>", 204])
@pytest.mark.parametrize("rows", [1, 10])
def test_a_blank_answer_to_a_cursor_is_a_gap_unless_its_status_says_no_content(blank, rows):
    first = json.dumps({"items": [{"url": f"/news/{n}"} for n in range(rows)], "more": "c1"})
    query = "/api?q={keyword}&after={cursor}"
    done = Crawl(lambda fields: blank if "after" in fields else first, query, next="more")
    assert (len(done.ids), done.gaps) == (rows, [] if blank == 204 else ["unreadable_result_page"])


def test_empty_pages_without_end_are_a_gap():
    assert cursor_api(lambda at: ([] if at else [1], False)).gaps == ["possibly_cut_short"]


@pytest.mark.parametrize("end", [Site.end, "last", "first", "404"])
@pytest.mark.parametrize("first", [3, 700])
def test_a_dated_list_is_read_only_around_the_period(first, end):
    site = Site(posts(1803), total="true", end=end, pinned=(5,))
    done = Crawl(site, spec=SearchSpec(("철도",), day(first), day(first + 12)))
    wanted = {post for post in site.posts if day(first) <= day(post) <= day(first + 12)}
    assert wanted <= done.ids
    assert len(done.ids - wanted) <= 7  # The notice, and a day on each side for other time zones.
    assert not done.gaps
    assert len(site.asked) < 40


def test_rows_of_a_list_in_another_order_are_all_fetched():
    site = Site(random.Random(1).sample(posts(300), 43))
    assert Crawl(site, spec=SearchSpec(("철도",), day(100), day(120))).account == WHOLE


def simulated(seed, healthy):
    chance = random.Random(seed)
    pick = chance.choice
    churn, failing = pick([0, 0.05, 0.2]), 0 if healthy else pick([0, 0.1])
    broken = 0 if healthy else pick([0, 0, 2, 3])
    wrong = pick([*ODD_PAGES, 502])

    def event(site, page):
        if chance.random() < churn:
            site.arrive(pick([1, 1, 3])) if pick([0, 1]) else site.delete(chance.randrange(5))
        if page == broken:
            return wrong
        return chance.random() < failing and pick(
            [*ODD_PAGES, "", 404, 503, FRAME.format(Site.end)]
        )

    query = pick([PAGED, PAGED, OFFSET, LINKED])
    site = Site(
        posts(chance.randrange(12, 49)),
        size=pick([10, 10, 12, 15]),
        total=pick(["", "true"] if healthy else ["", "true", "stale", "low"]),
        pager=query == LINKED or (query == PAGED and pick([True, False])),
        end=pick([Site.end, "<ul></ul>", "last", "first", "404"]),
        first_page=pick([1, 1, 1, 0]),
        pinned=pick([(), (), (500,)]),
        ties=0 if healthy or churn else pick([0, 3, 13]),
        chance=pick([None, chance]),
        event=event,
    )
    return Crawl(site, query)


def test_random_sites_lose_no_post_without_a_gap():
    accounts = {seed: simulated(seed, healthy=False).account for seed in range(25)}
    assert [seed for seed, (missed, gaps) in accounts.items() if missed and not gaps] == []


def test_random_healthy_sites_have_no_gap():
    accounts = {seed: simulated(seed, healthy=True).account for seed in range(15)}
    assert [seed for seed, account in accounts.items() if account != WHOLE] == []


@pytest.mark.parametrize("end", ["404", "<div class='grid'></div><p>Tyhjää täynnä</p>"])
def test_a_next_after_every_full_page_promises_nothing(end):
    class Endless(Site):
        def page(self, found, page, fields):
            shown = super().page(found, page, fields)
            onward = f"<a href='/search?q=철도&page={page + 1}'>다음</a></body>"
            return shown.replace("</body>", onward) if "<li>" in str(shown) else shown

    site = Endless(posts(24), size=12, total="true" * (end == "404"), end=end)
    assert Crawl(site, LINKED if end == "404" else PAGED).account == WHOLE


def test_a_numbered_last_page_that_says_none_is_a_gap():
    none = FRAME.format(Site.end)
    site = Site(posts(25), pager=True, event=lambda _, page: page == 3 and none)
    missed, gaps = Crawl(site).account
    assert missed == [1, 2, 3, 4, 5]
    assert gaps


def test_a_search_with_a_row_for_each_reply():
    rows = [*posts(30)[:10], *[13] * 20, 7, 13, 13, 13, 25, 4]
    assert Crawl(Site(rows, pager=True)).account == WHOLE
