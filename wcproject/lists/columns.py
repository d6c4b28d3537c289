"""Cut a row's text into pieces, and tell from headings, names and labels what each piece is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import lineage
from wcproject.pages.landmarks import descriptive_names


class Column(StrEnum):
    UNKNOWN = ""
    NUMBER = "number"
    TITLE = "title"
    WRITER = "writer"
    OFFICE = "office"
    DATE = "date"
    CHANGED = "changed"
    """The date of the last edit or reply, or who made it."""
    TERM = "term"
    """The date of what the post announces, such as a deadline."""
    VIEWS = "views"
    LIKES = "likes"
    CATEGORY = "category"
    SNIPPET = "snippet"
    EXTRA = "extra"
    """A count of comments, a badge, a running time."""


_HEADINGS = {
    Column.NUMBER: r"(글|게시물|일련)?번호|순번|연번|no|num(ber)?|#|番号|序号",
    Column.TITLE: r"\w{0,4}제목|(공고|사업|자료|과제|행사|보고서|프로그램)명|title|subject|topics?"
    r"|threads?|discussions?|标题|主题|タイトル|件名",
    Column.WRITER: r"(작성|등록|게시|담당|신청|질문)[자인]명?|글쓴이|이름|성명|닉네임"
    r"|필자|저자|기자|作者|投稿者"
    r"|author|writer|name|(posted|started|written)?by|(topic|thread)starter",
    Column.OFFICE: r"(담당|작성|등록|소관|주관)?(부서|기관)명?|department",
    Column.DATE: r"(작성|등록|게시|공고|발행|보도|배포)(일자?|일시|시간|날짜)|날짜|일자|시간|등록"
    r"|date|time|(posted|published|created)(on|at)?|日期|时间|发布时间|投稿日",
    Column.CHANGED: r"(최종|최근|마지막)?(수정|변경|갱신|답변|처리)일[자시]?"
    r"|(최근|마지막)(글|댓글|활동)|last\w+|latest\w+|updated?|modified|activity|freshness|最后\w+",
    Column.TERM: r"\w*(기간|기한|마감일?|마감일[자시]|종료일|시작일|행사일시?|시행일)"
    r"|deadline|period",
    Column.VIEWS: r"조회수?|읽음|views?|hits?|reads?|浏览|查看",
    Column.LIKES: r"추천수?|좋아요|공감|likes?|votes?",
    Column.CATEGORY: r"분류|구분|카테고리|말머리|분야|유형|category",
    Column.EXTRA: r"댓글수?|첨부(파일)?|파일|상태|replies|comments?|files?|status",
}
_HEADING = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _HEADINGS.items()))
# The first that fits decides, so `comment-num` is no row number and `tit_date` no title.
_NAMES = {
    Column.CHANGED: r"last-?_?(post|reply)|latest|modif|(?<![a-z])(updated|activity|freshness)",
    Column.TERM: r"period|deadline|d-?day",
    Column.EXTRA: r"comment|cmt|repl(y_?-?(num|c)|ies)|memo|badge|duration|sound_only|sr-only"
    r"|screen-reader|(?<![a-z])(ico|icon|new|blind|hidden-text|ip|level)(?![a-z])",
    Column.SNIPPET: r"excerpt|summary|snippet|(?<![a-z])(desc|lede|dsc)",
    Column.DATE: r"(?<!up)date|(?<![a-z])(time|published|reg-?_?dt|day)(?![a-z])",
    Column.CATEGORY: r"(?<![a-z])(cate?|category|categories)(?![a-z])",
    Column.WRITER: r"writer|author(?!i)|byline|nick|sv_(member|guest)"
    r"|(?<![a-z])(user|username|member)(?![a-z])|(?<!\S)((td|list|col|wr|mb|m)[-_])?name(?!\S)",
    Column.VIEWS: r"(?<![a-z])(hits?|views|(view|read)[-_]?(count|cnt|num))(?![a-z])",
    Column.LIKES: r"(?<![a-z])(likes?|votes?|reco|recommend|good)(?![a-z])",
    Column.TITLE: r"(?<![a-z])s?tit|title|headline|subj|sbj",
    Column.NUMBER: r"(?<![a-z])(num|no|number)\d?(?![a-z_-])",
}
_NAME_PATTERNS = [(column, re.compile(words)) for column, words in _NAMES.items()]
_LABELLED = re.compile(r"(\w[\w ]{0,11}?) ?[:：] ?(.+)|(by|작성자|글쓴이|조회수?|추천) (.+)", re.I)
_EMPHASIS = frozenset(("b", "strong", "em", "mark", "font", "u", "i"))
_HEADING_TAGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_UNREAD = frozenset(("script", "style", "noscript", "template", "select", "svg", "-comment"))
_LONGEST_HEADING = 20
_MOST_COLUMNS = 20
_MOST_PIECES = 80


@dataclass(slots=True)
class Piece:
    """A run of text in one element."""

    text: str
    holder: LexborNode
    column: Column
    in_link: bool
    """Whether it is in the row's main link."""
    is_headed: bool = False
    """Whether a heading or a label names its column, which is surer than a class name."""


@lru_cache(maxsize=2048)
def column_headed(text: str) -> Column:
    """Return the column that a heading or a label such as "작성일 :" names."""
    if len(text) > _LONGEST_HEADING:
        return Column.UNKNOWN
    match = _HEADING.fullmatch(re.sub(r"[^\w#]+", "", text).lower())
    return Column(match.lastgroup or "") if match else Column.UNKNOWN


@lru_cache(maxsize=4096)
def _column_named(names: str) -> Column:
    return next((column for column, words in _NAME_PATTERNS if words.search(names)), Column.UNKNOWN)


def cells_of(row: LexborNode) -> list[LexborNode]:
    """Return the row's cells, without an element that only wraps them."""
    cells = [cell for cell in row.iter() if cell.tag not in _UNREAD]
    return cells_of(cells[0]) if len(cells) == 1 and row.tag != "tr" else cells


def headings_over(row: LexborNode) -> list[Column]:
    """Return a column for each heading of the row's table, or of a list that imitates one."""
    heads: list[LexborNode | None] = []
    for box in islice(lineage(row.parent), 3):
        if box.tag in ("table", "tbody"):
            heads += islice(box.css("tr"), 3)
        else:
            heads += islice(box.iter(), 2)
        before = box.prev
        while before is not None and not before.is_element_node:
            before = before.prev
        heads.append(before and (before.css_first("tr") or before))
    for head in filter(None, heads):
        cells = cells_of(head)
        if 1 < len(cells) < _MOST_COLUMNS and not head.css_first("option, table"):
            columns = [
                column_headed(cell.text(strip=True)) for cell in cells for _ in range(_span(cell))
            ]
            if Column.TITLE in columns and len(set(columns) - {Column.UNKNOWN}) > 1:
                return columns
    return []


def headed_cells(row: LexborNode, headings: Sequence[Column]) -> list[tuple[LexborNode, Column]]:
    """Return the row's cells with their columns, if it has a cell for each of `headings`."""
    cells = [cell for cell in cells_of(row) for _ in range(_span(cell))] if headings else []
    return list(zip(cells, headings, strict=True)) if len(cells) == len(headings) else []


def _span(cell: LexborNode) -> int:
    span = cell.attrs.sget("colspan")
    return int(span) if len(span) == 1 and span in "23456789" else 1


def pieces_of(
    row: LexborNode, tail: Iterable[LexborNode], link: LexborNode, headings: Sequence[Column]
) -> list[Piece]:
    """Return the text of a row in order. `link` is its main link."""
    headed = {cell.mem_id: column for cell, column in headed_cells(row, headings)}
    pieces: list[Piece] = []
    stack = [(node, row, Column.UNKNOWN, False, False) for node in reversed((row, *tail))]
    while stack and len(pieces) < _MOST_PIECES:
        node, holder, column, in_link, is_headed = stack.pop()
        if (text := node.text_content) is not None:
            last = pieces[-1] if pieces else None
            if last and last.holder.mem_id == holder.mem_id and last.column == column:
                last.text += text
            elif text.strip():
                pieces.append(Piece(text, holder, column, in_link, is_headed))
        elif node.tag == "br" and pieces:
            pieces[-1].text += " "
        elif node.tag not in _UNREAD:
            own = Column.UNKNOWN if node.mem_id == row.mem_id else _column_of(node)
            if heading := headed.get(node.mem_id):
                column, is_headed = heading, True
            elif own and _overrides(own, column, is_headed):
                column, is_headed = own, False
            is_link = node.mem_id == link.mem_id
            inner = holder if node.tag in _EMPHASIS and not is_link else node
            state = (inner, column, in_link or is_link, is_headed)
            stack += [(child, *state) for child in node.iter(include_text=True)][::-1]
    for piece in pieces:
        piece.text = " ".join(piece.text.split())
    return _without_labels(pieces)


def _column_of(node: LexborNode) -> Column:
    if node.tag == "a" and node.attrs.sget("rel") == "author":
        return Column.WRITER
    names = descriptive_names(node)
    if node.attrs.sget("itemprop") == "name":  # That of whatever it stands in, such as a category.
        names = names.removesuffix("name")
    # WordPress calls a time that was never changed both.
    named = Column.DATE if "published" in names else _column_named(names)
    if named or node.tag not in (*_HEADING_TAGS, "time"):
        return named
    return Column.DATE if node.tag == "time" else Column.TITLE


def _overrides(inner: Column, outer: Column, is_headed: bool) -> bool:
    """Whether an element's own name says more than the column that it stands in."""
    if outer in (Column.CHANGED, Column.TERM):
        return False
    if is_headed and outer != Column.TITLE:
        return inner == Column.EXTRA and outer != Column.NUMBER
    return not (inner == Column.NUMBER and outer not in (Column.UNKNOWN, Column.TITLE))


def _without_labels(pieces: list[Piece]) -> list[Piece]:
    """Take out labels such as "작성자", and give their column to what follows them."""
    kept, pending = [], Column.UNKNOWN
    for piece in pieces:
        if piece.is_headed and piece.column == Column.TITLE and piece.in_link:
            pending = Column.UNKNOWN
        elif piece is not pieces[-1] and (label := column_headed(piece.text)):
            if not (piece.in_link and piece.holder.tag == "a"):
                pending = Column.UNKNOWN if label == Column.EXTRA else label
                continue
        elif not any(map(str.isalnum, piece.text)) and not piece.in_link:
            continue
        elif pending and (not piece.in_link or piece.column != Column.TITLE):
            if piece.column not in (Column.CHANGED, Column.TERM):
                piece.column, piece.is_headed = pending, True
        elif piece.holder.tag != "a" and (match := _LABELLED.fullmatch(piece.text)):
            label = column_headed(match[1] or match[3])
            if label and piece.column not in (Column.TITLE, Column.SNIPPET, Column.CHANGED):
                piece.text, piece.column, piece.is_headed = match[2] or match[4], label, True
        pending = Column.UNKNOWN
        kept.append(piece)
    return kept
