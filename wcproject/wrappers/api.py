"""The stable public API for loading, learning and applying wrappers."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Literal

from wcproject.errors import InputError
from wcproject.pages.saved import load_page
from wcproject.wrappers import storage, wrapper
from wcproject.wrappers.distances import Weights
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.library import Library
from wcproject.wrappers.queries import Query
from wcproject.wrappers.records import Fields
from wcproject.wrappers.retrieval import getpage
from wcproject.wrappers.sources import is_address
from wcproject.wrappers.views import PageLike, as_page


class Wrapper:
    """A wrapper that extracts records. `load`, `learn` and `pick` return one."""

    def __init__(self, inner: wrapper.Wrapper) -> None:
        self._inner = inner

    def __repr__(self) -> str:
        return f"<Wrapper: {', '.join(self._inner.names)}>"

    def apply(self, page: PageLike) -> list[Fields]:
        """The records of `page`. Each has every field, as None where it was not found."""
        return [record.fields for record in self._inner.apply(page).records]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the wrapper file, which the commands read too."""
        storage.save(self._inner, path)


def load(name: str | PathLike[str]) -> Wrapper:
    """The wrapper in this file, or else the one of this name in the workspace or the repository."""
    return Wrapper(Library.from_settings({}).find(fspath(name)))


def learn(
    examples: Iterable[tuple[PageLike, Mapping[str, str | Sequence[str] | None]]],
    *,
    kind: Literal["auto", "detail", "list"] = "auto",
) -> Wrapper:
    """Learn a wrapper from (page, values of one record) pairs."""
    numbered = [Example(page, fields, f"example {n}") for n, (page, fields) in enumerate(examples)]
    return Wrapper(wrapper.learn(numbered, kind))


def pick(
    page: PageLike,
    blocks: Mapping[str, str],
    *,
    fields: Sequence[str] = (),
    weights: tuple[float, float, float] = (0, 1, 0),
    loose: bool = False,
) -> Wrapper:
    """Make section templates from blocks given by name and node number. Several are tied."""
    return Wrapper(
        wrapper.pick(as_page(page), blocks.items(), fields, Weights(*weights), strict=not loose)
    )


def query(text: str, page: PageLike | None = None) -> list[Fields]:
    """Run a query on `page`, or else on the page that it names, and return the records."""
    inner = Query(text, Library.from_settings({}).find).wrapper
    if page is None:
        if not inner.url:
            raise InputError('the query names no page; add IN "address", or give a page')
        page = getpage(inner.url) if is_address(inner.url) else load_page(Path(inner.url))
    return Wrapper(inner).apply(page)
