"""Read lists of URLs as people save them: plain text, CSV, XLSX, a BigKinds export."""

import re
import zipfile
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from wcproject.errors import InputError
from wcproject.files.tables import DATE_HEADINGS, date_cell, read_table
from wcproject.files.text import open_text
from wcproject.pages.urls import site_of, typed_url
from wcproject.reasons import NO_REASON, Reason

_ADDRESS_HEADING = re.compile(r"(source[ _]?)?(urls?|links?|address)|(원문 ?)?(주소|링크)", re.I)
_KNOWN_HEADINGS = {
    "title": ("title", "제목"),
    "author": ("author", "기고자", "작성자"),
    "outlet": ("outlet", "언론사"),
    "published": DATE_HEADINGS,
}
_WHOLE = re.compile(r"https?://\S.*|(www\.\S+|(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?/\S*)", re.I)
_BARE_HOST = re.compile(r"([a-z0-9-]+\.)+[a-z]{2,}", re.I)
_WITHIN = re.compile(r"""https?://[^\s<>"]+""", re.I)
_SAMPLED_ROWS = 200
_LISTED_ROWS = 10

Rows = Iterator[tuple[int, list[str]]]


class AddressList:
    """Iterates over addresses, each with what its row says of title, author, outlet and date."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._column: int | None = None
        self._heading_row = 0
        self._known: dict[str, int] = {}
        self._is_table = self._find_columns()
        self.samples: dict[str, str] = {}
        """One address of each site."""
        self.routed = 0
        """How many addresses name their page after a `#`, which is never sent to a site."""
        missing, keys = [], array("q")
        for number, cells in self._rows():
            urls = self._addresses(cells)
            for url in urls:
                self.samples.setdefault(site_of(url), url)
                keys.append(hash(url))
            routed = any("#/" in cell or "#!" in cell for cell in cells)
            self.routed += bool(urls and routed)
            # Before the first address, a row that is nothing like one is a title or a heading.
            if not urls and (self.samples or ":/" in "".join(cells)):
                missing.append(number)
        if not self.samples:
            raise InputError("{path} holds no http or https address", path=path)
        self.repeats = len(keys) - len(np.unique(keys))
        listed = ", ".join(map(str, missing[:_LISTED_ROWS]))
        listed += ", ..." * (len(missing) > _LISTED_ROWS)
        reason = Reason("rows_without_address", count=len(missing), file=path.name, rows=listed)
        self.without_address = reason if missing else NO_REASON
        """The rows that have no address."""

    def __iter__(self) -> Iterator[tuple[str, dict[str, str]]]:
        for _, cells in self._rows():
            known = {
                name: cells[at] for name, at in self._known.items() if cells[at:] and cells[at]
            }
            if "published" in known:
                known["published"] = date_cell(known["published"])
            for url in self._addresses(cells):
                yield url, known

    def _find_columns(self) -> bool:
        """Find the column of addresses. Return False for a plain list, whose commas are its own."""
        rows = list(islice(read_table(self._path), _SAMPLED_ROWS))
        counts = Counter(
            at for _, row in rows for at, cell in enumerate(row) if _WHOLE.fullmatch(cell)
        )
        for number, row in rows:
            if any(map(_WITHIN.search, row)):
                break
            names = [cell.lower() for cell in row]
            headed = [at for at, name in enumerate(names) if _ADDRESS_HEADING.fullmatch(name)]
            if len(row) > 1 and (headed or (counts and len(row) > max(counts))):
                self._heading_row = number
                self._column = max(headed, key=counts.__getitem__, default=None)
                self._known = {
                    field: names.index(heading)
                    for field, headings in _KNOWN_HEADINGS.items()
                    for heading in reversed(headings)  # The likeliest heading wins.
                    if heading in names
                }
        if self._column is None and self._heading_row and counts:
            self._column = counts.most_common(1)[0][0]
        tabular = self._path.suffix.lower() in (".csv", ".tsv") and all(len(r) > 1 for _, r in rows)
        return bool(self._heading_row) or tabular or zipfile.is_zipfile(self._path)

    def _rows(self) -> Rows:
        if self._is_table:
            yield from (row for row in read_table(self._path) if row[0] > self._heading_row)
            return
        with open_text(self._path) as file:
            for number, line in enumerate(file, 1):
                line = line.strip(' \t\r\n\xa0\u3000\u200b\ufeff\x1a,;"')
                if line and not line.startswith("#"):
                    yield number, re.split(r'[\s,;"]+(?=https?://)|\t|",|,"|[,;]? +', line)

    def _addresses(self, cells: list[str]) -> list[str]:
        if self._column is not None:
            cells = cells[self._column : self._column + 1]
        texts: list[str] = []
        for cell in cells:
            whole = _WHOLE.fullmatch(cell) or (len(cells) == 1 and _BARE_HOST.fullmatch(cell))
            within = _WITHIN.findall(cell)
            texts += [cell] if whole and len(within) < 2 else within
        urls = []
        for text in texts:
            try:
                urls.append(typed_url(text))
            except InputError:
                continue  # The row is reported as having no address.
        return urls
