"""The text view and the tree view of a page (XWS; Jeong and Kim, 2003)."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Self

from wcproject.errors import InputError
from wcproject.pages.page import Page
from wcproject.wrappers.expressions import Expression
from wcproject.wrappers.markup import Markup, Span, without_tags
from wcproject.wrappers.tree import Element

_ADDRESS = re.compile(r"https?://[^\s<]+")
_ROW_GROUPS = ("thead", "tbody", "tfoot")


class Selection:
    """A set of parts of one page, in document order. Operators apply to each member, and chain."""

    def __init__(self, markup: Markup, spans: Iterable[Span]) -> None:
        self._markup = markup
        self._spans = sorted(set(spans), key=lambda span: (span[0], -span[1]))

    def __len__(self) -> int:
        return len(self._spans)

    def __iter__(self) -> Iterator[Self]:
        return (self._with([span]) for span in self._spans)

    def __getitem__(self, position: int | slice) -> Self:
        chosen = self._spans[position]
        return self._with(chosen if isinstance(chosen, list) else [chosen])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Selection):
            return NotImplemented
        return self._markup is other._markup and self._spans == other._spans

    def __repr__(self) -> str:
        shown = ", ".join(repr(text[:30]) for text in self[:3].to_flat_string())
        return f"<{len(self)} {type(self).__name__}: {shown}{', ...' * (len(self) > 3)}>"

    def _with(self, spans: Iterable[Span]) -> Self:
        return type(self)(self._markup, spans)

    def _spans_of(self, other: "Selection") -> list[Span]:
        if other._markup is not self._markup:
            raise InputError("the two selections come from different pages")
        return other._spans

    def source(self) -> list[str]:
        """The repaired markup of each member."""
        return [self._markup.source[start:end] for start, end in self._spans]

    def to_flat_string(self) -> list[str]:
        """The text of each member, without tags and with single spaces."""
        return [without_tags(source) for source in self.source()]

    def to_string(self) -> "Regions":
        """The same parts in the text view."""
        return Regions(self._markup, self._spans)

    def to_node(self) -> "Nodes":
        """The outermost elements in each member, or else the innermost one around it."""
        spans, elements = self._markup.spans, self._markup.tree.elements
        found: list[Span] = []
        for start, end in self._spans:
            count = len(found)
            order = first = bisect_left(spans, (start, 0))
            while order < len(spans) and spans[order][0] < end:
                whole = spans[order][1] <= end
                found += [spans[order]] * whole
                order = elements[order].stop if whole else order + 1
            if len(found) == count:
                around = (spans[elem.order] for elem in elements[max(first - 1, 0)].lineage())
                found.append(next(span for span in around if span[1] >= end))
        return Nodes(self._markup, found)

    def extract_text(self, start: str, end: str) -> "Regions":
        """The region from each match of `start` to the next match of `end`, without the two."""
        opening, closing = Expression(start, "IS"), Expression(end, "IS")
        found = []
        for (offset, _), source in zip(self._spans, self.source(), strict=True):
            close = None
            for opened in opening.ends(source):
                if close is None or close.start() < opened:
                    close = closing.search(source, opened)
                if close is None:
                    break
                found.append((offset + opened, offset + close.start()))
        return Regions(self._markup, found)

    def before(self, other: "Selection") -> Self:
        """The members that end before some member of `other` starts."""
        limit = max((start for start, _ in self._spans_of(other)), default=-1)
        return self._with(span for span in self._spans if span[1] <= limit)

    def after(self, other: "Selection") -> Self:
        """The members that start after some member of `other` has ended."""
        limit = min((end for _, end in self._spans_of(other)), default=float("inf"))
        return self._with(span for span in self._spans if span[0] >= limit)

    def in_(self, other: "Selection") -> Self:
        """The members that lie within some member of `other`."""
        outer = self._spans_of(other)
        starts = [start for start, _ in outer]
        reach = [-1, *accumulate((end for _, end in outer), max)]
        return self._with(s for s in self._spans if reach[bisect_right(starts, s[0])] >= s[1])

    def containing(self, other: "Selection") -> Self:
        """The members that have some member of `other` within them."""
        inner = self._spans_of(other)
        starts = [start for start, _ in inner]
        ends = [float("inf"), *(end for _, end in reversed(inner))]
        soonest = list(accumulate(ends, min))[::-1]
        return self._with(s for s in self._spans if soonest[bisect_left(starts, s[0])] <= s[1])

    def union(self, other: Self) -> Self:
        if isinstance(self, Nodes) and not isinstance(other, Nodes):
            raise InputError("cannot unite nodes with regions; use to_string() or to_node() first")
        return self._with([*self._spans, *self._spans_of(other)])

    def intersection(self, other: "Selection") -> Self:
        return self._with(set(self._spans).intersection(self._spans_of(other)))

    def difference(self, other: "Selection") -> Self:
        return self._with(set(self._spans).difference(self._spans_of(other)))

    __or__ = union
    __and__ = intersection
    __sub__ = difference


class Regions(Selection):
    """The text view: stretches of the repaired source, which may nest or overlap."""


class Nodes(Selection):
    """The tree view: elements. Positions start at 0, and -1 is the last."""

    @property
    def _elements(self) -> list[Element]:
        return [self._markup.elements[span] for span in self._spans]

    def _each(self, find: Callable[[Element], list[Element]], position: int | None) -> "Nodes":
        picked = slice(None) if position is None else slice(position, position + 1 or None)
        found = (each for elem in self._elements for each in find(elem)[picked])
        return Nodes(self._markup, (self._markup.spans[elem.order] for elem in found))

    def elem(self, name: str, position: int | None = None) -> "Nodes":
        """The children with this tag (`*` for any), or the one at `position` among them."""

        def find(elem: Element) -> list[Element]:
            children = elem.children
            if name.lower() == "tr":  # The parser adds a tbody that the author never wrote.
                groups = (c.children if c.tag in _ROW_GROUPS else [c] for c in children)
                children = [row for group in groups for row in group]
            return _named(children, name)

        return self._each(find, position)

    def elem_w(self, name: str, position: int | None = None) -> "Nodes":
        """Like `elem`, among all descendants."""
        return self._each(lambda elem: _named(self._markup.tree.descendants(elem), name), position)

    def pattern(self, expression: str, position: int | None = None) -> "Nodes":
        """The children whose text has a match of `expression`."""
        search, text_of = Expression(expression).search, self._markup.tree.text_of
        return self._each(lambda elem: [c for c in elem.children if search(text_of(c))], position)

    def pattern_w(self, expression: str, position: int | None = None) -> "Nodes":
        """The innermost descendants whose text has a match of `expression`."""
        search, tree = Expression(expression).search, self._markup.tree

        def find(elem: Element) -> list[Element]:
            hits = [each for each in tree.descendants(elem) if search(tree.text_of(each))]
            return [
                hit
                for hit, following in zip(hits, [*hits[1:], None], strict=False)
                if not (following and hit.holds(following))
            ]

        return self._each(find, position)

    def aget(self, name: str) -> list[str]:
        """An attribute of each member, or else of the links in it. `htext` is a link's text."""
        tree, name = self._markup.tree, name.lower()
        wanted = "href" if name == "htext" else name
        values = []
        for elem in self._elements:
            holders = [elem] if wanted in elem.node.attrs else _named(tree.descendants(elem), "a")
            values += [
                tree.text_of(each) if name == "htext" else tree.attribute(each, name)
                for each in holders
                if wanted in each.node.attrs
            ]
        return values

    def numbers(self) -> list[str]:
        """The node number of each member, such as `0.1.3`."""
        return [elem.number for elem in self._elements]

    def node(self, number: str) -> "Nodes":
        """The element of the page that has this node number."""
        return Nodes(self._markup, [self._markup.spans[self._markup.tree.at(number).order]])

    def to_flat_string(self) -> list[str]:
        return [self._markup.tree.text_of(elem) for elem in self._elements]


def _named(elements: list[Element], name: str) -> list[Element]:
    name = name.lower()
    return elements if name == "*" else [elem for elem in elements if elem.tag.lower() == name]


PageLike = Page | Selection | str | bytes
"""A page, what `getpage` gives, or HTML."""


def view(html: PageLike, url: str = "") -> Nodes:
    """The root element of a page, or of HTML that came from `url`. Broken markup is repaired."""
    markup = Markup(as_page(html, url))
    return Nodes(markup, markup.spans[:1])


def as_page(page: PageLike, url: str = "") -> Page:
    if isinstance(page, Selection):
        return page._markup.tree.page
    if isinstance(page, Page):
        return page
    if isinstance(page, bytes):
        return Page(url, page)
    if not isinstance(page, str) or _ADDRESS.fullmatch(page):
        raise InputError(f"{page!r:.80} is not a page; give HTML, or what getpage returns")
    return Page.from_html(page, url)
