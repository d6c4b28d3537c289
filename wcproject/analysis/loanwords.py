"""Find a loanword that the analyser has cut up, by how foreign words are spelt in Hangul.

The orthography of loanwords allows only seven final consonants and no tense ones, and it makes
syllables that no Sino-Korean word has: 스, 트, 워, 싱. So 그린/워싱 is one word.
"""

import re
from itertools import accumulate

from wcproject.analysis import particles
from wcproject.analysis.analysers import NOUN_TAGS, Morpheme


def _syllables(onsets: str, vowels: str, finals: str) -> set[str]:
    """Compose every syllable of these letters. A space stands for no final consonant."""
    first = ("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ".index(each) for each in onsets)
    last = [" ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇ".index(each) for each in finals]
    return {  # The Unicode Standard, section 3.12.
        chr(ord("가") + (onset * 21 + ord(vowel) - ord("ㅏ")) * 28 + final)
        for onset in first
        for vowel in vowels
        for final in last
    }


_FINALS = " ㄱㄴㄹㅁㅂㅅㅇ"
_ONSETS = "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"
_POSSIBLE = frozenset(
    _syllables(_ONSETS, "ㅏㅐㅓㅔㅗㅜㅠㅡㅣ", _FINALS)
    | _syllables("ㅅㅇㅋ", "ㅑㅕㅖㅘㅛㅝㅞㅟ", _FINALS)
    | set("화휘훼")
) - set("는를은을음읍응습근금급극긍능등증승층흥측특즉흡흔")
FOREIGN = frozenset("션링싱팅킹핑밍닝딩징깅티트크프블플클즘믹텍틱픽픈즈츠브런넷샵숍셜톡퓨뷰튜챗")
"""Syllables that no particle or ending has, so that a loanword goes on at least to the last one."""
NOT_SINO_KOREAN = FOREIGN | (
    _syllables(_ONSETS, "ㅔ", _FINALS)
    | _syllables("ㅋ", "ㅏㅐㅓㅗㅜㅠㅡㅣㅝ", _FINALS)
    | _syllables("ㄷㄹㅁㅂㅌㅍ", "ㅓ", " ㄴㄹㅁ")
    | _syllables("ㄷㅌ", "ㅣ", _FINALS)
    | _syllables("ㅅ", "ㅑㅕㅛㅠ", _FINALS)
    | set("그드르스워윈팝탭앱랩팩팬맵앤웃봇룸홈폼툰밴")
) - set("게세제체번벌범던")
_ONE_SYLLABLE_WORD = re.compile("[그저새각첫한두세네및또더안약총전현몇]")
_SHORTEST, _LONGEST = 3, 14


def loanword_in(parts: list[Morpheme]) -> range | None:
    """Return the letters of the first cut-up loanword in a run of Hangul morphemes."""
    core = next((at for at, part in enumerate(parts) if _is_foreign_noun(part)), None)
    if core is None or len(parts) == 1:
        return None
    text = "".join(form for form, _ in parts)
    starts = [0, *accumulate(len(form) for form, _ in parts)]
    first = _first(parts, core)
    end = _end(parts, starts, text, core)
    is_cut = first < core or end > starts[core + 1]
    span = range(starts[first], end)
    return span if is_cut and _SHORTEST <= len(span) <= _LONGEST else None


def _is_foreign_noun(part: Morpheme) -> bool:
    form, tag = part
    is_marked = not (FOREIGN if len(form) == 1 else NOT_SINO_KOREAN).isdisjoint(form)
    return is_marked and tag in (*NOUN_TAGS, "NNB") and _POSSIBLE.issuperset(form)


def _first(parts: list[Morpheme], core: int) -> int:
    """Only a noun or a prefix stands before a noun in one word. Anything else is misread."""
    first = core
    for at in reversed(range(core)):
        form, tag = parts[at]
        if not _POSSIBLE.issuperset(form) or (not at and _ONE_SYLLABLE_WORD.fullmatch(form)):
            break
        if tag == "XSN" and at and len(parts[at - 1][0]) > 1:
            break  # 간소/화/서비스
        is_scrap = first == at + 1 and all(len(each) == 1 for each, _ in parts[first : core + 1])
        if is_scrap or (first == at + 1 and len(form) == 1) or tag[0] not in "NUX":
            first = at
    return first


def _end(parts: list[Morpheme], starts: list[int], text: str, core: int) -> int:
    """Return where the loanword ends: after its last foreign piece, and before its particle."""
    end = starts[core + 1]
    for at in range(core + 1, len(parts)):
        form, tag = parts[at]
        is_korean_noun = tag in NOUN_TAGS and len(form) > 1 and not _is_foreign_noun(parts[at])
        is_predicate = tag.startswith("XS") and form[0] in "하한할합스시되드"
        if is_predicate or not _POSSIBLE.issuperset(form[0]):
            break
        is_misplaced = tag.startswith("N") and parts[at - 1][1].startswith("J")  # 브이/로/그
        if _is_foreign_noun(parts[at]) or (is_misplaced and _POSSIBLE.issuperset(form)):
            end = starts[at + 1]
        elif is_korean_noun:
            break
        elif foreign := [n for n, letter in enumerate(form, 1) if letter in FOREIGN]:
            end = starts[at] + foreign[-1]
    is_swallowed = end == len(text) > starts[core + 1] and text[-1] in "이은을"  # 플로/깅이
    return end - 1 if is_swallowed and particles.splits(text) else end
