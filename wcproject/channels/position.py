"""The paging state of one query. It is stored in the task, so a killed job loses none of it."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any

from wcproject.channels.results import Hit, ResultPage
from wcproject.channels.windows import Window
from wcproject.pages.urls import digest
from wcproject.store.values import Task

_REMEMBERED = 300
_MARK_LENGTH = 10
_USUAL_PAGE_UNIT = 5


def _marks(hits: Iterable[Hit]) -> list[str]:
    return [hit.key[:_MARK_LENGTH] for hit in hits]


@dataclass(frozen=True, slots=True)
class Position:
    """The page to ask for, and what the pages before it have shown."""

    keyword: str
    period: str
    """A `Window` in ISO form."""
    number: int = 1
    offset: int = 0
    cursor: str = ""
    lookup: str = ""
    encoding: str = ""
    """The site's own charset, once a search in UTF-8 has found nothing."""
    followed: bool = False
    """Whether the page's address came from the page before, not from the channel."""

    seen: int = 0
    """Different results so far."""
    listed: int = 0
    """Results so far, with repeats."""
    counted_twice: int = 0
    largest: int = 0
    latest: int = 0
    """The numbers of results on the largest page and on the latest."""
    first: str = ""
    recent: str = ""
    """Marks of the first page's results and of the latest ones. Sites repeat one or the other."""
    total: int | None = None
    offered: int | None = None
    """The highest page that the latest pager offered."""
    layout: str = ""
    passed_over: str = ""
    oldest: str = ""
    """The earliest day seen, while the list has been sorted newest first; "-" once it has not."""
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
    def key(self) -> str:
        page = "end" if self.in_doubt else self.number
        return digest(f"{self.keyword}\n{self.period}\n{page}\n{self.encoding}".encode())

    @property
    def was_full(self) -> bool:
        """Whether the latest page held as many results as a page can."""
        if self.number <= 2:
            usual = self.latest and not self.latest % _USUAL_PAGE_UNIT
            return bool(usual or (self.offered or 0) > 1 or (self.total or 0) > self.latest > 0)
        return self.latest >= self.largest

    @property
    def looks_cut(self) -> bool:
        """Whether a cap could end the results here: after a full page, or at a round count."""
        return self.was_full or not self.seen % _USUAL_PAGE_UNIT

    @property
    def missing(self) -> int:
        """How many results the site has claimed and not listed."""
        return max((self.total or 0) - self.seen - self.counted_twice, 0)

    def restarted(self, window: Window) -> "Position":
        return Position(
            self.keyword,
            window.isoformat(),
            lookup=self.lookup,
            encoding=self.encoding,
            layout=self.layout,
            passed_over=self.passed_over,
            ceiling=self.ceiling,
            outer_total=self.total,
        )

    def fresh(self, results: ResultPage) -> list[Hit]:
        known = {*self.first.split(), *self.recent.split()}
        return [hit for hit in results.hits if hit.key[:_MARK_LENGTH] not in known]

    def after(self, results: ResultPage, page_size: int | None) -> "Position":
        fresh = self.fresh(results)
        rows = len(results.hits) + results.unlinked
        recent = [*self.recent.split(), *_marks(fresh)][-max(_REMEMBERED, rows) :]
        return replace(
            self,
            number=self.number + 1,
            offset=self.offset + (page_size or len(fresh) + results.unlinked),
            cursor=results.cursor,
            seen=self.seen + len(fresh) + results.unlinked,
            listed=self.listed + rows,
            counted_twice=self.counted_twice + results.repeats,
            largest=max(self.largest, rows),
            latest=rows,
            first=self.first or " ".join(_marks(results.hits)),
            recent=" ".join(recent) if self.first else "",
            total=self.total if results.total is None else results.total,
            offered=results.last_offered,
            layout=results.layout,
            passed_over=" ".join(results.passed_over),
            oldest=self._oldest_after(fresh),
        )

    def _oldest_after(self, fresh: list[Hit]) -> str:
        days = [hit.shown_day for hit in fresh if hit.shown_day]
        if self.oldest == "-" or not days:
            return self.oldest
        # Pinned rows head the first page in any order.
        before = [dt.date.fromisoformat(self.oldest)] if self.oldest else []
        days = before + days if before else days[len(days) // 2 :]
        return "-" if any(a < b for a, b in pairwise(days)) else days[-1].isoformat()
