"""Classify a page by its text, else by linked pages' text, else by host votes."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from wcproject.classification.features import Outlink, PageFeatures
from wcproject.classification.hosts import count_hosts
from wcproject.classification.link_scoring import citation_names
from wcproject.classification.model import Model
from wcproject.classification.naive_bayes import Floats, Prediction

LinkFetcher = Callable[[Outlink], Awaitable[PageFeatures | None]]
"""Returns the page that a link leads to, or None if it cannot be fetched."""

MAX_BORROWED = 3
MIN_DENSITY = 0.5
"""The fewest known words per kilobyte of HTML for the text to be trusted."""
AMPLE_WORDS = 50
"""This many known words are enough at any density."""
_SURE = 0.9
_CLEAR_ODDS = 1.5


class Step(StrEnum):
    TEXT = "text"
    BORROWED_TEXT = "borrowed_text"
    HOST_VOTE = "host_vote"
    FURTHER_VOTE = "further_vote"
    UNCLASSIFIED = "unclassified"


@dataclass(frozen=True, slots=True)
class Classification:
    step: Step
    topic: str = ""
    confidence: float | None = None
    probabilities: tuple[float, ...] = ()
    """The probability of each of the model's classes; empty when unclassified."""


def by_own_text(model: Model, features: PageFeatures) -> Classification | None:
    """Classify by the page's own text, or return None if it has too little."""
    own = model.bayes.predict(features.content)
    enough = _is_enough(model, own, features.size)
    return _classification(model, Step.TEXT, own.probabilities) if enough else None


async def classify(
    model: Model, features: PageFeatures, fetch_linked: LinkFetcher, tries: int = MAX_BORROWED
) -> Classification:
    """Try each `Step` in order. At most `tries` linked pages are fetched, best first."""
    pooled = own = model.bayes.predict(features.content)
    if _is_enough(model, own, features.size):
        return _classification(model, Step.TEXT, own.probabilities)

    borrowed: list[PageFeatures] = []
    for link in links_to_borrow(model, features)[:tries]:
        if (other := await fetch_linked(link)) is None:
            continue
        borrowed.append(other)
        share = 10_000  # Characters: one long page must not drown the others.
        pooled = model.bayes.predict(
            "\n".join(each.content[:share] for each in (features, *borrowed))
        )
        settled = _is_enough(model, pooled, features.size) and pooled.probabilities.max() >= _SURE
        if settled or len(borrowed) == MAX_BORROWED:
            break
    # Raise the minimum with each page, or the captions of image pages would add up to enough.
    size = features.size + sum(each.size for each in borrowed)
    if borrowed and _is_enough(model, pooled, size, model.floor * (1 + len(borrowed))):
        return _classification(model, Step.BORROWED_TEXT, pooled.probabilities)

    voted = _by_vote(model, [features], Step.HOST_VOTE) or _by_vote(
        model, borrowed, Step.FURTHER_VOTE
    )
    return _combine(model, own, voted)


def _combine(model: Model, own: Prediction, voted: Classification | None) -> Classification:
    """Combine a short text's prediction with the host vote. A clear title beats a weak vote."""
    if not own.known:
        return voted or Classification(Step.UNCLASSIFIED)
    probabilities = own.probabilities * (voted.probabilities if voted else 1.0)
    joint = probabilities / probabilities.sum()
    if voted and probabilities.argmax() == np.argmax(voted.probabilities):
        return _classification(model, voted.step, joint)
    second, first = sorted(own.probabilities)[-2:]
    if first >= _CLEAR_ODDS * second:
        return _classification(model, Step.TEXT, joint)
    return voted or Classification(Step.UNCLASSIFIED)


def links_to_borrow(model: Model, features: PageFeatures) -> list[Outlink]:
    """Rank the links to borrow text from: content links before menus and boilerplate."""

    def is_boilerplate(link: Outlink) -> bool:
        """Whether the examples of every class have it too, as with "Privacy policy"."""
        rows = (model.citations.rows.get(name) for name in citation_names(link.link, link.label))
        return any(row is not None and model.citations.counts[row].all() for row in rows)

    def rank(link: Outlink) -> tuple[bool, bool, int]:
        described = min(len(link.label.split()), 6) + 2 * link.pictured
        return not link.marginal, not is_boilerplate(link), described

    links = (
        link
        for link in features.links
        if not link.is_file and (link.site == features.site or not model.hosts.is_common(link.site))
    )
    return sorted(links, key=rank, reverse=True)


def _is_enough(model: Model, prediction: Prediction, size: int, floor: int = 0) -> bool:
    if not size:
        return bool(prediction.known)
    needed = min(AMPLE_WORDS, MIN_DENSITY * size / 1000)
    return prediction.known >= max(floor or model.floor, needed)


def _by_vote(model: Model, pages: Iterable[PageFeatures], step: Step) -> Classification | None:
    if (won := model.hosts.vote(count_hosts(pages))) is None:
        return None
    label, probability = won
    probabilities = np.full(len(model.classes), (1 - probability) / (len(model.classes) - 1))
    probabilities[label] = probability
    return _classification(model, step, probabilities)


def _classification(model: Model, step: Step, probabilities: Floats) -> Classification:
    topic, confidence = model.classes[probabilities.argmax()].name, float(probabilities.max())
    return Classification(step, topic, round(confidence, 3), tuple(probabilities.tolist()))
