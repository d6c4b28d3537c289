"""What a result page says around its results: how many there are, and where the next page is."""

import re
from collections.abc import Collection, Sequence

from selectolax.lexbor import LexborNode

from wcproject.lists.addresses import ListAddress
from wcproject.lists.row_links import PAGER_LABEL, bare
from wcproject.pages.fields import fields_of
from wcproject.pages.links import Anchor, Link
from wcproject.pages.urls import place_of

_UNSAID = frozenset(
    ("script", "style", "template", "noscript", "select", "a", "aside", "footer", "svg", "-comment")
)
_HIDDEN = re.compile(r"display\s*:\s*none")
_NUMBER = r"(\d{1,3}(?:,\d{3})+|\d{1,9})"
_TOTAL = re.compile(
    rf"(?:검색\s*결과|총|전체|결과|total)[^\d.。]{{0,8}}?{_NUMBER}\s*(?:건|개(?!월|\s*(?:페이지|매체|언론)))"
    rf"|(?<![\d,.]){_NUMBER}\s*(?:건|개)(?:의|이|가)?\s*(?:검색|결과|기사가|게시[물글]이)"
    rf"|(?<![\d,.~–-])(?<![~–-] ){_NUMBER}\s+(?:search\s+)?"
    r"(?:results?|hits|matches)\b(?!\s*(?:per|/))"
    rf"|\d\s*(?:[-–~]|to)\s*\d[\d,]*\s*(?:of(?:\s+about)?|/)\s*{_NUMBER}"
    rf"|{_NUMBER}\s*[개건]\s*중",
    re.IGNORECASE,
)
_NONE = re.compile(
    r"(결과|기사|뉴스|게시[물글]|(?<!댓)글|자료|문서|내용|데이터|항목|정보|목록|것)[이가은는을를]?\s*(하나도\s*)?"
    r"(없[습어음다네]|존재하지\s*않|찾을\s*수\s*없|찾지\s*못)|검색되지\s*않|찾을\s*수\s*없음"
    r"|\bno\s+(\w+\s+){0,2}(results?|matches|hits|posts|articles|items|records|documents)\b"
    r"|nothing\s+(was\s+)?(found|matche[sd])|did\s*n.t\s+(match|find|return)"
    r"|(couldn.t|could\s+not)\s+find\s+any|没有找到|未找到|暂无|見つかりません",
    re.IGNORECASE,
)
_BUSY = re.compile(
    r"잠시\s*(후|뒤)|요청이\s*(너무\s*)?많|과도한|비정상적|일시적으로|(서비스|시스템|서버)\s*점검|점검\s*중|오류가\s*발생|일시적인"
    r"|too\s+many\s+requests|rate.?limit|try\s+again\s+later|temporarily\s+unavailable|maintenance"
    r"|an\s+error\s+(has\s+)?occurred",
    re.IGNORECASE,
)
_NEXT = re.compile(r"다음|더보기|next|older|more|下一|次へ", re.IGNORECASE)
_ARROWS = ("›", ">", "▶", "→", "〉", "＞", "»", ">>")


def surrounding_text(root: LexborNode, skipped: Collection[int]) -> str:
    """The page's visible words outside its links, its margins and the `skipped` elements."""
    parts, stack = [], [root]
    while stack:
        node = stack.pop()
        if node.is_text_node:
            parts.append(node.text_content or "")
        elif node.tag not in _UNSAID and node.mem_id not in skipped and node.is_element_node:
            attrs = node.attrs
            if "hidden" not in attrs and not _HIDDEN.search(attrs.sget("style")):
                stack.extend(reversed(list(node.iter(include_text=True))))
    return " ".join(" ".join(parts).split())


def stated_total(text: str) -> int | None:
    """The number of hits that `text` claims. Of several, the least is the safest to act on."""
    claims = (next(filter(None, groups)) for groups in _TOTAL.findall(text))
    return min((int(claim.replace(",", "")) for claim in claims), default=None)


def says_none(text: str) -> bool:
    return _NONE.search(text) is not None


def says_busy(text: str) -> bool:
    return _BUSY.search(text) is not None


def pager(anchors: Sequence[Anchor], query: ListAddress) -> list[Anchor]:
    """The links to other pages of this list."""
    folder = re.sub(rb"([/_-](page|p)?[/_-]?\d+)?/?(\.\w+)?$", b"", query.place, count=1)
    return [
        anchor
        for anchor in anchors
        if (not (words := bare(label := anchor.label)) or PAGER_LABEL.fullmatch(words))
        and (label or _NEXT.search(_hints(anchor)))
        and (place_of(anchor.link.url).startswith(folder) or "next" in _hints(anchor))
        and _keeps_keyword(anchor.link, query)
    ]


def _hints(anchor: Anchor) -> str:
    attrs = anchor.node.attrs
    return " ".join(attrs.sget(name) for name in ("rel", "class", "aria-label", "title")).lower()


def _keeps_keyword(link: Link, query: ListAddress) -> bool:
    fields = dict(fields_of(link))
    return all(fields.get(name) in (None, *query.spellings) for name in query.keyword_fields)


def _number(anchor: Anchor) -> int | None:
    digits = re.fullmatch(r"(?:page)?(\d+)(?:페이지|쪽)?", bare(anchor.label), re.IGNORECASE)
    return int(digits[1]) if digits else None


def last_offered(links: Sequence[Anchor], number: int) -> int | None:
    """The highest page that a pager offers on page `number`, or None if there is no pager."""
    numbers, last = set(map(_number, links)), number
    while last + 1 in numbers:  # Only an unbroken run: 20, 50 and 100 are page sizes.
        last += 1
    return max(last, number + bool(_onward(links))) if links else None


def next_page(links: Sequence[Anchor], number: int) -> Link | None:
    """By its number where possible: "다음" often jumps ten pages."""
    numbered = (anchor.link for anchor in links if _number(anchor) == number + 1)
    return next(numbered, None) or _onward(links)


def _onward(links: Sequence[Anchor]) -> Link | None:
    ranked = (
        [a for a in links if "next" in a.node.attrs.sget("rel")],
        [a for a in links if re.search("다음|next|older|下一|次へ", a.label, re.IGNORECASE)],
        *([a for a in links if a.label == arrow] for arrow in _ARROWS),
        [a for a in links if _number(a) is None and _NEXT.search(f"{bare(a.label)} {_hints(a)}")],
    )
    return next((found[0].link for found in ranked if found), None)


def counts_from_zero(links: Sequence[Anchor], query: ListAddress) -> bool:
    """Whether the link to page N sets a field to N - 1, where this request set it to 1."""
    ones = [name for name in query.varying if query.fields.get(name) == "1"]
    return any(
        dict(fields_of(anchor.link)).get(name) == "0"
        for anchor in links
        if _number(anchor) == 1
        for name in ones
    )
