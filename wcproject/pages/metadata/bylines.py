"""Find the author's name beside the headline, and clean a byline."""

import re

from selectolax.lexbor import LexborNode

from wcproject.pages.datelines import has_date
from wcproject.pages.dom import VisibleText, branch, names_of, text_of
from wcproject.pages.landmarks import is_aside
from wcproject.pages.metadata.headline import Headline
from wcproject.pages.metadata.shown_date import ShownDate
from wcproject.pages.metadata.titles import key_of

_LABEL = re.compile(
    r"(?:작성자|글쓴이|등록자|게시자|기자명|作者|(?:(?:written|posted|story) )?by|authors?|autor)"
    r"(?:$| ?[:：] ?| )",
    re.IGNORECASE,
)
_JOB = r"(?:[가-힣]{0,4}기자|특파원|논설위원|객원기자)"
_REPORTERS = re.compile(
    rf"[가-힣]{{2,4}}(?:(?: {_JOB})?[,·ㆍ] ?[가-힣]{{2,4}}){{0,5}} {_JOB}(?![가-힣])"
)
_JOB_TITLE = re.compile(rf" {_JOB}(?![가-힣])")
_ADDRESS = re.compile(r"[(<\[]?[\w.+-]{1,64}@[\w.-]{1,64}[)>\]]?")
_END = re.compile(
    r" ?[|｜•]| [-–—/] | on | (?:Published|Updated|Posted)|\s(?:작성일|등록일|조회|입력)"
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|[\[\]{}<>:：]|\d\d[-./]\d|\.[a-z]{2,3}$|, \d{4}"
    r"|^\W*$|^\d+$|^(?:작성일|등록일|조회|날짜|첨부|제목)"
)
_AUTHOR_NAME = re.compile(r"author|byline|writer|nickname|journalist|reporter|username")
_BEFORE, _AFTER = 5, 25
_LONGEST = 100


def clean_author(text: str, names: frozenset[str]) -> str:
    """The names in a byline, or "" if it holds none. `names` are the site's own."""
    text = " ".join(_ADDRESS.sub("", text[: _LONGEST * 3]).split())
    if label := _LABEL.match(text):
        text = text[label.end() :]
    text = _JOB_TITLE.sub("", _END.split(text, maxsplit=1)[0]).strip(" ,:=")
    is_name = len(text) <= _LONGEST and not (_NOT_A_NAME.search(text) or has_date(text))
    return text if is_name and key_of(text) not in names else ""


def shown_author(
    visible: VisibleText, headline: Headline, names: frozenset[str]
) -> ShownDate | None:
    """The first byline or labelled cell near `headline`. One with a Korean label scores 1."""
    span = headline.span
    texts, holders = visible.texts, visible.holders
    after = range(span.stop, min(len(texts), span.stop + _AFTER))
    for index in (*after, *range(max(0, span.start - _BEFORE), span.start)):
        text, element = texts[index], holders[index]
        if len(text) > _LONGEST:
            continue
        own = branch(element, headline.element)
        labelled = not text.isascii() and bool(_LABEL.match(text) or _REPORTERS.match(text))
        if label := _LABEL.match(text):
            if label.end() == len(text) and index + 1 < len(texts):
                element = holders[index + 1]
                text = texts[index + 1]
            elif label[0].isascii() and not text[label.end() :][:1].isupper():
                continue
        elif reporters := _REPORTERS.match(text):
            text = reporters[0]
        elif not any(_names_author(node) for node in own[:2]) or len(text.split()) > 5:
            continue
        if not any(map(is_aside, own)) and (author := clean_author(text, names)):
            return ShownDate(author, element, float(labelled))
    return None


def author_at(element: LexborNode, names: frozenset[str]) -> str:
    return clean_author(text_of(element), names)


def _names_author(element: LexborNode) -> bool:
    return element.attrs.sget("rel") == "author" or bool(_AUTHOR_NAME.search(names_of(element)))
