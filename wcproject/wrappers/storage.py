"""Load and save wrapper files as XML. Loading one runs no code."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from wcproject.files.atomic import write_file
from wcproject.files.text import read_text
from wcproject.wrappers import distances
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.learnt.model import Learnt
from wcproject.wrappers.learnt.storage import read_learnt, write_learnt
from wcproject.wrappers.mapping import XmlMapping
from wcproject.wrappers.records import Finder
from wcproject.wrappers.rules import Chain, Rule, Rules
from wcproject.wrappers.sections import Section, Slot
from wcproject.wrappers.wrapper import Wrapper
from wcproject.wrappers.xmlfile import Reader, XmlElement, add, document

VERSION = 1
_STEP = re.compile(r"([^\s/]+)\[([0-9]{1,9})\]")


def load(path: str | PathLike[str]) -> Wrapper:
    return from_xml(read_text(Path(path)), str(path))


def save(wrapper: Wrapper, path: str | PathLike[str]) -> None:
    write_file(Path(path), to_xml(wrapper))


def from_xml(text: str, origin: str = "the wrapper") -> Wrapper:
    root = Reader.parse(text, origin)
    if root.tag != "wrapper":
        root.fail(f'this is not a wrapper: it must start with <wrapper version="{VERSION}">')
    root.need("version")
    if (version := root.whole("version")) > VERSION:
        root.fail(f"it has version {version}, but this wcproject reads {VERSION}; please upgrade")
    root.allow("version url key", "rules sections learnt where mapping")
    finders = [child for child in root.all() if child.tag in _READERS]
    if len(finders) != 1:
        root.fail("a wrapper needs exactly one of <rules>, <sections> and <learnt>")
    with finders[0].locate_errors():
        finder: Finder = _READERS[finders[0].tag](finders[0])
    mapping = None
    if template := root.optional("mapping"):
        with template.locate_errors():
            mapping = XmlMapping(template.allow("").text)
    where = root.optional("where")
    key = tuple(filter(None, map(str.strip, root.get("key").split(","))))
    with root.locate_errors():
        return Wrapper(finder, root.get("url").strip(), key, where.text if where else "", mapping)


def to_xml(wrapper: Wrapper) -> str:
    root = add(None, "wrapper", version=VERSION, url=wrapper.url, key=",".join(wrapper.key))
    match wrapper.finder:
        case Rules() as rules:
            _write_rules(root, rules)
        case Sections() as sections:
            _write_sections(root, sections)
        case Learnt() as learnt:
            write_learnt(root, learnt)
        case other:
            raise TypeError(f"{type(other).__name__} cannot be written as XML")
    if wrapper.where:
        add(root, "where", wrapper.where)
    if wrapper.mapping:
        add(root, "mapping", str(wrapper.mapping))
    return document(root)


def _read_rules(element: Reader) -> Rules:
    element.allow("", "select field")
    rules = []
    for each in element.all("field"):
        each.allow("name select match split many counter")
        counter = each.whole("counter") if each.get("counter") else None
        with each.locate_errors():
            how = Chain(each.get("select")), each.get("match"), each.get("split")
            rules.append(Rule(each.need("name"), *how, each.flag("many"), counter))
    select = element.optional("select")
    with (select or element).locate_errors():
        return Rules(Chain(select.allow("").text if select else ""), tuple(rules))


def _write_rules(parent: XmlElement, rules: Rules) -> None:
    element = add(parent, "rules")
    add(element, "select", rules.select.text)
    for rule in rules.rules:
        add(
            element, "field", name=rule.name, select=rule.select.text, match=rule.match,
            split=rule.split, many=rule.many, counter=rule.counter,
        )  # fmt: skip


def _path_text(path: distances.TagPath) -> str:
    return "/".join(f"{tag}[{index}]" for tag, index in path)


def _path(element: Reader, text: str) -> distances.TagPath:
    steps = [_STEP.fullmatch(step.strip()) for step in text.split("/") if text]
    if not all(steps):
        element.fail(f"{text!r} is not a path such as html[0]/body[0]/div[2]")
    return tuple((step[1], int(step[2])) for step in steps if step)


def _read_sections(element: Reader) -> Sections:
    element.allow("tied", "section")
    return Sections(tuple(map(_read_section, element.all())), element.flag("tied"))


def _read_section(element: Reader) -> Section:
    element.allow("name url node class cutoff strict", "path tags weights leaf")
    weights, path = distances.Weights(), element.one("path")
    if given := element.optional("weights"):
        with given.allow("path tags url").locate_errors():
            weights = distances.Weights(*map(given.number, ("path", "tags", "url")))
    leaves = (each.allow("path name sample") for each in element.all("leaf"))
    return Section(
        name=element.need("name"),
        url=element.get("url"),
        path=_path(path, path.text) or path.fail("the path is empty"),
        tags=tuple(element.one("tags").text.split()),
        slots=tuple(Slot(_path(e, e.get("path")), e.get("name"), e.get("sample")) for e in leaves),
        weights=weights,
        cutoff=element.number("cutoff") if element.get("cutoff") else None,
        strict=element.flag("strict"),
        classes=tuple(element.get("class").split()),
        node=element.get("node"),
    )


def _write_sections(parent: XmlElement, sections: Sections) -> None:
    root = add(parent, "sections", tied=sections.tied)
    for each in sections.sections:
        element = add(
            root, "section", name=each.name, url=each.url, node=each.node, cutoff=each.cutoff,
            strict=each.strict, **{"class": " ".join(each.classes)},
        )  # fmt: skip
        add(element, "path", _path_text(each.path))
        add(element, "tags", " ".join(each.tags))
        weights = each.weights
        add(element, "weights", path=weights.path, tags=weights.tags, url=weights.url)
        for slot in each.slots:
            add(element, "leaf", name=slot.name, path=_path_text(slot.path), sample=slot.sample)


_READERS: dict[str, Callable[[Reader], Finder]] = {
    "rules": _read_rules,
    "sections": _read_sections,
    "learnt": read_learnt,
}
