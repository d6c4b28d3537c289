"""Run one check of a watch: read the pages, compare, store the alert, then send it."""

import datetime as dt
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wcproject.errors import InputError, WcError
from wcproject.pages.urls import site_of, without_session
from wcproject.reasons import Reason, message
from wcproject.wrappers.records import Extraction, Record
from wcproject.wrappers.sources import Opener
from wcproject.wrappers.tree import NodeTree
from wcproject.wrappers.watching.alerts import Alert, Problem
from wcproject.wrappers.watching.changes import Change, differences
from wcproject.wrappers.watching.empty_lists import is_emptied, surroundings_of
from wcproject.wrappers.watching.history import WatchHistory
from wcproject.wrappers.watching.notifiers import Notifier
from wcproject.wrappers.wrapper import Wrapper


class _PageResult(NamedTuple):
    extraction: Extraction
    tree: NodeTree


_PageResults = dict[str, _PageResult | Problem]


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

    def __post_init__(self) -> None:
        if not self.sources:
            raise InputError("the wrapper names no page; give the address to watch")
        self.wrapper.check_fields(self.ignored, "ignore")

    def run(
        self, history: WatchHistory, open_page: Opener, notifiers: Sequence[Notifier] = ()
    ) -> CheckResult:
        outcomes = {without_session(each): self._read(each, open_page) for each in self.sources}
        # A site's lists are compared as one, since records move from page to page.
        groups: dict[str, _PageResults] = defaultdict(dict)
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

    def _read(self, source: str, open_page: Opener) -> _PageResult | Problem:
        shown = without_session(source)
        try:
            page = open_page(source)
        except WcError as error:
            return Problem.of("fetch failed", shown, error.reason)
        try:
            return _PageResult(self.wrapper.apply(page), NodeTree(page))
        except WcError as error:
            return Problem.of("template broken", shown, error.reason)

    def _compare(self, group: _PageResults, pages: dict[str, Any], result: CheckResult) -> None:
        """Add the group's changes and problems to `result`, and bring `pages` up to date."""
        read = {}
        for source, outcome in group.items():
            if isinstance(outcome, Problem):
                result.problems.append(outcome)
            elif _fits(outcome, pages.get(source)):
                read[source] = outcome
            else:
                result.problems.append(Problem.of("template broken", source, Reason("no_record")))
        lost: set[str] = set()
        for source, (extraction, _) in read.items():
            had = pages[source]["had"] if source in pages and extraction.fitted else ()
            if gone := [n for n in extraction.missing if n in had and n not in self.ignored]:
                reason = message("the wrapper no longer finds {names}", names=", ".join(gone))
                result.problems.append(Problem.of("template broken", source, reason))
                lost.update(gone)
        known = [source for source in read if source in pages]
        # While a page is unread, a record that seems to be gone may have moved there.
        blind = any(source in pages for source in group.keys() - read.keys())
        if blind or (lost and not self.wrapper.is_detail):
            return
        old = [Record(source, fields) for source in known for fields in pages[source]["records"]]
        new = [Record(s, each.fields) for s in known for each in read[s].extraction.records]
        key = self.wrapper.key or (() if self.wrapper.is_detail else None)
        ignored = {*self.ignored, *self.wrapper.counters, *lost}
        result.changes += differences(old, new, self.wrapper.names, key, ignored)
        result.started |= len(known) < len(read)
        for source, (extraction, tree) in read.items():
            last = {name: each.fields[name] for each in old for name in lost}
            records = [record.fields | last for record in extraction.records]
            had = [n for n in self.wrapper.names if records and all(r[n] for r in records)]
            around = surroundings_of(extraction.found, tree) or pages.get(source, {}).get("around")
            pages[source] = {"records": records, "had": had, "around": around}
            result.records += len(records)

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


def _fits(outcome: _PageResult, before: dict[str, Any] | None) -> bool:
    """Whether the page has records, or is a list that has lost them all."""
    if outcome.extraction.fitted or not (before and before["around"]):
        return outcome.extraction.fitted
    return is_emptied(before["around"], before["records"], outcome.tree)
