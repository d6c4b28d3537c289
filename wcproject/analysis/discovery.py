"""Discover new words: nouns that are missing from the analyser's dictionary.

A string that recurs before different particles (아스트라제네카가, …를, …의) is a noun. If the
analyser reads it neither as one known noun nor as ordinary grammar, it is a new word.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from wcproject.analysis import particles
from wcproject.analysis.analysers import LARGE_MODELS, Analyser, Morpheme, load_analyser, morphemes
from wcproject.analysis.korean import DETERMINER, INFLECTIONAL_SUFFIX, REST_OF_SENTENCE, nouns_in
from wcproject.analysis.normalise import any_of, clean, fold
from wcproject.parallel import in_batches, keeping_workers

_Parts = list[Morpheme]

_WORD = re.compile(r"[가-힣A-Za-z0-9]+(?:-[가-힣A-Za-z0-9]+)?")
# Quotes, or a gloss in brackets, separate a name from its particle: ‘챗지피티’를, 챗봇(bot)은.
_BEFORE_PARTICLE = re.compile(rf"(?:['\"’”」』]|\([^()\n]{{1,40}}\))(?=(?:{particles.PARTICLE})\b)")
_LONGEST = 20
_MIN_USES = 3
_MIN_PARTICLES = 2
_SURE_CASES = 3
_CHECKED_FORMS = 4
_MOST_WORDS = 5000

# A quantity or a label (3개월, 제2차, A씨) is not a word, but 코로나19 and 2금융권 are.
_SHAPE = re.compile(
    r"(?:[가-힣]{2,}|[가-힣](?=[A-Za-z]))[A-Za-z0-9-]*|[A-Za-z][A-Za-z0-9-]*[가-힣]+(?<![A-Z][씨군양사])"
    r"|[1-9]\d?(?![십백천만억조년월일명개원번]|시간?[가-힣]?$|분기)[가-힣]{3,}"
)
# The next three match a word's tags, each followed by a space.
_KNOWN = re.compile(r"(?:XPN )?(?:NNG|NNP|XR) (?:XSN )*")  # 대/기업/화
_CLOSED_CLASS = re.compile(r"(?:NP|NNBC?|NP NNB|NP VCP E.) |(?:(?:NR|MM) )+(?:NNBC? )?")
_NO_NOUN = re.compile(r"(?:MAG|MAJ|IC|XR) |(?:.* )?(?:[JEV]\w+|XS[VA]|ETM NNB) ")
_VERB_AS_NOUN = re.compile(r".*(?:[기음함됨임]|[는은인한할을될일]지|[는은인한]가|느냐|[을할일]까)")


@dataclass(frozen=True, slots=True)
class NewWord:
    word: str
    count: int
    """How often it occurs before a particle."""
    particles: tuple[str, ...]
    """The commonest first."""
    read_as: tuple[str, ...]
    """The morphemes that the analyser would split it into."""
    is_phrase: bool = False
    """Made of nouns that the texts use more often apart (의료기관). Kept whole only if accepted."""


@keeping_workers()
def discover(texts: Callable[[], Iterable[str]], analyser: str = "mecab") -> tuple[NewWord, ...]:
    """Return the new words, commonest first. `texts` is called twice; its order is free."""
    load_analyser(analyser)  # Fails now if it is not installed.
    judge, groups = partial(_new_words_among, analyser), enumerate(_by_opening(texts()))
    judged = in_batches(judge, groups, alone=analyser in LARGE_MODELS)
    found = [new for _, batch in judged for new in batch]
    found = sorted(found, key=lambda new: (-new.count, new.word))[:_MOST_WORDS]
    fixed = _fixed_compounds([new for new in found if new.is_phrase], texts)
    return tuple(replace(new, is_phrase=False) if new.word in fixed else new for new in found)


def _by_opening(texts: Iterable[str]) -> Iterable[dict[str, int]]:
    """Count the words that may end in a particle. Those of one stem come in one group."""
    words: Counter[str] = Counter()
    for _, found in in_batches(_before_particles, enumerate(texts)):
        words.update(found.split())
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    while words:
        word, uses = words.popitem()
        groups[word[:2]][word] = uses
    return (group for group in groups.values() if len(group) >= _MIN_PARTICLES)


def _before_particles(texts: list[str]) -> str:
    """Only these words are counted, so that memory grows with them alone."""
    words = _WORD.findall(_BEFORE_PARTICLE.sub("", "\n".join(map(clean, texts))))
    ends = particles.ENDINGS
    return " ".join(
        [
            word
            for word in words
            if (word[-1] in ends or word[-2:] in ends) and 2 < len(word) <= _LONGEST
        ]
    )


def _new_words_among(analyser: str, groups: list[dict[str, int]]) -> list[NewWord]:
    """Judge each stem that recurs before varied particles."""
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    for group in groups:
        for word, times in group.items():
            for stem, form in particles.splits(word):
                uses[stem][form] = times
    judged = (
        _as_new_word(stem, forms, load_analyser(analyser))
        for stem, forms in uses.items()
        if len(forms) >= _MIN_PARTICLES
        and sum(forms.values()) >= _MIN_USES
        and particles.variety(forms) >= _MIN_PARTICLES
        and particles.cases(forms)
    )
    return list(filter(None, judged))


def _as_new_word(stem: str, uses: Mapping[str, int], analyser: Analyser) -> NewWord | None:
    if not _SHAPE.fullmatch(stem):
        return None
    forms = tuple(sorted(uses, key=lambda form: (-uses[form], form)))
    tagged = [analyser.tag(f"{stem}{f} {REST_OF_SENTENCE}")[0] for f in forms[:_CHECKED_FORMS]]
    splits = [(_within(stem, morphemes(word)), nouns_in(word) == (stem,)) for word in tagged]
    odd = [parts for parts, is_whole in splits if not (is_whole and _KNOWN.fullmatch(_tags(parts)))]
    if not odd or any(_is_grammar(stem, parts, particles.cases(uses)) for parts in odd):
        return None
    parts = odd[0]
    if len(parts) == 1 and (len(odd) < len(tagged) or parts[0][1] == "NNG"):
        return None  # A known noun that spells another word with one particle, or is left out.
    whole = [form for form, tag in parts if tag in ("NNG", "NNP", "SL") and len(form) > 1]
    is_joined = all(is_whole for _, is_whole in splits)
    is_phrase = not is_joined and len(whole) > 1 and len(stem) - len("".join(whole)) <= 1
    pieces = tuple(form for form, _ in parts)
    return NewWord(stem, sum(uses.values()), forms, pieces, is_phrase)


def _within(stem: str, parts: _Parts) -> _Parts:
    """Return the morphemes that fall inside the stem."""
    inside, room = [], len(stem)
    for form, tag in parts:
        if room > 0:
            inside.append((form[:room], tag))
        room -= len(form)
    return inside


def _tags(parts: _Parts) -> str:
    return "".join(f"{tag.replace('+', ' ')} " for _, tag in parts)


def _is_grammar(stem: str, parts: _Parts, cases: int) -> bool:
    """Whether the analysis is an ordinary grammatical form, and so is probably right."""
    (first, first_tag), (last, last_tag) = parts[0], parts[-1]
    tags = _tags(parts)
    if INFLECTIONAL_SUFFIX.fullmatch(last) or last == "때" or _CLOSED_CLASS.fullmatch(tags):
        return True
    if len(parts) == 2 and first_tag in ("MM", "NP") and DETERMINER.fullmatch(first):
        return cases < _SURE_CASES or first in ("이", "그", "우리") or len(stem) == 2
    if "E" in last_tag and _VERB_AS_NOUN.fullmatch(stem):
        # 먹기 and 공부하기 are verbs, but a noun plus a full verb is a new word: 거리두기.
        return first_tag != "NNG" or bool(re.search("XS[VA]|VC", tags)) or cases < _SURE_CASES
    # Verbs and adverbs take a few particles too, but not three different case particles.
    return cases < _SURE_CASES and bool(_NO_NOUN.fullmatch(tags))


def _fixed_compounds(compounds: list[NewWord], texts: Callable[[], Iterable[str]]) -> set[str]:
    """Return the compounds with a part that is rare outside them, as 메타 in 메타버스."""
    if not compounds:
        return set()
    parts = {new.word: [part for part in new.read_as if len(part) > 1] for new in compounds}
    pattern = any_of({*parts, *(part for each in parts.values() for part in each)})
    counts: Counter[str] = Counter()
    for _, found in in_batches(partial(_matches, pattern), enumerate(texts())):
        counts.update(found.split())
    inside: Counter[str] = Counter()  # Uses of a part in any of the compounds.
    for word, each in parts.items():
        inside.update(dict.fromkeys(each, counts[fold(word)]))
    return {
        word
        for word, each in parts.items()
        if any(counts[fold(part)] + inside[part] < 1.5 * counts[fold(word)] for part in each)
    }


def _matches(pattern: str, texts: list[str]) -> str:
    return " ".join(re.findall(pattern, "\n".join(map(clean, texts)))).lower()
