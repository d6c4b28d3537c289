"""Routes for static files, the choice of language, and logging in and out."""

import hashlib
from functools import cache
from importlib.resources import files

from fastapi import APIRouter, HTTPException, Request, Response

from wcproject.web.context import LANGUAGE_COOKIE, Context, go
from wcproject.web.guard import SESSION_COOKIE, SESSION_SECONDS, Access
from wcproject.web.language import Language

router = APIRouter()

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_YEAR = 365 * 24 * 3600


@cache
def _static_files() -> dict[str, bytes]:
    entries = files("wcproject.web.static").iterdir()
    return {e.name: e.read_bytes() for e in entries if e.name.rpartition(".")[2] in _TYPES}


@router.get("/static/{name}")
async def static(request: Request, name: str) -> Response:
    if (content := _static_files().get(name)) is None:
        raise HTTPException(404)
    headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()[:16]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=_TYPES[name.rpartition(".")[2]], headers=headers)


@router.post("/language")
def choose_language(ctx: Context) -> Response:
    response = ctx.go_on("/")
    response.set_cookie(LANGUAGE_COOKIE, Language.choose(ctx.value("code"), "").code, _YEAR)
    return response


@router.api_route("/login", methods=["GET", "POST"])
def log_in(ctx: Context) -> Response:
    access: Access = ctx.request.app.state.access
    if not access.needs_password:
        return go("/")
    if ctx.is_post:
        with ctx.checking("password"):
            access.check_password(str(ctx.form.get("password", "")), ctx.request)
            response, is_https = ctx.go_on("/"), ctx.request.url.scheme == "https"
            session = access.new_session()
            response.set_cookie(
                SESSION_COOKIE, session, SESSION_SECONDS, httponly=True, secure=is_https
            )
            return response
    return ctx.page("login.html")


@router.post("/logout")
def log_out() -> Response:
    response = go("/login")
    response.delete_cookie(SESSION_COOKIE)
    return response
