"""Serialise a parsed page, and record each element's span in that source."""

import html
import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from wcproject.pages.page import Page
from wcproject.wrappers.tree import INLINE, UNREAD, Element, NodeTree, squeeze

Span = tuple[int, int]

VOID = frozenset({
    "area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "param",
    "source", "track", "wbr",
})  # fmt: skip
_TAG = re.compile(rf"<!--.*?-->|<({'|'.join(sorted(UNREAD))})\b.*?</\1>|</?([^\s<>]+)[^<>]*>", re.S)


def _escape(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&nbsp;")


def _start_tag(node: LexborNode) -> str:
    values = ((name, _escape(value or "")) for name, value in node.attributes.items())
    pairs = "".join(' {}="{}"'.format(name, value.replace('"', "&quot;")) for name, value in values)
    return f"<{node.tag}{pairs}>"


def without_tags(source: str) -> str:
    """Return the visible text of a piece of `Markup.source`."""

    def gap(tag: re.Match[str]) -> str:
        return "" if tag[0].startswith("<!--") or tag[2] in INLINE else " "

    return squeeze(html.unescape(_TAG.sub(gap, source)))


class Markup:
    """The source and element spans, which convert between the text view and the tree view."""

    def __init__(self, page: Page) -> None:
        self.tree = NodeTree(page)
        self.spans: list[Span] = []
        """Where each of `tree.elements` lies in `source`."""
        pieces: list[str] = []
        size = 0
        pending: list[Element | str | int] = list(self.tree.roots)
        while pending:
            item = pending.pop()
            if isinstance(item, int):
                self.spans[item] = (self.spans[item][0], size)
            elif isinstance(item, str):
                pieces.append(item)
                size += len(item)
            else:
                self.spans.append((size, size))
                pending += [item.order, *reversed(self._parts(item))]
        self.source = "".join(pieces)

    @staticmethod
    def _parts(elem: Element) -> list[Element | str]:
        parts: list[Element | str] = [_start_tag(elem.node)]
        children = iter(elem.children)
        for node in elem.node.iter(include_text=True):
            if node.is_text_node:
                text = node.text_content or ""
                parts.append(text if elem.tag in UNREAD else _escape(text))
            elif node.is_comment_node:
                parts.append(node.html or "")
            elif node.is_element_node and elem.tag not in UNREAD:
                parts.append(next(children))
        return parts if elem.tag in VOID else [*parts, f"</{elem.tag}>"]

    @cached_property
    def elements(self) -> dict[Span, Element]:
        return dict(zip(self.spans, self.tree.elements, strict=True))
