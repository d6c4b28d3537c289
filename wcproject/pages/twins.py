"""Tell when two addresses show one page: for a phone, for printing, or by its `rel=canonical`."""

import re
from urllib.parse import unquote, urlsplit

from wcproject.pages.fields import key_of, naming_fields
from wcproject.pages.links import Link
from wcproject.pages.page import Page

_VIEW_FIELD = re.compile(
    r"(mobile|(is|view)_?mobile|amp|print(able|er|out)?|replytocom|reply_?to|useskin"
    r"|oldid|rev|diff|share|highlight|unapproved|moderation-hash)(=.*)?"
    r"|(device|view|mode|output|format|layout|display|tmpl|skin)=(print\w*|mobile|pc|desktop|amp)"
    r"|(do|action)=(print\w*|history|revisions|diff|backlink|info|raw|export_\w+)",
    re.IGNORECASE,
)
_VIEW_HOST = re.compile(r"(?<=://)(m|mobile|amp)\.(?=[^/]*\.)")
_VIEW_STEP = re.compile(r"/(m|mobile|amp|print)(?=/|$)", re.IGNORECASE)
_FIGURES = re.compile(r"\d+")
_HEAD_BYTES = 200_000


def is_view_field(field: str) -> bool:
    """Return whether `name=value` chooses how a page is shown, and not which."""
    return _VIEW_FIELD.fullmatch(field) is not None


def plain_view(url: str) -> str:
    """Return `url` without what asks for a mobile, printed or earlier form of its page."""
    start, _, query = _VIEW_HOST.sub("", url, count=1).partition("?")
    *site, path = f"{start}/".split("/", 3)
    path = _VIEW_STEP.sub("", f"/{path}".removesuffix("/"))
    kept = "&".join(field for field in query.split("&") if not is_view_field(field))
    return "/".join(site) + path + (f"?{kept}" if kept else "")


def is_twin(link: Link, url: str) -> bool:
    """Return whether `link` asks for the page at `url` in another view."""
    plain = plain_view(link.url)
    if link.body or plain == link.url:
        return False
    # `/docs/print` may be a page of its own, unlike `/posts/12/print`.
    is_named = urlsplit(plain).path == urlsplit(link.url).path or _figures(plain)
    return bool(is_named) and _loose_key(plain) == _loose_key(plain_view(url))


def canonical_of(page: Page) -> str | None:
    """Return the address that the page declares as its own. Many sites declare a wrong one."""
    if not page.is_text or page.body.find(b"canonical", 0, _HEAD_BYTES) < 0:
        return None
    head = page.tree.head
    link = head.css_first("link[rel=canonical i][href]") if head else None
    return page.resolve(link.attrs.sget("href")) if link else None


def names_same_post(canonical: str, url: str) -> bool:
    """Return whether `canonical` keeps all that tells the post at `url` from the others."""
    plain = plain_view(url)
    values = [value for _, value in naming_fields(Link(plain))]
    names = values or [urlsplit(plain).path.rstrip("/").rpartition("/")[2]]
    kept = unquote(canonical, "latin-1")
    if not all(unquote(name, "latin-1") in kept for name in names):
        return False
    return bool(numbers := _figures(plain)) and numbers <= _figures(canonical)


def _figures(url: str) -> set[str]:
    values = (value for _, value in naming_fields(Link(url)))
    return set(_FIGURES.findall(" ".join((unquote(urlsplit(url).path), *values))))


def _loose_key(url: str) -> str:
    start, mark, query = url.partition("?")
    return key_of(Link(start.rstrip("/") + mark + query))
