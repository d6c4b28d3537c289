"""Find the author's name beside the headline, and clean a byline."""

import re

from selectolax.lexbor import LexborNode

from wcproject.pages.datelines import has_date
from wcproject.pages.dom import VisibleText, branch, lineage, names_of, text_of
from wcproject.pages.landmarks import Landmark, is_aside, landmark_of, likely_landmark
from wcproject.pages.metadata.headline import Headline
from wcproject.pages.metadata.shown_date import ShownDate
from wcproject.pages.metadata.titles import key_of

_LABEL = re.compile(
    r"(?:작성자|글쓴이|등록자|게시자|기자명|作者|(?:(?:written|posted|story|text) )?by"
    r"|authors?|autor|auteur)"
    r"(?:$| ?[:：] ?| )",
    re.IGNORECASE,
)
_BY = re.compile(r"(?:von|par|por|di|door|av|af)(?: |$)", re.IGNORECASE)
"""The word "by" in other languages. It also begins names and titles, so it is no label."""
_AND = re.compile(r",|,? ?(?:and|und|et|&|·)")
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
_AUTHOR_NAME = re.compile(
    r"author|byline|writer|nickname|(?<![a-z])nick(?![a-z])|member[-_]?(?:\d|name)|journalist|reporter|username"
)
_BEFORE, _AFTER, _BELOW = 5, 25, 12
_LONGEST = 100


def clean_author(text: str, names: frozenset[str]) -> str:
    """The names in a byline, or "" if it holds none. `names` are the site's own."""
    text = " ".join(_ADDRESS.sub("", text[: _LONGEST * 3]).split())
    if label := _LABEL.match(text):
        text = text[label.end() :]
    elif (by := _BY.match(text)) and text[0].islower():
        text = text[by.end() :]
    text = _JOB_TITLE.sub("", _END.split(text, maxsplit=1)[0]).strip(" ,:=")
    is_name = len(text) <= _LONGEST and not (_NOT_A_NAME.search(text) or has_date(text))
    return text if is_name and key_of(text) not in names else ""


def shown_author(
    visible: VisibleText, headline: Headline, names: frozenset[str]
) -> ShownDate | None:
    """The first byline or labelled cell near `headline` or below the body.

    One with a Korean label scores 1."""
    span = headline.span
    texts, holders = visible.texts, visible.holders
    after = range(span.stop, min(len(texts), span.stop + _AFTER))
    body = visible.body or range(0)
    below = range(body.stop, min(len(texts), body.stop + _BELOW)) if body else range(0)
    signed = None  # A reporter's name within the body, which a poster may have copied there.
    near = (*after, *range(max(0, span.start - _BEFORE), span.start))
    for index in (*near, *below):
        text, element = texts[index], holders[index]
        if len(text) > _LONGEST or _BY.fullmatch(text):
            continue
        own = branch(element, headline.element)
        if own and _is_within_article(own[-1]):
            own = [node for node in own if likely_landmark(node) is not Landmark.FOOTER]
        labelled = not text.isascii() and bool(_LABEL.match(text) or _REPORTERS.match(text))
        if label := _LABEL.match(text):
            if label.end() == len(text) and index + 1 < len(texts):
                element = holders[index + 1]
                text = texts[index + 1]
            elif label[0].isascii() and not text[label.end() :][:1].isupper():
                continue
        elif reporters := _REPORTERS.match(text):
            text = reporters[0]
        elif not any(map(_names_author, own[: 2 - (index not in near)])) or len(text.split()) > 5:
            continue
        if index not in near and not (labelled or _names_author(element) or _says_by(label)):
            continue
        # Just under the headline, a name such as `side` says how a row is laid out.
        is_apart = any(
            is_aside(node) and (index not in after[:3] or landmark_of(node)) for node in own
        )
        if not is_apart and (author := clean_author(text, names)):
            with_coauthors = author_at(element, names)
            author = with_coauthors if with_coauthors.startswith(f"{author}, ") else author
            if index in body and labelled and not label:
                signed = signed or ShownDate(author, element, 1)
            elif not signed or (label and index in below):
                return ShownDate(author, element, float(labelled or bool(signed)))
    return signed


def _says_by(label: re.Match[str] | None) -> bool:
    return label is not None and "by" in label[0].lower()


def _is_within_article(element: LexborNode) -> bool:
    return any(node.tag in ("article", "main") for node in lineage(element.parent))


def author_at(element: LexborNode, names: frozenset[str]) -> str:
    """The name in `element`, and those of the coauthors beside it."""
    found, link = [clean_author(text_of(element), names)], element.next
    while found[-1] and link is not None and _AND.fullmatch(link.text().strip()):
        other = link.next
        if other is None or other.tag != element.tag or names_of(other) != names_of(element):
            break
        found.append(clean_author(text_of(other), names))
        link = other.next
    return ", ".join(filter(None, found))


def _names_author(element: LexborNode) -> bool:
    return element.attrs.sget("rel") == "author" or bool(_AUTHOR_NAME.search(names_of(element)))
