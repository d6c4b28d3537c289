"""Format a job's report as text for the terminal, in English or Korean."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from wcproject.console import aligned
from wcproject.jobs.flow import flow_lines
from wcproject.jobs.report import OUTCOMES
from wcproject.reasons import Reason, message, note_heading

_SHOWN_ONLY_IF_ANY = ("filtered", "queued", "waiting")
_NOTES_OF_A_KIND = 8
_BAR = 20


def summary(report: dict[str, Any], *, every_note: bool = False, language: str = "en") -> str:
    title = message("Job {job}: {status}", job=report["job"], status=_term(report["status"]))
    lines = [title.words(language), "", *_table(report, language)]
    for channel in report["channels"]:
        if details := [f"  {line}" for line in _details(channel, every_note, language)]:
            lines += ["", f"{channel['channel']}:", *details]
    if report["exclusions"] or (every_note and report["flow"]["found"]):
        lines += ["", *flow_lines(report["flow"], language)]
    if "harvest" in report:
        lines += ["", *(line.words(language).rstrip() for line in harvest_lines(report["harvest"]))]
    ending = (*prospects(report), _conclusion(report))
    return "\n".join([*lines, "", *(each.words(language) for each in ending)])


def prospects(report: dict[str, Any]) -> Iterator[Reason]:
    """Yield how many of the missed pages cannot be had, and how many another run may bring."""
    if count := report["missed"]["lasting"]:
        yield Reason("missed_for_good", count=count)
    if count := report["missed"]["passing"]:
        yield Reason("missed_for_now", count=count)


def _term(name: str) -> Reason:
    """Return the word for a status, an outcome or a column."""
    return Reason("report_term", name=name.replace("_", " "))


def _table(report: dict[str, Any], language: str) -> Iterator[str]:

    total = report["total"]
    names = ["found", *(name for name in OUTCOMES if total[name] or name not in _SHOWN_ONLY_IF_ANY)]
    entries = list(report["channels"])
    if len(entries) > 1:
        entries.append({"channel": _term("total").words(language), **total})
    rows = [[_term(name).words(language) for name in ("channel", *names)]]
    rows += [[entry["channel"], *(f"{entry[name]:,}" for name in names)] for entry in entries]
    return aligned(rows, numbers=True)


def _details(channel: dict[str, Any], every_note: bool, language: str) -> Iterator[str]:
    asked = channel["arguments"]
    if keywords := asked.get("keywords"):
        yield message("keywords: {words}", words=", ".join(keywords)).words(language)
    if asked.get("since") or asked.get("until"):
        first, last = asked.get("since") or "...", asked.get("until") or "..."
        yield message("period: {first} to {last}", first=first, last=last).words(language)
    if read := channel["lists"]["read"]:
        yield message("list pages read: {count:,}", count=read).words(language)
    for each in in_report_order(channel["reason_counts"]):
        outcome, reason = _term(each["outcome"]), Reason.from_json(each)
        if each["role"] == "list":
            outcome = message("list pages {outcome}", outcome=outcome)
        yield f"{outcome.words(language)}: {each['count']:,} - {reason.words(language)}"
        if advice := reason.advice(language):
            yield f"  {advice}"
    by_kind = defaultdict(list)
    for note in channel["notes"]:
        by_kind[note["kind_code"]].append(Reason.from_json(note))
    for kind, notes in by_kind.items():
        shown = notes if every_note else notes[:_NOTES_OF_A_KIND]
        if more := len(notes) - len(shown):
            shown.append(message("{count:,} more; `wcproject report` lists them all", count=more))
        yield from (f"{note_heading(kind).words(language)}: {n.words(language)}" for n in shown)
    if error := channel["error_reason"]:
        yield message("could not do its work: {why}", why=Reason.from_json(error)).words(language)


def in_report_order(reason_counts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the counts with pages before lists, and those of one outcome together."""
    outcomes = [each["outcome"] for each in reason_counts]
    return sorted(reason_counts, key=lambda c: (c["role"] == "list", outcomes.index(c["outcome"])))


def harvest_lines(state: Mapping[str, Any]) -> Iterator[Reason]:
    """Yield a focused crawl's harvest rate, and a bar for each stretch of fetches."""
    borrowed = message(", {count:,} of them borrowed", count=state["borrowed"])
    yield message(
        "Harvest rate {rate:.0%}: {on_topic:,} pages classed as on the topic"
        " in {fetched:,} fetches{borrowed} (budget {budget:,})",
        rate=state["on_topic"] / max(state["fetched"], 1),
        on_topic=state["on_topic"],
        fetched=state["fetched"],
        borrowed=borrowed if state["borrowed"] else "",
        budget=state["budget"],
    )
    for (start, before), (end, after) in pairwise([(0, 0), *state["curve"]]):
        rate = min(max(after - before, 0) / (end - start), 1)
        span, bar = f"{start + 1:,}-{end:,}".rjust(13), "#" * round(rate * _BAR)
        yield message("  fetches {span} {rate:>5.0%}  {bar}", span=span, rate=rate, bar=bar)


def _conclusion(report: dict[str, Any]) -> Reason:
    total = report["total"]
    if report["status"] == "running":
        return message("The job is still running.")
    if report["status"] == "stopped":
        return message("The job was stopped before its end. The same command goes on with it.")
    if report["complete"]:
        if not total["found"]:
            return message("Zero hits: every list was read, and none had a result.")
        return message("Complete: every link that was found is accounted for, and none failed.")
    if total["waiting"] and report["status"] == "finished":
        return message("The job reached its limit; the waiting links were not fetched.")
    if report["missed"]["lasting"] and not report["missed"]["passing"]:
        return message("Incomplete: see above.")
    return message("Incomplete: see above. The same command tries again whatever failed.")


def job_list(reports: list[dict[str, Any]], language: str = "en") -> str:
    from rich.cells import set_cell_size

    if not reports:
        return message("No jobs yet.").words(language)
    lines = [
        f"{each['created_at'][:10]}  {set_cell_size(_term(each['status']).words(language), 8)}"
        f"  {each['total']['stored']:>9,}  {each['job']}"
        for each in reports
    ]
    return "\n".join([message("created     status    documents  job").words(language), *lines])
