"""Read documents to analyse from a CSV or XLSX file, such as an export or a BigKinds download."""

import datetime as dt
import html
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from pathlib import Path

from wcproject.analysis.discovery import NewWord, discover
from wcproject.analysis.document_parts import USUAL_PARTS
from wcproject.analysis.entry import Entry
from wcproject.analysis.exported_cells import comments_by_url, texts_in_cell
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.normalise import fold
from wcproject.analysis.nouns import NounExtractor
from wcproject.analysis.sources import Intake, completed, entry_of
from wcproject.analysis.table_layout import KNOWN_HEADINGS, Columns, TableLayout, cell_at
from wcproject.console import progress
from wcproject.errors import InputError
from wcproject.files.tables import TableFile, date_cell
from wcproject.files.text import read_text
from wcproject.pages.dates import day_of, parse_published
from wcproject.pages.query_parser import split_keywords
from wcproject.store.selection import Verdict
from wcproject.store.values import Document

_HEAD_ROWS = 30
_CONTINUED = re.compile(r"\[(.{1,40}), continued\] ")  # As write_workbook marks a long cell.
_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|mark|img)\b[^<>]*>")
_BREAK = re.compile(r"</?(?:br|p|div)\b[^<>]*>")


@dataclass
class Table:
    path: Path
    zone: dt.tzinfo
    named: Columns = field(default_factory=Columns)
    prefer_text: bool = False
    """Whether to read the full text although the table has nouns."""
    texts: Sequence[str] = ()
    """The documents, where `path` is no table but has been read already, as a folder of PDFs."""
    parts: Sequence[str] = USUAL_PARTS

    def __post_init__(self) -> None:
        self._lines: Iterable[tuple[int, list[str]]] = (
            list(enumerate(([text] for text in ("text", *self.texts)), 1))
            if self.texts
            else _read(self.path, self.named.headings | KNOWN_HEADINGS)
        )
        head = list(islice(self._lines, _HEAD_ROWS))
        if not head:
            raise InputError(f"{self.path} is empty")
        self.layout = TableLayout(
            self.path, head, self.named, self.parts, prefer_text=self.prefer_text
        )
        has_sheet = "comments" in self.parts and self.path.suffix.lower() == ".xlsx"
        self._comments = comments_by_url(self.path) if has_sheet else {}

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def nouns_column(self) -> str:
        return cell_at(self.layout.headings, self.layout.nouns)

    def new_words(self, analyser: str) -> Iterable[NewWord]:
        return () if self.layout.nouns else discover(self._texts, analyser)

    def prepare(self, intake: Intake) -> None:
        if (intake.filters.since or intake.filters.until) and not self.layout.date:
            raise InputError(
                f"{self.path} has no dates to filter by; name their column with --date"
            )

    @property
    def reads_excerpts(self) -> bool:
        """Whether the text is that of a BigKinds download, which holds 200 characters of each."""
        return not self.layout.nouns and self.layout.is_bigkinds

    def _texts(self) -> Iterator[str]:
        for _, cells in progress(self._rows(), "Looking for new words"):
            yield self._text_of(cells)

    def entries(self, method: Method, lexicon: Lexicon, intake: Intake) -> Iterator[Entry]:
        extractor, by_sentence = NounExtractor(lexicon), method.unit == "sentence"
        if self.layout.nouns and by_sentence:
            raise InputError("a column of nouns has no sentences; name the full text with --text")
        return completed(self._drafts(method, extractor, intake), extractor, method)

    def _drafts(
        self, method: Method, extractor: NounExtractor, intake: Intake
    ) -> Iterator[tuple[Entry, str]]:
        """Yield each row's entry, and the text whose nouns it still needs, if any."""
        rows = (row for row in progress(self._rows(), "Reading documents") if any(row[1]))
        for place, (line, cells) in enumerate(rows, 1):
            text, listed = self._text_of(cells), cell_at(cells, self.layout.nouns)
            if not text and not listed:
                intake.flow.empty += 1
                continue
            document = self._document(line, cells)
            if (verdict := intake.admit(document)) == Verdict.LEFT_OUT:
                continue
            is_duplicate = verdict == Verdict.DUPLICATE
            if not is_duplicate and (intake.has_several or not self.layout.duplicate):
                exact = "" if self.layout.duplicate else f"{text}\0{listed}"
                is_duplicate = intake.repeats(listed.replace(",", " ") or text, if_short=exact)
            nouns, is_counted = [], method.duplicates or not is_duplicate
            if is_counted and listed:
                words = listed.split("," if "," in listed else None)
                nouns = [extractor.apply_lists([word.strip(" '\"[]") for word in words])]
            unread = text if is_counted and not listed else ""
            label = cell_at(cells, self.layout.about["id"]) or place
            if intake.has_several and not self.layout.is_bigkinds:
                label = f"{self.name}:{label}"
            entry = entry_of(document, nouns, self.name)
            if listed and (self.layout.is_bigkinds or not text):  # Only its nouns cover it all.
                text = listed.replace(",", " ")
            yield entry._replace(id=label, is_duplicate=is_duplicate, counted_text=text), unread

    def _document(self, line: int, cells: list[str]) -> Document:
        """Return the row as filters see it."""
        about = {role: cell_at(cells, columns) for role, columns in self.layout.about.items()}
        texts = [_plain(cell_at(cells, self.layout.text)), *texts_in_cell(about["files"])]
        if not texts[0] or self.layout.is_bigkinds:  # Only its nouns cover the whole article.
            texts.append(cell_at(cells, self.layout.nouns or self.layout.about["bigkinds_nouns"]))
        day, original = (
            self._day(line, cell_at(cells, self.layout.date)),
            cell_at(cells, self.layout.duplicate),
        )
        return Document(
            id=_number(about["id"], otherwise=-1),
            duplicate_of=_number(original, otherwise=-2) if original else None,
            url=about["url"] if "://" in about["url"] else "",
            title=_plain(about["title"]),
            outlet=about["outlet"],
            channel=cell_at(cells, self.layout.channel),
            keywords=list(split_keywords(about["keywords"])),
            date=day.isoformat() if day else "",
            text="\n".join(filter(None, texts)),
        )

    def _text_of(self, cells: list[str]) -> str:
        """Return the text of the parts that are counted."""
        body, texts = cell_at(cells, self.layout.parts.get("body", [])), []
        for part, columns in self.layout.parts.items():
            cell = cell_at(cells, columns)
            if part in ("title", "body"):
                texts.append(_plain(cell))
            elif part == "comments" and self._comments:
                texts += self._comments.get(cell_at(cells, self.layout.known("url")), [])
            else:
                texts += [text for text in texts_in_cell(cell) if text != body]
        return "\n".join(filter(None, texts))

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        width = len(self.layout.headings)
        for line, row in dropwhile(lambda row: row[0] <= self.layout.heading_line, self._lines):
            if (cells := list(row)) == self.layout.headings:
                continue
            for spare in filter(None, cells[width:]):
                if (mark := _CONTINUED.match(spare)) and mark[1] in self.layout.headings:
                    cells[self.layout.headings.index(mark[1])] += spare[mark.end() :]
                elif width - 1 in (*self.layout.text, *self.layout.nouns):
                    cells[width - 1] += f", {spare}"  # A comma that nobody quoted.
            yield line, cells

    def _day(self, line: int, written: str) -> dt.date | None:
        day = day_of(parse_published(date_cell(written), self.zone), self.zone) if written else None
        if day is None and re.search(r"\d", written):
            raise InputError(
                f"{self.path}, line {line}: cannot tell which day {written[:40]!r} is; "
                "write the year first, as in 2021-03-01, or leave the cell empty"
            )
        return day


def _read(path: Path, headings: Collection[str]) -> Iterable[tuple[int, list[str]]]:
    """Return numbered rows. A .txt file that is not a table gives one cell per line."""
    if path.suffix.lower() != ".txt":
        return TableFile(path, lambda cell: fold(cell) in headings)
    lines = read_text(path).split("\n")
    rows = [(number, [line.strip()]) for number, line in enumerate(lines, 1) if line.strip()]
    head = [line for _, (line,) in rows[:_HEAD_ROWS]]
    first = re.split("[,;]", "".join(head[:1]))
    has_headings = len(first) > 1 and not KNOWN_HEADINGS.isdisjoint(
        fold(c.strip('"')) for c in first
    )
    is_tabbed = 2 * sum("\t" in line for line in head) > len(head)
    return TableFile(path) if has_headings or is_tabbed else rows


def _plain(cell: str) -> str:
    """Return the text without the HTML tags that search APIs leave in snippets."""
    return html.unescape(_TAG.sub("", _BREAK.sub("\n", cell)))


def _number(cell: str, otherwise: int) -> int:
    return int(found[1]) if (found := re.fullmatch(r"([0-9]{1,18})(\.0)?", cell)) else otherwise
