"""Recognise a link to a member's page, and the messages of a forum's thread."""

import re
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from wcproject.pages.datelines import has_date
from wcproject.pages.dom import lineage, lines_of

_BY_NUMBER = re.compile(
    r"/(?:u|users?|members?|profiles?)/(?:[^/?.]+\.)?\d+(?:[-/][^/?]*)?/?$"
    r"|(?:^|/)(?:member(?:list)?|profile)\.php\?.*\b(?:u|id|uid)=\d|[?;]action=profile\b",
    re.IGNORECASE,
)
_BY_NAME = re.compile(r"/(?:u|users?|members?|profiles?)/([^/?]+)/?$")
_LONGEST_NAME = 24
_MESSAGE_HEIGHT = 10
_MOST_LINKS = 12


def is_member_link(link: LexborNode) -> bool:
    """Return whether the link's address and label are those of a member of the site."""
    address = unquote(link.attrs.sget("href"))
    named = _BY_NAME.search(address)
    if not (named or _BY_NUMBER.search(address)):
        return False
    label = " ".join(link.text().split())
    if _BY_NUMBER.search(address):
        return len(label) <= _LONGEST_NAME and label.count(" ") < 2
    return named is not None and label == named[1]


def messages_around(node: LexborNode) -> list[LexborNode]:
    """Return the messages of the thread that `node` is in, or nothing if there is only one.

    Messages are like elements side by side, each with a date and a link to its writer.
    """
    for own in islice(lineage(node), _MESSAGE_HEIGHT):
        if own.parent is not None and _is_signed(own):
            kind = _kind(own)
            alike = [e for e in own.parent.iter() if e.is_element_node and _kind(e) == kind]
            if alike[1:] and len(signed := list(filter(_is_signed, alike))) > 1:
                return signed
    return []


def _kind(node: LexborNode) -> tuple[str | None, list[str]]:
    return node.tag, re.sub(r"\d+", "", node.attrs.sget("class")).split()[:1]


def _is_signed(node: LexborNode) -> bool:
    if not any(map(is_member_link, node.css("a[href]")[:_MOST_LINKS])):
        return False
    stamps = (each.attrs.sget("title") for each in node.css("[title]")[:_MOST_LINKS])
    return has_date("\n".join((*stamps, lines_of(node))))
