"""Keep a stored job's word lists, and extract its nouns again."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wcproject import __version__
from wcproject.analysis.discovery import discover
from wcproject.analysis.lexicon import Lexicon, contains_any
from wcproject.analysis.line_memory import LineMemory
from wcproject.analysis.nouns import NounExtractor
from wcproject.analysis.wordlists import Kind
from wcproject.channels.catalogue import channel_codes, load_channel
from wcproject.console import progress, say
from wcproject.errors import InputError
from wcproject.jobs.lexicon import JobLexicon
from wcproject.parallel import keeping_workers
from wcproject.store.store import Store
from wcproject.store.values import Document, Job, Outcome, Part
from wcproject.workspace import Workspace

_BATCH = 200


@dataclass(frozen=True, slots=True)
class Redone:
    documents: int
    changed: int
    lexicon: Lexicon


def lexicon_of(store: Store, job: Job) -> Lexicon:
    """The job's analyser, word lists and new words, as stored."""
    return JobLexicon.load(store, job).lexicon


def set_lexicon(
    store: Store, job: Job, lexicon: Lexicon, typed: Mapping[str, str] | None = None
) -> None:
    """Keep an edited lexicon, and its lists' texts. `redo_nouns` applies it to the documents."""
    NounExtractor(lexicon)  # Fails now if the analyser is not installed.
    kept = JobLexicon.load(store, job).using(lexicon)
    replace(kept, typed=typed or kept.typed).save(store, job)


def read_lists(
    workspace: Workspace, store: Store, job: Job, files: Mapping[Kind, Path] | None = None
) -> JobLexicon:
    """The job's lexicon with its files read again, and `files` in place of theirs. Not saved."""
    options = [_options_now(workspace, part) for part in store.jobs.parts(job)]
    kept = JobLexicon.load(store, job).following(options)
    for kind, path in (files or {}).items():
        kept = kept.with_file(kind, path)
    return kept.reread()


def _options_now(workspace: Workspace, part: Part) -> Mapping[str, Any]:
    """The options of a crawl, by its channel file as that is today."""
    if part.channel not in channel_codes(workspace):
        return part.options
    try:
        return {**load_channel(part.channel, workspace).chosen(), **part.arguments}
    except InputError as error:
        say(f"{error}; using the word lists that the channel had")
        return part.options


@keeping_workers()
def redo_nouns(
    store: Store,
    job: Job,
    *,
    stale: Iterable[str] = (),
    passing_over: Collection[str] = (),
    memory: LineMemory | None = None,
) -> Redone:
    """Find the new words of the whole job, and bring every document's nouns up to date.

    Analysed again are the documents without nouns, and those that hold a word whose treatment has
    changed. `stale` names more such words, folded; "" stands for all. `passing_over` names
    channels that are to stay without nouns. Of a document in `memory`, only the changed lines are
    analysed. What is left to do is stored first, so an interrupted run is completed by the
    next.
    """
    size = _size(store, job)  # Taken first: another worker may be adding documents.
    kept = _with_new_words(store, job)
    kept = replace(kept, stale=kept.stale.union(stale))
    kept.save(store, job)
    extractor = NounExtractor(kept.lexicon)
    is_stale = contains_any(kept.stale)
    batch: list[Document] = []
    documents = changed = 0

    def due() -> Iterator[tuple[Document, str]]:
        nonlocal documents
        fields = ["url", "text", "attachments", "nouns", "channel"]
        for document in progress(store.documents.of_job(job, fields=fields), "Nouns"):
            documents += 1
            text = document.whole_text
            if is_stale(text) if document.nouns else document.channel not in passing_over:
                yield document, text

    found = ((document, nouns) for document, (nouns,) in extractor.of_each(due()))
    if memory and memory.lexicon.reads_alike(kept.lexicon):
        found = ((each, extractor.nouns(text, memory.of(each.url))) for each, text in due())
    for document, nouns in found:
        if nouns != document.nouns:
            document.nouns = nouns
            batch.append(document)
            changed += 1
        if len(batch) == _BATCH:
            store.documents.update(job, batch, ["nouns"])
            batch = []
    store.documents.update(job, batch, ["nouns"])
    latest = JobLexicon.load(store, job)  # The lists may have been edited meanwhile.
    if latest.lexicon == kept.lexicon:
        settled = _fingerprint(store, job, size, passing_over)
        replace(latest, stale=frozenset(), settled=settled).save(store, job)
    return Redone(documents, changed, kept.lexicon)


def is_settled(store: Store, job: Job, passing_over: Collection[str] = ()) -> bool:
    """Whether neither documents nor lists have changed since `redo_nouns`. Reads no text."""
    kept, size = JobLexicon.load(store, job), _size(store, job)
    return not kept.stale and kept.settled == _fingerprint(store, job, size, passing_over)


def _size(store: Store, job: Job) -> int:
    return sum(each.count for each in store.jobs.tallies(job) if each.outcome == Outcome.STORED)


def _fingerprint(store: Store, job: Job, size: int, passing_over: Collection[str]) -> str:
    return f"{size} {store.jobs.named(job.name).revision} {sorted(passing_over)}"


def _with_new_words(store: Store, job: Job) -> JobLexicon:
    def texts() -> Iterator[str]:
        documents = store.documents.of_job(job, fields=["text", "attachments"])
        return (document.whole_text for document in progress(documents, "Looking for new words"))

    checksum = sum(zlib.crc32(text.encode(errors="replace")) for text in texts())
    kept = JobLexicon.load(store, job)
    surveyed = f"{__version__} {kept.lexicon.analyser} {checksum:x}"
    if surveyed == kept.surveyed:
        return kept
    new_words = discover(texts, kept.lexicon.analyser)
    kept = JobLexicon.load(store, job)  # The lists may have been edited meanwhile.
    return replace(kept.using(replace(kept.lexicon, new_words=new_words)), surveyed=surveyed)
