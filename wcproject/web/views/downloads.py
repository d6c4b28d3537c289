"""A job's documents and its report as files."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from wcproject.errors import InputError
from wcproject.files.atomic import write_file
from wcproject.files.names import safe_name
from wcproject.jobs.export import BIGKINDS, EXPORT_ENDINGS, export_job
from wcproject.jobs.report import build_report
from wcproject.web.context import Visiting
from wcproject.web.views.jobs import job_page

router = APIRouter(prefix="/jobs/{job:int}")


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


@router.get("/download")
def download(visit: Visiting) -> Response:
    def export(path: Path) -> None:
        export_job(
            visit.store,
            visit.job,
            path,
            columns=list(BIGKINDS) if visit.value("bigkinds") else (),
            channel=visit.value("channel"),
            duplicates=not visit.value("originals"),
        )

    if kind := visit.value("format"):
        with visit.checking("format"):
            if f".{kind}" not in EXPORT_ENDINGS:
                raise InputError("Choose one of these.")
            return attachment(visit.job.name, f".{kind}", export)
    return job_page(visit, "download.html")


@router.get("/report.json")
def report_file(visit: Visiting) -> Response:
    text = json.dumps(build_report(visit.store, visit.job), ensure_ascii=False, indent=1)
    return attachment(f"{visit.job.name}-report", ".json", lambda path: write_file(path, text))
