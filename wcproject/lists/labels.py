"""Tell from its label what a control does (delete, vote, close), in Korean and English."""

import re
from functools import lru_cache

from wcproject.pages.datelines import date_texts

_ACTS = {
    "delete": "삭제|지우기|없애기|탈퇴|비우기|delete|remove|del|erase|trash|destroy|unsubscribe",
    "log out": "로그 ?아웃|(log|sign)[ -]?(out|off)",
    "write": "쓰기|작성|등록|저장|수정|편집|답글|답변|답글 ?달기|댓글 ?달기|올리기|제출|전송|보내기"
    "|신청|접수|가입|예약|구매|주문|결제|담기|승인|복원|숨기기|차단|write|edit|modify|update|save"
    "|reply|submit|send|register|sign ?up|new post|add|create|upload|apply|buy|approve|hide|block",
    "vote": "추천|비추천?|좋아요|싫어요|공감|비공감|투표|찬성|반대|스크랩|찜|북마크|즐겨찾기|구독"
    "|팔로우|vote|(up|down)vote|(un|dis)?like|recommend|scrap|bookmark|favou?rite|subscribe"
    "|follow|👍|👎|♥|❤️?|♡",
    "report": "신고|report|flag",
    "print": "인쇄|프린트|출력|print",
    "share": "공유|퍼가기|share|tweet",
}
_OBJECT = (
    r"(이|본|내|새|선택한?|전체|모두|일괄|영구|게시글|게시물|글|댓글|덧글|답글|파일|첨부|회원|계정"
    r"|관심|기사|페이지|화면|본문|내용|불량|스팸|장바구니에?|sns)"
)
_TAIL = (
    r"(하기|합니다|취소|해제|추가|버튼|새 ?창|열림|요청|this|the|a|an|my|all|selected|new|post|page"
    r"|topic|thread|article|comment|item|account|abuse|spam|now|up|down|to cart|it)"
)
_CONTROLS = {
    act: re.compile(rf"({_OBJECT} ?)*({words})( ?{_TAIL})*", re.IGNORECASE)
    for act, words in _ACTS.items()
}
_ENDINGS = {
    act: re.compile(rf"^({words})\b|({words})(하기)?$", re.IGNORECASE)
    for act, words in _ACTS.items()
}
_DECORATION = re.compile(r"[\d\s\[\]()<>{}|:·,.!+*/_✕×-]+")
_LONGEST_CONTROL = 30

_IDLE = re.compile(
    r"\W*((전체|모바일|통합|상세|글자|글씨|화면|주소|url|링크|팝업|창|메뉴|검색) ?)*"
    r"(닫기|열기|접기|펼치기|메뉴|검색|조회|초기화|취소|복사|확대|축소|크게|작게|정지|재생"
    r"|맨? ?위로|뒤로 ?가기|로그인|close|menu|search|go|reset|cancel|copy|top|back|toggle|play"
    r"|pause|log ?in|sign ?in|트위터|페이스북|카카오톡?|twitter|facebook)\W*",
    re.IGNORECASE,
)
_VIEW = re.compile(
    r"\W*((상세|내용|본문|자세히|글) ?)?(보기|상세|열람|읽기|view|read|details?|open)( more)?\W*",
    re.I,
)
_BESIDE_A_DATE = re.compile(
    r"오[전후]|\b(?:[AP]M|[ap]m|at|on|UTC|GMT|[A-Z]{1,2}[SD]T|(?:Mon|Tues?|Wed|Thu|Fri|Sat|Sun)\w*)\b"
)
_LONGEST_DATE = 44


@lru_cache(maxsize=2048)
def control_act(label: str) -> str:
    """What a label that is nothing but a command does: "delete" for 선택 삭제. Otherwise ""."""
    if len(label) > _LONGEST_CONTROL:
        return ""
    bare = _DECORATION.sub(" ", label).strip()
    return next((act for act, pattern in _CONTROLS.items() if pattern.fullmatch(bare)), "")


def closing_act(label: str) -> str:
    """The act that a longer label ends in (or, in English, starts with), as a title also may."""
    bare = _DECORATION.sub(" ", label).strip()
    return next((act for act, pattern in _ENDINGS.items() if pattern.search(bare)), "")


def is_command(label: str) -> bool:
    """Whether the label is a command, whether or not that changes the site."""
    return bool(control_act(label)) or says_idle(label)


def is_date(label: str) -> bool:
    """Whether the label is only a date, as that of a link to one message is."""
    if len(label) > _LONGEST_DATE or not (dates := date_texts(label)):
        return False
    return not any(map(str.isalpha, _BESIDE_A_DATE.sub("", label.replace(dates[0], ""))))


def says_view(label: str) -> bool:
    return _VIEW.fullmatch(label) is not None


def says_idle(label: str) -> bool:
    """Close, menu, search and the like, which lead to no new page."""
    return len(label) < _LONGEST_CONTROL and _IDLE.fullmatch(label) is not None
