"""Saved wrappers: running one, watching its page, and the changes that were found."""

from itertools import count
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response

from wcproject.errors import InputError
from wcproject.jobs.launch import CrawlSpec
from wcproject.reasons import NO_REASON
from wcproject.web.context import RequestContext, Visiting, go
from wcproject.web.state import watch_key
from wcproject.web.views.downloads import attachment
from wcproject.web.views.jobs import chosen_hours
from wcproject.wrappers import storage
from wcproject.wrappers.watching.history import WatchHistory
from wcproject.wrappers.wrapper import Wrapper

router = APIRouter()

_ALERTS_SHOWN = 30


def wrapper_address(name: str) -> str:
    return f"/wrappers/{quote(name, safe='')}"


def _wrapper(visit: RequestContext, name: str) -> Wrapper:
    if name not in visit.desk.wrappers.names():
        raise HTTPException(404)
    return visit.desk.wrappers.load(name)


@router.get("/wrappers")
def wrapper_list(visit: Visiting) -> Response:
    repeats, rows = visit.desk.timetable.all(), []
    for name in visit.desk.wrappers.names():
        try:
            wrapper, fault = visit.desk.wrappers.load(name), NO_REASON
        except InputError as error:
            wrapper, fault = None, error.reason
        rows.append((name, wrapper, fault, repeats.get(watch_key(name))))
    return visit.page("wrappers.html", rows=rows)


@router.get("/changes")
def changes(visit: Visiting) -> Response:
    """Of every watch, also those that run from the command line."""
    alerts = WatchHistory.of(visit.desk.workspace).alerts(limit=_ALERTS_SHOWN)
    return visit.page("changes.html", alerts=alerts)


@router.get("/wrappers/{name}")
def show(visit: Visiting, name: str) -> Response:
    ledger = WatchHistory.of(visit.desk.workspace)
    return visit.page(
        "wrapper.html",
        name=name,
        wrapper=_wrapper(visit, name),
        check=visit.desk.processes.get(watch_key(name)),
        repeat=visit.desk.timetable.all().get(watch_key(name)),
        checked_at=ledger.watches().get(name),
        alerts=ledger.alerts(name, _ALERTS_SHOWN),
    )


@router.get("/wrappers/{name}/file")
def file(visit: Visiting, name: str) -> Response:
    wrapper = _wrapper(visit, name)
    return attachment(name, ".xml", lambda path: storage.save(wrapper, path))


@router.post("/wrappers/{name}/run")
def run(visit: Visiting, name: str) -> Response:
    """Each run is a job of its own, so that its records are those of one moment."""
    wrapper = _wrapper(visit, name)
    if not wrapper.url:
        return go(f"/jobs/new?kind=records&wrapper={quote(name)}")
    titles = (f"{name} ({number})" if number > 1 else name for number in count(1))
    title = next(title for title in titles if not visit.store.jobs.find(title))
    arguments = {"wrapper": str(visit.desk.wrappers.path(name)), "url": wrapper.url}
    with visit.checking():
        job = visit.desk.begin(title, CrawlSpec("records", arguments), {})
        return go(f"/jobs/{job.id}/records")
    return show(visit, name)


@router.post("/wrappers/{name}/watch")
def watch(visit: Visiting, name: str) -> Response:
    _wrapper(visit, name)
    with visit.checking("hours"):
        if visit.value("hours"):
            visit.desk.timetable.set(watch_key(name), chosen_hours(visit))
        if visit.value("hours") != "0":
            visit.desk.watch(name)
        return go(wrapper_address(name))
    return show(visit, name)


@router.api_route("/wrappers/{name}/delete", methods=["GET", "POST"])
def delete(visit: Visiting, name: str) -> Response:
    if name not in visit.desk.wrappers.names():
        raise HTTPException(404)
    if visit.is_post:
        visit.desk.timetable.set(watch_key(name), 0)
        visit.desk.processes.stop(watch_key(name))
        visit.desk.wrappers.delete(name)
        WatchHistory.of(visit.desk.workspace).forget(name)
        return go("/wrappers?done=deleted")
    loss = visit.language.say("The changes that it found go with it. Its jobs keep their records.")
    return visit.page("delete.html", name=name, loss=loss, back="/wrappers")
