"""`Study`: collect, clean, read and analyse a job from Python."""

import argparse
import datetime as dt
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NoReturn, Unpack

from wcproject.console import ERROR_FILE
from wcproject.errors import InputError, WcError, missing_extra
from wcproject.files.names import safe_name
from wcproject.jobs import exclusion
from wcproject.jobs.export import COLUMNS, export_job
from wcproject.jobs.launch import CrawlSpec, crawls_of
from wcproject.jobs.report import build_report
from wcproject.jobs.sampling import USUAL_SEED, Sample
from wcproject.jobs.selected import checked_filters, selected_documents
from wcproject.jobs.suggestions import Suggestion, open_suggestions
from wcproject.reasons import Reason
from wcproject.store.filters import Filters, FilterValues
from wcproject.store.store import Store
from wcproject.store.values import Document, Job
from wcproject.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

    from wcproject.analysis.findings import Analysis

_TYPES = {"id": "int64", "duplicate_of": "Int64", "views": "Int64", "likes": "Int64"}


class Study:
    """One job of a workspace. The command line and the web interface see the same job.

    `home` is the workspace's folder: by default `WC_HOME`, or else `./wcdata`.
    """

    def __init__(self, job: str, home: str | os.PathLike[str] | None = None) -> None:
        if not job.strip():
            raise InputError("a study needs the name of its job")
        self.job = job
        self._workspace = Workspace.from_settings({"WC_HOME": home})

    def __repr__(self) -> str:
        return f"Study({self.job!r}, home={str(self.home)!r})"

    @property
    def home(self) -> Path:
        return self._workspace.home

    def collect(
        self,
        channel: str | Sequence[str] = "",
        *,
        settings: Mapping[str, object] | None = None,
        **arguments: object,
    ) -> dict[str, Any]:
        """Crawl as `wcproject crawl CHANNEL -a NAME=VALUE -s NAME=VALUE` does; return the report.

        Without a channel or arguments, it goes on with the job's earlier crawls.
        """
        chosen = {name: str(value) for name, value in (settings or {}).items()}
        for spec in self._crawls(channel, arguments):
            self._run(CrawlSpec(spec.spider, {**spec.arguments, "job": self.job}).command(chosen))
        return self.report()

    def documents(
        self, *, duplicates: bool = True, **filters: Unpack[FilterValues]
    ) -> Iterator[Document]:
        """Stream the documents that `export` would write, in order of id."""
        chosen = Filters.of(**filters)
        with self._opened() as (store, job):  # A wrong name fails here, not at the first document.
            checked_filters(store, [job], chosen)

        def stream() -> Iterator[Document]:
            with self._opened() as (store, job):
                yield from selected_documents(store, job, chosen, duplicates=duplicates)

        return stream()

    def to_pandas(
        self, *, duplicates: bool = True, **filters: Unpack[FilterValues]
    ) -> "pd.DataFrame":
        """Return the documents with the columns of an export. `date` holds timestamps."""
        try:
            import pandas as pd
        except ImportError:
            raise missing_extra("to_pandas", "pandas") from None
        documents = self.documents(duplicates=duplicates, **filters)
        rows = [[getattr(each, name) for name in COLUMNS] for each in documents]
        frame = pd.DataFrame(rows, columns=list(COLUMNS)).astype(_TYPES)
        return frame.assign(date=pd.to_datetime(frame["date"], format="%Y-%m-%d", errors="coerce"))

    def report(self) -> dict[str, Any]:
        """Return what `wcproject report --json` prints."""
        with self._opened() as (store, job):
            return build_report(store, job)

    def suggest(self) -> list[Suggestion]:
        """Return the likely adverts, obituaries and personnel notices, to be reviewed."""
        with self._opened() as (store, job):
            return open_suggestions(store, job)

    def exclude(
        self,
        ids: Iterable[int] | None = None,
        *,
        reason: str = "",
        with_copies: bool = False,
        undo: bool = False,
        **filters: Unpack[FilterValues],
    ) -> int:
        """Do what `wcproject exclude` does. Return how many documents went out, or came back."""
        if isinstance(ids, str):
            raise InputError("give the ids as a list of numbers")
        keys, chosen = [int(key) for key in (() if ids is None else ids)], Filters.of(**filters)
        with self._opened() as (store, job):
            if ids is not None and not keys:
                return 0
            if undo:
                return exclusion.bring_back(
                    store, job, reason, ids=keys, filters=chosen, with_copies=with_copies
                )
            return exclusion.exclude(
                store, job, reason, ids=keys, filters=chosen, with_copies=with_copies
            ).excluded

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        columns: Sequence[str] = (),
        duplicates: bool = True,
        comments: bool = False,
        sample: int | None = None,
        seed: int = USUAL_SEED,
        pseudonymise: bool = False,
        **filters: Unpack[FilterValues],
    ) -> int:
        """Write a file as `wcproject export` does, and return its number of rows."""
        with self._opened() as (store, job):
            return export_job(
                store,
                job,
                Path(path),
                columns=columns,
                filters=Filters.of(**filters),
                duplicates=duplicates,
                comments=comments,
                sample=None if sample is None else Sample(sample, seed),
                pseudonymise=pseudonymise,
            )

    def analyze(
        self,
        output: str | os.PathLike[str] | None = None,
        *,
        also: Iterable["str | os.PathLike[str] | Study"] = (),
        **options: object,
    ) -> "Analysis":
        """Write the files of `wcproject analyze` into the folder `output`, and return the results.

        Each option of the command is a keyword: `top=30`, `keep_duplicates=True`. `also` names
        further jobs or tables of the corpus. The usual folder is `analyses/JOB` in the workspace.
        """
        from scrapy.settings import Settings

        from wcproject.commands.analyze import Command

        others = [also] if isinstance(also, str | os.PathLike | Study) else also
        sources = [self._name_of(each) for each in (self, *others)]
        command, parser = Command(), _Parser(allow_abbrev=False, add_help=False)
        command.settings = Settings(self._workspace.environment)
        command.add_arguments(parser)
        folder = output or self.home / "analyses" / safe_name(self.job)
        words = parser.words(options | {"output": folder})
        return command.analyze(parser.parse_args([*words, "--", *sources]))

    def _name_of(self, source: "str | os.PathLike[str] | Study") -> str:
        if not isinstance(source, Study):
            return os.fspath(source)
        if source._workspace != self._workspace:
            raise InputError("jobs of two workspaces make no corpus; export one, and name its file")
        return source.job

    @contextmanager
    def _opened(self) -> Iterator[tuple[Store, Job]]:
        with self._workspace.open_store() as store:
            yield store, store.jobs.named(self.job)

    def _crawls(self, channel: str | Sequence[str], arguments: dict[str, Any]) -> list[CrawlSpec]:
        given = channel or arguments.pop("spider", "") or arguments.pop("channels", "")
        codes = [each.strip() for each in given.split(",")] if isinstance(given, str) else [*given]
        arguments = {name: _typed(value) for name, value in arguments.items()}
        if given:
            return [CrawlSpec(codes[0], arguments | ({"channels": codes} if codes[1:] else {}))]
        if "url" in arguments or "file" in arguments:
            return [CrawlSpec("site" if "url" in arguments else "urls", arguments)]
        with self._workspace.open_store() as store:
            parts = store.jobs.parts(job) if (job := store.jobs.find(self.job)) else []
        if not parts:
            raise InputError("name a channel, a site with url=, or a list of addresses with file=")
        return crawls_of(parts, arguments)

    def _run(self, command: list[str]) -> None:
        """Scrapy's reactor starts once in a process, and not inside a notebook's event loop."""
        with TemporaryDirectory(prefix="wcproject-") as folder:
            error_file = Path(folder, "error")
            more = {ERROR_FILE: str(error_file), "PYTHONIOENCODING": "utf-8"}
            with subprocess.Popen(
                [sys.executable, "-m", "wcproject", *command],
                env=os.environ | self._workspace.environment | more,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            ) as child:
                try:
                    for line in child.stdout or ():  # A notebook shows only what Python writes.
                        print(line, end="", file=sys.stderr, flush=True)
                except BaseException:
                    child.terminate()
                    child.communicate()
                    raise
            if child.returncode:
                said = error_file.read_text("utf-8") if error_file.exists() else ""
                kind = InputError if child.returncode == InputError.exit_status else WcError
                raise kind(Reason.loads(said) or "the crawl broke off; its output says why")


def _typed(value: object) -> object:
    if isinstance(value, dt.datetime):
        return value.date()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(each) for each in value]
    return value


class _Parser(argparse.ArgumentParser):
    """Reads keyword arguments by a command's own definitions, so that the two cannot differ."""

    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def words(self, options: Mapping[str, object]) -> list[str]:
        actions, words = self._option_string_actions, []
        for name, given in options.items():
            flag, value = f"--{name.replace('_', '-')}", _typed(given)
            if flag not in actions:
                known = ", ".join(each[2:].replace("-", "_") for each in actions if each[1] == "-")
                raise TypeError(f"analyze() has no option {name!r}; it has {known}")
            if value is False or value is None:
                words += [off] if value is False and (off := f"--no{flag[1:]}") in actions else []
            elif value is True:
                words.append(flag)
            elif not isinstance(value, list):
                words.append(f"{flag}={value}")
            elif isinstance(actions[flag], argparse._AppendAction):
                words += [f"{flag}={each}" for each in value]
            else:
                words.append(f"{flag}={','.join(value)}")
        return words
