"""Show the form for a new job, and start or estimate what it describes."""

from fastapi import APIRouter, Response

from wcproject.channels.catalogue import channel_groups
from wcproject.channels.overview import overview
from wcproject.errors import InputError
from wcproject.jobs.launch import CrawlSpec, job_key
from wcproject.reasons import Reason
from wcproject.store.values import Job
from wcproject.web.classifiers import models
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.estimate import estimate_job
from wcproject.web.fields import (
    chosen_hours,
    required,
)
from wcproject.web.job_form import held_file, keep_addresses, typed_crawl

router = APIRouter()

_LONGEST_NAME = 200


@router.api_route("/jobs/new", methods=["GET", "POST"])
def new_job(ctx: Context) -> Response:
    estimate = []
    if ctx.is_post and ctx.value("estimate"):
        _hold_upload(ctx)
        estimate = _estimate(ctx)
    elif ctx.is_post and (job := ctx.app.submissions.once(ctx.submission, lambda: _create(ctx))):
        return go(f"/jobs/{job.id}")
    return ctx.page(
        "newjob.html",
        channels=[entry for entry in overview(ctx.app.workspace) if entry.channel],
        groups=channel_groups(ctx.app.workspace),
        estimate=estimate,
        held_file=held_file(ctx),
        models=[each for each in models(ctx.app) if each.model],
        wrappers=ctx.app.wrappers.names(),
    )


def _hold_upload(ctx: RequestContext) -> None:
    if upload := ctx.upload("file"):
        ctx.revised["held_file"] = ctx.app.uploads.hold(upload.filename or "", upload.file)


def _create(ctx: RequestContext) -> Job | None:
    _hold_upload(ctx)
    name = " ".join(ctx.value("name").split())
    with ctx.checking("name"):
        if len(required(name)) > _LONGEST_NAME:
            raise InputError("This name is too long.")
        if ctx.store.jobs.find(name):
            raise InputError("There is already a job of this name.")
    with ctx.checking("hours"):
        hours = chosen_hours(ctx)
    spec = typed_crawl(ctx)
    if ctx.errors:
        return None
    if spec.spider == "urls":
        file = str(keep_addresses(ctx, ctx.app.workspace.address_lists(name)))
        spec = CrawlSpec(spec.spider, {**spec.arguments, "file": file})
    with ctx.checking():
        job = ctx.app.begin(name, spec, _settings(ctx))
        ctx.app.timetable.set(job_key(job), hours)
        if held := held_file(ctx):
            ctx.app.uploads.drop(held)
        return job
    return None


def _estimate(ctx: RequestContext) -> list[Reason]:
    spec = typed_crawl(ctx)
    if not ctx.errors and spec.spider in ("channel", "site"):
        with ctx.checking():
            lines = estimate_job(ctx.app.processes, spec, _settings(ctx))
            return [_with_channel_name(ctx, line) for line in lines]
    return []


def _with_channel_name(ctx: RequestContext, line: Reason) -> Reason:
    """An estimate names each channel by its code."""
    if line.code != "about" or not isinstance(code := line.params["subject"], str):
        return line
    return Reason("about", subject=ctx.channel_name(code), cause=line.params["cause"])


def _settings(ctx: RequestContext) -> dict[str, str]:
    return {"ROBOTSTXT_OBEY": "0"} if ctx.value("permitted") else {}
