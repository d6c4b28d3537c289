"""Edit a job's word lists, and accept or reject its discovered words."""

import json
import threading
from collections.abc import Mapping
from dataclasses import replace

from fastapi import APIRouter, Response

from wcproject.analysis.lexicon import FILE_KINDS, Lexicon, default_stopwords
from wcproject.analysis.nouns import NounExtractor
from wcproject.analysis.typed_lists import read_typed, remarks
from wcproject.jobs.lexicon import JobLexicon
from wcproject.jobs.nouns import lexicon_of, set_lexicon
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.edits import joined_edits, was_overtaken
from wcproject.web.fields import required
from wcproject.web.responses import job_page
from wcproject.web.word_counts import word_counts

router = APIRouter(prefix="/jobs/{job:int}")

_SAMPLE_LENGTH = 900
_NEW_WORDS_SHOWN = 300
_PARTS_OF_SPEECH = ("adjective", "verb")
_EDITING = threading.Lock()


@router.api_route("/words", methods=["GET", "POST"])
def words(ctx: Context) -> Response:
    job = ctx.job
    with _EDITING:
        kept = JobLexicon.load(ctx.store, job)
        lexicon = kept.lexicon
        fields = saved = _fields(kept)
        if ctx.is_post:
            fields = joined_edits(ctx, saved, FILE_KINDS)
            lexicon = _edited(ctx, lexicon, fields)
            if not ctx.errors and not ctx.value("preview"):
                _apply(ctx, lexicon, {kind: fields[kind] for kind in FILE_KINDS})
                joined = "&joined=1" if was_overtaken(ctx, saved) else ""
                return go(f"/jobs/{job.id}/words?done=saved{joined}")
    ctx.revised |= {kind: fields[kind] for kind in FILE_KINDS}
    counts = word_counts(ctx, kept.lexicon) if lexicon.new_words else {}
    after = ctx.number("preview") or ctx.number("sample")
    documents = (
        document
        for start in (max(after - 1, 0), 0)
        for document in ctx.store.documents.of_job(job, fields=("title", "text"), after=start)
    )
    sample = next((document for document in documents if document.text), None)
    text = sample.text if sample else ""
    if len(text) > _SAMPLE_LENGTH:
        text = text[:_SAMPLE_LENGTH].rsplit(maxsplit=1)[0] + "…"
    return job_page(
        ctx,
        "words.html",
        lexicon=lexicon,
        opened=json.dumps(saved),
        remarks={kind: list(remarks(kind, fields[kind])) for kind in FILE_KINDS},
        counts=counts,
        is_waiting=counts is None,
        new_words=lexicon.new_words[:_NEW_WORDS_SHOWN],
        default_stopwords=default_stopwords(),
        sample=sample,
        text=text,
        plain_nouns=NounExtractor(Lexicon(lexicon.analyser)).nouns(text),
        nouns=NounExtractor(lexicon).nouns(text),
    )


def _fields(kept: JobLexicon) -> dict[str, str]:
    """The form's values for what is saved."""
    lexicon = kept.lexicon
    fields: dict[str, str] = {kind: kept.text(kind) for kind in FILE_KINDS}
    fields |= {f"pos_{kind}": "1" * (kind in lexicon.pos) for kind in _PARTS_OF_SPEECH}
    for new in lexicon.new_words[:_NEW_WORDS_SHOWN]:
        status = lexicon.status(new)
        fields[f"new:{new.word}"] = status if status in ("accepted", "rejected") else ""
    return fields | {"default_stopwords": "1" * lexicon.default_stopwords}


def _edited(ctx: RequestContext, lexicon: Lexicon, fields: Mapping[str, str]) -> Lexicon:
    for kind in FILE_KINDS:
        with ctx.checking(kind):
            lexicon = lexicon.with_lists(**{kind: read_typed(kind, fields[kind])})
    decisions = {new.word: fields.get(f"new:{new.word}") for new in lexicon.new_words}
    lexicon = lexicon.with_decisions(
        accept=[word for word, decision in decisions.items() if decision == "accepted"],
        reject=[word for word, decision in decisions.items() if decision == "rejected"],
    )
    pos = tuple(kind for kind in _PARTS_OF_SPEECH if fields[f"pos_{kind}"])
    return replace(lexicon, default_stopwords=bool(fields["default_stopwords"]), pos=pos)


def _apply(ctx: RequestContext, lexicon: Lexicon, typed: Mapping[str, str] | None = None) -> None:
    set_lexicon(ctx.store, ctx.job, lexicon, typed)
    if not ctx.app.crawls.state(ctx.job).is_crawling:  # A crawl ends by applying it.
        ctx.app.crawls.redo(ctx.job, "nouns")


@router.post("/words/stop")
def stop_word(ctx: Context) -> Response:
    added = read_typed("stopwords", required(ctx.value("word")))
    with _EDITING:
        lexicon = lexicon_of(ctx.store, ctx.job)
        _apply(ctx, lexicon.with_lists(stopwords=[*lexicon.lists.stopwords, *added]))
    return go(f"/jobs/{ctx.job.id}/analysis?done=saved")
