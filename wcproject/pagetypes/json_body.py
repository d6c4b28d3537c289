"""Find an article whose body is only in the page's JSON, so that no browser is needed.

It looks in schema.org's `articleBody`, Next.js's `__NEXT_DATA__` and Arc's `Fusion.globalContent`.
A page that is closed to visitors, or says so of its article, gives nothing.
"""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from wcproject.pages.page import Page
from wcproject.pagetypes.own_text import ARTICLE, OwnText
from wcproject.pagetypes.teasers import shows_wall

_ARC = re.compile(r"Fusion\.globalContent\s*=\s*(?=\{)")
_BODY = re.compile(
    r"(article|post|news|story)?_?(body|contents?|text|html)_?(html|text|elements|blocks)?|blocks",
    re.IGNORECASE,
)
_INNER = (
    *("rendered", "html", "content", "text", "value", "data", "json", "body"),
    *("children", "items", "content_elements", "blocks"),
)
_NOT_TEXT = re.compile(
    r"image|photo|figure|video|gallery|embed|related|interstitial|link_list|raw_html|promo"
    r"|advert|(?<![a-z])ads?(?![a-z])|newsletter|comment|repl(y|ies)",
    re.IGNORECASE,
)
_PARAGRAPH_TYPE = re.compile(r"paragraph|heading.*|block|p|h\d")
_CLOSED_FLAG = re.compile(
    r"(is|has)?_?(paid|premium|paywall(ed)?|locked|(subscribers?|members?)_?only)", re.I
)
_ACCESS = re.compile(r"content_?(code|tier)|access(_?(level|type))?|visibility|paywall\w*", re.I)
_OPEN = re.compile(r"|free|open|public|all|none|default|false|0", re.IGNORECASE)
_TITLES = ("headline", "headlines", "title", "subject")
_AUTHORS = ("author", "authors", "writer", "byline", "credits")
_DATES = (
    *("datePublished", "first_publish_date", "display_date", "publishedAt", "published_at"),
    *("publishDate", "createdAt", "created_at", "date"),
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|tr|h\d)\b[^<>]*>", re.IGNORECASE)
_SHORTEST = 40
_PIECE = 30
_LEAD = 300
"""Letters. So much of the body may be in the markup too, as a lead often is."""
_BLANK = 200


@dataclass(frozen=True, slots=True)
class JsonBody:
    markup: str
    title: str
    author: str
    published: str
    """As the page writes it."""


_found: WeakKeyDictionary[Page, JsonBody | None] = WeakKeyDictionary()


def json_body(page: Page) -> JsonBody | None:
    """Return the page's article, if its JSON holds a body that its markup lacks."""
    if page not in _found:
        _found[page] = None
        if _may_hold_body(page) and (own := OwnText(page)).prose < ARTICLE:
            with suppress(RecursionError):
                _found[page] = _unshown_body(own)
    return _found[page]


def _may_hold_body(page: Page) -> bool:
    return any(
        '"articleBody"' in source or node.id == "__NEXT_DATA__" or _ARC.search(source)
        for node, source in page.scripts
    )


def _unshown_body(own: OwnText) -> JsonBody | None:
    named = own.page.tree.css("title, h1, meta[property='og:title']")
    titles = _letters(" ".join(node.text() or node.attrs.sget("content") for node in named))
    steps = set(re.split(r"[/=&?.]", unquote(own.page.url).partition("://")[2].partition("/")[2]))
    candidates = []
    for record, is_listed, is_closed in (e for data in _data(own.page) for e in _records(data)):
        bodies = (_markup(value) for name, value in record.items() if _BODY.fullmatch(name))
        markup = max(bodies, key=len, default="")
        if len(_letters(markup)) < _SHORTEST:
            continue
        title = _letters(_stated(record, _TITLES))
        is_named = bool(title) and title in titles
        is_named |= any(str(record.get(name) or "/") in steps for name in ("slug", "id"))
        if is_named or (not is_listed and own.prose < _BLANK):
            candidates.append((is_named, len(_letters(markup)), is_closed, markup, record))
    if not candidates or any(each[2] for each in candidates):
        return None
    *_, markup, record = max(candidates, key=lambda each: each[:2])
    if _is_shown(_letters(markup), own.page) or shows_wall(own):
        return None
    return JsonBody(markup, *(_stated(record, names) for names in (_TITLES, _AUTHORS, _DATES)))


def _is_shown(body: str, page: Page) -> bool:
    nodes = page.tree.body.traverse(include_text=True) if page.tree.body else ()
    texts = (
        n.text_content or "" for n in nodes if n.parent and n.parent.tag not in ("script", "style")
    )
    shown = "".join(filter(str.isalnum, "".join(texts)))
    pieces = (body[at : at + _PIECE] for at in range(0, len(body), _PIECE))
    return sum(len(each) for each in pieces if each in shown) > min(_LEAD, len(body) / 3)


def _data(page: Page) -> Iterator[Any]:
    for node, source in page.scripts:
        arc = _ARC.search(source)
        if arc or "ld+json" in node.attrs.sget("type") or node.id == "__NEXT_DATA__":
            with suppress(ValueError):
                yield json.JSONDecoder(strict=False).raw_decode(
                    source[arc.end() if arc else 0 :].lstrip()
                )[0]


def _records(
    value: Any, is_listed: bool = False, is_closed: bool = False
) -> Iterator[tuple[dict[str, Any], bool, bool]]:
    """Each object that has a body, whether it is one of several, and whether it is for payers."""
    if isinstance(value, list):
        for each in value:
            yield from _records(each, is_listed or len(value) > 1, is_closed)
    elif isinstance(value, dict):
        is_closed = is_closed or _is_closed(value)
        if any(map(_BODY.fullmatch, value)) and not value.keys().isdisjoint(
            (*_TITLES, "articleBody")
        ):
            yield value, is_listed and "articleBody" not in value, is_closed
        for name, each in value.items():
            if isinstance(each, dict | list) and not _NOT_TEXT.search(name):
                yield from _records(each, is_listed, is_closed)


def _is_closed(record: dict[str, Any]) -> bool:
    for name, value in record.items():
        if isinstance(value, dict):
            if re.search("restrict|paywall|access", name, re.IGNORECASE) and _is_closed(value):
                return True
        elif _CLOSED_FLAG.fullmatch(name):
            if value in (True, "true", "Y"):
                return True
        elif isinstance(value, str) and _ACCESS.fullmatch(name) and not _OPEN.fullmatch(value):
            return True
    return False


def _markup(value: Any, *, is_inline: bool = False) -> str:
    """HTML for a body, which is HTML, plain text, or an editor's tree of blocks."""
    if isinstance(value, str):
        text = value.encode(errors="ignore").decode()
        if not _TAG.search(text):
            text = html.unescape(text)  # Some sites escape their markup once more.
            text = text if _BLOCK_TAG.search(text) else html.escape(text, quote=False)
        return text if is_inline or _BLOCK_TAG.search(text) else text.replace("\n", "<br>")
    if isinstance(value, list):
        parts = (_markup(each, is_inline=is_inline) for each in value)
        return "".join(parts if is_inline else (f"<div>{part}</div>" for part in parts))
    if not isinstance(value, dict) or not value.keys().isdisjoint(_TITLES):
        return ""  # What has a title of its own is another article.
    kind = next((str(value[name]) for name in ("type", "_type", "nodeType") if name in value), "")
    if _NOT_TEXT.search(kind):
        return ""
    if kind == "table" and isinstance(value.get("rows"), list):
        rows = (row for row in (value.get("header"), *value["rows"]) if isinstance(row, list))
        cells = ("".join(f"<td>{_markup(cell)}</td>" for cell in row) for row in rows)
        return f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>"
    is_inline = is_inline or _PARAGRAPH_TYPE.fullmatch(kind) is not None
    parts = (_markup(value[name], is_inline=is_inline) for name in _INNER if name in value)
    return next(filter(None, parts), "")


def _stated(record: dict[str, Any], names: tuple[str, ...]) -> str:
    return next(filter(None, (_words(record.get(name)) for name in names)), "")


def _words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_words, value)))
    if isinstance(value, dict):
        return _stated(value, ("name", "basic", "rendered", "by"))
    text = value.encode(errors="ignore").decode() if isinstance(value, str) else ""
    return " ".join(html.unescape(text).split())


def _letters(markup: str) -> str:
    return "".join(filter(str.isalnum, html.unescape(_TAG.sub("", markup))))
