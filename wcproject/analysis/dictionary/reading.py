"""Read a dictionary from text, CSV, XLSX or JSON: words with a category or with a score."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from wcproject.analysis.normalise import fold
from wcproject.errors import InputError
from wcproject.files.cells import xml_text
from wcproject.files.json_rows import read_json_rows
from wcproject.files.tables import read_table
from wcproject.files.text import read_bytes, read_text

MOST_BYTES = 20 * 2**20
MOST_WORDS = 200_000
MOST_CATEGORIES = 100
_LONGEST = 100
_HEAD_ROWS = 30

_ROLES = {
    "word": "words?|terms?|keywords?|tokens?|entry|"
    "(?:감성|감정)?(?:단어|어휘)|용어|키워드|감성어|표현",
    "category": "category|categories|class|label|group|theme|emotion|frame|"
    "범주|분류|카테고리|구분|주제|유형|감정|프레임",
    "score": "score|polarity|value|weight|valence|sentiment|(?:감성|감정)?점수|극성|가중치|값|감성",
}
_SCORE = re.compile(r"[-+−－]?(?:\d{1,6}(?:[.,]\d+)?|\.\d+)(?:[eE](?:-\d+|\+?0?\d))?")
_AS_FLOAT = str.maketrans("−－,", "--.")
_NO_HEADING = re.compile(r"|.*\d.*|#.*|n/?a|nan|inf|null", re.IGNORECASE)
_TOTAL = re.compile("Total|TOTAL|합계|총계")
_WORD_AND_SCORE = re.compile(rf"(.*[^\s,;])(?:\s*[,;]\s*|\s+)({_SCORE.pattern})")
_CATEGORY_AND_WORDS = re.compile(r"(\w[\w /·&-]{0,40}?) ?[:：=] ?(.*\w.*)")
_SECTION = re.compile(r"\[(\w[^\]]*)\]|(\w[\w /·&-]*)[:：]")
_COMMENT = re.compile(r"#(?:\s.*)?")
_COMMA = re.compile(r"(?<=[\w*])(?<![_ㄱ-ㆎ])(?!(?<=\d),\d{3})\s*[,，、;]\s*(?=\w|$)")
"""Parts two words. It is neither a piece of an emoticon nor of a number."""
_FEELING = re.compile("긍정어?|부정어?|중립어?|positive|negative|neutral")
_POLARITY = re.compile(r"극성 ?: ?(긍정|부정|중립).*")
_POLARITIES = {"긍정": "1", "부정": "-1", "중립": "0"}


class Word(NamedTuple):
    spelling: str
    category: str = ""
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Dictionary:
    name: str
    """Of its file."""
    digest: str
    """The file's SHA-256, by which a paper can say which edition it used."""
    words: tuple[Word, ...]


class _Line(NamedTuple):
    number: int
    word: str
    category: str = ""
    score: str = ""


_Rows = Sequence[tuple[int, list[str]]]


def read_dictionary(path: Path) -> Dictionary:
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise InputError(
            "{path} is too large for a dictionary, which may have {most} MB",
            path=path,
            most=MOST_BYTES >> 20,
        )
    ending = path.suffix.lower()
    lines: Iterable[_Line]
    if ending in (".json", ".jsonl"):
        lines = _json_lines(path)
    elif ending in (".csv", ".xlsx", ".xls"):
        lines = _table_lines(path, list(read_table(path)))
    else:
        lines = _text_lines(path)
    words = tuple(dict.fromkeys(word for line in lines for word in _words(path, line)))
    if not words:
        raise InputError("{path} has no words", path=path)
    if len(words) > MOST_WORDS:
        raise InputError("{path} has more than {most:,} words", path=path, most=MOST_WORDS)
    if len({word.category for word in words} - {""}) > MOST_CATEGORIES:
        raise InputError(
            "{path} has more than {most} categories; head its columns word and category, or"
            " word and score",
            path=path,
            most=MOST_CATEGORIES,
        )
    return Dictionary(path.name, hashlib.sha256(read_bytes(path)).hexdigest(), words)


def _words(path: Path, line: _Line) -> Iterator[Word]:
    if not line.word:
        return
    if line.score and not _SCORE.fullmatch(line.score):
        raise InputError(
            "{path}, line {line}: the score {score!r} is no number",
            path=path,
            line=line.number,
            score=line.score[:20],
        )
    if not (line.score or line.category):
        raise InputError(
            "{path}, line {line}: {word!r} has neither a category nor a score",
            path=path,
            line=line.number,
            word=line.word[:20],
        )
    score = float(line.score.translate(_AS_FLOAT)) if line.score else None
    for spelling in filter(
        None, (" ".join(each.split()) for each in _COMMA.split(xml_text(line.word)))
    ):
        if len(spelling) > _LONGEST:
            raise InputError(
                "{name}, line {number}: {word}… is too long for a word",
                name=path,
                number=line.number,
                word=spelling[:20],
            )
        yield Word(spelling, " ".join(line.category.split()), score)


def _role(heading: str) -> str:
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, fold(heading))), "")


def _json_lines(path: Path) -> Iterator[_Line]:
    """Objects such as KNU's, with `word` and `polarity`; or one object of lists or of scores."""
    example = '{"word": "좋다", "score": 2}'
    for number, value in read_json_rows(path, example):
        items = value.items() if isinstance(value, dict) else [("", None)]
        cells = {_role(key): each.strip() for key, each in items if isinstance(each, str)}
        if "word" in cells:
            yield _Line(number, cells["word"], cells.get("category", ""), cells.get("score", ""))
            continue
        for key, each in items:
            if isinstance(each, list) and all(isinstance(word, str) for word in each):
                yield from (_Line(number, word, key) for word in each)
            elif isinstance(each, str):
                yield _Line(number, key, *(("", each) if _SCORE.fullmatch(each) else (each, "")))
            else:
                raise InputError(
                    "{path}, line {line}: an entry should look like {example}",
                    path=path,
                    line=number,
                    example=example,
                )


def _text_lines(path: Path) -> Iterable[_Line]:
    """Text is not read as CSV, since an emoticon may hold any separator or quotation mark."""
    numbered = enumerate(map(str.rstrip, read_text(path).split("\n")), 1)
    lines = [(n, line) for n, line in numbered if line and not _COMMENT.fullmatch(line.strip())]
    for at, (_, line) in enumerate(lines[:_HEAD_ROWS]):
        if stated := _POLARITY.fullmatch(line):  # KNU's lists say it below their sources.
            return (_Line(n, word, score=_POLARITIES[stated[1]]) for n, word in lines[at + 1 :])
    if _most("\t" in line.strip() for _, line in lines):
        return _table_lines(path, [(n, _cells(line)) for n, line in lines])
    lines = [(number, line.strip()) for number, line in lines]
    if _most(_WORD_AND_SCORE.fullmatch(line) for _, line in lines):
        return _table_lines(path, [(n, _scored(line) or _COMMA.split(line)) for n, line in lines])
    rows = [_COMMA.split(line) for _, line in lines if not _CATEGORY_AND_WORDS.fullmatch(line)]
    are_pairs = len(rows) == len(lines) > 1 and all(len(row) == 2 for row in rows)
    if are_pairs or any(row[1:] and "word" in map(_role, row) for row in rows[:3]):
        return _table_lines(path, list(read_table(path)))
    return _listed_lines(path, lines)


def _cells(line: str) -> list[str]:
    if "\t" not in line:  # One line of KNU's file has a space instead.
        return _scored(line) or [line]
    cells = (cell.strip() for cell in line.split("\t"))
    return [cell[1:-1] if re.fullmatch('"[^"]+"', cell) else cell for cell in cells]


def _scored(line: str) -> list[str]:
    return list(found.groups()) if (found := _WORD_AND_SCORE.fullmatch(line)) else []


def _listed_lines(path: Path, lines: Sequence[tuple[int, str]]) -> Iterator[_Line]:
    """Words under a category, after one, or else under the name of the file."""
    category = path.stem
    for number, line in lines:
        if section := _SECTION.fullmatch(line):
            category = section[1] or section[2]
        elif listed := _CATEGORY_AND_WORDS.fullmatch(line):
            category = listed[1]
            yield _Line(number, listed[2], category)
        elif not (number == lines[0][0] and _role(line) == "word"):
            yield _Line(number, line, category)


def _table_lines(path: Path, rows: _Rows) -> Iterable[_Line]:
    rows = [(number, cells) for number, cells in rows if not _COMMENT.fullmatch(cells[0])]
    margin = min((next(at for at, c in enumerate(cells) if c) for _, cells in rows), default=0)
    rows = [(number, cells[margin:]) for number, cells in rows]
    if rows and _TOTAL.fullmatch(rows[-1][1][0]) and any(map(_SCORE.fullmatch, rows[-1][1])):
        del rows[-1]
    if not any(any(cells[1:]) for _, cells in rows):
        return _listed_lines(path, [(number, cells[0]) for number, cells in rows])
    for at, (_, cells) in enumerate(rows[:_HEAD_ROWS]):
        roles = [_role(cell.rstrip("0123456789")) for cell in cells]
        if "word" in roles and {"category", "score"} & {*roles}:
            return _headed_lines(roles, [row for row in rows[at + 1 :] if row[1] != cells])
    return _unheaded_lines(path, list(dropwhile(lambda row: not any(row[1][1:]), rows)))


def _headed_lines(roles: list[str], rows: _Rows) -> Iterator[_Line]:
    if "category" not in roles:
        at = roles.index("score")
        if not any(_SCORE.fullmatch(cell) for _, cells in rows for cell in cells[at : at + 1]):
            roles[at] = "category"  # A "sentiment" of "positive" or "fear".
    is_grouped = "category" in roles[: roles.index("word")]
    category = ""
    for number, cells in rows:
        named = list(zip_longest(roles, cells, fillvalue=""))
        first = dict(reversed(named))
        # A category before its words may be written once, as in merged cells.
        category = first.get("category") or (category if is_grouped else "")
        spare = cells[len(roles) :] if roles[-1] == "word" else []
        for word in (*(cell for role, cell in named if role == "word"), *spare):
            yield _Line(number, word, category, first.get("score", ""))


def _unheaded_lines(path: Path, rows: _Rows) -> Iterable[_Line]:
    """Tell the layout from the cells, or refuse to guess."""
    columns = list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
    columns = columns[: max(at for at, column in enumerate(columns) if any(column)) + 1]
    numeric = [_is_numeric(rows, at) for at in range(len(columns))]
    if False in numeric and True in numeric[(word := numeric.index(False)) :]:
        score = numeric.index(True, word)
        roles = [{word: "word", score: "score"}.get(at, "") for at in range(score + 1)]
        return _headed_lines(roles, rows if _NO_HEADING.fullmatch(columns[score][0]) else rows[1:])
    if all(_FEELING.fullmatch(fold(column[0])) for column in columns[:2]) and (
        columns[1][0] not in columns[1][1:]
    ):
        return _lines_by_column(rows)
    repeats = [len(words := [*filter(None, column)]) - len(set(words)) for column in columns]
    if len(columns) == 2 and 4 * abs(repeats[0] - repeats[1]) >= len(rows):
        return _headed_lines(["category", "word"][:: 1 if repeats[0] > repeats[1] else -1], rows)
    gap_in_row = any(map(_has_gap, zip(*columns, strict=True)))
    gap_in_column = any(map(_has_gap, columns))
    if gap_in_row and not gap_in_column:
        return _lines_by_column(rows)
    if (gap_in_column and not gap_in_row) or _most(map(_COMMA.search, columns[1])):
        return _headed_lines(["category", "word"], rows)
    raise InputError(
        "{path}: cannot tell its words from its categories; head its columns word and category,"
        " or word and score",
        path=path,
    )


def _lines_by_column(rows: _Rows) -> Iterator[_Line]:
    for number, cells in rows[1:]:
        yield from (_Line(number, *pair) for pair in zip(cells, rows[0][1], strict=False))


def _is_numeric(rows: _Rows, column: int) -> bool:
    """Whether half of its cells are numbers. One may be a heading."""
    filled = [cell for _, cells in rows for cell in cells[column : column + 1] if cell]
    return 2 * sum(bool(_SCORE.fullmatch(cell)) for cell in filled) >= max(len(filled), 1)


def _has_gap(cells: Sequence[str]) -> bool:
    return any(after and not cell for cell, after in pairwise(cells))


def _most(conditions: Iterable[object]) -> bool:
    met = list(map(bool, conditions))
    return 2 * sum(met) > len(met)
