"""Recognise a list's pager, and choose the link to the next page."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from wcproject.lists.addresses import ListAddress, names_a_page
from wcproject.pages.datelines import date_texts
from wcproject.pages.fields import fields_of
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import place_of

if TYPE_CHECKING:
    from wcproject.lists.items import LinkItem

_ARROWS = r"[\s<>‹›«»◀▶◁▷←→〈〉＜＞⟨⟩⟪⟫❮❯《》≪≫⟵⟶|\[\]().…]*"
_FORWARD_ARROWS = ("›", ">", "▶", "▷", "→", "〉", "＞", "⟩", "❯", "⟶")
_DOUBLE_ARROWS = ("»", ">>", "⟫", "》", "≫")
_UNIT = r"( ?\d* ?(페이지|쪽|목록|결과|[개건]|블[록럭]|pages?|posts|entries|results)| ?\d+)?"
_MOVE = r"( ?으?로)?( ?(이동|가기|보기))?"
_ONWARD = rf"(다음|뒤|next|older){_UNIT}{_MOVE}|下一?[页頁]|次へ|次のページ"
_ELSEWHERE = (
    rf"(맨 ?|제일 ?)?(이전|다음|처음|첫|마지막|끝|앞|뒤|prev(ious)?|first|last|newer)"
    rf"{_UNIT}{_MOVE}"
    r"|上一?[页頁]|[首末尾][页頁]|前へ|前のページ"
)
_NUMBER = re.compile(rf"{_ARROWS}(page ?|페이지 ?)?(\d{{1,6}}) ?(페이지|쪽)?{_MOVE}{_ARROWS}", re.I)
_NEXT = re.compile(rf"\W*({_ONWARD})\W*", re.I)
_TURN = re.compile(rf"{_ARROWS}|\W*({_ONWARD}|{_ELSEWHERE})\W*", re.I)
_MORE = re.compile(
    r"\W*((\S+ ){0,2}\S*더 ?(보기|불러오기)|((load|show|view|see) )?more( \w+)?)[\W\d]*", re.I
)
_MORE_ROWS = re.compile(
    r"\W*((기사|뉴스|(검색 ?)?결과)? ?더 ?보기|((load|show|see) ?)?more( results)?)\W*", re.I
)
_OTHER_POST = re.compile(
    r"\W*((다음|이전) ?(글|기사|게시[물글]|포스트)|(next|prev\w*) (post|article)\b)", re.I
)
_TURN_NAME = re.compile(r"(?<![a-z])(next|prev|first|last)(?![a-z])", re.I)
_NEXT_NAME = re.compile(r"다음|next|(?<![a-z])older|下一|次へ", re.I)
_PAGE_ENDING = re.compile(rb"([/_-](page|p)?[/_-]?\d+|(?<=[a-z])\d+(?=\.html?$))?/?(\.\w+)?$")
_YEAR = re.compile(r"(19|20)\d\d")
_LONGEST_LABEL = 30


def page_number(label: str) -> int | None:
    match = _NUMBER.fullmatch(label) if len(label) < _LONGEST_LABEL else None
    return int(match[2]) if match else None


def says_turn(label: str) -> bool:
    """Return whether the label is next, previous, first, last or an arrow."""
    return 0 < len(label) < _LONGEST_LABEL and _TURN.fullmatch(label) is not None


def says_page(label: str) -> bool:
    """Return whether the label is one of a pager's: a turn or a page number."""
    return says_turn(label) or page_number(label) is not None


def says_more(label: str) -> bool:
    return len(label) < _LONGEST_LABEL and _MORE.fullmatch(label) is not None


def says_more_rows(label: str) -> bool:
    """Return whether the label asks for more of this list, unlike "사진 더보기"."""
    return _MORE_ROWS.fullmatch(label) is not None


def says_other_post(label: str) -> bool:
    """Return whether the label is just "다음 글" or the like, which leads to a post."""
    match = _OTHER_POST.match(label)
    return match is not None and not any(map(str.isalnum, label[match.end() :]))


def is_pager(control: LinkItem) -> bool:
    """Return whether the control leads to another page of a list."""
    label, node = control.label, control.node
    if _is_rel_next(node):
        return not _OTHER_POST.match(label)
    if says_turn(label):
        return not (control.row.tag == "tr" and control.dated)
    if not any(map(str.isalnum, label)):  # An icon.
        return _is_named_next(node) or bool(
            not label and _TURN_NAME.search(node.attrs.sget("class"))
        )
    if page_number(label) is None:
        return _advances_in_other_words(control)
    if _YEAR.fullmatch(label) and _names_a_year(node.attrs.sget("href"), label):
        return False
    # A post's number or its count of comments has the title beside it; a page's has numbers.
    if control.row.tag in ("tr", "li", "article"):
        return not (control.dated or _is_beside_words(control.row_text))
    return len(date_texts(control.row_text)) != 1


def is_more(control: LinkItem) -> bool:
    """Return whether the control adds rows to a list, unlike the "more" of one post."""
    return says_more(control.label) and len(date_texts(control.row_text)) != 1


def pager_links(
    controls: Iterable[tuple[LinkItem, Link]], address: ListAddress
) -> dict[LinkItem, Link]:
    """Return the controls whose links ask for another page of the list at `address`."""
    return {
        each: link
        for each, link in controls
        if (
            is_pager(each)
            or _asks_for_more(each)
            or (says_page(each.label) and address.is_search(link))
        )
        and (_stays_in(link, address) or _is_rel_next(each.node) or _is_named_next(each.node))
        and address.keeps_keyword(link)
    }


def declared_next(page: Page) -> Anchor | None:
    """Return the next page that the head names, as that of a list which grows by scrolling does.

    Some heads name the next entry of the site's menu instead, which is another list.
    """
    node = page.tree.css_first("link[rel=next][href]")
    url = page.resolve(node.attrs.sget("href")) if node else None
    if not (node and url):
        return None
    link, address = Link(url), ListAddress(Link(page.url))
    return Anchor(link, node) if _stays_in(link, address) or names_a_page(link) else None


def next_control(controls: Collection[LinkItem], number: int) -> LinkItem | None:
    """Return which of a pager's `controls` leads on from page `number`.

    The number is preferred, as "다음" often jumps ten pages and "»" to the last.
    """
    unnumbered = [each for each in controls if page_number(each.label) is None]
    buttons = [e for e in unnumbered if says_more(e.label) and not _is_plain_link(e.node)]
    ranked = (
        [each for each in controls if page_number(each.label) == number + 1],
        [each for each in controls if _is_rel_next(each.node)],
        # A "more" button grows this list, while a "more" link often opens another.
        [each for each in reversed(buttons) if not each.in_landmark],
        [each for each in unnumbered if _NEXT.fullmatch(each.label)],
        [each for each in unnumbered if each.label.strip("[] ") in _FORWARD_ARROWS],
        [each for each in unnumbered if _is_named_next(each.node)],
        [each for each in unnumbered if each.label.strip("[] ") in _DOUBLE_ARROWS],
        [each for each in unnumbered if _asks_for_more(each) and each not in buttons],
        sorted(filter(_advances_in_other_words, unnumbered), key=lambda each: each.advance),
    )
    return next((found[0] for found in ranked if found), None)


def last_offered(controls: Collection[LinkItem], number: int) -> int | None:
    """Return the highest page that a pager offers on page `number`, or None without a pager."""
    numbers, last = {page_number(each.label) for each in controls}, number
    while last + 1 in numbers:  # Only an unbroken run: 20, 50 and 100 are page sizes.
        last += 1
    return max(last, number + bool(next_control(controls, number))) if controls else None


def counts_from_zero(links: Mapping[LinkItem, Link], address: ListAddress) -> bool | None:
    """Return whether the site counts pages from 0, as the pager of a request for "1" may show."""
    ones = [name for name in address.varying if address.fields.get(name) == "1"]

    def asks_for(number: int, value: str) -> bool:
        labelled = (link for each, link in links.items() if page_number(each.label) == number)
        return any(dict(fields_of(link)).get(name) == value for link in labelled for name in ones)

    if asks_for(1, "0"):
        return True
    return False if asks_for(2, "2") else None


def _advances_in_other_words(control: LinkItem) -> bool:
    """Return whether a short label in any language leads to a later page of the same address."""
    label = control.label
    if not control.advance or len(label) >= _LONGEST_LABEL or label.count(" ") > 2:
        return False
    return not (says_turn(label) or says_more(label) or _OTHER_POST.match(label) or control.dated)


def _names_a_year(href: str, year: str) -> bool:
    """Whether the address is that of a year's archive, and not of a page with that number."""
    pattern = rf"((?<!page)(?<!/p)/|^|[?&](y|year|m)=){year}(/(index\.html)?)?$"
    return re.search(pattern, href, re.IGNORECASE) is not None


def _stays_in(link: Link, address: ListAddress) -> bool:
    folder = _PAGE_ENDING.sub(b"", address.place, count=1)
    return place_of(link.url).startswith(folder) or _is_long_form(link, address)


def _is_long_form(link: Link, address: ListAddress) -> bool:
    """Whether a field names the list that `address` has in its path: `/index.php?mid=news`."""
    name = address.place.rstrip(b"/").rpartition(b"/")[2].decode("latin-1")
    return bool(name) and any(value == name for _, value in fields_of(link))


def _asks_for_more(control: LinkItem) -> bool:
    label = control.label
    return says_more_rows(label) if label else "more" in control.node.attrs.sget("class").lower()


def _is_rel_next(node: LexborNode) -> bool:
    return "next" in node.attrs.sget("rel").lower().split()


def _is_named_next(node: LexborNode) -> bool:
    return any(_NEXT_NAME.search(node.attrs.sget(n)) for n in ("class", "aria-label", "title"))


def _is_plain_link(node: LexborNode) -> bool:
    href = node.attrs.sget("href").lower()
    return bool(href) and not href.startswith(("#", "javascript")) and "onclick" not in node.attrs


def _is_beside_words(row_text: str) -> bool:
    words = (word for word in row_text.split() if any(map(str.isalpha, word)))
    return not all(map(says_page, words)) and len(re.findall(r"\b\d+\b", row_text)) < 3
