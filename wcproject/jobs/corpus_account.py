"""Tell in an analysis how its corpus was chosen: the searches, the filters and the flow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wcproject.analysis.report.blocks import Number, Section, Table
from wcproject.analysis.snapshot import JobSnapshot
from wcproject.analysis.style import Style
from wcproject.analysis.supplement import Supplement
from wcproject.files.workbook import Sheet
from wcproject.jobs.flow import flow_steps
from wcproject.store.filters import Filters
from wcproject.store.selection import Flow

_PERIODS = {
    (True, True): "from {since} to {until}",
    (True, False): "from {since} on",
    (False, True): "up to {until}",
}


@dataclass(frozen=True)
class CorpusAccount(Supplement):
    describes_corpus = True

    jobs: Mapping[str, JobSnapshot]
    filters: Filters
    flow: Flow

    def tables(self, style: Style) -> Iterator[Sheet]:
        yield "flow", style.headings("step", "documents"), self._steps(style)

    def sections(self, style: Style) -> Iterator[Section]:
        rows = [(step, Number(f"{n:,}".replace("-", "−"))) for step, n in self._steps(style)]
        caption = style.say("From the documents that were found to those that were analysed.")
        table = Table(caption, style.headings("Step", "Documents"), rows)
        yield Section(style.say("Corpus"), [*self._gaps(style), *self._filters(style), table])

    def methods(self, style: Style) -> Iterator[str]:
        say, flow = style.say, self.flow
        yield from self._searches(style)
        lost = [
            ("{n} that could not be fetched", flow.missed),
            ("{n} outside the period or subject", flow.off_subject),
            ("{n} without text", flow.empty),
        ]
        if flow.empty and not self.jobs:
            yield say("Of {found} rows, {n} had no text.", found=flow.found, n=flow.empty)
        elif flow.found > flow.fetched:
            yield say(
                "Of {found} pages found, {fetched} were collected, leaving aside {lost}.",
                found=flow.found,
                fetched=flow.fetched,
                lost=style.listed([say(phrase, n=n) for phrase, n in lost if n]),
            )
        yield from self._gaps(style)
        yield from self._filters(style)
        excluded = (
            ("{n} excluded as ‘{reason}’" if reason else "{n} excluded on review", n, reason)
            for reason, n in flow.excluded.most_common()
        )
        removed = [
            ("{n} duplicate|{n} duplicates", flow.duplicates, ""),
            *excluded,
            ("{n} outside the filters", flow.filtered, ""),
        ]
        if phrases := [say(phrase, n=n, reason=reason) for phrase, n, reason in removed if n]:
            yield say(
                "Of {fetched} documents, these were removed: {removed}.",
                fetched=flow.fetched,
                removed=style.listed(phrases),
            )

    def summary(self) -> Iterator[str]:
        for name in self._incomplete:
            yield f"The job {name} is not complete; its report says what is missing."
        if self.flow.empty and not self.jobs:
            yield f"Rows without text, which are in no table: {self.flow.empty:,}"

    @property
    def _incomplete(self) -> list[str]:
        return [name for name, job in self.jobs.items() if not job.is_complete]

    def _searches(self, style: Style) -> Iterator[str]:
        say, jobs = style.say, self.jobs.values()
        if keywords := dict.fromkeys(f"‘{keyword}’" for job in jobs for keyword in job.keywords):
            yield say(
                "Documents were searched for with {keywords}.", keywords=style.listed([*keywords])
            )
        periods = sorted({period for job in jobs for period in job.periods})
        if periods and all(map(any, periods)):  # A crawl without a period covers the others'.
            worded = [say(_PERIODS[bool(a), bool(b)], since=a, until=b) for a, b in periods]
            yield say("The collection covered the period {periods}.", periods=style.listed(worded))

    def _gaps(self, style: Style) -> Iterator[str]:
        if self._incomplete:
            yield style.say("The collection was not complete, so some documents may be missing.")

    def _steps(self, style: Style) -> list[tuple[str, int]]:
        """A step that takes documents away has a negative count."""
        return [
            (step.label.words(style.lang), step.documents if step.is_total else -step.documents)
            for step in flow_steps(self.flow.to_json())
        ]

    def _filters(self, style: Style) -> Iterator[str]:
        if phrases := [phrase.words(style.lang) for phrase in self.filters.described()]:
            yield style.say("The documents were filtered: {filters}.", filters=", ".join(phrases))
