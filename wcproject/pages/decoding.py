"""Decode a page: by a charset label that its bytes bear out, or else by w3lib's detection."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from w3lib.encoding import html_encoding, resolve_encoding

# Looser than a browser's search, which misses a late <meta> and a header such as charset='euc-kr'.
_IN_HEADER = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_IN_PAGE = re.compile(
    rb"""<(?:meta\b[^<>]{0,200}?charset|\?xml\b[^<>]{0,80}?encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.IGNORECASE,
)
_LABEL_WINDOW = 16_384
_NON_ASCII_TEXT = re.compile(rb"[\x80-\xff][^<>]*")
_ONLY_HANGUL = re.compile(rb"(?:[\0-\x7f]++|[\xa1-\xa3\xb0-\xc8][\xa1-\xfe])*+")
_ASCII = bytes(range(128))
_TOLERATED_ERRORS = 0.05
_SAMPLED_TEXTS = 300
_FEW_BYTES = 24
_UTF16_STARTS = {
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}


def codec_for(label: str) -> str | None:
    """Return Python's codec for a charset label as browsers read it: EUC-KR means CP949."""
    label = label.lower().replace("x-windows-949", "cp949")  # Java's name for it.
    codec = resolve_encoding(label) if label.isascii() else None
    if codec in ("replacement", "x-user-defined"):
        return None
    return "gb18030" if codec == "gbk" else codec


def is_utf16(body: bytes) -> bool:
    return body[:2] in _UTF16_STARTS


def decode(body: bytes, content_type: str = "", pinned: str = "") -> tuple[str, str]:
    """Return the text of `body` and its codec. A `pinned` codec overrules labels and detection."""
    # UTF-8's mark proves nothing: an included file can leave one before a CP949 page.
    body = body.removeprefix(codecs.BOM_UTF8)
    codec = _UTF16_STARTS.get(body[:2]) or pinned
    if not codec:
        try:
            text = body.decode()
        except UnicodeDecodeError:
            codec = _legacy_codec(body, list(_labels(body, content_type)))
        else:
            codec = _codec_of_valid_utf8(text, body, content_type)
            if codec == "utf-8":
                return text, codec
    return body.decode(codec, "replace"), codec


def _labels(body: bytes, content_type: str) -> Iterator[str]:
    """Yield the page's own label, then the server's, which is more often a thoughtless default."""
    in_page = _IN_PAGE.search(body, 0, _LABEL_WINDOW)
    in_header = _IN_HEADER.search(content_type)
    for label in (in_page and in_page[1].decode(), in_header and in_header[1]):
        if label and (codec := codec_for(label)) and not codec.startswith("utf-16"):
            yield codec


def _codec_of_valid_utf8(text: str, body: bytes, content_type: str) -> str:
    if text.isascii():  # Only the label tells how this page's forms are encoded.
        return next(_labels(body, content_type), "utf-8")
    # A few syllables in CP949, such as 홈 and 책, are by chance also Latin letters in UTF-8.
    is_doubted = len(body) - len(text) <= 4 and "cp949" in _labels(body, content_type)
    return "cp949" if is_doubted and max(text) < "\u0800" else "utf-8"


def _legacy_codec(body: bytes, labels: list[str]) -> str:
    """Choose the codec of bytes that are not valid UTF-8."""
    high_bytes = len(body.translate(None, _ASCII))

    def fits(codec: str) -> bool:
        # A title cut in the middle of a character must not disqualify the right codec.
        return body.decode(codec, "replace").count("\ufffd") <= high_bytes * _TOLERATED_ERRORS

    if "cp949" in labels and "utf-8" not in labels and fits("cp949"):
        return "cp949"
    if fits("utf-8"):
        return "utf-8"
    believed = [codec for codec in labels if codec != "cp1252" and fits(codec)]
    # Korean also fits Chinese and Japanese labels, so enough of it overrules them.
    if (high_bytes >= _FEW_BYTES or not believed) and fits("cp949"):
        # w3lib misses Korean that has a cut character, or is only a word or two.
        uncut = body.decode("cp949", "ignore").encode("cp949")
        if _ONLY_HANGUL.fullmatch(uncut) or _detect(uncut) == "cp949":
            return "cp949"
    if believed:
        return believed[0]
    # Any bytes fit Latin-1, the web's default. It holds only where accented letters stand alone.
    is_western = len(re.findall(rb"[\x80-\xff]{3}", body)) * 12 < high_bytes
    return "cp1252" if is_western else _detect(body)


def _detect(body: bytes) -> str:
    """Return w3lib's guess from the text alone, since it would believe a label in the markup."""
    texts = (text[0] for text in islice(_NON_ASCII_TEXT.finditer(body), _SAMPLED_TEXTS))
    return codec_for(html_encoding(None, b" ".join(texts))) or "cp1252"
