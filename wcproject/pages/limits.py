"""Refuse a page that is too large or too deeply nested, before it is parsed.

The HTML parsing algorithm takes time quadratic in the nesting and in a tag's attributes, and copies
each unclosed `<b>` or `<font>` into every later paragraph: 14 kB of markup can make a million
elements, each with all its attributes. Counts of the tags clear nearly every page. The rest are
walked tag by tag.
"""

import re
from collections import Counter

from wcproject.errors import PageError
from wcproject.reasons import Reason

MAX_DEPTH = 10_000
MAX_ELEMENTS = 300_000
"""Extraction takes about 3 kB an element, so a page at this limit stays under 1 GB."""
MAX_ATTRIBUTES = 5_000
MAX_UNPACKED_BYTES = 64 << 20
"""Of a saved page that is gzipped."""

_FEW_TAGS = 40_000
_FEW_BYTES = 2 << 20
_ATTRIBUTE_BYTES = 180
"""What the parser takes for an attribute, beside its text."""
_BYTES_AN_ELEMENT = 500
"""An element counts once more for each time that its attributes take this much."""
_CLONES = 8
"""The most copies that the parser makes to mend one misplaced end tag."""
_MAX_STEPS = 5_000_000
_PARSER_SPEED = 100
"""The parser searches the open elements at most tags, about this many times as fast as we do."""

_FORMATTING = frozenset(b"a b big code em font i nobr s small strike strong tt u".split())
_VOID = frozenset(
    b"area base br col embed frame hr img input link meta param source track wbr".split()
)
_CELLS = frozenset(b"table tbody tr td th".split())
_SELF_ENDING = frozenset(b"dd dt li optgroup option p td th tr".split())
_INLINE = _FORMATTING | {b"span", b"label"}
_VALUE = rb"""=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
_ATTRIBUTE = re.compile(rb"[^\s/>=]++\s*+(?:%b)?" % _VALUE)
_ATTRIBUTES = rb"[^>=]*+(?:%b[^>=]*+)*+" % _VALUE
# For speed, two characters are looked at first, and links that are plainly short are passed over.
# So are icons: an `<i>` that is closed at once is never copied.
_FORMATTING_TAG = re.compile(
    rb"""<(?=[abcefinstuABCEFINSTU][\s/imotIMOT])(?!a [^>]{0,200}+(?<=[^=\s]")>|i %b></i>)"""
    rb"((?i:%b)[\s/]%b)" % (_ATTRIBUTES, b"|".join(sorted(_FORMATTING)), _ATTRIBUTES)
)
_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/>]*+)(%b)>?"
    % _ATTRIBUTES,
    re.IGNORECASE | re.DOTALL,
)
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][^\s/<>]*+(?:[\s/]*+[^\s/<>=]++"""
    rb"""(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){%d}""" % (MAX_ATTRIBUTES + 1)
)


def check_markup(markup: bytes) -> None:
    """Raise PageError if parsing `markup`, which is UTF-8, would pass a limit."""
    tags = markup.count(b"<")
    if tags > 2 * MAX_ELEMENTS:
        raise _too_many_elements()
    if (
        tags > _FEW_TAGS
        or len(markup) > _FEW_BYTES
        or (tags > MAX_DEPTH and tags - markup.count(b"</") > MAX_DEPTH)
        or _may_copy_too_much(markup, tags)
        or _has_crowded_tag(markup)
    ):
        _walk(markup)


def _weight(attributes: bytes) -> int:
    """How many elements one with these attributes counts for."""
    count = len(_ATTRIBUTE.findall(attributes))
    return 1 + (len(attributes) + count * _ATTRIBUTE_BYTES) // _BYTES_AN_ELEMENT


def _may_copy_too_much(markup: bytes, tags: int) -> bool:
    """Bound the parser's copies: a link and three of each other formatting element at each tag."""
    room = MAX_ELEMENTS // max(tags, 1)
    found = _FORMATTING_TAG.findall(markup)
    # Attributes take two bytes or more each, so they weigh less than a fifth of their length.
    if len(found) + sum(map(len, found)) // 5 <= room:
        return False
    link = others = 0
    for tag, count in Counter(found).items():
        if tag[0] not in b"aA":
            others += _weight(tag) * min(count, 3)
        elif len(tag) > room:
            link = max(link, _weight(tag))
    return link + others > room


def _has_crowded_tag(markup: bytes) -> bool:
    """Look for a tag with too many attributes, probing every `MAX_ATTRIBUTES` bytes."""
    position = 0
    while position < len(markup):
        following = markup.find(b"<", position)
        following = len(markup) if following < 0 else following
        long = following - position >= MAX_ATTRIBUTES
        if long and _CROWDED_TAG.match(markup, markup.rfind(b"<", 0, position)):
            return True
        position = max(following + 1, position + MAX_ATTRIBUTES)
    return False


def _too_many_elements() -> PageError:
    return PageError(Reason("too_many_elements", count=MAX_ELEMENTS))


def _walk(markup: bytes) -> None:
    """Follow the parser's stack of open elements, roughly, without building anything."""
    stack = _Stack()
    end = 0
    for tag in _TAG.finditer(markup):
        _, slash, name, attributes = tag.groups(b"")
        name = name.lower()
        if tag.start() > end:  # Text.
            stack.reopen()
        end = tag.end()
        stack.steps += len(stack.entries) // _PARSER_SPEED
        if stack.steps > _MAX_STEPS:
            raise PageError(Reason("badly_nested"))
        if len(attributes) > 2 * MAX_ATTRIBUTES and _CROWDED_TAG.match(markup, tag.start()):
            raise PageError(Reason("too_many_attributes", count=MAX_ATTRIBUTES))
        if slash:
            stack.close(name)
        else:
            stack.open(name, attributes)
        if len(stack.entries) > MAX_DEPTH:
            raise PageError(Reason("nested_too_deep", count=MAX_DEPTH))
        if stack.elements > MAX_ELEMENTS:
            raise _too_many_elements()


class _Stack:
    def __init__(self) -> None:
        self.entries: list[tuple[bytes, bytes, int]] = []
        """The name, attributes and weight of each open element."""
        self.elements = 0
        """The weight of all that has been made, copies included."""
        self.steps = 0
        """How often an open element was passed in the search for another."""
        self._counts: dict[bytes, int] = {}
        self._heaviest: dict[bytes, int] = {}
        self._unclosed = _Unclosed()
        self._copies_at: int | None = None
        """The depth at which the copies of the unclosed elements are open, if they are."""

    def _holds(self, name: bytes) -> bool:
        return bool(self._counts.get(name))

    def reopen(self) -> None:
        if self._copies_at is None:
            self._copies_at = len(self.entries)
            self.elements += self._unclosed.weight

    def open(self, name: bytes, attributes: bytes) -> None:
        if name == b"a":
            self.close(name)
        elif name in _SELF_ENDING:
            self._close_near(name)
        if name in _INLINE or name in _VOID:
            self.reopen()
        weight = _weight(attributes)
        self.elements += weight
        # In SVG, and only there, a slash does close an element.
        if name and name not in _VOID and not (attributes.endswith(b"/") and self._holds(b"svg")):
            self.entries.append((name, attributes, weight))
            self._counts[name] = self._counts.get(name, 0) + 1
            if weight > 1 and name in _FORMATTING:
                self._heaviest[name] = max(weight, self._heaviest.get(name, 0))

    def close(self, name: bytes) -> None:
        if not self._holds(name):
            self._unclosed.drop(name)
        elif name not in _INLINE:
            self._pop_to(name)
        elif not self._close_near(name):
            self.elements += _CLONES * self._heaviest.get(name, 0)

    def _close_near(self, name: bytes) -> bool:
        """Close `name` unless a block that needs its own end tag has been opened inside it."""
        for other, _, _ in reversed(self.entries) if self._holds(name) else ():
            if other == name:
                self._pop_to(name)
                return True
            self.steps += 1
            if other not in _INLINE and other not in _SELF_ENDING:
                break
        return False

    def _pop_to(self, name: bytes) -> None:
        while True:
            other, attributes, weight = self.entries.pop()
            self._counts[other] -= 1
            if len(self.entries) < (self._copies_at or 0):
                self._copies_at = None
            if other == name:
                return
            if other in _FORMATTING and name not in _CELLS:
                self._unclosed.add(other, attributes, weight)
                self._copies_at = None


class _Unclosed:
    """Formatting elements left open, which the parser copies into each later block."""

    def __init__(self) -> None:
        self.weight = 0
        self._by_name: dict[bytes, list[tuple[bytes, int]]] = {}
        self._alike: Counter[tuple[bytes, bytes]] = Counter()

    def add(self, name: bytes, attributes: bytes, weight: int) -> None:
        if self._alike[name, attributes] < 3:
            self._alike[name, attributes] += 1
            self._by_name.setdefault(name, []).append((attributes, weight))
            self.weight += weight

    def drop(self, name: bytes) -> None:
        if named := self._by_name.get(name):
            attributes, weight = named.pop()
            self._alike[name, attributes] -= 1
            self.weight -= weight
