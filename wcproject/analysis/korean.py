"""Assemble the morphemes of a Korean word into nouns.

An analyser cuts finer than a reader does: 대/기업, 민주/화, 에펠/탑. Affixes and the pieces of a
name are put together again here. Plain compounds such as 경제/문제 stay apart.
"""

import re
from functools import lru_cache
from itertools import groupby

from wcproject.analysis import particles
from wcproject.analysis.analysers import (
    NOUN_TAGS,
    Morpheme,
    Tagged,
    load_analyser,
    morphemes,
    spelling,
)
from wcproject.analysis.loanwords import FOREIGN, NOT_SINO_KOREAN, loanword_in
from wcproject.analysis.mixed_words import mixed_word_in

PLACEHOLDER = "Qz"
"""Replaces a protected word before tagging, so that its particle is still recognised."""

REST_OF_SENTENCE = "확인되었다."
"""Follows a word that is read alone. At the very end, 개발자를 is 개발 and the verb 자를."""

_WHOLE = "WHOLE"
"""The tag of a word that has been put together from its spelling."""
_MIXED = re.compile(r"\tS[LN]")
_HANJA = r"\u4e00-\u9fff"
_SPELLING = re.compile(f"[가-힣]+|[{_HANJA}]{{1,6}}")
NOUN_LETTER = re.compile(f"[가-힣{_HANJA}]")
"""A text without one has no nouns but its placeholders."""
_LONGEST_JOINED = 12

# Most words need none of the rules below. They have no morpheme that could become a noun, or they
# have one plain noun among particles, endings and signs.
_MAY_HOLD_NOUN = re.compile(rf"\t(?:NN[GPB]\n|UN|XR|S[LN])|{PLACEHOLDER}")
_SIGN = rf"[^\t가-힣{PLACEHOLDER}]+\tS[CEFSY].*\n"
_ENDING = rf"[^\t{PLACEHOLDER}{''.join(FOREIGN)}]+\t(?:[JEV]|XS[VA]|S[CEFSY]).*\n|[들적]\tXSN\n"
_ONE_NOUN = re.compile(rf"(?:{_SIGN})*+([가-힣]{{2,}})\tNN[GP]\n(?:{_ENDING})*+")

INFLECTIONAL_SUFFIX = re.compile(
    "[들적님씨여째께씩쯤경상하분별간꼴내중외측등것수뿐]|짜리|끼리|가량|어치"
)
"""Suffixes that do not form a new noun: 학생들, 경제적, 지역별."""

# The dictionary calls these common nouns, but they work as pronouns and adverbs.
_GRAMMATICAL = re.compile("씨|한편|[이그][날때]|그동안|그간|그중|그다음")
DETERMINER = re.compile("[이그저요몇각한두세네첫매온약]|..+")


def _starts_noun(form: str, tag: str, before: str, after: str) -> bool:
    if tag in NOUN_TAGS:
        is_verb_root = len(form) == 1 and after.startswith(("XSV", "XSA"))  # 말/하다
        is_stray_particle = not before and not after and form in tuple("가을를는의에와로")
        return not (is_verb_root or is_stray_particle or _GRAMMATICAL.fullmatch(form))
    if tag == "XR":
        return after == "XSN"  # 다양/성
    is_prefix = tag == "XPN" or (tag == "MM" and not DETERMINER.fullmatch(form))  # 총/매출
    return is_prefix and not before and after in NOUN_TAGS


def _continues(noun: str, is_name: bool, form: str, tag: str) -> bool:
    """Whether a morpheme belongs to the noun that stands right before it."""
    if len(noun) + len(form) > _LONGEST_JOINED or not _SPELLING.fullmatch(noun + form):
        return False
    if tag != "NNP" and INFLECTIONAL_SUFFIX.fullmatch(form):
        return False
    if tag in NOUN_TAGS:
        return len(noun) == 1 or len(form) == 1 or is_name or tag != "NNG"
    # No numeral or prefix follows a noun without a space: it is a misread syllable (코레/일).
    return tag == "XSN" or (len(form) == 1 and tag in ("NR", "NNBC", "XPN", "NP", "IC"))


def pieces_of(noun: str, word: Tagged) -> list[str]:
    """Return the noun morphemes of `word` that `nouns_in` joined into `noun`."""
    return [form for form, tag in morphemes(word) if tag in NOUN_TAGS and form in noun]


@lru_cache(maxsize=1 << 16)
def nouns_in(word: Tagged) -> tuple[str, ...]:
    """The common and proper nouns of one word, and each PLACEHOLDER, in order."""
    if (plain := _ONE_NOUN.fullmatch(word)) and not _GRAMMATICAL.fullmatch(plain[1]):
        return plain.groups()
    return _assembled(word) if _MAY_HOLD_NOUN.search(word) else ()


def _assembled(word: Tagged) -> tuple[str, ...]:
    parts = whole_morphemes(word)
    tags = ["", *[tag for _, tag in parts], ""]
    nouns: list[str] = []
    joinable = is_name = False
    for (form, tag), before, after in zip(parts, tags, tags[2:], strict=False):
        if PLACEHOLDER in form:
            nouns += [PLACEHOLDER] * form.count(PLACEHOLDER)
            joinable = False
        elif tag == _WHOLE:
            nouns.append(form)
            joinable, is_name = True, False
        elif joinable and _continues(nouns[-1], is_name, form, tag):
            nouns[-1] += form
            is_name = tag != "XSN" and (is_name or tag != "NNG")
        elif _starts_noun(form, tag, before, after) and _SPELLING.fullmatch(form):
            nouns.append(form)
            # Two syllables and one common noun are mostly a place and a thing: 중국/정부.
            is_name = tag == "NNP" and (len(form) > 2 or tags.count("NNG") > 1)
            joinable = True
        else:
            joinable = False
    return tuple(nouns)


def whole_morphemes(word: Tagged) -> list[Morpheme]:
    """Return the morphemes, with those of a mixed word or a loanword as one."""
    parts = morphemes(word)
    if _MIXED.search(word) and (span := mixed_word_in(spelling(word), _noun_lengths)):
        return _joined(parts, span)
    if len(parts) == 1 or NOT_SINO_KOREAN.isdisjoint(word):
        return parts
    whole: list[Morpheme] = []
    for is_hangul, group in groupby(parts, key=lambda part: "가" <= part[0] <= "힣힣"):
        run = list(group)
        whole += _joined(run, span) if is_hangul and (span := loanword_in(run)) else run
    return whole


def _joined(parts: list[Morpheme], span: range) -> list[Morpheme]:
    before, after, at = [], [], 0
    for form, tag in parts:
        if at + len(form) <= span.start:
            before.append((form, tag))
        elif at >= span.stop:
            after.append((form, tag))
        at += len(form)
    text = "".join(form for form, _ in parts)
    return [*before, (text[span.start : span.stop], _WHOLE), *after]


def _noun_lengths(hangul: str) -> list[int]:
    """A number or a letter misleads the analyser (3/기신/도시), so what follows is read alone."""
    lengths: list[int] = []
    if hangul and not particles.ONLY_PARTICLE.fullmatch(hangul):
        for noun in nouns_in(load_analyser("mecab").tag(f"{hangul} {REST_OF_SENTENCE}")[0]):
            if not hangul.startswith(noun, sum(lengths)):
                break
            lengths.append(len(noun))
    return lengths
