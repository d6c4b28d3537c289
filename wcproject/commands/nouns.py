"""`nouns`: extract the nouns of a text file or of a stored job."""

import argparse
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.analysis.document_parts import USUAL_PARTS
from wcproject.analysis.lexicon_arguments import add_lexicon_arguments, apply_arguments, list_files
from wcproject.command import WcCommand, add_output
from wcproject.console import counted, progress, say
from wcproject.errors import InputError
from wcproject.files.rows import check_output, write_rows
from wcproject.files.text import read_text
from wcproject.filter_arguments import add_filter_arguments, chosen_filters
from wcproject.parallel import keeping_workers

if TYPE_CHECKING:
    from wcproject.analysis.lexicon import Lexicon

_SHOWN = 20


class Command(WcCommand):
    """Extract the nouns of each line of a text file, or of a stored job again.

    New words are found, kept whole and listed. A job keeps its word lists and reads their files
    again at each run. From a FILE, only the stop words that you name are removed.
    """

    usage = "FILE [-O FILE] | --job JOB [options]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("file", nargs="?", type=Path, metavar="FILE")
        add_output(parser)
        add("--job", help="make this job's nouns again, without crawling")
        add_lexicon_arguments(parser)
        add("--new-words", type=Path, metavar="FILE", help="write every new word to this table")
        add("--no-new-words", action="store_true", help="do not look for new words in FILE")
        add("--all", action="store_true", help="redo every document, not only those affected")
        add("--context", metavar="WORD", help="only show how the job's texts use this word")
        add("--parts", metavar="A,B", help="with --context: the parts to look in, as for analyze")
        add_filter_arguments(parser, title="Filters of --context")

    def execute(self, opts: argparse.Namespace) -> None:
        if (opts.file is None) == (opts.job is None):
            raise InputError("give either a text file or --job JOB")
        if opts.file and (opts.all or opts.context):
            raise InputError("--all and --context need --job JOB")
        if opts.parts and not opts.context:
            raise InputError("--parts needs --context WORD")
        if chosen_filters(opts) and not opts.context:
            raise InputError("filters need --context WORD; to write a part of a job, use export")
        if opts.job and opts.no_new_words:
            raise InputError("--no-new-words is for a file; for a job, name words with --reject")
        for path in filter(None, (opts.output, opts.new_words)):
            check_output(path)
        if opts.context:
            self._show_context(opts)
        else:
            _list_new_words(_of_file(opts) if opts.file else self._of_job(opts), opts.new_words)

    def _of_job(self, opts: argparse.Namespace) -> "Lexicon":
        from wcproject.analysis.analysers import load_analyser
        from wcproject.jobs.nouns import read_lists, redo_nouns
        from wcproject.jobs.selected import selected_documents

        with self.workspace.open_store() as store:
            job = store.jobs.named(opts.job)
            kept = read_lists(self.workspace, store, job, list_files(opts))
            kept = kept.using(apply_arguments(kept.lexicon, opts))
            load_analyser(kept.lexicon.analyser)
            kept.save(store, job)
            redone = redo_nouns(store, job, stale=[""] if opts.all else [])
            total = counted(redone.documents, "document")
            print(f"The nouns of {redone.changed:,} of {total} changed.")
            if opts.output:
                columns = ["id", "url", "title", "nouns"]
                documents = selected_documents(store, job, fields=columns)
                rows = ({name: getattr(each, name) for name in columns} for each in documents)
                write_rows(opts.output, rows, columns)
        return redone.lexicon

    def _show_context(self, opts: argparse.Namespace) -> None:
        from wcproject.jobs.concordance import Uses

        with self.workspace.open_store() as store:
            job, parts = store.jobs.named(opts.job), opts.parts or USUAL_PARTS
            uses = Uses(store, job, opts.context, parts, filters=chosen_filters(opts))
            shown, total = list(islice(uses.lines(), _SHOWN)), uses.total()
        for line in shown:
            print(f"{line.document.id:>6}  {line.before}[{line.word}]{line.after}")
        if shown:
            say(f"{len(shown)} of {counted(total, 'use')}.")
        else:
            say(f"No text of the job has {opts.context!r} as a counted word.")


@keeping_workers()
def _of_file(opts: argparse.Namespace) -> "Lexicon":
    from wcproject.analysis.discovery import discover
    from wcproject.analysis.lexicon import Lexicon
    from wcproject.analysis.nouns import NounExtractor

    lexicon = apply_arguments(Lexicon(), opts)
    text = read_text(opts.file)
    lines = text.removesuffix("\n").split("\n") if text else []
    if not opts.no_new_words:
        lexicon = replace(lexicon, new_words=discover(lambda: lines, lexicon.analyser))
    read = NounExtractor(lexicon).of_each(enumerate(progress(lines, "Lines", len(lines))))
    nouns = (found for _, (found,) in read)
    if opts.output:
        rows = (
            {"line": number, "text": line, "nouns": found}
            for number, (line, found) in enumerate(zip(lines, nouns, strict=True), 1)
        )
        count = write_rows(opts.output, rows, ["line", "text", "nouns"], item="row")
        say(f"Wrote the nouns of {counted(count, 'line')} to {opts.output}.")
    else:
        for found in nouns:
            print(", ".join(found))
    return lexicon


def _list_new_words(lexicon: "Lexicon", path: Path | None) -> None:
    from wcproject.analysis.lexicon import NEW_WORD_COLUMNS

    rows = lexicon.new_word_rows()
    for status, heading in (
        ("found", "New words, kept whole unless you --reject them"),
        ("suggested", "Compounds, split unless you --accept them"),
    ):
        if words := [f"{row[0]} ({row[2]:,})" for row in rows if row[1] == status]:
            rest = f" and {len(words) - _SHOWN:,} more (see --new-words)" * (len(words) > _SHOWN)
            say(f"{heading}: {', '.join(words[:_SHOWN])}{rest}")
    if any(row[1] in ("found", "suggested") for row in rows):
        say("The numbers count only the uses before a particle.")
    if path:
        table = (dict(zip(NEW_WORD_COLUMNS, row, strict=True)) for row in rows)
        write_rows(path, table, NEW_WORD_COLUMNS, item="new_word")
