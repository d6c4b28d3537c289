"""Upload dictionaries for an analysis."""

import os
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from wcproject.analysis.dictionary.reading import MOST_BYTES, read_dictionary
from wcproject.errors import InputError
from wcproject.files.atomic import write_file
from wcproject.files.names import safe_name
from wcproject.web import dictionary_files, method_form
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.responses import job_page

router = APIRouter(prefix="/jobs/{job:int}/analysis")


@router.get("/dictionaries")
def dictionaries(ctx: Context) -> Response:
    return job_page(ctx, "dictionaries.html", dictionaries=dictionary_files.uploaded(ctx))


@router.post("/dictionaries")
def add_dictionary(ctx: Context) -> Response:
    """Keep the file, and analyse with it in addition to what was last chosen."""
    with ctx.checking("file"):
        chosen = "dictionary", _save_upload(ctx)
        pairs = method_form.method_pairs(method_form.with_kept_method(ctx))
        query = urlencode(list(dict.fromkeys([*pairs, chosen])))
        return go(f"/jobs/{ctx.job.id}/analysis?{query}")
    return dictionaries(ctx)


def _save_upload(ctx: RequestContext) -> str:
    """Return its name. A file that cannot be read replaces nothing."""
    if (upload := ctx.upload("file")) is None:
        raise InputError("Choose a dictionary file.")
    name, content = safe_name(upload.filename or ""), upload.file.read(MOST_BYTES + 1)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, name).write_bytes(content)
        try:
            read_dictionary(Path(scratch, name))
        except InputError as error:
            raise InputError(error.reason.replace(scratch + os.sep, "")) from None
    write_file(ctx.app.workspace.dictionaries / name, content)
    return name


@router.post("/dictionaries/delete")
def delete_dictionary(ctx: Context) -> Response:
    if path := dictionary_files.uploaded(ctx).get(ctx.value("name")):
        path.unlink(missing_ok=True)
    return go(f"/jobs/{ctx.job.id}/analysis/dictionaries")
