"""The paging state of one query. It is stored in the task, so a killed job loses none of it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise, takewhile
from typing import Any

from wcproject.channels.results import Hit, ResultPage
from wcproject.channels.windows import Window
from wcproject.pages.links import link_from_json, link_to_json
from wcproject.pages.urls import digest
from wcproject.store.values import Task

USUAL_PAGE_SIZES = range(10, 101, 5)

_REMEMBERED = 300
_MARK_LENGTH = 10
_UNSORTED = "-"
_USUAL_PAGE_UNIT = 5
_ROUND_UNITS = (10, 25)
_OTHER_PAGE_SIZES = (6, 8, 9, 12, 16, 18, 24, 32, 36, 48)


def mark_of(hit: Hit) -> str:
    """Return a hit's mark: the start of its key, as each task stores hundreds of them."""
    return hit.key[:_MARK_LENGTH]


def _marks(hits: Iterable[Hit]) -> list[str]:
    return list(map(mark_of, hits))


@dataclass(frozen=True, slots=True)
class Position:
    """The page to ask for, and what the pages before it have shown."""

    keyword: str
    period: str
    """A `Window` in ISO form."""
    number: int = 1
    offset: int = 0
    cursor: str = ""
    counted_cursor: bool = False
    """Whether the cursor only counts rows or pages."""
    lookup: str = ""
    variant: str = ""
    encoding: str = ""
    """The site's own charset, once a search in UTF-8 has found nothing."""
    followed: bool = False
    """Whether the page's address came from the page before, not from the channel."""
    from_zero: bool = False
    """Whether the site has turned out to count its pages from 0."""
    start: dict[str, Any] | None = None
    """The link to the list's first page, where the channel's address does not give it."""
    nesting: int = 0
    """How many sitemap indexes led here."""
    block: int = 0
    """How many continuations of the search led here."""
    before: int = 0
    """The results in the blocks before this one."""
    continuation: dict[str, Any] | None = None

    reading: int = 1
    """Which walk through the list this is."""
    snapshots: int = 0
    """How many pages of all readings the job's state holds."""
    jumped_to: int = 0
    """The page on which readings begin, as those before it fall short of the period."""
    trend: Sequence[Any] = ()
    """The values of a `period.Trend`."""
    pinned: str = ""
    """Marks of the rows that head the list without a place in it."""
    uneven: bool = False
    """Whether a short page has been followed by another."""
    without_rows: int = 0
    """How many pages just before this one gave no rows."""
    has_gap: bool = False
    """Whether a page was given up, which the report says already."""
    status: int = 0
    """The error status of this page, while it remains to tell whether that was the end."""

    seen: int = 0
    """Different results so far."""
    listed: int = 0
    """Results so far, with repeats."""
    counted_twice: int = 0
    """How much of the total is explained by results that the site counts more than once."""
    largest: int = 0
    latest: int = 0
    """The numbers of results on the largest page and on the latest."""
    first: str = ""
    recent: str = ""
    """Marks of the first page's results and of the latest ones. Sites repeat one or the other."""
    total: int | None = None
    offered: int | None = None
    """The highest page that the latest pager offered."""
    by_number: bool = False
    """Whether it offered this page by its number."""
    layout: str = ""
    passed_over: str = ""
    """Those of the latest `ResultPage`, as hints for reading the next."""
    oldest: str = ""
    """`oldest_day` as it is stored: empty before any date, and `_UNSORTED` once they rose."""
    ceiling: int | None = None
    """Where a longer period stopped short of its total: a cap that the channel does not state."""
    outer_total: int | None = None
    """That longer period's total."""
    repeated: bool = False
    """Whether the query ended with a page that it had shown before."""
    in_doubt: bool = False
    """Whether the query has ended, and it remains to tell whether a cap ended it."""

    @classmethod
    def of(cls, task: Task) -> "Position":
        return cls(**task.data)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def window(self) -> Window:
        return Window.parse(self.period)

    @property
    def oldest_day(self) -> dt.date | None:
        """The earliest day seen, if the list has been sorted newest first."""
        return None if self.oldest in ("", _UNSORTED) else dt.date.fromisoformat(self.oldest)

    @property
    def key(self) -> str:
        page = "end" if self.in_doubt else self.number
        name = f"{self.keyword}\n{self.period}\n{page}\n{self.encoding}"
        if self.start or self.from_zero or self.status or self.reading > 1:
            start = self.start and link_from_json(self.start).key
            name += f"\n{start}\n{self.from_zero}\n{self.status}\n{self.reading}"
        return digest((f"{name}\n{self.variant}" if self.variant else name).encode())

    @property
    def list_key(self) -> str:
        """The same for every page and reading of one list."""
        return replace(self, number=1, reading=1, status=0, in_doubt=False).key

    @property
    def was_short(self) -> bool:
        """Whether the latest page held so few results that it must have been the last."""
        # The first page may be longer by its notices, so it does not show the size of a page.
        is_usual = self.latest in _OTHER_PAGE_SIZES or self.latest in USUAL_PAGE_SIZES
        is_usual |= self.number == 2 and self.latest >= 10
        is_unsure = self.uneven or self.without_rows or (self.number <= 3 and is_usual)
        return not (self.was_full or is_unsure)

    @property
    def is_promised(self) -> bool:
        """Whether the total or the pager has said that this page has results."""
        return self.missing > 0 or self.is_offered

    @property
    def is_offered(self) -> bool:
        """Whether the pager has. A lone "next" may be there after every full page."""
        offered = self.offered or 0
        return offered > self.number or (self.by_number and offered == self.number)

    @property
    def is_closed(self) -> bool:
        """Whether the pages before this one have shown that they were all."""
        if self.number <= 1 or self.is_promised:
            return False
        if self.is_counted_out:
            return True
        return self.was_short if self.offered is None else self.offered < self.number

    @property
    def is_counted_out(self) -> bool:
        """Whether the pages before this one had as many results as the site claims."""
        return self.total == self.seen + self.counted_twice - len(self.pinned.split())

    @property
    def was_full(self) -> bool:
        """Whether the latest page held as many results as a page can."""
        if self.number <= 2:
            usual = self.latest and not self.latest % _USUAL_PAGE_UNIT
            return bool(usual or (self.offered or 0) > 1 or (self.total or 0) > self.latest > 0)
        return self.latest >= self.largest

    @property
    def may_go_on(self) -> bool:
        """Whether more pages may follow those that were read."""
        if self.total is not None:
            return self.missing > 0 and self.was_full
        return self.was_full and (self.offered or self.number) >= self.number

    @property
    def looks_cut(self) -> bool:
        """Whether a cap could end the results here: after a full page, or at a round count."""
        return self.was_full or any(not self.seen % unit for unit in _ROUND_UNITS)

    @property
    def missing(self) -> int:
        """How many results the site has claimed and not listed."""
        missing = max((self.total or 0) - self.seen - self.counted_twice, 0)
        return 0 if missing == self.before else missing  # A total may be that of all blocks.

    def restarted(self, window: Window | None = None) -> "Position":
        """Return the start of a new query, in `window` if given, with what is known of the site."""
        return Position(
            self.keyword,
            window.isoformat() if window else self.period,
            lookup=self.lookup,
            variant=self.variant,
            encoding=self.encoding,
            from_zero=self.from_zero,
            layout=self.layout,
            passed_over=self.passed_over,
            ceiling=self.ceiling,
            outer_total=self.total,
        )

    def at_first_page(self) -> "Position":
        """Return the position of this very list's first page, with nothing seen."""
        return replace(
            self.restarted(),
            outer_total=self.outer_total,
            followed=self.start is not None,
            start=self.start,
            nesting=self.nesting,
            block=self.block,
            before=self.before,
            reading=self.reading,
            snapshots=self.snapshots,
            pinned=self.pinned,
        )

    def read_again(self) -> "Position":
        """Return the position at which the next reading of the list begins."""
        again = replace(self.at_first_page(), reading=self.reading + 1)
        return self.jumped(self.jumped_to, again) if self.jumped_to else again

    def jumped(self, number: int, start: "Position") -> "Position":
        """Return `start` moved to page `number`, as if the pages before it had been read."""
        rows = (number - 1) * self.largest
        moved = replace(start, number=number, jumped_to=number, trend=self.trend, total=self.total)
        moved = replace(moved, offset=rows, seen=rows, listed=rows, first=self.first)
        return replace(moved, largest=self.largest, latest=self.largest)

    def after_empty(self, results: ResultPage, page_size: int | None) -> "Position":
        """Return the position after a page that gave no rows."""
        return replace(
            self,
            number=self.number + 1,
            offset=self.offset + (page_size or self.largest),
            cursor=results.cursor,
            without_rows=self.without_rows + 1,
        )

    def pinned_in(self, results: ResultPage) -> set[str]:
        """Return the marks of the pinned rows so far. Unmarked ones head the second page too."""
        pinned = {*self.pinned.split(), *_marks(hit for hit in results.hits if hit.pinned)}
        pairs = zip(self.first.split(), _marks(results.hits), strict=False)
        common = [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        return pinned.union(common) if len(common) < len(results.hits) else pinned

    def fresh(self, results: ResultPage) -> list[Hit]:
        """Return the hits that neither the first page nor the latest ones had."""
        known = {*self.first.split(), *self.recent.split()}
        return [hit for hit in results.hits if mark_of(hit) not in known]

    def after(self, results: ResultPage, page_size: int | None) -> "Position":
        """Return the position of the next page, given the `results` of this one."""
        fresh = self.fresh(results)
        pinned = self.pinned_in(results)
        top = len(list(takewhile(pinned.__contains__, _marks(results.hits))))
        rows = (len(results.hits) - top or top) + results.unlinked
        onward, counts = results.continuation, (self.number, self.number + 1, self.listed + rows)
        recent = [*self.recent.split(), *_marks(fresh)][-max(_REMEMBERED, rows) :]
        return replace(
            self,
            number=self.number + 1,
            offset=self.offset + (page_size or rows),
            cursor=results.cursor,
            counted_cursor=self.counted_cursor or results.cursor in map(str, counts),
            seen=self.seen + len(fresh) + results.unlinked,
            listed=self.listed + rows,
            counted_twice=self.counted_twice + results.repeats,
            largest=max(self.latest if self.number == 3 else self.largest, rows),
            uneven=self.uneven or 0 < self.latest < (self.largest if self.number > 3 else rows),
            without_rows=0,
            pinned=" ".join(sorted(pinned)),
            continuation=link_to_json(onward) if onward else self.continuation,
            latest=rows,
            first=self.first or " ".join(_marks(results.hits)),
            recent=" ".join(recent) if self.first else "",
            total=self.total if results.total is None else results.total,
            offered=results.last_offered,
            by_number=results.is_next_numbered,
            layout=results.layout,
            passed_over=" ".join(results.passed_over),
            oldest=self._oldest_after(fresh),
        )

    def _oldest_after(self, fresh: list[Hit]) -> str:
        days = [hit.shown_day for hit in fresh if hit.shown_day]
        if self.oldest == _UNSORTED or not days:
            return self.oldest
        # Pinned rows head the first page in any order.
        before = [self.oldest_day] if self.oldest_day else []
        days = before + days if before else days[len(days) // 2 :]
        return _UNSORTED if any(a < b for a, b in pairwise(days)) else days[-1].isoformat()
