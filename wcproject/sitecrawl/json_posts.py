"""Extract the text of a post that a board sends as JSON."""

import json
import re
from collections.abc import Iterator

from wcproject.pages.field_text import LINE_BREAK, field_text
from wcproject.pages.page import Page
from wcproject.store.values import Document

_FIELDS = {
    "title": re.compile(r".*(title|subject|sj|ttl)", re.IGNORECASE),
    "author": re.compile(r".*(author|writer|wrter|nickname)_?(name|nm)?", re.IGNORECASE),
}
_BODY = re.compile(r".*(contents?|body|text|cn|html)", re.IGNORECASE)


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
    document = Document(
        text=field_text(" ".join(body.split()) if LINE_BREAK.search(body) else body)
    )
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
