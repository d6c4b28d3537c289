"""Tell the end of a list from an error page, a login wall or a spent quota in its place.

A page without rows proves nothing by itself. The evidence is what the pages before it promised,
whether the page after it has rows, whether the first page still has its own, and how the site
words a search that finds nothing.
"""

from dataclasses import replace

from wcproject.channels.page_reader import NO_SUCH_WORD, PageReader
from wcproject.channels.position import Position
from wcproject.channels.queries import Queries
from wcproject.channels.results import ResultPage
from wcproject.lists.movement import NO_SUCH_PAGE
from wcproject.pages.keywords import terms
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import place_of
from wcproject.pagetypes.redirects import is_home
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Task

_PAST_THE_END = (400, *NO_SUCH_PAGE, 416, 422)
_NO_SIGN = Reason("no_sign_of_the_end")
_THROTTLED = Reason("silent_throttling")


class ListEnd:
    def __init__(self, queries: Queries, reader: PageReader) -> None:
        self._queries, self._reader, self._channel = queries, reader, queries.channel
        self._from_zero: bool | None = None
        self.tries_page_zero = not queries.is_paid
        self.known_good: Task | None = None
        """The latest first page that had results."""

    def is_end(self, position: Position, status: int) -> bool:
        """Whether an error status only means that there is no such page."""
        if status == self._channel.no_results_status and not (position.seen or position.snapshots):
            return True
        if status in NO_SUCH_PAGE and position.is_closed and position.is_counted_out:
            return True
        is_possible = self.may_be_end(position, status) or status == 500
        return is_possible and self._was_last(position) and (position.was_short or status == 500)

    def may_be_end(self, position: Position, status: int) -> bool:
        """Whether sites answer so for a page past the last. They do for a spent quota too."""
        if position.number <= 1:
            return False
        is_guess = self._queries.is_numbered(position)
        return status == self._channel.no_results_status or (is_guess and status in _PAST_THE_END)

    async def fault_of_status(self, position: Position, first: ResultPage) -> Reason:
        """Return why a status was not the end, if it was not. `first` is the first page, anew."""
        if not first.hits:
            return first.fault or _THROTTLED
        if await self._goes_on(position):
            return Reason("http_status", status=position.status)
        return NO_REASON

    def sent_away(self, position: Position, link: Link, page: Page) -> ResultPage | None:
        """Return an empty page for a redirect to one that is not this list at all."""
        if position.number <= 1 or place_of(page.url) == place_of(link.url):
            return None
        address = self._queries.requests.list_address(Link(page.url), position)
        in_path = any(s.encode("latin-1") in address.place for s in address.spellings)
        is_near = address.place.startswith(place_of(link.url)) or b"search" in address.place.lower()
        if address.keyword_fields or in_path or is_near or link.body:
            return None
        if is_home(page.url) and not position.is_promised:
            return ResultPage(says_none=True)
        return ResultPage(fault=Reason("sent_elsewhere")) if position.keyword else None

    def lacks_its_pager(self, position: Position, results: ResultPage) -> bool:
        """Whether a page has no pager at all, although the one before offered later pages."""
        has_none = results.last_offered is None and not (results.next_link or results.continuation)
        return has_none and position.followed and (position.offered or 0) > position.number

    async def counts_from_zero(self, position: Position, results: ResultPage) -> bool:
        """Whether what was asked for as the first page is the second."""
        channel = self._channel
        is_open = "page" in channel.placeholders and channel.first_page is None
        if not is_open or position.number != 1 or position.from_zero or position.followed:
            return False
        if self._from_zero is None:
            self._from_zero = results.counts_from_zero
        if self._from_zero is None and self.tries_page_zero:
            after = position.after(results, channel.page_size)
            if results.hits and after.total == after.seen:
                return False
            at_zero = replace(after.at_first_page(), from_zero=True)
            zero = await self._reader.read_at(at_zero)
            if not (zero and zero.hits):  # A passing fault must not cost the whole first page.
                zero = await self._reader.read_at(at_zero)
            if not results.hits:  # That settles nothing for the other queries.
                return bool(zero and zero.hits)
            if zero and (zero.hits or zero.says_none):
                self._from_zero = _has_other_rows(after, zero) and _may_precede(zero, results)
        return bool(self._from_zero)

    async def judge(self, task: Task, results: ResultPage) -> tuple[ResultPage, Reason]:
        """Return a page without rows, perhaps read anew, and why it is not the end if it is not."""
        position = Position.of(task)
        was_last = self._was_last(position)
        if was_last and (position.was_short or self._queries.is_paid):
            return results, NO_REASON
        if results.kind == "sitemap" or self._queries.is_paid:
            return results, results.fault
        if results.fault and not was_last:
            return results, results.fault
        control = None
        is_blank = results.kind == "HTML" and not results.says_none
        if not was_last and (position.number == 1 or position.may_go_on or is_blank):
            # It is believed if a page that had results still has them, and it is then still empty.
            first = self._queries.task(position.at_first_page()) if position.seen else None
            if asked := first or self.known_good:
                control = await self._reader.read(asked)
                if not (control and control.hits):
                    return results, _THROTTLED
            results = await self._reader.read(task) or results
            if results.hits or results.fault:
                return results, results.fault
        if position.snapshots and not position.seen and not results.continuation:
            return results, _THROTTLED  # An earlier reading found rows here.
        if await self._goes_on(position):
            return results, Reason("later_page_has_results")
        if was_last or results.kind != "HTML" or results.says_none:
            return results, NO_REASON
        is_empty = await self._is_empty_list(position, results, control)
        return results, NO_REASON if is_empty else _NO_SIGN

    def _was_last(self, position: Position) -> bool:
        """Whether the page before was the last, so that whatever this one shows is the end."""
        return self._queries.is_numbered(position) and position.is_closed

    async def _goes_on(self, position: Position) -> bool:
        """Whether the page after this one has new rows."""
        if not (position.seen and self._queries.is_numbered(position)):
            return False
        if position.is_closed and position.total:
            return False
        onward = position.after_empty(ResultPage(), self._channel.page_size)
        later = await self._reader.read_at(onward)
        return later is not None and _has_other_rows(position, later)

    async def _is_empty_list(
        self, position: Position, blank: ResultPage, control: ResultPage | None
    ) -> bool:
        """Whether a page that has no rows and no known words for that is the list's own page."""
        if position.is_offered and not blank.has_empty_list:
            return False
        is_wordless = not (blank.words or blank.has_empty_list)
        if is_wordless and position.seen and not self._queries.is_numbered(position):
            return False  # A crashed script sends the same, and no later page can be tried.
        if control is None and not position.keyword:
            return blank.has_empty_list
        if control is None and not blank.has_empty_list:  # It may be the answer to any search.
            sample = replace(position.restarted(), keyword=self._channel.sample_keyword)
            control = await self._reader.read_at(sample)
            if not (control and control.hits):
                return False
        typed = terms(position.keyword)
        usual = control.words if control else frozenset()
        own = {
            word for word in blank.words - usual if not any(t in word or word in t for t in typed)
        }
        if not own or not position.keyword:
            return not own
        made_up = replace(position.restarted(), keyword=NO_SUCH_WORD)
        nothing = await self._reader.read_at(made_up)
        return nothing is not None and not nothing.hits and own <= nothing.words


def _may_precede(zero: ResultPage, one: ResultPage) -> bool:
    """Whether the dates allow that page 0 comes first. Some sites take 0 for the last page."""
    before, days = ([h.shown_day for h in page.hits if h.shown_day] for page in (zero, one))
    is_newest_first = len(set(days)) > 1 and days == sorted(days, reverse=True)
    return not (is_newest_first and before and before[-1] < days[-1])


def _has_other_rows(position: Position, results: ResultPage) -> bool:
    """Whether most of the rows are new. A few may be so on a page that was read, as lists move."""
    pinned = position.pinned_in(results)
    return 2 * len(position.fresh(results)) > max(len(results.hits) - len(pinned), 0)
