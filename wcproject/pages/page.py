"""A fetched or saved page, decoded and parsed at most once."""

import codecs
import datetime as dt
from dataclasses import dataclass, field, replace
from functools import cached_property

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from wcproject.pages.decoding import decode, is_utf16
from wcproject.pages.limits import check_markup
from wcproject.pages.streamed import place_streamed_parts
from wcproject.pages.urls import resolve

_TEXT_TYPES = ("text/", "application/json", "application/xml", "application/xhtml")
_FILE_SIGNATURES = (
    b"%PDF",
    b"HWP Document File",
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
)
_HTML_STARTS = (b"<!doctype html", b"<html", b"<head", b"<body")


@dataclass(eq=False)
class Page:
    """The bytes of one response. Readers share `tree`, so none of them may change it."""

    url: str
    body: bytes = field(repr=False)
    content_type: str = ""
    fetched_at: dt.datetime | None = None
    """With a time zone. None for a saved file, whose relative dates therefore mean nothing."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    """The response's headers, under lower-case names, without cookies."""
    charset: str = ""
    """The Python codec that the user pinned with the `encoding` option, if any."""
    further: dict[str, list["Page"]] = field(default_factory=dict, repr=False)
    """The other answers that make up this page's document, in order, by what they hold: "text" for
    the later pages of an article, "comments". They are stored and read back with the page."""

    @classmethod
    def from_html(cls, html: str, url: str = "") -> "Page":
        return cls(url, html.encode(errors="replace"), "text/html; charset=utf-8")

    def pinned(self, charset: str) -> "Page":
        """Return this page as decoded by `charset`. An empty one changes nothing."""
        if not charset or charset == self.charset:
            return self
        further = {kind: [p.pinned(charset) for p in each] for kind, each in self.further.items()}
        return replace(self, charset=charset, further=further)

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        return decode(self.body, self.content_type, self.charset)

    @property
    def text(self) -> str:
        """The source, decoded."""
        return self._decoded[0]

    @property
    def encoding(self) -> str:
        """The Python codec that the page really uses."""
        return self._decoded[1]

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """Raises PageError if the page is past the limits of nesting or size."""
        text = self.text
        as_is = self.encoding == "utf-8" and "\ufffd" not in text and self.body[:1] != b"\xef"
        markup = self.body if as_is else text.encode(errors="replace")
        check_markup(markup)
        # Mutation events only mirror a <select>'s choice, at a cost quadratic in its options.
        tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
        place_streamed_parts(tree, markup)
        return tree

    @cached_property
    def scripts(self) -> list[tuple[LexborNode, str]]:
        """The scripts that are written in the page, each with its source."""
        return [(node, source) for node in self.tree.tags("script") if (source := node.text())]

    @cached_property
    def base_url(self) -> str:
        head = self.tree.head
        base = head.css_first("base[href]") if head else None
        return (base and resolve(self.url, base.attrs.sget("href"))) or self.url

    def resolve(self, href: str) -> str | None:
        """The http(s) address that `href` names on this page, if any."""
        return resolve(self.base_url, href, self.encoding)

    @property
    def is_text(self) -> bool:
        """False for PDF, HWP, images and other files, whatever type the server gave them."""
        start = self.body[:512].removeprefix(codecs.BOM_UTF8)
        if start.lstrip().startswith(_FILE_SIGNATURES):
            return False
        if start.lstrip().lower().startswith(_HTML_STARTS) or is_utf16(start):
            return True
        kind = self.content_type.lower().partition(";")[0].strip()
        named_text = not kind or kind.startswith(_TEXT_TYPES) or kind.endswith(("+xml", "+json"))
        return named_text and b"\0" not in start
