"""Read rows in JSON as people save them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wcproject.errors import InputError
from wcproject.files.text import read_text
from wcproject.reasons import message

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\u200b]*")


def read_json_rows(path: Path, example: str) -> Iterator[tuple[int, Any]]:
    """Yield (line, value) from JSON Lines, multi-line objects or an array. Numbers stay text."""
    text = read_text(path)
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
    offset, line = 0, 1
    while (gap := _BETWEEN_VALUES.match(text, offset)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            value, offset = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            if "\\" in text[error.pos - 1 : error.pos + 1]:
                hint = message(r"write \ as \\ or /")
            else:
                hint = message("a line looks like {example}", example=example)
            raise InputError(
                "{path}, line {line}: not JSON ({cause}); {hint}",
                path=path,
                line=error.lineno,
                cause=error.msg,
                hint=hint,
            ) from None
        except RecursionError:
            raise InputError(
                "{path}, line {line}: nested too deeply", path=path, line=line
            ) from None
        yield from ((line, row) for row in (value if isinstance(value, list) else [value]))
        line += text.count("\n", gap.end(), offset)
