"""Read the files' text and the comments out of a table that `export` or `extract` wrote."""

import json
from collections import defaultdict
from pathlib import Path

from wcproject.files.tables import read_table


def texts_in_cell(cell: str) -> list[str]:
    """The `text` of each entry of a JSON list. Any other cell is itself the text."""
    try:
        return [each.get("text") or "" for each in json.loads(cell) if "same_as" not in each]
    except (ValueError, TypeError, AttributeError, RecursionError):
        return [] if cell.isdigit() else [cell]  # A number only counts them.


def comments_by_url(path: Path) -> dict[str, list[str]]:
    """The texts on a workbook's sheet `comments`, by their document's address."""
    rows = (cells for _, cells in read_table(path, sheet="comments"))
    headings = next(rows, [])
    found = defaultdict(list)
    for cells in rows:
        row = dict(zip(headings, cells, strict=False))
        found[row.get("url", "")].append(row.get("text", ""))
    return found
