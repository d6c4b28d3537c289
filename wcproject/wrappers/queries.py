"""Parse and run XML-QL-style queries, which bind variables to a page's text."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise

from wcproject.errors import InputError
from wcproject.pages.page import Page
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.conditions import SEPARATOR, VARIABLE, read_condition
from wcproject.wrappers.markup import VOID
from wcproject.wrappers.records import Fields, Record
from wcproject.wrappers.scanner import Scanner
from wcproject.wrappers.tree import Element, NodeTree, squeeze
from wcproject.wrappers.wrapper import Wrapper

_NAME = r"[a-z][\w:-]*"
_MAX_NESTING = 50


@dataclass(frozen=True, slots=True)
class _Variable:
    name: str


@dataclass(frozen=True, slots=True)
class _Pattern:
    tag: str
    attributes: tuple[tuple[str, str | _Variable], ...]
    content: tuple["_Pattern | _Variable | str", ...]


class Query:
    """`WHERE <tr><td>$title</td></tr> IN "URL" WITH books, $title contains "Python"`."""

    def __init__(self, text: str, find: Callable[[str], Wrapper]) -> None:
        """`find` gives the wrapper that WITH names."""
        scanner = Scanner("query", text)
        scanner.expect(r"where\b", "WHERE")
        self._names: list[str] = []
        offset = scanner.offset
        self._pattern = self._element(scanner, 0)
        if not self._names:
            scanner.fail("the pattern has no variable such as $title", offset)
        url = name = ""
        if scanner.take(r"in\b"):
            url = scanner.quoted() or scanner.fail("expected an address in quotes")
        if scanner.take(r"with\b"):
            name = scanner.quoted() or scanner.expect(r"[\w./-]+", "a template's name")[0]
        where = re.sub(rf"^({SEPARATOR})", "", text[scanner.offset :], flags=re.I)
        while not scanner.take(r"\Z"):
            scanner.expect(SEPARATOR, "IN, WITH, a comma and a condition, or the end")
            read_condition(scanner, self._names)
        template = find(name) if name else None
        sections = template.finder if template else None
        if not isinstance(sections, Sections | None):
            raise InputError(f"WITH needs a section template, and {name!r} is not one")
        self._sections = sections
        self.wrapper = Wrapper(self, url or (template.url if template else ""), where=where)

    def _variable(self, scanner: Scanner, quote: str = "") -> _Variable | None:
        offset = scanner.offset
        if not (found := scanner.take(quote + VARIABLE + quote)):
            return None
        if found[1] in self._names:
            scanner.fail("this variable is already bound", offset)
        self._names.append(found[1])
        return _Variable(found[1])

    def _element(self, scanner: Scanner, depth: int) -> _Pattern:
        if depth > _MAX_NESTING:
            scanner.fail("the pattern is nested too deeply")
        tag = scanner.expect(f"<({_NAME})", "a tag such as <tr>")[1].lower()
        attributes = []
        while named := scanner.take(rf"({_NAME})\s*="):
            value = self._variable(scanner) or self._variable(scanner, "[\"']") or scanner.quoted()
            if value is None:
                scanner.fail("expected a variable, or a text in quotes")
            attributes.append((named[1].lower(), value))
        is_open = scanner.expect("/?>", f"> to close <{tag}")[0] == ">"
        if tag in VOID:
            scanner.take(rf"</{tag}\s*>")
        content = self._content(scanner, tag, depth) if is_open and tag not in VOID else []
        return _Pattern(tag, tuple(attributes), tuple(content))

    def _content(self, scanner: Scanner, tag: str, depth: int) -> list[_Pattern | _Variable | str]:
        content: list[_Pattern | _Variable | str] = []
        while not scanner.take(rf"</({tag})?\s*>"):
            offset = scanner.offset
            if scanner.take(r"""</|\Z|in\s+["'“]"""):
                scanner.fail(f"expected </{tag}>", offset)
            if scanner.take("(?=<)"):
                content.append(self._element(scanner, depth + 1))
            elif variable := self._variable(scanner):
                content.append(variable)
            else:
                literal = scanner.expect(r"[^<$]+", "a variable such as $title")[0]
                content += filter(None, [squeeze(html.unescape(literal))])
        return content

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._names)

    def find(self, page: Page) -> list[Record]:
        tree = NodeTree(page)
        elements = tree.elements
        if self._sections:
            found = self._sections.matches(tree)
            blocks = [match.elem for _, matches in found for match in matches]
            inside = {order for elem in blocks for order in range(elem.order, elem.stop)}
            elements = [elements[order] for order in sorted(inside)]
        bound = ((elem, _bind(self._pattern, elem, tree)) for elem in elements)
        return [
            Record(page.url, {name: fields[name] for name in self._names}, (elem.number,))
            for elem, fields in bound
            if fields and any(fields.values())
        ]


def _bind(pattern: _Pattern, elem: Element, tree: NodeTree) -> Fields | None:
    if elem.tag != pattern.tag:
        return None
    fields: Fields = {}
    for name, wanted in pattern.attributes:
        if isinstance(wanted, _Variable):
            fields[wanted.name] = tree.attribute(elem, name) or None
        elif not set(wanted.split()) <= set(elem.node.attrs.sget(name).split()):
            return None
    # First the elements, in order; the text between them then goes to the other parts.
    order, leaf = elem.order + 1, elem.start
    waiting: list[_Variable | str] = []
    for part in pattern.content:
        if not isinstance(part, _Pattern):
            waiting.append(part)
            continue
        if not (found := _first(part, elem, order, tree)):
            return None
        inner, bound = found
        if not _bind_text(waiting, tree, leaf, inner.start, fields):
            return None
        fields.update(bound)
        order, leaf, waiting = inner.stop, inner.end, []
    return fields if _bind_text(waiting, tree, leaf, elem.end, fields) else None


def _first(
    pattern: _Pattern, elem: Element, order: int, tree: NodeTree
) -> tuple[Element, Fields] | None:
    """The first descendant from `order` on that fits. A row has only its own cells."""
    while order < elem.stop:
        inner = tree.elements[order]
        if (fields := _bind(pattern, inner, tree)) is not None:
            return inner, fields
        order = inner.stop if inner.tag == elem.tag else order + 1
    return None


def _bind_text(
    parts: list[_Variable | str], tree: NodeTree, start: int, end: int, fields: Fields
) -> bool:
    """Match the literals in order, and bind the text between them to the variables."""
    if not parts:
        return True
    pieces = [" " * (not leaf.glued) + leaf.text for leaf in tree.leaves[start:end]]
    text, leaf_ends = "".join(pieces), list(accumulate(map(len, pieces)))

    def share(variables: list[_Variable], first: int, last: int) -> None:
        """Bind one leaf to each variable, and all remaining text to the last."""
        cuts = [at for at in leaf_ends if first < at < last and text[first:at].strip()]
        edges = [first, *cuts[: len(variables) - 1], *[last] * len(variables)]
        for variable, (left, right) in zip(variables, pairwise(edges), strict=False):
            fields[variable.name] = text[left:right].strip() or None

    offset = 0
    waiting: list[_Variable] = []
    for part in parts:
        if isinstance(part, _Variable):
            waiting.append(part)
        elif (found := text.find(part, offset)) < 0:
            return False
        else:
            share(waiting, offset, found)
            offset, waiting = found + len(part), []
    share(waiting, offset, len(text))
    return True
