"""The words that sites put around comments: headings, counts, controls and placeholders."""

import re
from functools import lru_cache

_NUMBER = r"(\d{1,3}(?:,\d{3})+|\d{1,6})"
_NAME = (
    r"(?:전체 ?|총 ?|독자 ?|기사 ?|all |reader )?"
    r"(?:댓글|덧글|코멘트|리플|꼬리말|한줄 ?의견|comments?"
    r"|kommentare?|commentaires?|comentarios?|commenti|コメント|评论|評論)"
    r"(?: ?(?:목록|리스트|영역|수))?"
)
_COUNTED_NAME = rf"(?:{_NAME}|의견|답변|responses?|repl(?:y|ies)|thoughts?|answers?)"
_HEADING = re.compile(rf"\W*{_NAME}\W*", re.IGNORECASE)
_COUNT = re.compile(
    rf"\W*{_COUNTED_NAME}[\s:：(\[（'\"|•·-]*(?:총 ?)?{_NUMBER} ?[개건件条]?\W*"
    rf"|\W*(?:총 ?)?(?:{_NUMBER}|(?P<one>one)) ?(?:[개건]의? ?|件の|条)?{_COUNTED_NAME}"
    r"(?:\W*| (?:on|to|for|zu|sur|so far)\b.*|[이가] (?:있|달렸)\w+\W*)",
    re.IGNORECASE,
)
_IN_LABEL = re.compile(
    r"댓글|덧글|코멘트|리플|꼬리말|의견|답변|[oO][mM]{1,2}[eE][nN][tT]|[Rr]espons|[Rr]epl[iy]"
    r"|[Tt]hought|[Aa]nswer|Discussion|コメント|评论|評論"
)
_CONTROL = re.compile(
    r"(?:[\W\d]|답글|답변|댓글|대댓글|쓰기|달기"
    r"|수정|삭제|신고|하기"
    r"|비?추천|비?공감|좋아요|싫어요|차단"
    r"|복사|주소|이동|더 ?보기|접기"
    r"|(?:작성|등록)일[시자]?|날짜|닉네임|작성자|글쓴이|님|베스트|[개건]|best|new|reply|edit|delete"
    r"|report|quote|share|likes?|permalink|link|flag|says|said|wrote|posted|submitted|by|on|at"
    r"|author|op|log in to)*+",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"\W*(?:비밀 ?(?:댓글|글)(?: ?입니다)?|댓글 ?내용 ?확인"
    r"|(?:.{0,30}(?:의해|의하여|의해서|으로|요청에|[이가]) )?"
    r"(?:삭제|블라인드|차단|숨김|숨겨|비공개|가려)"
    r" ?(?:처리)? ?[된한진]? (?:댓글|코멘트|글|답글|덧글) ?입니다(?:\W*내용 ?보기)?"
    r"|(?:해당 |이 )?댓글[은이] (?:.{0,20} )?(?:삭제|블라인드|숨김) ?(?:처리)? ?되었습니다"
    r"|.{0,30}만 (?:볼|확인할|읽을) 수 있(?:는 (?:비밀 ?)?댓글입니다|습니다)"
    r"|\[(?:deleted|removed)\]|(?:this )?(?:comment|post|message) (?:has been |was |is )?"
    r"(?:deleted|removed|hidden|private|awaiting moderation)(?: by [\w ]{1,30})?)\W*",
    re.IGNORECASE,
)
_IN_PLACEHOLDER = re.compile("댓글|니다|deleted|removed|hidden|private|awaiting|비밀")
_BEFORE_NAME = re.compile(
    r"^\W*(?:(?:posted|submitted|written|comment|answered) )?(?:by|작성자|글쓴이)\b[\s:]*", re.I
)
_AFTER_NAME = re.compile(r"(?: ?님의 (?:댓글|답글)|\s(?:says|said|wrote|on|at))?[\s:|·•»,]*$")
_QUOTING = re.compile(
    r"(?:\b(?:said|wrote|posted|schrieb|a écrit)|님[의이] (?:글|말|작성함)) ?(?::|\.\.\.)\W*$"
    r"|^Originally posted by|^Quote from",
    re.IGNORECASE,
)
_EDIT_LINE = re.compile(
    r"\n\W*(?:(?:last )?edited|최종 ?수정|수정됨)\b.{0,40}\d.{0,60}$", re.IGNORECASE
)
_NEIGHBOUR = re.compile(
    r"\W*(?:(?:이전|다음|윗|아랫) ?(?:글|기사|게시물)|(?:prev(?:ious)?|next) (?:post|article))\W*",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d|\bone", re.IGNORECASE)
_LONGEST = 200
_LONGEST_LABEL = 30


def may_be_label(text: str) -> bool:
    """A quick test that a heading or a count passes, even if its figure stands apart."""
    is_brief = len(text) < _LONGEST_LABEL or text[0].isdecimal() or text.startswith("One ")
    return is_brief and len(text) < _LONGEST and _is_part_of_label(text)


@lru_cache(maxsize=16384)
def _is_part_of_label(text: str) -> bool:
    return _IN_LABEL.search(text) is not None


def has_figure(text: str) -> bool:
    return _FIGURE.search(text) is not None


def is_heading(text: str) -> bool:
    return _HEADING.fullmatch(text) is not None


def stated_count(text: str) -> int | None:
    """Return the number in a line such as "댓글 12" or "3 thoughts on …"."""
    match = _COUNT.fullmatch(text) if len(text) < _LONGEST else None
    if match is None:
        return None
    return 1 if match["one"] else int((match[1] or match[2]).replace(",", ""))


def is_label(text: str) -> bool:
    return is_heading(text) or stated_count(text) is not None


def is_control(text: str) -> bool:
    """Return whether the text is only figures, signs and the labels of a comment's controls."""
    return len(text) < _LONGEST and _CONTROL.fullmatch(text) is not None


def is_placeholder(text: str) -> bool:
    """Return whether the text stands for a secret or deleted comment."""
    is_likely = len(text) < _LONGEST and _IN_PLACEHOLDER.search(text.lower())
    return bool(is_likely and _PLACEHOLDER.fullmatch(text))


def names_neighbour(text: str) -> bool:
    """Return whether the text labels the link to the previous or the next post."""
    return len(text) < _LONGEST and _NEIGHBOUR.fullmatch(text) is not None


def introduces_quote(text: str) -> bool:
    return len(text) < _LONGEST and _QUOTING.search(text) is not None


def without_edit_line(text: str) -> str:
    return _EDIT_LINE.sub("", text)


def bare_name(text: str) -> str:
    """Return a writer's name without "by" before it and "says:" after it."""
    return _AFTER_NAME.sub("", _BEFORE_NAME.sub("", text[:_LONGEST].strip())).strip()
