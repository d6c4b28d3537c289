"""Read known body texts from a folder of text files, a table, or JSON Lines."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from pathlib import Path, PureWindowsPath

from wcproject.errors import InputError
from wcproject.files.json_rows import read_json_rows
from wcproject.files.tables import TableFile
from wcproject.files.text import read_text
from wcproject.pages.saved import PAGE_ENDINGS

_NAME_COLUMNS = ("source", "file", "id")
_FORM = '{"source": "page.html", "text": "The body."}'


def _key(name: str) -> tuple[str, ...]:
    """A file's path without the endings of pages and texts, its last part first."""
    name = unicodedata.normalize("NFC", name).lower().removesuffix(".gz").removesuffix(".txt")
    ending = next((each for each in PAGE_ENDINGS if name.endswith(each)), "")
    return PureWindowsPath(name.removesuffix(ending)).parts[::-1]


def read_labels(source: Path, files: Sequence[Path]) -> dict[Path, str]:
    """The body text of each of `files` that has one. Names are matched from their ends."""
    by_name = defaultdict(list)
    for file in files:
        key = _key(str(file.absolute()))
        by_name[key[:1]].append((key, file))
    bodies = {}
    for name, text in _entries(source):
        wanted = _key(name)
        for length in range(len(wanted), 0, -1):
            found = [file for key, file in by_name[wanted[:1]] if key[:length] == wanted[:length]]
            if len(found) == 1 and text.strip():
                bodies[found[0]] = text
                break
    if not bodies:
        raise InputError(f"{source} has no body text for any of the pages; check the file names")
    return bodies


def _entries(source: Path) -> Iterator[tuple[str, str]]:
    if source.is_dir():
        for file in sorted(source.rglob("*.txt")):
            yield str(file.relative_to(source)), read_text(file)
        return
    is_json = source.suffix.lower() in (".jsonl", ".json")
    for number, value in read_json_rows(source, _FORM) if is_json else _table_rows(source):
        row = value if isinstance(value, dict) else {}
        name = next((row[column] for column in _NAME_COLUMNS if row.get(column)), None)
        if name is None or "text" not in row:
            raise InputError(f"{source}, line {number}: expected 'source' (the page) and 'text'")
        yield str(name), str(row["text"] or "")


def _table_rows(source: Path) -> Iterator[tuple[int, dict[str, object]]]:
    table = TableFile(source, lambda cell: cell.lower() in ("text", *_NAME_COLUMNS))
    rows = iter(table)
    named = ([*map(str.lower, row)] for _, row in rows if any(row[1:]))
    headings = next((names for names in named if "text" in names), None)
    if headings is None:  # Two columns need no headings, and may stand under a title.
        rows = dropwhile(lambda row: not any(row[1][1:]), table)
        headings = ["source", "text"] if all(not any(row[2:]) for _, row in table) else []
    for number, cells in rows:
        yield number, dict(zip(headings, cells + [""] * len(headings), strict=False))
