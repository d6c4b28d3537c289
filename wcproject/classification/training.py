"""Train a classifier from labelled examples."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from wcproject.analysis.nouns import nouns_of
from wcproject.classification.class_counts import ClassCounts
from wcproject.classification.features import Example
from wcproject.classification.fitting import content_terms, fit
from wcproject.classification.hosts import HostClassifier, HostCounts, count_hosts
from wcproject.classification.link_scoring import citation_names
from wcproject.classification.model import Model, TopicClass
from wcproject.classification.terms import MAX_CHARACTERS, words
from wcproject.console import progress
from wcproject.errors import InputError

FLOOR = 8
_MAX_NAMES = 200_000
_TITLE_WORDS = 10
_SAMPLE = 300
_SHOWN_WORDS = 12


@dataclass(frozen=True, slots=True)
class _ExampleSummary:
    """The parts of an example that training keeps in memory."""

    text: str
    title: str
    site: str
    host_counts: HostCounts
    citations: set[str]
    outward: bool


def train(examples: Iterable[Example]) -> Model:
    """Return the trained model. Raises InputError without two classes that have text."""
    summaries = _gather(examples)
    texts = _texts(summaries)
    labels = np.repeat(np.arange(len(texts)), [len(each) for each in texts])
    everything = [text for each in texts for text in each]
    fitted = fit(progress(everything, "counting words", len(everything)), labels)
    floor = max(1, min(FLOOR, int(median(len(words(text)) for text in everything) / 2)))
    labelled = [(label, one) for label, each in enumerate(summaries.values()) for one in each]
    training = [(label, summary) for label, summary in labelled if not summary.outward]

    def is_off_topic(label: int, summary: _ExampleSummary) -> bool:
        if not summary.outward:
            return False
        prediction = fitted.bayes.predict(summary.text)
        return prediction.known >= floor and prediction.probabilities.argmax() != label

    def right(label: int) -> int | None:
        predicted = fitted.predicted
        return None if predicted is None else int((predicted[labels == label] == label).sum())

    distinctive = _distinctive_words(texts)
    linking = [(at, one.site, one.host_counts) for at, one in labelled if not is_off_topic(at, one)]
    count = len(texts)
    return Model(
        tuple(
            TopicClass(name, len(texts[label]), right(label), distinctive[label])
            for label, name in enumerate(summaries)
        ),
        fitted.bayes,
        HostClassifier.learn(linking, count),
        floor,
        ClassCounts(fitted.bayes.vocabulary, fitted.document_counts),
        ClassCounts.of(((at, content_terms(one.title)) for at, one in training), count, _MAX_NAMES),
        ClassCounts.of(((at, one.citations) for at, one in training), count, _MAX_NAMES),
    )


def _gather(examples: Iterable[Example]) -> dict[str, list[_ExampleSummary]]:
    summaries: dict[str, list[_ExampleSummary]] = {}
    for example in examples:
        features = example.features
        summaries.setdefault(example.topic, []).append(
            _ExampleSummary(
                features.content[:MAX_CHARACTERS],
                features.title or _opening(features.text),
                features.site,
                count_hosts([features]),
                {name for link in features.links for name in citation_names(link.link, link.label)},
                example.outward,
            )
        )
    return dict(sorted(summaries.items()))


def _opening(text: str) -> str:
    """Make a title for plain text: a short first line, or else its first words."""
    first = text.lstrip().partition("\n")[0].split(maxsplit=_TITLE_WORDS)
    return " ".join(first if len(first) <= _TITLE_WORDS else first[: _TITLE_WORDS // 2])


def _texts(summaries: dict[str, list[_ExampleSummary]]) -> list[list[str]]:
    """Return each class's distinct texts. A duplicate would leak across cross-validation folds."""
    check_classes(list(summaries))
    texts = []
    for name, each in summaries.items():
        distinct = dict.fromkeys(summary.text for summary in each if not summary.outward)
        texts.append([text for text in distinct if content_terms(text[:2_000])])
        if not texts[-1]:
            raise InputError("the class {name!r} has no example with any text", name=name)
    return texts


def check_classes(names: Sequence[str]) -> None:
    if not names:
        raise InputError("there are no examples; give a folder with a subfolder for each class")
    if len(names) == 1:
        raise InputError(
            "{names!r} is the only class, and a classifier learns from a contrast: add a "
            "second class with ten or more pages on other subjects, as a subfolder named "
            "'other' or with --pages other=FOLDER, --urls other=FILE or --job other=JOB",
            names=names[0],
        )


def _distinctive_words(texts: list[list[str]]) -> list[tuple[str, ...]]:
    """For each class, the nouns that are both frequent in it and rare outside it."""
    samples = [each[:: math.ceil(len(each) / _SAMPLE)] for each in texts]
    spreads = [Counter(noun for text in each for noun in _nouns(text)) for each in samples]
    everywhere = sum(spreads, Counter[str]())
    total = sum(map(len, samples))
    distinctive = []
    for sample, spread in zip(samples, spreads, strict=True):
        worth = {}
        for noun, count in spread.items():
            inside = count / len(sample)
            outside = (everywhere[noun] - count + 0.5) / (total - len(sample) + 1)
            worth[noun] = inside * math.log(inside / outside)
        best = sorted(worth, key=lambda noun: (-worth[noun], noun))[:_SHOWN_WORDS]
        distinctive.append(tuple(noun for noun in best if worth[noun] > 0))
    return distinctive


def _nouns(text: str) -> set[str]:
    found = (noun.lower() for noun in nouns_of(text[:3_000]))
    return {noun for noun in found if len(noun) > 1 and noun not in ENGLISH_STOP_WORDS}
