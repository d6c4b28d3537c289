"""Name the type of a fetched page. Every fetch asks here before a spider reads the page."""

import re
from enum import Enum, auto

from wcproject.errors import BlockedError, FetchError
from wcproject.lists.addresses import has_id
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.tokens import tokens_in
from wcproject.pages.urls import place_of
from wcproject.pagetypes.blocked import (
    StatusError,
    is_challenge,
    is_sent_to_login,
)
from wcproject.pagetypes.json_body import json_body
from wcproject.pagetypes.notices import MOST_TEXT, Notice, alerted_notice, shown_notice
from wcproject.pagetypes.own_text import ARTICLE, OwnText
from wcproject.pagetypes.redirects import is_home
from wcproject.pagetypes.sessions import is_expiry_notice
from wcproject.pagetypes.statuses import TWIN_STATUS
from wcproject.pagetypes.teasers import is_teaser
from wcproject.reasons import Reason
from wcproject.store.values import Role, Task

_DATA = re.compile(rb"\s*([\[{)]|(<\?xml[^>]*>\s*)?<(rss|feed|urlset|sitemapindex))")
_LONGEST_QUOTATION = 80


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


def own_text(page: Page, task: Task) -> OwnText | None:
    """Return what the answer to `task` shows, or None for a file, a feed or a post in JSON."""
    kind = page.content_type.lower()
    is_data = "json" in kind or "/xml" in kind or "rss" in kind or "atom" in kind
    if is_data or not page.is_text or _DATA.match(page.body) or page.url.endswith(".txt"):
        return None
    if task.role == Role.PAGE and json_body(page):
        return None
    return OwnText(page, row_title(task))


def row_title(task: Task) -> str:
    """Return the title under which a list named the page, or ""."""
    return str(task.data.get("title") or task.data.get("label") or "")


def check_alerts(own: OwnText, task: Task) -> None:
    """Raise FetchError if the page's script shows a message and leaves. This needs no browser."""
    if notice := alerted_notice(own, is_list=task.role == Role.LIST):
        raise notice_error(notice)


def check_content(own: OwnText, task: Task) -> None:
    """Raise FetchError if the page, as a visitor sees it, is a notice or a teaser."""
    is_list, size = task.role == Role.LIST, own.prose
    if not is_list and size < ARTICLE and is_teaser(own):
        raise notice_error(Notice("paywall"))
    if size > 2 * MOST_TEXT:
        return
    asked, got = task.link.url, own.page.url
    if is_list:
        is_diverted = "?" in asked and "?" not in got and place_of(asked) != place_of(got)
    else:
        is_diverted = has_id(asked) and not has_id(got)
    if notice := shown_notice(own, is_list=is_list, is_diverted=is_diverted):
        raise notice_error(notice)


def check_not_blank(page: Page) -> None:
    """Raise FetchError for an empty answer, which is what a crashed script sends."""
    if not page.body.strip():
        raise FetchError(Reason("blank_answer"), passing=True)


def check_not_notice(page: Page, task: Task) -> None:
    """Raise FetchError if a frame or a further page of the task's post is a notice."""
    if own := own_text(page, task):
        check_alerts(own, task)
        check_content(own, task)


def notice_error(notice: Notice) -> StatusError:
    """Return the error of a notice. Its `kind` may also be a verdict of `Doubts`."""
    code = {"post_not_found": "page_not_found", "": "site_notice"}.get(notice.kind, notice.kind)
    if notice.kind:
        return StatusError(TWIN_STATUS[code], reason=Reason(code))
    # The report counts by reason, so the numbers of single posts are left out.
    words = re.sub(r"\d+", "#", "".join(filter(str.isprintable, " ".join(notice.text.split()))))
    return StatusError(
        TWIN_STATUS[code], reason=Reason("site_notice", said=words[:_LONGEST_QUOTATION])
    )
