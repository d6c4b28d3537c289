"""Index what places a page's comments: its headline, its dates and its labels of comments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from wcproject.comments import wordings
from wcproject.comments.names import Role, roles_of
from wcproject.comments.records import Mark
from wcproject.comments.stamps import (
    LONGEST_LINE,
    MOST_BESIDE_DATE,
    beside_date,
    may_be_stamp,
    may_show_date,
)
from wcproject.pages.datelines import role_of
from wcproject.pages.dom import VisibleText, lineage, visible_text
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.page import Page

_NO_STAMP_IN = frozenset(("pre", "code", "nav", "select"))
_QUOTE = re.compile("quote", re.IGNORECASE)
_JOINED = re.compile(
    r"(date )?join|regist|(member|user) since|가입|dabei seit|last (seen|visit|activ)",
    re.IGNORECASE,
)
_HEADINGS = ("h1", "h2", "h3")
_AUTHORS = "[class*=author i], [class*=nick i], [class*=name i], [class*=writer i], cite"
_TIMES = "time[datetime], relative-time, .timeago[title]"
_PARTED = re.compile(" [|>] ")
_NEAR = 3
_LONGEST_ROW = 16
_SHORTEST_HEADLINE = 4
_SHORTEST_TITLE = 16


@dataclass(frozen=True, slots=True)
class Label:
    """A heading of comments, or a statement of their number."""

    index: int
    count: int | None


Setting = tuple[int, bool]
"""An element's area, and whether it is in a side box. The area is the `mem_id` of the parent of
the outermost element around it that is named for comments, or 0."""


class Outline:
    def __init__(self, page: Page, headline: LexborNode | None = None) -> None:
        """Nothing above the `headline` is a comment. So where that is known, it is not read."""
        self.page = page
        self.visible = VisibleText(page.tree.body, headline) if headline else visible_text(page)
        self._known_headline = headline
        self.texts, self.holders = self.visible.texts, self.visible.holders
        self._stamps: dict[int, Mark | None] = {}

    @cached_property
    def headline(self) -> int:
        """The place of the post's title among the pieces of text, or -1."""
        if self._known_headline:
            return 0
        titles = read_declared(self.page, head_only=True).titles
        whole = "\n".join(titles)
        shown = [
            (at, text)
            for at, text in enumerate(self.texts)
            if len(text) >= _SHORTEST_HEADLINE and text in whole
        ]
        # The window's whole title, with the site's name, may head the page for screen readers.
        shown = [each for each in shown if not _PARTED.search(each[1])] or shown
        longest = max((len(text) for _, text in shown), default=0)
        likely = [(at, text) for at, text in shown if 2 * len(text) >= longest]
        if likely:
            return max(likely, key=self._headline_rank)[0]
        headings = (node for node in self.visible.select("h1") if node.text(strip=True))
        return next(map(self.visible.start, headings), -1)

    def _headline_rank(self, shown: tuple[int, str]) -> tuple[bool, int, int]:
        at, text = shown
        is_heading = any(node.tag in _HEADINGS for node in islice(lineage(self.holders[at]), 2))
        return is_heading, len(text), -at

    @cached_property
    def around_post(self) -> set[int]:
        """The elements that hold the headline, and so more than comments."""
        holder = self.holders[self.headline] if self.headline >= 0 else None
        return {node.mem_id for node in lineage(holder)}

    def own_lineage(self, nodes: list[LexborNode]) -> list[LexborNode]:
        return list(takewhile(lambda node: node.mem_id not in self.around_post, nodes))

    def setting_of(self, holder: LexborNode) -> Setting:
        """Return the setting of a mark's element. Its own name opens no area."""
        return self._setting(holder.parent)[0], self._setting(holder)[1]

    def _setting(self, node: LexborNode | None) -> Setting:
        known, path = self._settings, []
        while node is not None and node.mem_id not in known:
            path.append(node)
            node = node.parent
        area, is_elsewhere = known[node.mem_id] if node else (0, False)
        for each in reversed(path):
            roles = roles_of(each)
            if roles & Role.COMMENT:
                area = area or (each.parent or each).mem_id
            if roles & Role.ELSEWHERE or (each.tag == "aside" and not roles & Role.COMMENT):
                is_elsewhere = True
            known[each.mem_id] = area, is_elsewhere
        return area, is_elsewhere

    @cached_property
    def _settings(self) -> dict[int, Setting]:
        """Those worked out so far. The names of what holds the post as well count for nothing."""
        body = [self.visible.root.mem_id] if self.visible.root else []
        return dict.fromkeys([*body, *self.around_post], (0, False))

    @cached_property
    def possible_stamps(self) -> list[tuple[int, LexborNode]]:
        """Where stamps may be. Reading a date is slow, so `stamps` does that only on request."""
        found = [
            (at, self.holders[at])
            for at, text in enumerate(self.texts)
            if len(text) <= LONGEST_LINE and may_show_date(text)
        ]
        return sorted([*found, *self._times.items()], key=lambda each: each[0])

    @cached_property
    def _times(self) -> dict[int, LexborNode]:
        return {self.visible.start(node): node for node in reversed(self.visible.select(_TIMES))}

    def stamps(self, indexes: Iterable[int]) -> Iterator[Mark]:
        """Yield the dates at these pieces of text that may be those of writing."""
        for at in indexes:
            if at not in self._stamps:
                mark = self._dated_mark(at)
                self._stamps[at] = mark if mark and self._is_stamp(mark) else None
            if stamp := self._stamps[at]:
                yield stamp

    def _dated_mark(self, at: int) -> Mark | None:
        if at < len(self.texts) and may_be_stamp(self.texts[at]):
            return Mark(at, list(lineage(self.holders[at])), self.texts[at])
        node = self._times.get(at)
        return Mark(at, list(lineage(node)), " ".join(node.text().split())) if node else None

    def _is_stamp(self, mark: Mark) -> bool:
        if not mark.lineage or any(node.tag in _NO_STAMP_IN for node in mark.lineage):
            return False
        for node in mark.lineage[: 2 * _NEAR]:
            if node.tag == "blockquote" or _QUOTE.search(node.attrs.sget("class")):
                return False
        own = (beside_date(mark.text) or "").partition("|")[0].strip()
        label = own or "".join(self.texts[mark.index - 1 : mark.index])
        is_open = len(label) < MOST_BESIDE_DATE / 2 and not any(map(str.isdecimal, label))
        if is_open and _JOINED.match(label):
            return False
        return role_of(own) != "modified" and not any(
            roles_of(node) & (Role.OTHER_TIME | Role.COMMENT) == Role.OTHER_TIME
            and "published" not in node.attrs.sget("class")
            for node in mark.lineage[:2]
        )

    def names(self) -> list[Mark]:
        """The writers' names in areas of comments, for a list that shows no dates."""
        found: dict[int, Mark] = {}
        for node in self.visible.select(_AUTHORS):
            at = self.visible.start(node)
            if at < len(self.texts) and self.setting_of(self.holders[at])[0] and _is_name(node):
                around = list(lineage(self.holders[at]))
                if not any(each.tag in ("form", "pre", "code") for each in around[: 2 * _NEAR]):
                    found[at] = Mark(at, around, self.texts[at])
        return [found[at] for at in sorted(found)]

    @cached_property
    def labels(self) -> list[Label]:
        found = []
        for at, text in enumerate(self.texts):
            if wordings.may_be_label(text):
                count = self._count_at(at)
                if count is not None or wordings.is_heading(text):
                    found.append(Label(at, count))
        return found

    def _count_at(self, at: int) -> int | None:
        """The count in this piece, alone or with those beside it in the same small element."""
        if (count := wordings.stated_count(self.texts[at])) is not None:
            return count
        if not wordings.has_figure(" ".join(self.texts[max(at - 2, 0) : at + 3])):
            return None
        for node in islice(lineage(self.holders[at]), _NEAR):
            span = self.visible.span(node)
            lines = (
                " ".join(self.texts[start:end])
                for start, end in ((at, at + 3), (at, at + 2), (at - 1, at + 1), (at - 2, at + 1))
                if start in span and end - 1 in span
                # In "조회 12 댓글" the figure is another label's.
                if start == at or start == span.start
                if all(self._lies_near(node, each) for each in range(start, end))
            )
            counts = (each for each in map(wordings.stated_count, lines) if each is not None)
            if (count := next(counts, None)) is not None or len(span) > _NEAR:
                return count
        return None

    def _lies_near(self, node: LexborNode, at: int) -> bool:
        """A figure deep in the next element, such as a row's number, is no part of a label."""
        above = islice(lineage(self.holders[at]), _NEAR + 1)
        return any(each.mem_id == node.mem_id for each in above)

    def is_of_other_post(self, label: Label) -> bool:
        """Return whether a label stands in a side box, or in a row that leads to another post."""
        own = self.own_lineage(list(lineage(self.holders[label.index])))
        if any(node.tag in ("aside", "nav") or roles_of(node) & Role.ELSEWHERE for node in own):
            return True
        rows = [node for node in own[: 2 * _NEAR] if node.tag in ("li", "tr", "article", "a")]
        return any(
            "#" not in link.attrs.sget("href")
            and len(link.text(strip=True).encode()) >= _SHORTEST_TITLE
            for row in (*rows, *own[1:_NEAR])
            if len(self.visible.span(row)) <= _LONGEST_ROW
            for link in row.css("a[href]")
        )


def _is_name(node: LexborNode) -> bool:
    is_marked = node.tag == "cite" or roles_of(node) & (Role.AUTHOR | Role.MEMBER)
    return bool(is_marked and node.tag != "label" and node.text(strip=True))
