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
from wcproject.web.context import RequestContext, Visiting, go
from wcproject.web.fields import required
from wcproject.web.picker_pages import PickerPage
from wcproject.web.snapshot import snapshot
from wcproject.web.views.wrappers import wrapper_address, wrapper_list
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.distances import Weights
from wcproject.wrappers.records import Record
from wcproject.wrappers.sections import Section, Slot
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
def open_page(visit: Visiting) -> Response:
    with visit.checking("url"):
        is_demo = bool(visit.value("demo"))
        url = visit.desk.open_demo() + board.START if is_demo else required(visit.value("url"))
        specimen = PickerPage.fetch(typed_url(url), visit.desk.client())
        return go(f"/picker/{visit.desk.specimens.add(specimen)}")
    return wrapper_list(visit)


@router.get("/{token}/page")
def show_page(visit: Visiting, token: str) -> Response:
    specimen = visit.desk.specimens.get(token)
    numbers = {box.node.mem_id: box.number for box in specimen.outline.boxes}
    styles = None if visit.value("plain") or not specimen.styles else specimen.styles
    return snapshot(specimen.page, styles=styles, numbers=numbers)


@router.api_route("/{token}", methods=["GET", "POST"])
def pick(visit: Visiting, token: str) -> Response:
    specimen = visit.desk.specimens.get(token)
    choice = _choose(visit, specimen)
    if visit.value("action") == "save" and visit.is_post and _save(visit, choice):
        return go(wrapper_address(visit.value("name")) + "?done=saved")
    return visit.page(
        "picker.html", token=token, url=specimen.page.url, choice=choice, is_shown=_is_shown
    )


def _choose(visit: RequestContext, specimen: PickerPage) -> _Choice:
    # A second section starts out tied to the first.
    is_tied = bool(visit.value("tied")) or len(visit.values("section")) < 2
    choice = _Choice(_sections(visit, specimen), is_tied)
    if not choice.sections:
        return choice
    with visit.checking("fields"):
        finder = Sections(tuple(choice.sections), tied=is_tied and len(choice.sections) > 1)
        found = finder.matches(specimen.outline)
        choice.matches = [[match.node for match in matches] for _, matches in found]
        url = without_session(specimen.page.url)
        key = tuple(name for name in [visit.value("key")] if name in finder.names)
        choice.wrapper = Wrapper(finder, url, key)
        with visit.checking("where"):
            choice.wrapper = Wrapper(finder, url, key, visit.value("where"))
        choice.records = choice.wrapper.apply(specimen.page).records
    return choice


def _sections(visit: RequestContext, specimen: PickerPage) -> list[Section]:
    """The sections of the form, after what its `action` does to them."""
    verb, _, target = visit.value("action").partition(":")
    nodes = {name: visit.value(f"{name}.node") for name in visit.values("section")[:_MOST_SECTIONS]}
    if verb == "pick" and target not in nodes.values():
        nodes[next(name for name in ascii_uppercase if name not in nodes)] = target
    elif verb == "remove":
        nodes.pop(target, None)
    sections = []
    for name, node in nodes.items():
        with visit.checking("fields"):
            section = Section.pick(specimen.page, node, name, weights=_FIRST_WEIGHTS, strict=True)
            if visit.value(f"{name}.node"):
                section = _as_typed(visit, section)
            if verb == "widen" and target == name:
                section = _widened(section, specimen)
            names = {at: slot.name for at, slot in enumerate(section.slots) if _is_shown(at, slot)}
            sections.append(section.named(names))
    return sections


def _is_shown(at: int, slot: Slot) -> bool:
    return at < _MOST_SLOTS or not slot.path


def _as_typed(visit: RequestContext, section: Section) -> Section:
    name = section.name
    with visit.checking(f"{name}.weights"):
        weights = Weights(*(min(visit.number(f"{name}.{each}"), 10) for each in _WEIGHTS))
        section = replace(section, weights=weights)
    names = {at: visit.value(f"{name}.{at}") for at in range(len(section.slots))}
    return replace(section, strict=bool(visit.value(f"{name}.strict"))).named(names)


def _widened(section: Section, specimen: PickerPage) -> Section:
    """The section of the block's parent, up to the body, with the names that the user has given."""
    parent = specimen.outline.at(section.node).parent
    if parent is None or parent.parent is None:
        return section
    wider = Section.pick(
        specimen.page, parent.number, section.name, weights=section.weights, strict=section.strict
    )
    given = {
        s.sample: s.name for s in section.slots if s.name.rstrip(digits) not in ("", section.name)
    }
    return wider.named({at: given.pop(s.sample, s.name) for at, s in enumerate(wider.slots)})


def _save(visit: RequestContext, choice: _Choice) -> bool:
    library = visit.desk.wrappers
    with visit.checking("name"):
        if library.path(required(visit.value("name"))).exists():
            raise InputError("This name is taken.")
    if not choice.sections:
        visit.errors["fields"] = "Choose a block of the page first."
    if visit.errors or choice.wrapper is None:
        return False
    library.save(visit.value("name"), choice.wrapper)
    return True
