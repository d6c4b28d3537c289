"""A wrapper (a record finder with its key, conditions and XML mapping), learnt or picked."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from wcproject.errors import InputError
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.reasons import Reason
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.conditions import Condition, parse_conditions
from wcproject.wrappers.distances import Weights
from wcproject.wrappers.learnt.learning import Example, Kind, learn_cues
from wcproject.wrappers.learnt.model import Learnt
from wcproject.wrappers.mapping import XmlMapping, mapped_fields
from wcproject.wrappers.records import Extraction, Finder
from wcproject.wrappers.rules import Rules
from wcproject.wrappers.sections import Section
from wcproject.wrappers.tree import NodeTree
from wcproject.wrappers.views import PageLike, as_page


@dataclass(frozen=True)
class Wrapper:
    finder: Finder
    url: str = ""
    """The page to read when no other is named."""
    key: tuple[str, ...] = ()
    """The fields that tell one record from another."""
    where: str = ""
    """Conditions that a record must meet, such as `$price < 30000`."""
    mapping: XmlMapping | None = None
    """The form of XML output."""
    ignored: tuple[str, ...] = ()
    """The fields whose changes a watch does not report."""

    def __post_init__(self) -> None:
        if not self.names:
            raise InputError("a wrapper needs at least one named field")
        if twice := [name for name in self.names if self.names.count(name) > 1]:
            raise InputError("two fields are named {twice!r}", twice=twice[0])
        self.check_fields(self.key, "key")
        if any("," in name for name in self.key):  # A file separates the key's names by commas.
            raise InputError("key: a field with a comma in its name cannot be one")
        self.check_fields(self.ignored, "ignore")
        if any("," in name for name in self.ignored):
            raise InputError(Reason("comma_in_ignored_field"))
        parse_conditions(self.where, self.names)
        if self.mapping:
            self.check_fields(mapped_fields(self.mapping), "mapping")

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the fields."""
        return self.finder.names

    @property
    def is_detail(self) -> bool:
        """Whether it was learnt for pages that hold one record each."""
        return isinstance(self.finder, Learnt) and not self.finder.rows

    @property
    def counters(self) -> tuple[str, ...]:
        """The fields that only number the records of a page."""
        rules = self.finder.rules if isinstance(self.finder, Rules) else ()
        return tuple(rule.name for rule in rules if rule.counter is not None)

    def narrowed(self, key: Sequence[str] = (), where: str = "") -> "Wrapper":
        """The same wrapper with another key, if one is given, and with further conditions."""
        parse_conditions(where, self.names)
        both = ", ".join(filter(None, (self.where, where.strip())))
        return replace(self, key=tuple(key) or self.key, where=both)

    def check_fields(self, names: Sequence[str], what: str) -> None:
        if unknown := [name for name in names if name not in self.names]:
            known = ", ".join(self.names)
            raise InputError(
                "{what}: there is no field {unknown!r}; the fields are {known}",
                what=what,
                unknown=unknown[0],
                known=known,
            )

    @cached_property
    def _conditions(self) -> tuple[Condition, ...]:
        return parse_conditions(self.where, self.names)

    def apply(self, page: PageLike) -> Extraction:
        """The records of `page`. A field that cannot be found is None."""
        with _gc_paused():
            found = self.finder.find(as_page(page))
        missing = tuple(n for n in self.names if all(r.fields[n] is None for r in found))
        kept = [r for r in found if all(each.holds(r.fields) for each in self._conditions)]
        return Extraction(kept, found, missing)


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Pause garbage collection. Scanning a tree's many small objects doubles a page's cost."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def learn(examples: Sequence[Example], kind: Kind = "auto") -> Wrapper:
    """A wrapper for pages like those of the examples, with one record or a list of them."""
    if not examples:
        raise InputError("there are no examples to learn from")
    if kind not in get_args(Kind):
        raise InputError("kind should be auto, detail or list, not {kind!r}", kind=kind)
    return Wrapper(learn_cues(examples, kind), without_session(as_page(examples[0].page).url))


def pick(
    page: Page,
    blocks: Iterable[tuple[str, str]],
    fields: Sequence[str],
    weights: Weights,
    *,
    strict: bool,
) -> Wrapper:
    """Sections for blocks given by name and node number. `fields` names their texts in order."""
    tree, sections, unused = NodeTree(page), [], list(fields)
    for name, node in blocks:
        section = Section.pick(tree, node, name.strip() or "section", weights, strict=strict)
        if fields:
            texts = [n for n, slot in enumerate(section.slots) if slot.is_text]
            names, unused = dict(zip(texts, unused, strict=False)), unused[len(texts) :]
            section = section.named({n: name for n, name in names.items() if name != "-"})
        sections.append(section)
    if unused:
        raise InputError(
            "there are only {texts} texts for {fields} fields",
            texts=len(fields) - len(unused),
            fields=len(fields),
        )
    tied = len({section.name for section in sections}) > 1
    return Wrapper(Sections(tuple(sections), tied), without_session(page.url))
