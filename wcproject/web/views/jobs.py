"""The list of jobs, a job's report, and its controls."""

from fastapi import APIRouter, Response

from wcproject.demo import site as demo
from wcproject.errors import InputError
from wcproject.jobs.launch import CrawlSpec, job_key
from wcproject.reasons import message
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.fields import chosen_delay, chosen_hours, whole_number
from wcproject.web.responses import job_page

router = APIRouter()

_JOBS_A_PAGE = 30
_MISSED_A_PAGE = 50


@router.get("/")
def job_list(ctx: Context) -> Response:
    jobs, newer, older = ctx.paginate(ctx.store.jobs.all(), _JOBS_A_PAGE)
    repeats = ctx.app.timetable.all()
    rows = [(ctx.app.crawls.state(job), repeats.get(job_key(job))) for job in jobs]
    return ctx.page("jobs.html", rows=rows, newer=newer, older=older)


@router.post("/demo")
def start_demo(ctx: Context) -> Response:
    name = ctx.language.say("Demo: vaccines and climate")
    arguments = {**demo.ARGUMENTS, "keywords": demo.ARGUMENTS["keywords"].split(",")}
    spec = CrawlSpec(demo.CODE, arguments)
    job = ctx.store.jobs.find(name) or ctx.app.crawls.create(name, spec, {})
    ctx.app.start(job)
    return go(f"/jobs/{job.id}")


@router.get("/jobs/{job:int}")
def report(ctx: Context) -> Response:
    missed = ctx.store.jobs.missed(ctx.job, after=ctx.number("after"), limit=_MISSED_A_PAGE + 1)
    shown = missed[:_MISSED_A_PAGE]
    return job_page(
        ctx,
        "report.html",
        missed=shown,
        more_missed=missed[_MISSED_A_PAGE:] and ctx.link(after=shown[-1]["id"]) + "#missed",
        repeat=ctx.app.timetable.all().get(job_key(ctx.job)),
        is_paused=ctx.app.crawls.is_paused(ctx.job),
    )


@router.post("/jobs/{job:int}/start")
def start(ctx: Context) -> Response:
    with ctx.checking():
        changes = _changes(ctx)
        if not ctx.errors:
            ctx.app.start(ctx.job, changes)
            return ctx.go_on(f"/jobs/{ctx.job.id}")
    return report(ctx)


def _changes(ctx: RequestContext) -> dict[str, float | None]:
    """The limits and the pace that the form gives a job which has run before."""
    limits = {name: whole_number(ctx, name) for name in ("limit", "budget")}
    typed = limits | {"download_delay": chosen_delay(ctx)}
    changes = {name: value for name, value in typed.items() if ctx.values(name)}
    state = ctx.app.crawls.state(ctx.job)
    if state.is_crawling and any(state.argument(name) != new for name, new in changes.items()):
        raise InputError("Pause the job before you change it.")
    if (limit := limits["limit"]) and limit <= (stored := state.report["total"]["stored"]):
        ctx.errors["limit"] = message(
            "the job has {count:,} documents; write a larger number, or nothing", count=stored
        )
    return changes


@router.post("/jobs/{job:int}/pause")
def pause(ctx: Context) -> Response:
    with ctx.checking():
        ctx.app.crawls.pause(ctx.job)
        return ctx.go_on(f"/jobs/{ctx.job.id}")
    return report(ctx)


@router.post("/jobs/{job:int}/repeat")
def repeat(ctx: Context) -> Response:
    with ctx.checking("hours"):
        ctx.app.timetable.set(job_key(ctx.job), chosen_hours(ctx))
        return go(f"/jobs/{ctx.job.id}?done=saved")
    return report(ctx)


@router.api_route("/jobs/{job:int}/delete", methods=["GET", "POST"])
def delete(ctx: Context) -> Response:
    if ctx.is_post:
        with ctx.checking():
            ctx.app.delete(ctx.job)
            return go("/?done=deleted")
    loss = ctx.language.say("Its documents, original pages and word lists go with it.")
    return ctx.page("delete.html", name=ctx.job.name, loss=loss, back=f"/jobs/{ctx.job.id}")


@router.post("/jobs/{job:int}/redo")
def redo(ctx: Context) -> Response:
    """Try again what failed; an unfinished extraction goes before the nouns."""
    ctx.app.crawls.redo(ctx.job, "nouns")
    return go(f"/jobs/{ctx.job.id}")
