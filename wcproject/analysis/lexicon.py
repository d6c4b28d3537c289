"""The settings of noun extraction: the analyser, the word lists and the new words."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from wcproject.analysis.discovery import NewWord
from wcproject.analysis.normalise import clean, fold
from wcproject.analysis.wordlists import Kind, WordLists, read_list

if TYPE_CHECKING:
    from wcproject.options import Options

FILE_KINDS: tuple[Kind, ...] = ("stopwords", "synonyms", "terms")
"""The lists that `-a` and a channel file can name."""
NEW_WORD_COLUMNS = ("word", "status", "count", "particles", "read_as")


class Rule(NamedTuple):
    """How one word is counted."""

    word: str
    counts_as: str
    """Empty for a stop word."""
    kind: str
    """`term`, `new`, or `listed` for a synonym or a stop word."""


@cache
def default_stopwords() -> tuple[str, ...]:
    listed = files("wcproject.analysis").joinpath("data/stopwords.txt").read_text("utf-8")
    return read_list("stopwords", listed)


@dataclass(frozen=True)
class Lexicon:
    analyser: str = "mecab"
    lists: WordLists = field(default_factory=WordLists)
    new_words: tuple[NewWord, ...] = ()
    """All that were discovered, including rejected ones."""
    default_stopwords: bool = False
    pos: tuple[str, ...] = ()
    """The parts of speech that are counted beside nouns: `verb`, `adjective`."""

    @classmethod
    def from_options(cls, options: "Options") -> "Lexicon":
        given = {kind: getattr(options, kind) for kind in FILE_KINDS}
        lists = {kind: read_list(kind, source) for kind, source in given.items() if source}
        analyser = "mecab" if options.nouns == "off" else options.nouns
        return cls(analyser, WordLists(**lists), default_stopwords=True)

    def status(self, new: NewWord) -> str:
        """`accepted` or `rejected`; or, undecided, `found` (kept whole) or `suggested` (not)."""
        if new.word in self.lists.rejected:
            return "rejected"
        if new.word in self.lists.accepted:
            return "accepted"
        return "suggested" if new.is_phrase else "found"

    def new_word_rows(self) -> list[tuple[str, str, int, str, str]]:
        """A table with the NEW_WORD_COLUMNS."""
        return [
            (new.word, self.status(new), new.count, " ".join(new.particles), "/".join(new.read_as))
            for new in self.new_words
        ]

    def with_decisions(self, accept: Iterable[str] = (), reject: Iterable[str] = ()) -> "Lexicon":
        """Return a copy with these words accepted and rejected, overriding earlier decisions."""
        accept, reject = tuple(accept), tuple(reject)
        accepted = (word for word in (*self.lists.accepted, *accept) if word not in reject)
        rejected = (*(word for word in self.lists.rejected if word not in accept), *reject)
        return self.with_lists(accepted=accepted, rejected=rejected)

    def with_lists(self, **lists: Iterable[str]) -> "Lexicon":
        """Return a copy with the named lists replaced by entries from `read_list`."""
        changes = {kind: tuple(dict.fromkeys(entries)) for kind, entries in lists.items()}
        return replace(self, lists=replace(self.lists, **changes))

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """The rule of each word that has one, by its folded spelling."""
        lists = self.lists
        rejected = set(map(fold, lists.rejected))
        found = [new.word for new in reversed(self.new_words) if not new.is_phrase]
        replacements = lists.replacements()
        usual = default_stopwords() if self.default_stopwords else ()
        layers = {  # Each overrides those before it.
            "listed": [*usual, *lists.stopwords, *replacements],
            "new": [word for word in (*found, *lists.accepted) if fold(word) not in rejected],
            "term": lists.terms,
        }
        counts_as = {fold(word): kept for word, kept in replacements.items()}
        stopped = set(map(fold, lists.stopwords))
        stopped |= set(map(fold, usual)) - {*counts_as, *map(fold, lists.terms)}
        rules: dict[str, Rule] = {}
        for kind, words in layers.items():
            for word in words:
                key = fold(word)
                # A listed 거리 두기 still matches with its space when 거리두기 is found to be new.
                spelling = rules[key].word if key in rules and " " in rules[key].word else word
                kept = counts_as.get(key, word)
                is_stopped = key in stopped or fold(kept) in stopped
                rules[key] = Rule(spelling, "" if is_stopped else kept, kind)
        return rules

    def reads_alike(self, other: "Lexicon") -> bool:
        """Whether both find the same in a line that is masked alike. No other list bears on it."""
        ours, theirs = ((x.analyser, x.pos, set(x.lists.rejected)) for x in (self, other))
        return ours == theirs

    def differences(self, other: "Lexicon") -> set[str]:
        """Return the folded words that the two count differently; "" means every word."""
        if (self.analyser, self.pos) != (other.analyser, other.pos):
            return {""}
        rejected = map(fold, set(self.lists.rejected) ^ set(other.lists.rejected))
        return {*rejected, *(key for key, _ in self.rules.items() ^ other.rules.items())}


def contains_any(folded_words: Iterable[str]) -> Callable[[str], bool]:
    """Return a fast test of whether a text may contain any of these words."""
    # U.S. is counted as US, so full stops are ignored on both sides.
    words = sorted({word.replace(".", "") for word in folded_words})
    if not words or not words[0]:
        return lambda _: bool(words)
    groups = groupby(words, key=lambda word: word[0])  # Far quicker than flat alternatives.
    pattern = re.compile(
        "|".join(
            f"{re.escape(initial)}(?:{'|'.join(re.escape(word[1:]) for word in group)})"
            for initial, group in groups
        )
    )
    return lambda text: bool(pattern.search(fold(clean(text)).replace(".", "")))
