"""Cut one comment's markup into pieces of text, each with what its elements suggest of it."""

import html
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wcproject.comments.names import Role, roles_of

_UNREAD = frozenset((
    "-comment", "script", "style", "textarea", "select", "option", "template", "svg", "iframe",
    "input", "noscript",
))  # fmt: skip
_BLOCKS = frozenset((
    "address", "article", "aside", "blockquote", "br", "dd", "div", "dl", "dt", "figure", "footer",
    "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "ol", "p", "pre", "section", "table",
    "tr", "ul",
))  # fmt: skip
_INVISIBLE = re.compile(r"display\s*:\s*none")
_MARKUP = re.compile(r"</[a-zA-Z]\w*>|<(?:br|p|img)\b[^<>]*>")
_ZERO_WIDTH = re.compile("[\u200b\ufeff\xad\0]")
_LONGEST_CONTROL = 120


@dataclass(slots=True, eq=False)
class Box:
    """An element within a record."""

    node: LexborNode
    parent: "Box | None"
    roles: int
    link: LexborNode | None
    """The link that it is or lies in."""

    def upward(self) -> Iterator["Box"]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Piece:
    source: str
    """With its white space, and a line break before it if it starts a line."""
    text: str
    box: Box


def pieces_of(
    nodes: Sequence[LexborNode], needed: Container[int] = (), others: Container[int] = ()
) -> list[Piece]:
    """Return the visible text of sibling `nodes`, without controls and the `others` within them.

    The elements in `needed` are read whatever they look like.
    """
    pieces: list[Piece] = []
    top = Box(nodes[0].parent or nodes[0], None, 0, None)
    stack: list[tuple[LexborNode | None, Box]] = [(node, top) for node in reversed(nodes)]
    gap = ""
    while stack:
        node, box = stack.pop()
        if node is None:
            gap = "\n"
        elif (source := node.text_content) is not None:
            if text := " ".join(source.split()):
                is_code = "\n" in source and any(each.node.tag == "pre" for each in box.upward())
                pieces.append(
                    Piece(gap + (source if is_code else source.replace("\n", " ")), text, box)
                )
            gap = "" if text else gap or " "
        elif (tag := node.tag or "-comment") not in _UNREAD:
            gap = "\n" if tag in _BLOCKS else gap or " " * (tag in ("td", "th"))
            roles = roles_of(node)
            if node.mem_id in needed or not (node.mem_id in others or _is_left_out(node, roles)):
                inner = Box(node, box, roles, node if tag == "a" else box.link)
                stack += [(None, box)] * (tag in _BLOCKS)
                stack += [(child, inner) for child in reversed(list(node.iter(include_text=True)))]
    return pieces


def _is_left_out(node: LexborNode, roles: int) -> bool:
    attributes = node.attributes
    if roles & Role.UNSEEN or "hidden" in attributes:
        return True
    if _INVISIBLE.search(attributes.get("style") or ""):
        return True
    if roles & (Role.TEXT | Role.AUTHOR) and node.tag != "form":
        return False
    if node.tag == "form":
        return node.css_first("textarea") is not None
    is_control = node.tag == "button" or bool(roles & Role.CONTROL)
    return is_control and not roles & Role.MEMBER and len(node.text(strip=True)) < _LONGEST_CONTROL


def joined(pieces: Iterable[Piece]) -> str:
    return _tidy("".join(piece.source for piece in pieces))


def plain_text(source: str) -> str:
    """Return a JSON string, which may hold markup, as text with a paragraph on each line."""
    source = source.encode(errors="ignore").decode()
    if not _MARKUP.search(source):
        return _tidy(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), source))
    body = LexborHTMLParser(source).body
    return joined(pieces_of([body])) if body else ""


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in _ZERO_WIDTH.sub("", text).split("\n"))
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))
