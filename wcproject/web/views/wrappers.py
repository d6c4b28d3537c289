"""Saved wrappers: running one, watching its page, and the changes that were found."""

from dataclasses import replace
from itertools import count
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response

from wcproject.errors import InputError
from wcproject.jobs.launch import CrawlSpec
from wcproject.reasons import NO_REASON
from wcproject.store.values import Job
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.fields import chosen_hours
from wcproject.web.responses import attachment
from wcproject.web.state import watch_key
from wcproject.wrappers import storage
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.watching.history import WatchHistory
from wcproject.wrappers.wrapper import Wrapper

router = APIRouter()

_ALERTS_SHOWN = 30


def wrapper_address(name: str) -> str:
    return f"/wrappers/{quote(name, safe='')}"


def saved_wrapper(ctx: RequestContext, name: str) -> Wrapper:
    if name not in ctx.app.wrappers.names():
        raise HTTPException(404)
    return ctx.app.wrappers.load(name)


def is_editable(wrapper: Wrapper) -> bool:
    return isinstance(wrapper.finder, Sections) and bool(wrapper.url)


@router.get("/wrappers")
def wrapper_list(ctx: Context) -> Response:
    repeats, rows = ctx.app.timetable.all(), []
    for name in ctx.app.wrappers.names():
        try:
            wrapper, fault = ctx.app.wrappers.load(name), NO_REASON
        except InputError as error:
            wrapper, fault = None, error.reason
        rows.append((name, wrapper, fault, repeats.get(watch_key(name))))
    return ctx.page("wrappers.html", rows=rows)


@router.get("/changes")
def changes(ctx: Context) -> Response:
    """Show the changes of every watch, also those that run from the command line."""
    alerts = WatchHistory.of(ctx.app.workspace).alerts(limit=_ALERTS_SHOWN)
    return ctx.page("changes.html", alerts=alerts)


@router.get("/wrappers/{name}")
def show(ctx: Context, name: str) -> Response:
    history, wrapper = WatchHistory.of(ctx.app.workspace), saved_wrapper(ctx, name)
    return ctx.page(
        "wrapper.html",
        name=name,
        wrapper=wrapper,
        is_editable=is_editable(wrapper),
        check=ctx.app.processes.get(watch_key(name)),
        repeat=ctx.app.timetable.all().get(watch_key(name)),
        checked_at=history.watches().get(name),
        alerts=history.alerts(name, _ALERTS_SHOWN),
    )


@router.get("/wrappers/{name}/file")
def file(ctx: Context, name: str) -> Response:
    wrapper = saved_wrapper(ctx, name)
    return attachment(name, ".xml", lambda path: storage.save(wrapper, path))


@router.post("/wrappers/{name}/run")
def run(ctx: Context, name: str) -> Response:
    """Run the wrapper as a new job, so that its records are those of one moment."""
    wrapper = saved_wrapper(ctx, name)
    if not wrapper.url:
        return go(f"/jobs/new?kind=records&wrapper={quote(name)}")

    def begin() -> Job:
        titles = (f"{name} ({number})" if number > 1 else name for number in count(1))
        title = next(title for title in titles if not ctx.store.jobs.find(title))
        arguments = {"wrapper": str(ctx.app.wrappers.path(name)), "url": wrapper.url}
        return ctx.app.begin(title, CrawlSpec("records", arguments), {})

    with ctx.checking():
        if job := ctx.app.submissions.once(ctx.submission, begin):
            return go(f"/jobs/{job.id}/records")
    return show(ctx, name)


@router.post("/wrappers/{name}/watch")
def watch(ctx: Context, name: str) -> Response:
    saved_wrapper(ctx, name)
    with ctx.checking("hours"):
        if ctx.value("hours"):
            ctx.app.timetable.set(watch_key(name), chosen_hours(ctx))
        if ctx.value("hours") != "0":
            ctx.app.watch(name)
        return go(wrapper_address(name))
    return show(ctx, name)


@router.post("/wrappers/{name}/ignore")
def ignore(ctx: Context, name: str) -> Response:
    """Choose the fields whose changes the wrapper's watches do not report."""
    wrapper = saved_wrapper(ctx, name)
    with ctx.checking("ignore"):
        ctx.app.wrappers.save(name, replace(wrapper, ignored=tuple(ctx.values("ignore"))))
        return go(wrapper_address(name) + "?done=saved")
    return show(ctx, name)


@router.api_route("/wrappers/{name}/delete", methods=["GET", "POST"])
def delete(ctx: Context, name: str) -> Response:
    if name not in ctx.app.wrappers.names():
        raise HTTPException(404)
    if ctx.is_post:
        ctx.app.timetable.set(watch_key(name), 0)
        ctx.app.processes.stop(watch_key(name))
        ctx.app.wrappers.delete(name)
        WatchHistory.of(ctx.app.workspace).forget(name)
        return go("/wrappers?done=deleted")
    loss = ctx.language.say("The changes that it found go with it. Its jobs keep their records.")
    return ctx.page("delete.html", name=name, loss=loss, back="/wrappers")
