"""A job's trend, top terms and keyword network."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from wcproject.analysis.findings import Analysis
from wcproject.analysis.method import Method
from wcproject.analysis.outputs import write_analysis
from wcproject.jobs.analysis import analyze_job
from wcproject.jobs.launch import job_key
from wcproject.jobs.nouns import lexicon_of
from wcproject.web.background import BackgroundTask
from wcproject.web.context import RequestContext, Visiting, go
from wcproject.web.fields import whole_number
from wcproject.web.figures import figures_of
from wcproject.web.views.downloads import attachment
from wcproject.web.views.jobs import job_page

router = APIRouter(prefix="/jobs/{job:int}/analysis")

_QUICK_SECONDS = 2


@dataclass(frozen=True, slots=True)
class _Findings:
    analysis: Analysis
    basis: object
    """What it was made from, to tell when it is out of date."""


def _method(visit: RequestContext) -> Method:
    method = Method(duplicates=bool(visit.value("duplicates")))
    chosen = {name: whole_number(visit, name) for name in ("top", "window", "min_weight", "depth")}
    for name, value in {**chosen, **{n: visit.value(n) for n in ("unit", "interval")}}.items():
        with visit.checking(name):
            method = replace(method, **{name: value}) if value else method  # type: ignore[arg-type]
    return method


def _analysing(visit: RequestContext, method: Method) -> BackgroundTask[_Findings]:
    """The analysis of the job as it is now. A page that is waiting for one takes what comes."""
    store, job = visit.store, visit.job
    basis = job.revision, store.jobs.tallies(job), lexicon_of(store, job)
    key = job_key(job), method
    chore = visit.desk.analyses.get(key)
    if chore and (visit.is_refresh or (chore.result and chore.result.basis == basis)):
        return chore
    return visit.desk.analyses.start(
        key, lambda _: _Findings(analyze_job(store, job, method), basis)
    )


@router.get("")
def show(visit: Visiting) -> Response:
    method, job = _method(visit), visit.job
    has_documents = next(visit.store.documents.of_job(job, fields=()), None) is not None
    chore = _analysing(visit, method).wait(_QUICK_SECONDS) if has_documents else None
    analysis = chore.result.analysis if chore and chore.result and not chore.is_busy else None

    def link(term: str) -> str:
        return f"/jobs/{job.id}/context?{urlencode({'word': term})}"

    return job_page(
        visit,
        "analysis.html",
        method=method,
        chore=chore,
        is_waiting=chore is not None and analysis is None and not chore.error,
        analysis=analysis,
        figures=figures_of(analysis, visit.language, link) if analysis else {},
        link=link,
    )


@router.get("/files")
def files(visit: Visiting) -> Response:
    method = _method(visit)
    findings = None if visit.errors else _analysing(visit, method).wait(None).result
    if findings is None:
        return go(f"/jobs/{visit.job.id}/analysis?{visit.request.url.query}")  # It says why.

    def write(path: Path) -> None:
        write_analysis(findings.analysis, path.parent / "files")
        shutil.make_archive(str(path.with_suffix("")), "zip", path.parent / "files")

    return attachment(f"{visit.job.name}-analysis", ".zip", write)
