"""Extract the nouns of a text."""

import re
from collections.abc import Iterator
from functools import cache

from wcproject.analysis import english
from wcproject.analysis.analysers import load_analyser
from wcproject.analysis.korean import PLACEHOLDER, nouns_in, pieces_of
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.normalise import HANGUL, any_of, clean, fold, sentences
from wcproject.analysis.particles import PARTICLE

# An analyser's time grows faster than its input, so long lines are cut, at a space if there is one.
_PIECE = re.compile(rf"\S.{{0,500}}(?= |$)|\S.{{0,500}}(?<!{PLACEHOLDER[0]})", re.MULTILINE)
_WORD_START = "(?<![가-힣A-Za-z0-9])"
_SHORT = 2
_STEM_ENDS = f"(?=들?(?:(?:{PARTICLE})?(?![가-힣])|[하했한할합해되된됐]))"


class NounExtractor:
    """Extracts nouns with one lexicon. It is thread-safe."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or Lexicon()
        self._analyser = load_analyser(self.lexicon.analyser)
        self._rejected = frozenset(self.lexicon.lists.rejected)
        rules = self.lexicon.rules
        self._counts_as = {key: rule.counts_as for key, rule in rules.items()}
        terms = [rule.word for rule in rules.values() if rule.kind == "term"]
        listed = [r.word for r in rules.values() if r.kind == "listed" and self._may_split(r.word)]
        new = {rule.word for rule in rules.values() if rule.kind == "new"}

        def ending(word: str) -> str:
            """A long new word may open a compound (탕후루/가게). Any other must be a whole stem."""
            may_go_on = (word in new and len(word) > _SHORT) or not HANGUL.match(word[-1])
            return "" if may_go_on else _STEM_ENDS

        # Between two entries of the user's own, the longer wins.
        own = set(map(fold, [*self.lexicon.lists.stopwords, *self.lexicon.lists.replacements()]))
        holds_term = re.compile(any_of(terms)).search
        longer = [r.word for key, r in rules.items() if key in own and holds_term(r.word)]
        self._terms = re.compile(f"({any_of([*terms, *longer])})")
        self._has_terms = bool(terms)
        whole = any_of([*listed, *new], ending)
        self._whole = re.compile(
            f"{_WORD_START}({whole})(?!(?<=[A-Za-z0-9])-[A-Za-z0-9])|{english.WORD}"
        )

    def nouns(self, text: str) -> list[str]:
        """Return the nouns in text order, with repeats."""
        masked, hidden = self._mask(clean(text))
        found = hidden
        if HANGUL.search(masked):
            kept = iter(hidden)
            found = [next(kept, "") if noun == PLACEHOLDER else noun for noun in self._read(masked)]
        return self.apply_lists(found)

    def by_sentence(self, text: str) -> list[list[str]]:
        return [self.nouns(sentence) for sentence in sentences(text)]

    def apply_lists(self, nouns: list[str]) -> list[str]:
        """Return `nouns` with synonyms replaced and stop words removed."""
        if self._counts_as:
            nouns = [self._counts_as.get(fold(noun), noun) for noun in nouns]
        return list(filter(None, nouns))

    def _mask(self, text: str) -> tuple[str, list[str]]:
        """Replace each word that must stay whole by a placeholder. Return text and words."""
        hidden: list[str] = []
        in_korean = bool(HANGUL.search(text))

        def hide(match: re.Match[str]) -> str:
            hidden.append(match[1] or english.term_of(match[0], in_korean))
            return f" {PLACEHOLDER}"

        parts = self._terms.split(text) if self._has_terms else [text]
        for index, part in enumerate(parts):
            if index % 2:
                hidden.append(part)
            parts[index] = f" {PLACEHOLDER}" if index % 2 else self._whole.sub(hide, part)
        return "".join(parts).replace("  ", " "), hidden

    def _read(self, text: str) -> Iterator[str]:
        for piece in _PIECE.findall(text):
            for word in self._analyser.tag(piece.rstrip()):
                for noun in nouns_in(word):
                    if noun in self._rejected:
                        yield from pieces_of(noun, word)
                    else:
                        yield noun

    def _may_split(self, word: str) -> bool:
        """Whether a listed word needs keeping whole. 정부 and 에서 do not.

        A long one always does: MeCab knows 코로나, but can read 코로나가 as 코/로/나가.
        """
        if not HANGUL.search(word):
            return not re.fullmatch(english.WORD, word)
        return len(word) > _SHORT or list(self._read(word)) not in ([], [word])


@cache
def _plain() -> NounExtractor:
    return NounExtractor()


def nouns_of(text: str) -> list[str]:
    """The nouns of `text` in order, with repeats, by MeCab and without any word list."""
    return _plain().nouns(text)
