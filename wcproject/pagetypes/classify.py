"""Name the type of a fetched page. Every fetch asks here before a spider reads the page."""

from enum import Enum, auto

from wcproject.errors import BlockedError, FetchError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.tokens import tokens_in
from wcproject.pagetypes.blocked import (
    StatusError,
    is_challenge,
    is_sent_to_login,
)
from wcproject.pagetypes.notices import is_expiry_notice
from wcproject.pagetypes.redirects import is_home
from wcproject.reasons import Reason


class PageType(Enum):
    CONTENT = auto()
    """What was asked for. `list_or_post` tells a list from a post, for a spider that must know."""
    CHALLENGE = auto()
    HTTP_ERROR = auto()
    LOGIN = auto()
    SESSION_EXPIRED = auto()
    HOME_PAGE = auto()
    """Shown in place of a post, as sites do for one that was removed."""


def page_type(page: Page, asked_for: Link, *, is_post: bool = False) -> PageType:
    """Return the type of the answer to `asked_for`. `is_post` says that a list linked to it."""
    if is_challenge(page):
        return PageType.CHALLENGE
    if not 200 <= page.status < 300:
        return PageType.HTTP_ERROR
    if is_sent_to_login(page, asked_for.url):
        return PageType.LOGIN
    if asked_for.entry and tokens_in(asked_for) and is_expiry_notice(page):
        return PageType.SESSION_EXPIRED
    if is_post and is_home(page.url) and not is_home(asked_for.url):
        return PageType.HOME_PAGE
    return PageType.CONTENT


def check_page(page: Page, asked_for: Link, *, is_post: bool = False) -> None:
    """Raise FetchError, with the reason for the report, unless `page` is what was asked for."""
    match page_type(page, asked_for, is_post=is_post):
        case PageType.CHALLENGE:
            raise BlockedError(Reason("bot_challenge"))
        case PageType.HTTP_ERROR:
            raise StatusError(page.status, page)
        case PageType.LOGIN:
            raise BlockedError(Reason("login_required"))
        case PageType.SESSION_EXPIRED:
            raise FetchError(Reason("session_rejected"))
        case PageType.HOME_PAGE:
            raise FetchError(Reason("sent_to_home_page"))
