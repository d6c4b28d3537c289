"""Write and follow element paths that lead to the same element on a site's other pages.

A place is a path from `<body>`, such as `div.view/table/tbody/tr[2]/td`. Following one visits a few
dozen nodes, where a CSS query visits them all. Where the way down differs from page to page, as it
does when a wrapper is named after the section, only the end is given: `//div.head/h1.title`.
"""

import re
from functools import lru_cache
from weakref import WeakKeyDictionary

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import lineage
from wcproject.pages.page import Page

_STEP = re.compile(r"([^.#\[]+)(?:([.#])([^\[]+))?(?:\[(\d{1,6})\])?")
_LASTING_NAME = re.compile(r"[A-Za-z_-]+\d?[A-Za-z_-]*")
_ANYWHERE = "//"
_NAMED_END = re.compile(r"(?:/[a-z][a-z\d]*[.#][A-Za-z][\w-]*){2}$", re.ASCII)
_ATTRIBUTES = {".": "class", "#": "id"}


def path_to(element: LexborNode) -> str:
    steps = []
    for node in lineage(element):
        tag = node.tag or ""
        marks = ((mark, _name(node, attribute)) for mark, attribute in _ATTRIBUTES.items())
        mark, name = next((each for each in marks if _LASTING_NAME.fullmatch(each[1])), ("", ""))
        rank, sibling = 1, node.prev
        while sibling is not None:
            rank += sibling.tag == tag and (not mark or _name(sibling, _ATTRIBUTES[mark]) == name)
            sibling = sibling.prev
        steps.append(f"{tag}{mark}{name}" + (f"[{rank}]" if rank > 1 else ""))
    return "/".join(reversed(steps))


def end_of(place: str) -> str:
    """The last two steps of `place` as a place of their own, or "" unless both have names."""
    end = _NAMED_END.search(place)
    return _ANYWHERE + end[0][1:] if end else ""


_FOUND: WeakKeyDictionary[Page, dict[str, LexborNode | None]] = WeakKeyDictionary()


def element_at(page: Page, place: str) -> LexborNode | None:
    known = _FOUND.setdefault(page, {})
    if place not in known:
        known[place] = _follow(page, place)
    return known[place]


def _follow(page: Page, place: str) -> LexborNode | None:
    if place.startswith(_ANYWHERE) and end_of(place) == place:
        found = page.tree.css(place.removeprefix(_ANYWHERE).replace("/", ">"))
        return found[0] if len(found) == 1 else None
    node = page.tree.body
    if node is None or not (steps := _steps(place)):
        return None
    for tag, attribute, name, rank in steps:
        for child in node.iter():
            if child.tag == tag and (not attribute or _name(child, attribute) == name):
                rank -= 1
                if not rank:
                    node = child
                    break
        else:
            return None
    return node


def _name(node: LexborNode, attribute: str) -> str:
    return node.attrs.sget(attribute).strip().partition(" ")[0]


@lru_cache(maxsize=1024)
def _steps(place: str) -> tuple[tuple[str, str, str, int], ...]:
    steps = [_STEP.fullmatch(step) for step in place.split("/")]
    if not all(steps):
        return ()
    return tuple((s[1], _ATTRIBUTES.get(s[2], ""), s[3], int(s[4] or 1)) for s in steps if s)
