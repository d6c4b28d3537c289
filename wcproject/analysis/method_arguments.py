"""The command-line options of an analysis' method, and of how its results are written."""

import argparse
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from wcproject.analysis.comparison.grouping import KINDS
from wcproject.analysis.document_parts import PARTS
from wcproject.analysis.lda.options import split_names
from wcproject.analysis.lexicon_arguments import listed_words
from wcproject.analysis.method import COLOURS, INTERVALS, THRESHOLDS, UNITS, WEIGHTS, Method
from wcproject.analysis.style import Style
from wcproject.reasons import LANGUAGES

_IMPLIED = {
    "window": ("unit", "window"),
    "share": ("threshold", "share"),
    "neighbours": ("threshold", "nearest"),
    "alpha": ("threshold", "backbone"),
}
"""Options that mean something only with another's value, and so set it."""
_WORD_OPTIONS = ("nodes", "two_mode")


def add_method_arguments(parser: argparse.ArgumentParser) -> None:
    usual = Method()

    def option(group: argparse._ActionsContainer, name: str, meaning: str, *choices: str) -> None:
        default = getattr(usual, name.replace("-", "_"))
        flags = dict.fromkeys([f"--{name}", f"--{name.replace('colour', 'color')}"])
        group.add_argument(
            *flags,
            type=type(default),
            choices=choices or None,
            metavar=None if choices else "N",
            help=f"{meaning} (default: {default})",
        )

    meaning = f"what to count, among {', '.join(PARTS)} (default: {','.join(usual.parts)})"
    parser.add_argument("--parts", action="append", metavar="A,B", help=meaning)
    option(parser, "ngrams", "longest run of nouns to count")
    option(parser, "interval", "the step of the trend", *INTERVALS)
    parser.add_argument(
        "--keep-duplicates",
        dest="duplicates",
        action="store_true",
        default=None,
        help="count them too",
    )
    network = parser.add_argument_group("Network")
    option(network, "top", "terms in the network")
    for name, meaning in (
        ("nodes", "your own terms in place of the commonest: with commas between, or a file"),
        ("two-mode", "terms to count against those of the network, given likewise"),
    ):
        network.add_argument(f"--{name}", action="append", metavar="WORDS", help=meaning)
    network.add_argument("--ego", metavar="WORD", help="the network around this term")
    option(network, "unit", "what co-occurring terms share", *UNITS)
    option(network, "window", "consecutive nouns in a window")
    option(network, "weight", "how a tie's strength is measured", *WEIGHTS)
    option(network, "min-weight", "fewest co-occurrences that make a tie")
    option(network, "threshold", "which pairs are kept as ties", *THRESHOLDS)
    option(network, "share", "keep this share of all pairs, the strongest")
    option(network, "neighbours", "keep this many of each term's ties, the strongest")
    option(network, "alpha", "keep the backbone at this significance level")
    option(network, "depth", "CONCOR splits, giving up to 2^N clusters")
    option(network, "smallest-split", "fewest terms in a block that CONCOR splits; 3 as in UCINET")
    option(network, "colour", "show CONCOR's clusters or the Louvain communities", *COLOURS)
    _add_supplement_arguments(parser, usual)


def _add_supplement_arguments(parser: argparse.ArgumentParser, usual: Method) -> None:
    add = parser.add_argument_group("Topic model (LDA)").add_argument
    add("--lda", metavar="K|auto", help="find K topics; or choose K, by auto or a range as in 5-15")
    meaning = "the topics' names, from topic 1"
    add("--lda-names", action="extend", type=split_names, metavar="A,B", help=meaning)
    for name, meaning in {
        "seed": "the same seed gives the same topics",
        "lda_iterations": "of the Gibbs sampler",
        "lda_sample": "the most nouns that the sampler sees",
    }.items():
        meaning += f" (default: {getattr(usual, name)})"
        add(f"--{name.replace('_', '-')}", type=int, metavar="N", help=meaning)
    add = parser.add_argument_group("Dictionaries and sentiment").add_argument
    meaning = "count its categories or scored words; may be repeated"
    add("--dictionary", action="append", metavar="FILE", help=meaning)
    meaning = "keep the score of a word that is negated"
    add("--no-negation", dest="negation", action="store_false", default=None, help=meaning)
    add = parser.add_argument_group("Comparison").add_argument
    meaning = f"{', '.join(KINDS)}; a DAY, for before and after it; or periods, each DAY..DAY"
    add("--compare", action="append", metavar="BY", help=meaning)
    meaning = "compare the documents that match with the others; may be repeated"
    add("--compare-query", dest="compare_queries", action="append", metavar="QUERY", help=meaning)


def add_style_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("For print").add_argument
    add("--lang", choices=LANGUAGES, help="of the report, tables and figures (default: en)")
    add("--figures", action="append", metavar="png,pdf", help="formats to write beside SVG")
    add("--grey", "--gray", action="store_true", default=None, help="figures without colour")


def chosen_method(opts: argparse.Namespace, base: Method) -> Method:
    """Return `base` with the options that were given."""
    given = _given(opts, base)
    for name, (other, value) in _IMPLIED.items():
        if name in given:
            given.setdefault(other, value)
    if given.keys() & {"lda", "seed", "lda_iterations", "lda_sample", "parts", "duplicates"}:
        given.setdefault("lda_names", ())  # A recipe's names were for other topics.
    given |= {name: listed_words(given[name]) for name in _WORD_OPTIONS if name in given}
    return replace(base, **given)


def chosen_style(opts: argparse.Namespace, base: Style) -> Style:
    return replace(base, **_given(opts, base))


def word_files(opts: argparse.Namespace) -> list[Path]:
    """What the options that take words or a file may have named."""
    names = (*_WORD_OPTIONS, "accept", "reject")
    return [Path(value) for name in names for value in getattr(opts, name) or ()]


def _given(opts: argparse.Namespace, base: Method | Style) -> dict[str, Any]:
    values = {field.name: getattr(opts, field.name, None) for field in fields(base)}
    return {name: value for name, value in values.items() if value is not None}
