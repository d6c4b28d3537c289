"""Mapping templates, which turn nested lists of strings into XML with a DTD."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Literal

from lxml import etree

from wcproject.errors import InputError
from wcproject.files.cells import xml_name, xml_text
from wcproject.wrappers.records import Fields, texts_of
from wcproject.wrappers.scanner import Scanner
from wcproject.wrappers.xmlfile import XmlElement

_ROOT = "XWS_DOC"
_MAX_NESTING = 50


@dataclass(frozen=True, slots=True)
class _Part:
    name: str
    kind: Literal["leaf", "attribute", "list", "record"]
    parts: tuple["_Part", ...] = ()

    def declaration(self) -> str:
        """The part's lines in a DTD."""
        elements = ", ".join(part.name for part in self.parts if part.kind != "attribute")
        model = {"leaf": "(#PCDATA)", "list": f"({elements}*)"}.get(
            self.kind, f"({elements})" if elements else "EMPTY"
        )
        return f"<!ELEMENT {self.name} {model}>\n" + "".join(
            f"<!ATTLIST {self.name} {part.name} CDATA #REQUIRED>\n"
            for part in self.parts
            if part.kind == "attribute"
        )


class XmlMapping:
    """A template such as `.thesis*.item(.id^.authorlist*.author.title)`."""

    def __init__(self, template: str) -> None:
        self._template = template.strip()
        self._declared = {_ROOT: ""}
        scanner = Scanner("mapping template", template)
        self._top = self._part(scanner, 0, in_record=False)
        scanner.expect(r"\Z", "the end (put several parts in a record, as in .item(.a.b))")

    def __str__(self) -> str:
        return self._template

    def __eq__(self, other: object) -> bool:
        return isinstance(other, XmlMapping) and self._top == other._top

    def __hash__(self) -> int:
        return hash(self._top)

    def _part(self, scanner: Scanner, depth: int, *, in_record: bool) -> _Part:
        offset = scanner.offset
        name = scanner.expect(r"\.([\w-]+)", "a dot and a name, such as .title")[1]
        if xml_name(name) != name or name.lower() == "xmlns":
            scanner.fail(f"{name!r} cannot be a name in XML", offset)
        if depth > _MAX_NESTING:
            scanner.fail("the template is nested too deeply", offset)
        if scanner.take(r"\^"):
            if not in_record:
                scanner.fail("an attribute must be a part of a record", offset)
            return _Part(name, "attribute")
        if scanner.take(r"\*"):
            part = _Part(name, "list", (self._part(scanner, depth + 1, in_record=False),))
        elif scanner.take(r"\("):
            part = _Part(name, "record", self._members(scanner, depth + 1))
        else:
            part = _Part(name, "leaf")
        # A DTD declares each element once.
        if self._declared.setdefault(name, part.declaration()) != part.declaration():
            scanner.fail(f"{name!r} is already used for other content", offset)
        return part

    def _members(self, scanner: Scanner, depth: int) -> tuple[_Part, ...]:
        parts: list[_Part] = []
        while not (parts and scanner.take(r"\)")):
            offset = scanner.offset
            if scanner.take(r"\Z"):
                scanner.fail("expected a closing bracket")
            part = self._part(scanner, depth, in_record=True)
            if part.kind == "attribute" and part in parts:
                scanner.fail(f"the attribute {part.name!r} is given twice", offset)
            parts.append(part)
        return tuple(parts)

    @property
    def dtd(self) -> str:
        """The DTD that every result of `to_xml` satisfies."""
        return f"<!ELEMENT {_ROOT} ({self._top.name})>\n" + "".join(
            reversed(self._declared.values())
        )

    def to_xml(self, data: object) -> str:
        """A document with its DTD inside. A record is a list in order, or a dict by name."""
        root = etree.Element(_ROOT)
        _write(root, self._top, data, "data")
        head = f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {_ROOT} [\n{self.dtd}]>\n'
        return head + etree.tostring(root, encoding="unicode", pretty_print=True)


def mapped_fields(mapping: XmlMapping) -> list[str]:
    """The fields that a wrapper's mapping takes its content from."""
    if mapping._top.kind != "list":
        raise InputError("mapping: it must start with a list, as in .books*.book(.title.price)")
    parts, names = list(mapping._top.parts), []
    for part in parts:
        if part.kind == "record":
            parts += part.parts
        elif any(member.kind != "leaf" for member in part.parts):
            raise InputError(f"mapping: .{part.name} is a field, so it can only list texts")
        else:
            names.append(part.name)
    return names


def records_as_xml(mapping: XmlMapping, records: Iterable[Fields]) -> str:
    """One document of a wrapper's records, with a missing field left empty."""
    return mapping.to_xml([_data(mapping._top.parts[0], fields) for fields in records])


def _data(part: _Part, fields: Fields) -> object:
    if part.kind == "record":
        return {each.name: _data(each, fields) for each in part.parts}
    value = fields.get(part.name)
    return texts_of(value) if part.kind == "list" else value or ""


def _type_error(part: _Part, wanted: str, data: object, where: str) -> InputError:
    shown = repr(data)
    shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
    return InputError(f"{where}: .{part.name} needs {wanted}, not {shown}")


def _text(part: _Part, data: object, where: str) -> str:
    if not isinstance(data, str | Number):
        raise _type_error(part, "a text", data, where)
    return xml_text(str(data))


def _members(part: _Part, data: object, where: str) -> list[tuple[_Part, object, str]]:
    """Each piece of `data`, with its template and its place."""
    if part.kind == "record" and isinstance(data, Mapping):
        if absent := [each.name for each in part.parts if each.name not in data]:
            raise _type_error(part, f"a value for {absent[0]!r}", data, where)
        return [(each, data[each.name], f"{where}[{each.name!r}]") for each in part.parts]
    if isinstance(data, str | bytes) or not isinstance(data, Sequence):
        raise _type_error(part, "a list", data, where)
    parts = part.parts * len(data) if part.kind == "list" else part.parts
    if len(parts) != len(data):
        names = ", ".join(each.name for each in parts)
        raise _type_error(part, f"{len(parts)} values ({names})", data, where)
    return [(each, data[index], f"{where}[{index}]") for index, each in enumerate(parts)]


def _write(parent: XmlElement, part: _Part, data: object, where: str) -> None:
    if part.kind == "attribute":
        parent.set(part.name, _text(part, data, where))
    elif part.kind == "leaf":
        etree.SubElement(parent, part.name).text = _text(part, data, where)
    else:
        element = etree.SubElement(parent, part.name)
        for member in _members(part, data, where):
            _write(element, *member)
