"""Recognise a bot challenge, a redirect to a login form and an error status."""

import re
from urllib.parse import urlsplit

from wcproject.errors import FetchError
from wcproject.pages.page import Page
from wcproject.reasons import Reason

_PASSING = {408, 425, 429, 500, 502, 503, 504, 522, 524}
_LARGEST_CHALLENGE = 40_000
_MOST_CHALLENGE_TEXT = 1200
_MOST_KOREAN_TEXT = 400
_MOST_CHALLENGE_LINKS = 8
_CHALLENGE_CODE = (
    *("cf-chl", "cf_chl", "cf-browser-verification", "anubis_challenge", "captcha-delivery"),
    *("px-captcha", "_incapsula_resource", "awswafintegration"),
)
_CHALLENGE_HINTS = [
    "a moment",
    "your browser",
    "a bot",
    "a robot",
    "human",
    "unusual",
    "attention",
    "captcha",
    "security check",
    "blocked",
    "로봇이",
    "비정상",
    "방지",
    "문자를",
    "차단",
    "제한되",
    "제한됐",
]
"""Each of the phrases below holds one of these, which are far cheaper to look for."""
_CHALLENGE_WORDS = re.compile(
    r"just a moment\.\.\.|checking your browser|not a (ro)?bot|are you a (ro)?bot"
    r"|verify(ing)? (that )?you are (a )?human|unusual traffic|attention required!"
    r"|(complete|solve|enter) the (\w+ )?(captcha|security check)|you have been blocked"
    r"|로봇이 아닙니다|로봇이 아님|비정상적인 ?(접근|트래픽|검색|요청)"
    r"|자동 ?입력 ?방지|보안 ?문자를"
    r"|(접근|접속|이용)이 (일시적으로 )?(차단|제한)(되었|됐)"
)
_LOGIN_ADDRESS = re.compile(r"(?<![a-z])(\w{0,4}log-?_?[io]n|sign-?_?in)(form|page|view)?(?![a-z])")
_ACCOUNT_ADDRESS = re.compile(r"log-?_?[io]n|sign-?_?(in|up)|regist|join|passw|find_?(id|pw)")


def is_challenge(page: Page) -> bool:
    """An article about such pages is not one: a challenge has little text and hardly a link."""
    if page.headers.get("cf-mitigated") == "challenge":
        return True
    if len(page.body) > _LARGEST_CHALLENGE or not page.is_text:
        return False
    if page.body.count(b"<a ") > _MOST_CHALLENGE_LINKS or page.body.lstrip()[:1] in (
        b"{",
        b"[",
        b")",
    ):
        return False
    source = page.text.lower()
    coded = any(code in source for code in _CHALLENGE_CODE)
    hinted = any(hint in source for hint in _CHALLENGE_HINTS)
    if not coded and not (hinted and _CHALLENGE_WORDS.search(source)):
        return False
    tree = page.tree.clone()
    if tree.css_first(
        "article, textarea:not([name*=captcha]), item, entry, time, meta[property^='article:']"
    ):
        return False
    tree.strip_tags(["script", "style"])
    text = " ".join((tree.root.text(separator=" ") if tree.root else "").lower().split())
    words = _CHALLENGE_WORDS.search(text)
    # Korean packs more into a character, and the comment forms of short posts use these words.
    most = _MOST_CHALLENGE_TEXT if coded or (words and words[0].isascii()) else _MOST_KOREAN_TEXT
    return len(text) < most and bool(coded or words)


def is_sent_to_login(page: Page, asked_for: str) -> bool:
    """Return whether the request for `asked_for` was redirected to a login form."""
    if page.url == asked_for or not _is_login(page.url) or _is_login(asked_for):
        return False
    return len(page.body) < 2000 or page.tree.css_first("input[type=password]") is not None


def _is_login(url: str) -> bool:
    return bool(_LOGIN_ADDRESS.search(urlsplit(url).path.lower()))


def is_account_address(url: str) -> bool:
    """Return whether `url` is that of a form to log in, to join or to recover a password."""
    parts = urlsplit(url.lower())
    return bool(_ACCOUNT_ADDRESS.search(f"{parts.path}?{parts.query}"))


class StatusError(FetchError):
    """An answer with an error status."""

    def __init__(self, status: int, page: Page | None = None, reason: Reason | None = None) -> None:
        """With a `reason`, the answer was a notice that should have come with this status."""
        super().__init__(reason or Reason("http_status", status=status), passing=status in _PASSING)
        self.status, self.page = status, page
