"""`analyze`: count a job's or a table's terms, and write the report."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.analysis.lexicon_arguments import add_lexicon_arguments, list_files
from wcproject.analysis.method import Method
from wcproject.analysis.method_arguments import (
    add_method_arguments,
    add_style_arguments,
    chosen_method,
    chosen_style,
    word_files,
)
from wcproject.analysis.output_names import REPORT, check_no_overwrite
from wcproject.analysis.style import Style
from wcproject.command import WcCommand, add_output
from wcproject.console import counted, say
from wcproject.errors import InputError
from wcproject.files.atomic import check_writable
from wcproject.filter_arguments import add_filter_arguments, chosen_filters
from wcproject.parallel import keeping_workers

if TYPE_CHECKING:
    from wcproject.analysis.findings import Analysis
    from wcproject.analysis.recipe import Recipe


class Command(WcCommand):
    """Count a job's terms, and draw its trend and keyword network.

    Writes an HTML report, a workbook, and files for UCINET and Gephi. In place of a job it takes
    a CSV or XLSX file with a document in each row, an HWP, HWPX, PDF or DOCX file, or a folder
    of such files. Several make one corpus, without doubles. Word lists given here are not kept
    with the job.
    """

    usage = "JOB|FILE... -O FOLDER [options]"
    trailing = "sources"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("sources", nargs="*", metavar="JOB|FILE")
        add_output(parser, "FOLDER", "where the results go", required=True)
        meaning = "make the results of this recipe.json again; other options change it"
        add("--recipe", type=Path, metavar="FILE", help=meaning)
        meaning = "with --recipe: take the job as it is now, with later documents and exclusions"
        add("--latest", action="store_true", help=meaning)
        add_method_arguments(parser)
        add_style_arguments(parser)
        add_filter_arguments(parser, of_channel="; for a FILE, the heading of the channels' column")
        add_lexicon_arguments(parser)
        add = parser.add_argument_group("Columns of a FILE, where they are not found").add_argument
        add("--text", action="append", default=[], metavar="HEADING", help="may be repeated")
        for role in ("nouns", "date"):
            add(f"--{role}", default="", metavar="HEADING")

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.jobs.flow import flow_lines

        analysis = self.analyze(opts)
        handling = "counted" if analysis.method.duplicates else "left out"
        flow = analysis.flow
        if len(opts.sources) > 1 or flow.excluded or flow.filtered:
            print("\n".join(flow_lines(flow.to_json())))
        print(
            f"Analysed {counted(analysis.documents, 'document')} (duplicates {handling}: "
            f"{analysis.duplicates:,}): {counted(analysis.nouns, 'noun')}, "
            f"{counted(len(analysis.terms), 'term')}."
        )
        print("Top terms:", ", ".join(f"{t.term} {t.frequency:,}" for t in analysis.terms[:10]))
        for supplement in analysis.supplements:
            for line in supplement.summary():
                print(line)
        print(f"Report: {opts.output / REPORT}")

    @keeping_workers()
    def analyze(self, opts: argparse.Namespace) -> "Analysis":
        """Analyse and write the files. `Study.analyze` comes in here, with the same options."""
        from wcproject.analysis.recipe import Recipe
        from wcproject.jobs.analysis_sources import analyze_named

        recipe = Recipe.read(opts.recipe).fill_in(opts) if opts.recipe else None
        if not opts.sources:
            raise InputError("name a job or a file to analyse, or a recipe with --recipe")
        method = chosen_method(opts, recipe.method if recipe else Method())
        style = chosen_style(opts, recipe.style if recipe else Style())
        check_writable(opts.output / REPORT)
        read = [*word_files(opts), *list_files(opts).values(), *map(Path, method.dictionary)]
        check_no_overwrite(opts.output, read)
        analysis = analyze_named(self.workspace, opts, method, chosen_filters(opts), recipe)
        _write(analysis, opts.output, style)
        if recipe:
            _compare(recipe, Recipe.read(opts.output))
        return analysis


def _write(analysis: "Analysis", folder: Path, style: Style) -> None:
    from wcproject.analysis.outputs import write_analysis
    from wcproject.analysis.report.network_sections import advice

    write_analysis(analysis, folder, style)
    for warning in advice(analysis, style):
        say(f"warning: {warning}")


def _compare(recipe: "Recipe", again: "Recipe") -> None:
    changed = recipe.changed_tables(again)
    if changed:
        say(
            f"warning: these tables differ from those of the recipe: {', '.join(changed)}. It had "
            f"{counted(recipe.documents, 'document')} and wcproject {recipe.release}; this run has "
            f"{again.documents:,} and {again.release}. A text or a file may have changed."
        )
    elif changed is not None:
        say("Every table is the same as when the recipe was written.")
