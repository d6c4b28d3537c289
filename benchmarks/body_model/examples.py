"""Labelled pages, reduced to what training needs."""

import random
import zlib
from dataclasses import dataclass

import numpy as np

from benchmarks.body_model.invented import invent
from benchmarks.body_model.variations import vary
from benchmarks.metric import f1
from tests.support.corpora import gold, page_bytes
from wcproject.boilerplate.alignment import align
from wcproject.boilerplate.blocks import split_blocks, unfolded
from wcproject.boilerplate.declared_text import DeclaredText
from wcproject.boilerplate.features import BlockFeatures
from wcproject.boilerplate.overviews import OverviewFeatures, may_be_overview
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.page import Page

SETS = ("turing", "wcxb")
"""The only sets whose licences allow it."""
INVENTED_PAGES = 2000
# Articles are what the product is for. In wcxb a forum's replies are body; for us they are not.
_WEIGHTS = {"turing": 3, "article": 1, "documentation": 1, "forum": 0.25, "invented": 0.45}
_OTHER_WEIGHT = 0.5


@dataclass
class Example:
    site: str
    features: BlockFeatures
    labels: np.ndarray
    weights: np.ndarray
    kind: str
    """The page's type in its set, "varied" for an article's variation, or else empty."""
    declared_kinds: str
    overview: OverviewFeatures | None


def fold_of(site, folds):
    return zlib.crc32(site.removeprefix("www.").encode()) % folds


def _example(site, html, text, weight, kind=""):
    page = Page.from_html(html)
    # A single page is read with its lists of links folded, and a site's sample without.
    found = split_blocks(page.tree.body or page.tree.root, fold=zlib.crc32(page.body) % 3 > 0)
    lines = [unfolded(block) if block.folded else [block] for block in found.blocks]
    marks = iter(align([line.text for each in lines for line in each], text))
    labels = np.array([2 * sum(next(marks) for _ in each) > len(each) for each in lines], bool)
    texts = [" ".join(line.text for line in each) for each in lines]
    if not labels.any() or f1("\n".join(np.array(texts, object)[labels]), {"text": text}) < 0.75:
        return []  # The label is not the text of this page.
    declared = DeclaredText.of(page)
    labels &= np.array(declared.titles(texts)) < 0.5
    features = BlockFeatures(found, declared)
    # A block counts as much as getting it wrong would cost its page.
    cost = (features.size + 15) / (features.size[labels].sum() + 150)
    kinds, overview = read_declared(page).kinds, None
    if kind not in ("", "varied") and may_be_overview(texts, features):
        overview = OverviewFeatures(found.blocks, found.elements, features, kinds)
    return [Example(site, features, labels, weight * np.minimum(cost, 0.2), kind, kinds, overview)]


def examples(corpora):
    found = []
    for name in SETS:
        for row in gold(corpora, name):
            html = page_bytes(corpora, name, row).decode(row["encoding"], "replace")
            kind, text = row.get("type", name), row["text"] or ""
            weight = _WEIGHTS.get(kind, _OTHER_WEIGHT)
            usable = _example(row["site"], html, text, weight, kind)
            found += usable
            is_article = kind in ("turing", "article")
            for turn in range(len(usable) * {"turing": 3, "forum": 0}.get(kind, 1)):
                varied = vary(
                    html, text, random.Random(f"{row['id']}{turn}"), is_article=is_article
                )
                found += _example(row["site"], *varied, min(weight, 1), "varied" * is_article)
    for seed in range(INVENTED_PAGES):
        found += _example(f"invented-{seed}", *invent(seed), _WEIGHTS["invented"])
    return found
