"""Sanitise a crawled page for display.

The copy is written afresh from a list of harmless elements and attributes, none of which holds an
address or code. It is served in a sandbox, under a policy that lets it run and load nothing. Either
measure would do alone.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files

from fastapi.responses import HTMLResponse
from selectolax.lexbor import LexborNode

from wcproject.pages.page import Page

POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
"""The same origin lets our own page look into the frame. Scripts stay forbidden in it."""

_VOID = frozenset({"br", "hr", "wbr", "col"})
_KEPT = _VOID | {
    "a", "abbr", "address", "article", "aside", "b", "bdi", "big", "blockquote", "body", "caption",
    "center", "cite", "code", "colgroup", "dd", "del", "dfn", "div", "dl", "dt", "em",
    "figcaption", "figure", "font", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "i",
    "ins", "kbd", "label", "li", "main", "mark", "nav", "ol", "p", "pre", "q", "rt", "ruby", "s",
    "samp", "section", "small", "span", "strike", "strong", "sub", "sup", "table", "tbody", "td",
    "tfoot", "th", "thead", "time", "tr", "tt", "u", "ul", "var",
}  # fmt: skip
_BOXES = frozenset({"form", "fieldset", "legend", "details", "summary", "dialog", "hgroup", "menu"})
_DROPPED = frozenset({
    "applet", "area", "audio", "base", "canvas", "embed", "frame", "frameset", "head", "iframe",
    "input", "link", "meta", "noembed", "noframes", "object", "script", "select", "source", "style",
    "svg", "template", "title", "track", "video",
})  # fmt: skip
_STRUCTURE = ("colspan", "rowspan", "dir", "lang")
_LOOK = ("id", "class", "style", "align", "valign", "width", "border", "cellpadding", "hidden")
_LOADS = re.compile(r"@import[^;]*;?|(?:url|src|image-set)\s*\([^)]*\)?|\\", re.IGNORECASE)


@cache
def _own_style(name: str) -> str:
    return files("wcproject.web.static").joinpath(f"{name}.css").read_text("utf-8")


def _inert(css: str) -> str:
    """Return CSS that loads nothing. A space fills each cut, lest the ends join as `url(`."""
    return _LOADS.sub(" ", css).replace("<", " ")


def snapshot(
    page: Page,
    *,
    styles: Sequence[str] | None = None,
    numbers: Mapping[int, str] | None = None,
    wrap: Callable[[LexborNode, str], str] | None = None,
) -> HTMLResponse:
    """The page's body, in a plain style of ours unless its `styles` are given.

    `numbers` gives elements a `data-node`, by their `mem_id`. `wrap` adds markup around the escaped
    text of a text node.
    """
    look = _own_style("plain") if styles is None else _inert("\n".join(styles))
    attributes = _STRUCTURE if styles is None else _STRUCTURE + _LOOK
    body = "".join(_copy(page.tree.body, attributes, numbers or {}, wrap))
    html = (
        f'<!doctype html><meta charset="utf-8"><title>{escape(page.url)}</title>'
        f"<style>{look}</style><style>{_own_style('marks')}</style>{body}"
    )
    return HTMLResponse(html.encode(errors="replace"), headers={"Content-Security-Policy": POLICY})


def _copy(
    root: LexborNode | None,
    attributes: Sequence[str],
    numbers: Mapping[int, str],
    wrap: Callable[[LexborNode, str], str] | None,
) -> Iterator[str]:
    pending: list[LexborNode | str] = [root or ""]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            text = escape(node.text_content or "")
            yield wrap(node, text) if wrap and text.strip() else text
        elif node.is_element_node and (source := node.tag or "") not in _DROPPED:
            tag = source if source in _KEPT else "div" if source in _BOXES else "span"
            written = {name: value for name in attributes if (value := node.attrs.sget(name))}
            if "style" in written:
                written["style"] = _inert(written["style"])
            if number := numbers.get(node.mem_id):
                written["data-node"] = number
            if source == "img":
                written["data-picture"] = node.attrs.sget("alt")[:60]
            yield f"<{tag}" + "".join(f' {k}="{escape(v)}"' for k, v in written.items()) + ">"
            if tag not in _VOID:
                pending += [f"</{tag}>", *reversed(list(node.iter(include_text=True)))]
