"""Extract the text of a post that a board sends as JSON."""

import html
import json
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from wcproject.pages.page import Page
from wcproject.store.values import Document

_FIELDS = {
    "title": re.compile(r".*(title|subject|sj|ttl)", re.IGNORECASE),
    "author": re.compile(r".*(author|writer|wrter|nickname)_?(name|nm)?", re.IGNORECASE),
}
_BODY = re.compile(r".*(contents?|body|text|cn|html)", re.IGNORECASE)
_MARKUP = re.compile(
    r"</(p|div|span|a|b|em|strong|mark|li|h\d)>|<(br|p)\s*/?>|<!H[SE]>", re.IGNORECASE
)
_BREAK = re.compile(r"<(br|/?(p|div|li|tr|h\d|blockquote|pre))\b[^<>]*>", re.IGNORECASE)


def plain(text: str) -> str:
    """Text that may hold markup, such as a search's highlighting, as a paragraph a line."""
    if _MARKUP.search(text):
        tree = LexborHTMLParser(_BREAK.sub("\n", text))
        tree.strip_tags(["script", "style"])
        text = tree.text()
    else:
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def is_json(page: Page) -> bool:
    return page.body.lstrip()[:1] in (b"{", b"[") and "html" not in page.content_type


def read_json_post(page: Page) -> Document | None:
    """The body is the longest string, among those named like one if there are any."""
    try:
        strings = list(_strings("", json.loads(page.text)))
    except (ValueError, RecursionError):
        return None
    bodies = [pair for pair in strings if _BODY.fullmatch(pair[0])] or strings
    body = max((value for _, value in bodies), key=len, default="")
    # In markup, a line break of the source is only a space.
    document = Document(text=plain(" ".join(body.split()) if _BREAK.search(body) else body))
    for name, pattern in _FIELDS.items():
        setattr(document, name, next((v for key, v in strings if pattern.fullmatch(key)), ""))
    return document if " " in document.text else None


def _strings(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        # A title that was cut in the middle of an emoji ends in half a pair, which is no text.
        yield name, value.encode(errors="ignore").decode()
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _strings(key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(name, inner)
