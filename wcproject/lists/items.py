"""Where an element stands on a page: its row and column in a list, a pager, or the site's frame."""

import re
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.lists import labels
from wcproject.pages.dom import lineage
from wcproject.pages.links import label_of

DATE = re.compile(
    r"(?<![\d.])(20|19)\d\d ?[-./년] ?[01]?\d ?[-./월] ?[0-3]?\d(\.? [0-2]\d:[0-5]\d)?(?!\.?\d)"
    r"|(?<![\d.])[012]\d[-./][01]\d[-./][0-3]\d(?!\.?\d)( [0-2]\d:[0-5]\d)?"
    r"|\d+ ?(분|시간|일) 전|\d+ (minute|hour|day)s? ago"
    r"|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (\d\d?, )?\d{4}"
    # These could be the number of a section, unless they stand alone.
    r"|^([01]\d[-./][0-3]\d\.?( \d\d:\d\d)?|[0-2]\d:[0-5]\d(:\d\d)?)$",
    re.MULTILINE,
)
_CHROME_TAGS = {"nav", "header", "footer", "aside"}
_CHROME_NAME = re.compile(
    r"(^|\s)([gslt]nb|nav|navbar|navigation|header|footer|sidebar|breadcrumbs?|hd|ft|banner"
    r"|contentinfo|(top|left|side|sub|main|all|quick)?[_-]?menu)([_-]?(wrap|area|box|bar))?(\s|$)",
    re.IGNORECASE,
)
_ROW_TAGS = {"tr", "li", "article"}
_LETTER = re.compile(r"[^\W\d_]")
_PAGER_CLASS = re.compile(r"(?<![a-z])(next|prev|first|last)(?![a-z])", re.IGNORECASE)
_ROW_DEPTH = 7
_LONGEST_ROW = 600


def text_of(node: LexborNode) -> str:
    """An element's text, with a line for each piece of it."""
    pieces = (" ".join(piece.split()) for piece in node.text(separator="\0").split("\0"))
    return "\n".join(filter(None, pieces))


def _kind(node: LexborNode) -> str:
    attrs = node.attrs
    first = (attrs.get("class") or attrs.get("id") or "").split()[:1]
    return f"{node.tag}.{first[0].rstrip('0123456789')}" if first else node.tag or ""


def _siblings(node: LexborNode, way: str) -> Iterator[LexborNode]:
    step = getattr(node, way)
    while step is not None:
        if step.is_element_node:
            yield step
        step = getattr(step, way)


def row_of(node: LexborNode) -> LexborNode:
    """The item of a list that `node` is in, or else `node`."""
    around = list(islice(lineage(node), _ROW_DEPTH))
    if row := next((step for step in around if step.tag in _ROW_TAGS), None):
        return row
    for step in around[1:]:
        near = (*islice(_siblings(step, "prev"), 2), *islice(_siblings(step, "next"), 2))
        if _kind(step) in map(_kind, near):
            is_whole_list = step.css_first("table, li + li + li + li + li + li") is not None
            return node if is_whole_list or len(step.text(strip=True)) > _LONGEST_ROW else step
    return node


def is_chrome(node: LexborNode) -> bool:
    """Whether this very element is a menu, header, footer or side bar."""
    if node.tag in _CHROME_TAGS:
        return node.tag != "header" or not any(s.tag in _ROW_TAGS for s in lineage(node))
    attrs = node.attrs
    names = f"{attrs.get('id') or ''} {attrs.get('class') or ''} {attrs.get('role') or ''}"
    return len(names) > 2 and _CHROME_NAME.search(names) is not None


class LinkItem:
    """An element that can be pressed. Each fact about it is worked out when first asked for."""

    def __init__(self, node: LexborNode, index: "LinkIndex") -> None:
        self.node = node
        # Without a cycle, a page's tree is freed as soon as the page is.
        self._index: LinkIndex = weakref.proxy(index)

    @cached_property
    def label(self) -> str:
        return label_of(self.node)

    @property
    def name(self) -> str:
        """What tells its post from the others of the list."""
        return self.row_text if labels.says_view(self.label) else self.label

    @cached_property
    def row(self) -> LexborNode:
        return row_of(self.node)

    @cached_property
    def column(self) -> str:
        """Equal for elements that hold the same place in the rows of one list."""
        steps = []
        for step in lineage(self.node):
            if step.mem_id == self.row.mem_id:
                break
            place = sum(other.tag == step.tag for other in islice(_siblings(step, "prev"), 20))
            steps.append(f"{step.tag}{place}")
        outer = map(_kind, islice(lineage(self.row), 1, 4))
        return " ".join([*steps, self.row.tag or "", *outer])

    @cached_property
    def in_landmark(self) -> bool:
        return self._index.in_landmark(self.node)

    @property
    def in_chrome(self) -> bool:
        return self.in_landmark

    @cached_property
    def row_text(self) -> str:
        return text_of(self.row)

    @cached_property
    def dated(self) -> bool:
        """Whether a date stands beside it, as one does beside a post on a board."""
        text = self.row_text
        return len(text) < _LONGEST_ROW and DATE.search(text) is not None

    @cached_property
    def is_pager(self) -> bool:
        label = self.label
        if not label:
            return _PAGER_CLASS.search(self.node.attrs.get("class") or "") is not None
        if labels.says_turn(label):
            return not (self.row.tag == "tr" and self.dated)
        if labels.page_number(label) is None:
            return False
        # A post's number or its count of comments has the title beside it; a page's has numbers.
        if self.row.tag in _ROW_TAGS:
            return not (self.dated or self._beside_words())
        return len(DATE.findall(self.row_text)) != 1

    def _beside_words(self) -> bool:
        words = (word for word in self.row_text.split() if _LETTER.search(word))
        return any(not labels.says_turn(w) and labels.page_number(w) is None for w in words) and (
            len(re.findall(r"\b\d+\b", self.row_text)) < 3
        )

    @property
    def is_more(self) -> bool:
        return labels.says_more(self.label) and len(DATE.findall(self.row_text)) != 1

    @property
    def turns(self) -> bool:
        """Whether it leads further through a list."""
        return self.is_pager or self.is_more

    @property
    def peers(self) -> list["LinkItem"]:
        """The spots of its column, itself among them."""
        return self._index.columns[self.column]

    @property
    def among_titles(self) -> bool:
        """Whether its column holds titles: labels that differ, and that are not commands."""
        return self._index.holds_titles(self.column)

    @cached_property
    def is_title(self) -> bool:
        label = self.label
        if not _LETTER.search(label) or self.is_pager:
            return False
        if self.among_titles:
            return True
        alone = len({item.row.mem_id for item in self.peers}) == 1
        if labels.says_view(label):  # A button that stands in for a title without a link.
            return self.dated or not alone
        return (
            alone
            and (" " in label or self.dated)
            and len(label) >= 5
            and not (labels.control_act(label) or labels.says_idle(label) or self.is_more)
            and (self.dated or not labels.closing_act(label))
        )


class LinkIndex:
    """The pressable elements of one page."""

    def __init__(self, nodes: Iterable[LexborNode]) -> None:
        self._items = {node.mem_id: LinkItem(node, self) for node in nodes}
        self._in_landmark: dict[int, bool] = {}
        self.landmarks: list[LexborNode] = []
        """The menus and the like that `in_landmark` has come across."""
        self._titles: dict[str, bool] = {}

    def item(self, node: LexborNode) -> LinkItem:
        return self._items.get(node.mem_id) or LinkItem(node, self)

    spot = item

    @cached_property
    def columns(self) -> dict[str, list[LinkItem]]:
        columns = defaultdict(list)
        for item in self._items.values():
            columns[item.column].append(item)
        return columns

    def in_landmark(self, node: LexborNode) -> bool:
        path, inside = [], False
        for step in lineage(node):
            if (known := self._in_landmark.get(step.mem_id)) is not None:
                inside = known
                break
            path.append(step)
        for step in reversed(path):
            if not inside and is_chrome(step):
                inside = True
                self.landmarks.append(step)
            self._in_landmark[step.mem_id] = inside
        return inside

    def holds_titles(self, column: str) -> bool:
        if column not in self._titles:
            shown = [item.label for item in self.columns[column][:60]]
            worded = {label for label in shown if _LETTER.search(label)}
            plain = [
                label
                for label in worded
                if not (labels.control_act(label) or labels.says_idle(label))
                and not (labels.says_turn(label) or labels.page_number(label) is not None)
            ]
            commands = sum(1 for label in plain if labels.closing_act(label))
            self._titles[column] = len(plain) >= max(2, len(shown) / 2) and commands < len(plain)
        return self._titles[column]
