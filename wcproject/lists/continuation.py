"""Find the link by which a search goes on into older posts.

Large boards search only some thousand posts at a time. Each such block has pages and a total of
its own, and may have no hits at all, while the next has many.
"""

import re
from collections.abc import Iterable

from wcproject.lists import pager
from wcproject.lists.addresses import ListAddress
from wcproject.pages.fields import fields_of
from wcproject.pages.links import Anchor
from wcproject.pages.urls import place_of

_LABEL = re.compile(
    r"\W*((다음|계속|이어서?|추가|더) ?(검색|찾기|찾아 ?보기)(하기| ?결과)?"
    r"|검색 ?(계속|이어)(하기|가기)"
    r"|(이전|지난|과거|오래된) ?(글|게시[물글]|기간)(에서|도)? ?(계속 |더 )?검색(하기)?"
    r"|(continue|next|extend)( the)? search(ing)?|keep searching"
    r"|search (further|more|older|earlier)( \w+)?|继续搜索|続きを検索|次を検索)\W*",
    re.IGNORECASE,
)
_NEXT_NAME = re.compile(r"next|continu|older", re.IGNORECASE)
_PAGE_FIELD = re.compile(r"p|pg|\w*page_?(no|num|index)?", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+")


def says_continue(label: str) -> bool:
    return _LABEL.fullmatch(label) is not None


def continuation(anchors: Iterable[Anchor], address: ListAddress) -> Anchor | None:
    """Return the link to the next block of the search at `address`, if the page has one."""
    return next((each for each in anchors if _continues(each, address)), None)


def _continues(anchor: Anchor, address: ListAddress) -> bool:
    link, attrs = anchor.link, anchor.node.attrs
    if place_of(link.url) != address.place or link.key == address.link.key:
        return False
    if says_continue(anchor.label):
        return address.keeps_keyword(link)
    names = f"{attrs.sget('class')} {attrs.sget('rel')}"
    if not _NEXT_NAME.search(names) or not anchor.label or pager.says_page(anchor.label):
        return False
    # In other words it still leads onward and yet to page 1, with a new number for the block.
    fields = fields_of(link)
    pages = [value for name, value in fields if _PAGE_FIELD.fullmatch(name)]
    is_other_block = any(
        _NUMBER.fullmatch(value) and address.fields.get(name) != value
        for name, value in fields
        if not _PAGE_FIELD.fullmatch(name)
    )
    return pages == ["1"] and is_other_block and address.keeps_keyword(link)
