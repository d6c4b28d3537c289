"""Run one channel's search: make its requests, and turn result pages into tasks."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from wcproject.channels import paths
from wcproject.channels.cap_probe import CapProbe
from wcproject.channels.hits import ResultParser
from wcproject.channels.paging import Paging
from wcproject.channels.parsing import parse_data, read_results, unpacked
from wcproject.channels.position import Position
from wcproject.channels.refusals import explain_refusal
from wcproject.channels.requests import Requests, read_secrets
from wcproject.channels.results import Hit, ResultPage
from wcproject.channels.schema import Channel
from wcproject.channels.search_spec import SearchSpec
from wcproject.errors import FetchError
from wcproject.lists.result_list import Hints
from wcproject.lists.row_links import candidates
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import Reason
from wcproject.store.values import Document, Note, Outcome, Result, Role, Task

_LEGACY = ("cp949", "gb18030", "cp932", "euc_jp")
_NO_SUCH_WORD = "zqxjvkwq"
_RETRIES = 3
_MAX_SITEMAP_DEPTH = 4
_DESCRIPTION = ("title", "published", "author", "outlet")


class ListFetcher(Protocol):
    """Fetches the result pages of a search."""

    async def fetch(self, task: Task, link: Link) -> Page:
        """Fetch a list on the side, or raise FetchError."""

    async def expand(self, task: Task, page: Page) -> tuple[Page, Sequence[Anchor]]:
        """Return the list with all its rows shown, and its links, script links included."""

    def fail(self, cause: Reason) -> None:
        """Record that the search could not do its work."""


class Search:
    def __init__(
        self, channel: Channel, spec: SearchSpec, fetcher: ListFetcher, pause: float
    ) -> None:
        """`pause` is the first wait, in seconds, before a doubtful page is asked for again."""
        self.channel, self.spec = channel, spec
        self.window = spec.window(channel)
        self.requests = Requests(channel, read_secrets(channel))
        self._paging = Paging(self.requests, spec, self.window)
        self._cap_probe = CapProbe(channel, self._paging, self._read_again)
        self._filters_here = "keyword" not in channel.placeholders
        self._fetcher, self._pause = fetcher, pause
        self._known_good: Task | None = None
        self.latest = ResultPage()
        """What the latest result page said."""

    def remarks(self) -> Iterator[Note]:
        """Yield the notes that hold whatever is found."""
        today = self.window.last.date()
        if self.spec.until and self.spec.until > today:
            yield Note("period", Reason("period_past_today", day=today))
        if self.channel.caveat:
            yield Note("limit_of_the_source", self.channel.caveat, gap=True)

    def seeds(self) -> Iterator[Task]:
        step = self.channel.date_step
        for keyword in ("",) if self._filters_here else self.spec.keywords:
            for window in self.window.units(step) if step else (self.window,):
                position = Position(keyword, window.isoformat())
                if self.channel.lookup_url:
                    position = replace(position, number=0)
                    yield self._paging.task(position, self.requests.lookup(position))
                else:
                    yield self._paging.task(position)

    def outgoing(self, task: Task) -> Link | Result:
        """The request to send, or the result of a task that needs none."""
        if task.role == Role.LIST:
            return self.requests.outgoing(task.link, Position.of(task), is_list=True)
        data = task.data
        if self.spec.excludes(data.get("dated", ""), data.get("changed", ""), self.channel.zone):
            return Result(task).end(Outcome.OUT_OF_PERIOD, Reason("listed_outside_period"))
        if "text" in data:
            described = {name: data.get(name, "") for name in (*_DESCRIPTION, "text")}
            return Result(task, document=Document(url=task.link.url, **described))
        position = Position(next(iter(task.keywords), ""), self.window.isoformat())
        return self.requests.outgoing(task.link, position, is_list=False)

    def article(self, task: Task, page: Page) -> Result:
        """Return an article's result. A time that the source states overrides the page's."""
        dated = task.data.get("dated", "")
        return Result(task, page, document=Document(published=dated) if "T" in dated else None)

    async def read(self, task: Task, page: Page) -> Result:
        """Return a result page's new tasks and next page, or the reason why it has neither."""
        position, result = Position.of(task), Result(task, outcome=Outcome.READ)
        if position.in_doubt:
            is_cap = await self._cap_probe.is_cap(position)
            return self._paging.settled(result, position, is_cap=is_cap)
        if position.number == 0:
            return self._looked_up(result, position, self._concealed(page))
        if self._paging.was_sent_away(position, task.link, page):
            return self._paging.ended(result, position)
        results = await self._parse(task, page)
        if self._known_good and self._is_doubtful(position, results):
            # It is believed if a page that had results still has them, and it is then still empty.
            control = await self._read_again(self._known_good)
            if control and not control.hits:
                return self._doubted(result, Reason("silent_throttling"), _RETRIES)
            results = await self._read_again(task) or results
        self.latest = results
        if results.hits:
            if position.number == 1:
                self._known_good = task
            if results.for_any_keyword:
                detail = Reason("keyword_ignored")
                result.notes.append(
                    self._paging.note("keyword_ignored", position, detail, gap=False)
                )
            self._paging.advanced(result, position, results)
            result.found += self._new_tasks(results, task)
            return result
        if self._may_expect(page.encoding, position):
            result.found.append(self._paging.task(replace(position, encoding=page.encoding)))
            return result
        if results.fault and not self._paging.was_last(position):
            passing = position.number > 1 or results.fault.code == "site_busy" or self._known_good
            return self._doubted(result, results.fault, _RETRIES if passing else 0)
        if self._paging.expects_more(position) and task.attempts < _RETRIES - 1:
            return self._postponed(result)
        return self._paging.ended(result, position, results)

    def missed(self, result: Result, error: FetchError) -> Result:
        """Return the result of a result page that could not be fetched, with its notes."""
        position, read = Position.of(result.task), Result(result.task, outcome=Outcome.READ)
        if position.in_doubt:
            return self._paging.settled(read, position, is_cap=None)
        if isinstance(error, StatusError) and self._paging.is_past_the_end(position, error.status):
            self.latest = ResultPage(says_none=True)
            return self._paging.ended(read, position, self.latest)
        if result.outcome == Outcome.WAITING:
            return result
        url = result.task.link.url
        if isinstance(error, StatusError) and error.status == 404 and url.endswith("/robots.txt"):
            usual = Link(url.replace("/robots.txt", "/sitemap.xml"))
            read.found.append(replace(self._paging.task(position, usual), key=""))
            return read
        detail = Reason("on_page", number=position.number, cause=error)
        note = self._paging.note("result_page_not_read", position, detail)
        if position.followed and position.number == 1:
            note = replace(note, text=Reason("about", subject=url, cause=error))
        result.notes.append(note)
        if refusal := explain_refusal(self.channel, error):
            self._fetcher.fail(refusal)
        return result

    async def _parse(self, task: Task, page: Page) -> ResultPage:
        position, page = Position.of(task), self._concealed(unpacked(page))
        if (data := parse_data(page)) is not None:
            return read_results(self._parser(task, page), data)
        page, anchors = await self._fetcher.expand(task, page)
        parser = self._parser(task, page)
        results = read_results(parser, None, anchors)
        if results.unsure and not position.layout:
            hints = await self._compared(parser, anchors, self._comparisons(position, results))
            if hints.constant is not None:
                return read_results(replace(parser, hints=hints), None, anchors)
        return results

    def _comparisons(self, position: Position, results: ResultPage) -> Iterator[Position]:
        """Pages that should have other results than this one, and the same boxes around them."""
        if self.channel.is_counted:
            yield position.after(results, self.channel.page_size)
        if position.keyword and not position.followed:
            yield replace(position, keyword=_NO_SUCH_WORD)

    async def _compared(
        self, parser: ResultParser, anchors: Sequence[Anchor], others: Iterable[Position]
    ) -> Hints:
        """What the first of `others` that differs from the page shows to be constant."""
        hints, own = parser.hints, Counter(link.key for link in candidates(anchors, parser.query))
        everything = {parser.query.identity(anchor.link).key for anchor in anchors}
        for other in others:
            task = self._paging.task(other)
            if (page := await self._fetch(task)) is None:
                continue
            _, links = await self._fetcher.expand(task, page)
            query = self.requests.query(task.link, other)
            keys = Counter(query.identity(anchor.link).key for anchor in links)
            if everything.isdisjoint(keys):  # An error page, which tells nothing.
                continue
            hints = replace(hints, constant=keys)
            if not own <= keys:
                break
            hints = replace(hints, for_any_keyword=other.keyword == _NO_SUCH_WORD)
        return hints

    def _new_tasks(self, results: ResultPage, task: Task) -> Iterator[Task]:
        """A task for each new result, and for each sitemap of an index that the period needs."""
        position = Position.of(task)
        for hit in position.fresh(results):
            if not hit.is_list:
                yield self._result_task(hit, position.keyword)
            elif task.depth < _MAX_SITEMAP_DEPTH and not self.spec.excludes(
                "", hit.changed, self.channel.zone
            ):
                inner = replace(position.restarted(position.window), followed=True)
                yield replace(self._paging.task(inner, hit.link), key="")

    def _result_task(self, hit: Hit, keyword: str) -> Task:
        data = {name: getattr(hit, name) for name in (*_DESCRIPTION, "changed", "label")}
        data |= {"dated": hit.published, "published": hit.published or str(hit.shown_day or "")}
        data = {name: value for name, value in data.items() if value}
        if hit.text is not None:
            data["text"] = hit.text
        keywords = (keyword,) if keyword else ()
        return Task(
            hit.link, keywords=keywords, data=data, key=hit.key, channel=self.channel.site_code
        )

    def _parser(self, task: Task, page: Page) -> ResultParser:
        at = Position.of(task)
        hints = Hints(at.keyword, layout=at.layout, passed_over=at.passed_over.split())
        return ResultParser(
            self.channel, page, self.requests.query(task.link, at), at.number, hints
        )

    def _concealed(self, page: Page) -> Page:
        if not self.requests.secrets:
            return page
        conceal = self.requests.conceal
        return replace(
            page,
            url=conceal(page.url),
            body=conceal(page.body.decode("latin-1")).encode("latin-1"),
            headers={name: conceal(value) for name, value in page.headers.items()},
        )

    async def _fetch(self, task: Task) -> Page | None:
        link = self.requests.outgoing(task.link, Position.of(task), is_list=True)
        try:
            return await self._fetcher.fetch(task, link)
        except FetchError:
            return None

    def _may_expect(self, encoding: str, position: Position) -> bool:
        """Whether a site that found nothing may read keywords in its pages' older charset."""
        is_open = "query_encoding" not in self.channel.model_fields_set and not position.encoding
        is_first = position.number == 1 and not position.layout
        return is_open and is_first and encoding in _LEGACY and not position.keyword.isascii()

    def _is_doubtful(self, position: Position, results: ResultPage) -> bool:
        """Whether a page without results may be a throttled site's way of saying no.

        An API with a key is not asked twice: it says when it throttles, and may charge by the call.
        """
        if results.hits or results.fault or results.kind == "sitemap" or self.requests.secrets:
            return False
        return position.number == 1 or self._paging.may_go_on(position)

    async def _read_again(self, task: Task) -> ResultPage | None:
        page = await self._fetch(task)
        return await self._parse(task, page) if page else None

    def _postponed(self, result: Result) -> Result:
        wait = dt.timedelta(seconds=self._pause * 2**result.task.attempts)
        result.retry_at = dt.datetime.now(dt.UTC) + wait
        return result.end(Outcome.WAITING, Reason("retrying"))

    def _doubted(self, result: Result, cause: Reason, retries: int) -> Result:
        if result.task.attempts < retries:
            return self._postponed(result)
        position = Position.of(result.task)
        kind, reason = "throttled", cause
        if cause.code != "silent_throttling":
            kind, reason = "unreadable_result_page", Reason("unreadable_result_page", cause=cause)
        detail = Reason("from_page", number=position.number)
        result.notes.append(self._paging.note(kind, position, detail))
        self._fetcher.fail(Reason("try_later", cause=reason) if retries else reason)
        return result.end(Outcome.FAILED, reason)

    def _looked_up(self, result: Result, position: Position, page: Page) -> Result:
        data, first = parse_data(page), replace(position, number=1)
        if value := paths.first_text(page.tree.root if data is None else data, self.channel.lookup):
            result.found.append(self._paging.task(replace(first, lookup=value)))
            return result
        if paths.is_empty_list(data, self.channel.lookup):
            return self._paging.ended(result, first, ResultPage(says_none=True))
        return self._doubted(result, Reason("lookup_empty"), 0)
