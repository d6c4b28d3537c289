"""Score a link before it is fetched, and update the scorer online after each fetch.

Each feature (anchor text, URL, the pages that link to it ...) gives the log-odds by
which it raises the topic's probability. A logistic model weighs the features. The examples
give the initial counts and the crawl updates them, like the apprentice of Chakrabarti,
Punera and Subramanyam (2002).
"""

import math
from collections.abc import Mapping
from statistics import fmean
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from wcproject.classification.features import Outlink
from wcproject.classification.model import Model
from wcproject.classification.terms import terms, words
from wcproject.classification.traps import url_pattern
from wcproject.pages.links import Link
from wcproject.pages.urls import site_of

MAX_COUNTS = 20_000
_VERSION = 1
_MAX_BASE_RATE = 0.15
"""The highest prior for on-topic pages on the web, whatever their share of the examples."""
_LEARNING_RATE = 0.02


class LinkFeatures(NamedTuple):
    label_in_texts: float
    best_word: float
    label_in_titles: float
    inlinks: float
    near: float
    address: float
    neighbourhood: float
    marginal: float


_FIRST_WEIGHTS = LinkFeatures(0.25, 0.2, 0.3, 0.7, 0.2, 0.15, 0.3, -1.0)


class LinkEvidence(NamedTuple):
    """What is known about a waiting link. It is stored with its task in the frontier."""

    label: str = ""
    near: float = 0.0
    marginal: bool = False
    parents: int = 0
    good_parents: float = 0.0
    """The sum of the parents' on-topic probabilities."""
    detour: int = 0
    """The fewest off-topic pages in a row that lead to it."""
    run: int = 0
    """How many steps in a row to it only changed a number in the address, or repeated a text."""
    borrowed: bool = False
    """Whether its page has been fetched already, to classify another."""

    def merged(self, other: "LinkEvidence") -> "LinkEvidence":
        """Combine with the evidence from another page that has the same link."""
        fuller = max(self, other, key=lambda each: (not each.marginal, len(each.label)))
        return fuller._replace(
            near=max(self.near, other.near),
            parents=self.parents + other.parents,
            good_parents=self.good_parents + other.good_parents,
            detour=min(self.detour, other.detour),
            run=min(self.run, other.run),
            borrowed=self.borrowed or other.borrowed,
        )


def citation_names(link: Link, label: str) -> list[str]:
    """The names that a link is counted under. A saved page's relative links have only a label."""
    name = " ".join(words(label))
    return [f"@{link.key}", name] if name else [f"@{link.key}"]


class LinkScorer:
    def __init__(self, model: Model, label: int, state: Mapping[str, Any] | None = None) -> None:
        self._model, self._label = model, label
        inside = model.classes[label].examples
        outside = sum(each.examples for each in model.classes) - inside
        self._base = min(_MAX_BASE_RATE, inside / (inside + outside))
        self._oversampling = inside / outside * (1 - self._base) / self._base
        """The factor by which on-topic pages are over-represented in the examples."""
        state = state if state and state["version"] == _VERSION else {}
        self._weights: list[float] = list(state.get("weights", _FIRST_WEIGHTS))
        self._bias: float = state.get("bias", -2.0)
        self._counts: dict[str, list[float]] = dict(state.get("counts", {}))
        """For each name, the on-topic and off-topic fetches that had it, the latest last."""
        self._text_lifts: dict[str, float] = {}

    def state(self) -> dict[str, Any]:
        """All that was learnt, as JSON values."""
        counts = dict(self._counts)
        return {"version": _VERSION, "weights": self._weights, "bias": self._bias, "counts": counts}

    def relevance(self, probability: float) -> float:
        """Correct a page's on-topic probability for the topic's base rate on the web."""
        return probability / (probability + (1 - probability) * self._oversampling)

    def evidence(self, link: Outlink, relevance: float) -> LinkEvidence:
        """Return the evidence for a link on a page with this on-topic probability."""
        lifts = [self._text_lift(term) for term in set(terms(link.near))]
        near = round(sum(lifts) / (len(lifts) + 2), 3)
        return LinkEvidence(link.label, near, link.marginal, 1, round(relevance, 3))

    def score(self, link: Link, evidence: LinkEvidence) -> float:
        """The log-odds that `link` leads to the topic."""
        return self._combine(self._features(link, evidence))

    def learn(self, link: Link, evidence: LinkEvidence, title: str, relevance: float) -> None:
        features = self._features(link, evidence)
        error = relevance - 1 / (1 + math.exp(-max(-30.0, self._combine(features))))
        # Normalised, so that one link with extreme features cannot upset the weights.
        step = _LEARNING_RATE * error / math.sqrt(1 + sum(value * value for value in features))
        self._weights = [
            old + step * value for old, value in zip(self._weights, features, strict=True)
        ]
        self._bias += 5 * _LEARNING_RATE * error
        names = {
            *terms(f"{evidence.label} {title}"),
            *(f"/{term}" for term in _address_terms(link.url)),
            *_neighbourhoods(link.url),
        }
        for name in sorted(names):
            good, bad = self._counts.pop(name, (0.0, 0.0))
            self._counts[name] = [round(good + relevance, 2), round(bad + 1 - relevance, 2)]
        while len(self._counts) > MAX_COUNTS:
            del self._counts[next(iter(self._counts))]

    def _combine(self, features: LinkFeatures) -> float:
        return self._bias + sum(a * b for a, b in zip(self._weights, features, strict=True))

    def _features(self, link: Link, evidence: LinkEvidence) -> LinkFeatures:
        label, address = set(terms(evidence.label)), _address_terms(link.url)
        in_texts = [self._text_lift(term) for term in label] or [0.0]
        in_titles = sum(self._title_lift(term) for term in label)
        cited = (
            self._model.citations.get(name, self._label)
            for name in citation_names(link, evidence.label)
        )
        good, bad = next((counts for counts in cited if any(counts)), (0, 0))
        inlinks = self._lift(
            good / self._oversampling + evidence.good_parents,
            bad + evidence.parents - evidence.good_parents,
        )
        in_address = (
            self._text_lift(term) + self._crawl_log_odds(f"/{term}") for term in address - label
        )
        host = self._model.hosts.by_class.get(site_of(link.url), self._label)
        return LinkFeatures(
            label_in_texts=fmean(in_texts),
            best_word=max(in_texts),
            label_in_titles=in_titles / math.sqrt(_length(evidence.label, label)),
            inlinks=inlinks,
            near=evidence.near,
            address=sum(in_address) / math.sqrt(len(address) or 1),
            neighbourhood=self._example_lift(*host) / 2
            + fmean(map(self._crawl_log_odds, _neighbourhoods(link.url))),
            marginal=evidence.marginal,
        )

    def _lift(self, good: float, bad: float, smoothing: float = 2.0) -> float:
        """Return the smoothed log-odds that these counts add to the base rate."""
        return math.log((good / self._base + smoothing) / (bad / (1 - self._base) + smoothing))

    def _example_lift(self, good: int, bad: int, smoothing: float = 2.0) -> float:
        return self._lift(good / self._oversampling, bad, smoothing)

    def _text_lift(self, term: str) -> float:
        if term not in self._model.texts.rows:
            return 0.0
        if term not in self._text_lifts:
            counts = self._model.texts.get(term, self._label)
            self._text_lifts[term] = self._example_lift(*counts, smoothing=4.0)
        return self._text_lifts[term]

    def _title_lift(self, term: str) -> float:
        good, bad = self._model.titles.get(term, self._label)
        proven, disproven = self._counts.get(term, (0.0, 0.0))
        return self._lift(good / self._oversampling + proven, bad + disproven)

    def _crawl_log_odds(self, name: str) -> float:
        """The log-odds of the topic among the fetches that had `name`."""
        good, bad = self._counts.get(name, (0.0, 0.0))
        return math.log((good + 1) / (bad + 1))


def _length(label: str, label_terms: set[str]) -> float:
    """Return the label's length for normalising, corrected for a word's correlated n-grams."""
    return (len(label_terms) or 1) ** 2 / (len(set(words(label))) or 1)


def _address_terms(url: str) -> set[str]:
    parts = urlsplit(url)
    pieces = unquote(f"{parts.path} {parts.query}")
    return {term for term in terms(pieces) if len(term) > 2 or not term.isascii()}


def _neighbourhoods(url: str) -> tuple[str, str]:
    return f"//{site_of(url)}", f"#{url_pattern(url)}"
