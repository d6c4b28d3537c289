"""Find the jobs, tables and files that `analyze` names, and analyse them as one corpus."""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.analysis.document_parts import USUAL_PARTS
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.lexicon_arguments import apply_arguments, list_files
from wcproject.analysis.method import Method
from wcproject.analysis.output_names import check_no_overwrite
from wcproject.analysis.recipe import Recipe
from wcproject.analysis.sources import Source
from wcproject.analysis.table_input import Table
from wcproject.analysis.table_layout import Columns
from wcproject.console import progress, say
from wcproject.errors import InputError
from wcproject.filetext.formats import ENDINGS
from wcproject.jobs.analysis import JobSource, analyze_corpus
from wcproject.jobs.nouns import read_lists
from wcproject.jobs.selected import checked_filters
from wcproject.options import Options
from wcproject.pages.saved import expand, page_files
from wcproject.reasons import Reason
from wcproject.store.filters import Filters
from wcproject.store.store import Store
from wcproject.store.values import Job
from wcproject.workspace import Workspace

if TYPE_CHECKING:
    from wcproject.analysis.findings import Analysis

_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls")


def analyze_named(
    workspace: Workspace,
    opts: argparse.Namespace,
    method: Method,
    filters: Filters,
    recipe: Recipe | None = None,
) -> "Analysis":
    """Analyse `opts.sources`, with the word lists and the columns that `opts` name.

    A recipe's word lists, and its snapshots of jobs, take the place of what the jobs hold now.
    """
    with ExitStack() as stack:
        store = cache(lambda: stack.enter_context(workspace.open_store()))  # A table needs none.
        named = [each for name in opts.sources for each in _named(name, store)]
        named = list(dict.fromkeys(named))
        jobs = [each for each in named if isinstance(each, Job)]
        paths = [each for each in named if isinstance(each, Path)]
        check_no_overwrite(opts.output, paths)
        if not paths and (opts.text or opts.nouns or opts.date):
            raise InputError("--text, --nouns and --date name columns of a file, not a job")
        if paths and jobs and filters.channel:
            raise InputError("--channel is a job's filter but a table's column, so not for both")
        columns = Columns(opts.text, opts.nouns, opts.date, ",".join(opts.channel))
        filters = replace(filters, channel=()) if paths else checked_filters(store(), jobs, filters)
        lexicon = recipe.lexicon if recipe else Lexicon(default_stopwords=True)
        if jobs and not recipe:
            lexicon = _lexicon(workspace, store(), jobs, opts)
        lexicon = apply_arguments(lexicon, opts)
        sources: list[Source] = [
            JobSource(store(), each, recipe.jobs.get(each.name) if recipe else None)
            if isinstance(each, Job)
            else _table(each, columns, opts, method)
            for each in named
        ]
        found = analyze_corpus(sources, method, lexicon, filters)
    inputs = {
        "sources": [each.name if isinstance(each, Job) else str(each.absolute()) for each in named],
        **{name: getattr(opts, name) for name in ("text", "nouns", "date", "channel") if paths},
        "analyser": lexicon.analyser if paths and _needs_text(opts) else "",
    }
    return replace(found, inputs={**found.inputs, **{k: v for k, v in inputs.items() if v}})


def _named(name: str, store: Callable[[], Store]) -> list[Job | Path]:
    """Return the job, or the file or folder, that a name means. A job may be named after a file."""
    path = Path(name)
    has_ending = name.lower().endswith(_TABLE_ENDINGS + ENDINGS)
    if has_ending and path.is_file():
        return [path]
    if job := store().jobs.find(name):
        return [job]
    if path.is_dir() and page_files(path, ENDINGS):
        return [path]
    if set(path.name) & set("*?") and (matched := sorted(path.parent.glob(path.name))):
        # Windows leaves a pattern such as NewsResult*.xlsx for the program to expand.
        return [each for match in matched for each in _named(str(match), store)]
    if path.is_file():
        raise InputError(f"{name} is no table; give a .csv, .xlsx or .txt file, or a job")
    return [path if has_ending else store().jobs.named(name)]


def _lexicon(
    workspace: Workspace, store: Store, jobs: list[Job], opts: argparse.Namespace
) -> Lexicon:
    """Return the first job's word lists, which then hold for the whole corpus."""
    first, *others = (read_lists(workspace, store, job, list_files(opts)) for job in jobs)
    origins = (at for kept in (first, *others) for each in kept.origins.values() for at in each)
    check_no_overwrite(opts.output, (Path(at) for at in origins if isinstance(at, str)))
    settings = {replace(kept.lexicon, new_words=()) for kept in (first, *others)}
    if len(settings) > 1:
        say(f"The jobs' word lists differ; those of {jobs[0].name} are used for all.")
    return first.lexicon


def _needs_text(opts: argparse.Namespace) -> bool:
    """Whether the options ask for a table's text to be analysed, although it may list its nouns."""
    return any((opts.terms, opts.accept, opts.reject, opts.analyser))


def _table(path: Path, columns: Columns, opts: argparse.Namespace, method: Method) -> Table:
    needs_text = method.unit == "sentence" or _needs_text(opts)
    are_files = path.is_dir() or path.suffix.lower() in ENDINGS
    if are_files and "comments" in method.parts:
        raise InputError(f"{path} has no comments; leave them out of --parts")
    texts = _texts_of_files(path, method.parts) if are_files else []
    parts = USUAL_PARTS if are_files else method.parts
    table = Table(path, Options().zone, columns, needs_text, texts, parts)
    if not texts:
        say(
            f"Reading {table.layout.describe()}"
            + f" of {path.name}" * (len(opts.sources) > 1)
            + "."
        )
    if table.reads_excerpts:
        say("BigKinds cuts each text at 200 characters, so only those are analysed.")
    return table


def _texts_of_files(source: Path, parts: tuple[str, ...]) -> list[str]:
    """The text of each file, with a warning for any that is not read whole."""
    from wcproject.filetext.reading import read_saved_file

    paths, texts = expand([source], ENDINGS), []
    for path in progress(paths, "Reading files", len(paths)):
        found = read_saved_file(path)
        if found.text:  # It begins with the title.
            texts.append(found.title if parts == ("title",) else found.text)
        if found.unread:
            fault = f"{path}: {Reason(found.unread)}"
            if not texts and path == paths[-1]:
                raise InputError(fault)
            say(f"warning: {fault}")
    return texts
