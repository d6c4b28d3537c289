"""Keyword in context (KWIC): list the places where a word occurs."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.normalise import any_of, clean, fold
from wcproject.store.values import Document


class ConcordanceLine(NamedTuple):
    document: Document
    before: str
    word: str
    after: str


def concordance(
    documents: Iterable[Document], word: str, lexicon: Lexicon, width: int = 40
) -> Iterator[ConcordanceLine]:
    """Yield each occurrence of `word` or its synonyms, with `width` characters on each side."""
    word = clean(word).strip()
    variants = [rule.word for rule in lexicon.rules.values() if fold(rule.counts_as) == fold(word)]
    pattern = re.compile(any_of([word, *variants] if word else []))
    for document in documents:
        text = clean(document.text).replace("\n", " ")
        for match in pattern.finditer(text):
            start, end = match.span()
            before, after = text[max(start - width, 0) : start], text[end : end + width]
            yield ConcordanceLine(document, before, match[0], after)
