"""Recognise the pages of a site that have text and are no posts: archives, members, the home."""

import re
from itertools import islice
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborNode

from wcproject.pages.datelines import has_date
from wcproject.pages.dom import lineage, lines_of, texts_outside
from wcproject.pages.landmarks import is_aside, landmark_of
from wcproject.pages.page import Page
from wcproject.pages.twins import canonical_of, plain_view
from wcproject.pages.urls import place_of, request_key, site_of
from wcproject.pagetypes.redirects import is_home

_ARCHIVE = re.compile(
    r"/(tags?|categor(y|ies)|authors?|label|taxonomy/term|태그|카테고리)(/[^/?]+)?(/page/\d+)?/?(\?|$)"
    r"|/(archives?|(19|20)\d\d(/\d\d?){0,2}|page/\d+)/?(index\.html)?(\?|$)"
    r"|\?(tag|cat|category|author|paged|m)=[^&]+(&paged?=\d+)?$",
    re.IGNORECASE,
)
_NAMED_ARCHIVE = re.compile(
    r"/(archives?|(tags?|categories|authors)(/[^/?.\d]+)?)(/|(/index)?\.html?)?$", re.IGNORECASE
)
"""Addresses that, unlike `/2019`, cannot be those of a numbered post."""
_MEMBER = re.compile(
    r"^(/(forums?|community|board|bbs))?/(u|users?|members?|profiles?)/[^/?]+(/\w+)?/?(\?|$)"
    r"|/(member(list|_?info)?|profile|user_?(info|profile)?)\.(php|do|jsp|aspx?)\?"
    r"|[?&](act(ion)?|mode)=(view)?(profile|dispMemberInfo)\b",
    re.IGNORECASE,
)
_MEMBERSHIP = re.compile(
    r"가입일|회원 ?(정보|등급|권한)|자기 ?소개|프로필|최[종근] ?접속|작성한? ?글"
    r"|\b(joined|member since|registered|last (seen|active|visit)|profile|followers|posts)\b",
    re.IGNORECASE,
)
_UNREAD = ("script", "style", "noscript", "template", "select")
PUBLISHED_TIME = 'meta[property="article:published_time"]'
_LOGO = ":is(.logo a, a.logo, #logo a, a[rel=home]):is([href^='/'], [href^=http])"
_HEADING_LINK = ":is(h1, h2, h3, h4) a[href]"
_MOST_INTRODUCTION = 150
_MOST_DESCRIPTION = 600
_ENTRY_HEIGHT = 6


def is_home_page(page: Page) -> bool:
    """Return whether the page is a site's home, and not the whole site."""
    if not (is_home(page.url.partition("?")[0]) and is_home(plain_view(page.url))):
        logo = page.tree.css_first(_LOGO)
        return bool(logo and page.resolve(logo.attrs.sget("href")) == page.url)
    targets = (page.resolve(link.attrs.sget("href")) for link in page.tree.css("a[href]"))
    site = site_of(page.url)
    return any(url and site_of(url) == site and not is_home(url) for url in targets)


def is_member_page(page: Page) -> bool:
    """Return whether the page presents one member of the site."""
    is_declared = page.tree.css_first('meta[property="og:type"][content="profile"]') is not None
    if not (is_declared or _MEMBER.search(_target(page.url))) or page.tree.css_first(
        PUBLISHED_TIME
    ):
        return False
    texts = _texts_outside(page, _entries(page))
    is_worded = is_declared or any(map(_MEMBERSHIP.search, texts))
    return is_worded and _size(texts) < _MOST_DESCRIPTION


def is_archive_address(url: str) -> bool:
    return any(each.search(_target(url)) for each in (_ARCHIVE, _NAMED_ARCHIVE))


def is_archive(page: Page) -> bool:
    """Return whether the page shows other pages, in part or in full, and has little besides.

    Blogs list their posts so, each under a heading that links to it.
    """
    if page.tree.css_first(PUBLISHED_TIME):
        return False
    if _NAMED_ARCHIVE.search(_target(page.url)) and _is_only_links(page):
        return True
    if not (entries := _entries(page)):
        return False
    if _ARCHIVE.search(_target(page.url)):
        return _size(_texts_outside(page, entries)) < _MOST_DESCRIPTION
    # A short post has a date of its own, above the cards of related ones.
    if sum(has_date(lines_of(entry)) for entry in entries) < 2:
        return False
    outside = _texts_outside(page, entries)
    return _size(outside) < _MOST_INTRODUCTION and not any(map(has_date, outside))


def _is_only_links(page: Page) -> bool:
    texts = _texts_outside(page, page.tree.css("li:has(a), a"))
    return _size(texts) < _MOST_INTRODUCTION and not any(map(has_date, texts))


def _target(url: str) -> str:
    parts = urlsplit(url)
    return unquote(parts.path) + (f"?{parts.query}" if parts.query else "")


def _entries(page: Page) -> list[LexborNode]:
    """Return the largest element around each heading that links to another page of the site."""
    own = {request_key(url) for url in (page.url, canonical_of(page)) if url}
    site, links = site_of(page.url), []
    for link in page.tree.css(":is(h1, h2, h3, h4) a[href], a[href]:has(h2, h3, h4)"):
        url = page.resolve(link.attrs.sget("href"))
        if not url or site_of(url) != site or is_home(url) or any(map(_is_margin, lineage(link))):
            continue
        if "#" in link.attrs.sget("href") and place_of(url) == place_of(page.url):
            continue  # It marks a section, or a message of a thread.
        if request_key(url) not in own:
            links.append(link)
        elif "#" not in link.attrs.sget("href") and not _ARCHIVE.search(_target(page.url)):
            return []  # The page's own headline.
    holding: dict[int, int] = {}
    for node in (each for link in links for each in lineage(link)):
        holding[node.mem_id] = holding.get(node.mem_id, 0) + 1
    entries = [_entry_around(link, holding) for link in links]
    return entries + _between(entries)


def _between(entries: list[LexborNode]) -> list[LexborNode]:
    """Return what follows the headings of entries that have no element of their own."""
    parents = {entry.parent.mem_id for entry in entries if entry.parent}
    if len(entries) < 2 or len(parents) > 1 or any(e.css_first("p, time") for e in entries):
        return []
    found, node = [], entries[0].next
    while node is not None:
        if node.is_element_node and not node.css_first(_HEADING_LINK):
            found.append(node)
        node = node.next
    return found


def _entry_around(link: LexborNode, holding: dict[int, int]) -> LexborNode:
    entry = link
    for node in islice(lineage(link), _ENTRY_HEIGHT):
        if holding[node.mem_id] > 1 or node.tag == "main":
            break
        if node.tag != "h1" and any(not each.css_first("a") for each in node.css("h1")):
            break
        entry = node
        if node.tag in ("article", "li"):
            break
    return entry


def _is_margin(node: LexborNode) -> bool:
    return bool(landmark_of(node)) or (is_aside(node) and not node.css_first("main, h1, article"))


def _texts_outside(page: Page, entries: list[LexborNode]) -> list[str]:
    skipped = {entry.mem_id for entry in entries}

    def skip(node: LexborNode) -> bool:
        return node.mem_id in skipped or node.tag in _UNREAD or bool(landmark_of(node))

    return [text.strip() for text in texts_outside(page.tree.body, skip)] if page.tree.body else []


def _size(texts: list[str]) -> int:
    return sum(len("".join(text.split())) for text in texts)
