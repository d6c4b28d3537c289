"""Preprocessing: a job's word lists and discovered words, and a word in its context."""

from dataclasses import replace

from fastapi import APIRouter, Response

from wcproject.analysis.lexicon import FILE_KINDS, Lexicon, default_stopwords
from wcproject.jobs.nouns import edited, lexicon_of, preview, set_lexicon, word_in_context
from wcproject.web.context import RequestContext, Visiting, go
from wcproject.web.fields import required
from wcproject.web.views.jobs import job_page

router = APIRouter(prefix="/jobs/{job:int}")

_SAMPLE_LENGTH = 900
_NEW_WORDS_SHOWN = 300
_USES_A_PAGE = 50


@router.api_route("/words", methods=["GET", "POST"])
def words(visit: Visiting) -> Response:
    job = visit.job
    lexicon = lexicon_of(visit.store, job)
    if visit.is_post:
        lexicon = _as_typed(visit, lexicon)
        if not visit.errors and not visit.value("preview"):
            _apply(visit, lexicon)
            return go(f"/jobs/{job.id}/words?done=saved")
    after = visit.number("preview") or visit.number("sample")
    documents = (
        document
        for start in (max(after - 1, 0), 0)
        for document in visit.store.documents.of_job(job, fields=("title", "text"), after=start)
    )
    sample = next((document for document in documents if document.text), None)
    text = sample.text if sample else ""
    if len(text) > _SAMPLE_LENGTH:
        text = text[:_SAMPLE_LENGTH].rsplit(maxsplit=1)[0] + "…"
    return job_page(
        visit,
        "words.html",
        lexicon=lexicon,
        new_words=lexicon.new_words[:_NEW_WORDS_SHOWN],
        default_stopwords=default_stopwords(),
        sample=sample,
        text=text,
        nouns=preview(text, lexicon),
    )


def _as_typed(visit: RequestContext, lexicon: Lexicon) -> Lexicon:
    for kind in FILE_KINDS:
        with visit.checking(kind):
            lexicon = edited(lexicon, {kind: visit.value(kind)})
    decisions = {new.word: visit.value(f"new:{new.word}") for new in lexicon.new_words}
    lexicon = lexicon.deciding(
        accept=[word for word, decision in decisions.items() if decision == "accepted"],
        reject=[word for word, decision in decisions.items() if decision == "rejected"],
    )
    return replace(lexicon, default_stopwords=bool(visit.value("default_stopwords")))


def _apply(visit: RequestContext, lexicon: Lexicon) -> None:
    set_lexicon(visit.store, visit.job, lexicon)
    if not visit.desk.crawls.standing(visit.job).is_crawling:  # A crawl ends by applying it.
        visit.desk.crawls.redo(visit.job, "nouns")


@router.post("/words/stop")
def stop_word(visit: Visiting) -> Response:
    lexicon = lexicon_of(visit.store, visit.job)
    lines = [*lexicon.lists.stopwords, required(visit.value("word"))]
    _apply(visit, edited(lexicon, {"stopwords": "\n".join(lines)}))
    return go(f"/jobs/{visit.job.id}/analysis?done=saved")


@router.get("/context")
def context(visit: Visiting) -> Response:
    word = visit.value("word")[:100]
    found = word_in_context(visit.store, visit.job, word) if word else ()
    uses, earlier, later = visit.leaf(found, _USES_A_PAGE)
    return job_page(visit, "context.html", word=word, uses=uses, earlier=earlier, later=later)
