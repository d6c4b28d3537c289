"""A job's trend, top terms and keyword network."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from wcproject.analysis.document_parts import USUAL_PARTS
from wcproject.analysis.findings import Analysis
from wcproject.analysis.method import Method
from wcproject.analysis.outputs import write_analysis
from wcproject.analysis.report import network_sections, sections
from wcproject.analysis.report.methods_paragraph import methods_paragraph, references
from wcproject.analysis.style import Style
from wcproject.jobs.analysis import analyze_job
from wcproject.jobs.launch import job_key
from wcproject.jobs.nouns import lexicon_of
from wcproject.store.filters import Filters
from wcproject.store.values import Job
from wcproject.web import dictionary_files, method_form, topic_names
from wcproject.web.background import BackgroundTask
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.figures import figures_of
from wcproject.web.filter_fields import filter_values, typed_filters
from wcproject.web.responses import attachment, job_page
from wcproject.web.result_cache import QUICK_SECONDS, up_to_date

router = APIRouter(prefix="/jobs/{job:int}/analysis")


def _analysing(
    ctx: RequestContext, method: Method, filters: Filters, also: list[Job]
) -> BackgroundTask[Analysis]:
    """The analysis of the jobs as they are now."""
    store, jobs = ctx.store, [ctx.job, *also]
    states = [
        (j.revision, store.jobs.tallies(j), lexicon_of(store, j), store.exclusions.reasons(j))
        for j in jobs
    ]
    basis = states, dictionary_files.editions(method)
    key = *map(job_key, jobs), method, filters
    return up_to_date(
        ctx, key, basis, lambda: analyze_job(store, jobs[0], method, None, filters, also=also)
    )


@router.get("")
def show(ctx: Context) -> Response:
    is_chosen = bool(method_form.method_pairs(ctx))
    ctx = method_form.with_kept_method(ctx)
    job, also = ctx.job, method_form.added_jobs(ctx)
    method, filters = method_form.chosen_method(ctx), typed_filters(ctx, also)
    if is_chosen and not ctx.errors and not ctx.is_refresh:
        method_form.keep_method(ctx)
    has_documents = next(ctx.store.documents.of_job(job, fields=()), None) is not None
    task = _analysing(ctx, method, filters, also).wait(QUICK_SECONDS) if has_documents else None
    analysis = task.result if task and not task.is_busy else None
    analysis = topic_names.named(ctx, analysis) if analysis else None

    def link(term: str) -> str:
        parts = "" if method.parts == USUAL_PARTS else ",".join(method.parts)
        query = {"word": term, "parts": parts, "duplicates": ctx.value("duplicates")}
        pairs = [*query.items(), *filter_values(ctx).items(), *(("also", j.name) for j in also)]
        return f"/jobs/{job.id}/context?{urlencode([pair for pair in pairs if pair[1]])}"

    return job_page(
        ctx,
        "analysis.html",
        method=method,
        chosen_filters=filters,
        also=also,
        job_ids={each.name: each.id for each in ctx.store.jobs.all()},
        task=task,
        is_waiting=task is not None and analysis is None and not task.error,
        analysis=analysis,
        link=link,
        is_chosen=is_chosen,
        dictionaries=dictionary_files.uploaded(ctx),
        pairs=method_form.method_pairs(ctx),
        starting_query=method_form.STARTING_QUERY,
        **(_results(ctx, analysis, link) if analysis else {}),
    )


def _results(ctx: RequestContext, analysis: Analysis, link: Callable[[str], str]) -> dict[str, Any]:
    style = Style(ctx.language.code)
    network = network_sections.network_section(analysis, style)
    clusters = network_sections.cluster_section(analysis, style)
    corpus = sections.supplement_sections(analysis, style, of_corpus=True)
    supplements = sections.supplement_sections(analysis, style, of_corpus=False)
    counts = sections.trend_section(analysis, style), sections.terms_section(analysis, style)
    sparser = network_sections.sparser_options(analysis)
    return {
        "figures": figures_of(analysis, [*counts, network, clusters, *corpus, *supplements], link),
        "network": network,
        "folded": [clusters, *corpus],
        "supplements": supplements,
        "topics": topic_names.topics_of(analysis),
        "warnings": network_sections.warnings(analysis, style),
        "sparser_query": method_form.changed_query(ctx, sparser) if sparser else "",
        "paragraph": methods_paragraph(analysis, style),
        "references": references(analysis),
    }


@router.get("/files")
def files(ctx: Context) -> Response:
    ctx = method_form.with_kept_method(ctx)
    also = method_form.added_jobs(ctx)
    method, filters = method_form.chosen_method(ctx), typed_filters(ctx, also)
    formats = tuple(ctx.values("figures")) or ("png",)
    style = Style(ctx.value("lang") or ctx.language.code, bool(ctx.value("grey")), formats)
    analysis = None if ctx.errors else _analysing(ctx, method, filters, also).wait(None).result
    if analysis is None:
        return go(f"/jobs/{ctx.job.id}/analysis?{ctx.request.url.query}")  # It says why.

    def write(path: Path) -> None:
        write_analysis(topic_names.named(ctx, analysis), path.parent / "files", style)
        shutil.make_archive(str(path.with_suffix("")), "zip", path.parent / "files")

    return attachment(f"{ctx.job.name}-analysis", ".zip", write)


@router.post("/topic-names")
def name_topics(ctx: Context) -> Response:
    topic_names.keep(ctx, dict(zip(ctx.values("topic"), ctx.values("name"), strict=False)))
    return ctx.go_on(f"/jobs/{ctx.job.id}/analysis")
