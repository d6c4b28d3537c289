"""The web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from wcproject.errors import InputError, PageError, WcError
from wcproject.reasons import Reason
from wcproject.web.context import RequestContext
from wcproject.web.guard import Access, Guard
from wcproject.web.state import AppState
from wcproject.web.views import (
    analysis,
    channels,
    common,
    concordance,
    corrections,
    dictionaries,
    doctor,
    documents,
    downloads,
    exclusions,
    jobs,
    keys,
    newjob,
    packing,
    picker,
    reader,
    topics,
    words,
    wrappers,
)

VIEWS = (
    *(common, jobs, newjob, documents, reader, corrections, words, analysis, dictionaries),
    *(downloads, exclusions, channels, keys, topics, wrappers, picker, packing, doctor),
    concordance,
)


def create_app(state: AppState, access: Access) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with state.running():
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.shared, app.state.access = state, access
    for view in VIEWS:
        app.include_router(view.router)
    for kind in (HTTPException, WcError, Exception):
        app.add_exception_handler(kind, _failure)
    app.add_middleware(Guard, access=access)
    return app


def _failure(request: Request, error: Exception) -> Response:
    message: Reason | str
    if isinstance(error, HTTPException):
        status = error.status_code
        message = "" if status in (404, 405) else error.detail
    elif isinstance(error, WcError):
        status, message = 400 if isinstance(error, InputError | PageError) else 503, error.reason
    else:
        status, message = 500, "Something went wrong. The server’s log has the details."
    return RequestContext(request).page("failure.html", status, message=message)
