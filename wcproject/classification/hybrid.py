"""The hybrid classifier's five steps: text, borrowed text, two host votes, unclassified."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from wcproject.classification.bayes import Prediction
from wcproject.classification.features import Outlink, PageFeatures
from wcproject.classification.hosts import ballot_of
from wcproject.classification.model import Model
from wcproject.classification.scoring import citation_names

Lender = Callable[[Outlink], Awaitable[PageFeatures | None]]
"""Gives the page that a link leads to, or None if it cannot be had."""

MAX_BORROWED = 3
MIN_DENSITY = 0.5
"""Known words for each kilobyte of HTML."""
AMPLE_WORDS = 50
"""So many known words are enough, however much markup surrounds them."""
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
    chances: tuple[float, ...] = ()
    """The probability of each of the model's classes; empty when unclassified."""


def by_own_text(model: Model, reading: PageFeatures) -> Classification | None:
    """The first step alone, which settles most pages and needs none of their links."""
    own = model.bayes.judge(reading.content)
    return _by_text(model, own, Step.TEXT) if _is_enough(model, own, reading.size) else None


async def classify(
    model: Model, reading: PageFeatures, lend: Lender, tries: int = MAX_BORROWED
) -> Classification:
    """`lend` is asked for at most `tries` links, the most promising first."""
    if verdict := by_own_text(model, reading):
        return verdict

    borrowed: list[PageFeatures] = []
    pooled = own = model.bayes.judge(reading.content)
    for link in promising(model, reading)[:tries]:
        if (other := await lend(link)) is None:
            continue
        borrowed.append(other)
        share = 10_000  # Characters: one long page must not drown the others.
        pooled = model.bayes.judge("\n".join(each.content[:share] for each in (reading, *borrowed)))
        settled = _is_enough(model, pooled, reading.size) and pooled.chances.max() >= _SURE
        if settled or len(borrowed) == MAX_BORROWED:
            break
    # Three picture pages' captions together are still captions.
    size = reading.size + sum(each.size for each in borrowed)
    if borrowed and _is_enough(model, pooled, size, model.floor * (1 + len(borrowed))):
        return _by_text(model, pooled, Step.BORROWED_TEXT)

    voted = _by_vote(model, [reading], Step.HOST_VOTE) or _by_vote(
        model, borrowed, Step.FURTHER_VOTE
    )
    return _weigh(model, own, voted)


def _weigh(model: Model, own: Prediction, voted: Classification | None) -> Classification:
    """A page's few words have a say beside the vote: a telling title beats a weak vote."""
    if not own.known:
        return voted or Classification(Step.UNCLASSIFIED)
    chances = own.chances * (voted.chances if voted else 1.0)
    joint = tuple((chances / chances.sum()).tolist())
    if voted and chances.argmax() == voted.chances.index(max(voted.chances)):
        return _verdict(model, voted.step, joint)
    second, first = sorted(own.chances)[-2:]
    if first >= _CLEAR_ODDS * second:
        return _verdict(model, Step.TEXT, joint)
    return voted or Classification(Step.UNCLASSIFIED)


def promising(model: Model, reading: PageFeatures) -> list[Outlink]:
    """The links worth borrowing from, best first: those that a page's author chose for it."""

    def is_stock(link: Outlink) -> bool:
        """Whether the examples of every class have it too, as with "Privacy policy"."""
        rows = (model.citations.rows.get(name) for name in citation_names(link.link, link.label))
        return any(row is not None and model.citations.counts[row].all() for row in rows)

    def promise(link: Outlink) -> tuple[bool, bool, int]:
        described = min(len(link.label.split()), 6) + 2 * link.pictured
        return not link.marginal, not is_stock(link), described

    links = (
        link
        for link in reading.links
        if not link.is_file and (link.site == reading.site or not model.hosts.is_common(link.site))
    )
    return sorted(links, key=promise, reverse=True)


def _is_enough(model: Model, opinion: Prediction, size: int, floor: int = 0) -> bool:
    if not size:
        return bool(opinion.known)
    needed = min(AMPLE_WORDS, MIN_DENSITY * size / 1000)
    return opinion.known >= max(floor or model.floor, needed)


def _by_text(model: Model, opinion: Prediction, step: Step) -> Classification:
    return _verdict(model, step, tuple(opinion.chances.tolist()))


def _by_vote(model: Model, readings: Iterable[PageFeatures], step: Step) -> Classification | None:
    if (won := model.hosts.vote(ballot_of(readings))) is None:
        return None
    rest = (1 - won[1]) / (len(model.classes) - 1)
    chances = tuple(won[1] if label == won[0] else rest for label in range(len(model.classes)))
    return _verdict(model, step, chances)


def _verdict(model: Model, step: Step, chances: tuple[float, ...]) -> Classification:
    best = max(chances)
    return Classification(step, model.classes[chances.index(best)].name, round(best, 3), chances)
