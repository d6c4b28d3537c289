"""Tell whether a cap has cut a query short, and then split its period or note the gap."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace

from wcproject.channels.position import Position
from wcproject.channels.queries import Queries
from wcproject.channels.windows import Step, Window
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Result

_ROUND_NUMBER = 50
_LEAST_CAP = 10
_NEARLY = 0.9


class Caps:
    """A cap is declared by the channel, met as a `Position.ceiling`, or found by `CapProbe`."""

    def __init__(self, queries: Queries) -> None:
        self._queries, self._channel = queries, queries.channel
        self._begun_with: dict[tuple[str, str], set[Window]] = defaultdict(set)

    def stops(self, result: Result, onward: Position, reachable: int | None) -> bool:
        """Whether a cap makes it useless to page on. `result` then has what is to be done."""
        cap = self._channel.result_cap
        if onward.ceiling and onward.was_full and self._ignores_the_period(result, onward):
            return True
        if self._is_over_the_cap(onward) and self.divide(result, onward):
            return True
        if reachable and onward.listed >= reachable < (onward.total or 0):
            if not self.divide(result, onward):
                detail = Reason("only_part_reachable", total=onward.total, count=reachable)
                self.note_capped(result, onward, detail)
            return True
        if not cap or onward.seen < cap:
            return False
        # A site that counts beyond its cap may have counted no more than it.
        if not onward.total == onward.seen < (onward.outer_total or 0):
            self.note_capped(result, onward)
        return True

    def test_end(self, result: Result, end: Position) -> None:
        """Add to `result` the tasks or notes for a query that a cap may have ended."""
        cap = self._channel.result_cap
        if self._near_cap(end) and self.divide(result, end):
            return
        if end.missing:
            self._fell_short(result, end)
        elif cap and end.listed >= cap:
            self.note_capped(result, end)
        elif self._may_be_capped(end):
            tested = replace(end, ceiling=max(end.seen, end.ceiling or 0))
            if rest := self._rest_of(tested):
                result.found.append(self._queries.task(tested.restarted(rest)))
            elif not self.divide(result, tested):
                self._queue_probe(result, tested)

    def is_known_near(self, position: Position) -> bool:
        """Whether a cap that is declared, or was met before, explains an end here."""
        is_at_ceiling = bool(position.ceiling and position.seen >= position.ceiling)
        return is_at_ceiling or self._near_cap(position)

    def _may_be_capped(self, end: Position) -> bool:
        """Whether a query that gave all that it claimed may have met a cap that is not declared."""
        if not (end.keyword or self._channel.step) or end.block:
            return False  # A plain list, which is no search, or a search that is continued.
        if end.total is None and end.was_full and end.is_offered:
            return True
        if end.seen < (end.ceiling or self._channel.result_cap or _LEAST_CAP):
            return False  # The site can list more than this.
        if end.total is not None or self._queries.has_cursor:
            # A total or a cursor may stop at a cap too. Shorter periods are a cheap test of that.
            is_cheap = self._channel.step is not None and not self._queries.is_paid
            is_suspect = not end.seen % _ROUND_NUMBER or (is_cheap and end.was_full)
            return is_suspect and (end.total or end.seen) <= end.seen
        return end.looks_cut or end.seen == end.ceiling

    def _rest_of(self, end: Position) -> Window | None:
        """Where results that came newest first would go on, if their period is then shorter.

        A cap in the middle of a page is unlikely, so that is tested in place of both halves.
        """
        step, window = self._channel.step, end.window
        if end.was_full or not end.oldest_day or not step or step > Step.DAY:
            return None
        # To the end of the next day, as the list may show its dates in another time zone.
        stop = dt.datetime.combine(end.oldest_day, dt.time()) + dt.timedelta(days=2)
        return Window(window.start, stop) if window.start < stop < window.end else None

    def _queue_probe(self, result: Result, end: Position) -> None:
        """Queue a cap probe, unless the channel is an API, which may charge for it."""
        if self._queries.is_paid:
            self.note_probed(result, end, is_cap=None)
        else:  # A task needs a request, and the first page is one that is known to work.
            first = self._queries.requests.page(end.restarted())
            result.found.append(self._queries.task(replace(end, in_doubt=True), first))

    def note_probed(self, result: Result, end: Position, *, is_cap: bool | None) -> Result:
        """Note what the cap probe found. Where it found nothing, only a likely cap is a gap."""
        count = end.seen
        if is_cap:
            detail = Reason("cap_found", count=count)
            result.notes.append(self._queries.note("still_capped", end, detail))
        elif is_cap is None and end.total is None:
            is_stuck = end.repeated and end.may_go_on
            likely = (
                not count % _ROUND_NUMBER
                or end.is_offered
                or (is_stuck and bool(self._channel.step or count > 2 * _ROUND_NUMBER))
            )
            if likely or (end.was_full and end.number > 2):
                detail = Reason("cap_suspected", count=count)
                result.notes.append(
                    self._queries.note("possibly_cut_short", end, detail, gap=likely)
                )
        return result

    def _fell_short(self, result: Result, position: Position) -> Result:
        """Split the period of a query that gave less than its total, or else note the gap."""
        # A number that stays the same for half the period may be no count of hits at all.
        constant = position.total == position.outer_total and position.seen != position.ceiling
        if constant and not position.was_full:
            return result
        if position.looks_cut and self.divide(result, replace(position, ceiling=position.seen)):
            return result
        total, seen = position.total, position.seen
        if position.was_full:
            detail = Reason("cap_or_throttling", total=total, seen=seen)
            return self.note_capped(result, position, detail)
        detail = Reason("fewer_than_claimed", total=total, seen=seen)
        result.notes.append(self._queries.note("fewer_than_claimed", position, detail))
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

    def divide(self, result: Result, position: Position) -> bool:
        """Queue the halves of the query's period. False if that cannot give any more."""
        step, window = self._channel.step, position.window
        halves = window.halves(step) if step else ()
        if halves and not self._ignores_the_period(result, position):
            result.found += (self._queries.task(position.restarted(half)) for half in halves)
        return bool(halves)

    def _ignores_the_period(self, result: Result, position: Position) -> bool:
        """Whether another period began with the same results, which is then noted."""
        window, alike = position.window, self._begun_with[position.keyword, position.first]
        alike.add(window)
        if all(window.overlaps(other) for other in alike):
            return False
        whole = replace(position, period=self._queries.whole.isoformat())
        count = position.ceiling
        if count and (position.total or 0) <= count and not self._channel.result_cap:
            pages = -(-count // position.largest)
            self._queue_probe(result, replace(whole, seen=count, number=pages + 1, repeated=False))
        else:
            detail = Reason("period_ignored")
            result.notes.append(self._queries.note("period_ignored", whole, detail))
        return True

    def note_capped(self, result: Result, position: Position, detail: Reason = NO_REASON) -> Result:
        """Note the gap of a query that a cap has cut short."""
        detail = detail or Reason("cap_reached", count=self._channel.result_cap)
        if self._channel.step is None and not self._channel.date_step:
            detail = Reason("period_not_divisible", cause=detail)
        result.notes.append(self._queries.note("still_capped", position, detail))
        return result
