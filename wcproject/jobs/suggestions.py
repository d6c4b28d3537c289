"""Find likely adverts, obituaries and personnel notices, for the user to review."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from wcproject.console import progress
from wcproject.store.store import Store
from wcproject.store.values import Document, Job

KINDS = ("adverts", "obituaries", "personnel")

_ENDS = 600
"""A disclosure stands this near the start or the end of a text."""
_SHORT_NOTICE = 600
_FEWEST_POSTS = 4


def _labelled(labels: str) -> str:
    """Match a label in a headline: in brackets, alone or among others, or before a colon."""
    others = r"[\w ]{1,8}[·ᆞ/,&]\s*"
    bracketed = rf"[\[(<【〈《]\s*(?:{others})?(?:{labels})\s*(?:[·ᆞ/,&][\w ]{{1,8}})?[\])>】〉》]"
    return rf"{bracketed}|^(?:{labels})\s*(?:[:/|]|$)"


_RELATIVE = "부친|모친|장인|장모|빙부|빙모|시부|시모|조부|조모|남편|부인|배우자|본인"
_IN_TITLE = {
    "adverts": _labelled(
        r"(?:유료 ?)?광고|협찬|홍보|애드버토리얼|스폰서|체험단|PR|AD|sponsored(?: content| post)?"
        r"|advertorial|advertisement|paid (?:post|content)"
    ),
    "obituaries": _labelled(
        r"(?:오늘의 ?)?(?:부고|부음)|별세|궂긴 ?소식|삼가 명복을 빕니다|obituar(?:y|ies)"
    )
    + rf"|(?:{_RELATIVE})상(?:\s*(?:외|\(.{{1,8}}\)))?\s*$"
    + r"|^부[고음] | 별세(?:\s*(?:\(.{1,8}\)|종합))?\s*(?:$|\.\.\.)",
    "personnel": _labelled(
        r"(?:오늘의 ?)?인사(?: ?(?:발령|이동|종합))?|동정|프로필|승진|appointments|people moves"
    )
    + r"|^동정 |인사 ?발령\s*(?:\(.{1,20}\))?$",
}
_TITLES = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _IN_TITLE.items()}
_DISCLOSURE = re.compile(
    r"(?:원고료|제작비|광고비|수수료|제품|상품|서비스|식사권|이용권|숙박권)[^.\n]{0,16}"
    r"(?:제공|지원|지급|협찬)?\s?받(?:아|고|은 후)[^.\n]{0,30}(?:작성|후기|포스팅|리뷰)"
    r"[^.\n]{0,16}(?:니다|어요)"
    r"|파트너스 활동의 일환|유료 ?광고를? ?포함(?:하고 있|합니다|\s*$|[\])])"
    r"|#(?:광고|협찬|체험단|유료광고|ad|sponsored)(?!\w)"
    r"|(?:이|본) (?:기사|콘텐츠|글|포스팅)[은는][^.\n]{0,30}(?:협찬|광고성|애드버토리얼|유료 ?광고)"
    r"|this (?:post|article|content) (?:is|was) (?:sponsored|paid for)|contains affiliate links",
    re.IGNORECASE | re.MULTILINE,
)
_FUNERAL = re.compile(r"발인\s*[:=은]?\s*(?:\d|[^.\n]{0,12}\d+일)|\d+일[^.\n]{0,16}발인")
_BEREAVED = re.compile(rf"별세|(?:{_RELATIVE})상")
_LISTED_POST = re.compile(
    r"[▲△▷▶][^▲△▷▶\n]{2,40}(?:장|관|이사|상무|전무|위원|교수|〃) ?[가-힣]{2,3}(?![가-힣])"
)
_MOVE = re.compile(r"[◇◆<〈\[][^\n▲△]{0,20}(?:승진|전보|보임|선임|임용|파견)")


class Likely(NamedTuple):
    kind: str
    evidence: str
    """The words that gave it away."""


class Suggestion(NamedTuple):
    id: int
    title: str
    kind: str
    evidence: str


def likely_kind(document: Document) -> Likely | None:
    for kind, pattern in _TITLES.items():
        if found := pattern.search(unicodedata.normalize("NFKC", document.title)):
            return Likely(kind, found[0].strip())
    text = document.text
    if found := _DISCLOSURE.search(text[:_ENDS]) or _DISCLOSURE.search(text[-_ENDS:]):
        return Likely("adverts", found[0])
    if len(text) <= _SHORT_NOTICE and _BEREAVED.search(text) and (found := _FUNERAL.search(text)):
        return Likely("obituaries", found[0])
    if (found := _MOVE.search(text[:_ENDS])) and len(_LISTED_POST.findall(text)) >= _FEWEST_POSTS:
        return Likely("personnel", found[0])
    return None


def suggestions(store: Store, job: Job) -> Iterator[Suggestion]:
    """Yield the likely ones among all the job's documents, whether excluded or not."""
    documents = store.documents.of_job(job, fields=("title", "text"))
    for document in progress(documents, "Reading documents"):
        if likely := likely_kind(document):
            yield Suggestion(document.id, document.title, *likely)


def open_suggestions(store: Store, job: Job) -> list[Suggestion]:
    excluded = store.exclusions.reasons(job)
    return [each for each in suggestions(store, job) if each.id not in excluded]
