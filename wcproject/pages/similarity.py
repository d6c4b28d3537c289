"""Detect near-duplicate texts with MinHash, without comparing every pair.

A text is the set of its 16-byte stretches, once spaces and punctuation are gone: about three words
of English, or five Korean or Chinese characters. Its sketch keeps the smallest hashes of that set,
from which the overlap of two sets can be estimated (Broder's MinHash).
Sketches are stored: a change to any hash here needs a new `_VERSION`.
"""

import hashlib
import re
import struct
import unicodedata
import zlib
from bisect import bisect
from dataclasses import dataclass

from wcproject.errors import WcError

_VERSION = 1
_HEADER = struct.Struct("<BIH")
_STRETCH = 16
_HASHES = 192
_FIGURES = 48
_BANDS, _ROWS = 8, 3
_SHORTEST = 200
"""In bytes. Below this, different posts share a whole text: "첨부파일을 참고하세요"."""
_SHORT = 400
_CONTAINED, _CONTAINED_IF_SHORT = 0.85, 0.95
_OVERLAP = 0.5
_BYTES_PER_CHANGED_FIGURE = 1_200
_CHANGED_FIGURES = 0.15
_BUCKET = 8

_WIDE_MARKS = re.compile(r"[\x80-\xbf\u2000-\u2bff\u3000-\u303f\u318d\ufe00-\uff0f\uff1a-\uff20]")
_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_DIGITS_ONLY = bytes(code if chr(code) in "0123456789.:" else 32 for code in range(256))


@dataclass(frozen=True, slots=True)
class Sketch:
    """A text's MinHash signature, under a kilobyte."""

    size: int
    """The number of distinct stretches."""
    hashes: tuple[int, ...]
    figures: tuple[int, ...]
    """The smallest hashes of the text's numbers, which may be all that differs in form letters."""

    @property
    def bands(self) -> tuple[int, ...]:
        """Signed 64-bit lookup keys. Copies nearly always share one, and other texts seldom do.

        The last takes in the numbers, so that it stays rare among thousands of form letters.
        """
        least = {value % (_BANDS * _ROWS): value for value in reversed(self.hashes)}
        keys = []
        for band in range(_BANDS):
            rows = [least.get(band * _ROWS + row, 0) for row in range(_ROWS)]
            if band == _BANDS - 1:
                rows[1:] = self.figures
            key = hashlib.blake2b(struct.pack(f"<B{len(rows)}I", band, *rows), digest_size=8)
            keys.append(int.from_bytes(key.digest(), "little", signed=True))
        return tuple(keys)

    def resembles(self, other: "Sketch") -> bool:
        """Whether the shorter text is nearly all in the longer, half its size, with its numbers."""
        ours, theirs = _comparable(self.hashes, other.hashes, _HASHES)
        shared, smaller = len(ours & theirs), min(self.size, other.size)
        needed = _CONTAINED_IF_SHORT if smaller < _SHORT else _CONTAINED
        if shared < needed * min(len(ours), len(theirs)) or shared < _OVERLAP * len(ours | theirs):
            return False
        ours, theirs = _comparable(self.figures, other.figures, _FIGURES)
        changed = min(len(ours - theirs), len(theirs - ours))
        share = _CHANGED_FIGURES * min(len(ours), len(theirs))
        return changed <= max(share, smaller // _BYTES_PER_CHANGED_FIGURE)

    def to_bytes(self) -> bytes:
        values = self.hashes + self.figures
        header = _HEADER.pack(_VERSION, self.size, len(self.hashes))
        return header + struct.pack(f"<{len(values)}I", *values)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Sketch":
        if data[:1] > bytes([_VERSION]):
            raise WcError("a stored text sketch was made by a newer wcproject; upgrade to read it")
        try:
            _, size, count = _HEADER.unpack_from(data)
            values = struct.unpack(f"<{(len(data) - _HEADER.size) // 4}I", data[_HEADER.size :])
        except struct.error:
            raise WcError("a stored text sketch is damaged") from None
        return cls(size, values[:count], values[count:])


def sketch(text: str) -> Sketch | None:
    """The sketch of `text`, or None if it is too short to tell a copy from a coincidence."""
    data = _WIDE_MARKS.sub(" ", unicodedata.normalize("NFC", text)).encode(errors="ignore").lower()
    letters = data.translate(None, _MARKS)
    if len(letters) < _SHORTEST:
        return None
    import numpy as np

    words = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,)).copy()  # Now aligned.
    mixed = words[: -(_STRETCH - 8)] * 0x9E3779B97F4A7C15
    mixed ^= mixed >> 32
    mixed += words[_STRETCH - 8 :]
    mixed *= 0xBF58476D1CE4E5B9
    mixed ^= mixed >> 32
    mixed *= 0x94D049BB133111EB
    hashes = (mixed >> 32).astype(np.uint32)
    hashes.sort()
    distinct = hashes[np.concatenate(([True], hashes[1:] != hashes[:-1]))]
    numbers = {number.strip(b".:") for number in set(data.translate(_DIGITS_ONLY, b",").split())}
    figures = sorted(map(zlib.crc32, numbers - {b""}))
    return Sketch(len(distinct), tuple(distinct[:_HASHES].tolist()), tuple(figures[:_FIGURES]))


def _comparable(
    ours: tuple[int, ...], theirs: tuple[int, ...], kept: int
) -> tuple[set[int], set[int]]:
    """Two sorted samples, cut at the hash up to which both are complete."""
    limit = min((each[-1] for each in (ours, theirs) if len(each) == kept), default=2**32)
    return set(ours[: bisect(ours, limit)]), set(theirs[: bisect(theirs, limit)])


class DuplicateIndex:
    """The texts seen so far, in memory."""

    def __init__(self) -> None:
        self._buckets: dict[int, list[tuple[str, bytes]]] = {}

    def add(self, name: str, sketch: Sketch | None) -> str | None:
        """The name of an earlier text that this one copies. If there is none, it is remembered."""
        if sketch is None:
            return None
        buckets = [self._buckets.setdefault(band, []) for band in sketch.bands]
        for earlier, stored in dict.fromkeys(entry for bucket in buckets for entry in bucket):
            if sketch.resembles(Sketch.from_bytes(stored)):
                return earlier
        entry = (name, sketch.to_bytes())
        for bucket in buckets:
            bucket.append(entry)
            # Form letters crowd into a few buckets, which would make the work quadratic.
            del bucket[:-_BUCKET]
        return None
