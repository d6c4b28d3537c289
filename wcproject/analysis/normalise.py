"""Normalise text for the analyser, split sentences, and build regexes for word lists."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u2060\ufeff]")
_TYPOGRAPHIC = re.compile(r"[\ufb00-\ufb06\uff01-\uff5e]+")  # Ligatures and full-width letters.
_MIDDLE_DOT = re.compile(r"[\u2027\u2219\u30fb\u318d]")  # All typed for the one in 4·3.
# Controls, odd spaces, lone surrogates, emoji and stray jamo (ㅋㅋ).
_NOISE = re.compile(
    r"[\x00-\t\x0b-\x1f\x7f-\xa0\u1100-\u11ff\u1680\u2000-\u200a\u2028-\u202f\u205f\u2600-\u27bf"
    r"\u3000\u3130-\u318f\ud800-\uf8ff\ufe00-\ufe0f\ufff0-\U0010ffff]"
)
_UNUSUAL = re.compile(r"[^\n -~가-힣·‘’“”…]+")
_SPACES = re.compile(r"  +")
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]+", re.ASCII)
_SENTENCE_END = re.compile(r"\n|(?<=[.?!…。])[\"'”’)]*\s+|(?<=[다요죠까][.?!])(?=[가-힣“‘])")


HANGUL = re.compile("[가-힣]")


def clean(text: str) -> str:
    """Return NFC text with single spaces, and no URLs, e-mail addresses, controls or emoji."""
    # Each step takes a pass through the text, so it is tried first on its few unusual characters.
    unusual = "".join(_UNUSUAL.findall(text))
    if _INVISIBLE.search(unusual):
        text = _INVISIBLE.sub("", text)
    text = unicodedata.normalize("NFC", text)
    if _TYPOGRAPHIC.search(unusual):
        text = _TYPOGRAPHIC.sub(lambda odd: unicodedata.normalize("NFKC", odd[0]), text)
    if _MIDDLE_DOT.search(unusual):
        text = _MIDDLE_DOT.sub("·", text)
    text = without_addresses(text)
    if _NOISE.search(unusual + unicodedata.normalize("NFC", unusual)):
        text = _NOISE.sub(" ", text)
    return _SPACES.sub(" ", text) if "  " in text else text


def without_addresses(text: str) -> str:
    """Return the text with a space for each URL and e-mail address."""
    text = _ADDRESS.sub(" ", text) if "://" in text or "www." in text else text
    if "@" not in text:
        return text
    return " ".join(_EMAIL.sub(" ", word) if "@" in word else word for word in text.split(" "))


def sentences(text: str) -> list[str]:
    """Split at line ends and sentence-final punctuation."""
    return [part for part in _SENTENCE_END.split(text) if part.strip()]


def fold(word: str) -> str:
    """Return `word` in lower case without spaces, as a key for comparison."""
    return word.lower().replace(" ", "")


def any_of(words: Iterable[str], ending: Callable[[str], str] = lambda _: "") -> str:
    """Return a case-insensitive regex for the longest of `words`, followed by its `ending`.

    A word with spaces matches however its Hangul is spaced. Latin letters and digits match only
    as whole runs: AI is not in FAIR, nor 코로나19 in 코로나190.
    """
    by_initial = defaultdict(list)  # Thousands of flat alternatives would be slow.
    for word in sorted(filter(None, words), key=lambda word: (-len(fold(word)), word)):
        rest = f"(?<!{_run_of(word[0])}.)" if _run_of(word[0]) else ""
        for left, letter in pairwise(word):
            if letter == " ":
                rest += " ?"
            else:
                loose = " " in word and HANGUL.match(left) and HANGUL.match(letter)
                rest += (" ?" if loose else "") + re.escape(letter)
        if _run_of(word[-1]):
            rest += f"(?!{_run_of(word[-1])})"
        for initial in dict.fromkeys([word[0], word[0].lower(), word[0].upper()]):
            if len(initial) == 1:  # The capital of ß is SS.
                by_initial[initial].append(rest + ending(word))
    # Where each branch begins with a plain letter, `re` skips to the places that have one.
    branches = (f"{re.escape(first)}(?i:{'|'.join(rests)})" for first, rests in by_initial.items())
    return f"(?:{'|'.join(branches) or '(?!)'})"


def _run_of(letter: str) -> str:
    if not (letter.isascii() and letter.isalnum()):
        return ""
    return "[0-9]" if letter.isdigit() else "[A-Za-z]"
