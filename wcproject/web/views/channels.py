"""Channels: the list, a new one from a pasted address, and checking and editing one."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

from wcproject.channels.catalogue import ChannelFile, parse_channel
from wcproject.channels.from_url import Draft, draft_channel, save_draft, template_names
from wcproject.channels.overview import overview
from wcproject.channels.schema import Channel, check_code
from wcproject.channels.search_spec import SearchSpec
from wcproject.errors import InputError
from wcproject.web.channel_check import check_draft
from wcproject.web.context import RequestContext, Visiting, go
from wcproject.web.fields import period, required

router = APIRouter(prefix="/channels")

_TAKEN = "There is already a channel with this code."


def _file(visit: RequestContext) -> ChannelFile:
    if file := visit.channel_files.get(visit.value("code")):
        return file
    raise HTTPException(404)


@router.get("")
def channel_list(visit: Visiting) -> Response:
    return visit.page("channels.html", entries=overview(visit.desk.workspace))


@router.api_route("/new", methods=["GET", "POST"])
def new_channel(visit: Visiting) -> Response:
    if visit.is_post and (draft := _draft(visit)):
        channel = parse_channel(draft.text, draft.code)
        return _editor(visit, None, draft.text, channel, draft.remarks)
    return visit.page("newchannel.html", templates=template_names())


def _draft(visit: RequestContext) -> Draft | None:
    since, until = period(visit)
    if code := visit.value("new_code"):
        try:
            if check_code(code) in visit.channel_files:
                visit.errors["new_code"] = _TAKEN
        except ValueError as error:
            visit.errors["new_code"] = str(error)
    with visit.checking("url"):
        url = required(visit.value("url"))
        if not visit.errors:
            name, template = visit.value("name"), visit.value("template")
            keyword = visit.value("keyword")
            return draft_channel(
                url, keyword, since, until, code=code, name=name, template=template
            )
    return None


@router.api_route("/edit", methods=["GET", "POST"])
def edit(visit: Visiting) -> Response:
    file = _file(visit) if visit.value("code") else None
    if not visit.is_post:
        return _editor(visit, _file(visit), _file(visit).text, None)
    text, channel = visit.value("text") + "\n", None
    with visit.checking("text"):
        channel = _typed_channel(visit, text, file)
        if visit.value("action") == "save":
            is_same = file is not None and file.code == channel.site_code
            if not is_same and channel.site_code in visit.channel_files:
                raise InputError(_TAKEN)
            save_draft(Draft(channel.site_code, text), visit.desk.workspace, replace=is_same)
            return go("/channels?done=saved")
    return _editor(visit, file, text, None if visit.errors else channel)


def _typed_channel(visit: RequestContext, text: str, file: ChannelFile | None) -> Channel:
    """Parse the typed text. Refuse a path outside the workspace, unless `file` has it too."""
    workspace = visit.desk.workspace
    channel = parse_channel(text, file.name if file else "TOML", workspace.channels)
    before = None
    with suppress(InputError):
        before = file.load() if file else None
    for key, value in channel:
        is_new_path = isinstance(value, Path) and value != getattr(before, key, None)
        if is_new_path and not value.resolve().is_relative_to(workspace.home.resolve()):
            raise InputError(f"{key} names a place outside the workspace")
    return channel


def _editor(
    visit: RequestContext,
    file: ChannelFile | None,
    text: str,
    to_check: Channel | None,
    remarks: tuple[str, ...] = (),
) -> Response:
    check, (since, until) = None, period(visit)
    if to_check and not visit.errors:
        with visit.checking():
            spec = SearchSpec(tuple(filter(None, [visit.value("keyword")])), since, until)
            check = check_draft(visit.desk.processes, text, to_check, spec)
    return visit.page("channel.html", file=file, text=text, check=check, remarks=remarks)


@router.api_route("/delete", methods=["GET", "POST"])
def delete(visit: Visiting) -> Response:
    file = _file(visit)
    if file.path is None:
        raise HTTPException(404)
    if visit.is_post:
        file.path.unlink(missing_ok=True)
        return go("/channels?done=deleted")
    loss = visit.language.say("Its jobs keep their documents, but cannot run again without it.")
    return visit.page("delete.html", name=file.code, loss=loss, back="/channels")
