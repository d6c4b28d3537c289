"""Tokenise documents and queries for the full-text index.

Korean words take particles and Chinese has no spaces, so those scripts are indexed as overlapping
pairs of characters. A phrase of pairs then finds any run of two or more, wherever it stands.
"""

import re
import unicodedata
from dataclasses import dataclass

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_LETTER = rf"[^\W_{_UNSPACED}]"
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_TOKEN = re.compile(rf"(?=([{_UNSPACED}]{{1,2}}|(?<!{_LETTER}){_LETTER}+))")
_TERM = re.compile(r'(-?)(?:["“”]([^"“”]+)["“”]|(\S+))')
_MOST_TERMS = 16


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def tokens(text: str) -> list[str]:
    """Words, and pairs of characters. The last character of a run is a token too."""
    return _TOKEN.findall(_folded(text))


def characters(text: str) -> list[str]:
    """The distinct characters of unspaced scripts, for words of one syllable."""
    return _CHARACTER.findall("".join(set(_folded(text))))


@dataclass(frozen=True, slots=True)
class Terms:
    """What was typed into a search box: words, "phrases", beginnings* and -exclusions."""

    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()

    @classmethod
    def parse(cls, typed: str) -> "Terms":
        found = _TERM.findall(unicodedata.normalize("NFC", typed))[:_MOST_TERMS]
        terms = [(minus, phrase or word) for minus, phrase, word in found]
        # A dash or an & between words is no word to find. Alone, it finds nothing.
        terms = [(minus, term) for minus, term in terms if tokens(term)] or terms
        return cls(
            tuple(term for minus, term in terms if not minus),
            tuple(term for minus, term in terms if minus),
        )

    def pattern(self) -> re.Pattern[str] | None:
        """Finds the wanted terms in a text, to mark them."""
        spellings = (re.findall(rf"[{_UNSPACED}]+|{_LETTER}+", term) for term in self.wanted)
        choices = sorted((r"\W*".join(parts) for parts in spellings if parts), key=len)
        return re.compile("|".join(reversed(choices)), re.IGNORECASE) if choices else None


def phrase(term: str) -> str:
    """`term` in FTS5's query language. Tokens hold only letters, so nothing needs escaping."""
    parts = tokens(term)
    is_prefix = term.endswith("*")
    if parts and _CHARACTER.match(parts[-1]):
        # In a document the run may go on, so its last character is no token there.
        ends_in_pair = len(parts) > 1 and len(parts[-2]) == 2 and _CHARACTER.match(parts[-2])
        is_prefix = len(parts) > 1 and not ends_in_pair
        parts = parts[:-1] if ends_in_pair else parts
    return f'"{" ".join(parts)}"{"*" * is_prefix}'
