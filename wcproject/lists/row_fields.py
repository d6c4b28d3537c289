"""Read what a list says of each row: its title, date, writer and number, and if it is pinned."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile
from weakref import WeakKeyDictionary

from wcproject.lists import labels, pager
from wcproject.lists.columns import Column, Piece, headings_over, pieces_of
from wcproject.lists.rows import Row
from wcproject.pages.datelines import date_texts, role_of
from wcproject.pages.dom import lineage
from wcproject.pages.landmarks import descriptive_names
from wcproject.pages.numbers import parse_count

_PINNED_NAME = re.compile(r"notice|pinned|stick(y|top)|announce|(?<![a-z])(noti|fixed)(?![a-z])")
_STICKY_NAME = re.compile(r"pinned|sticky")
_PINNED_BADGE = re.compile(
    r"\W*((전체|상단|중요)? ?(공지(사항|글)?|고정글?)|필독|알림|중요|notice|pinned|sticky"
    r"|announcement|置顶)\W*",
    re.IGNORECASE,
)
_BADGE = re.compile(r"[\[(+]? ?\d{1,5}(/\d+)? ?[\])]?|new|hot|n|새 ?글|비밀글|인기글?|개", re.I)
_NUMBER = re.compile(r"\d{1,3}(,\d{3}){1,3}|\d{1,12}", re.ASCII)
_RANGE = re.compile(r"[~\uff5e\u223c]|부터|까지")
_READ_ON = re.compile(r"read more\b|continue reading\b|full (story|article)$", re.IGNORECASE)
_REPLY = re.compile(r"\W*(re|답변|답글)\s*[:\]]|\s*([└↳⤷]|ㄴ(?![ㄱ-ㅣ]))", re.IGNORECASE)
_REPLY_ICONS = "img[alt=답변], img[alt=답변글], img[alt=답글], img[src*=icon_re\\. i], .icon_reply"
_CUT = re.compile(r"\s*(…|\.{2,})$")
_INLINE_TAGS = frozenset(("a", "span"))
_LONGEST_DATELINE = 60
_LONGEST_DATE = 40
_LONGEST_NAME = 40


@dataclass(frozen=True, slots=True)
class RowFields:
    """What a row shows. Whatever it does not show, or leaves in doubt, is empty."""

    title: str = ""
    """Without badges and the count of comments. The site may have cut it short."""
    date: str = ""
    """The date of writing as it is shown, such as "2021.03.01", "03-01" or "3시간 전"."""
    stamp: str = ""
    """The same date in full, where an attribute gives it, as in `<time datetime>`."""
    changed: str = ""
    """The date of the last edit or reply, by which forums order their topics."""
    writer: str = ""
    number: int | None = None
    """Its number in the list's own count, which need not be the id in its address."""
    pinned: bool = False
    is_reply: bool = False
    """Whether it answers a post, under which it then stands whatever its date."""
    views: int | None = None
    likes: int | None = None
    category: str = ""

    @property
    def facts(self) -> dict[str, int | str]:
        """The views, likes and category that it states, for a post whose page does not."""
        facts = {"views": self.views, "likes": self.likes, "category": self.category or None}
        return {name: value for name, value in facts.items() if value is not None}


_READ: WeakKeyDictionary[Row, tuple[list[Column], list[Piece], RowFields]] = WeakKeyDictionary()
"""What a row says by itself, under its headings. A list is read to choose it, and again for use."""


def read_fields(rows: Sequence[Row]) -> list[RowFields]:
    """Return the fields of each row. Pass a whole list, as its rows explain one another."""
    if not rows:
        return []
    headings: dict[int, list[Column]] = {}
    for row in rows:
        box = (row.node.parent or row.node).mem_id
        if box not in headings:
            headings[box] = headings_over(row.node)
        if row not in _READ or _READ[row][0] != headings[box]:
            link = row.main.node if row.links else row.node
            pieces = pieces_of(row.node, row.tail, link, headings[box])
            _READ[row] = headings[box], pieces, _fields(row, pieces)
    read, fields = [_READ[row][1] for row in rows], [_READ[row][2] for row in rows]
    marks = _pinned_marks(rows, read, fields)
    is_headed = any(Column.NUMBER in columns for columns in headings.values())
    numbers = [
        each.number
        for each, mark in zip(fields, marks, strict=True)
        if each.number is not None and not mark
    ]
    if not (numbers and (is_headed or _is_a_count(numbers, len(rows) - sum(marks)))):
        return [replace(f, number=None, pinned=m) for f, m in zip(fields, marks, strict=True)]
    # In a numbered list, what stands above the first number is pinned, however it is marked.
    first = next(at for at, f in enumerate(fields) if f.number is not None and not marks[at])
    return [
        replace(each, number=None, pinned=True) if at < first else each
        for at, each in enumerate(fields)
    ]


def _is_a_count(numbers: Sequence[int], rows: int) -> bool:
    """Whether `numbers` number the rows, unlike votes or days."""
    steps = [after - before for before, after in pairwise(numbers)]
    in_order = all(step < 0 for step in steps) or all(0 < step <= 2 for step in steps)
    is_dense = 2 * sum(abs(step) <= 3 for step in steps) >= len(steps)
    return 2 * len(numbers) >= rows and in_order and (is_dense or len(steps) >= 8)


def _pinned_marks(
    rows: Sequence[Row], read: Sequence[Sequence[Piece]], fields: Sequence[RowFields]
) -> list[bool]:
    named = [
        any(_PINNED_NAME.search(descriptive_names(node)) for node in islice(lineage(row.node), 2))
        for row in rows
    ]
    if all(named):  # The board itself is called "notice".
        named = [bool(_PINNED_NAME.search(descriptive_names(row.node))) for row in rows]
    if all(named):
        named = [bool(_STICKY_NAME.search(descriptive_names(row.node))) for row in rows]
    badged = [
        each.number is None and _has_pinned_badge(row, pieces, each.title)
        for row, pieces, each in zip(rows, read, fields, strict=True)
    ]
    # Further down, or on every row, "공지" is a category, unless it stands in place of a number.
    leading = sum(1 for _ in takewhile(any, zip(named, badged, strict=True)))
    if leading == len(rows) and not any(p.column == Column.NUMBER for p in read[0]):
        leading = 0
    return [mark or at < leading for at, mark in enumerate(named)]


def is_badge(text: str) -> bool:
    """Return whether the text is one that stands beside a title, such as "new" or "[3]"."""
    return _BADGE.fullmatch(text) is not None


def _has_pinned_badge(row: Row, pieces: Sequence[Piece], title: str) -> bool:
    texts = [piece.text for piece in pieces[:4] if piece.text != title]
    texts += [picture.attrs.sget("alt") for picture in row.node.css("img[alt]")[:3]]
    return any(map(_PINNED_BADGE.fullmatch, texts))


def _fields(row: Row, pieces: list[Piece]) -> RowFields:
    titled = _title_pieces(row, pieces)
    rest = [piece for piece in pieces if not any(piece is each for each in titled)]
    before = list(takewhile(lambda piece: not (titled and piece is titled[0]), pieces))
    date, stamp, changed = _dates(rest)
    return RowFields(
        title=_title(row, titled),
        date=date,
        stamp=stamp,
        changed=changed,
        writer=_name(rest, Column.WRITER) or _name(rest, Column.OFFICE),
        number=_number(before),
        is_reply=_is_reply(row),
        views=_count(rest, Column.VIEWS),
        likes=_count(rest, Column.LIKES),
        category=_name(rest, Column.CATEGORY).strip("[]"),
    )


def _is_reply(row: Row) -> bool:
    return bool((row.links and _REPLY.match(row.main.label)) or row.node.css_first(_REPLY_ICONS))


def _title_pieces(row: Row, pieces: list[Piece]) -> list[Piece]:
    """The pieces that make up the title. A link may wrap a whole card, or only say "more"."""
    label = row.main.label if row.links else ""
    linked = [piece for piece in pieces if piece.in_link]
    if not linked or labels.says_view(label) or pager.says_more(label) or _READ_ON.match(label):
        linked = [piece for piece in pieces if not piece.in_link]
    worded = [
        piece
        for piece in linked
        if not (_BADGE.fullmatch(piece.text) or _PINNED_BADGE.fullmatch(piece.text))
        and date_texts(piece.text[:_LONGEST_DATE]) != [piece.text]
    ] or [piece for piece in linked if piece.in_link]
    plain = [piece for piece in worded if piece.column == Column.TITLE] or [
        piece for piece in worded if not piece.column
    ]
    if not plain:
        return sorted(worded, key=lambda piece: -len(piece.text))[:1]
    enough = min(max(len(piece.text) for piece in plain), 8)
    first = next(piece for piece in plain if len(piece.text) >= enough)
    block = _block_of(first)
    line = [piece for piece in plain if piece is first or _block_of(piece) == block]
    return list({piece.text: piece for piece in line}.values()) if first.in_link else [first]


def _block_of(piece: Piece) -> int:
    around = lineage(piece.holder, body=True)
    return next((node for node in around if node.tag not in _INLINE_TAGS), piece.holder).mem_id


def _title(row: Row, pieces: Sequence[Piece]) -> str:
    title = " ".join(piece.text for piece in pieces)
    if not row.links:
        return title
    if pieces[1:]:  # A highlighted keyword may stand in the middle of a word.
        spaced = re.search(" ?".join(re.escape(piece.text) for piece in pieces), row.main.label)
        title = spaced[0] if spaced else title
    whole = " ".join(row.main.node.attrs.sget("title").split())
    if _CUT.search(title) and whole.startswith(_CUT.sub("", title)):
        return whole
    return title or row.main.label


def _dates(pieces: Sequence[Piece]) -> tuple[str, str, str]:
    """The date of writing, its stamp, and the date of the last change."""
    written: list[tuple[Piece, str]] = []
    changed = ""
    for piece in pieces:
        text = piece.text
        if len(text) > _LONGEST_DATELINE or piece.column in (Column.TERM, Column.SNIPPET):
            continue
        if _RANGE.search(text) or not (dates := date_texts(text)):
            continue
        role = role_of(text.partition(dates[0])[0])
        if piece.column == Column.CHANGED or role == "modified":
            changed = changed or dates[0]
        elif role != "other" and (piece.column != Column.EXTRA or len(dates[0]) > len("00:00:00")):
            written.append((piece, dates[0]))
    for is_surer in (
        lambda piece, _: piece.column == Column.DATE and piece.is_headed,
        lambda _, date: not re.fullmatch(r"[\d:]+", date),  # A video's length looks like a time.
        lambda piece, _: piece.column == Column.DATE,
    ):
        written = [each for each in written if is_surer(*each)] or written
    if len({date for _, date in written}) != 1:
        timed = (piece for piece in pieces if piece.column == Column.DATE and not written)
        stamp = next(filter(None, map(_stamp, timed)), "")
        return stamp, stamp, changed
    return written[0][1], _stamp(written[0][0]), changed


def _stamp(piece: Piece) -> str:
    for node in islice(lineage(piece.holder), 2):
        stamp = node.attrs.sget("datetime") or node.attrs.sget("title")
        if re.match(r"(19|20)\d\d\D", stamp) and len(stamp) < _LONGEST_DATE and date_texts(stamp):
            return stamp
    return ""


def _name(pieces: Sequence[Piece], column: Column) -> str:
    fitting = [piece for piece in pieces if piece.column == column]
    for piece in sorted(fitting, key=lambda piece: not piece.is_headed):
        is_figure = piece.text.isdecimal() and not piece.is_headed
        if len(piece.text) <= _LONGEST_NAME and not (is_figure or date_texts(piece.text)):
            return piece.text
    return ""


def _count(pieces: Sequence[Piece], column: Column) -> int | None:
    counts = (parse_count(piece.text) for piece in pieces if piece.column == column)
    return next((count for count in counts if count is not None), None)


def _number(before_title: Sequence[Piece]) -> int | None:
    for piece in before_title:
        if piece.column == Column.NUMBER and _NUMBER.fullmatch(piece.text.removesuffix("회")):
            return parse_count(piece.text)
    first = before_title[0] if before_title else None
    if first and first.column in (Column.UNKNOWN, Column.EXTRA) and not first.is_headed:
        text = first.text.removesuffix(".")
        return parse_count(text) if _NUMBER.fullmatch(text) else None
    return None
