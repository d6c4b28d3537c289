"""Command-line options for word lists and the analyser, shared by `nouns` and `analyze`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wcproject.analysis.lexicon import Lexicon
    from wcproject.analysis.wordlists import Kind

_FILES: dict["Kind", str] = {
    "stopwords": "words to leave out",
    "synonyms": "words to count as one: on each line the word to keep, then its variants",
    "terms": "terms to keep whole, also with spaces",
}


def add_lexicon_arguments(parser: argparse.ArgumentParser) -> None:
    for kind, content in _FILES.items():
        parser.add_argument(f"--{kind}", type=Path, metavar="FILE", help=f"a file of {content}")
    for verb, effect in (("accept", "always to keep whole"), ("reject", "not to keep whole")):
        meaning = f"new words {effect}, with commas between, or a file of them"
        parser.add_argument(f"--{verb}", action="append", default=[], metavar="WORDS", help=meaning)
    parser.add_argument(
        "--analyser", "--analyzer", choices=("mecab", "kiwi"), help="default: mecab"
    )
    parser.add_argument(
        "--pos",
        nargs="?",
        const="verb,adjective",
        metavar="KINDS",
        help="count verbs and adjectives too, in dictionary form; or name noun, verb or adjective",
    )
    parser.add_argument(
        "--default-stopwords",
        action=argparse.BooleanOptionalAction,
        help="whether to leave out the bundled stop words too",
    )


def list_files(opts: argparse.Namespace) -> dict["Kind", Path]:
    return {kind: path for kind in _FILES if (path := getattr(opts, kind))}


def listed_words(values: list[str]) -> list[str]:
    """The words of an option that takes words with commas between, or a file of them."""
    from wcproject.analysis.wordlists import read_list

    sources = (Path(v) if v.lower().endswith((".txt", ".csv", ".xlsx")) else v for v in values)
    return [word for source in sources for word in read_list("accepted", source)]


def apply_arguments(lexicon: "Lexicon", opts: argparse.Namespace) -> "Lexicon":
    """Return `lexicon` with the word lists and analyser that the options name."""
    from wcproject.analysis.predicates import parts_of_speech
    from wcproject.analysis.wordlists import read_list

    lists = {str(kind): read_list(kind, path) for kind, path in list_files(opts).items()}
    decisions = listed_words(opts.accept), listed_words(opts.reject)
    lexicon = lexicon.with_lists(**lists).with_decisions(*decisions)
    if opts.default_stopwords is not None:
        lexicon = replace(lexicon, default_stopwords=opts.default_stopwords)
    if opts.pos is not None:
        lexicon = replace(lexicon, pos=parts_of_speech(opts.pos))
    return replace(lexicon, analyser=opts.analyser or lexicon.analyser)
