"""Tell a page's main list from a side box, by the markup and the heading around it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, takewhile

from selectolax.lexbor import LexborNode

from wcproject.lists import pager
from wcproject.lists.counts import says_none
from wcproject.lists.rows import Row, RowGroup
from wcproject.pages.dom import lineage
from wcproject.pages.landmarks import ADVERT_NAME, TAGS, descriptive_names, likely_landmark
from wcproject.pages.query import fold

_RESULT_NAME = re.compile(r"result|search|srch|(?<![a-z])(sch|serp|hits?|rst)(?![a-z])")
_CONTROL_NAME = re.compile(r"form|option|filter|input|sort|keyword|[-_]bar")
_MOST_READ = r"많이\s*(본|읽|찾|보)|most[\s-](read|viewed|popular|shared|commented)"
_SIDE_BOX_HEADING = re.compile(
    rf"{_MOST_READ}|(인기|추천|랭킹)(?!도?\s*순)|순위|베스트|실시간|주요\s*(뉴스|기사)|화제|핫\s*이슈|오늘의"
    r"|이\s*시각|댓글\s*많은|스폰서|파워링크|연관\s*(기사|뉴스)|함께\s*(본|읽|보)|놓치|편집[자장국]"
    r"|최[신근]\s*(뉴스|기사|글|댓글)|이런\s*(기사|글)|공지\s*사항|popular|trending|recommend|related"
    r"|sponsored|top\s(stories|\d+)|editor.?s.?\s(pick|choice)|you\s(may|might)|\b(best|hot)\b"
    r"|(latest|recent)\s(news|posts|comments|stories|articles)|热门|排行|推荐|ランキング"
)
_NO_HEADING = re.compile(r"검색어|키워드|searches|keywords|정렬|sort|정확도")
_RESULT_HEADING = re.compile(r"검색\s*결과|\d\s*건|results?\b|搜索结果|検索結果")
_PAID_BADGES = frozenset(("광고", "[광고]", "ad", "sponsored", "advertisement", "스폰서"))
_HEADING_LENGTH = 80
_SECTION_LENGTH = 30
_HEADING_HEIGHT = 4


def inside_main(node: LexborNode | None) -> Iterator[LexborNode]:
    """Yield `node` and the elements around it, short of the page's main element."""
    return takewhile(lambda each: "main" not in (each.tag, each.attrs.sget("role")), lineage(node))


def _mark(node: LexborNode) -> int:
    """Return 1 for an element that is named as the results' place, -1 for a landmark, else 0."""
    names = descriptive_names(node)
    # Blogs put side boxes in widgets, but page builders put a post's own text there too.
    if likely_landmark(node) or "widget" in names:
        return 0 if node.tag not in TAGS and node.css_first("main, h1, [role=main]") else -1
    return 1 if _RESULT_NAME.search(names) and not _CONTROL_NAME.search(names) else 0


def placement_of(group: RowGroup, words: Sequence[str], wrappers: Collection[int]) -> int:
    """1 for a place marked as the results', -1 for another's, 0 if unmarked.

    `words` are the keyword's. `wrappers` hold the whole page, so their names tell nothing.
    """
    if is_headed_otherwise(group, words):
        return -1
    heading = fold(heading_of(group.rows[0].node))
    placement = int(bool(_RESULT_HEADING.search(heading)) and not says_none(heading))
    plainest = max((group.rows[0].node, group.rows[-1].node), key=_mark)
    for node in inside_main(plainest):
        mark = 0 if node.mem_id in wrappers else _mark(node)
        if mark < 0 and (not placement or node.tag in TAGS):
            return -1
        placement = placement or int(mark > 0)
    return placement


def is_headed_otherwise(group: RowGroup, words: Sequence[str]) -> bool:
    """Whether the list's heading is "most read" or the like, the keyword apart."""
    heading = fold(heading_of(group.rows[0].node))
    if re.search(_MOST_READ, heading):
        return True
    for word in words:
        heading = heading.replace(word, " ")
    counts = _RESULT_HEADING.search(heading) and not says_none(heading)
    return bool(_SIDE_BOX_HEADING.search(heading)) and not (counts or _NO_HEADING.search(heading))


def is_advert(row: Row, words: Sequence[str]) -> bool:
    """Whether a row is an advertisement. A badge that is one of `words` is none."""
    names = descriptive_names(row.node)
    if ADVERT_NAME.search(names) or "sponsored" in row.main.node.attrs.sget("rel"):
        return True
    badges = _PAID_BADGES.difference(words)
    return any(badge.text().strip().lower() in badges for badge in row.node.css("span, em, i"))


def heading_of(row: LexborNode) -> str:
    """The short text that stands before a list, if nothing else comes between."""
    for level, start in enumerate(lineage(row)):
        if level >= _HEADING_HEIGHT or start.tag == "main":
            break
        node = start.prev
        while node is not None:
            text = "" if node.tag in ("script", "style", "-comment") else node.text().strip()
            if text and not _names_columns(node):
                fits = len(text := " ".join(text.split())) <= _HEADING_LENGTH
                return text if fits and not (node.is_element_node and _is_box(node)) else ""
            if not text and node.tag in ("ul", "ol"):
                return ""  # What stands before an empty list is that list's heading.
            node = node.prev
    return ""


def _names_columns(node: LexborNode) -> bool:
    return node.tag in ("thead", "tr") and len(node.css("th")) > 1


def sections_of(group: RowGroup) -> list[RowGroup]:
    """A list, cut where a heading between two rows says that another kind of list begins."""
    sections = [group.rows[:1]]
    for before, row in pairwise(group.rows):
        node = row.node.prev
        while node is not None and node.mem_id != before.node.mem_id:
            if _opens_a_list(node):
                before.tail = ()
                sections.append([])
                break
            node = node.prev
        sections[-1].append(row)
    return [RowGroup(rows) for rows in sections]


def _opens_a_list(node: LexborNode) -> bool:
    if not node.is_element_node or len(text := fold(node.text().strip())) > _SECTION_LENGTH:
        return False
    if re.fullmatch(r"h[1-6]", node.tag or ""):
        return bool(_SIDE_BOX_HEADING.search(text) or _RESULT_HEADING.search(text))
    return bool(re.search(rf"{_MOST_READ}|검색\s*결과|^총\s*[\d,]+\s*건", text))


def _is_box(node: LexborNode) -> bool:
    """Whether an element has content of its own, so that its heading is not the next list's."""
    if node.tag in TAGS - {"header"} or node.css_first("ul, ol, select, input"):
        return True
    return any(
        any(map(str.isalnum, label := " ".join(link.text().split())))
        and not (pager.says_page(label) or pager.says_more_rows(label))
        and not (link.parent and link.parent.tag in ("h2", "h3", "h4"))
        for link in node.css("a")
    )
