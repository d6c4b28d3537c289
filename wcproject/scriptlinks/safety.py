"""Refuse requests that may change a site. It weighs several signs: see docs/conduct.md."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from wcproject.lists import labels, pager
from wcproject.lists.items import LinkItem
from wcproject.pages.fields import fields_of, is_context
from wcproject.pages.links import Link
from wcproject.reasons import Reason
from wcproject.scriptlinks.blog_links import is_permalink, opens_form
from wcproject.scriptlinks.request_words import (
    ACTS,
    AMBIGUOUS,
    CALLED,
    DESTRUCTIVE,
    DISPATCH_FIELD,
    action_words,
)

_HARMS = ("delete", "log out", "write", "vote")
"""The acts that a redirect may not lead to. The others often name a document too."""
_SUBJECTS = {"recommend", "recom", "rcmd", "good", "scrap", "bookmark", "favorite", "share", "추천"}
"""Acts that boards are named after too, as one of recommended books is."""
_DOING = {"proc", "ok", "act", "action", "ajax", "add", "update", "up", "cancel"}
_SHOWING = {"view", "detail", "read", "show", "inqire", "inquire", "info", "select", "get"}
_READING = _SHOWING | {
    *("list", "search", "page", "paging", "more", "load", "content", "contents"),
    *("down", "download", "file"),
}
_SUSPECT = re.compile(
    "|".join([*ACTS, "trash", "log.?o", "sign.?o", r"%[b-e]|[^\0-~]|\\u", r"=[du]\b"]),
    re.IGNORECASE,
)
_STATIC = re.compile(r"[^?]*\.(s?html?|txt|pdf|hwpx?|md|rst|py|js)", re.IGNORECASE)
_CONFIRMS = re.compile(r"\bconfirm\s*\(")


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why a request is withheld."""

    reason: Reason
    doubt: bool = False
    """Nothing showed harm, but nothing showed reading either: a post may be missed."""
    is_routine: bool = False
    """It only shares the page or opens a form, which is not worth a line of the report."""


@dataclass(frozen=True, slots=True)
class RequestFilter:
    allow: Sequence[str] = ()
    deny: Sequence[str] = ()

    def before(self, item: LinkItem, code: str) -> Refusal | None:
        """Return the refusal that can be told without running a handler, if any."""
        if self.allow:  # An entry may name the address, which is not known yet.
            return None
        return self._denied(item, code, None) or _by_element(item, code, None)

    def request(
        self, link: Link, item: LinkItem | None = None, code: str = "", background: bool = False
    ) -> Refusal | None:
        """Judge `link`. Without an `item`, it is a request that a page makes by itself."""
        if denied := self._denied(item, code, link):
            return denied
        if _listed(self.allow, item, code, link):
            return None
        if link.method not in ("GET", "POST"):
            return Refusal(Reason("unsafe_method", method=link.method))
        if re.search(rb'"query"\s*:\s*"\s*mutation\b', link.body):
            return Refusal(Reason("graphql_mutation"))
        refusal = (item and _by_element(item, code, link)) or _by_words(link, item, code)
        if refusal and refusal.reason.code == "harmful_word" and is_permalink(link, item, code):
            return None
        if refusal or item is None or (link.method == "GET" and not background):
            return refusal
        if item.is_title or item.turns:
            return None
        if any(_READING.intersection(words) for _, words in action_words(link, code)):
            return None
        return Refusal(Reason("sends_data"), doubt=item.dated)

    def redirect(self, source: Link, target: Link) -> Refusal | None:
        """Judge where `source`, which was permitted, leads. Only what is new in `target` counts."""
        if denied := self._denied(None, "", target):
            return None if self._denied(None, "", source) else denied
        if _listed(self.allow, None, "", target):
            return None
        known = {word for _, words in action_words(source, "") for word in words}
        for where, words in action_words(target, ""):
            for word in words:
                is_new_harm = ACTS.get(word) in _HARMS and word not in known
                if is_new_harm and not _excused(word, words, target, None):
                    return Refusal(Reason("harmful_word", place=where, act=ACTS[word]))
        return None

    def _denied(self, item: LinkItem | None, code: str, link: Link | None) -> Refusal | None:
        entry = _listed(self.deny, item, code, link)
        return Refusal(Reason("deny_listed", entry=entry)) if entry else None


def _listed(entries: Sequence[str], item: LinkItem | None, code: str, link: Link | None) -> str:
    """The first entry that is the label, a function of the handler, or part of the request."""
    if not entries:
        return ""
    whole = {name.lower() for name in (*CALLED.findall(code), item.label if item else "")}
    whole.update(re.findall(r"[\w$.]+(?=\s*\()", code.lower()))
    address = f"{link.url} {link.body.decode('latin-1')}" if link else ""
    address = f"{address} {unquote(address)}".lower()
    return next((e for e in entries if e.lower() in whole or e.lower() in address), "")


def _by_element(item: LinkItem, code: str, link: Link | None) -> Refusal | None:
    attrs = item.node.attrs
    if _CONFIRMS.search(code) or "data-confirm" in attrs or "data-turbo-confirm" in attrs:
        return Refusal(Reason("asks_confirmation"))
    method = (attrs.get("data-method") or attrs.get("data-turbo-method") or "get").upper()
    if method in ("POST", "PUT", "PATCH", "DELETE"):
        return Refusal(Reason("unsafe_method", method=method))
    if link and opens_form(item, link):
        return Refusal(Reason("harmful_word", place="label", act="write"), is_routine=True)
    act = labels.control_act(item.label)
    if not act and len(item.label) < 2:
        act = labels.control_act(attrs.get("title") or attrs.get("aria-label") or "")
    if not act or (link and _is_static(link)):
        return None
    if item.among_titles and _like_its_peers(item):
        return None  # A post whose whole title is 삭제.
    is_routine = act == "share" and not item.among_titles
    return Refusal(Reason("harmful_word", place="label", act=act), is_routine=is_routine)


def _like_its_peers(item: LinkItem) -> bool:
    """Whether most of a column's elements differ from this one only in numbers and labels."""

    def markup(other: LinkItem) -> str:
        attrs = other.node.attrs
        named = (attrs.get(name) for name in ("href", "onclick", "class"))
        return re.sub(r"\d+", "0", " ".join(filter(None, named)))

    alike = [peer for peer in item.peers[:60] if markup(peer) == markup(item)]
    return sum(not labels.control_act(peer.label) for peer in alike) > len(alike) / 2


def _is_static(link: Link) -> bool:
    return link.method == "GET" and _STATIC.fullmatch(link.url) is not None


def _by_words(link: Link, item: LinkItem | None, code: str) -> Refusal | None:
    target = link.url.split("/", 3)[-1]
    if not _SUSPECT.search(f"{target} {code} {link.body.decode('latin-1')}"):
        return None
    is_post = item is not None and item.is_title and item.dated
    is_listed = item is not None and item.is_title and item.among_titles and not item.in_landmark
    for where, words in action_words(link, code):
        for word in words:
            # Every function submits something, and a post's may well count the visit too.
            if where == "function" and word not in DESTRUCTIVE and (is_post or word == "submit"):
                continue
            if word not in ACTS or _excused(word, words, link, item):
                continue
            if where == "address" and item and _names_a_board(word, words, link, item):
                continue
            doubt = is_post or (is_listed and word in _SUBJECTS)
            is_routine = ACTS[word] == "share" and not (is_post or is_listed)
            return Refusal(Reason("harmful_word", place=where, act=ACTS[word]), doubt, is_routine)
    return None


def _names_a_board(word: str, words: list[str], link: Link, item: LinkItem) -> bool:
    """Whether `bookRecommend.do` is the address of a board, its pages and its posts."""
    if word not in _SUBJECTS or _DOING.intersection(words):
        return False
    if item.dated and item.is_title and item.among_titles:
        return True
    fields = fields_of(link)
    if item.is_pager:  # A count of votes looks like a page's number, but asks for no such page.
        pages = [value for name, value in fields if value.isdigit() and is_context(name, value)]
        number = pager.page_number(item.label)
        return bool(pages) if pager.says_turn(item.label) else str(number) in pages
    if labels.control_act(item.label) or link.method != "GET":
        return False
    is_menu = bool(fields) and all("menu" in name.lower() for name, _ in fields)
    return is_menu or any(DISPATCH_FIELD.fullmatch(n) and v.lower() in _READING for n, v in fields)


def _excused(word: str, words: list[str], link: Link, item: LinkItem | None) -> bool:
    """Whether a harmful-looking word is only part of the name of something to read."""
    bare = link.method == "GET" and "?" not in link.url
    path = urlsplit(link.url).path
    titled = item is not None and item.is_title
    if bare and not re.search(r"/\d+(/|$)", path.rpartition(word)[2]):
        is_slug = "-" in path.rstrip("/").rpartition("/")[2] and len(words) > 1
        if is_slug and item is not None and len(item.label.split()) > 2:
            return True
    commanded = item is not None and bool(labels.control_act(item.label))
    if _is_static(link) and ACTS[word] != "log out" and not re.search(r"\d", path):
        return True  # A manual has pages on `print` and `delete`.
    if word in DESTRUCTIVE:
        return False
    if commanded and not titled:
        return False
    if _SHOWING.intersection(words):
        return titled or ACTS[word] not in ("print", "write")
    if word != words[-1] and _READING.intersection(words):  # voteList, but not listVote
        return link.method == "GET" or item is None or titled or item.is_pager
    if bare and item is not None and not re.search(r"\d", path):
        return word in AMBIGUOUS or (len(item.label) > 1 and ACTS[word] in ("vote", "share"))
    if word in AMBIGUOUS and item is not None:
        if (
            word == "report"
            and link.method == "GET"
            and not re.search(r"\d", link.url.split("/", 3)[-1])
        ):
            return titled
        return item.is_pager or (titled and (item.dated or ACTS[word] == "write"))
    return False
