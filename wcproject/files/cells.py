"""Escape page text for XML and for spreadsheets."""

import json
import re
from collections.abc import Iterable

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_NAME = re.compile(
    r"[^A-Za-z0-9_.\-\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u00ff\u4e00-\u9fa5\uac00-\ud7a3]"
)
_NUMBER = re.compile(r"[-+]\d[\d,]*(\.\d+)?")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def xml_text(text: str) -> str:
    """Return `text` without the characters that XML 1.0 forbids."""
    return _NOT_XML.sub("", text)


def xml_name(name: str) -> str:
    """The nearest valid element name."""
    name = _NOT_IN_NAME.sub("_", name)
    return name if name[:1].isalpha() or name.startswith("_") else f"_{name}"


def cell_text(value: object) -> str:
    """A value as the text of one cell: lists of words joined by commas, anything deeper as JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list | tuple):
        try:
            return ",".join(value)
        except TypeError:
            return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)


def csv_line(values: Iterable[object]) -> str:
    """One RFC 4180 record. Text that a spreadsheet would run gets an apostrophe before it."""
    cells = []
    for value in values:
        text = cell_text(value).replace("\0", "")
        if (
            text.lstrip(" \n").startswith(_FORMULA_STARTS)
            and not isinstance(value, int | float)
            and not _NUMBER.fullmatch(text)
        ):
            text = f"'{text}"
        # Semicolons and tabs are quoted too: Excel splits on them in some regions.
        if any(mark in text for mark in ',"\n\r;\t'):
            text = '"' + text.replace('"', '""') + '"'
        cells.append(text)
    return (",".join(cells) or '""') + "\r\n"
