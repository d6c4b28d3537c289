"""Find a table's row of headings, and the columns that hold its text, nouns, dates and so on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wcproject.analysis.document_parts import USUAL_PARTS
from wcproject.analysis.normalise import clean, fold
from wcproject.errors import InputError
from wcproject.files.sheets import Row
from wcproject.files.tables import DATE_HEADINGS

# The headings that each column is known by, the likeliest first.
_HEADINGS = {
    "text": "text 본문 내용 content contents body 원문 텍스트 기사 기사내용 댓글 리뷰 "
    "review comment abstract 초록 요약 description",
    "title": "title 제목",
    "files": "attachments",
    "comments": "comments comment 댓글",
    "nouns": "nouns 명사",
    "date": " ".join(DATE_HEADINGS),
    "channel": "channel 채널 언론사 outlet 매체 출처 source",
    "duplicate": "duplicate_of 분석제외여부",
}
KNOWN_HEADINGS = frozenset(" ".join(_HEADINGS.values()).split())
_HEADINGS |= {  # These do not tell a row of headings.
    "url": "url source link 링크 주소",
    "id": "id 뉴스식별자",
    "outlet": "outlet 언론사 매체 매체명 신문사 출처",
    "keywords": "keywords 검색어",
    "bigkinds_nouns": "키워드",
}
_ABOUT = ("id", "url", "title", "outlet", "keywords", "files", "bigkinds_nouns")
_BIGKINDS = {"일자", "키워드"}
_LONGEST_HEADING = 20
_WORD = re.compile(r"[^\W\d]{2,}")


@dataclass(frozen=True)
class Columns:
    """Column headings given by the user. Those left empty are detected."""

    text: Sequence[str] = ()
    nouns: str = ""
    date: str = ""
    channel: str = ""

    @property
    def headings(self) -> set[str]:
        return {*map(fold, [*self.text, self.nouns, self.date, self.channel])} - {""}


class TableLayout:
    """It is told from the first rows. Each role has a list of columns, which may be empty."""

    def __init__(
        self,
        path: Path,
        head: list[Row],
        named: Columns,
        parts: Sequence[str],
        *,
        prefer_text: bool,
    ) -> None:
        self._path = path
        self.heading_line, self.headings = _find_headings(head, named)
        self.text = [self._column(name) for name in named.text] or self.known("text")
        self.nouns: list[int]
        self.date, self.channel, self.nouns = (
            [self._column(name)] if (name := getattr(named, role)) else self.known(role)
            for role in ("date", "channel", "nouns")
        )
        self.duplicate = self.known("duplicate")
        self.about = {role: self.known(role) for role in _ABOUT}
        self.is_bigkinds = "뉴스식별자" in map(fold, self.headings)
        body = [cells for line, cells in head if line > self.heading_line] or [[""]]
        is_usual = tuple(parts) == USUAL_PARTS
        if named.nouns and not is_usual:
            raise InputError("a column of nouns has no parts; give --nouns or --parts")
        if not named.nouns:
            if named.text or not is_usual or (prefer_text and self.text):
                self.nouns = []
            elif self.nouns and self.text and not any(cell_at(row, self.nouns) for row in body):
                self.nouns = []  # An export of a job that has none.
            elif set(map(fold, self.headings)) >= _BIGKINDS:
                # BigKinds cuts 본문 at 200 characters; 키워드 has the nouns of the whole article.
                self.nouns = [self._column("키워드")]
        if not self.text and not self.nouns:
            self.text = [max(range(max(map(len, body))), key=lambda at: _vocabulary(body, at))]
        self.parts = {
            part: self.text if part == "body" else self.known(part)
            for part in parts
            if not (part == "files" and is_usual and named.text)
        }
        for part, columns in self.parts.items():
            if not columns and not is_usual and (part != "files" or len(self.parts) == 1):
                raise InputError(f"{self._path} has no column for the part {part!r}")

    def describe(self) -> str:
        """Say which columns are read, for the user to check."""
        roles = {"nouns": self.nouns}
        if not self.nouns:
            roles |= {"text" if part == "body" else part: at for part, at in self.parts.items()}
        roles |= {"date": self.date, "channel": self.channel}
        return ", ".join(
            f"{role} from {cell_at(self.headings, columns) or f'column {columns[0] + 1}'}"
            for role, columns in roles.items()
            if columns
        ).replace("\n", " and ")

    def known(self, role: str) -> list[int]:
        headings = list(map(fold, self.headings))
        return [headings.index(name) for name in _HEADINGS[role].split() if name in headings][:1]

    def _column(self, name: str) -> int:
        for at, heading in enumerate(self.headings):
            if fold(heading) == fold(name):
                return at
        listed = ", ".join(heading[:_LONGEST_HEADING] for heading in self.headings)
        raise InputError(f"{self._path} has no column {name!r}; its columns are {listed}")


def _find_headings(head: list[Row], named: Columns) -> Row:
    """Return the heading row's line number and cells; line 0 if there is none."""
    known = named.headings | KNOWN_HEADINGS
    line, cells = max(head[:10], key=lambda row: len(known & set(map(fold, row[1]))))
    if known & set(map(fold, cells)):
        return line, cells
    widest = max(len(cells) for _, cells in head)
    line, cells = next((row for row in head if len(row[1]) == widest and all(row[1])), head[0])
    if named.headings or (len(head) > 1 and _look_like_headings(cells, head[-1][1])):
        return line, cells
    return 0, [""] * min(len(cells) for _, cells in head)


def _look_like_headings(cells: list[str], row: list[str]) -> bool:
    """Whether they are short, and either far shorter than a later row or words above numbers."""
    longest = max(map(len, cells))
    above_number = any(
        below.isdigit() and cell.isalpha() for cell, below in zip(cells, row, strict=False)
    )
    return longest <= _LONGEST_HEADING and (above_number or 2 * longest < max(map(len, row)))


def _vocabulary(rows: list[list[str]], column: int) -> int:
    """How many different words a column has. Labels and addresses have few."""
    return len({word for row in rows for word in _WORD.findall(clean(cell_at(row, [column])))})


def cell_at(cells: list[str], columns: list[int]) -> str:
    return "\n".join(cells[at] for at in columns if at < len(cells)).strip()
