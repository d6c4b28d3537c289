"""Read and write files of records: training examples and extraction results."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wcproject.errors import InputError
from wcproject.files.atomic import write_file
from wcproject.files.json_rows import read_json_rows
from wcproject.files.rows import write_rows
from wcproject.wrappers.mapping import records_as_xml
from wcproject.wrappers.records import Record, Value

if TYPE_CHECKING:
    from wcproject.wrappers.wrapper import Wrapper

_FORM = '{"source": "page.html", "fields": {"price": "$9"}}'


def write_records(
    path: Path, records: Iterable[Record], names: Sequence[str], wrapper: "Wrapper | None" = None
) -> int:
    """Write records in the format that the ending of `path` names, and return their number."""
    ending = path.name.lower().rpartition(".")[2]
    if ending == "xml" and wrapper and wrapper.mapping:
        records = list(records)
        write_file(path, records_as_xml(wrapper.mapping, (each.fields for each in records)))
        return len(records)
    if ending == "jsonl":
        rows = ({"source": record.source, "fields": record.fields} for record in records)
        return write_rows(path, rows, ("source", "fields"), item="record")
    columns = {name: "fields.source" if name == "source" else name for name in names}

    def cell(value: Value) -> Value:
        # Values such as "Kim, J." and "12,000" hold commas of their own.
        return "; ".join(value) if isinstance(value, list) and ending != "xml" else value

    flat = (
        {"source": r.source} | {column: cell(r.fields.get(n)) for n, column in columns.items()}
        for r in records
    )
    return write_rows(path, flat, ["source", *columns.values()], item="record")


def read_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Yield each record with the number of its line."""
    for line, row in read_json_rows(path, _FORM):
        yield line, _record(row, f"{path}, line {line}")


def _record(row: Any, where: str) -> Record:
    for key, kind in (("source", str), ("fields", dict)):
        if not isinstance(row, dict) or not isinstance(row.get(key), kind):
            raise InputError(f"{where}: {key!r} is missing or of the wrong kind; expected {_FORM}")
    for name, value in row["fields"].items():
        parts = value if isinstance(value, list) else [value or ""]
        if not name.strip() or value is False or not all(isinstance(part, str) for part in parts):
            raise InputError(f"{where}: the field {name!r} must be a text, a list of texts or null")
    return Record(row["source"].strip(), {name.strip(): v for name, v in row["fields"].items()})
