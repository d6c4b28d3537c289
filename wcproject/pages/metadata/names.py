"""Take the authors' names out of a byline, without its label, date, job titles and outlet."""

import re

from wcproject.pages.datelines import has_date
from wcproject.pages.metadata.titles import key_of

_WRITTEN = (
    r"(?:written|posted|published|story|text|words|articles?|recipe|review|report(?:ed|ing)?|posts?"
    r"|authored|submitted|started|created|contributed|analysis|opinion)"
)
_GESCHRIEBEN = (
    r"(?:geschrieben|verfasst|veröffentlicht|erstellt|gepostet|publiziert|eingestellt|text"
    r"|(?:eine? )?(?:(?:gast)?(?:beitrag|kommentar|artikel)|bericht|analyse|kolumne|interview"
    r"|reportage|rezension|glosse|essay))"
)
LABEL = re.compile(
    r"(?:작성자|글쓴이|등록자|게시자|기자명|作者"
    rf"|(?:{_WRITTEN} )?by|{_GESCHRIEBEN} von|(?:écrit|publié|posté|rédigé|texte|article) par"
    r"|(?:escrito|publicado|postado) por|(?:scritto|pubblicato) da|(?:geschreven|geplaatst) door"
    r"|skrivet av|skrevet a[fv]|автор"
    r"|(?:post |topic |thread )?(?:authors?|author\(s\)|autor(?:in|en|a|es|e)?|autor[/*:]in(?:nen)?"
    r"|auteure?s?|autrice|verfasser(?:in)?|beitrags-?autor|författare)(?!\w| [A-Z][a-z]+$)"
    r"|author(?= )|autor(?:in)?(?= )|(?:text|texte|texto|tekst|words)(?= ?:))"
    r"(?:$| ?[:：] ?| )",
    re.IGNORECASE,
)
BY = re.compile(r"(?:von|par|por|di|door|av|af)(?: ?: ?| |$)", re.IGNORECASE)
"""The word "by" in other languages. It also begins names and titles, so it is no label."""
_BY_AFTER_DATE = re.compile(
    r"(?:(?:\d|Uhr|[AaPp][Mm]|[|·•])\W{0,3}"
    rf"|(?:{_WRITTEN}|{_GESCHRIEBEN}|publié|publicado)(?= ))"
    r" (?i:(?:(?:written|posted|geschrieben|verfasst) )?(?:by|von|par|por|door)|autor(?:in)?:"
    r"|author:):?(?: |$)"
)
_MAY_SAY_BY = re.compile(r" (?:by|von|par|por|door|aut)", re.IGNORECASE)
HANGUL = re.compile(r"[가-힣]")
AND = r"(?:and|und|et|y|e|en|och|og|i|&)"
_PARTS = re.compile(rf",? {AND} |[,;] ")
_JOB = r"(?:[가-힣]{0,4}기자|특파원|논설위원|객원기자)"
REPORTERS = re.compile(
    rf"[가-힣]{{2,4}}(?:(?: {_JOB})?[,·ㆍ] ?[가-힣]{{2,4}}){{0,5}} {_JOB}(?![가-힣])"
)
_JOB_TITLE = re.compile(rf" {_JOB}(?![가-힣])")
_BETWEEN_REPORTERS = re.compile(r"(?<=[가-힣])[,·ㆍ] ?(?=[가-힣])")
_POSITION = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|contributor|columnist|director|manager|expert"
    r"|founder|president|specialist|analyst|senior|head of|ceo|news|press|the|times|team|staff"
    r"|\w*reda[ck]t\w+|\w*korrespondent\w*|journalist\w*|\w*studio|ard|zdf|dpa|afp|reuters|\w+post)\b",
    re.IGNORECASE,
)
_PARTICLE = r"(?:v[ao]n|de[rnl]?|d[aiu]|dos|la|le|zu|te[rn]|bin|al|el)"
_WORD = r"(?:[dl]['’])?[A-ZÀ-ÖØ-ÞĀ-ŽА-Я](?:[^\W\d_]|['’.-]){0,24}"
_PERSON = re.compile(rf"{_WORD}(?:(?: {_PARTICLE}){{0,2}} {_WORD}){{1,3}}")
_ADDRESS = re.compile(r"[(<\[]?[\w.+-]{1,64}@[\w.-]{1,64}[)>\]]?")
_END = re.compile(
    r" ?[|｜•]| [-–—/·] | (?:on|am|vom|[ou]m|le|el|il|op) (?=\d|[A-Z]\w+,? \d)| on(?: |$)"
    r"| (?:am|in)$|,? \d\d?[./] ?(?:\d|[A-Z]\w+ \d)|, (?:[A-Z]\w+ \d\d?, |\d\d? \w+ )\d{4}"
    r"| (?:Published|Updated|Posted|Veröffentlicht|Aktualisiert|Stand:|Fotos?:)"
    r"|\s(?:작성일|등록일|조회|입력)"
)
_AFFILIATION = re.compile(r" ?\(.{1,40}\)$|/.{1,30}$| (?:in|aus|unter) .*")
_NOT_A_NAME = re.compile(
    r"https?:|www\.|[\[\]{}<>:：]|\d\d[-./]\d|\.[a-z]{2,3}$|, \d{4}"
    r"|^@|^[a-z]+ [a-z]+ [a-z]+ |^(?:[^ ,]+ ){7}"
    r"|^\W*$|^\d+$|^(?:작성일|등록일|조회|날짜|첨부|제목|신고)"
    r"|(?i:(?:^| )(?:by|von|from|via)$|\.author$|^\d+ ?(?:min|comment|kommentar)"
    r"|^(?:about|über|more|mehr|alle?|view|follow|share|teilen|download|report)(?: |$)"
    r"|^(?:staff writer|sponsored|posted|published|updated|read|and|und|in|on|am)$)"
)
LONGEST = 100
_LONGEST_LIST = 250


def by_after_date(text: str) -> re.Match[str] | None:
    """Where a line such as "3 May 2021 by Ann Lee" turns to the author."""
    return _MAY_SAY_BY.search(text) and _BY_AFTER_DATE.search(text)


def is_person(text: str) -> bool:
    """Whether `text` has the form of a full name in an alphabet with capitals."""
    return bool(_PERSON.fullmatch(text)) and not _POSITION.search(text)


def are_people(names: str) -> bool:
    return all(map(is_person, names.split(", ")))


def clean_author(text: str, names: frozenset[str] = frozenset()) -> str:
    """The names in a byline, joined with ", ", or "" if it holds none. `names` are the site's."""
    text = text[: LONGEST * 3]
    text = " ".join((_ADDRESS.sub("", text) if "@" in text else text).split())
    if label := LABEL.match(text) or by_after_date(text):
        text = text[label.end() :]
    elif (by := BY.match(text)) and (text[0].islower() or " " in text[by.end() :]):
        text = text[by.end() :]
    text, jobs = _JOB_TITLE.subn("", _END.split(text, maxsplit=1)[0])
    text = (_BETWEEN_REPORTERS.sub(", ", text) if jobs else text).strip(" ,:=*")
    if " " in text:
        text = _people_in(text)
    fits = len(text) <= LONGEST or (len(text) <= _LONGEST_LIST and are_people(text))
    is_name = fits and not (_NOT_A_NAME.search(text) or has_date(text))
    return text if is_name and key_of(text) not in names else ""


def _people_in(text: str) -> str:
    """The people that `text` lists, without their positions. Anything else stays as it is."""
    people = []
    for part in _PARTS.split(text):
        if is_person(name := _AFFILIATION.sub("", part)):
            people.append(name)
        elif people and (_POSITION.search(part) or (part.isalpha() and part.istitle())):
            # A position or a town ends the list, but "Ann and Bo" is not "Ann" alone.
            return ", ".join(people) if f", {part}" in text else text
        else:
            return text
    return ", ".join(dict.fromkeys(people))
