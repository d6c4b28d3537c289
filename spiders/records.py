"""Collect records with a wrapper, from the pages of a list or from those it links to."""

from collections import Counter
from collections.abc import Iterable

from spiders.base import JobSpider
from wcproject.crawling import arguments
from wcproject.errors import InputError
from wcproject.lists.addresses import ListAddress, names_a_page
from wcproject.lists.items import LinkIndex
from wcproject.lists.pager import declared_next
from wcproject.lists.period import Period
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest, site_of, typed_url
from wcproject.reasons import Reason
from wcproject.store.values import Document, Note, Outcome, Result, Role, Task
from wcproject.wrappers.records import Extraction

_MOST_REPEATS = 3


class RecordsArguments(arguments.Arguments):
    wrapper: str
    """A wrapper's file, or its name."""
    url: arguments.Addresses = ()
    """The pages to start from; by default the wrapper's own."""
    follow: str = ""
    """A regular expression for the addresses of further links to follow."""
    paging: bool = True
    """Whether to follow the links to a list's other pages."""
    date_field: str = ""
    """The field that the period applies to. By default, the one that holds dates."""


class RecordsSpider(JobSpider):
    name = "records"
    compares_pages = False  # The wrapper tells whether a page has records.
    Arguments = RecordsArguments
    arguments: RecordsArguments

    def prepare(self) -> None:
        from wcproject.wrappers.expressions import Expression
        from wcproject.wrappers.library import Library
        from wcproject.wrappers.storage import to_xml

        self._wrapper = Library.from_settings(self.settings).find(self.arguments.wrapper)
        self._starts = self.arguments.url or tuple(filter(None, [self._wrapper.url]))
        if not self._starts:
            raise InputError("the wrapper names no page; give one with -a url=URL")
        if self.arguments.date_field:
            self._wrapper.check_fields([self.arguments.date_field], "date_field")
        self._follow = Expression(self.arguments.follow) if self.arguments.follow else None
        self._unsaved = to_xml(self._wrapper)
        self._seen: Counter[str] = Counter()

    def seeds(self) -> Iterable[Task]:
        return [Task(Link(typed_url(url))) for url in self._starts]

    async def visit(self, task: Task, page: Page) -> Result:
        if not page.is_text:
            return Result(task).end(Outcome.FILTERED, Reason("file_not_page"))
        if self._unsaved:  # An export needs the wrapper's key and mapping.
            self.run.store.jobs.set_state(self.run.job, "wrapper", self._unsaved)
            self._unsaved = ""
        wrapper = self._wrapper
        extraction = wrapper.apply(page)
        # A detail wrapper may be started on a record's own page, or on a list of such pages.
        sparse = 2 * len(extraction.missing) >= len(wrapper.names)
        is_index = wrapper.is_detail and (task.role == Role.LIST or (sparse and not task.depth))
        is_list = is_index or not wrapper.is_detail
        if is_list and self.arguments.paging:
            shown, page = page, await self.fetcher.expand(task, page)
            extraction = extraction if page is shown else wrapper.apply(page)
        result = Result(task, page)
        content = digest(repr((site_of(page.url), [r.fields for r in extraction.records])).encode())
        # Some sites answer every page number past the end with the last page, and a new link.
        self._seen.update([content] if extraction.records and not wrapper.is_detail else [])
        is_end = self._seen[content] > _MOST_REPEATS
        paging = is_list and self.arguments.paging and (is_index or extraction.fitted)
        if (paging or self._follow or is_index) and not is_end:
            edition = task.data.get("edition", content)
            result.found = await self._onward(task, page, edition, paging=paging, every=is_index)
        if result.found and (is_index or not extraction.fitted):
            return result.end(Outcome.READ)
        return self._conclude(result, page, extraction)

    def _conclude(self, result: Result, page: Page, extraction: Extraction) -> Result:
        from wcproject.wrappers.periods import in_period

        if not extraction.fitted:
            return result.end(Outcome.EMPTY, Reason("no_record"))
        if not extraction.records:
            return result.end(Outcome.FILTERED, Reason("no_matching_record"))
        result.notes = [
            Note("field_not_found", Reason("field_not_found", name=name), gap=True)
            for name in extraction.missing
        ]
        records, day, given = extraction.records, None, self.arguments
        if period := Period(given.since, given.until):
            records, day, rivals = in_period(records, page, period, given.zone, given.date_field)
            if not records:
                return result.end(Outcome.OUT_OF_PERIOD, Reason("listed_outside_period"))
            if rivals:
                reason = Reason("rival_date_fields", names=", ".join(rivals))
                result.notes.append(Note("undated_records", reason, gap=True))
            elif not day:
                result.notes.append(Note("undated_records", Reason("undated_records"), gap=True))
        fields = [record.fields for record in records]
        result.document = Document(records=fields, published=str(day or ""))
        return result

    async def _onward(
        self, task: Task, page: Page, edition: str, *, paging: bool, every: bool
    ) -> list[Task]:
        """The other pages of the list, and the links that match, or else `every` link."""
        takes_all = bool(self._follow or every)
        anchors = await self.fetcher.anchors(task, page, lambda item: takes_all or item.turns)
        site, index = site_of(page.url), LinkIndex(ListAddress(task.link), anchors)
        pages, others = [], []
        for anchor in (each for each in anchors if site_of(each.link.url) == site):
            link, item = anchor.link, index.item(anchor.node)
            turns = item.is_pager or (item.is_more and item.advance > 0)
            if paging and turns:
                pages.append(link)
            elif self._follow:
                others += [link] if self._follow.search(link.url) else []
            elif every and not (turns or item.in_landmark):
                others.append(link)
        if paging and not pages and (declared := declared_next(page)):
            pages = [declared.link] if names_a_page(declared.link) else []
        found = [self._page_task(link, edition) for link in pages]
        return found + [Task(link, priority=1.0) for link in others]

    def _page_task(self, link: Link, edition: str) -> Task:
        if self._wrapper.is_detail:
            return Task(link, Role.LIST)
        # Once a list's first page has changed, a later run must read the others again.
        return Task(link, data={"edition": edition}, key=f"{link.key} {edition}")
