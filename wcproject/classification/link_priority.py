"""What a focused crawl makes of each page: which links to follow, and how soon."""

import dataclasses
import datetime as dt
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

from wcproject.classification.features import PageFeatures
from wcproject.classification.hybrid import Classification
from wcproject.classification.model import Model
from wcproject.classification.scoring import Evidence, LinkScorer
from wcproject.classification.traps import (
    Repetition,
    counts_on,
    is_endless,
    says_nothing_new,
    shape_of,
)
from wcproject.store.values import Note, Task

START_PRIORITY = 1000.0
_START_RELEVANCE = 0.5
"""The user chose a start page, so its links are worth a look whatever it says itself."""
_PAID_FOR = 100.0
"""A borrowed page costs no further fetch, so it goes first."""
_FREE_RUN = 5
_RUN_COST = 0.4
_LONGEST_IDLE_RUN = 12


@dataclass(frozen=True, slots=True)
class Course:
    tasks: list[Task]
    notes: list[Note]


def evidence_of(task: Task) -> Evidence | None:
    """None for a start page."""
    return Evidence(*task.data["evidence"]) if "evidence" in task.data else None


class LinkPrioritiser:
    def __init__(
        self, model: Model, topic: str, detour: int, state: Mapping[str, Any] | None = None
    ) -> None:
        """`detour` is the most off-topic pages in a row whose links are still followed."""
        self._label = model.label_of(topic)
        self.topic = model.classes[self._label].name
        self._detour = detour
        self._repetition = Repetition()
        self.scorer = LinkScorer(model, self._label, state)

    def follow(
        self,
        task: Task,
        reading: PageFeatures,
        verdict: Classification,
        borrowed: Container[str] = (),
    ) -> Course:
        """Learn from the page that `task` brought, and choose among its links.

        `borrowed` has the keys of those that were fetched to classify it.
        """
        url, came_by = task.link.url, evidence_of(task)
        repeated = self._repetition.repeats(url, reading.text)
        chance = verdict.chances[self._label] if verdict.chances and not repeated else 0.0
        relevance = self.scorer.relevance(chance)
        if came_by is None:
            came_by, detour, relevance = Evidence(), 0, max(relevance, _START_RELEVANCE)
        else:
            self.scorer.learn(task.link, came_by, reading.title, relevance)
            detour = 0 if verdict.topic == self.topic else came_by.detour + 1
            if not verdict.topic or detour > self._detour:
                return Course([], [])
        tasks, traps = [], set()
        today = dt.date.today()
        for outlink in reading.links:
            link = outlink.link
            onward = counts_on(url, link.url)
            paging = onward and says_nothing_new(outlink.label, came_by.label)
            run = came_by.run + 1 if paging or repeated else 0
            if is_endless(link.url, today) or (repeated and onward and run > _LONGEST_IDLE_RUN):
                traps.add(shape_of(link.url))
            elif not outlink.is_file:
                evidence = self.scorer.evidence(outlink, relevance)._replace(
                    detour=detour, run=run, borrowed=link.key in borrowed
                )
                tasks.append(self._ranked(Task(link, data={"parent": task.id}), evidence))
        notes = [Note("trap", f"turned back at {shape}") for shape in sorted(traps)[:1]]
        return Course(tasks, notes)

    def disappointed(self, task: Task) -> None:
        """Learn from a link that led to no page at all."""
        if evidence := evidence_of(task):
            self.scorer.learn(task.link, evidence, "", 0.0)

    def reconsidered(self, waiting: Task) -> Task:
        """A waiting task, ranked by all that has been learnt since it was found."""
        evidence = evidence_of(waiting)
        return self._ranked(waiting, evidence) if evidence else waiting

    def reinforced(self, sightings: Mapping[str, Task], waiting: Task) -> Task:
        """A waiting task, with the word of one more page. `sightings` are its links, by key."""
        again = sightings[waiting.link.key]
        evidence, more = evidence_of(waiting), evidence_of(again)
        if evidence is None or more is None or waiting.data["parent"] == again.data["parent"]:
            return waiting
        return self._ranked(waiting, evidence.merged(more))

    def _ranked(self, task: Task, evidence: Evidence) -> Task:
        priority = self.scorer.score(task.link, evidence) + _PAID_FOR * evidence.borrowed
        priority -= _RUN_COST * max(0, evidence.run - _FREE_RUN)
        data = {**task.data, "evidence": list(evidence)}
        return dataclasses.replace(task, priority=round(priority, 4), data=data)
