"""Train topic classifiers on the documents of earlier jobs."""

import re
from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, Response

from wcproject.classification.model import Model
from wcproject.errors import InputError
from wcproject.files.names import safe_name
from wcproject.reasons import NO_REASON, Reason
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.fields import required
from wcproject.web.state import AppState

router = APIRouter(prefix="/topics")

_TRAINING = "train-"


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    model: Model | None = None
    fault: Reason = NO_REASON
    is_training: bool = False


def model_path(app: AppState, name: str) -> Path:
    if not re.fullmatch(r"\w[\w -]{0,39}", name) or safe_name(name) != name:
        raise InputError("Use up to 40 letters, digits, spaces, - and _.")
    return app.topics / f"{name}.npz"


def models(app: AppState) -> list[Entry]:
    launches = {each.name.removeprefix(_TRAINING): each for each in app.processes.all(_TRAINING)}
    entries = {
        name: Entry(name, None, launch.error, launch.is_alive)
        for name, launch in launches.items()
        if launch.is_alive or launch.error
    }
    for path in app.topics.glob("*.npz"):
        try:
            entries.setdefault(path.stem, Entry(path.stem, Model.load(path)))
        except InputError as error:
            entries[path.stem] = Entry(path.stem, fault=error.reason)
    return [entries[name] for name in sorted(entries)]


@router.api_route("", methods=["GET", "POST"])
def topic_list(ctx: Context) -> Response:
    if ctx.is_post and _train(ctx):
        return go("/topics")
    return ctx.page("topics.html", entries=models(ctx.app), jobs=ctx.store.jobs.all())


def _train(ctx: RequestContext) -> bool:
    name = ctx.value("name")
    with ctx.checking("name"):
        path = model_path(ctx.app, required(name))
        training = ctx.app.processes.get(_TRAINING + name)
        if path.exists() or (training and training.is_alive):
            raise InputError("This name is taken.")
    jobs = [job for job in ctx.store.jobs.all() if str(job.id) in ctx.values("jobs")]
    if not jobs:
        ctx.errors["jobs"] = "Choose at least one job."
    if ctx.errors:
        return False
    classes = [f"{job.name.replace('=', ' ')}=" * (len(jobs) > 1) for job in jobs]
    sources = [f"--job={topic}{job.name}" for topic, job in zip(classes, jobs, strict=True)]
    ctx.app.processes.start(_TRAINING + name, "topic", "train", *sources, "-O", str(path))
    return True


@router.api_route("/{name}/delete", methods=["GET", "POST"])
def delete(ctx: Context, name: str) -> Response:
    path = model_path(ctx.app, name)
    if ctx.is_post:
        ctx.app.processes.stop(_TRAINING + name)
        path.unlink(missing_ok=True)
        return go("/topics?done=deleted")
    loss = ctx.language.say("Its jobs keep their documents, but cannot run again without it.")
    return ctx.page("delete.html", name=name, loss=loss, back="/topics")
