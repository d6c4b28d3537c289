"""Analyse a stored job."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from wcproject.analysis.discovery import NewWord
from wcproject.analysis.entry import Entry
from wcproject.analysis.lexicon import Lexicon, contains_any
from wcproject.analysis.method import Method
from wcproject.analysis.nouns import NounExtractor
from wcproject.analysis.snapshot import JobSnapshot
from wcproject.analysis.sources import Intake, Source, analyze_sources, completed, entry_of
from wcproject.console import progress, say
from wcproject.jobs.corpus_account import CorpusAccount
from wcproject.jobs.counted import Counted, counted_texts, fields_of
from wcproject.jobs.lexicon import JobLexicon
from wcproject.jobs.report import build_report, count_collection
from wcproject.jobs.selected import as_judged, checked_filters
from wcproject.store.filters import NO_FILTERS, Filters
from wcproject.store.selection import Flow, Verdict
from wcproject.store.store import Store
from wcproject.store.tasks import chunks
from wcproject.store.values import Document, Job

if TYPE_CHECKING:
    from wcproject.analysis.findings import Analysis

_FIELDS = ("title", "published", "date", "outlet", "keywords")


def analyze_job(
    store: Store,
    job: Job,
    method: Method | None = None,
    lexicon: Lexicon | None = None,
    filters: Filters = NO_FILTERS,
    *,
    also: Sequence[Job] = (),
) -> "Analysis":
    """Analyse the stored nouns, or those that another `lexicon` gives. The job is not changed.

    The jobs of `also` join the corpus, with the word lists of `job`.
    """
    sources = [JobSource(store, each) for each in (job, *also)]
    filters = checked_filters(store, [job, *also], filters)
    return analyze_corpus(sources, method or Method(), lexicon or sources[0].kept.lexicon, filters)


def analyze_corpus(
    sources: Sequence[Source], method: Method, lexicon: Lexicon, filters: Filters
) -> "Analysis":
    """Analyse jobs and tables, and record how the corpus came about."""
    found = analyze_sources(sources, method, lexicon, filters)
    jobs = {each.name: each.snapshot for each in sources if isinstance(each, JobSource)}
    return replace(
        found,
        supplements=(CorpusAccount(jobs, filters, found.flow), *found.supplements),
        inputs={"sources": list(jobs), **filters.to_json()},
        jobs=jobs,
    )


def _snapshot(store: Store, job: Job) -> JobSnapshot:
    count_collection(flow := Flow(), store.jobs.tallies(job))
    asked = [part.arguments for part in store.jobs.parts(job)]
    periods = ((each.get("since") or "", each.get("until") or "") for each in asked)
    return JobSnapshot(
        created_at=job.created_at,
        last_id=0,
        excluded=dict(store.exclusions.reasons(job)),
        keywords=tuple(
            dict.fromkeys(keyword for each in asked for keyword in each.get("keywords") or ())
        ),
        missed=flow.missed,
        off_subject=flow.off_subject,
        empty=flow.empty,
        doubles=flow.duplicates,
        periods=tuple(dict.fromkeys(periods)),
        is_complete=build_report(store, job)["complete"],
    )


class JobSource:
    nouns_column = ""

    def __init__(self, store: Store, job: Job, earlier: JobSnapshot | None = None) -> None:
        """With `earlier`, the job is read as it stood then, and brings no new words."""
        self._store, self._job = store, job
        self.name = job.name
        self.kept = JobLexicon.load(store, job)
        if earlier and earlier.created_at != job.created_at:
            say(f"warning: {job.name} is not the recipe's job of that name, and is taken as it is")
            earlier = None
        self.snapshot = earlier or _snapshot(store, job)
        self._earlier, self._reasons = earlier, self.snapshot.excluded

    def new_words(self, analyser: str) -> Iterable[NewWord]:
        return () if self._earlier else self.kept.lexicon.new_words

    def prepare(self, intake: Intake) -> None:
        flow, counted = intake.flow, self.snapshot
        flow.missed += counted.missed
        flow.off_subject += counted.off_subject
        flow.empty += counted.empty
        flow.fetched += counted.doubles
        flow.duplicates += counted.doubles
        for ids in chunks(list(self._reasons) if intake.has_several else []):
            for document in self._store.documents.get(self._job, ids):
                intake.exclude_everywhere(document, self._reasons[document.id])

    def entries(self, method: Method, lexicon: Lexicon, intake: Intake) -> Iterator[Entry]:
        counted = progress(self.counted(method, lexicon, intake), "Reading documents")
        by_sentence = method.unit == "sentence"

        def drafts() -> Iterator[tuple[Entry, str]]:
            for document, text, stored, is_duplicate in counted:
                is_counted = method.duplicates or not is_duplicate
                is_due = is_counted and (by_sentence or bool(text and not stored))
                nouns = [list(stored)] if is_counted and not is_due else []
                entry = entry_of(document, nouns, self.name)
                entry = entry._replace(is_duplicate=is_duplicate, counted_text=text)
                yield entry, text if is_due else ""

        return completed(drafts(), NounExtractor(lexicon), method)

    def counted(self, method: Method, lexicon: Lexicon, intake: Intake) -> Iterator[Counted]:
        """Yield what `intake` admits, without any stored nouns that `lexicon` would not give."""
        is_stale = contains_any(self.kept.using(lexicon).stale)
        documents = self._admitted(intake, [*fields_of(method.parts), *_FIELDS])
        for each in counted_texts(documents, method.parts, keep_duplicates=method.duplicates):
            yield each._replace(stored_nouns=()) if is_stale(each.text) else each

    def _admitted(self, intake: Intake, fields: list[str]) -> Iterator[Document]:
        stored = self._store.documents.of_job(self._job, fields=fields)
        if earlier := self._earlier:
            stored = takewhile(lambda document: document.id <= earlier.last_id, stored)
        last_id = 0
        for document in stored:
            last_id = document.id
            verdict = intake.admit(document, self._reasons.get(document.id))
            if (
                verdict == Verdict.KEPT
                and intake.has_several
                and intake.repeats(document.whole_text)
            ):
                verdict = Verdict.DUPLICATE
            if verdict != Verdict.LEFT_OUT:
                yield as_judged(document, verdict)
        self.snapshot = replace(self.snapshot, last_id=last_id)
