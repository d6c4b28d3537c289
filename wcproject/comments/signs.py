"""Tell cheaply, before any walk over its text, whether a page can have comments at all."""

import re
from collections.abc import Iterable
from itertools import chain, islice

from selectolax.lexbor import LexborNode

from wcproject.comments.names import Role, roles_of, step_of
from wcproject.comments.wordings import is_label
from wcproject.pages.dom import lineage
from wcproject.pages.members import is_member_link
from wcproject.pages.page import Page

_IN_NAMES = (b"omment", b"cmt", b"Cmt", b"epl", b"iscussion", b"rp_", b"oment", b"nswer")
_IN_LABELS = (b"OMMENT", b"espons", b"hought")
_IN_HEAD = (b'"comment"', b'omments"', b'edAnswer"')
_ASIAN = ("댓글", "덧글", "코멘트", "리플", "꼬리말", "의견", "답변", "コメント", "评论", "評論")
_NAMING = re.compile(rb"""(?:class|id|itemprop|itemtype|data-testid) ?=\s?["']?[^<>="']*$""")
_OPENS_DATA = re.compile(rb"""\w{3,16}["']?\s?[:=]\s*(?:\[\s*\{|\{\s*")""")
_REACH = 200
_THREAD_HEIGHT = 14
_MOST_LINKS = 8


def mentions_comments(page: Page) -> bool:
    """Return whether an element or a list in JSON is named for comments, or a line heads them."""
    source, codec = page.body, page.encoding
    if codec.startswith("utf-16"):
        source, codec = page.text.encode(errors="replace"), "utf-8"
    start = max(source.find(b"<body"), 0)
    if any(source.find(key, 0, start) >= 0 for key in _IN_HEAD):
        return True
    # One character is found many times faster than a word.
    asian = (_encoded(word, codec) for word in _ASIAN if word[0] in page.text)
    for word in filter(None, chain(_IN_NAMES, asian, _IN_LABELS)):
        at = source.find(word, start)
        while at >= 0:
            if _is_sign(source, at, word in _IN_NAMES, codec):
                return True
            at = source.find(word, at + 1)
    return False


def _encoded(word: str, codec: str) -> bytes:
    encoded = word.encode(codec, "ignore")
    return encoded if encoded.decode(codec) == word else b""


def _is_sign(source: bytes, at: int, is_name: bool, codec: str) -> bool:
    if is_name and _OPENS_DATA.match(source, at):
        return True
    start = max(at - _REACH, 0)
    opened, closed = source.rfind(b"<", start, at), source.rfind(b">", start, at)
    if opened > closed:
        return is_name and _NAMING.search(source, opened, at) is not None
    if closed < 0 or (end := source.find(b"<", at, at + _REACH)) < 0:
        return False
    line = " ".join(
        source[closed + 1 : end].decode(codec, "replace").replace("&nbsp;", " ").split()
    )
    return any(map(is_label, (line, f"{line} 1", f"1 {line}")))  # A figure may stand beside it.


def may_be_thread(body: Iterable[LexborNode], height: int = _THREAD_HEIGHT) -> bool:
    """Return whether some text lies in one of several like elements that may be messages."""
    for node in body:
        is_message = False
        for own in islice(lineage(node), height):
            is_message = is_message or bool(roles_of(own) & Role.MESSAGE)
            if own.tag not in ("p", "span") and _has_like_sibling(own):
                links = own.css("a[href]")[:_MOST_LINKS]
                if is_message or any(map(is_member_link, links)):
                    return True
    return False


def _has_like_sibling(node: LexborNode) -> bool:
    tag, siblings = node.tag_id, node.parent.iter() if node.parent else ()
    alike = [each for each in siblings if each.tag_id == tag]
    return len(alike) > 1 and list(map(step_of, alike)).count(step_of(node)) > 1
