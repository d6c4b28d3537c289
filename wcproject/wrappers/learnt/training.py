"""Choose the locators of a field that work best across all examples."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wcproject.wrappers.learnt.cues import PageCues
from wcproject.wrappers.learnt.labels import plain
from wcproject.wrappers.learnt.locators import Field, Locator
from wcproject.wrappers.learnt.occurrences import locator_for, occurrences, prior_score
from wcproject.wrappers.records import Fields, Value

_LOCATORS_TRIED = 6
_LOCATORS_KEPT = 4
_TYPED = str.maketrans("‘’“”–—−", "''\"\"---")


@dataclass(frozen=True)
class TrainingSample:
    """A page or a row, and the values wanted from it. None says that a field is not there."""

    cues: PageCues
    fields: Fields


def folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().translate(_TYPED).split())


def same_value(found: Value, wanted: Value) -> bool:
    """Compare values, ignoring spaces and case, and whether a link is absolute or relative."""
    if isinstance(found, list) and isinstance(wanted, list):
        return all(any(same_value(each, one) for each in found) for one in wanted)
    if not (isinstance(found, str) and isinstance(wanted, str)):
        return found == wanted
    short, long = sorted(map(folded, (found, wanted)), key=len)
    return short == long or (long.startswith("http") and long.endswith(short.lstrip("./")))


def train_field(name: str, samples: Sequence[TrainingSample]) -> Field:
    samples = [sample for sample in samples if name in sample.fields]
    tried = [
        _evaluate(locator, name, samples) for each in samples for locator in _locators(name, each)
    ]
    tried = [trial for trial in tried if trial.right]
    fewest = min((trial.wrong for trial in tried), default=0)
    tried.sort(key=lambda trial: (trial.wrong, -len(trial.right), -trial.locator.weight))
    kept: list[Locator] = []
    covered: set[int] = set()
    for trial in tried:
        locator = replace(trial.locator, weight=round(trial.locator.weight * len(trial.right), 2))
        share = 0.25 if locator.cue.label else 0.45
        seconds = 0 < len(kept) < _LOCATORS_KEPT and locator.weight >= share * kept[0].weight
        if trial.wrong == fewest and (seconds or not trial.right <= covered):
            kept.append(locator)
            covered |= trial.right
    return Field(name, tuple(kept))


def _locators(name: str, sample: TrainingSample) -> list[Locator]:
    value, cues = sample.fields[name], sample.cues
    found = occurrences(cues, value) if value else []
    ranked = sorted(((prior_score(name, each, cues), each) for each in found), key=lambda p: -p[0])
    # The director may also be the writer: another label than the field's own is a coincidence.
    labels = {each: cues.cue(each.place).label for _, each in ranked[:_LOCATORS_TRIED]}
    best = max((_fit(name, label) for label in labels.values()), default=0)
    ranked = [
        (w, each) for w, each in ranked if not labels.get(each) or _fit(name, labels[each]) == best
    ]
    return [
        replace(locator_for(occurrence, found, cues), weight=weight)
        for weight, occurrence in ranked[:_LOCATORS_TRIED]
    ]


def _fit(name: str, label: str) -> int:
    """2 if the label is the field's name, 1 if it has the name in it, else 0."""
    return (plain(name) in label) + (plain(name) == label)


@dataclass(frozen=True)
class _Trial:
    locator: Locator
    right: set[int]
    wrong: int


def _evaluate(locator: Locator, name: str, samples: Sequence[TrainingSample]) -> _Trial:
    """Test a locator on every sample. A match where the field is absent becomes a decoy."""
    for sample in samples:
        if sample.fields[name] is None and (match := locator.find(sample.cues)):
            locator = replace(locator, decoys=(*locator.decoys, sample.cues.cue(match.place)))
    right, wrong = set(), 0
    for index, sample in enumerate(samples):
        if match := locator.find(sample.cues):
            if same_value(match.value, sample.fields[name]):
                right.add(index)
            else:
                wrong += 1
    return _Trial(locator, right, wrong)
