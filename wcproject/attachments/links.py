"""Recognise links to attached files."""

import re
from collections import Counter
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wcproject.attachments.names import DOCUMENTS, MEDIA, name_in
from wcproject.lists.items import LinkItem
from wcproject.pages.links import Link, label_of
from wcproject.pages.page import Page

_DOCUMENT_PATH = re.compile(rf"\.({DOCUMENTS})$", re.IGNORECASE)
_MEDIA_PATH = re.compile(rf"\.({MEDIA})$", re.IGNORECASE)
_DOWNLOADS = re.compile(
    r"file_?down|down_?file|download|get_?file|atch_?file|(?<![a-z])down\b"
    r"|(?:dl|get)_?attach|/attach(?:ment)?\.\w",
    re.IGNORECASE,
)
_ACTION = re.compile(r"[?&;](?:act|action|mode?|cmd|command|method|do|task|op|proc)=(\w+)", re.I)
"""A field that says what one script is to do, as in `index.php?act=fileDownload`."""
_NAMES_ONE = re.compile(
    r"/[\da-f-]*\d[\da-f-]*(/|$)|[?&;]\w*(attach|id|idx|no|sn|seq|num|srl|key|file|name|nm|path)=",
    re.I,
)
_PREVIEW = re.compile(r"미리 ?보기|바로 ?(보기|듣기)|preview|뷰어", re.IGNORECASE)
# Each starts with a literal, which the regular expression engine finds fastest.
_HINTS = (
    re.compile(rf"\.(?:{DOCUMENTS}|HWPX?|PDF|DOCX?|XLSX?|PPTX?|ZIP)(?![\w.-])".encode()),
    re.compile(rb"own(?:[lL]oad|_?[fF]ile|\.\w+\?|[(&\"])"),
    re.compile(rb"ttach(?:ment)?(?:\.\w+\?|[;&])"),
)
_ENDS_A_CONTROL = re.compile(rb"</(a|button|li|div|script)\b")
_MOST_HINTS = 100
_WINDOW = 600


def signs_of_files(page: Page) -> set[int]:
    """Return a hash of each element that may offer a file, and of how often the page has it.

    It reads the source, which is far quicker than indexing the page's links, and nearly every
    article has none. A page with too many hints to read is itself a sign.
    """
    body, signs = page.body, Counter[bytes]()
    for hint in _HINTS:
        for count, found in enumerate(hint.finditer(body)):
            if count == _MOST_HINTS:
                return {hash(body)}
            at = found.start()
            near = body[max(at - _WINDOW, 0) : at + _WINDOW]
            middle = min(at, _WINDOW)
            lower = near.lower()
            start = max(lower.rfind(mark, 0, middle) for mark in (b"<a ", b"<a\n", b"<button"))
            if (handler := lower.rfind(b"onclick", 0, middle)) > start:
                start = lower.rfind(b"<", 0, handler)
            if start >= 0 and not _ENDS_A_CONTROL.search(lower, start, middle):
                end = _ENDS_A_CONTROL.search(lower, middle)
                signs[near[start : end.start() if end else None]] += 1
    return {hash(each) for each in signs.items() if _reads_as_file(each[0], page.encoding)}


@lru_cache(maxsize=256)
def _reads_as_file(markup: bytes, encoding: str) -> bool:
    cell = re.sub(r"^<t[rd]\b", "<div", markup.decode(encoding, "replace"))
    node = LexborHTMLParser(cell).css_first("body > *")
    return node is not None and _offers_file(node, label_of(node))


def offers_file(item: LinkItem) -> bool:
    """Return whether the link or button downloads a file."""
    return _offers_file(item.node, item.label)


def _offers_file(node: LexborNode, label: str) -> bool:
    attrs = node.attrs
    href, code = attrs.get("href") or "", attrs.get("onclick") or ""
    if href.lower().startswith("javascript"):
        href, code = "", code + href
    path = href.partition("?")[0].partition(";")[0]
    if "download" in attrs or _DOCUMENT_PATH.search(path):
        return True
    if _PREVIEW.search(label):
        return False
    if name_in(label) and node.text().strip():  # Not a picture that opens larger.
        return True
    if not code and not _NAMES_ONE.search(href):
        return False  # A page about downloads.
    actions = " ".join(_ACTION.findall(href))
    return _DOWNLOADS.search(f"{path} {actions} {code.partition('(')[0]}") is not None


def is_media(link: Link) -> bool:
    return _MEDIA_PATH.search(link.url.partition("?")[0]) is not None


def is_media_name(name: str) -> bool:
    return _MEDIA_PATH.search(name) is not None
