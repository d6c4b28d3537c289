"""Finding a page's real encoding. The bytes outrank whatever the server or the page declares."""

import codecs
import re
from collections.abc import Iterator

import webencodings

_IN_HEADER = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_IN_PAGE = re.compile(
    rb"""<(?:meta\b[^<>]{0,200}?charset|\?xml\b[^<>]{0,80}?encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.IGNORECASE,
)
_DECLARATION_WINDOW = 16_384
_SAMPLE_BYTES = 8_192
_ASCII = bytes(range(128))
_COMMON_HANGUL = re.compile(
    # Symbols and the letters of ㅋㅋ and ㅠㅠ count for neither side. The rest of their row, and
    # the next, are where Japanese has its kana.
    rb"([\xb0-\xc8][\xa1-\xfe])|[\xa1-\xa3\xa6-\xaf][\xa1-\xfe]|\xa4[\xa1-\xbe\xcc\xd0]"
    rb"|([\x81-\xfe].)",
    re.S,
)
_NON_ASCII_RUN = re.compile(rb"[\x80-\xff][^<>]*")
_WIDE = re.compile(r"[\u0800-\U0010ffff]")
_CHANCE_LETTERS = 4
_KOREAN_LABELS = {"cp949", "ms949", "uhc", "x-windows-949", "euckr", "euc_kr"}
_WIDER = {"gbk": "gb18030", "gb2312": "gb18030", "euc_kr": "cp949"}
_LATIN = "cp1252"
_TOLERATED_ERRORS = 0.05


def codec_for(label: str) -> str | None:
    """Python's codec for a charset label as browsers read it: EUC-KR means CP949, and so on."""
    if label.strip().lower() in _KOREAN_LABELS:
        return "cp949"
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    name: str = encoding.codec_info.name
    return _WIDER.get(name, name)


def decode(body: bytes, content_type: str = "") -> tuple[str, str]:
    """Return the text of `body` and the name of the codec that gave it."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace"), "utf-16"
    # UTF-8's mark proves nothing: an included file can leave one before a CP949 page.
    body = body.removeprefix(codecs.BOM_UTF8)
    try:
        text = body.decode()
    except UnicodeDecodeError:
        return _decode_legacy(body, list(_declared(body, content_type)))
    if text.isascii():  # Only the declaration tells how this page's forms are encoded.
        codec = next(_declared(body, content_type), "utf-8")
        return body.decode(codec, "replace"), codec
    # A few syllables in CP949, such as 홈 and 책, are by chance also Latin letters in UTF-8.
    few = len(body) - len(text) <= _CHANCE_LETTERS
    if few and "cp949" in _declared(body, content_type) and _WIDE.search(text) is None:
        return body.decode("cp949", "replace"), "cp949"
    return text, "utf-8"


def _declared(body: bytes, content_type: str) -> Iterator[str]:
    """The page's own declaration, then the server's, which is more often a thoughtless default."""
    in_page = _IN_PAGE.search(body, 0, _DECLARATION_WINDOW)
    in_header = _IN_HEADER.search(content_type)
    for label in (in_page and in_page[1].decode(), in_header and in_header[1]):
        if label and (codec := codec_for(label)) and not codec.startswith("utf-16"):
            yield codec


def _decode_legacy(body: bytes, declared: list[str]) -> tuple[str, str]:
    high_bytes = len(body.translate(None, _ASCII))
    for codec in _candidates(body, declared):
        text = body.decode(codec, "replace")
        # A headline cut in the middle of a character must not disqualify the right codec.
        if text.count("\ufffd") <= high_bytes * _TOLERATED_ERRORS:
            return text, codec
    codec = declared[0] if declared else _LATIN
    return body.decode(codec, "replace"), codec


def _candidates(body: bytes, declared: list[str]) -> Iterator[str]:
    if "cp949" in declared and "utf-8" not in declared:
        yield from ("cp949", "utf-8")
    else:
        yield "utf-8"
    sample = _sample(body)
    specific = [codec for codec in declared if codec not in ("utf-8", _LATIN)]
    if _looks_korean(sample, least=12 if specific else 1):
        yield "cp949"
    yield from specific
    # In Western text, accented letters stand alone among plain ones.
    if len(re.findall(rb"[\x80-\xff]{3}", sample)) * 3 < len(sample.translate(None, _ASCII)) / 4:
        yield _LATIN
    from charset_normalizer import from_bytes

    if (guess := from_bytes(sample, preemptive_behaviour=False).best()) is not None:
        yield _WIDER.get(guess.encoding, guess.encoding)


def _sample(body: bytes) -> bytes:
    """The first stretches of text that are not plain ASCII."""
    runs, size = [], 0
    for run in _NON_ASCII_RUN.finditer(body):
        runs.append(run[0])
        size += len(run[0])
        if size > _SAMPLE_BYTES:
            break
    return b" ".join(runs)


def _looks_korean(sample: bytes, least: int) -> bool:
    """Korean text is nearly all from the 2,350 common syllables; Chinese read as Korean is not."""
    pairs = _COMMON_HANGUL.findall(sample)
    hangul = sum(1 for syllable, _ in pairs if syllable)
    return hangul >= least and hangul >= 3 * sum(1 for _, other in pairs if other)
