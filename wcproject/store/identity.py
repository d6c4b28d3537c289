"""Digest a document's address and content, so that one page reached in two ways is stored once."""

import json
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from wcproject.pages.page import Page
from wcproject.pages.twins import canonical_of, names_same_post, plain_view
from wcproject.pages.urls import digest, lasting_fields, place_of
from wcproject.store.values import Document

_LIST_FIELD = re.compile(
    rb"(?!(?:(?:search|sch|order)(?!\w*page)\w*(?:id|idx|no|num|seq|sn)|page_?id)=\d+$)"
    rb"(\w{0,7}page\w{0,6}|search\w*|sch\w*|sort\w*|order\w*|offset|keyword|kw|query|q|from|ref"
    rb"|sfl|stx|sca|spt|sst|sod|sop)=|[^=]*=?$",
    re.IGNORECASE,
)
"""Fields that tell which list or search a visitor came from, and fields without a value.
One such as `schNo=12` may name the post."""
_LATER_PART = re.compile(r"[?&]\w*(?:page|pg|offset)\w*=(?!1?(?:&|$))(\d+)", re.IGNORECASE)
_TELLING_TEXT = 200
"""Two posts hardly share so long a text, so a wrong canonical address then does no harm."""
_INDEX_FILE = re.compile(rb"/(index\.\w{2,4})?$")


def identities(document: Document, keywords: Iterable[str], page: Page | None) -> list[str]:
    """Return the identity to store a document under, then others that its twins may have.

    A mobile or printed page may word its text differently. So pages that declare one canonical
    address are compared by their titles, provided that the address keeps the post's numbers.
    """
    url = document.url
    content = json.dumps(document.records) if document.records else document.text or document.title
    canonical = canonical_of(page) if page else None
    is_named = bool(canonical and names_same_post(canonical, url))
    if canonical and (is_named or len(content) >= _TELLING_TEXT):
        url = canonical
    found = [_digest(plain_view(url), keywords, content), _digest(document.url, keywords, content)]
    if document.title and not document.records:
        # The further pages of a long article have its address and its title too.
        parts = _LATER_PART.findall(document.url)
        titled = _digest(plain_view(url), keywords, "\0".join(("title", document.title, *parts)))
        found.insert(0 if is_named else len(found), titled)
    return found


def _digest(url: str, keywords: Iterable[str], content: str) -> str:
    searched = {word.encode(codec, "replace") for word in keywords for codec in ("utf-8", "cp949")}
    fields = lasting_fields(urlsplit(url).query)
    return digest(
        _INDEX_FILE.sub(b"", place_of(url)),
        *(
            each
            for each in fields
            if not _LIST_FIELD.match(each) and each.partition(b"=")[2] not in searched
        ),
        content.encode(errors="replace"),
    )
