"""`getpage` and `postpage`: fetch under the crawl policy, through a disk cache."""

import datetime as dt
import hashlib
import json
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from wcproject.client import Client
from wcproject.errors import InputError
from wcproject.files.atomic import write_file
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import typed_url
from wcproject.workspace import Workspace
from wcproject.wrappers.views import Nodes, view

Form = Mapping[str, str | int | Sequence[str]]
_VERSION = 1
_DELAY = 1.0


class Retriever:
    """A cache of pages, which fetches those that it lacks.

    `freshness` is how long a copy is used. `sources` sets another period for addresses with a
    given start. Beyond `maxcachesize` bytes, the copies that were fetched first are dropped.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        freshness: dt.timedelta = dt.timedelta(hours=1),
        sources: Mapping[str, dt.timedelta] | None = None,
        maxcachesize: int = 100_000_000,
    ) -> None:
        self._folder = Path(folder) if folder else _default_folder()
        self._periods = {"": freshness} | {typed_url(s): t for s, t in (sources or {}).items()}
        self._limit = maxcachesize
        self._client = Client(delay=_DELAY)

    def getpage(self, url: str, form: Form | None = None, *, encoding: str = "utf-8") -> Nodes:
        """The page at `url`, with `form` added to its query in `encoding`."""
        url = typed_url(url)
        if query := _encode(form, encoding):
            url += ("&" if "?" in url else "?") + query
        return view(self._page(Link(url)))

    def postpage(self, url: str, form: Form | None = None, *, encoding: str = "utf-8") -> Nodes:
        """The answer to `form`, sent by POST in `encoding`."""
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        body = _encode(form, encoding).encode()
        return view(self._page(Link(typed_url(url), "POST", body, headers)))

    def _page(self, link: Link) -> Page:
        request = f"{link.method} {link.url} ".encode() + link.body
        path = self._folder / f"{hashlib.sha256(request).hexdigest()[:32]}.page"
        period = self._periods[max(filter(link.url.startswith, self._periods), key=len)]
        if page := _read(path, period):
            return page
        page = self._client.fetch(link)
        now = time.time()
        head = {"version": _VERSION, "url": page.url, "type": page.content_type, "at": now}
        entry = json.dumps(head).encode() + b"\n" + page.body
        if period and len(entry) <= self._limit:
            write_file(path, entry)
            with suppress(OSError):  # Another process may be evicting too.
                os.utime(path, (now, now))
                self._evict()
        return page

    def _evict(self) -> None:
        entries = [(path.stat(), path) for path in self._folder.glob("*.page")]
        excess = sum(status.st_size for status, _ in entries) - self._limit
        for status, path in sorted(entries, key=lambda entry: entry[0].st_mtime_ns):
            if excess <= 0:
                return
            path.unlink()
            excess -= status.st_size


def _read(path: Path, period: dt.timedelta) -> Page | None:
    """Return the cached page, or None if it is absent, stale, damaged or of another version."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        line, _, body = path.read_bytes().partition(b"\n")
        head = json.loads(line)
        if head["version"] == _VERSION and 0 <= time.time() - head["at"] < period.total_seconds():
            fetched_at = dt.datetime.fromtimestamp(head["at"], dt.UTC)
            return Page(head["url"], body, head["type"], fetched_at)
    return None


def _encode(form: Form | None, encoding: str) -> str:
    try:
        return urlencode(form or {}, doseq=True, encoding=encoding, errors="xmlcharrefreplace")
    except LookupError:
        raise InputError(
            "{encoding!r} is not an encoding such as utf-8 or euc-kr", encoding=encoding
        ) from None


def _default_folder() -> Path:
    return Workspace.from_settings({}).home / "cache"


_shared = cache(Retriever)


def getpage(url: str, form: Form | None = None, *, encoding: str = "utf-8") -> Nodes:
    """`Retriever.getpage`, with the cache in the workspace."""
    return _shared(_default_folder()).getpage(url, form, encoding=encoding)


def postpage(url: str, form: Form | None = None, *, encoding: str = "utf-8") -> Nodes:
    """`Retriever.postpage`, with the cache in the workspace."""
    return _shared(_default_folder()).postpage(url, form, encoding=encoding)
