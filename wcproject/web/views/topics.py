"""Train topic classifiers on the documents of earlier jobs."""

from fastapi import APIRouter, Response

from wcproject.errors import InputError
from wcproject.web.classifiers import TRAINING, model_path, models
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.fields import required

router = APIRouter(prefix="/topics")


@router.api_route("", methods=["GET", "POST"])
def topic_list(ctx: Context) -> Response:
    if ctx.is_post and _train(ctx):
        return go("/topics")
    return ctx.page("topics.html", entries=models(ctx.app), jobs=ctx.store.jobs.all())


def _train(ctx: RequestContext) -> bool:
    name = ctx.value("name")
    with ctx.checking("name"):
        path = model_path(ctx.app, required(name))
        training = ctx.app.processes.get(TRAINING + name)
        if path.exists() or (training and training.is_alive):
            raise InputError("This name is taken.")
    jobs = [job for job in ctx.store.jobs.all() if str(job.id) in ctx.values("jobs")]
    if not jobs:
        ctx.errors["jobs"] = "Choose at least one job."
    if ctx.errors:
        return False
    classes = [f"{job.name.replace('=', ' ')}=" * (len(jobs) > 1) for job in jobs]
    sources = [f"--job={topic}{job.name}" for topic, job in zip(classes, jobs, strict=True)]
    ctx.app.processes.start(TRAINING + name, "topic", "train", *sources, "-O", str(path))
    return True


@router.api_route("/{name}/delete", methods=["GET", "POST"])
def delete(ctx: Context, name: str) -> Response:
    path = model_path(ctx.app, name)
    if ctx.is_post:
        ctx.app.processes.stop(TRAINING + name)
        path.unlink(missing_ok=True)
        return go("/topics?done=deleted")
    loss = ctx.language.say("Its jobs keep their documents, but cannot run again without it.")
    return ctx.page("delete.html", name=name, loss=loss, back="/topics")
