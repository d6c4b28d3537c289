"""Write rows as CSV, XML, JSON Lines or XLSX, one at a time, with page text kept as text."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from wcproject.errors import InputError
from wcproject.files.atomic import check_writable, replacing
from wcproject.files.cells import cell_text, csv_line, xml_name, xml_text

Row = Mapping[str, Any]
"""Values are text, numbers, None, or lists and mappings of those."""

ENDINGS = (".csv", ".xml", ".jsonl", ".xlsx")
_MEMBER_NAMES = {f"{name}s": name for name in ("keyword", "noun", "attachment", "comment")}


def write_csv(path: Path, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        file.writelines(map(csv_line, chain([headings], rows)))


def _write_jsonl(path: Path, rows: Iterable[Row], columns: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        for row in rows:
            line = json.dumps({column: row.get(column) for column in columns}, ensure_ascii=False)
            for mark in "\x85\u2028\u2029":  # Some readers end a line at these.
                line = line.replace(mark, f"\\u{ord(mark):04x}")
            file.write(line + "\n")


def _element(name: str, value: object) -> str:
    if isinstance(value, Mapping):
        content = "".join(_element(xml_name(key), part) for key, part in value.items())
    elif isinstance(value, list | tuple):
        content = "".join(_element(_MEMBER_NAMES.get(name, "item"), part) for part in value)
    else:
        content = escape(cell_text(value), {"\r": "&#13;"})
    return f"<{name}>{content}</{name}>"


def _write_xml(path: Path, rows: Iterable[Row], columns: Sequence[str], item: str) -> None:
    names = {column: xml_name(column) for column in columns}
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<{item}s>\n')
        for row in rows:
            parts = "".join(f"    {_element(names[key], row.get(key))}\n" for key in columns)
            file.write(f"  <{item}>\n{xml_text(parts)}  </{item}>\n")
        file.write(f"</{item}s>\n")


def _write(path: Path, ending: str, rows: Iterable[Row], columns: Sequence[str], item: str) -> None:
    cells = (map(row.get, columns) for row in rows)
    if ending == "csv":
        write_csv(path, columns, cells)
    elif ending == "jsonl":
        _write_jsonl(path, rows, columns)
    elif ending == "xml":
        _write_xml(path, rows, columns, item)
    else:
        from wcproject.files.workbook import sheets_with_comments, write_workbook

        if item == "document" and "comments" in columns:
            write_workbook(path, sheets_with_comments(rows, columns))
        else:
            write_workbook(path, [(f"{item}s", columns, cells)])


def check_output(path: Path, endings: Sequence[str] = ENDINGS) -> None:
    """Fail now, before any long work, if rows cannot be written to `path`."""
    if not path.name.lower().endswith(tuple(endings)):
        raise InputError(
            "{path}: the name must end in {endings} or {last}",
            path=path,
            endings=", ".join(endings[:-1]),
            last=endings[-1],
        )
    check_writable(path)


def write_rows(
    path: Path, rows: Iterable[Row], columns: Sequence[str], *, item: str = "document"
) -> int:
    """Write `rows` in the format that the ending of `path` names, and return their number.

    `item` names a row's XML element; its plural names the root and the worksheet.
    """
    check_output(path)
    counter = count()
    counted = (row for row, _ in zip(rows, counter, strict=False))
    with replacing(path) as scratch:
        _write(scratch, path.name.lower().rpartition(".")[2], counted, columns, item)
    return next(counter)
