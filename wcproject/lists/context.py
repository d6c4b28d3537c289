"""What the markup and the words around a list say that it is: the results, or something else."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from selectolax.lexbor import LexborNode

from wcproject.lists.pager import says_none
from wcproject.lists.row_links import PAGER_LABEL, bare
from wcproject.lists.rows import Row, RowGroup, lineage
from wcproject.pages.keywords import fold

_FURNITURE_TAGS = frozenset(("nav", "aside", "footer", "header"))
_FURNITURE_ROLES = frozenset(("navigation", "complementary", "contentinfo", "banner"))
_PAID_NAME = re.compile(r"banner|advert|sponsor|promo|(?<![a-z])ads?(?![a-z])")
_PINNED_NAME = re.compile(r"notice|pinned|sticky")
_FURNITURE_NAME = re.compile(
    rf"{_PAID_NAME.pattern}|popular|rank|most[-_]?(read|view)|trend|recommend|relat|sidebar|widget"
    r"|footer|breadcrumb|paginat|paging|pager|suggest|navbar|editors?[-_]?pick|(?<![a-z])(best|hot"
    r"|most|side|aside|[slgr]nb|nav|menu|foot|header|top\d+|latest|recent|pop|reco)(?![a-z])"
)
_STATE_NAME = re.compile(
    r"(?<!\S)(has|no|is|tag|category|post|type|sort|order|layout)[-_]\S+|\S*(?<![a-z])with[-_]\S+"
    r"|\S*content[-_]sidebar\S*"
)
_RESULT_NAME = re.compile(r"result|search|srch|(?<![a-z])(sch|serp|hits?|rst)(?![a-z])")
_CONTROL_NAME = re.compile(r"form|option|filter|input|sort|keyword|[-_]bar")
_MOST_READ = r"많이\s*(본|읽|찾|보)|most[\s-](read|viewed|popular|shared|commented)"
_FURNITURE_HEADING = re.compile(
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


def _names(node: LexborNode) -> str:
    names = f"{node.attrs.sget('class')} {node.attrs.sget('id')}"
    return _STATE_NAME.sub("", re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower())


def _mark(node: LexborNode) -> int:
    if node.tag in _FURNITURE_TAGS or node.attrs.sget("role") in _FURNITURE_ROLES:
        return -1
    names = _names(node)
    if _FURNITURE_NAME.search(names):
        return 0 if node.css_first("main, h1, [role=main]") else -1
    return 1 if _RESULT_NAME.search(names) and not _CONTROL_NAME.search(names) else 0


def standing_of(block: RowGroup, words: Sequence[str], wrappers: Collection[int]) -> int:
    """1 for a place marked as the results', -1 for another's, 0 if unmarked.

    `words` are the keyword's. `wrappers` hold the whole page, so their names tell nothing.
    """
    if is_headed_otherwise(block, words):
        return -1
    heading = fold(_heading(block.rows[0].node))
    standing = int(bool(_RESULT_HEADING.search(heading)) and not says_none(heading))
    plainest = max((block.rows[0].node, block.rows[-1].node), key=_mark)
    for node in lineage(plainest):
        if node.tag in ("body", "main") or node.attrs.sget("role") == "main":
            break
        mark = 0 if node.mem_id in wrappers else _mark(node)
        if mark < 0 and (not standing or node.tag in _FURNITURE_TAGS):
            return -1
        standing = standing or int(mark > 0)
    return standing


def is_headed_otherwise(block: RowGroup, words: Sequence[str]) -> bool:
    """Whether the list's heading is "most read" or the like, the keyword apart."""
    heading = fold(_heading(block.rows[0].node))
    if re.search(_MOST_READ, heading):
        return True
    for word in words:
        heading = heading.replace(word, " ")
    counts = _RESULT_HEADING.search(heading) and not says_none(heading)
    return bool(_FURNITURE_HEADING.search(heading)) and not (counts or _NO_HEADING.search(heading))


def is_planted(row: Row, words: Sequence[str]) -> bool:
    """Whether a row is an advertisement, or a notice pinned above any keyword's results."""
    names = _names(row.node)
    if _PAID_NAME.search(names) or "sponsored" in row.main.node.attrs.sget("rel"):
        return True
    if words and _PINNED_NAME.search(names) and not any(word in fold(row.text) for word in words):
        return True
    badges = _PAID_BADGES.difference(words)
    return any(badge.text().strip().lower() in badges for badge in row.node.css("span, em, i"))


def _heading(row: LexborNode) -> str:
    """The short text that stands before a list, if nothing else comes between."""
    for level, start in enumerate(lineage(row)):
        if level >= _HEADING_HEIGHT or start.tag in ("body", "main"):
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


def sections_of(block: RowGroup) -> list[RowGroup]:
    """A list, cut where a heading between two rows says that another kind of list begins."""
    sections = [block.rows[:1]]
    for before, row in pairwise(block.rows):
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
        return bool(_FURNITURE_HEADING.search(text) or _RESULT_HEADING.search(text))
    return bool(re.search(rf"{_MOST_READ}|검색\s*결과|^총\s*[\d,]+\s*건", text))


def _is_box(node: LexborNode) -> bool:
    """Whether an element has content of its own, so that its heading is not the next list's."""
    if node.tag in ("aside", "nav", "footer") or node.css_first("ul, ol, select, input"):
        return True
    return any(
        not PAGER_LABEL.fullmatch(bare(link.text()) or "more")
        and not (link.parent and link.parent.tag in ("h2", "h3", "h4"))
        for link in node.css("a")
    )
