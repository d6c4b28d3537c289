"""Channels: the list, a new one from a pasted address, and checking and editing one."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

from wcproject.channels.catalogue import ChannelFile, parse_channel
from wcproject.channels.from_url import Draft, draft_channel, is_bare, save_draft, template_names
from wcproject.channels.last_checks import record_check
from wcproject.channels.overview import overview
from wcproject.channels.schema import Channel
from wcproject.channels.search_spec import SearchSpec
from wcproject.errors import InputError
from wcproject.jobs.channel_check import check_draft, draft_of_site
from wcproject.reasons import Reason
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.fields import CODE_TAKEN, new_code, period, required

router = APIRouter(prefix="/channels")

_CHECKING = "channel-checks"


def _file(ctx: RequestContext) -> ChannelFile:
    if file := ctx.channel_files.get(ctx.value("code")):
        return file
    raise HTTPException(404)


@router.get("")
def channel_list(ctx: Context) -> Response:
    checking = ctx.app.processes.get(_CHECKING)
    return ctx.page("channels.html", entries=overview(ctx.app.workspace), checking=checking)


@router.post("/check")
def check_all(ctx: Context) -> Response:
    ctx.app.processes.start(_CHECKING, "channel", "check", "--all")
    return go("/channels")


@router.api_route("/new", methods=["GET", "POST"])
def new_channel(ctx: Context) -> Response:
    if ctx.is_post and (draft := _draft(ctx)):
        channel = parse_channel(draft.text, draft.code)
        return _editor(ctx, None, draft.text, channel, draft.remarks)
    return ctx.page("newchannel.html", templates=template_names())


def _draft(ctx: RequestContext) -> Draft | None:
    (since, until), code = period(ctx), new_code(ctx, "new_code")
    with ctx.checking("url"):
        url = required(ctx.value("url"))
        if not ctx.errors:
            name, template = ctx.value("name"), ctx.value("template")
            keyword = ctx.value("keyword")
            if not template and is_bare(url, keyword):
                spec = SearchSpec(tuple(filter(None, [keyword])), since, until)
                return draft_of_site(ctx.app.processes, url, spec, code, name)
            return draft_channel(
                url, keyword, since, until, code=code, name=name, template=template
            )
    return None


@router.api_route("/edit", methods=["GET", "POST"])
def edit(ctx: Context) -> Response:
    file = _file(ctx) if ctx.value("code") else None
    if not ctx.is_post:
        return _editor(ctx, _file(ctx), _file(ctx).text, None)
    text, channel = ctx.value("text") + "\n", None
    with ctx.checking("text"):
        channel = _typed_channel(ctx, text, file)
        if ctx.value("action") == "save":
            is_same = file is not None and file.code == channel.site_code
            if not is_same and channel.site_code in ctx.channel_files:
                raise InputError(CODE_TAKEN)
            save_draft(Draft(channel.site_code, text), ctx.app.workspace, replace=is_same)
            return go("/channels?done=saved")
    return _editor(ctx, file, text, None if ctx.errors else channel)


def _typed_channel(ctx: RequestContext, text: str, file: ChannelFile | None) -> Channel:
    """Parse the typed text. Refuse a path outside the workspace, unless `file` has it too."""
    workspace = ctx.app.workspace
    channel = parse_channel(text, file.name if file else "TOML", workspace.channels)
    before = None
    with suppress(InputError):
        before = file.load() if file else None
    for key, value in channel:
        is_new_path = isinstance(value, Path) and value != getattr(before, key, None)
        if is_new_path and not value.resolve().is_relative_to(workspace.home.resolve()):
            raise InputError("{key} names a place outside the workspace", key=key)
    return channel


def _editor(
    ctx: RequestContext,
    file: ChannelFile | None,
    text: str,
    to_check: Channel | None,
    remarks: tuple[str | Reason, ...] = (),
) -> Response:
    check, (since, until) = None, period(ctx)
    if to_check and not ctx.errors:
        with ctx.checking():
            spec = SearchSpec(tuple(filter(None, [ctx.value("keyword")])), since, until)
            check = check_draft(ctx.app.processes, text, to_check, spec)
            if file and file.text.split() == text.split():
                record_check(ctx.app.workspace, file, check.summary())
    return ctx.page("channel.html", file=file, text=text, check=check, remarks=remarks)


@router.api_route("/delete", methods=["GET", "POST"])
def delete(ctx: Context) -> Response:
    file = _file(ctx)
    if file.path is None:
        raise HTTPException(404)
    if ctx.is_post:
        file.path.unlink(missing_ok=True)
        return go("/channels?done=deleted")
    loss = ctx.language.say("Its jobs keep their documents, but cannot run again without it.")
    return ctx.page("delete.html", name=file.code, loss=loss, back="/channels")
