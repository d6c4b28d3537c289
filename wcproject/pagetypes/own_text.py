"""Read what a page shows outside the site's frame: its lines, and whether they look like a post."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.lists.counts import says_none
from wcproject.pages.datelines import find_dates, has_date
from wcproject.pages.dom import lineage, lines_of, visible_text
from wcproject.pages.landmarks import TAGS, Landmark, landmark_of, likely_landmark
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.metadata.titles import key_of
from wcproject.pages.page import Page

ARTICLE = 2500
"""Bytes of prose. A page with so much is neither a notice nor a teaser."""

_UNSEEN_TAGS = frozenset(("script", "style", "noscript", "template", "select", "textarea", "svg"))
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_UNSEEN_NAMES = frozenset(("hidden", "hide", "d-none", "blind", "sr-only", "sound_only"))
_NAMING = frozenset(("class", "id", "itemprop", "role"))
_INLINE = frozenset(
    ("a", "b", "strong", "em", "i", "u", "span", "font", "small", "mark", "code", "q", "time")
)
_CONTROLS = ("a", "button", "label", "legend")
_HEADINGS = ("h1", "h2", "h3", "h4")
_IMPRINT = re.compile(
    r"copyright|©|ⓒ|all rights|powered by|사업자 ?등록|무단 ?(전재|복제)|등록 ?번호|\b(tel|fax)\b",
    re.IGNORECASE,
)
_BYLINE = re.compile(
    r"(작성자|글쓴이|등록자|조회 ?수?|author|posted by|views?)\s*([:\d]|$)"
    r"|.{2,12} 기자(\s|$)|(?-i:By [A-Z])",
    re.IGNORECASE,
)
_EMPTY_PLACES = (
    "table:has(th) td[colspan], li:only-child, [class*=empty], [class*=nodata i], [class*=no_data],"
    " [class*=no-data], [class*=no-result], [class*=no_result]"
)
_LONG_PIECE = 50
_TITLE_BYTES = 24
_DATELINE = 90
_LONGEST_FORM = 200
_ROWS = 3


def size_of(text: str) -> int:
    """Return the length in UTF-8, which weighs Korean against English better than letters do."""
    return len(text.encode(errors="replace"))


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """The text of one block, such as a paragraph, a heading or a cell."""

    node: LexborNode
    text: str
    linked: str
    """The part of it that is in links, buttons and labels."""

    @property
    def is_heading(self) -> bool:
        return self.node.tag in _HEADINGS

    @property
    def is_control(self) -> bool:
        return len(self.text) - len(self.linked) < min(len(self.linked), 12)


class OwnText:
    """A page without its menus, side boxes, comments and hidden parts."""

    def __init__(self, page: Page, row_title: str = "") -> None:
        self.page = page
        self.row_title = row_title
        """The title under which a list linked to the page, if that is known."""
        self._framed: dict[int, bool] = {}

    def is_own(self, node: LexborNode) -> bool:
        known, path = self._framed, []
        step: LexborNode | None = node
        while step is not None and step.mem_id not in known and step.tag not in ("body", "html"):
            path.append(step)
            step = step.parent
        framed = step is not None and known.get(step.mem_id, False)
        for each in reversed(path):
            framed = known[each.mem_id] = framed or _is_left_out(each)
        return not framed

    def select(self, selector: str) -> list[LexborNode]:
        body = self.page.tree.body
        return [node for node in body.css(selector) if self.is_own(node)] if body else []

    def _pieces(self, least: int = 0) -> Iterator[tuple[LexborNode, str]]:
        body = self.page.tree.body
        for node in body.traverse(include_text=True, skip_empty=True) if body else ():
            text = node.text_content
            if text and len(text) > least and (holder := node.parent) and self.is_own(holder):
                yield holder, text

    @cached_property
    def prose(self) -> int:
        """The bytes in long runs of text, counted up to `ARTICLE`. It tells most posts quickly."""
        total = 0
        for holder, text in self._pieces(_LONG_PIECE):
            if len(text := text.strip()) > _LONG_PIECE and not _in_control(holder):
                total += size_of(text)
                if total >= ARTICLE:
                    break
        return total

    @cached_property
    def lines(self) -> list[Line]:
        blocks: list[tuple[LexborNode, list[str], list[str]]] = []
        for holder, text in self._pieces():
            block = holder
            while block.tag in _INLINE and (parent := block.parent):
                block = parent
            if not blocks or blocks[-1][0].mem_id != block.mem_id:
                blocks.append((block, [], []))
            blocks[-1][1].append(text)
            if _in_control(holder):
                blocks[-1][2].append(text)
        lines = (Line(node, _joined(texts), _joined(linked)) for node, texts, linked in blocks)
        return [each for each in lines if each.text and not _IMPRINT.search(each.text[:300])]

    @property
    def long_texts(self) -> list[str]:
        """The long runs of text outside links, also in what was taken for the frame."""
        shown = visible_text(self.page)
        pieces = zip(shown.texts, shown.holders, strict=True)
        return [text for text, holder in pieces if text[_LONG_PIECE:] and not _in_control(holder)]

    @cached_property
    def title(self) -> str:
        node = self.page.tree.css_first("title")
        return " ".join(node.text().split()) if node else ""

    @cached_property
    def passwords(self) -> list[LexborNode]:
        """The forms that ask for a password, without those for writing a comment or a post."""
        fields = self.select("input[type=password i]")
        forms = (next((e for e in lineage(f) if e.tag == "form"), f.parent) for f in fields)
        return [form for form in forms if form and not form.css_first("textarea")]

    @cached_property
    def media(self) -> list[str]:
        """The addresses of pictures, players and frames."""
        shown = self.select("img, video, audio, iframe, embed, object")
        nodes = [*shown, *self.page.tree.css("frame")]
        return [node.attrs.sget("src") for node in nodes if not _in_control(node)]

    @cached_property
    def _row_links(self) -> list[Line]:
        return [line for line in self.lines if size_of(line.linked) >= _TITLE_BYTES]

    @cached_property
    def _rows(self) -> dict[int, LexborNode]:
        rows = (_row_of(line.node) for line in self.lines if line.is_control and line.linked[3:])
        return {row.mem_id: row for row in rows if row and row.css_first("a")}

    @cached_property
    def has_rows(self) -> bool:
        """Whether it lists other pages: several long links, or rows with dates.

        One such row is enough if it has a link. Scripts also make rows without one clickable.
        """
        if sum(line.is_control for line in self._row_links) >= _ROWS:
            return True
        rows = {row.mem_id: row for line in self.lines if (row := _row_of(line.node))}
        dated = [key for key, row in rows.items() if has_date(lines_of(row))]
        return len(dated) >= _ROWS or any(key in self._rows for key in dated)

    @cached_property
    def is_empty_list(self) -> bool:
        """Whether it is a board or an archive that says it has no posts, and no row led to it."""
        places = [] if self.row_title else self.select(_EMPTY_PLACES)
        texts = (place.text() for place in places)
        return any(len(text.strip()) < 2 * _DATELINE and says_none(text) for text in texts)

    def is_in_row(self, line: Line) -> bool:
        row = _row_of(line.node)
        return row is not None and row.mem_id in self._rows

    @cached_property
    def shows_row_title(self) -> bool | None:
        """Whether it bears the title of its row. None if there is no row, or in between."""
        wanted = key_of(self.row_title)
        if len(wanted) < 2:
            return None
        best, stretches = 0.0, _stretches(wanted)
        for shown in (key_of(text[:400]) for text in self._possible_titles()):
            if wanted in shown or (size_of(shown) >= _TITLE_BYTES and shown in wanted):
                return True  # A row may also say more than the title.
            best = max(best, sum(map(shown.__contains__, stretches)) / len(stretches))
            if best >= 0.6:
                return True
        return False if best < 0.35 and len(wanted) > 3 else None

    def _possible_titles(self) -> Iterator[str]:
        """Yield the texts that may be the page's title, the cheapest first."""
        yield from (node.text() for node in self.page.tree.css("h1, h2"))
        yield from read_declared(self.page).titles
        yield from (line.text for line in self.lines if line.is_heading or not line.is_control)

    @cached_property
    def is_dated(self) -> bool:
        """Whether it has a post's date or byline. The day of the visit and a period are neither.

        Under a title that is not its row's, a date without a label is taken for the frame's.
        """
        if read_declared(self.page).dates:
            return True
        now = self.page.fetched_at or dt.datetime.now(dt.UTC)
        today = {(now + dt.timedelta(hours=hours)).date().isoformat() for hours in (-12, 0, 14)}
        short = [each for each in self.lines if len(each.text) <= _DATELINE]
        for line in (each for each in short if not self.is_in_row(each)):
            if _BYLINE.match(line.text) and line.node.tag != "th":
                return True
            for date in find_dates(line.text, dt.UTC, now):
                is_clock = date.value[:10] in today and str(now.year) in line.text
                is_plain = date.role != "other" and not is_clock
                if date.role == "published" or (is_plain and self.shows_row_title is not False):
                    return True
        return False

    @property
    def is_post(self) -> bool:
        """Whether it has the heading of a post, whatever stands where the text should."""
        return bool(self.shows_row_title) or self.is_dated


def _joined(texts: list[str]) -> str:
    return " ".join(" ".join(texts).split())


def _in_control(node: LexborNode) -> bool:
    for _ in range(4):  # A plain loop, as it is asked of every piece of text.
        if node.tag in _CONTROLS:
            return True
        node = node.parent or node
    return False


def _row_of(node: LexborNode) -> LexborNode | None:
    """Return the list item or table row around `node`, unless it only lays the page out."""
    row = next((each for each in islice(lineage(node), 4) if each.tag in ("li", "tr")), None)
    return row if row and not row.css_first("table, h1, h2, form") else None


def _is_left_out(element: LexborNode) -> bool:
    """Return whether the element is hidden, or belongs to the site's frame."""
    tag, attrs = element.tag, element.attributes
    if tag in _UNSEEN_TAGS or "hidden" in attrs or _UNSEEN_STYLE.search(attrs.get("style") or ""):
        return True
    if tag != "form" and tag not in TAGS and _NAMING.isdisjoint(attrs):
        return False
    return not _UNSEEN_NAMES.isdisjoint((attrs.get("class") or "").split()) or _is_frame(element)


def _is_frame(element: LexborNode) -> bool:
    if element.tag == "form" and element.css_first("textarea"):
        is_small = len(element.text(strip=True)) < _LONGEST_FORM
        return is_small and not element.css_first("h1, h2")  # Others wrap the whole page.
    kind = likely_landmark(element)
    if kind is None:
        return False
    is_declared = landmark_of(element) is not None
    if kind in (Landmark.HEADER, Landmark.FOOTER):
        in_content = any(each.tag in ("main", "article", "section") for each in lineage(element))
        return not in_content and (is_declared or kind is Landmark.FOOTER)
    if element.css_first("main, [role=main]" if is_declared else "main, [role=main], h1"):
        return False
    if is_declared or kind is Landmark.COMMENTS or element.css_first("input[type=password i]"):
        return True
    # A name such as `popup` may also be the content's, but menus and side boxes are mostly links.
    linked = sum(len(link.text(strip=True)) for link in element.css("a"))
    return 4 * linked >= len(element.text(strip=True))


def _stretches(title: str) -> set[str]:
    """Return the short runs of a title's letters. Their share in a text tells how much is there."""
    size = 4 if title.isascii() else 2
    return {title[at : at + size] for at in range(len(title) - 1)}
