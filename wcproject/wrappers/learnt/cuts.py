"""Extract a value that is part of a longer text, such as the year in `Knopf (May 25, 2010)`."""

import re
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Prefix

from wcproject.wrappers.learnt.shapes import kind, masked, shape, similarity

_TOKEN = re.compile(r"\d+(?:[,.]\d+)*|[^\W\d]+|\S")
_LABEL_AT_END = re.compile(r"[^\W\d][\w-]*(?: [^\W\d][\w-]*)? ?[:：] ?$")
_KEPT = 60
_EDGES_TRIED = 12


@dataclass(frozen=True)
class Cut:
    before: str
    value: str
    after: str

    @classmethod
    def around(cls, text: str, start: int, end: int) -> "Cut":
        return cls(text[:start][-_KEPT:], text[start:end][: 3 * _KEPT], text[end:][:_KEPT])

    @cached_property
    def label(self) -> str:
        """The words and colon just in front of the value, which must be there again."""
        found = _LABEL_AT_END.search(self.before)
        if not found:
            return ""
        # In "Kim Date: ", only the last word is sure to be the label.
        whole = kind(self.before[: found.start()]) == "p"
        return (found[0] if whole else re.sub(r"^\S+ (?=\w)", "", found[0])).strip()

    def take(self, text: str) -> str | None:
        """Return the part of `text` whose context and shape best match the example's."""
        tokens = list(_TOKEN.finditer(text))
        if not tokens:
            return None
        starts = (
            [(self._opening(text, t.start()), t.start()) for t in tokens] if self.before else []
        )
        ends = [(self._closing(text, t.end()), t.end()) for t in tokens] if self.after else []
        # An edge with no similarity is allowed only at the end of the text: an optional part.
        starts = sorted((s for s in starts if s[0]), key=lambda s: -s[0])[:_EDGES_TRIED]
        ends = sorted((e for e in ends if e[0]), key=lambda e: -e[0])[:_EDGES_TRIED]
        best, chosen = 0.0, None
        for opening, start in starts if self.label else [*starts, (0.0, 0)]:
            for closing, end in [*ends, (0.0, len(text))]:
                if start < end and self._could_be(value := text[start:end], opening + closing):
                    score = opening + closing + 3 * similarity(self.value, value)
                    if score > best:
                        best, chosen = score, value
        return chosen

    def _could_be(self, value: str, edges: float) -> bool:
        if kind(value) == "p":
            return False
        if kind(self.value) == "n" and not self.label:
            return kind(value) != "w" and similarity(self.value, value) >= 0.45
        if self.label or shape(value) == shape(self.value):
            return bool(edges) or len(value) <= 3 * len(self.value)
        return bool(edges) and len(value) <= 6 * len(self.value) + 20

    def _opening(self, text: str, start: int) -> float:
        head = text[:start][-_KEPT:]
        if label := self.label:
            # A word before the label makes another label of it: "Used Price:".
            ours, theirs = (t.rstrip().removesuffix(label).rstrip() for t in (self.before, head))
            if not head.rstrip().endswith(label) or (not ours and theirs[-1:].isalpha()):
                return 0.0
        return _edge(self.before[::-1], head[::-1])

    def _closing(self, text: str, end: int) -> float:
        return _edge(self.after, text[end : end + _KEPT])


def _edge(known: str, seen: str) -> float:
    """How alike two texts are, read outwards from the value. 0 if they start differently."""
    ours, theirs = _TOKEN.findall(masked(known)), _TOKEN.findall(masked(seen))
    same = Prefix.similarity(ours, theirs)
    alike = Prefix.similarity(shape(known.strip()), shape(seen.strip()))
    if not (same or alike) or known[:1].isspace() != seen[:1].isspace():
        return 0.0
    whole = shape(known) == shape(seen)
    return min(same, 3) + min(alike, 4) / 4 + whole / 2 + (len(ours) == len(theirs)) / 4
