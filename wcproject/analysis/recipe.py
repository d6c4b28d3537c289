"""The recipe: everything that `analyze --recipe` needs in order to make the same results again."""

import argparse
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from wcproject import __version__
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.snapshot import JobSnapshot
from wcproject.analysis.style import Style
from wcproject.errors import InputError
from wcproject.files.text import read_text

if TYPE_CHECKING:
    from wcproject.analysis.findings import Analysis

RECIPE = "recipe.json"
_VERSION = 1


class Inputs(BaseModel):
    """The options of `analyze` that name the documents, and choose among them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    sources: list[str] = []
    since: str = ""
    until: str = ""
    channel: list[str] = []
    outlet: list[str] = []
    where: str = ""
    text: list[str] = []
    nouns: str = ""
    date: str = ""
    analyser: Literal["mecab", "kiwi"] | None = None
    """Set where a table's text is analysed although it lists its nouns."""


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format_version: Literal[1]
    release: str = __version__
    inputs: Inputs
    documents: int = 0
    method: Method = Method()
    style: Style = Style()
    files: dict[str, str] = {}
    """The SHA-256 of each file that was written, by its path in the folder."""
    lexicon: Lexicon = Lexicon(default_stopwords=True)
    jobs: dict[str, JobSnapshot] = {}

    @classmethod
    def of(cls, analysis: "Analysis", style: Style, folder: Path, written: Iterable[str]) -> Self:
        return cls(
            format_version=1,
            inputs=Inputs.model_validate(analysis.inputs),
            documents=analysis.documents,
            method=analysis.method,
            style=style,
            files={name: _digest(folder / name) for name in written},
            lexicon=analysis.lexicon,
            jobs=dict(analysis.jobs),
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a recipe, or the one in a folder of results."""
        path = path / RECIPE if path.is_dir() else path
        try:
            data = json.loads(read_text(path))
            if isinstance(data, dict) and data.get("format_version") in range(_VERSION + 1, 1000):
                raise InputError("it is from a newer wcproject; upgrade it")
            return cls.model_validate(data)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"{'.'.join(map(str, fault['loc'])) or 'the file'}: {fault['msg']}"
        except (ValueError, RecursionError, InputError) as error:
            cause = str(error)
        raise InputError("cannot use the recipe {path}: {cause}", path=path, cause=cause)

    def fill_in(self, opts: argparse.Namespace) -> Self:
        """Give `opts` the inputs that it lacks, and return the recipe as it applies to them.

        Other sources than the recipe's, and all with `--latest`, are taken as they are now, with
        their own new words.
        """
        is_fresh = opts.latest or opts.sources not in ([], self.inputs.sources)
        for name, value in self.inputs:
            setattr(opts, name, getattr(opts, name) or value)
        fresh = {"jobs": {}, "files": {}, "lexicon": replace(self.lexicon, new_words=())}
        return self.model_copy(update=fresh) if is_fresh else self

    def changed_tables(self, again: "Recipe") -> list[str] | None:
        """The tables that came out differently, or None if `again` was made with other settings."""
        settings = [
            (each.inputs, each.method, each.lexicon, each.style.lang) for each in (self, again)
        ]
        if settings[0] != settings[1] or not self.files:
            return None
        # method.csv names the versions, which may change while the results do not.
        tables = (name for name in self.files if name.endswith(".csv") and name != "method.csv")
        return [name for name in tables if again.files.get(name) != self.files[name]]


def unedited_results(folder: Path) -> set[Path]:
    """The files that an earlier analysis wrote in `folder`, and that nobody has changed since."""
    with suppress(InputError):
        listed = Recipe.read(folder / RECIPE).files
        present = (
            path for pattern in ("*", "figures/*", "ucinet/*") for path in folder.glob(pattern)
        )
        digests = ((path, listed.get(path.relative_to(folder).as_posix())) for path in present)
        return {path for path, was in digests if was and path.is_file() and was == _digest(path)}
    return set()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
