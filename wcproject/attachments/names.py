"""Find an attached file's name: in its link, beside the link, or in the server's answer."""

import mimetypes
import re
from itertools import islice
from urllib.parse import unquote_to_bytes, urlsplit

from selectolax.lexbor import LexborNode

from wcproject.lists.items import LinkItem
from wcproject.pages.dom import lineage, lines_of
from wcproject.pages.fields import address_of, naming_fields, text_from
from wcproject.pages.links import Link, label_of
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session

DOCUMENTS = r"hwpx?|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|epub|zip|7z|rar|egg|alz|gz|bz2|xz"
MEDIA = r"jpe?g|png|gif|bmp|webp|svg|tiff?|mp[34]|avi|wmv|mov|wav|exe|msi|dmg|apk"
_NAME = re.compile(rf"(.+?\.(?:{DOCUMENTS}|{MEDIA}))(?![a-z0-9.])(.*)", re.IGNORECASE)
_AFTER_NAME = re.compile(
    r"([\W\d]|[kmg]?b(ytes?)?|[km]|다운로드|내려받기|받기|download|회)*+", re.I
)
_BEFORE_NAME = re.compile(r"^(첨부 ?(파일)? ?\d* ?[:.]|download:?)\s*", re.IGNORECASE)
_MOST_BESIDE = 6
_PARAMETER = re.compile(r"""(filename\*?)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))""", re.IGNORECASE)
_NAME_FIELD = re.compile(r"file_?(name|nm)|(ori|org|orig|user|real)\w*(name|nm)", re.IGNORECASE)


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
