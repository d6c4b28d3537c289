"""Record the requests and dialogs that a click on an element caused."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any
from urllib.parse import quote_plus

from wcproject.pages.decoding import codec_for
from wcproject.pages.links import Link
from wcproject.pages.page import Page

BOUNDARY = "----wcprojectFormBoundary"
"""Always the same, so that equal forms have equal bodies."""


@dataclass(frozen=True, slots=True)
class Sent:
    """A request as the page asked for it, before its form is encoded."""

    url: str
    method: str = "GET"
    fields: tuple[tuple[str, str], ...] | None = None
    """The entries of a form."""
    charset: str = ""
    """The form's `accept-charset`."""
    multipart: bool = False
    body: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    background: bool = False
    """Sent by `fetch` or XMLHttpRequest, so the page stays."""
    soft: bool = False
    """Only written to the address bar, with `pushState`."""
    late: bool = False
    """Made after a background request got a made-up answer."""

    def link(self, page: Page) -> Link | None:
        """The request that a browser would send from `page` (HTML standard, 4.10.22)."""
        url = page.resolve(self.url)
        if url is None:
            return None
        headers = {name.title(): value for name, value in self.headers.items()}
        if self.fields is None:
            if self.body:
                headers.setdefault("Content-Type", "text/plain;charset=UTF-8")
            return Link(url, self.method, self.body.encode(errors="replace"), headers)
        entries = self._encoded(page)
        if self.multipart and self.method != "GET":
            headers["Content-Type"] = f"multipart/form-data; boundary={BOUNDARY}"
            return Link(url, self.method, _multipart(entries), headers)
        query = "&".join(f"{quote_plus(name, '*')}={quote_plus(v, '*')}" for name, v in entries)
        if self.method == "GET":
            return Link(f"{url.partition('?')[0]}?{query}".removesuffix("?"), headers=headers)
        headers.setdefault("Content-Type", "application/x-www-form-urlencoded")
        return Link(url, self.method, query.encode(), headers)

    def _encoded(self, page: Page) -> list[tuple[bytes, bytes]]:
        codec = form_codec(page, self.charset)

        def encode(text: str) -> bytes:
            return re.sub(r"\r\n?|\n", "\r\n", text).encode(codec, "xmlcharrefreplace")

        return [(encode(name), encode(value)) for name, value in self.fields or ()]


def form_codec(page: Page, accept_charset: str = "") -> str:
    """Return the codec in which a browser sends a form of `page`. It never uses UTF-16."""
    named = filter(None, map(codec_for, accept_charset.replace(",", " ").split()))
    codec = next(named, page.encoding)
    return "utf-8" if codec.startswith("utf-16") else codec


def _multipart(entries: list[tuple[bytes, bytes]]) -> bytes:
    edge = f"--{BOUNDARY}".encode()
    part = b'%s\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
    parts = (part % (edge, name.replace(b'"', b"%22"), value) for name, value in entries)
    return b"".join(parts) + edge + b"--\r\n"


@dataclass(frozen=True, slots=True)
class Attempt:
    sent: tuple[Sent, ...] = ()
    question: str = ""
    """What it asked with `confirm`. The answer was no."""
    message: str = ""
    """What it said with `alert` or `prompt`."""
    error: str = ""
    printed: bool = False
    changed: bool = False
    """Whether it added elements to the page."""
    endless: bool = False

    @classmethod
    def from_json(cls, noted: Mapping[str, Any]) -> "Attempt":
        """Read the probe's notes."""
        sent = []
        for each in noted["sent"]:
            entries = each.get("fields")
            pairs = None if entries is None else tuple((name, value) for name, value in entries)
            sent.append(Sent(**{**each, "fields": pairs}))
        known = {each.name: noted[each.name] for each in fields(cls) if each.name in noted}
        return cls(**{**known, "sent": tuple(sent)})

    @property
    def request(self) -> Sent | None:
        """The request that the press is for. Counters and trackers beside it are dropped."""
        background = [sent for sent in self.sent if sent.background]
        asked = {n for sent in background for n in _numbers(sent)}
        # After a made-up answer a page may turn to its error page, which names no post.
        moves = [
            sent
            for sent in self.sent
            if not sent.background and (not sent.late or asked & _numbers(sent))
        ]
        if moves:
            return next((sent for sent in reversed(moves) if not sent.soft), moves[-1])
        return next((sent for sent in reversed(background) if sent.method != "PING"), None)

    @property
    def stays(self) -> bool:
        """Whether it brings more into the page, and does not lead to another."""
        if self.request is None:
            return self.changed
        return self.request.background or self.request.soft

    @property
    def silent(self) -> bool:
        """Whether nothing at all came of it."""
        return not (self.sent or self.question or self.message or self.printed or self.endless)


def _numbers(sent: Sent) -> set[str]:
    address = sent.url.split("/", 3)[-1]
    return set(re.findall(r"\d+", f"{address} {sent.body} {sent.fields or ''}"))
