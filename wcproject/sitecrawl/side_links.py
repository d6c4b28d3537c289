"""Tell the links that lead to no further post: feeds, members, a page's tools, a thread's parts."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from wcproject.lists.items import LinkItem
from wcproject.pages.links import Link
from wcproject.pages.members import is_member_link
from wcproject.pages.page import Page

_FEED_LABEL = re.compile(r"\b(rss|atom|feed)\b|피드", re.IGNORECASE)
_FEED_ADDRESS = re.compile(r"(?<![a-z])(rss2?|atom|feeds?)(?![a-z])", re.IGNORECASE)
_SEARCH_LABEL = re.compile(r"(advanced |상세 ?|통합 ?)?(search|검색)", re.IGNORECASE)
_PICTURE_FIELD = re.compile(r"[?&]\w+=[^&]*\.(jpe?g|png|gif|webp|svg)(&|$)", re.IGNORECASE)
_MEMBERS_PAGE = re.compile(
    r"/(member_?list|who-?is-?online|viewonline|(reset|forgot|lost)[-_]password|password[-_]reset"
    r"|(auth|accounts?|user)/(resend[-_])?activat(e|ion))(\.php)?/?(\?|$)",
    re.IGNORECASE,
)
_SOURCE_LABEL = re.compile(r"^((show|view|page) )*(source|소스|원[문본])( ?보기)?$", re.IGNORECASE)
_SOURCE_FILE = re.compile(r"\.(md|rst|adoc|ipynb)$")
_ACTION = re.compile(r"[?&;](do|act|action)=", re.IGNORECASE)
_SITE_MAP = re.compile(r"사이트 ?맵|site ?map|index|all pages|모든 문서|색인", re.IGNORECASE)
_OF_A_THREAD = re.compile(r"(thread|topic)\w*\.\w+\?(.*&)?(t|tid|topic|thread)=\d")
_TO_A_MESSAGE = re.compile(
    r"&((p|pid|post)=\d+|(action|view|goto|mode)=(lastpost|newpost|unread|threaded|linear))(?=&|$)"
)
_LONGEST_FEED_LABEL = 16
_MOST_DIGITS = 18
_MESSAGE_NAME = re.compile(r"[a-z_-]{0,12}(\d{1,18})", re.ASCII | re.IGNORECASE)


def is_side_link(item: LinkItem, link: Link) -> bool:
    """Return whether the link opens a feed, a member, a picture or a tool such as a history."""
    if is_member_link(item.node) or re.search("rss|atom", item.node.attrs.sget("type")):
        return True
    if len(item.label) <= _LONGEST_FEED_LABEL and _FEED_LABEL.search(item.label):
        return _FEED_ADDRESS.search(link.url.split("/", 3)[-1]) is not None
    if _SEARCH_LABEL.fullmatch(item.label) and "search" in link.url.split("/", 3)[-1].lower():
        return item.in_landmark
    if _MEMBERS_PAGE.search(link.url) and not item.dated:
        return True
    if _SOURCE_LABEL.search(item.label) and _SOURCE_FILE.search(link.url):
        return True
    if _PICTURE_FIELD.search(link.url) and not item.node.text().strip():
        return True
    is_tool = "nofollow" in item.node.attrs.sget("rel") or _SITE_MAP.fullmatch(item.label)
    return bool(is_tool and _ACTION.search(link.url)) and not item.dated


def is_site_map(item: LinkItem, link: Link) -> bool:
    """Return whether the link asks a wiki for the index of its pages."""
    return bool(_SITE_MAP.fullmatch(item.label) and _ACTION.search(link.url))


def is_own_message(item: LinkItem, page: Page) -> bool:
    """Return whether the link names a message that this page shows: `?p=50#p50`."""
    _, _, name = item.node.attrs.sget("href").partition("#")
    number = _MESSAGE_NAME.fullmatch(name)
    if not number or f"={number[1]}" not in item.node.attrs.sget("href"):
        return False
    return page.tree.css_first(f'[id="{name}"], a[name="{name}"]') is not None


def thread_of(item: LinkItem, link: Link) -> Link:
    """Return the link without a field that only picks a message: `/topic/7/?post=50#50`."""
    if _OF_A_THREAD.search(link.url) and (url := _TO_A_MESSAGE.sub("", link.url)) != link.url:
        return replace(link, url=url, identity="")
    message = re.search(rf"#\D*(\d{{1,{_MOST_DIGITS}}})$", item.node.attrs.sget("href"))
    parts = urlsplit(link.url)
    if message and re.search(r"\d", parts.path) and re.fullmatch(rf"\w+={message[1]}", parts.query):
        return replace(link, url=link.url.partition("?")[0], identity="")
    return link
