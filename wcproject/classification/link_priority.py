"""Choose which links a focused crawl follows, and set their priorities."""

import datetime as dt
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any

from wcproject.classification.features import PageFeatures
from wcproject.classification.hybrid import Classification
from wcproject.classification.link_scoring import LinkEvidence, LinkScorer
from wcproject.classification.model import Model
from wcproject.classification.traps import (
    RepeatDetector,
    differ_only_in_numbers,
    is_paging_label,
    is_trap,
    url_pattern,
)
from wcproject.reasons import Reason
from wcproject.store.values import Note, Task

START_PRIORITY = 1000.0
_START_RELEVANCE = 0.5
"""The least relevance of a start page: the user chose it, so its links are followed."""
_FETCHED_BONUS = 100.0
"""A borrowed page costs no further fetch, so it goes first."""
_FREE_RUN = 5
_RUN_COST = 0.4
_LONGEST_IDLE_RUN = 12


def evidence_of(task: Task) -> LinkEvidence | None:
    """Return the evidence stored with a task, or None for a start page."""
    return LinkEvidence(*task.data["evidence"]) if "evidence" in task.data else None


class LinkPrioritiser:
    def __init__(
        self, model: Model, topic: str, detour: int, state: Mapping[str, Any] | None = None
    ) -> None:
        """`detour` is the most off-topic pages in a row whose links are still followed."""
        self._label = model.label_of(topic)
        self.topic = model.classes[self._label].name
        self._detour = detour
        self._repeats = RepeatDetector()
        self.scorer = LinkScorer(model, self._label, state)

    def follow(
        self,
        task: Task,
        features: PageFeatures,
        result: Classification,
        borrowed: Container[str] = (),
    ) -> tuple[list[Task], list[Note]]:
        """Learn from the page fetched for `task`, and return the links to follow and any notes.

        `borrowed` has the keys of those that were fetched to classify it.
        """
        url, inlink = task.link.url, evidence_of(task)
        repeated = self._repeats.repeats(url, features.text)
        probability = (
            result.probabilities[self._label] if result.probabilities and not repeated else 0.0
        )
        relevance = self.scorer.relevance(probability)
        if inlink is None:
            inlink, detour, relevance = LinkEvidence(), 0, max(relevance, _START_RELEVANCE)
        else:
            self.scorer.learn(task.link, inlink, features.title, relevance)
            detour = 0 if result.topic == self.topic else inlink.detour + 1
            if not result.topic or detour > self._detour:
                return [], []
        tasks, traps = [], set()
        today = dt.date.today()
        for outlink in features.links:
            link = outlink.link
            onward = differ_only_in_numbers(url, link.url)
            paging = onward and is_paging_label(outlink.label, inlink.label)
            run = inlink.run + 1 if paging or repeated else 0
            if is_trap(link.url, today) or (repeated and onward and run > _LONGEST_IDLE_RUN):
                traps.add(url_pattern(link.url))
            elif not outlink.is_file:
                evidence = self.scorer.evidence(outlink, relevance)._replace(
                    detour=detour, run=run, borrowed=link.key in borrowed
                )
                tasks.append(self._ranked(Task(link, data={"parent": task.id}), evidence))
        notes = [Note("trap", Reason("trap", shape=shape)) for shape in sorted(traps)[:1]]
        return tasks, notes

    def learn_from_failure(self, task: Task) -> None:
        """Count a link that gave no page as off-topic."""
        if evidence := evidence_of(task):
            self.scorer.learn(task.link, evidence, "", 0.0)

    def rescored(self, waiting: Task) -> Task:
        """Return a waiting task with its priority recomputed by the current scorer."""
        evidence = evidence_of(waiting)
        return self._ranked(waiting, evidence) if evidence else waiting

    def with_inlink(self, outlinks: Mapping[str, Task], waiting: Task) -> Task:
        """Rescore a waiting task that another page links to. `outlinks` are that page's."""
        again = outlinks[waiting.link.key]
        evidence, more = evidence_of(waiting), evidence_of(again)
        if evidence is None or more is None or waiting.data["parent"] == again.data["parent"]:
            return waiting
        return self._ranked(waiting, evidence.merged(more))

    def _ranked(self, task: Task, evidence: LinkEvidence) -> Task:
        priority = self.scorer.score(task.link, evidence) + _FETCHED_BONUS * evidence.borrowed
        priority -= _RUN_COST * max(0, evidence.run - _FREE_RUN)
        data = {**task.data, "evidence": list(evidence)}
        return replace(task, priority=round(priority, 4), data=data)
