"""Make the tasks for the pages of a channel's queries, and the notes that name a query."""

from dataclasses import replace

from wcproject.channels.position import Position
from wcproject.channels.requests import Requests
from wcproject.channels.results import ResultPage
from wcproject.channels.search_spec import SearchSpec
from wcproject.channels.windows import Window
from wcproject.lists.ahead import NOTHING_AHEAD, Ahead, ahead_of
from wcproject.pages.links import Link, link_from_json
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Note, Role, Task


class Queries:
    """A query is one keyword in one period. `whole` is the period of the whole search."""

    def __init__(self, requests: Requests, spec: SearchSpec, whole: Window) -> None:
        self.requests, self.spec, self.whole = requests, spec, whole
        self.channel = requests.channel
        used = self.channel.placeholders
        self.has_cursor = "cursor" in used
        self.has_period = bool(used & {"since", "after", "date"})
        self.is_paid = bool(requests.secrets)
        """Whether the source takes a key. It then says when it throttles, and may charge a call."""

    def task(self, position: Position, link: Link | None = None) -> Task:
        if link is None and position.start:
            link = link_from_json(position.start)
        return Task(
            link or self.requests.page(position),
            Role.LIST,
            data=position.to_json(),
            channel=self.channel.site_code,
            key=position.key,
        )

    def is_numbered(self, position: Position) -> bool:
        """Whether any page of the list can be asked for, and not only one that was linked to."""
        channel = self.channel
        return channel.is_counted and not (channel.next or position.followed or self.has_cursor)

    def following(self, onward: Position, results: ResultPage) -> Task | None:
        """Return the task for `onward`, the position after `results`, if there is such a page."""
        if results.is_last:
            return None
        if self.has_cursor:
            return self.task(onward) if onward.cursor else None
        if self.is_numbered(onward):
            return self.task(onward)
        link = results.next_link
        return self.task(replace(onward, followed=True), link) if link else None

    def ahead(self, at: Position) -> Ahead | None:
        """Return what the pages before `at` have promised, or None if nothing has been read."""
        if at.in_doubt or at.status or (at.reading > 1 and not at.jumped_to):
            return NOTHING_AHEAD
        if at.number <= 1:
            is_half = at.outer_total and at.window != self.whole and not at.block
            return Ahead(half := (at.outer_total or 0) // 2, half) if is_half else None
        rest, cap = at.missing, self.channel.result_cap
        if cap and not self.channel.step:  # No shorter period can reach what lies beyond it.
            rest = min(rest, max(cap - at.seen, 0))
        return ahead_of(
            by_total=None if at.total is None or at.continuation else rest,
            by_pager=((at.offered or 0) - at.number) * at.largest,
            is_all_wanted=self.has_period or not (self.spec.since or self.spec.until),
        )

    def note(
        self, kind: str, position: Position, detail: Reason = NO_REASON, *, gap: bool = True
    ) -> Note:
        """Return a note that names the query at `position`, and then gives `detail`."""
        keyword, period = position.keyword, position.window.label
        query: Reason | str
        if self.spec.since or position.window != self.whole:
            query = Reason("query_in_period", keyword=keyword, period=period) if keyword else period
        else:
            query = Reason("query", keyword=keyword) if keyword else Reason("whole_list")
        if position.variant:
            query = Reason("query_variant", query=query, variant=position.variant)
        return Note(kind, Reason("about", subject=query, cause=detail) if detail else query, gap)
