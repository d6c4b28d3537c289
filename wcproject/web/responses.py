"""The responses that many views give: a page of a job, and a file to download."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from wcproject.files.names import safe_name
from wcproject.web.context import RequestContext


def job_page(ctx: RequestContext, template: str, **values: Any) -> Response:
    """One of the pages under a job's heading and tabs."""
    return ctx.page(template, job_state=ctx.app.crawls.state(ctx.job), **values)


def attachment(name: str, ending: str, write: Callable[[Path], object]) -> Response:
    """A download that `write` makes. `name` is only offered to the browser, and is never a path."""
    folder = TemporaryDirectory(prefix="wcproject-")  # It also goes if the download breaks off.
    path = Path(folder.name) / f"download{ending}"
    write(path)
    return FileResponse(
        path,
        filename=safe_name(name) + ending,
        media_type="application/octet-stream",
        background=BackgroundTask(folder.cleanup),
    )
