"""The picker: pointing at blocks of a page to make a wrapper of section templates.

The form holds the whole state. Each change posts it, and the answer is the form again with the
matches, so the page and the saved wrapper cannot disagree. The page keeps the same fields in its
address, which a reload or a second tab asks for.
"""

from dataclasses import replace

from fastapi import APIRouter, Response

from wcproject.demo import board
from wcproject.errors import InputError
from wcproject.pages.urls import typed_url
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.fields import required
from wcproject.web.picker_form import Choice, read_choice
from wcproject.web.picker_pages import PickerPage
from wcproject.web.snapshot import snapshot
from wcproject.web.views.wrappers import (
    is_editable,
    saved_wrapper,
    show,
    wrapper_address,
    wrapper_list,
)
from wcproject.wrappers.storage import to_xml

router = APIRouter()


@router.post("/picker")
def open_page(ctx: Context) -> Response:
    with ctx.checking("url"):
        is_demo = bool(ctx.value("demo"))
        url = ctx.app.open_demo() + board.START if is_demo else required(ctx.value("url"))
        picker_page = PickerPage.fetch(typed_url(url), ctx.app.client())
        return go(f"/picker/{ctx.app.picker_pages.add(picker_page)}")
    return wrapper_list(ctx)


@router.post("/wrappers/{name}/edit")
def edit(ctx: Context, name: str) -> Response:
    wrapper = saved_wrapper(ctx, name)
    with ctx.checking():
        if not is_editable(wrapper):
            raise InputError("Only a wrapper that was picked from a page can be edited here.")
        picker_page = PickerPage.fetch(typed_url(wrapper.url), ctx.app.client())
        token = ctx.app.picker_pages.add(replace(picker_page, name=name, edited=wrapper))
        return go(f"/picker/{token}")
    return show(ctx, name)


@router.get("/picker/{token}/page")
def show_page(ctx: Context, token: str) -> Response:
    picker_page = ctx.app.picker_pages.get(token)
    numbers = {element.node.mem_id: element.number for element in picker_page.tree.elements}
    styles = None if ctx.value("plain") or not picker_page.styles else picker_page.styles
    return snapshot(picker_page.page, styles=styles, numbers=numbers)


@router.api_route("/picker/{token}", methods=["GET", "POST"])
def pick(ctx: Context, token: str) -> Response:
    opened = ctx.app.picker_pages.get(token)
    choice, is_taken = read_choice(ctx, opened), False
    if ctx.value("action") == "save" and ctx.is_post:
        with ctx.checking("name"):
            is_taken = _would_overwrite(ctx, opened, choice) and not ctx.value("replace")
        if is_taken:
            ctx.errors["name"] = "This name is taken."
        if not choice.picks:
            ctx.errors["fields"] = "Choose a block of the page first."
        if choice.wrapper and not ctx.errors:
            ctx.app.wrappers.save(ctx.value("name"), choice.wrapper)
            return go(wrapper_address(ctx.value("name")) + "?done=saved")
    return ctx.page("picker.html", token=token, opened=opened, choice=choice, is_taken=is_taken)


def _would_overwrite(ctx: RequestContext, opened: PickerPage, choice: Choice) -> bool:
    """Whether the name is that of a wrapper other than this one, before or after its changes."""
    name = required(ctx.value("name"))
    if not ctx.app.wrappers.path(name).exists():
        return False
    own = [choice.wrapper, opened.edited if name == opened.name else None]
    try:
        return to_xml(ctx.app.wrappers.load(name)) not in map(to_xml, filter(None, own))
    except InputError:
        return True
