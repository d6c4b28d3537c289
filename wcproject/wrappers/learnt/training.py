"""Choosing, from all the places of a field's values, those that hold up on every example."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wcproject.wrappers.learnt.cues import PageCues
from wcproject.wrappers.learnt.labels import plain
from wcproject.wrappers.learnt.locators import Field, Locator
from wcproject.wrappers.learnt.occurrences import occurrences, promise, spot_for
from wcproject.wrappers.records import Fields, Value

_SPOTS_TRIED = 6
_SPOTS_KEPT = 4
_TYPED = str.maketrans("‘’“”–—−", "''\"\"---")


@dataclass(frozen=True)
class Lesson:
    """A page or a row, and the values wanted from it. None says that a field is not there."""

    survey: PageCues
    fields: Fields


def folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().translate(_TYPED).split())


def same_value(found: Value, wanted: Value) -> bool:
    """Spaces and case do not count, and a link may be written in full or as the page has it."""
    if isinstance(found, list) and isinstance(wanted, list):
        return all(any(same_value(each, one) for each in found) for one in wanted)
    if not (isinstance(found, str) and isinstance(wanted, str)):
        return found == wanted
    short, long = sorted(map(folded, (found, wanted)), key=len)
    return short == long or (long.startswith("http") and long.endswith(short.lstrip("./")))


def train_field(name: str, lessons: Sequence[Lesson]) -> Field:
    lessons = [lesson for lesson in lessons if name in lesson.fields]
    tried = [_examine(spot, name, lessons) for each in lessons for spot in _spots(name, each)]
    tried = [trial for trial in tried if trial.right]
    fewest = min((trial.wrong for trial in tried), default=0)
    tried.sort(key=lambda trial: (trial.wrong, -len(trial.right), -trial.spot.weight))
    kept: list[Locator] = []
    covered: set[int] = set()
    for trial in tried:
        spot = replace(trial.spot, weight=round(trial.spot.weight * len(trial.right), 2))
        share = 0.25 if spot.cue.label else 0.45
        seconds = 0 < len(kept) < _SPOTS_KEPT and spot.weight >= share * kept[0].weight
        if trial.wrong == fewest and (seconds or not trial.right <= covered):
            kept.append(spot)
            covered |= trial.right
    return Field(name, tuple(kept))


def _spots(name: str, lesson: Lesson) -> list[Locator]:
    value, survey = lesson.fields[name], lesson.survey
    found = occurrences(survey, value) if value else []
    ranked = sorted(((promise(name, each, survey), each) for each in found), key=lambda p: -p[0])
    # The director may also be the writer: another label than the field's own is a coincidence.
    labels = {each: survey.cue(each.place).label for _, each in ranked[:_SPOTS_TRIED]}
    best = max((_fit(name, label) for label in labels.values()), default=0)
    ranked = [
        (w, each) for w, each in ranked if not labels.get(each) or _fit(name, labels[each]) == best
    ]
    return [
        replace(spot_for(occurrence, found, survey), weight=weight)
        for weight, occurrence in ranked[:_SPOTS_TRIED]
    ]


def _fit(name: str, label: str) -> int:
    """2 if the label is the field's name, 1 if it has the name in it, else 0."""
    return (plain(name) in label) + (plain(name) == label)


@dataclass(frozen=True)
class _Trial:
    spot: Locator
    right: set[int]
    wrong: int


def _examine(spot: Locator, name: str, lessons: Sequence[Lesson]) -> _Trial:
    """Try a spot on every lesson. What it finds where the field is absent becomes a decoy."""
    for lesson in lessons:
        if lesson.fields[name] is None and (sighting := spot.find(lesson.survey)):
            spot = replace(spot, decoys=(*spot.decoys, lesson.survey.cue(sighting.place)))
    right, wrong = set(), 0
    for index, lesson in enumerate(lessons):
        if sighting := spot.find(lesson.survey):
            if same_value(sighting.value, lesson.fields[name]):
                right.add(index)
            else:
                wrong += 1
    return _Trial(spot, right, wrong)
