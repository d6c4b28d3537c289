"""Find the elements of a page that may be links although they have no usable address."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from wcproject.lists import labels, pager
from wcproject.pages.datelines import has_date
from wcproject.pages.dom import lineage, lines_of
from wcproject.pages.links import Link, label_of
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.scriptlinks import forms
from wcproject.scriptlinks.attempts import Sent
from wcproject.scriptlinks.code import Call
from wcproject.scriptlinks.sources import BINDS, WAITING_ROOM, Sources

_HANDLERS = ("onclick", "ondblclick", "onmousedown")
_INLINE = '[onclick], [ondblclick], [onmousedown], [href*="javascript:" i]'
_PRESSABLE = (
    'a:not([href]):not([name]), a[href=""], a[href^="#"], a[href*="javascript:" i], button,'
    " input[type=submit i], input[type=button i], input[type=image i], [role=link], [role=button]"
)
_NOT_LINKS = {"html", "body", "form", "label", "select", "option", "textarea"}
_SCHEME = re.compile(r"^\s*javascript\s*:", re.IGNORECASE)
_NOTHING = re.compile(
    r"([\s;]|javascript:|void\s*\(?\s*\d*\s*\)?|return|false|true|event\.\w+\(\))*+", re.IGNORECASE
)
_CANCELS = re.compile(r"\breturn\b(?!\s+true)|preventDefault|returnValue")
_OPENS_HREF = re.compile(r"\bopen\(\s*this\.(href|getAttribute\(.href.\))")
_GOES_TO = re.compile(
    r"""\s*(?:(?:window|document|self|top|parent)\.)?"""
    r"""(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|open\()\s*"""
    r"""(["'])([^"'\\]+)\1(?:\s*,\s*(["'])[^"']*\3)*\s*\)?[\s;]*(?:return false[\s;]*)?"""
)
_DATA_NAME = re.compile(
    r"\b(data-(?:[\w-]*?(?:id|idx|no|seq|sn|num|key|url|href|link|page|post|article))|seq|idx)=",
    re.IGNORECASE,
)
_TITLE_HEADING = re.compile(r"제\s*목|공고명|사업명|\b(title|subject)\b", re.IGNORECASE)
_LONGEST_ROW = 400
_LONGEST_COMMAND = 6


@dataclass(frozen=True, eq=False)
class Candidate:
    node: LexborNode
    """What to press. In a row that takes clicks anywhere, it is the title."""
    handlers: tuple[str, ...] = ()
    """Its inline code. None is there when a script binds the handler."""
    href: Link | None = None
    """An address that it has as well, for when the handler gives none."""
    known: Sent | None = None
    """Its request, when the markup alone tells it."""
    guessed: bool = False
    """Nothing in the markup promises that it is a link."""

    @property
    def code(self) -> str:
        return "\n;".join(self.handlers)

    @cached_property
    def call(self) -> Call:
        return Call.parse(self.code)


def find_candidates(page: Page, sources: Sources) -> list[Candidate]:
    found: list[Candidate] = []
    covered: set[int] = set()
    for node in _unique(page.tree.css(_INLINE)):
        if _can_be_link(node) and (handlers := _handlers(node)):
            covered.add(node.mem_id)
            found += _inline(node, handlers, page)
    binds = sources.may(BINDS)
    for node in _unique(page.tree.css(_PRESSABLE)):
        if _is_within(node, covered):
            continue
        if (form := forms.submitted_form(node)) is not None:
            found += _form_button(node, form, page)
        elif node.tag == "input" and forms.type_of(node) != "button":
            # A form that is opened between the rows of a table owns buttons that are outside it.
            found.append(Candidate(node, guessed=True))
        elif binds and _has_no_address(node, page):
            found.append(Candidate(node, guessed=not _carries_data(node)))
    if binds:
        taken = covered | {candidate.node.mem_id for candidate in found}
        for node in _data_holders(page):
            if _is_bare(node, taken):
                taken.add(node.mem_id)
                found.append(Candidate(_title_in(node), guessed=True))
    return found


def _unique(nodes: list[LexborNode]) -> list[LexborNode]:
    """A selector list gives an element once for each of its parts that matches."""
    return list({node.mem_id: node for node in nodes}.values())


def _can_be_link(node: LexborNode) -> bool:
    if node.tag == "input":
        return forms.type_of(node) in ("submit", "button", "image")
    return node.tag not in _NOT_LINKS


def _handlers(node: LexborNode) -> tuple[str, ...]:
    parts = [node.attrs.get(name) or "" for name in _HANDLERS]
    if _SCHEME.match(href := node.attrs.get("href") or ""):
        parts.append(unquote(href))
    return tuple(
        _SCHEME.sub("", part, count=1).strip() for part in parts if not _NOTHING.fullmatch(part)
    )


def _inline(node: LexborNode, handlers: tuple[str, ...], page: Page) -> Iterator[Candidate]:
    owner = node if node.tag in ("a", "area") else node.css_first("a[href]")
    href = (owner.attrs.get("href") or "").strip() if owner else ""
    url = page.resolve(href) if href and not href.startswith("#") else None
    title = node if node.tag in ("a", "area", "button", "input") else _title_in(node)
    candidate = Candidate(title, handlers, Link(url) if url and owner is node else None)
    if url and not href.startswith("?") and WAITING_ROOM not in page.text:
        if owner is node and site_of(url) != site_of(page.url):
            return  # Its handler only counts the click.
        code, values = candidate.code, candidate.call.values
        # With every argument in it the address is complete. A pager's tends to lack the board.
        named = bool(values) and all(value in unquote(url) for value in values)
        if named and pager.page_number(label_of(title)) is None and "page" not in code.lower():
            return
        if owner is node and (_OPENS_HREF.search(code) or not _CANCELS.search(code)):
            return
    if len(handlers) == 1 and (goes := _GOES_TO.fullmatch(handlers[0])):
        candidate = Candidate(title, handlers, candidate.href, known=Sent(goes[2]))
    yield candidate


def _worded(row: LexborNode) -> Iterator[tuple[int, LexborNode]]:
    """The elements with words of their own, each with the count of its letters."""
    for part in row.traverse(include_text=True):
        size = len(re.sub(r"[\W\d]", "", part.text_content or "")) if part.is_text_node else 0
        if size and (holder := part.parent) is not None:
            yield size, holder


def _title_in(row: LexborNode) -> LexborNode:
    """The element with the longest text that has no handler of its own."""
    free = (each for each in _worded(row) if not any(map(_is_control, _between(each[1], row))))
    return max(free, key=lambda pair: pair[0], default=(0, row))[1]


def _between(inner: LexborNode, outer: LexborNode) -> Iterator[LexborNode]:
    return takewhile(lambda step: step.mem_id != outer.mem_id, lineage(inner))


def _is_control(node: LexborNode) -> bool:
    if node.tag in ("button", "script", "style") or _handlers(node):
        return True
    return node.tag == "a" and bool(labels.control_act(label_of(node)))


def _is_within(node: LexborNode, known: set[int]) -> bool:
    return bool(known) and any(step.mem_id in known for step in lineage(node))


def _form_button(button: LexborNode, form: LexborNode, page: Page) -> Iterator[Candidate]:
    names_a_row = "formaction" in button.attrs or (
        "name" in button.attrs and any(step.tag in ("tr", "li") for step in _between(button, form))
    )
    if names_a_row or forms.asks_nothing(form):
        scripted = "onsubmit" in form.attrs or _SCHEME.match(form.attrs.get("action") or "")
        known = None if scripted else forms.submission(form, button, page)
        yield Candidate(button, known=known)


def _has_no_address(node: LexborNode, page: Page) -> bool:
    href = (node.attrs.get("href") or "").strip()
    if href.startswith("#") and len(href) > 1:
        place = unquote(href[1:])
        leads_within = any(f'{name}="{place}"' in page.text for name in ("id", "name"))
        return _carries_data(node) or not leads_within
    return not href or href == "#" or _SCHEME.match(href) is not None


def _carries_data(node: LexborNode) -> bool:
    return any(value and _DATA_NAME.fullmatch(f"{n}=") for n, value in node.attributes.items())


def _data_holders(page: Page) -> Iterator[LexborNode]:
    """Elements with an id for a script to read, and the rows of a table of titles."""
    names = {name.lower() for name in _DATA_NAME.findall(page.text)} if "data-" in page.text else ()
    if selector := ", ".join(f"[{name}]" for name in sorted(names) if name.isascii()):
        yield from _unique(page.tree.css(selector))
    for table in page.tree.css("table"):
        heading = table.css_first("tr")
        if heading is not None and _TITLE_HEADING.search(heading.text()):
            links = table.css("a[href], [onclick]")
            if not any(len(label_of(link)) > _LONGEST_COMMAND for link in links):
                yield from (row for row in table.css("tr") if has_date(lines_of(row)))


def _is_bare(node: LexborNode, taken: set[int]) -> bool:
    """Whether an element is small, and the longest text in it is not a link already."""
    if not _can_be_link(node) or not 2 <= len(node.text(strip=True)) < _LONGEST_ROW:
        return False
    title = max(_worded(node), key=lambda pair: pair[0], default=(0, None))[1]
    if title is None or _is_within(title, taken):
        return False
    return not any(step.tag == "a" and "href" in step.attrs for step in lineage(title))
