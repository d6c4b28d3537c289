"""Korean particles (josa), used to find where an unknown noun ends."""

import re
from collections.abc import Iterable

# Pairs are the forms after a consonant and after a vowel. They count as one particle.
_PAIRS = (
    "이/가 을/를 은/는 과/와 과의/와의 과는/와는 과도/와도 으로/로 으로는/로는 으로도/로도 "
    "으로의/로의 으로서/로서 으로부터/로부터 이나/나 이랑/랑 이라는/라는 이라고/라고 "
    "이란/란 이다/다 이었다/였다"
)
_FIXED = (
    "의 에 에는 에도 에서 에서는 에서도 에서의 에게 에게는 에게도 한테 도 만 만을 만이 만의 "
    "까지 부터 보다 처럼 만큼 조차 마저 입니다"
)
_FORMS: dict[str, tuple[str, bool | None]] = {
    **{pair.split("/")[0]: (pair, True) for pair in _PAIRS.split()},
    **{pair.split("/")[1]: (pair, False) for pair in _PAIRS.split()},
    **{form: (form, None) for form in _FIXED.split()},
}
_LONGEST = max(map(len, _FORMS))
_FINALS = 28
_RIEUL = 8

_CASE_PARTICLES = frozenset({"이/가", "을/를", "과/와", "으로/로", "의", "에", "에서", "에게"})
"""Case particles. The other particles follow verbs and adverbs too."""

PARTICLE = "|".join(sorted(_FORMS, key=len, reverse=True))
"""A pattern for any one particle."""

ONLY_PARTICLE = re.compile(PARTICLE)
ENDINGS = frozenset(form[-2:] for form in _FORMS)
"""The last two letters of each particle, or its only one."""


def splits(word: str) -> list[tuple[str, str]]:
    """Return each split of `word` into a stem of two letters or more and a valid particle."""
    found = []
    for length in range(1, min(_LONGEST, len(word) - 2) + 1):
        stem, form = word[:-length], word[-length:]
        if form in _FORMS and _fits_final_sound(stem[-1], form) and stem[-1] != "으":
            found.append((stem, form))
    return found


def variety(forms: Iterable[str]) -> int:
    """Count particles that begin differently. 히어/로 and 히어/로의 count as one."""
    return len(set(map(_family, forms)))


def _family(form: str) -> str:
    first = "로" if form[0] == "으" else form[0]
    return _FORMS[first][0] if first in _FORMS else first


def cases(forms: Iterable[str]) -> int:
    """Count the distinct case particles among `forms`."""
    return len({_FORMS[form][0] for form in forms} & _CASE_PARTICLES)


def _fits_final_sound(last: str, form: str) -> bool:
    name, after_consonant = _FORMS[form]
    if after_consonant is None or not "가" <= last <= "힣":
        return True
    final = (ord(last) - ord("가")) % _FINALS  # The Unicode Standard, section 3.12.
    if final == _RIEUL and name.startswith("으로"):
        return not after_consonant
    return after_consonant == bool(final)
