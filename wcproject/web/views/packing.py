"""Packing a job, and opening a packed one."""

from pathlib import Path

from fastapi import APIRouter, Response

from wcproject.errors import InputError
from wcproject.jobs.packing import ENDING, pack_job, unpack_job
from wcproject.web.context import Context, go
from wcproject.web.guard import MAX_BODY_BYTES
from wcproject.web.responses import attachment

router = APIRouter()


@router.get("/jobs/{job:int}/pack")
def pack(ctx: Context) -> Response:
    def write(path: Path) -> None:
        pack_job(ctx.app.workspace, ctx.store, ctx.job, path)

    return attachment(ctx.job.name, ENDING, write)


@router.api_route("/unpack", methods=["GET", "POST"])
def unpack(ctx: Context) -> Response:
    uploads, held, job, remarks = ctx.app.uploads, ctx.value("held"), None, None
    if ctx.is_post:
        with ctx.checking("file"):
            if upload := ctx.upload("file"):
                held = uploads.hold(upload.filename or "", upload.file)
            if not held:
                raise InputError("Choose a packed job’s file.")
            path = uploads.path(held)
            job, remarks = unpack_job(ctx.app.workspace, ctx.store, path, ctx.value("name"))
            uploads.drop(path)
            if not remarks:
                return go(f"/jobs/{job.id}")
    return ctx.page(
        "unpack.html", held=held, job=job, remarks=remarks, most=MAX_BODY_BYTES // 1024**2
    )
