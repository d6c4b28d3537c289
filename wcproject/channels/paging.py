"""Decide whether a query is paged on, ended or split, and write its notes."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace

from wcproject.channels.position import Position
from wcproject.channels.requests import Requests
from wcproject.channels.results import ResultPage
from wcproject.channels.search_spec import SearchSpec
from wcproject.channels.windows import Step, Window
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import place_of
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Note, Result, Role, Task

MAX_PAGES = 20_000
"""Of one query. It only stops a list that invents results for ever."""

_PAST_THE_END = (400, 404, 410, 416, 422)
_ROUND_NUMBER = 50
_LEAST_CAP = 10
_NEARLY = 0.9


class Paging:
    def __init__(self, requests: Requests, spec: SearchSpec, whole: Window) -> None:
        self._whole = whole
        self._requests, self._spec, self._channel = requests, spec, requests.channel
        used = self._channel.placeholders
        self._has_cursor = "cursor" in used
        self._has_period = bool(used & {"since", "after", "date"})
        self._begun_with: dict[tuple[str, str], set[Window]] = defaultdict(set)

    def task(self, position: Position, link: Link | None = None) -> Task:
        return Task(
            link or self._requests.page(position),
            Role.LIST,
            data=position.to_json(),
            channel=self._channel.site_code,
            key=position.key,
        )

    def note(
        self, kind: str, position: Position, detail: Reason = NO_REASON, *, gap: bool = True
    ) -> Note:
        """Return a note that names the query at `position`, and then gives `detail`."""
        keyword, period = position.keyword, position.window.label
        query: Reason | str
        if self._spec.since or position.window != self._whole:
            query = Reason("query_in_period", keyword=keyword, period=period) if keyword else period
        else:
            query = Reason("query", keyword=keyword) if keyword else Reason("whole_list")
        return Note(kind, Reason("about", subject=query, cause=detail) if detail else query, gap)

    def is_past_the_end(self, position: Position, status: int) -> bool:
        """Whether an error status only means that there is no such page."""
        if status == self._channel.no_results_status:
            return True
        if position.number <= 1 or position.followed or self._has_cursor:
            return False
        return status in _PAST_THE_END or (status == 500 and self.was_last(position))

    def was_sent_away(self, position: Position, link: Link, page: Page) -> bool:
        """Whether a page past the last was redirected to one that is not this search at all."""
        if position.number <= 1 or not position.keyword or place_of(page.url) == place_of(link.url):
            return False
        query = self._requests.query(Link(page.url), position)
        in_path = any(s.encode("latin-1") in query.place for s in query.spellings)
        is_near = query.place.startswith(place_of(link.url)) or b"search" in query.place.lower()
        return not (query.keyword_fields or in_path or is_near or link.body)

    def was_last(self, position: Position) -> bool:
        """Whether the page before was the last, so that whatever this one shows is the end."""
        is_guess = position.number > 1 and not (position.followed or self._has_cursor)
        return is_guess and not self.may_go_on(position) and not position.missing

    def may_go_on(self, position: Position) -> bool:
        """Tell whether more pages may follow those that were read."""
        if position.total is not None:
            return position.missing > 0 and position.was_full
        return position.was_full and (position.offered or position.number) >= position.number

    def expects_more(self, position: Position) -> bool:
        """Whether the site's own count says that an empty page should have had results."""
        at_a_cap = position.ceiling or self._near_cap(position)
        return position.missing > 0 and position.was_full and not at_a_cap

    def advanced(self, result: Result, position: Position, results: ResultPage) -> Result:
        """Queue what follows a page that has results."""
        if not position.fresh(results):
            return self.ended(result, position, results)
        channel, onward = self._channel, position.after(results, self._channel.page_size)
        if results.unlinked:
            detail = Reason("results_unlinked", count=results.unlinked, number=position.number)
            result.notes.append(self.note("results_without_an_address", position, detail))
        if results.kind == "sitemap" and not channel.is_counted:
            return result
        if position.number == 1 and results.counts_from_zero and channel.first_page is None:
            zero = self.task(
                replace(position, followed=True, number=-1), self._requests.page(position, -1)
            )
            result.found.append(zero)
        if position.number < 0 or self._is_past_the_period(position, onward, results):
            return result
        if position.ceiling and onward.was_full and self._ignores_the_period(result, onward):
            return result
        if self._is_over_the_cap(onward) and self._divide(result, onward):
            return result
        if channel.result_cap and onward.seen >= channel.result_cap:
            if onward.total == onward.seen < (onward.outer_total or 0):
                return result  # The site counts beyond its cap, and has counted no more.
            return self._capped(result, onward)
        if onward.number > MAX_PAGES:
            return self._capped(result, onward, Reason("page_limit", count=MAX_PAGES))
        if (following := self.following(onward, results)) is None:
            return self.ended(result, replace(onward, offered=position.number), results, last=True)
        result.found.append(following)
        return result

    def following(self, onward: Position, results: ResultPage) -> Task | None:
        if self._has_cursor:
            return self.task(onward) if onward.cursor else None
        if self._channel.is_counted and not self._channel.next:
            return self.task(onward)
        link = results.next_link
        return self.task(replace(onward, followed=True), link) if link else None

    def ended(
        self,
        result: Result,
        position: Position,
        results: ResultPage | None = None,
        *,
        last: bool = False,
    ) -> Result:
        """Close a query whose pages before `position` were all that it gave."""
        seen, since = position.seen, self._spec.since
        if not seen:
            if position.period == self._whole.isoformat():
                said = results is not None and results.says_none
                detail = NO_REASON if said else Reason("silently_empty")
                if not position.followed:
                    result.notes.append(self.note("zero_hits", position, detail, gap=False))
            return result
        if self._near_cap(position) and self._divide(result, position):
            return result
        if position.missing:
            return self._fell_short(result, position)
        if self._channel.result_cap and position.listed >= self._channel.result_cap:
            return self._capped(result, position)
        if self._may_be_capped(position):
            repeated = results is not None and bool(results.hits) and not last
            tested = replace(position, ceiling=max(seen, position.ceiling or 0), repeated=repeated)
            if rest := self._rest_of(tested):
                result.found.append(self.task(tested.restarted(rest)))
            elif not self._divide(result, tested):
                self._doubt(result, tested)
        is_feed = results is not None and results.kind == "feed" and not self._has_period
        if is_feed and since and not position.keyword and position.oldest >= since.isoformat():
            detail = Reason("feed_too_short", day=position.oldest)
            result.notes.append(self.note("not_covered", position, detail))
        return result

    def _may_be_capped(self, end: Position) -> bool:
        """Whether a query that gave all that it claimed may have met a cap that is not declared."""
        if not (end.keyword or self._channel.step):
            return False  # A plain list, which is no search.
        if end.total is None and end.was_full and (end.offered or 0) > end.number:
            return True
        if end.seen < (end.ceiling or self._channel.result_cap or _LEAST_CAP):
            return False  # The site can list more than this.
        if end.total is not None or self._has_cursor:  # These end at a cap too, but at a large one.
            return not end.seen % _ROUND_NUMBER and (end.total or end.seen) == end.seen
        return end.looks_cut or end.seen == end.ceiling

    def _rest_of(self, end: Position) -> Window | None:
        """Where results that came newest first would go on, if their period is then shorter.

        A cap in the middle of a page is unlikely, so that is tested in place of both halves.
        """
        step, window = self._channel.step, end.window
        if end.was_full or end.oldest in ("", "-") or not step or step > Step.DAY:
            return None
        # To the end of the next day, as the list may show its dates in another time zone.
        stop = dt.datetime.fromisoformat(end.oldest) + dt.timedelta(days=2)
        return Window(window.start, stop) if window.start < stop < window.end else None

    def _doubt(self, result: Result, end: Position) -> None:
        """Queue a cap probe, unless the channel is an API, which may charge for it."""
        if self._requests.secrets:
            self.settled(result, end, is_cap=None)
        else:  # A task needs a request, and the first page is one that is known to work.
            first = self._requests.page(end.restarted(end.window))
            result.found.append(self.task(replace(end, in_doubt=True), first))

    def settled(self, result: Result, end: Position, *, is_cap: bool | None) -> Result:
        """Note what the cap probe found. Where it found nothing, only a likely cap is a gap."""
        count = end.seen
        if is_cap:
            detail = Reason("cap_found", count=count)
            result.notes.append(self.note("still_capped", end, detail))
        elif is_cap is None and end.total is None:
            is_stuck = end.repeated and self.may_go_on(end)
            likely = (
                not count % _ROUND_NUMBER
                or (end.offered or 0) > end.number
                or (is_stuck and bool(self._channel.step or count > 2 * _ROUND_NUMBER))
            )
            if likely or (end.was_full and end.number > 2):
                detail = Reason("cap_suspected", count=count)
                result.notes.append(self.note("possibly_cut_short", end, detail, gap=likely))
        return result

    def _fell_short(self, result: Result, position: Position) -> Result:
        # A number that stays the same for half the period may be no count of hits at all.
        constant = position.total == position.outer_total and position.seen != position.ceiling
        if constant and not position.was_full:
            return result
        if position.looks_cut and self._divide(result, replace(position, ceiling=position.seen)):
            return result
        total, seen = position.total, position.seen
        if position.was_full:
            detail = Reason("cap_or_throttling", total=total, seen=seen)
            return self._capped(result, position, detail)
        detail = Reason("fewer_than_claimed", total=total, seen=seen)
        result.notes.append(self.note("fewer_than_claimed", position, detail))
        return result

    def _near_cap(self, position: Position) -> bool:
        cap = self._channel.result_cap
        return (
            cap is not None and position.listed >= cap * _NEARLY and position.total != position.seen
        )

    def _is_over_the_cap(self, position: Position) -> bool:
        cap, total = self._channel.result_cap, position.total or 0
        # A claimed total saves paging to the cap, but is not trusted below a day.
        trusted = not position.window.within_a_day and position.was_full
        if cap and (position.seen >= cap or (trusted and total >= cap)):
            return True
        return bool(position.ceiling and trusted and total > position.ceiling)

    def _is_past_the_period(
        self, position: Position, onward: Position, results: ResultPage
    ) -> bool:
        """Whether a list that is sorted newest first, and takes no period, has gone beyond it."""
        since = self._spec.since
        days = [hit.shown_day for hit in position.fresh(results)]
        if self._has_period or since is None or onward.oldest in ("", "-") or None in days:
            return False
        falling = len(set(days)) > 2 or position.oldest > onward.oldest
        return falling and all(day and day < since for day in days) and position.number > 1

    def _divide(self, result: Result, position: Position) -> bool:
        """Queue the halves of the query's period. False if that cannot give any more."""
        step, window = self._channel.step, position.window
        halves = window.halves(step) if step else ()
        if halves and not self._ignores_the_period(result, position):
            result.found += (self.task(position.restarted(half)) for half in halves)
        return bool(halves)

    def _ignores_the_period(self, result: Result, position: Position) -> bool:
        """Whether another period began with the same results, which is then noted."""
        window, alike = position.window, self._begun_with[position.keyword, position.first]
        alike.add(window)
        if all(window.overlaps(other) for other in alike):
            return False
        whole = replace(position, period=self._whole.isoformat())
        count = position.ceiling
        if count and (position.total or 0) <= count and not self._channel.result_cap:
            pages = -(-count // position.largest)
            self._doubt(result, replace(whole, seen=count, number=pages + 1, repeated=False))
        else:
            detail = Reason("period_ignored")
            result.notes.append(self.note("period_ignored", whole, detail))
        return True

    def _capped(self, result: Result, position: Position, detail: Reason = NO_REASON) -> Result:
        detail = detail or Reason("cap_reached", count=self._channel.result_cap)
        if self._channel.step is None and not self._channel.date_step:
            detail = Reason("period_not_divisible", cause=detail)
        result.notes.append(self.note("still_capped", position, detail))
        return result
