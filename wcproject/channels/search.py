"""Run one channel's search: make its requests, and turn result pages into tasks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from wcproject.channels import archives, paths
from wcproject.channels.cap_probe import CapProbe
from wcproject.channels.caps import Caps
from wcproject.channels.list_end import ListEnd
from wcproject.channels.page_reader import ListFetcher, PageReader
from wcproject.channels.paging import Paging
from wcproject.channels.parsing import parse_data
from wcproject.channels.period_pages import PeriodPages, days_to_json, is_in_order
from wcproject.channels.position import Position
from wcproject.channels.queries import Queries
from wcproject.channels.refusals import explain_refusal, names_another_cause, speaks_of_paging
from wcproject.channels.requests import Requests, read_secrets
from wcproject.channels.results import Hit, ResultPage
from wcproject.channels.schema import Channel
from wcproject.channels.search_spec import SearchSpec
from wcproject.errors import BlockedError, FetchError, RefusedError
from wcproject.lists.ahead import NOTHING_AHEAD, Ahead
from wcproject.lists.history import History
from wcproject.pages.links import Link, link_to_json
from wcproject.pages.page import Page
from wcproject.pages.site_queries import SiteQuery
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Document, Note, Outcome, Result, Role, Task

_LEGACY_CHARSETS = ("cp949", "gb18030", "cp932", "euc_jp")
_PASSING_FAULTS = ("site_busy", "no_sign_of_the_end")
_HITS_ELSEWHERE = ("hits_without_links", "hits_not_listed")
_RETRIES = 3
_MAX_SITEMAP_DEPTH = 4
_DESCRIPTION = ("title", "published", "author", "outlet")


def _not_in_archive(what: Reason | str) -> Note:
    return Note("not_covered", Reason("about", subject=what, cause=Reason("archive_empty")), True)


class Search:
    def __init__(
        self, channel: Channel, spec: SearchSpec, fetcher: ListFetcher, pause: float
    ) -> None:
        """`pause` is the first wait, in seconds, before a doubtful page is asked for again."""
        self.channel, self.spec = channel, spec
        self.window = spec.window(channel)
        self._sent = spec.site_queries(channel)
        self.requests = Requests(channel, read_secrets(channel))
        self._queries = queries = Queries(self.requests, spec, self.window)
        self._reader = PageReader(queries, fetcher)
        self._caps = Caps(queries)
        self._paging = Paging(queries, self._caps, History(fetcher.state))
        self._end = ListEnd(queries, self._reader)
        self._period = PeriodPages(queries, self._reader)
        self._cap_probe = CapProbe(channel, queries, self._reader.read)
        self._filters_here = "keyword" not in channel.placeholders
        self._fetcher, self._pause = fetcher, pause
        self.latest = ResultPage()
        """What the latest result page said."""

    def keep_to_the_first_page(self) -> None:
        """Do not ask for page 0 as well, as a check is to make one request."""
        self._end.tries_page_zero = False

    def remarks(self) -> Iterator[Note]:
        """Yield the notes that hold whatever is found."""
        today = self.window.last.date()
        if self.spec.until and self.spec.until > today:
            yield Note("period", Reason("period_past_today", day=today))
        for keyword in self.spec.keywords:
            sent = [each for each, qs in self._sent.items() if keyword in (q.keyword for q in qs)]
            if sent and sent != [keyword]:
                yield Note("query", Reason("query_divided", keyword=keyword, sent=", ".join(sent)))
        yield from self.spec.remarks()
        if self.channel.caveat:
            yield Note("limit_of_the_source", self.channel.caveat, gap=self.channel.caveat_is_gap)

    def seeds(self) -> Iterator[Task]:
        step = self.channel.date_step
        for keyword in ("",) if self._filters_here else self._sent:
            windows = self.window.units(step) if step else (self.window,)
            for window, variant in product(windows, self.channel.variants or ("",)):
                position = Position(keyword, window.isoformat(), variant=variant)
                if self.channel.lookup_url:
                    position = replace(position, number=0)
                    yield self._queries.task(position, self.requests.lookup(position))
                else:
                    yield self._queries.task(position)

    def outgoing(self, task: Task) -> Link | Result:
        """The request to send, or the result of a task that needs none."""
        if task.role == Role.LIST:
            return self.requests.outgoing(task.link, Position.of(task), is_list=True)
        data = task.data
        dates = data.get("dated", ""), data.get("changed", "")
        if self.spec.excludes(*dates, self.channel.zone) or self._period.excludes(data.get("days")):
            return Result(task).end(Outcome.OUT_OF_PERIOD, Reason("listed_outside_period"))
        if "text" in data:
            described = {name: data.get(name, "") for name in (*_DESCRIPTION, "text")}
            return Result(task, document=Document(url=task.link.url, **described))
        sent = SiteQuery.loads(next(iter(task.keywords), "")).sent
        position = Position(sent, self.window.isoformat())
        return self.requests.outgoing(task.link, position, is_list=False)

    def ahead(self, task: Task) -> Ahead | None:
        return self._queries.ahead(Position.of(task)) if task.role == Role.LIST else NOTHING_AHEAD

    def article(self, task: Task, page: Page) -> Result:
        """Return an article's result. A time that the source states overrides the page's."""
        dated = task.data.get("dated", "")
        return Result(task, page, document=Document(published=dated) if "T" in dated else None)

    async def read(self, task: Task, page: Page) -> Result:
        """Return a result page's new tasks and next page, or the reason why it has neither."""
        position, result = Position.of(task), Result(task, outcome=Outcome.READ)
        if position.in_doubt:
            is_cap = await self._cap_probe.is_cap(position)
            return self._caps.note_probed(result, position, is_cap=is_cap)
        if position.number == 0:
            return self._looked_up(result, position, self.requests.concealed(page))
        if position.status:
            return await self._after_status(result, position, page)
        results = self._end.sent_away(position, task.link, page)
        results = results or await self._reader.parse(task, page)
        if not results.hits and (onward := self._paging.past_empty_page(position, results)):
            result.found.append(onward)
            return result
        fault = NO_REASON
        if not results.hits:
            results, fault = await self._end.judge(task, results)
        may_be_second = not fault or fault.code in _HITS_ELSEWHERE
        if may_be_second and await self._end.counts_from_zero(position, results):
            result.found.append(self._queries.task(replace(position, from_zero=True)))
            return result
        self.latest = results
        if results.hits:
            return await self._with_hits(result, position, results)
        if fault.code != "silent_throttling" and self._may_need_charset(page.encoding, position):
            result.found.append(self._queries.task(replace(position, encoding=page.encoding)))
            return result
        if not fault and self._expects_more(position) and task.attempts < _RETRIES - 1:
            return self._postponed(result)
        return self._without_hits(result, position, results, fault)

    async def _after_status(self, result: Result, position: Position, first: Page) -> Result:
        """Settle an error status that may have been the end, given the list's `first` page anew."""
        control = await self._reader.parse(self._queries.task(position.at_first_page()), first)
        end = replace(position, status=0)
        if (results := await self._reader.read_at(end)) and results.hits:
            return await self._with_hits(result, end, results)
        fault = await self._end.fault_of_status(position, control)
        return self._without_hits(result, end, ResultPage(says_none=True), fault)

    async def _with_hits(self, result: Result, position: Position, results: ResultPage) -> Result:
        if results.for_any_keyword:
            if position.number == 1 and result.task.attempts < _RETRIES:
                return self._postponed(result)  # The links may be those beside a notice.
            detail = Reason("keyword_ignored")
            result.notes.append(self._queries.note("keyword_ignored", position, detail))
        if position.number == 1:
            self._end.known_good = result.task
        place, trend = self._period.place_of(position, results)
        position = replace(position, trend=tuple(trend))
        self._add_hits(result, results, in_order=is_in_order(trend))
        if not position.followed:
            missing = archives.uncovered(self.channel, results.hits, position.window)
            result.notes += (_not_in_archive(window.label) for window in missing)
        if self._end.lacks_its_pager(position, results):
            return self._retry_or_give_up(result, Reason("pager_missing"))
        jump = await self._period.jump(position, results, place)
        return self._paging.queue_next(result, position, results, place, jump)

    def _without_hits(
        self, result: Result, end: Position, results: ResultPage, fault: Reason
    ) -> Result:
        if self.channel.archive and not (fault or end.seen):
            result.notes.append(_not_in_archive(result.task.link.url))
        return (
            self._retry_or_give_up(result, fault)
            if fault
            else self._paging.finish(result, end, results)
        )

    def _expects_more(self, position: Position) -> bool:
        """Whether the site's own total or pager says that this page should have had results."""
        at_a_cap = position.ceiling or self._caps.is_known_near(position)
        return position.is_promised and position.was_full and not at_a_cap

    def missed(self, result: Result, error: FetchError) -> Result:
        """Return the result of a result page that could not be fetched, with its notes."""
        position, read = Position.of(result.task), Result(result.task, outcome=Outcome.READ)
        if position.in_doubt:
            return self._caps.note_probed(read, position, is_cap=None)
        status = error.status if isinstance(error, StatusError) and not position.status else 0
        if position.is_promised and names_another_cause(error):
            status = 0
        if self._end.is_end(position, status):
            self.latest = ResultPage(says_none=True)
            return self._paging.finish(read, position, self.latest)
        # Short of its own total, an API refuses for its quota, unless a shorter period may help.
        is_refusal = (
            self._queries.is_paid and not self.channel.step and self._expects_more(position)
        )
        if self._end.may_be_end(position, status) and (not is_refusal or speaks_of_paging(error)):
            if self._expects_more(position) and result.task.attempts < _RETRIES - 1:
                return self._postponed(read)
            # The first page shows whether the site now answers so to everything.
            first = self._queries.task(position.at_first_page()).link
            read.found.append(self._queries.task(replace(position, status=status), first))
            return read
        if result.outcome == Outcome.WAITING:
            return result
        url = result.task.link.url
        if isinstance(error, StatusError) and error.status == 404 and url.endswith("/robots.txt"):
            usual = Link(url.replace("/robots.txt", "/sitemap.xml"))
            read.found.append(replace(self._queries.task(position, usual), key=""))
            return read
        detail = Reason("on_page", number=position.number, cause=error)
        note = self._queries.note("result_page_not_read", position, detail)
        if position.followed and position.number == 1 and not position.block:
            note = replace(note, text=Reason("about", subject=url, cause=error))
        result.notes.append(note)
        if refusal := explain_refusal(self.channel, error):
            self._fetcher.fail(refusal)
        elif position.status:
            self._fetcher.fail(Reason("try_later", cause=detail))
        elif not isinstance(error, BlockedError | RefusedError):
            result.found += self._paging.past_gap(position)
        return result

    def _add_hits(self, result: Result, results: ResultPage, *, in_order: bool) -> None:
        """Add a task for each new result, and each sitemap of an index that the period needs."""
        position = Position.of(result.task)
        for hit in position.fresh(results):
            day = archives.day_outside(self.channel, hit.link.url, self.window)
            if not hit.is_list:
                dated = replace(hit, published=day) if day else hit
                dated = dated if in_order else replace(dated, days=None)
                result.found.append(self._result_task(dated, position.keyword))
            elif not (day or self.spec.excludes("", hit.changed, self.channel.zone)):
                self._add_sitemap(result, position, hit.link)

    def _add_sitemap(self, result: Result, index: Position, link: Link) -> None:
        if index.nesting >= _MAX_SITEMAP_DEPTH:
            detail = Reason("sitemaps_too_deep", count=_MAX_SITEMAP_DEPTH)
            result.notes.append(self._queries.note("not_covered", index, detail))
            return
        inner = replace(index.restarted(), followed=True, start=link_to_json(link))
        task = self._queries.task(replace(inner, nesting=index.nesting + 1))
        result.found.append(replace(task, key=""))

    def _result_task(self, hit: Hit, keyword: str) -> Task:
        data = {name: getattr(hit, name) for name in (*_DESCRIPTION, "changed", "label")}
        day = "" if hit.is_day_doubted else str(hit.shown_day or "")
        data |= {"dated": hit.published, "published": hit.published or day}
        data = {name: value for name, value in data.items() if value} | hit.facts
        if hit.text is not None:
            data["text"] = hit.text
        if hit.days and not hit.published:
            data["days"] = days_to_json(hit.days)
        # A list that an earlier run began may have been sent something else.
        found_by = self._sent.get(keyword) or [SiteQuery(keyword, keyword)]
        keywords = tuple(each.dumps() for each in found_by if keyword)
        return Task(
            hit.link, keywords=keywords, data=data, key=hit.key, channel=self.channel.site_code
        )

    def _may_need_charset(self, encoding: str, position: Position) -> bool:
        """Whether a site that found nothing may read keywords in its pages' older charset."""
        is_open = "query_encoding" not in self.channel.model_fields_set and not position.encoding
        is_first = position.number == 1 and not position.layout
        return (
            is_open and is_first and encoding in _LEGACY_CHARSETS and not position.keyword.isascii()
        )

    def _postponed(self, result: Result) -> Result:
        return result.retry_after(self._pause * 2**result.task.attempts)

    def _retry_or_give_up(self, result: Result, cause: Reason) -> Result:
        """Ask for a page again that should have had results, and in the end note the gap."""
        position = Position.of(result.task)
        is_proven = position.number > 1 or position.reading > 1 or self._end.known_good
        may_pass = (is_proven and position.number > 0) or cause.code in _PASSING_FAULTS
        # A first page that is not understood is mostly the file's fault, but may be an error page.
        retries = _RETRIES if may_pass else cause.code in ("no_results_found", "empty_answer")
        if result.task.attempts < retries:
            return self._postponed(result)
        kind, reason = "throttled", cause
        if cause.code != "silent_throttling":
            kind, reason = "unreadable_result_page", Reason("unreadable_result_page", cause=cause)
            result.found += (onward := self._paging.past_gap(position))
        detail = Reason("from_page", number=position.number)
        if kind != "throttled" and onward:
            detail = Reason("on_page", number=position.number, cause=cause)
        result.notes.append(self._queries.note(kind, position, detail))
        self._fetcher.fail(Reason("try_later", cause=reason) if may_pass else reason)
        return result.end(Outcome.FAILED, reason)

    def _looked_up(self, result: Result, position: Position, page: Page) -> Result:
        data, first = parse_data(page), replace(position, number=1)
        if value := paths.first_text(page.tree.root if data is None else data, self.channel.lookup):
            result.found.append(self._queries.task(replace(first, lookup=value)))
            return result
        if paths.is_empty_list(data, self.channel.lookup):
            return self._paging.finish(result, first, ResultPage(says_none=True))
        return self._retry_or_give_up(result, Reason("lookup_empty"))
