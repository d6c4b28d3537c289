"""Find the counts of views and likes, and the category, that a post shows with its credits."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import VisibleText, branch, lineage, text_of
from wcproject.pages.landmarks import (
    Landmark,
    descriptive_names,
    in_same_post,
    in_teaser,
    landmark_of,
    likely_landmark,
)
from wcproject.pages.metadata.headline import HEADS_COMMENTS, Headline, is_credit
from wcproject.pages.numbers import COUNT, parse_count

_LABEL = (
    r"(?:(?P<views>조회 ?수?|읽음|열람 ?수|(?:浏览|阅读|点击)(?:量|数|次数)?|閲覧数"
    r"|(?i:(?:page |post )?views?|hits?|reads|aufrufe|zugriffe|vues|visitas|vistas))"
    r"|(?P<likes>(?:추천|공감|좋아요)(?: ?수|하기)?|点赞|いいね"
    r"|(?i:likes?|upvotes?|gefällt mir|j['’]aime|me gusta)))"
)
_ALONE = re.compile(rf"\W{{0,3}}{_LABEL}\W{{0,3}}")
_STARTS = r"(?:^|(?<=[\d|·•/,()\[\]])|(?<=[\d|·•/,)\]회건] )|(?<=\w )(?=조회))"
_ENDS = r"[)\]]?(?=$| ?[|·•/]|, | (?:댓글|비?추천|조회|공감|좋아요|[작등]\w일|\d|[A-Z]\w+:))"
_LABEL_FIRST = re.compile(rf"{_STARTS}{_LABEL} ?[:：(\[]? ?(?P<count>{COUNT}){_ENDS}")
_COUNT_FIRST = re.compile(rf"(?:^|(?<=[|·•/,] )|(?<=[|·•]))(?P<count>{COUNT}) {_LABEL}{_ENDS}")
_DIGIT = re.compile(r"\d")
_NAMED = re.compile(
    r"(?<![a-z])(?:(?P<views>views|hits?|eye|(?:view|read)[-_]?(?:count|cnt|num)\w*)"
    r"|(?P<likes>likes?|like[-_]?(?:count|cnt)|thumbs?[-_](?:o-)?up))(?![a-z])"
)
_OTHER_COUNT = re.compile(r"dis-?like|down|comment|repl|share|facebook|fb|views-(?:field|row)")
_CATEGORY_LABEL = re.compile(
    r"(?:분류|카테고리|말머리|구분|分类|(?:posted|published|filed) (?:in|under)"
    r"|(?:veröffentlicht|abgelegt) (?:in|unter)"
    r"|(?:categor(?:y|ies|[ií]as?)|kategorien?|catégories?|rubrik|rubrique|ressort)(?! \w))"
    r"(?: ?[:：] ?(.*))?",
    re.IGNORECASE,
)
_CATEGORY_NAME = re.compile(r"(?<![a-z])(?:cate?|cats|categor(?:y|ies))(?![a-z])")
_NO_CATEGORY = re.compile(
    r"[\W\d]*|.*(?:목록|전체|\d ?개|더 ?보기|[:：]).*|all|more|in|and|und", re.I
)
_HEADINGS = ("th", "h1", "h2", "h3", "h4")
_BEFORE, _AFTER, _BELOW = 4, 20, 14
"""Distances from the headline or the body, in pieces of text."""
_LONGEST_LINE, _LONGEST_CATEGORY, _MOST_CATEGORIES = 100, 40, 6


class Fact(NamedTuple):
    name: str
    """`views`, `likes` or `category`."""
    value: int | str
    element: LexborNode
    """What holds both the value and its label."""


def shown_facts(visible: VisibleText, headline: Headline) -> dict[str, Fact]:
    """The facts beside the headline or just below the body, but not those of other posts."""
    found: dict[str, Fact] = {}
    for fact in _facts(visible, _near(visible, headline)):
        is_new = fact.name not in found and fact.value != headline.text
        if is_new and _is_own(fact.element, headline.element):
            found[fact.name] = fact
    return found


def facts_in(boxes: Iterable[LexborNode]) -> dict[str, Fact]:
    """The facts in elements that are known to hold a post's own."""
    found: dict[str, Fact] = {}
    for box in boxes:
        visible = VisibleText(box)
        for fact in _facts(visible, range(min(len(visible.texts), _AFTER))):
            found.setdefault(fact.name, fact)
    return found


def _near(visible: VisibleText, headline: Headline) -> Iterator[int]:
    texts, span, body = visible.texts, headline.span, visible.body or range(0)
    for at in range(span.stop, min(len(texts), span.stop + _AFTER)):
        if at in body and span.start not in body and not _is_by_credit(visible, at):
            break
        if len(texts[at]) > 2 * _LONGEST_LINE or _heads_comments(visible, at):
            break
        if span.start not in body or _is_by_credit(visible, at):
            yield at
    yield from range(span.start - 1, max(0, span.start - _BEFORE) - 1, -1)
    if len(span) > 1:
        yield span.start  # A category may share the heading.
    for at in range(body.stop, min(len(texts), body.stop + _BELOW)) if body else ():
        if _heads_comments(visible, at):
            break
        yield at


def _is_by_credit(visible: VisibleText, at: int) -> bool:
    """Whether a date or a label stands near a piece, on the same side of the body's start."""
    first = visible.body.start if visible.body and at in visible.body else 0
    return any(map(is_credit, visible.texts[max(first, at - 4) : at + 3]))


def _heads_comments(visible: VisibleText, at: int) -> bool:
    is_heading = visible.holders[at].tag in ("h2", "h3", "h4")
    return is_heading and HEADS_COMMENTS.fullmatch(visible.texts[at]) is not None


def _is_own(element: LexborNode, headline: LexborNode) -> bool:
    own = branch(element, headline)
    for depth, node in enumerate(own):
        kind = likely_landmark(node)
        if kind is Landmark.FOOTER and in_same_post(own[-1]):
            continue
        # A post's own buttons are named `recommend` or `side`, as boxes of other posts are.
        is_small = len(node.text(strip=True)) < _LONGEST_LINE and not landmark_of(node)
        is_doubted = kind is Landmark.SIDE_BOX or (depth == 0 and kind is Landmark.COMMENTS)
        if kind not in (None, Landmark.HEADER) and not (is_doubted and is_small):
            return False
    return not in_teaser(own[1:])


def _facts(visible: VisibleText, pieces: Iterable[int]) -> Iterator[Fact]:
    for at in pieces:
        text, holder = visible.texts[at], visible.holders[at]
        if len(text) > _LONGEST_LINE:
            continue
        if label := _ALONE.fullmatch(text):
            other = _value_of(visible, at)
            if other is not None and (count := _count_at(visible, other)) is not None:
                yield Fact(_kind(label), count, _around(holder, visible.holders[other]))
        elif (count := parse_count(text)) is not None:
            yield from _named_count(holder, count)
        elif _DIGIT.search(text) and (
            matches := [*_COUNT_FIRST.finditer(text)] or [*_LABEL_FIRST.finditer(text)]
        ):
            for match in matches:
                yield Fact(_kind(match), parse_count(match["count"]) or 0, holder)
        else:
            yield from _category(visible, at)


def _kind(match: re.Match[str]) -> str:
    return "views" if match["views"] else "likes"


def _count_at(visible: VisibleText, at: int) -> int | None:
    return parse_count(visible.texts[at].strip(":：| ")) if 0 <= at < len(visible.texts) else None


def _around(one: LexborNode, other: LexborNode) -> LexborNode:
    own = branch(one, other)
    return (own[-1].parent or one) if own else one


def _value_of(visible: VisibleText, label: int) -> int | None:
    """The piece that a label names: the cell under it, or the nearer of its two neighbours."""
    holders = visible.holders
    holder, row = holders[label], holders[label].parent
    if holder.tag == "th" and row and not row.css_first("td") and len(row.css("th")) > 1:
        return _cell_under(visible, holder, row)
    after = label + 1 + (visible.texts[label + 1 : label + 2] == [":"])
    if after >= len(holders):
        return label - 1 if label else None
    if _count_at(visible, label - 1) is None:
        return after
    back, on = (len(branch(holder, holders[at])) for at in (label - 1, after))
    if back != on:
        return label - 1 if back < on else after
    # In a flat row, "조회 5 추천 2" has its labels first, and "5 views 2 likes" has them last.
    text = visible.texts[label]
    return label - 1 if text.isascii() and ":" not in text and after == label + 1 else after


def _cell_under(visible: VisibleText, heading: LexborNode, row: LexborNode) -> int | None:
    table = next((node for node in lineage(row) if node.tag == "table"), row)
    headings, rows = [cell.mem_id for cell in row.iter()], table.css("tr")
    cells = [list(each.iter()) for each in rows if len(each.css("td")) == len(headings)]
    if len(cells) != 1 or len(cells[0]) != len(headings):
        return None  # A list of posts.
    span = visible.span(cells[0][headings.index(heading.mem_id)])
    return span.start if span else None


def _named_count(holder: LexborNode, count: int) -> Iterator[Fact]:
    """A bare number's meaning, from its element's name or the icon before it."""
    icon = holder.prev
    if icon is not None and icon.is_empty_text_node:
        icon = icon.prev
    parent = holder.parent or holder
    is_alone = parse_count(parent.text(strip=True)) == count
    for node in (holder, next(holder.iter(), None), icon, parent if is_alone else None):
        if node is None or not node.is_element_node:
            continue
        if node is not holder and node is not parent and node.text(strip=True):
            continue
        names = descriptive_names(node)
        if _OTHER_COUNT.search(names):
            return
        if match := _NAMED.search(names) or _ALONE.fullmatch(node.attrs.sget("alt")):
            yield Fact(_kind(match), count, parent if node is icon or node is parent else holder)
            return


def _category(visible: VisibleText, at: int) -> Iterator[Fact]:
    text, holder = visible.texts[at], visible.holders[at]
    box = holder
    if label := _CATEGORY_LABEL.fullmatch(text):
        other = None if label[1] else _value_of(visible, at)
        if other is not None and other > at:
            text, holder = visible.texts[other], visible.holders[other]
            box = _around(box, holder)
            # "구분" also heads a column of many a table in the text.
            is_far = len(branch(visible.holders[at], holder)) > 2 or holder.tag in _HEADINGS
            if is_far or (box.tag == "tr" and not _is_by_credit(visible, at)):
                return
        else:
            text = label[1] or ""
    elif len(text) > _LONGEST_CATEGORY or not _is_category(holder):
        return
    names = [text]
    if holder.tag == "a" and holder.parent and _is_category(holder):
        links = [each for each in holder.parent.iter() if each.tag == "a" and _is_category(each)]
        names = list(map(text_of, links))
        box = holder.parent if box is holder else box
    names = [name.strip("[]' ") for name in names if not _NO_CATEGORY.fullmatch(name)]
    if 0 < len(names) <= _MOST_CATEGORIES and max(map(len, names)) <= _LONGEST_CATEGORY:
        yield Fact("category", ", ".join(dict.fromkeys(names)), box)


def _is_category(holder: LexborNode) -> bool:
    if holder.tag == "a":
        link = holder.attrs
        if "category" in link.sget("rel") or "/category/" in link.sget("href"):
            return True
    depth = 2 if holder.tag == "a" else 1
    return any(_names_category(node.attrs.sget("class")) for node in islice(lineage(holder), depth))


@lru_cache(maxsize=4096)
def _names_category(names: str) -> bool:
    # A post's wrapper is classed with its own category, as in `category-news`.
    return bool(_CATEGORY_NAME.search(re.sub(r"(?<!\S)category-(?!name|label|link)\S+", "", names)))
