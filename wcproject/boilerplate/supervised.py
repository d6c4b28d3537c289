"""Learn from pages with known body text, as Kim and Kim publish (JKIICE 26(4), 2022)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from wcproject.boilerplate.alignment import align, words
from wcproject.boilerplate.blocks import Block, split_blocks
from wcproject.boilerplate.layout_pages import rank_texts
from wcproject.boilerplate.learning import elect, in_fixed_order, with_layouts
from wcproject.boilerplate.model import shipped_model
from wcproject.boilerplate.pins import Paths, box_path
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.boilerplate.template import Template
from wcproject.errors import InputError, PageError
from wcproject.pages.page import Page

Labelled = tuple[Page, str]
"""A page and its body text."""


@dataclass(frozen=True, slots=True)
class Published:
    """The three keys of a channel file, and how they fare on the pages that gave them."""

    paths: list[str]
    ranks: dict[str, int]
    boundary: int
    errors: dict[int, float]
    """For each boundary, the text wrongly kept or dropped, as a share of all the body text."""
    pages: int
    """The number of different articles whose text was found on their page."""
    unfound: list[int]
    """The places, among the examples, of the texts that are not on their page."""


def learn_published(examples: Iterable[Labelled]) -> Published:
    seen: set[int] = set()
    counts: Counter[str] = Counter()
    sizes: Counter[tuple[str, str, bool]] = Counter()
    unfound = []
    for place, (page, body) in enumerate(examples):
        blocks = _blocks(page)
        labels = align([block.text for block in blocks], body)
        if not any(labels):
            unfound.append(place)
        elif (story := hash(words(body))) not in seen:
            seen.add(story)
            counts.update({block.text for block in blocks})
            for block, is_body in zip(blocks, labels, strict=True):
                sizes[f"html>body{block.element.path}", block.text, is_body] += len(block.text)
    if not seen:
        raise InputError("none of the body texts was found on its page")
    ranks = rank_texts(counts)
    by_rank: dict[int, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for (path, text, is_body), size in sizes.items():
        by_rank[ranks.get(text, 1)][path, is_body] += size
    total = sum(size for (_, _, is_body), size in sizes.items() if is_body)
    # Within a boundary, a path is worth listing if it holds more body than other text.
    balance: Counter[str] = Counter()
    balances, errors = {}, {}
    for rank in sorted(by_rank):
        for (path, is_body), size in by_rank[rank].items():
            balance[path] += size if is_body else -size
        balances[rank] = dict(balance)
        errors[rank] = 1 - sum(max(each, 0) for each in balance.values()) / total
    boundary = min(errors, key=errors.__getitem__)
    worth = {**{path: min(each, 0) for path, each in balance.items()}, **balances[boundary]}
    return Published(_listed(worth), ranks, boundary, errors, len(seen), unfound)


def _blocks(page: Page) -> list[Block]:
    try:
        return split_blocks(page.tree.body).blocks if page.tree.body else []
    except PageError:
        return []


def _listed(worth: Mapping[str, int]) -> list[str]:
    """The paths worth keeping, in few entries that also cover markup the examples lacked."""
    good = {path for path, each in worth.items() if each > 0}
    bad = {path for path, each in worth.items() if each < 0}
    above_bad = {above for path in bad for above in _prefixes(path)}
    entries = set()
    for path in good:
        clean = next((above for above in _prefixes(path) if above not in above_bad), "")
        is_box = len(clean) < len(box_path(path)) or clean.endswith(("div", "td"))
        entries.add(f"{clean}>*" if clean and is_box else path)
    entries -= {path for path in entries if box_path(path) != path and box_path(path) in entries}
    listed = Paths(entries)
    exceptions = (path for path in bad if path in listed)
    return sorted(entries) + sorted(f"-{path}" for path in exceptions)


def _prefixes(path: str) -> list[str]:
    steps = path.split(">")
    return [">".join(steps[:end]) for end in range(2, len(steps) + 1)]


def learn_from_labels(examples: Iterable[Labelled], previous: Template) -> Template:
    """Return a template as `learn` does, with the labels in place of the model's scores."""
    bodies = {page: body for page, body in examples if _blocks(page)}
    scored_pages, stories = [], dict[tuple[str, ...], int]()
    for page in in_fixed_order(bodies):
        scored = ScoredPage.of(page, shipped_model())
        if scored and any(labels := align(scored.texts, bodies[page])):
            scored.set_chances(np.array(labels, float), np.zeros(len(labels), bool))
            scored.story = stories.setdefault(words(bodies[page]), len(stories))
            scored_pages.append(scored)
    groups = elect(scored_pages, min(2, len(stories)))
    return with_layouts(Template((), previous.corrections), groups)
