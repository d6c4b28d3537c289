"""Read tables as people save them: CSV with any separator, or an Excel workbook."""

import csv
import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain, islice
from operator import length_hint
from pathlib import Path

from wcproject.console import say
from wcproject.errors import InputError
from wcproject.files.sheets import Row, Sheet, workbook_sheets
from wcproject.files.text import open_text, unreadable

DATE_HEADINGS = (
    "published", "date", "일자", "날짜", "작성일", "작성일자", "작성일시", "게시일", "등록일",
    "발행일", "일시", "pubdate", "datetime",
)  # fmt: skip
"""The headings of a column of publication dates, the likeliest first."""
_EXCEL_DAY = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_EXCEL_EPOCH = dt.date(1899, 12, 30)
_SEPARATORS = ",\t;|"
_PADDING = " \t\r\n\0\x1a\u200b\u3000\ufeff"
_SNIFFED_LINES = 50
_HEAD_ROWS = 10
_NOTE_ROWS = 2
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(path: Path, sheet: str = "") -> Iterator[Row]:
    """Yield the filled rows of the file's `TableFile`, or of the `sheet` named."""
    if not sheet:
        return iter(TableFile(path))
    sheets = read_sheets(path, comments=True)
    return (row for each in sheets if each.name == sheet for row in each.rows)


def read_sheets(path: Path, *, links: bool = False, comments: bool = False) -> Iterator[Sheet]:
    """Yield each sheet that has rows, with its cells trimmed. A CSV file is one nameless sheet.

    The sheet that follows the documents in one of our own exports comes only with `comments`.
    """
    try:
        with path.open("rb") as file:
            signature = file.read(4)
    except OSError as error:
        raise unreadable(path, error) from None
    if signature == _OLD_EXCEL:
        raise InputError(
            "{path} is an old or protected Excel file; save it as .xlsx or CSV", path=path
        )
    is_workbook = signature == _ZIP
    sheets = workbook_sheets(path, links=links) if is_workbook else [Sheet("", _csv_rows(path), {})]
    for at, sheet in enumerate(sheets):
        rows = _trimmed(sheet)
        if first := next(rows, None):
            is_comments = sheet.name.startswith("comments") and first[1][:1] == ["document_id"]
            if comments or not (at and is_comments):
                yield sheet._replace(rows=chain([first], rows))


def _trimmed(sheet: Sheet) -> Iterator[Row]:
    linked = {number for number, _ in sheet.links}  # A formula may be saved without its value.
    for number, row in sheet.rows:
        cells = [
            unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip(_PADDING) for cell in row
        ]
        if any(cells) or number in linked:
            yield number, cells


class TableFile:
    """The one table that a file holds. It iterates over the filled rows, headings included.

    In a workbook, that is the sheet that is best named or headed by `is_heading`, with the other
    sheets that have its headings. A warning names the sheets that are left.
    """

    def __init__(self, path: Path, is_heading: Callable[[str], object] = lambda _: False) -> None:
        self._path = path
        heads = {each.name: list(islice(each.rows, _HEAD_ROWS)) for each in read_sheets(path)}

        def known(row: Row) -> int:
            return sum(bool(is_heading(cell)) for cell in row[1])

        def merit(name: str) -> tuple[int, bool]:
            head = heads[name]
            return max(map(known, [*head, (0, [name])])), len(head) > _NOTE_ROWS

        main = max(heads, key=merit, default="")
        headings = max(heads.get(main, []), key=known, default=(0, []))
        self._after = {main: 0}
        """By sheet, the number of the last row that is passed over."""
        for name, head in heads.items() if known(headings) else ():
            for number, cells in head:
                if "\t".join(cells).rstrip() == "\t".join(headings[1]).rstrip():
                    self._after.setdefault(name, number)
        if left := [name for name in heads if name not in self._after]:
            read = ", ".join(self._after)
            say(f"warning: sheets of {path}: read {read}; left out {', '.join(left)}")

    def __iter__(self) -> Iterator[Row]:
        for name, after in self._after.items():
            for sheet in read_sheets(self._path):
                if sheet.name == name:
                    yield from (row for row in sheet.rows if row[0] > after)
                    break


def date_cell(cell: str) -> str:
    """Return a cell of a date column, with Excel's serial number of a day turned into that day."""
    return str(_EXCEL_EPOCH + dt.timedelta(int(cell[:5]))) if _EXCEL_DAY.fullmatch(cell) else cell


def _csv_rows(path: Path) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    with open_text(path, newline="") as file:
        head = list(islice(file, _SNIFFED_LINES))
        if head and head[0].lower().startswith("sep=") and len(head[0].strip("\r\n")) == 5:
            separator, head[0] = head[0][4], "\n"
        else:
            separator = max(_SEPARATORS, key=lambda mark: _regularity(head, mark))
        # The reader takes the added empty line into a row only if a quotation is still open.
        end = iter([""])
        reader = csv.reader(chain(head, file, end), delimiter=separator, skipinitialspace=True)
        first_line = 1
        try:
            for row in reader:
                if row and not length_hint(end):
                    raise InputError(
                        "{path}, line {first_line}: a quotation mark is never closed",
                        path=path,
                        first_line=first_line,
                    )
                yield reader.line_num, row
                first_line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                "{path}, line {line_num}: {error}", path=path, line_num=reader.line_num, error=error
            ) from None


def _regularity(lines: list[str], separator: str) -> float:
    """The share of rows that this separator cuts into the same number of cells, two or more."""
    rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
    widths = [len(row) for row in rows if len(row) > 1]
    if not widths or (separator in ";|" and 2 * len(widths) < len(rows)):
        return 0.0  # These two also occur in addresses and titles.
    return max(map(widths.count, widths)) / len(rows)
