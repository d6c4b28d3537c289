"""Decide what follows a result page: the next, another reading, the next block, or nothing."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from wcproject.channels.caps import Caps
from wcproject.channels.position import Position, mark_of
from wcproject.channels.queries import Queries
from wcproject.channels.results import Hit, ResultPage
from wcproject.lists.history import History
from wcproject.lists.movement import Listed, Readings, Snapshot, Verdict
from wcproject.lists.period import Place
from wcproject.pages.dates import day_of
from wcproject.pages.links import link_to_json
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Result, Task

MAX_PAGES = 20_000
"""Of one query. It only stops a list that invents results for ever."""
MAX_EMPTY_PAGES = 50
"""In a row, each with a new cursor."""

_MOST_GAPS_IN_A_ROW = 2
_MOST_PAID_READINGS = 3


def _snapshot(position: Position, results: ResultPage) -> Snapshot:
    rows = tuple(
        Listed(mark_of(hit), hit.number, hit.published or str(hit.shown_day or ""), hit.pinned)
        for hit in results.hits
    )
    others = results.unlinked + results.repeats
    return Snapshot(rows, results.total, position.reading, others, results.repeats)


class Paging:
    def __init__(self, queries: Queries, caps: Caps, history: History) -> None:
        self._queries, self._caps, self._history = queries, caps, history
        self._channel = queries.channel

    def queue_next(
        self, result: Result, position: Position, results: ResultPage, place: Place, jump: int
    ) -> Result:
        """Queue what follows a page that has results. `jump` is a page to go on from, or 0."""
        queries, snapshot = self._queries, _snapshot(position, results)
        if self._readings(position).is_past_the_end(snapshot):
            if position.from_zero and position.number == 2:  # Or 0 and 1 are one page after all.
                result.found.append(queries.task(replace(position, number=3)))
                return result
            return self.finish(result, replace(position, repeated=True), results)
        onward = position.after(results, self._channel.page_size)
        if results.unlinked:
            detail = Reason("results_unlinked", count=results.unlinked, number=position.number)
            result.notes.append(queries.note("results_without_an_address", position, detail))
        if results.kind == "sitemap" and not self._channel.is_counted:
            return result
        if jump:
            start = replace(onward.at_first_page(), reading=onward.reading + 1, snapshots=0)
            result.found.append(queries.task(onward.jumped(jump, start)))
            return result
        result.state |= self._history.add(self._name(position), position.snapshots, snapshot)
        onward = replace(onward, snapshots=position.snapshots + 1)
        if self._has_overstepped(position, onward):
            result.found.append(queries.task(onward.read_again()))
        elif place == Place.PAST:
            self._is_whole(result, onward, self._verdict(onward, to_the_end=False))
        elif self._caps.stops(result, onward, results.reachable):
            return result
        elif onward.number > MAX_PAGES:
            self._caps.note_capped(result, onward, Reason("page_limit", count=MAX_PAGES))
        elif following := queries.following(onward, results):
            result.found.append(following)
        else:
            self.finish(result, replace(onward, offered=position.number), results)
        return result

    def past_empty_page(self, position: Position, results: ResultPage) -> Task | None:
        """Return the page that an API's empty page leads on to, if it does."""
        has_no_list = results.fault.code in ("", "json_list_missing", "xml_results_missing")
        if results.kind == "HTML" or not has_no_list or self._queries.is_numbered(position):
            return None
        if position.without_rows >= MAX_EMPTY_PAGES or results.cursor == position.cursor != "":
            return None
        return self._queries.following(position.after_empty(results, None), results)

    def past_gap(self, position: Position) -> list[Task]:
        """Return the page after one that was given up, if the list may go on there."""
        is_known = position.largest and position.without_rows < _MOST_GAPS_IN_A_ROW
        if not is_known or not self._queries.is_numbered(position):
            return []
        if position.without_rows and not position.is_promised:
            return []
        onward = position.after_empty(ResultPage(), self._channel.page_size)
        return [self._queries.task(replace(onward, has_gap=True, status=0))]

    def finish(self, result: Result, end: Position, results: ResultPage) -> Result:
        """Close a reading whose pages before `end` were all that the list gave."""
        if results.continuation:
            end = replace(end, continuation=link_to_json(results.continuation))
        if end.without_rows >= MAX_EMPTY_PAGES and (results.cursor or results.next_link):
            detail = Reason("empty_pages_without_end", count=MAX_EMPTY_PAGES)
            result.notes.append(self._queries.note("possibly_cut_short", end, detail))
        elif end.has_gap:
            pass  # The report has that already.
        elif end.seen:
            if not self._accounted_for(result, end):
                return result
            self._note_short_feed(result, end, results)
        elif not (end.continuation or end.before):
            self._note_zero_hits(result, end, results)
        self._continue(result, end)
        return result

    def _name(self, position: Position) -> str:
        return f"list page {self._channel.site_code} {position.list_key}"

    def _readings(self, position: Position) -> Readings:
        return self._history.readings(self._name(position), position.snapshots)

    def _accounted_for(self, result: Result, end: Position) -> bool:
        """Test the end for a cap and the list for movement. False if other tasks take it over."""
        readings, verdict = self._readings(end), self._verdict(end)
        is_wider_total = end.continuation and (end.was_short or (end.offered or 0) < end.number)
        if readings.bears_out_total or is_wider_total:
            end = replace(end, counted_twice=end.counted_twice + end.missing)
        tested = Result(result.task)
        if not end.continuation or end.missing:
            self._caps.test_end(tested, end)
        if len(tested.found) > 1:  # Its halves are read instead.
            result.found += tested.found
            return False
        if not self._is_whole(result, end, verdict):
            return False
        result.found += tested.found
        result.notes += tested.notes
        return True

    def _verdict(self, end: Position, *, to_the_end: bool = True) -> Verdict:
        is_only_page = end.snapshots <= 1 and (end.is_closed or end.was_short)
        if end.has_gap or (is_only_page and not end.missing):
            return Verdict.WHOLE
        verdict = self._readings(end).verdict(to_the_end=to_the_end)
        is_paid = self._queries.is_paid
        # A cursor that is no count of rows or pages marks a row, so deletions do not move it.
        is_anchored = self._queries.has_cursor and not end.counted_cursor
        if verdict == Verdict.UNPROVEN and (is_paid or is_anchored):
            return Verdict.WHOLE
        if verdict == Verdict.MOVED and is_paid and end.reading >= _MOST_PAID_READINGS:
            return Verdict.UNSTABLE
        return verdict

    def _is_whole(self, result: Result, end: Position, verdict: Verdict) -> bool:
        """Act on the verdict. False if the list is read again, whole or in shorter periods."""
        if verdict in (Verdict.UNPROVEN, Verdict.MOVED):
            result.found.append(self._queries.task(end.read_again()))
            return False
        if verdict == Verdict.UNSTABLE:
            # Once a period fits on one page, its order no longer matters.
            if not end.block and self._caps.divide(result, end):
                return False
            detail = Reason("list_unstable", count=end.reading)
            result.notes.append(self._queries.note("list_unstable", end, detail))
        return True

    def _has_overstepped(self, position: Position, onward: Position) -> bool:
        """Whether the offset has counted rows of the first page that turn out to be pinned."""
        by_rows = "offset" in self._channel.placeholders and not self._channel.page_size
        is_news = position.number == 2 and onward.pinned != position.pinned
        return by_rows and is_news and position.reading == 1 and not position.followed

    def _continue(self, result: Result, end: Position) -> None:
        if end.continuation and end.block >= MAX_PAGES:
            self._caps.note_capped(result, end, Reason("page_limit", count=MAX_PAGES))
        elif end.continuation:
            start = replace(end.restarted(), followed=True, start=end.continuation)
            block = replace(start, block=end.block + 1, before=end.before + end.seen)
            result.found.append(self._queries.task(replace(block, outer_total=None)))

    def _note_zero_hits(self, result: Result, end: Position, results: ResultPage) -> None:
        if end.period == self._queries.whole.isoformat() and (end.block or not end.followed):
            detail = NO_REASON if results.says_none else Reason("silently_empty")
            result.notes.append(self._queries.note("zero_hits", end, detail, gap=False))

    def _note_short_feed(self, result: Result, end: Position, results: ResultPage) -> None:
        """A feed holds only the latest posts, so it must show that it reaches before the period."""
        since = self._queries.spec.since
        if results.kind != "feed" or self._queries.has_period or end.keyword or not since:
            return
        oldest = end.oldest_day or _reach_of(results.hits, self._channel.zone)
        if oldest and oldest >= since:
            detail = Reason("feed_too_short", day=oldest.isoformat())
            result.notes.append(self._queries.note("not_covered", end, detail))
        elif not oldest and results.hits:
            result.notes.append(self._queries.note("not_covered", end, Reason("feed_undated")))


def _reach_of(entries: Sequence[Hit], zone: dt.tzinfo) -> dt.date | None:
    """Return the day back to which a feed is whole. One old entry may be a pinned post."""
    days = [day for each in entries if (day := day_of(each.changed or each.published, zone))]
    if not days:
        return None
    return days[-1] if days == sorted(days, reverse=True) else sorted(days)[1]
