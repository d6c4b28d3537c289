"""The picker: pointing at blocks of a page to make a wrapper of section templates.

The form holds the whole state. Each change posts it, and the answer is the form again with the
matches, so the page and the saved wrapper cannot disagree.
"""

from dataclasses import dataclass, field, replace
from string import ascii_uppercase, digits

from fastapi import APIRouter, Response

from wcproject.demo import board
from wcproject.errors import InputError
from wcproject.pages.urls import typed_url, without_session
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.fields import required
from wcproject.web.picker_pages import PickerPage
from wcproject.web.snapshot import snapshot
from wcproject.web.views.wrappers import wrapper_address, wrapper_list
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.distances import Weights
from wcproject.wrappers.records import Record
from wcproject.wrappers.sections import Section, Slot
from wcproject.wrappers.tree import NodeTree
from wcproject.wrappers.wrapper import Wrapper

router = APIRouter(prefix="/picker")

_MOST_SECTIONS = 12
_MOST_SLOTS = 60
_WEIGHTS = ("path", "tags", "url")
_FIRST_WEIGHTS = Weights(tags=10)


@dataclass
class _Choice:
    sections: list[Section] = field(default_factory=list)
    is_tied: bool = False
    wrapper: Wrapper | None = None
    records: list[Record] = field(default_factory=list)
    matches: list[list[str]] = field(default_factory=list)
    """The node numbers that each section matches."""


@router.post("")
def open_page(ctx: Context) -> Response:
    with ctx.checking("url"):
        is_demo = bool(ctx.value("demo"))
        url = ctx.app.open_demo() + board.START if is_demo else required(ctx.value("url"))
        picker_page = PickerPage.fetch(typed_url(url), ctx.app.client())
        return go(f"/picker/{ctx.app.picker_pages.add(picker_page)}")
    return wrapper_list(ctx)


@router.get("/{token}/page")
def show_page(ctx: Context, token: str) -> Response:
    picker_page = ctx.app.picker_pages.get(token)
    numbers = {element.node.mem_id: element.number for element in picker_page.tree.elements}
    styles = None if ctx.value("plain") or not picker_page.styles else picker_page.styles
    return snapshot(picker_page.page, styles=styles, numbers=numbers)


@router.api_route("/{token}", methods=["GET", "POST"])
def pick(ctx: Context, token: str) -> Response:
    picker_page = ctx.app.picker_pages.get(token)
    choice = _choose(ctx, picker_page)
    if ctx.value("action") == "save" and ctx.is_post and _save(ctx, choice):
        return go(wrapper_address(ctx.value("name")) + "?done=saved")
    return ctx.page(
        "picker.html", token=token, url=picker_page.page.url, choice=choice, is_shown=_is_shown
    )


def _choose(ctx: RequestContext, picker_page: PickerPage) -> _Choice:
    # A second section starts out tied to the first.
    is_tied = bool(ctx.value("tied")) or len(ctx.values("section")) < 2
    choice = _Choice(_sections(ctx, picker_page), is_tied)
    if not choice.sections:
        return choice
    with ctx.checking("fields"):
        finder = Sections(tuple(choice.sections), tied=is_tied and len(choice.sections) > 1)
        found = finder.matches(picker_page.tree)
        choice.matches = [[match.elem.number for match in matches] for _, matches in found]
        url = without_session(picker_page.page.url)
        key = tuple(name for name in [ctx.value("key")] if name in finder.names)
        choice.wrapper = Wrapper(finder, url, key)
        with ctx.checking("where"):
            choice.wrapper = Wrapper(finder, url, key, ctx.value("where"))
        choice.records = choice.wrapper.apply(picker_page.page).records
    return choice


def _sections(ctx: RequestContext, picker_page: PickerPage) -> list[Section]:
    """The sections of the form, after what its `action` does to them."""
    verb, _, target = ctx.value("action").partition(":")
    nodes = {name: ctx.value(f"{name}.node") for name in ctx.values("section")[:_MOST_SECTIONS]}
    if verb == "pick" and target not in nodes.values():
        nodes[next(name for name in ascii_uppercase if name not in nodes)] = target
    elif verb == "remove":
        nodes.pop(target, None)
    sections = []
    for name, node in nodes.items():
        with ctx.checking("fields"):
            section = Section.pick(picker_page.tree, node, name, _FIRST_WEIGHTS, strict=True)
            if ctx.value(f"{name}.node"):
                section = _as_typed(ctx, section)
            if verb == "widen" and target == name:
                section = _widened(section, picker_page.tree)
            names = {at: slot.name for at, slot in enumerate(section.slots) if _is_shown(at, slot)}
            sections.append(section.named(names))
    return sections


def _is_shown(at: int, slot: Slot) -> bool:
    return at < _MOST_SLOTS or not slot.path


def _as_typed(ctx: RequestContext, section: Section) -> Section:
    name = section.name
    with ctx.checking(f"{name}.weights"):
        weights = Weights(*(min(ctx.number(f"{name}.{each}"), 10) for each in _WEIGHTS))
        section = replace(section, weights=weights)
    names = {at: ctx.value(f"{name}.{at}") for at in range(len(section.slots))}
    return replace(section, strict=bool(ctx.value(f"{name}.strict"))).named(names)


def _widened(section: Section, tree: NodeTree) -> Section:
    """The section of the block's parent, up to the body, with the names that the user has given."""
    parent = tree.at(section.node).parent
    if parent is None or parent.parent is None:
        return section
    wider = Section.pick(tree, parent.number, section.name, section.weights, strict=section.strict)
    given = {
        s.sample: s.name for s in section.slots if s.name.rstrip(digits) not in ("", section.name)
    }
    return wider.named({at: given.pop(s.sample, s.name) for at, s in enumerate(wider.slots)})


def _save(ctx: RequestContext, choice: _Choice) -> bool:
    library = ctx.app.wrappers
    with ctx.checking("name"):
        if library.path(required(ctx.value("name"))).exists():
            raise InputError("This name is taken.")
    if not choice.sections:
        ctx.errors["fields"] = "Choose a block of the page first."
    if ctx.errors or choice.wrapper is None:
        return False
    library.save(ctx.value("name"), choice.wrapper)
    return True
