"""Run one check of a watch: read the pages, compare, store the alert, then send it."""

import datetime as dt
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from wcproject.errors import InputError, WcError
from wcproject.pages.urls import site_of, without_session
from wcproject.reasons import Reason, message
from wcproject.wrappers.records import Fields, Record
from wcproject.wrappers.sources import Opener
from wcproject.wrappers.watching.alerts import Alert, Problem
from wcproject.wrappers.watching.changes import Change, differences
from wcproject.wrappers.watching.empty_lists import is_emptied, looks_empty, surroundings_of
from wcproject.wrappers.watching.history import WatchHistory
from wcproject.wrappers.watching.notifiers import Notifier
from wcproject.wrappers.watching.paging import MOST_PAGES, ListReader, Reading, at_the_end
from wcproject.wrappers.wrapper import Wrapper

_Readings = dict[str, Reading | Problem]


@dataclass
class CheckResult:
    records: int = 0
    """The number of records on the pages that could be read."""
    started: bool = False
    """Whether some page was read for the first time, and so had nothing to be compared with."""
    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """All problems of this check, including those already reported."""
    alert: Alert | None = None
    undelivered: list[str] = field(default_factory=list)
    """Why alerts are still waiting. The next check sends them."""


@dataclass(frozen=True)
class Watch:
    name: str
    wrapper: Wrapper
    sources: Sequence[str]
    """Addresses or files."""
    ignored: Sequence[str] = ()
    """Fields whose changes do not matter, such as a count of views."""
    most_pages: int = MOST_PAGES
    """How many pages of each list are read."""

    def __post_init__(self) -> None:
        if not self.sources:
            raise InputError("the wrapper names no page; give the address to watch")
        self.wrapper.check_fields(self.ignored, "ignore")

    def run(
        self, history: WatchHistory, open_page: Opener, notifiers: Sequence[Notifier] = ()
    ) -> CheckResult:
        reader = ListReader(self.wrapper, open_page, self.sources, self.most_pages)
        outcomes = {without_session(each): reader.read(each) for each in self.sources}
        # A site's lists are compared as one, since records move from page to page.
        groups: dict[str, _Readings] = defaultdict(dict)
        for source, outcome in outcomes.items():
            groups[source if self.wrapper.is_detail else site_of(source)][source] = outcome
        now = dt.datetime.now(dt.UTC).isoformat(timespec="seconds")
        result = CheckResult()
        with history.entry(self.name) as entry:
            # Under other fields or conditions, every record would seem to have changed.
            terms = [sorted(self.wrapper.names), self.wrapper.where]
            pages = entry.state["pages"] if entry.state.get("terms") == terms else {}
            pages = {source: page for source, page in pages.items() if source in outcomes}
            for group in groups.values():
                self._compare(group, pages, result)
            troubles = sorted(f"{problem.kind} {problem.source}" for problem in result.problems)
            news = troubles != entry.state.get("troubles", [])
            if result.changes or news:
                changes, problems = tuple(result.changes), tuple(result.problems)
                recovered = news and not troubles
                result.alert = Alert(
                    str(uuid.uuid4()), self.name, now, changes, problems, recovered
                )
                entry.queue(result.alert, [notifier.name for notifier in notifiers])
            entry.write({"terms": terms, "pages": pages, "troubles": troubles}, now)
        result.undelivered = self._deliver(history, notifiers)
        return result

    def _compare(self, group: _Readings, pages: dict[str, Any], result: CheckResult) -> None:
        """Add the group's changes and problems to `result`, and bring `pages` up to date."""
        read = {}
        for source, outcome in group.items():
            if isinstance(outcome, Problem):
                result.problems.append(outcome)
            elif self._fits(outcome, pages.get(source)):
                read[source] = outcome
            else:
                result.problems.append(Problem.of("template broken", source, Reason("no_record")))
        lost: set[str] = set()
        ignored = {*self.ignored, *self.wrapper.ignored, *self.wrapper.counters}
        for source, reading in read.items():
            had = pages[source]["had"] if source in pages and reading.first.fitted else ()
            if gone := [n for n in reading.first.missing if n in had and n not in ignored]:
                reason = message("the wrapper no longer finds {names}", names=", ".join(gone))
                result.problems.append(Problem.of("template broken", source, reason))
                lost.update(gone)
        known = [source for source in read if source in pages]
        # While a page is unread, a record that seems to be gone may have moved there.
        is_partly_unread = any(source in pages for source in group.keys() - read.keys())
        if is_partly_unread or (lost and not self.wrapper.is_detail):
            return
        old = [Record(source, fields) for source in known for fields in pages[source]["records"]]
        new = [Record(s, each.fields) for s in known for each in read[s].records]
        key = self.wrapper.key or (() if self.wrapper.is_detail else None)
        compare = partial(differences, names=self.wrapper.names, key=key, ignored=ignored | lost)
        crossed = [each for s in known for each in _crossing(pages[s], read[s], compare)]
        changes = compare(old, new)
        result.changes += [c for c in changes if (c.kind, c.after or c.before) not in crossed]
        result.started |= len(known) < len(read)
        for source, reading in read.items():
            last = {name: each.fields[name] for each in old for name in lost}
            records = [record.fields | last for record in reading.records]
            had = [n for n in self.wrapper.names if records and all(r[n] for r in records)]
            around = surroundings_of(reading.first.found, reading.tree)
            pages[source] = {
                "records": records,
                "had": had,
                "around": around or pages.get(source, {}).get("around"),
                "cut": reading.is_cut,
                "found": [each.fields for each in reading.found] if self.wrapper.where else None,
            }
            result.records += len(records)

    def _fits(self, reading: Reading, before: dict[str, Any] | None) -> bool:
        """Whether the page has records, or is a list without any."""
        if reading.first.fitted or self.wrapper.is_detail:
            return reading.first.fitted
        if before and before["around"]:
            return is_emptied(before["around"], before["records"], reading.tree)
        return not (before and before["records"]) and looks_empty(reading.tree)

    def _deliver(self, history: WatchHistory, notifiers: Sequence[Notifier]) -> list[str]:
        failures = []
        for notifier in notifiers:
            try:
                for alert in history.unsent(self.name, notifier.name):
                    notifier.send(alert)
                    history.mark_sent(alert, notifier.name)
            except WcError as error:
                failures.append(f"{notifier.name}: {error}")
        return failures


def _crossing(
    before: dict[str, Any],
    reading: Reading,
    compare: Callable[[Sequence[Record], Sequence[Record]], list[Change]],
) -> list[tuple[str, Fields]]:
    """Return the changes that are none, as a row only moved off the last page read, or onto it."""
    if "cut" not in before:  # Only the first page was read then.
        later = [("added", record.fields) for each in reading.later for record in each.records]
    elif reading.is_cut or before["cut"]:
        later = []
    else:
        return []
    old = [Record("", fields) for fields in before.get("found") or before["records"]]
    changes = compare(old, reading.found)
    left = at_the_end(changes, "removed", old) if reading.is_cut else []
    came = at_the_end(changes, "added", reading.found) if before.get("cut") else []
    if len(came) == len(reading.found):  # So much is new that no old row is left to go by.
        came = []
    return later + [("removed", row) for row in left] + [("added", row) for row in came]
