"""Path, tag and URL distances between a block and a section template (Choi, Hong and Choi)."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from urllib.parse import urlsplit

from rapidfuzz.distance import Levenshtein

from wcproject.errors import InputError
from wcproject.pages.urls import site_of, without_session

TagPath = tuple[tuple[str, int], ...]
"""Steps of a tag and an index, which counts siblings of the same tag from 0."""

_OTHER_DIGITS = 0.25


@dataclass(frozen=True, slots=True)
class Weights:
    """The relative weights of the three distances."""

    path: float = 0.0
    tags: float = 1.0
    url: float = 0.0

    def __post_init__(self) -> None:
        if not (min(self.path, self.tags, self.url) >= 0 and 0 < self.total < math.inf):
            raise InputError("weights cannot be negative, and at least one must be above 0")

    @property
    def total(self) -> float:
        return self.path + self.tags + self.url

    def score(self, path: float, tags: float, url: float) -> float:
        """The weighted mean. A distance without weight does not count, even if it is infinite."""
        pairs = ((self.path, path), (self.tags, tags), (self.url, url))
        return sum(weight * distance for weight, distance in pairs if weight) / self.total


def path_distance(first: TagPath, second: TagPath) -> float:
    """The mean absolute difference of the indexes; infinite if any tag differs."""
    if [tag for tag, _ in first] != [tag for tag, _ in second]:
        return math.inf
    return sum(abs(a - b) for (_, a), (_, b) in zip(first, second, strict=True)) / len(first)


def tag_distance(first: Sequence[str], second: Sequence[str]) -> float:
    """The edit distance, over the length of the longer sequence."""
    return Levenshtein.normalized_distance(first, second)


def url_distance(first: str, second: str) -> float:
    """The mean difference of the host and path segments; infinite if the host differs."""
    if not (first and second):
        return 0.0
    if site_of(first) != site_of(second):
        return math.inf
    segments = (
        urlsplit(without_session(url)).path.strip("/").split("/") for url in (first, second)
    )
    differences = [
        0 if a == b else _OTHER_DIGITS if re.sub(r"\d+", "0", a) == re.sub(r"\d+", "0", b) else 1
        for a, b in zip_longest(*segments, fillvalue="")
    ]
    return sum(differences) / (len(differences) + 1)
