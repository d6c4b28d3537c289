"""Compute the features of overviews: pages such as a product's, a service's or a list of things.

An article has one body. An overview's text is spread over sections, so it has a forest of its own.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Block, Element
from wcproject.boilerplate.features import BlockFeatures, Numbers, Table

_FEWEST_BLOCKS = 40
_KINDS = tuple(
    map(re.compile, ("[Pp]roduct", "ItemList|Collection", "Service|FAQ", "Article|Post", "article"))
)
_PRICE = re.compile(r"[$€£¥]\s?\d|\d\s?(?:€|USD|EUR)")
_LONGEST_PRICE = 60
_NAMES = tuple(
    re.compile(pattern)
    for pattern in (
        *("product|pdp", "price", "review|rating|testimonial", "cart|checkout|shipping|deliver"),
        *("filter|facet|sort", "hero", "faq|accordi", "spec|feature|detail", "descri", "mobile"),
        *("grid|tile|item|result", "drawer|dialog|overlay|dropdown|flyout"),
    )
)
_ANY_NAME = re.compile("|".join(name.pattern for name in _NAMES))
_WORDS = (
    ("cookie", "privacy", "consent"),
    ("cart", "shipping", "checkout", "delivery"),
    ("sign in", "sign up", "log in", "subscribe", "newsletter"),
    ("review", "stars", "verified"),
)
_OPENING = 100
_NOWHERE = -1e6


def may_be_overview(texts: Sequence[str], features: BlockFeatures) -> bool:
    """Whether the page is long enough, and in English, as the pages that taught the forests are."""
    if len(texts) < _FEWEST_BLOCKS:
        return False
    text, size = " ".join(texts), features.size.sum()
    english = sum(map(text.count, (" the ", " and ", " with ", " your ")))
    return bool(english > max(2, size / 1500) and len(text) > 0.9 * size)


def page_summary(features: BlockFeatures, kinds: str, first_pass: Numbers) -> Table:
    """Return one column that tells an overview from an article. `kinds` are its declared types."""
    size, mass = features.size, features.size * first_pass + 1e-9
    total, best = mass.sum(), int(mass.argmax())
    masses, sizes = features.over_groups(np.array([mass, size]))
    paths = np.bincount(features.path, mass)
    head = features.table[:, best if features.headline is None else features.headline]
    rows = [
        *(bool(kind.search(kinds)) for kind in _KINDS),
        len(size),
        total,
        total / size.sum(),
        first_pass.max(),
        mass @ first_pass / total,
        mass @ size / total,
        mass @ features.sentence / total,
        size @ features.linked / size.sum(),
        paths.max() / total,
        (paths > 0.02 * total).sum(),
        (2 * masses / (sizes + total)).max(),
        features.headline is None,
        *head,
        *(features.table.clip(-1, 1000) @ (mass / total)),
    ]
    return np.array(rows, np.float32)[:, None]


@lru_cache(maxsize=16384)
def _one_named(name: str) -> tuple[int, ...]:
    names = enumerate(_NAMES) if _ANY_NAME.search(name) else ()
    return tuple(at for at, pattern in names if pattern.search(name))


@lru_cache(maxsize=4096)
def _named(classes: str) -> frozenset[int]:
    return frozenset(at for name in classes.lower().split() for at in _one_named(name))


def _having_words(texts: Sequence[str]) -> Numbers:
    """For each group of words, whether the opening of each text has one of them."""
    openings = [text[:_OPENING].lower() for text in texts]
    joined, ends = "\n".join(openings), list(accumulate(len(each) + 1 for each in openings))
    found = np.zeros((len(_WORDS), len(texts)))
    for row, words in zip(found, _WORDS, strict=True):
        for word in words:
            at = -1
            while (at := joined.find(word, at + 1)) >= 0:
                row[bisect_right(ends, at)] = 1
    return found


class OverviewFeatures:
    """What an overview's blocks have beside their `BlockFeatures`. It holds no part of the tree."""

    def __init__(
        self, blocks: Sequence[Block], elements: Sequence[Element], page: BlockFeatures, kinds: str
    ) -> None:
        self._page = page
        count, texts = len(blocks), [block.text for block in blocks]
        self._section = np.cumsum([block.element.cues & cues.HEADING > 0 for block in blocks])
        marks = np.array(
            [
                [len(text) < _LONGEST_PRICE and bool(_PRICE.search(text)) for text in texts],
                [block.pictures > 0 for block in blocks],
                *_having_words(texts),
            ],
            float,
        )
        shares = page.over_groups(marks) / (page.end - page.start)
        first_places = {text: at for at, text in reversed(list(enumerate(texts)))}
        names = np.full((len(_NAMES), count), -1.0)
        for element in elements[1:]:
            for at in _named((element.node.attributes.get("class") or "")[:200]):
                names[at, element.start : element.end] = (element.end - element.start) / count
        whole = (marks[0].sum(), page.prose.sum(), count, *(bool(k.search(kinds)) for k in _KINDS))
        self._table = np.array(
            [
                *marks,
                *shares.take(page.levels, 1).reshape(-1, count),
                *names,
                *(np.full(count, each) for each in whole),
                np.arange(count) / count,
                [first_places[text] < at for at, text in enumerate(texts)],
                *self._from_top_heading(blocks),
                self._over_section(page.size),
                self._over_section(page.size * page.linked) / self._over_section(page.size),
            ],
            np.float32,
        )

    def _from_top_heading(self, blocks: Sequence[Block]) -> list[Numbers]:
        page, count = self._page, len(blocks)
        top = next((at for at, block in enumerate(blocks) if ">h1" in block.element.path), None)
        if top is None:
            return [np.full(count, _NOWHERE)] * 3
        prose = page.prose.cumsum()
        shared = page.over_shared(top, (page.end - page.start) / count)
        return [np.arange(float(count)) - top, prose - prose[top], shared]

    def _over_section(self, values: Numbers) -> Numbers:
        sums: Numbers = np.bincount(self._section, values).astype(float)[self._section]
        return sums

    def table(self, first_pass: Numbers) -> Table:
        page, mass = self._page, self._page.size * first_pass
        likely = [
            self._over_section(mass) / self._over_section(page.size),
            np.full(len(mass), mass.sum()),
        ]
        return np.vstack(
            [page.table, page.context(first_pass), self._table, np.array(likely, np.float32)]
        )
