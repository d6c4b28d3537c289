"""The list of jobs, a job's report, and its controls."""

from typing import Any

from fastapi import APIRouter, Response

from wcproject.demo import site as demo
from wcproject.errors import InputError
from wcproject.jobs.launch import CrawlSpec, job_key
from wcproject.web.context import RequestContext, Visiting, go
from wcproject.web.timetable import HOURS

router = APIRouter()

_JOBS_A_PAGE = 30
_MISSED_A_PAGE = 50


def job_page(visit: RequestContext, template: str, **values: Any) -> Response:
    """One of the pages under a job's heading and tabs."""
    return visit.page(template, standing=visit.desk.crawls.standing(visit.job), **values)


def chosen_hours(visit: RequestContext) -> int:
    if (hours := visit.number("hours")) not in HOURS:
        raise InputError("Choose one of these.")
    return hours


@router.get("/")
def job_list(visit: Visiting) -> Response:
    jobs, newer, older = visit.leaf(visit.store.jobs.all(), _JOBS_A_PAGE)
    repeats = visit.desk.timetable.all()
    rows = [(visit.desk.crawls.standing(job), repeats.get(job_key(job))) for job in jobs]
    return visit.page("jobs.html", rows=rows, newer=newer, older=older)


@router.post("/demo")
def start_demo(visit: Visiting) -> Response:
    name = visit.language.say("Demo: vaccines and climate")
    arguments = {**demo.ARGUMENTS, "keywords": demo.ARGUMENTS["keywords"].split(",")}
    order = CrawlSpec(demo.CODE, arguments)
    job = visit.store.jobs.find(name) or visit.desk.crawls.create(name, order, {})
    visit.desk.start(job)
    return go(f"/jobs/{job.id}")


@router.get("/jobs/{job:int}")
def report(visit: Visiting) -> Response:
    missed = visit.store.jobs.missed(
        visit.job, after=visit.number("after"), limit=_MISSED_A_PAGE + 1
    )
    shown = missed[:_MISSED_A_PAGE]
    return job_page(
        visit,
        "report.html",
        missed=shown,
        more_missed=missed[_MISSED_A_PAGE:] and visit.link(after=shown[-1]["id"]) + "#missed",
        repeat=visit.desk.timetable.all().get(job_key(visit.job)),
    )


@router.post("/jobs/{job:int}/start")
def start(visit: Visiting) -> Response:
    with visit.checking():
        visit.desk.start(visit.job)
        return visit.go_on(f"/jobs/{visit.job.id}")
    return report(visit)


@router.post("/jobs/{job:int}/pause")
def pause(visit: Visiting) -> Response:
    with visit.checking():
        visit.desk.crawls.pause(visit.job)
        return visit.go_on(f"/jobs/{visit.job.id}")
    return report(visit)


@router.post("/jobs/{job:int}/repeat")
def repeat(visit: Visiting) -> Response:
    with visit.checking("hours"):
        visit.desk.timetable.set(job_key(visit.job), chosen_hours(visit))
        return go(f"/jobs/{visit.job.id}?done=saved")
    return report(visit)


@router.api_route("/jobs/{job:int}/delete", methods=["GET", "POST"])
def delete(visit: Visiting) -> Response:
    if visit.is_post:
        with visit.checking():
            visit.desk.delete(visit.job)
            return go("/?done=deleted")
    return visit.page(
        "delete.html",
        name=visit.job.name,
        loss=visit.language.say("Its documents, original pages and word lists go with it."),
        back=f"/jobs/{visit.job.id}",
    )


@router.post("/jobs/{job:int}/redo")
def redo(visit: Visiting) -> Response:
    """Try again what failed; an unfinished extraction goes before the nouns."""
    visit.desk.crawls.redo(visit.job, "nouns")
    return go(f"/jobs/{visit.job.id}")
