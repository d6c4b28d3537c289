"""Recognise a page whose script shows a message and then leaves, without running the script."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from wcproject.pages.page import Page

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_ALERT = re.compile(r"(?:window\.)?\balert\s*\(\s*(?:\0(\d+)\0|(\w+))?[^;\n{}]*")
_BACK = re.compile(r"history\s*\.\s*(back\s*\(|go\s*\(\s*-)|(self|window|top)\.close\s*\(")
_ONWARD = re.compile(r"location(\.href)?\s*=(?!=)|location\.(replace|assign)\s*\(|\.submit\s*\(")
_ON_LOAD = re.compile(
    r"(\$|jQuery|\.ready|setTimeout|\.onload\s*=|^\s*\(|addEventListener\s*\(\s*LOAD\s*,)"
    r"\s*\(?\s*(function\s*\w*\s*\([\w$]*\)|\(\)\s*=>)\s*$"
)
_ESCAPE = re.compile(r"\\(u[\da-fA-F]{4}|.)")
_LONGEST_SCRIPT = 4000


@dataclass(frozen=True, slots=True)
class Alert:
    text: str
    goes_back: bool
    """Whether the script goes back or closes the window, rather than on to another address."""
    leaves: bool
    is_certain: bool
    """Whether it runs for every visitor: in no condition, and in no handler but that of loading."""


def alerts_of(page: Page) -> Iterator[Alert]:
    if "alert" in page.text:
        for script in _scripts(page):
            if "alert" in script and len(script) <= _LONGEST_SCRIPT:
                yield from _alerts_in(script)


@lru_cache(maxsize=256)
def _alerts_in(script: str) -> tuple[Alert, ...]:
    """A site's pages share most of their scripts."""
    return tuple(_read(script))


def _scripts(page: Page) -> Iterator[str]:
    if body := page.tree.body:
        yield body.attrs.sget("onload")
    for node in page.tree.tags("script"):
        kind = node.attrs.sget("type").lower()
        if "src" not in node.attrs and (not kind or "script" in kind):
            yield node.text()


def _read(script: str) -> Iterator[Alert]:
    strings: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        if not match[1]:
            return " "
        strings.append(match[1][1:-1])
        return "LOAD" if strings[-1] in ("load", "DOMContentLoaded") else f"\0{len(strings) - 1}\0"

    code = _STRING_OR_COMMENT.sub(set_aside, script.replace("\0", ""))
    for call in _ALERT.finditer(code):
        before = code[: call.start()]
        assigned = re.findall(rf"\b{call[2]}\s*=\s*\0(\d+)\0", before) if call[2] else []
        if (place := call[1] or next(reversed(assigned), None)) is None:
            continue
        after = re.split(r"[{}]", code[call.start() :], maxsplit=1)[0]
        goes_back = _BACK.search(after) is not None
        text = html.unescape(_ESCAPE.sub(_unescaped, strings[int(place)])).strip()
        yield Alert(text, goes_back, goes_back or bool(_ONWARD.search(after)), _is_reached(before))


def _unescaped(match: re.Match[str]) -> str:
    if len(match[1]) > 1:
        return chr(int(match[1][1:], 16)).encode(errors="replace").decode()
    return "\n" if match[1] in "nrt" else match[1]


def _is_reached(before: str) -> bool:
    """Return whether the statement that follows this code runs as the page loads."""
    heads, start = [], 0
    for mark in re.finditer(r"[{};]", before):
        if mark[0] == "{":
            heads.append(before[start : mark.start()])
        elif mark[0] == "}" and heads:
            heads.pop()
        start = mark.end()
    is_conditional = re.search(r"\b(if|else|case)\b|&&|\|\||\?|=>", before[start:])
    return not is_conditional and all(_ON_LOAD.search(head[-120:]) for head in heads)
