"""Paths from the root to an element, with the classes and ids (marks) on each step."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix
from selectolax.lexbor import LexborNode

from wcproject.wrappers.tree import Element

_NAMING = {
    "id": "#", "itemprop": "@", "property": "@", "aria-label": "@", "data-label": "@",
    "data-title": "@", "data-testid": "@", "data-field": "@", "headers": "@", "rel": "@",
}  # fmt: skip
_STATE_CLASS = re.compile(
    r"(.*[-_])?(odd|even|first|last|alt|active|current|selected|on|off|clearfix)\d*", re.I
)
_RESERVED = re.compile(r"[\s\x00-\x1f/\[\].]")
_SERIAL = re.compile(r"\d{3,}")
_VERBATIM = re.compile(r"(?:[^\W_0]|-)+")
_STEP = re.compile(r"([^\s/\[\].]+)\[([0-9]{1,9})\]((?:\.[^\s/\[\].]+)*)")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "title")
_DECAY = 0.6


@lru_cache(maxsize=8192)
def _marks(sign: str, value: str) -> tuple[str, ...]:
    names = [value[:40]] if sign else value.split()[:12]
    kept = (name for name in names if not _STATE_CLASS.fullmatch(name))
    return tuple(sign + _SERIAL.sub("0", _RESERVED.sub("_", name)) for name in kept)


def marks_of(node: LexborNode) -> tuple[str, ...]:
    """Return an element's classes, `#id` and `@name`s, without serial numbers or state classes."""
    marks: tuple[str, ...] = ()
    for name, value in node.attributes.items():
        if not value:
            continue
        if name == "class":
            marks += _marks("", value) if node.tag not in ("html", "body") else ()
        elif name in _NAMING or (name == "name" and node.tag in ("meta", "input")):
            marks += _marks(_NAMING.get(name, "@"), value)
    return marks


@lru_cache(maxsize=1024)
def selector(mark: str) -> str:
    """A CSS selector for the elements that have `mark`, and perhaps for a few more."""
    names = [name for name, sign in {**_NAMING, "name": "@"}.items() if mark.startswith(sign)]
    verbatim = max(_VERBATIM.findall(mark), key=len, default="")
    test = f'*="{verbatim}"' if verbatim else ""
    return ",".join(f"[{name}{test}]" for name in ("class", *names))


def step_of(elem: Element, marks: tuple[str, ...]) -> str:
    tag = elem.tag if elem.tag.isalnum() else _RESERVED.sub("_", elem.tag)
    return ".".join((f"{tag}[{elem.index}]", *marks))


@dataclass(unsafe_hash=True)
class ElementPath:
    """Steps such as `html[0]/body[0]/div[2].#main/span[0].price`."""

    text: str

    def __post_init__(self) -> None:
        steps = [_step(step) for step in self.text.split("/")]
        self.tags, self.indexes, self.places, self.levels = zip(*steps, strict=True)
        self.heading = next((tag for tag in self.tags[-4:] if tag in _HEADINGS), "")
        self.weights: dict[str, float] = {}
        """Each mark's weight, the nearest and heaviest first, in the same order on every run."""
        for distance, marks in enumerate(filter(None, reversed(self.levels))):
            for mark in sorted(marks):
                self.weights.setdefault(mark, _DECAY**distance / len(marks))


@lru_cache(maxsize=8192)
def _step(text: str) -> tuple[str, int, str, frozenset[str]]:
    found = _STEP.fullmatch(text)
    if not found:
        raise ValueError(f"{text!r} is not a step such as div[0].price")
    return found[1], int(found[2]), text[: found.start(3)], frozenset(found[3].split(".")[1:])


parse_path = lru_cache(maxsize=4096)(ElementPath)


def overlap(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """The weighted share of marks that two paths have in common; 0 if neither has any."""
    shared = sum(first[mark] + second[mark] for mark in first.keys() & second.keys())
    return shared and shared / (sum(first.values()) + sum(second.values()))


@lru_cache(maxsize=8192)
def path_similarity(ours: ElementPath, theirs: ElementPath) -> tuple[float, float, float]:
    """How alike two paths are in tags, marks and indexes, each from 0 to 1."""
    # Redesigns add elements more often than they take them away.
    kept = LCSseq.similarity(ours.tags, theirs.tags) / len(ours.tags)
    whole = (kept + Indel.normalized_similarity(ours.tags, theirs.tags)) / 2
    near = Indel.normalized_similarity(ours.tags[-4:], theirs.tags[-4:])
    wrapped = ours.tags[-1] in theirs.tags[-3:] or ours.tags[-2:] == (theirs.tags[-1], "span")
    own = 1.0 if ours.tags[-1] == theirs.tags[-1] else 0.6 * wrapped
    from_top = Prefix.similarity(ours.places, theirs.places)
    from_bottom = Postfix.similarity(ours.places, theirs.places)
    size = max(len(ours.tags), len(theirs.tags))
    in_order = Indel.normalized_similarity(ours.places, theirs.places)
    indexes = (from_top / size + min(from_bottom, 4) / min(size, 4) + in_order) / 3
    return (whole + near + own) / 3, overlap(ours.weights, theirs.weights), indexes
