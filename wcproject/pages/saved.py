"""Find, read and write pages saved on disk."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterable, Sequence
from operator import attrgetter
from pathlib import Path

from wcproject.errors import InputError
from wcproject.files.text import read_bytes
from wcproject.pages.limits import MAX_UNPACKED_BYTES
from wcproject.pages.page import Page

PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp", ".do")


def load_page(path: Path, url: str = "") -> Page:
    """Read a saved page, gzipped or not."""
    body = read_bytes(path)
    if body.startswith(b"\x1f\x8b"):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(f"{path} is a damaged gzip file") from None
        if len(body) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
    return Page(url, body)


def saved_bytes(page: Page) -> bytes:
    """Return the content of a file for `page`: its original bytes, unless its charset is pinned.

    A file cannot carry the pin, so it gets UTF-8 with a byte order mark, which overrules labels.
    """
    return codecs.BOM_UTF8 + page.text.encode() if page.charset and page.is_text else page.body


def _has_ending(name: str, endings: Sequence[str]) -> bool:
    """wget keeps the query in a name, as in `view.do?id=3`."""
    parts = name.lower().removesuffix(".gz").split("?")
    return any(part.endswith(tuple(endings)) for part in parts)


def page_files(folder: Path, endings: Sequence[str] = PAGE_ENDINGS) -> list[Path]:
    """The saved pages in `folder` and below, in name order. Hidden ones are passed over."""
    files = []
    try:
        with os.scandir(folder) as entries:
            visible = sorted((e for e in entries if e.name[0] != "."), key=attrgetter("name"))
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}") from None
    for entry in visible:
        if entry.is_dir(follow_symlinks=False):
            files += page_files(folder / entry.name, endings)
        elif _has_ending(entry.name, endings) and entry.is_file():
            files.append(folder / entry.name)
    return files


def expand(paths: Iterable[Path], endings: Sequence[str] = PAGE_ENDINGS) -> list[Path]:
    """The named files, and the pages in the named folders."""
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        found = page_files(path, endings) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no saved pages ({', '.join(endings[:2])}, ...)")
        files += found
    return files
