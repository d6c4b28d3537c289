"""Extract the nouns of a text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from wcproject.analysis import english, names
from wcproject.analysis.analysers import LARGE_MODELS, Tagged, load_analyser
from wcproject.analysis.korean import NOUN_LETTER, PLACEHOLDER, nouns_in, pieces_of
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.mixed_words import LONE_LETTER
from wcproject.analysis.normalise import HANGUL, any_of, clean, fold, sentences
from wcproject.analysis.predicates import predicates_in
from wcproject.analysis.term_boundaries import STEM_ENDS, cuts_a_word
from wcproject.parallel import Item, in_batches

# An analyser's time grows faster than its input, so long lines are cut, at a space if there is one.
PIECE = re.compile(rf"\S.{{0,500}}(?= |$)|\S.{{0,500}}(?<!{PLACEHOLDER[0]})", re.MULTILINE)
_WORD_START = "(?<![가-힣A-Za-z0-9])(?<![A-Za-z]-)"
_SHORT = 2

Readings = dict[int, tuple[str, ...]]
"""What the analyser found in each line of a text, by the hash of the line as it was shown it."""


class Occurrence(NamedTuple):
    """A counted word, and where the cleaned text has it."""

    term: str
    start: int
    end: int


_Hidden = tuple[str, str]
"""The term that a placeholder stands for, and its spelling in the text."""


class NounExtractor:
    """Extracts nouns with one lexicon. It is thread-safe."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or Lexicon()
        self._analyser = load_analyser(self.lexicon.analyser)
        self._rejected = frozenset(self.lexicon.lists.rejected)
        self._counts_as = {key: rule.counts_as for key, rule in self.lexicon.rules.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process makes its own from the lexicon."""
        return NounExtractor, (self.lexicon,)

    def _words(self, kind: str) -> list[str]:
        return [rule.word for rule in self.lexicon.rules.values() if rule.kind == kind]

    @cached_property
    def _terms(self) -> re.Pattern[str] | None:
        """Between a term and a listed or new word, the longer wins."""
        if not (terms := self._words("term")):
            return None
        lists, rules = self.lexicon.lists, self.lexicon.rules
        own = set(map(fold, [*lists.stopwords, *lists.replacements(), *self._words("new")]))
        holds_term = re.compile(any_of(terms)).search
        longer = [r.word for key, r in rules.items() if key in own and holds_term(r.word)]
        return re.compile(any_of([*terms, *longer]))

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        """Matches a listed or new word, a lone letter, or a word in another script."""
        new = set(self._words("new"))
        words = [*filter(self._may_split, self._words("listed")), *new]

        def ending(word: str) -> str:
            """A long new word may open a compound (탕후루/가게). Any other must be a whole stem."""
            may_go_on = (word in new and len(word) > _SHORT) or not HANGUL.match(word[-1])
            return "" if may_go_on else STEM_ENDS

        # One quick test rules out most places.
        initials = re.escape("".join({word[:1] for word in words}))
        return re.compile(
            f"(?=[{initials}\0-\x1f!-\uabff\ud7a4-\U0010ffff])"
            f"(?:{_WORD_START}({any_of(words, ending)})(?!(?<=[A-Za-z0-9])-[A-Za-z0-9])"
            f"|({LONE_LETTER})|{english.WORD})"
        )

    def nouns(self, text: str, readings: Readings | None = None) -> list[str]:
        """Return the nouns in text order, with repeats, and the lexicon's other parts of speech.

        The lines in `readings` are not analysed again, and the others are added to it. It may come
        from another extractor, whose lexicon `reads_alike`.
        """
        masked, hidden = self._mask(clean(text))
        found = [term for term, _ in hidden]
        if HANGUL.search(masked):
            kept, read = iter(found), self._read(masked, {} if readings is None else readings)
            found = [next(kept, "") if noun == PLACEHOLDER else noun for noun in read]
        return self.apply_lists(found)

    def occurrences(self, cleaned: str) -> Iterator[Occurrence]:
        """Yield what `nouns` gives, with its places in a text that `clean` has returned."""
        masked, hidden = self._mask(cleaned)
        kept, at = iter(hidden), 0
        by_word = self._by_word if HANGUL.search(masked) else _placeholders
        for piece in PIECE.findall(masked):
            words = chain(piece.split(), repeat(""))
            for found, word in zip(by_word(piece), words, strict=False):
                start = max(cleaned.find(word.removeprefix(PLACEHOLDER), at), at)
                end = start + len(word.removeprefix(PLACEHOLDER))
                for noun in found:
                    term, spelt = (noun, noun)
                    if noun == PLACEHOLDER:
                        term, spelt = next(kept, ("", ""))
                        start = max(cleaned.find(spelt, at), at)
                        end = start + len(spelt) + len(word.removeprefix(PLACEHOLDER))
                    place = cleaned.find(spelt, start, end)  # A verb is spelt otherwise.
                    span = (place, place + len(spelt)) if place >= 0 else (start, end)
                    yield from (Occurrence(each, *span) for each in self.apply_lists([term]))
                    start = span[1] if place >= 0 else start
                at = end

    def by_sentence(self, text: str) -> list[list[str]]:
        return [self.nouns(sentence) for sentence in sentences(text)]

    def of_each(
        self, texts: Iterable[tuple[Item, str]], *, by_sentence: bool = False
    ) -> Iterator[tuple[Item, list[list[str]]]]:
        """Yield each item with its text's nouns, by sentence or as one list, on several cores."""
        work, alone = partial(self._of_batch, by_sentence), self.lexicon.analyser in LARGE_MODELS
        for items, found in in_batches(work, texts, alone=alone):
            yield from zip(items, found, strict=True)

    def _of_batch(self, by_sentence: bool, texts: list[str]) -> list[list[list[str]]]:
        return [self.by_sentence(text) if by_sentence else [self.nouns(text)] for text in texts]

    def apply_lists(self, nouns: list[str]) -> list[str]:
        """Return `nouns` with synonyms replaced and stop words removed."""
        if self._counts_as:
            nouns = [self._counts_as.get(fold(noun), noun) for noun in nouns]
        return list(filter(None, nouns))

    def _mask(self, text: str) -> tuple[str, list[_Hidden]]:
        """Replace each word that must stay whole by a placeholder. Return text and words."""
        hidden: list[_Hidden] = []
        in_korean = bool(HANGUL.search(text))

        def hide(match: re.Match[str]) -> str:
            if match[2]:
                return match[2]
            hidden.append((match[1] or english.term_of(match[0], in_korean), match[0]))
            return f" {PLACEHOLDER}"

        parts, at = [], 0
        for term in self._terms.finditer(text) if self._terms else ():
            if not cuts_a_word(term, self.lexicon.analyser):
                parts.append(self._whole.sub(hide, text[at : term.start()]))
                hidden.append((term[0], term[0]))
                at = term.end()
        parts.append(self._whole.sub(hide, text[at:]))
        return f" {PLACEHOLDER}".join(parts).replace("  ", " "), hidden

    def _read(self, text: str, readings: Readings) -> list[str]:
        found: list[str] = []
        for piece in PIECE.findall(text):
            if (key := hash(piece)) not in readings:
                readings[key] = tuple(chain.from_iterable(self._by_word(piece)))
            found += readings[key]
        return found

    def _by_word(self, piece: str) -> list[Sequence[str]]:
        """Return what is counted in each word of a short text."""
        if not NOUN_LETTER.search(piece):
            return _placeholders(piece)
        piece = piece.rstrip()
        words = self._analyser.tag(piece)
        found: list[Sequence[str]] = list(map(nouns_in, words))
        if titled := names.titled_words(piece):
            for at, (word, tagged) in enumerate(zip(piece.split(), words, strict=False)):
                if word in titled and names.is_name(word, tagged, is_sure=titled[word]):
                    found[at] = (word,)
        if self._rejected:
            found = list(map(self._without_rejected, found, words))
        if pos := self.lexicon.pos:
            for at, stems in enumerate(self._analyser.stems(piece)[: len(found)]):
                # Beside a noun, a verb is a misread piece of it: 그린/워싱.
                found[at] = found[at] or [w for w, kind in predicates_in(stems) if kind in pos]
        return found

    def _without_rejected(self, nouns: Sequence[str], word: Tagged) -> Sequence[str]:
        if self._rejected.isdisjoint(nouns):
            return nouns
        pieces = (pieces_of(noun, word) if noun in self._rejected else [noun] for noun in nouns)
        return list(chain.from_iterable(pieces))

    def _may_split(self, word: str) -> bool:
        """Whether a listed word needs keeping whole. 정부 and 에서 do not.

        A long one always does: MeCab knows 코로나, but can read 코로나가 as 코/로/나가.
        """
        if not HANGUL.search(word):
            return not re.fullmatch(english.WORD, word)
        return len(word) > _SHORT or self._read(word, {}) not in ([], [word])


def _placeholders(piece: str) -> list[Sequence[str]]:
    return [[PLACEHOLDER] * word.count(PLACEHOLDER) for word in piece.split()]


@cache
def _plain() -> NounExtractor:
    return NounExtractor()


def nouns_of(text: str) -> list[str]:
    """The nouns of `text` in order, with repeats, by MeCab and without any word list."""
    return _plain().nouns(text)
