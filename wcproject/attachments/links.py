"""Recognise links to attached files, and find the files' names."""

import mimetypes
import re
from collections import Counter
from functools import lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wcproject.files.atomic import write_file
from wcproject.files.names import safe_name
from wcproject.lists.items import LinkItem
from wcproject.pages.dom import lineage, lines_of
from wcproject.pages.fields import address_of, naming_fields, text_from
from wcproject.pages.links import Link, label_of
from wcproject.pages.page import Page
from wcproject.pages.urls import digest, without_session

_LONGEST_PATH = 250
"""Windows allows 259 characters, and a second file of the same name takes nine more."""
_DOCUMENTS = r"hwpx?|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|epub|zip|7z|rar|egg|alz|gz|bz2|xz"
_MEDIA = r"jpe?g|png|gif|bmp|webp|svg|tiff?|mp[34]|avi|wmv|mov|wav|exe|msi|dmg|apk"
_NAME = re.compile(rf"(.+?\.(?:{_DOCUMENTS}|{_MEDIA}))(?![a-z0-9.])(.*)", re.IGNORECASE)
_AFTER_NAME = re.compile(
    r"([\W\d]|[kmg]?b(ytes?)?|[km]|다운로드|내려받기|받기|download|회)*+", re.I
)
_BEFORE_NAME = re.compile(r"^(첨부 ?(파일)? ?\d* ?[:.]|download:?)\s*", re.IGNORECASE)
_DOCUMENT_PATH = re.compile(rf"\.({_DOCUMENTS})$", re.IGNORECASE)
_MEDIA_PATH = re.compile(rf"\.({_MEDIA})$", re.IGNORECASE)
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
    re.compile(rf"\.(?:{_DOCUMENTS}|HWPX?|PDF|DOCX?|XLSX?|PPTX?|ZIP)(?![\w.-])".encode()),
    re.compile(rb"own(?:[lL]oad|_?[fF]ile|\.\w+\?|[(&\"])"),
    re.compile(rb"ttach(?:ment)?(?:\.\w+\?|[;&])"),
)
_ENDS_A_CONTROL = re.compile(rb"</(a|button|li|div|script)\b")
_MOST_HINTS = 100
_WINDOW = 600
_MOST_BESIDE = 6
_PARAMETER = re.compile(r"""(filename\*?)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))""", re.IGNORECASE)
_NAME_FIELD = re.compile(r"file_?(name|nm)|(ori|org|orig|user|real)\w*(name|nm)", re.IGNORECASE)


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


def name_in(label: str) -> str:
    """The file name that a label is, without its size or count of downloads; or ""."""
    match = _NAME.fullmatch(_BEFORE_NAME.sub("", " ".join(label.split())))
    return match[1] if match and _AFTER_NAME.fullmatch(match[2]) else ""


def describe(link: Link, item: LinkItem | None = None) -> dict[str, str]:
    """The entry of `attachments`. Its name lacks an ending when only the server knows it."""
    attrs = item.node.attrs if item else None
    labels = [attrs.get("download"), item.label, attrs.get("title")] if item and attrs else []
    labels += [_decoded(v) for name, v in naming_fields(link) if _NAME_FIELD.search(name)]
    last_step = _decoded(urlsplit(without_session(link.url)).path.rpartition("/")[2])
    name = next(filter(None, (name_in(label or "") for label in (*labels, last_step))), "")
    name = name or (_name_beside(item.node) if item else "")
    url = without_session(address_of(link) if link.body else link.url)
    return {"name": name or (item and item.label) or last_step, "url": url}


def _name_beside(link: LexborNode) -> str:
    """The file name in the line of a link that says only "Download", if there is just one."""
    for line in islice(lineage(link), 1, 3):
        if line.tag in ("ul", "ol", "dl", "tbody"):
            break
        pieces = lines_of(line).splitlines()
        if names := set(filter(None, map(name_in, pieces[:_MOST_BESIDE]))):
            alike = [each for each in line.css(link.tag or "a") if label_of(each) == label_of(link)]
            is_own = len(names) == len(alike) == 1 and len(pieces) <= _MOST_BESIDE
            is_taken = any(name_in(label_of(each)) for each in line.css("a[href]"))
            return names.pop() if is_own and not is_taken else ""
    return ""


def has_ending(name: str) -> bool:
    return re.search(r"\.[A-Za-z0-9]{1,5}$", name) is not None and not re.search(
        r"\.(do|php|jsp|aspx?|es|action)$", name
    )


def name_from(answer: Page, known: str) -> str:
    """The name that the server gives a file (RFC 6266, and as Korean servers really send it)."""
    found = _PARAMETER.findall(answer.headers.get("content-disposition", ""))
    values = {
        name.lower(): quoted.replace('\\"', '"') or bare.strip() for name, quoted, bare in found
    }
    if extended := values.get("filename*"):
        name = _decoded(extended.split("'", 2)[-1])
    else:
        plain = values.get("filename", "")
        # Java's URLEncoder writes a space as a plus.
        name = _decoded(plain.replace("+", " ") if "%" in plain and "%20" not in plain else plain)
    name = re.split(r"[/\\]", name)[-1].strip()
    if name and not re.search(r"\ufffd|\?\?", name) and (has_ending(name) or not has_ending(known)):
        # A server's own serial name says less than the label did.
        return known if has_ending(known) and name.isascii() and not known.isascii() else name
    if has_ending(known):
        return known
    kind = answer.content_type.partition(";")[0].strip().lower()
    ending = ".hwp" if "hwp" in kind else mimetypes.guess_extension(kind) or ""
    return known + ending.removesuffix(".bin")


def _decoded(text: str) -> str:
    """Read percent-escapes, raw bytes, or an encoded word of RFC 2047."""
    if encoded_word := re.fullmatch(r"=\?.+\?=", text):
        from email.errors import HeaderParseError
        from email.header import decode_header

        try:
            parts = [part for part, _ in decode_header(encoded_word[0])]
        except HeaderParseError:
            return ""
        raw = b"".join(part if isinstance(part, bytes) else part.encode() for part in parts)
    else:
        raw = unquote_to_bytes(text.encode("latin-1", "replace"))
    return text_from(raw)


def save(folder: Path, name: str, content: bytes) -> Path:
    """Write a file under a safe name. Another file of that name is never overwritten."""
    path = folder / safe_name(name)
    if (excess := len(str(path.absolute())) - _LONGEST_PATH) > 0:
        path = path.with_stem(path.stem[: max(len(path.stem) - excess, 10)].rstrip(" ."))
    if path.exists() and (path.is_dir() or path.read_bytes() != content):
        path = path.with_stem(f"{path.stem}-{digest(content)[:8]}")
    write_file(path, content)
    return path
