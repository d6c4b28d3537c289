"""Paths into an answer: CSS selectors for HTML, dotted names for JSON, XPath for XML."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from wcproject.reasons import message

REGEX = "re:"

_JSON_PATH = re.compile(r"[\w@$:#.*\[\]| -]+")
_JSON_STEP = re.compile(r"[^.\[\]*\s]+")
_ATTRIBUTE = re.compile(r"(.*?)\s*(?:::attr\(([\w:-]+)\)|::text)?", re.S)
_IN_BRACES = re.compile(r"\{([^{}]+)\}")


def check_path(path: str) -> str:
    """Return `path`, or raise ValueError if it is in none of the three languages."""
    if path.startswith(REGEX):
        raise ValueError(
            message("only the key 'next' takes a regular expression after {regex}", regex=REGEX)
        )
    if not re.sub(r"[\t\r\n]", "", path).isprintable():
        raise ValueError(message("{path!r} holds an invisible character", path=path))
    if not path or is_template(path) or is_selector(_split_attribute(path)[0] or "*"):
        return path
    with suppress(etree.XPathSyntaxError):
        etree.XPath(path)
        return path
    if _JSON_PATH.fullmatch(path) and path.count("[") == path.count("]"):
        return path
    raise ValueError(message("{path!r} is not a CSS selector, a JSON path or an XPath", path=path))


def is_selector(text: str) -> bool:
    try:
        LexborHTMLParser("").css(text)
    except SelectolaxError:
        return False
    return True


def is_template(path: str) -> bool:
    return _IN_BRACES.search(path) is not None


def _split_attribute(selector: str) -> tuple[str, str]:
    match = _ATTRIBUTE.fullmatch(selector)
    assert match
    return match[1], match[2] or ""


def _in_json(value: Any, steps: list[str]) -> Iterator[Any]:
    """A name that meets a list is looked up in each member; a number picks one of them."""
    if isinstance(value, list):
        if steps and re.fullmatch(r"-?\d+", steps[0]):
            with suppress(IndexError):
                yield from _in_json(value[int(steps[0])], steps[1:])
        else:
            for member in value:
                yield from _in_json(member, steps)
    elif not steps:
        if value is not None:
            yield value
    elif isinstance(value, dict):
        yield from _in_json(value.get(steps[0]), steps[1:])
    elif isinstance(value, str) and value.startswith("{"):  # JSON that was encoded twice.
        with suppress(ValueError, RecursionError):
            yield from _in_json(json.loads(value), steps)


def _json_steps(path: str) -> list[str]:
    return _JSON_STEP.findall(path.strip().removeprefix("$"))


def is_empty_list(value: Any, path: str) -> bool:
    """Whether JSON has an empty list at `path`, which is different from having nothing there."""
    return any(_down_to_a_list(value, _json_steps(each)) == [] for each in path.split("|"))


def _down_to_a_list(value: Any, steps: list[str]) -> Any:
    for step in steps:
        if not isinstance(value, dict):
            break
        value = value.get(step)
    return value


def select(root: Any, path: str) -> list[Any]:
    """What `path` finds under `root`. A path in another language than `root`'s finds nothing."""
    if isinstance(root, LexborNode):
        selector, attribute = _split_attribute(path)
        try:
            nodes = root.css(selector) if selector else [root]
        except SelectolaxError:
            return []
        return [node.attrs.sget(attribute) for node in nodes] if attribute else list(nodes)
    if isinstance(root, etree._Element):
        try:
            found = root.xpath(path)
            if not found and re.match(r"\w", path):
                found = root.xpath(f".//{path}")
        except etree.XPathError:
            return []
        return found if isinstance(found, list) else [found]
    for alternative in path.split("|"):
        if values := [v for v in _in_json(root, _json_steps(alternative)) if v != ""]:
            return values
    return []


def text_of(value: Any) -> str:
    if isinstance(value, LexborNode):
        return value.text().strip()
    if isinstance(value, etree._Element):
        return "".join(map(str, value.itertext())).strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if isinstance(value, dict | bool) else str(value).strip()


def first_text(root: Any, path: str) -> str:
    """The first text that `path` finds. For a template, all its paths must find one."""
    if not is_template(path):
        return next(filter(None, map(text_of, select(root, path))), "") if path else ""
    parts = {inner: first_text(root, inner) for inner in _IN_BRACES.findall(path)}
    return _IN_BRACES.sub(lambda match: parts[match[1]], path) if all(parts.values()) else ""


def count(root: Any, path: str) -> int | None:
    """The whole number that `path` finds, if it finds one."""
    digits = first_text(root, path).replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 13 else None
