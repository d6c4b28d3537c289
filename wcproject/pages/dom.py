"""DOM helpers: an element's ancestors, names and text, and an index of a page's visible text."""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import chain
from typing import Literal
from weakref import WeakKeyDictionary

from selectolax.lexbor import LexborNode

from wcproject.pages.page import Page

_UNREAD = frozenset(("script", "style", "option", "textarea", "title", "noscript", "iframe"))


class VisibleText:
    """`texts[i]` is the i-th piece of text, and `holders[i]` the element around it."""

    def __init__(self, root: LexborNode | None, first: LexborNode | None = None) -> None:
        """With `first`, an element in the page's body `root`, what is above that is left out."""
        self.texts: list[str] = []
        self.holders: list[LexborNode] = []
        self._starts: dict[int, int] = {}
        self.root = root
        texts, holders, starts = self.texts, self.holders, self._starts
        self._is_partial = first is not None
        tops = [first, *beside(first, "next")] if first else [root] if root else []
        walks = (top.traverse(include_text=True, skip_empty=True) for top in tops)
        for node in chain.from_iterable(walks):
            if not node.is_text_node:
                starts[node.mem_id] = len(texts)
            elif (
                (holder := node.parent)
                and holder.tag not in _UNREAD
                and (text := tidy(node.text_content or ""))
            ):
                texts.append(text)
                holders.append(holder)
        self.body: range | None = None
        """The pieces of the element that holds the page's main text, where that is known."""

    def with_body(self, body: LexborNode | None) -> "VisibleText":
        """Return the same pieces, with `body` as the element that holds the main text."""
        known = copy(self)
        known.body = self.span(body) if body and body.tag not in ("body", "html") else None
        return known

    def start(self, element: LexborNode) -> int:
        """The index of the first piece in `element`, or after it if it is empty."""
        return self._starts.get(element.mem_id, 0)

    def span(self, element: LexborNode) -> range:
        """The indexes of the pieces in `element`."""
        for node in lineage(element):
            following = node.next
            while following is not None and not following.is_element_node:
                following = following.next
            if following is not None:
                end = self._starts.get(following.mem_id, len(self.texts))
                break
        else:
            end = len(self.texts)
        start = self.start(element)
        while end > start and not contains(element, self.holders[end - 1]):
            end -= 1  # Bare text between `element` and the next one.
        return range(start, end)

    def select(self, selector: str) -> list[LexborNode]:
        found = self.root.css(selector) if self.root else []
        return [n for n in found if n.mem_id in self._starts] if self._is_partial else found


_WHOLE_PAGES: WeakKeyDictionary[Page, VisibleText] = WeakKeyDictionary()


def visible_text(page: Page) -> VisibleText:
    """Return the whole page's visible text. Its readers share it, so none may change it."""
    if page not in _WHOLE_PAGES:
        _WHOLE_PAGES[page] = VisibleText(page.tree.body)
    return _WHOLE_PAGES[page]


def tidy(text: str) -> str:
    """Return `text` with single spaces between its words, as most pieces already have."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def lineage(node: LexborNode | None, *, body: bool = False) -> Iterator[LexborNode]:
    """`node` and the elements around it, the nearest first, up to `<body>` if asked."""
    stops = ("html", "-document", None) if body else ("body", "html")
    while node is not None and node.tag not in stops:
        yield node
        node = node.parent


def beside(element: LexborNode, way: Literal["prev", "next"]) -> Iterator[LexborNode]:
    """The outermost nodes of all that stands on one side of `element`, the nearest first."""
    for node in lineage(element):
        while node := getattr(node, way):
            yield node


def branch(node: LexborNode, other: LexborNode | None) -> list[LexborNode]:
    """The part of `node`'s lineage that `other` does not share."""
    shared = {each.mem_id for each in lineage(other)}
    return [each for each in lineage(node) if each.mem_id not in shared]


def names_of(element: LexborNode) -> str:
    """The words that the site's authors gave `element`, in lower case."""
    get = element.attributes.get
    return f"{get('class') or ''} {get('id') or ''} {get('itemprop') or ''}".lower()


def text_of(element: LexborNode) -> str:
    """The text of `element` on one line."""
    parts = []
    for node in element.traverse(include_text=True):
        if (text := node.text_content) is None:
            parts.append(" " if node.tag in ("br", "div", "p") else "")
        elif node.parent and node.parent.tag not in _UNREAD:
            parts.append(text)
    return " ".join("".join(parts).split()).rstrip("¶ ")  # The link to a heading in a manual.


def lines_of(element: LexborNode) -> str:
    """The text of `element`, with a line for each text node."""
    sources = element.text(separator="\0", skip_empty=True).split("\0")
    return "\n".join(filter(None, map(tidy, sources)))


def texts_outside(root: LexborNode, skip: Callable[[LexborNode], bool]) -> Iterator[str]:
    """The text nodes under `root`, without those in the elements that `skip` is true of."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_text_node:
            yield node.text_content or ""
        elif node.is_element_node and not skip(node):
            stack.extend(reversed(list(node.iter(include_text=True))))


def contains(element: LexborNode, node: LexborNode) -> bool:
    return any(each.mem_id == element.mem_id for each in lineage(node))
