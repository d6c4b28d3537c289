"""A job's documents and its report as files."""

import json
from pathlib import Path

from fastapi import APIRouter, Response

from wcproject.errors import InputError
from wcproject.files.atomic import write_file
from wcproject.jobs.export import BIGKINDS, EXPORT_ENDINGS, WARC, export_job
from wcproject.jobs.missed import write_missed
from wcproject.jobs.report import build_report
from wcproject.jobs.sampling import USUAL_SEED, Sample
from wcproject.web.context import Context
from wcproject.web.fields import whole_number
from wcproject.web.filter_fields import typed_filters
from wcproject.web.responses import attachment, job_page

router = APIRouter(prefix="/jobs/{job:int}")


@router.get("/download")
def download(ctx: Context) -> Response:
    filters, size = typed_filters(ctx), whole_number(ctx, "sample")
    seed = 0 if ctx.value("seed") == "0" else whole_number(ctx, "seed") or USUAL_SEED

    def export(path: Path) -> None:
        export_job(
            ctx.store,
            ctx.job,
            path,
            columns=list(BIGKINDS) if ctx.value("bigkinds") else (),
            filters=filters,
            duplicates=not ctx.value("originals"),
            comments=bool(ctx.value("comments")),
            sample=Sample(size, seed) if size else None,
            pseudonymise=bool(ctx.value("pseudonymise")),
        )

    if (kind := ctx.value("format")) and not ctx.errors:
        with ctx.checking("format"):
            if f".{kind}" not in EXPORT_ENDINGS:
                raise InputError("Choose one of these.")
            if ctx.value("comments") and (ctx.value("bigkinds") or f".{kind}" == WARC):
                raise InputError("Comments come neither as WARC nor in the columns of BigKinds.")
            name = ctx.job.name + "-comments" * bool(ctx.value("comments"))
            return attachment(name, f".{kind}", export)
    return job_page(ctx, "download.html")


@router.get("/missed")
def missed_file(ctx: Context) -> Response:
    store, job, language = ctx.store, ctx.job, ctx.language.code
    return attachment(
        f"{job.name}-missed", ".csv", lambda at: write_missed(store, job, at, language)
    )


@router.get("/report.json")
def report_file(ctx: Context) -> Response:
    text = json.dumps(build_report(ctx.store, ctx.job), ensure_ascii=False, indent=1)
    return attachment(f"{ctx.job.name}-report", ".json", lambda path: write_file(path, text))
