"""Learn a wrapper from example pages and the values wanted from them."""

import html
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from wcproject.errors import InputError
from wcproject.wrappers.learnt.cues import PageCues
from wcproject.wrappers.learnt.list_detection import DetectedList, detect_list
from wcproject.wrappers.learnt.model import Learnt
from wcproject.wrappers.learnt.occurrences import nearest_text, occurrences
from wcproject.wrappers.learnt.rows import RowCue
from wcproject.wrappers.learnt.training import TrainingSample, folded, same_value, train_field
from wcproject.wrappers.records import Finder, Value, texts_of
from wcproject.wrappers.tree import NodeTree, squeeze
from wcproject.wrappers.views import PageLike, as_page

Kind = Literal["auto", "detail", "list"]


@dataclass(frozen=True)
class Example:
    page: PageLike
    fields: Mapping[str, str | Sequence[str] | None]
    """The values of one record, as the page shows them. None says that a field is not there."""
    source: str = ""
    """What error messages call the page; by default its address."""


def learn_cues(examples: Sequence[Example], kind: Kind) -> Learnt:
    page_cues: dict[bytes, PageCues] = {}
    samples = []
    for example in examples:
        page = as_page(example.page)
        if page.body not in page_cues:
            page_cues[page.body] = PageCues(NodeTree(page))
        samples.append(_sample(example, page_cues[page.body]))
    names = list(dict.fromkeys(name for sample in samples for name in sample.fields))
    names = [name for name in names if any(sample.fields.get(name) for sample in samples)]
    if not names:
        raise InputError("the examples give no value to learn from")
    lists = [] if kind == "detail" else _detect_lists(samples, force=kind == "list")
    fields = [train_field(name, [each.sample for each in lists] or samples) for name in names]
    if lost := [field.name for field in fields if not field.locators]:
        raise InputError(f"cannot tell {lost[0]!r} from the text around it; try another example")
    if not lists:
        return Learnt(tuple(fields))
    return Learnt(tuple(map(lists[0].without_row_labels, fields)), _row_cues(lists))


def missed_values(finder: Finder, examples: Sequence[Example]) -> Iterator[str]:
    """Yield a warning for each example value that `finder` does not extract."""
    for example in examples:
        records = finder.find(as_page(example.page))
        for name, given in example.fields.items():
            value = _tidy(given)
            if name not in finder.names:
                yield f"{example.source}: no example has a value for {name!r}, so it was not learnt"
            elif value and not any(same_value(record.fields[name], value) for record in records):
                yield f"{example.source}: the wrapper does not find {value!r} as {name!r}"


def _tidy(value: str | Sequence[str] | None) -> Value:
    if value is None or isinstance(value, str):
        return squeeze(value or "") or None
    if not (isinstance(value, Sequence) and all(isinstance(each, str) for each in value)):
        raise InputError(f"{value!r:.80} is not a text or a list of texts, as the page shows them")
    return list(filter(None, map(squeeze, value))) or None


def _as_shown(value: Value, cues: PageCues) -> Value:
    """The page's own spelling, for a value that was typed with other case, quotes or dashes."""
    if not isinstance(value, str) or occurrences(cues, value):
        return value
    texts = (leaf.text for leaf in cues.tree.leaves)
    typed = {folded(value), folded(html.unescape(value))}
    return next((text for text in texts if folded(text) in typed), value)


def _sample(example: Example, cues: PageCues) -> TrainingSample:
    fields = {name: _as_shown(_tidy(value), cues) for name, value in example.fields.items()}
    where = example.source or cues.tree.page.url or "the example page"
    for name, value in fields.items():
        if not value or occurrences(cues, value):
            continue
        absent = next((each for each in texts_of(value) if not occurrences(cues, each)), None)
        if absent is None:
            raise InputError(f"{where}: the values of {name!r} are not a list there; give just one")
        nearest = nearest_text(cues, absent)
        hint = f"; the nearest text is {nearest!r}" if nearest else ""
        raise InputError(
            f"{where}: {absent[:80]!r}, the value of {name!r}, is not on the page{hint}"
        )
    return TrainingSample(cues, fields)


def _detect_lists(samples: list[TrainingSample], *, force: bool) -> list[DetectedList]:
    """Return the list that each example is a row of, or nothing for detail pages."""
    samples = [sample for sample in samples if any(sample.fields.values())]
    given = {
        (sample.cues, name, repr(v)) for sample in samples for name, v in sample.fields.items()
    }
    two_on_a_page = max(Counter((cues, name) for cues, name, _ in given).values()) > 1
    # The fullest example decides: a record with one field left looks like anything.
    fullest = max(samples, key=lambda sample: sum(map(bool, sample.fields.values())))
    if not (force or two_on_a_page or detect_list(fullest, force=False)):
        return []
    found = (detect_list(each, force=False) or detect_list(each, force=True) for each in samples)
    lists = list(filter(None, found))
    if not lists and force:
        raise InputError("the example's values do not stand together in a row that repeats")
    return lists


def _row_cues(lists: list[DetectedList]) -> tuple[RowCue, ...]:
    cues: list[RowCue] = []
    for cue in (detected.cue for detected in lists):
        if not any(
            c.path.weights == cue.path.weights and c.structure == cue.structure for c in cues
        ):
            cues.append(cue)
    return tuple(cues[:6])
