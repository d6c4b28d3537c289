"""A site's template: where the body lies in each of its layouts, and which texts recur."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Annotated

from pydantic import Field, TypeAdapter
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from wcproject.boilerplate.blocks import tag_path
from wcproject.boilerplate.pins import Paths
from wcproject.comments.finding import Shape
from wcproject.errors import InputError, check_version
from wcproject.pages.metadata.profile import Profile, SortedSet

VERSION = 1


@dataclass(frozen=True, slots=True)
class Region:
    """A part of a layout that holds body text."""

    selector: str
    first_only: bool = False
    paths: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By tag path from the region's root and by kind of block: the pooled chance of being body."""

    def narrow(self, matches: Sequence[LexborNode]) -> list[LexborNode]:
        """Return those of the selector's matches that lie within no other."""
        if self.first_only or len(matches) < 2:
            return list(matches[:1])
        ids = {node.mem_id for node in matches}
        return [node for node in matches if not lies_within(node, ids)]


def lies_within(node: LexborNode, ids: set[int]) -> bool:
    above = node.parent
    while above is not None and above.mem_id not in ids:
        above = above.parent
    return above is not None


@dataclass(frozen=True, slots=True)
class Layout:
    regions: Annotated[tuple[Region, ...], Field(min_length=1)]
    """A page has this layout if it has the first, the body proper. The others may be missing."""
    ranks: Mapping[str, int] = field(default_factory=dict)
    """The TAF rank of each text that recurs. Any other has rank 1."""
    boundary: int = 1
    """The highest rank that is still body."""
    pages: int = 0
    """The number of different articles that it was learnt from."""
    profile: Profile = field(default_factory=Profile)
    wrappers: SortedSet = frozenset()
    """The named steps that lead to the body. Unrelated layouts may well share a selector."""
    habitual: int = 1
    """The highest rank of a text that many articles lack, and so may be a writer's stock phrase."""
    comments: tuple[Shape, ...] = ()

    @property
    def selector(self) -> str:
        return self.regions[0].selector

    def containers(self, tree: LexborHTMLParser) -> list[LexborNode]:
        """The elements that hold the body proper. None if the page has another layout."""
        roots = self.regions[0].narrow(tree.css(self.selector))
        return roots if roots and self.is_wrapped_in(wrappers_of(roots[0])) else []

    def is_wrapped_in(self, steps: frozenset[str]) -> bool:
        shared = len(self.wrappers & steps)
        if not self.wrappers:
            return len(steps) < 2
        return 2 * shared > len(self.wrappers) and 3 * shared >= len(steps)


def wrappers_of(node: LexborNode) -> frozenset[str]:
    return frozenset(
        step for step in tag_path(node.parent).split(">") if "." in step or "#" in step
    )


@dataclass(frozen=True)
class Template:
    layouts: tuple[Layout, ...] = ()
    corrections: Mapping[str, bool] = field(default_factory=dict)
    """Tag paths that the user wants kept or dropped. They outlast any further learning."""

    def corrected(self, path: str, keep: bool | None) -> "Template":
        """A copy that always keeps or drops the blocks at `path`. None withdraws the correction."""
        if not path.startswith("html>") or path.endswith("*"):
            Paths([path])  # Raises InputError if it is no tag path.
        others = {each: kept for each, kept in self.corrections.items() if each != path}
        return replace(self, corrections=others if keep is None else {**others, path: keep})

    def correction(self, path: str) -> bool | None:
        """Return whether the user keeps or drops the blocks at `path`, or None."""
        loose = (keep for pattern, keep in self._loose_corrections if path in pattern)
        return self.corrections.get(path, next(loose, None))

    @cached_property
    def _loose_corrections(self) -> list[tuple[Paths, bool]]:
        """The corrections that are patterns rather than whole paths, the latest first."""
        return [
            (Paths([path]), keep)
            for path, keep in reversed(list(self.corrections.items()))
            if not path.startswith("html>") or path.endswith("*")
        ]

    @cached_property
    def recurring(self) -> frozenset[str]:
        """The texts that are boilerplate in some layout."""
        return frozenset(
            text
            for layout in self.layouts
            for text, rank in layout.ranks.items()
            if rank > layout.boundary
        )

    def to_json(self) -> str:
        data = {"version": VERSION, **_schema().dump_python(self, mode="json")}
        return json.dumps(data, ensure_ascii=False, indent=1)

    @classmethod
    def from_json(cls, text: str, name: str = "the template") -> "Template":
        try:
            data = json.loads(text)
            check_version(data["version"], VERSION, name)
            template = _schema().validate_python({k: data[k] for k in ("layouts", "corrections")})
            for region in (each for layout in template.layouts for each in layout.regions):
                LexborHTMLParser("").css(region.selector)  # A bad one fails now, not on every page.
        except (ValueError, TypeError, LookupError, SelectolaxError):
            raise InputError("{name} is damaged, or is not a site template", name=name) from None
        return template


@cache
def _schema() -> TypeAdapter[Template]:
    """The stored format: the fields of the classes above, under their names."""
    return TypeAdapter(Template)
