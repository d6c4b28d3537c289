"""Find the frame that holds the body of a page that is only a shell, as Naver's blogs are."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from wcproject.boilerplate.blocks import is_in_plain_view, split_blocks
from wcproject.boilerplate.cues import HIDDEN
from wcproject.errors import PageError
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of

_LARGEST_SHELL = 200_000
_MOST_TEXT = 150
_PIECES, _TEXTS_TRIED = 4, 200
_MAIN = re.compile(r"main|content|body|view|post|article|cafe", re.IGNORECASE)
_SIDE = re.compile(
    r"hidden|blank|menu|top|left|banner|comment|reply|login|bgm|player|(?<![a-z])ads?(?![a-z])",
    re.IGNORECASE,
)
_NO_SIZE = re.compile(r"display\s*:\s*none|(?<!-)(?:width|height)\s*:\s*[01](?:px)?\s*(?:;|$)")


def body_frame(page: Page) -> str | None:
    """The address of the frame that holds the body, if the page has next to no text of its own."""
    source = frame_source(page)
    url = page.resolve(source) if source else None
    return url if url != page.url else None


def frame_source(page: Page) -> str | None:
    """Return the body frame's `src` as written, which for a saved page is a file's name."""
    try:
        if len(page.body) > _LARGEST_SHELL:
            return None
        nodes, body = page.tree.tags("frame") + page.tree.tags("iframe"), page.tree.body
    except PageError:  # Whoever reads the page's text reports that.
        return None
    frames = [(source, node) for node in nodes if (source := _source(node))]
    # A short post may embed a map or a video, so beside any text a frame must look the part.
    most = _MOST_TEXT if any(_is_main(node) for _, node in frames) else 1
    if not frames or (body and _plainly_has_text(body, most)):
        return None
    rated = [(_rating(page, source, node), source) for source, node in frames]
    rating, source = max(rated, key=lambda each: each[0])
    own = _own_text(body) if body else 0
    return source if (rating and not own) or (own < _MOST_TEXT and rating > 2) else None


def _own_text(root: LexborNode) -> float:
    blocks = split_blocks(root).blocks
    return sum(len(b.text) * (1 - b.linked) for b in blocks if not b.element.cues & HIDDEN)


def _plainly_has_text(body: LexborNode, least: int) -> bool:
    """Whether `body` has `least` characters of visible text, judging by its first nodes."""
    texts = (
        (text, node.parent)
        for node in body.traverse(include_text=True, skip_empty=True)
        if (text := (node.text_content or "").strip()) and len(text) * _PIECES >= least
    )
    for text, holder in islice(texts, _TEXTS_TRIED):
        if holder and text.isprintable() and is_in_plain_view(holder):
            least -= len(text)
            if least <= 0:
                return True
    return False


def saved_frame(path: Path, source: str) -> Path | None:
    """The file of the frame `source`, if a browser saved it beside the page at `path`."""
    with suppress(OSError, ValueError):
        frame = (path.parent / unquote(source)).resolve()
        if frame.is_relative_to(path.parent.resolve()) and frame.is_file():
            return frame
    return None


def _source(frame: LexborNode) -> str:
    """Return the frame's `src`, or "" if it leads nowhere, is hidden or is a side box."""
    get = frame.attrs.sget
    source = get("src").strip()
    if {get("width"), get("height")} & {"0", "1"} or _NO_SIZE.search(get("style")):
        return ""
    if _SIDE.search(_names(frame)) or _SIDE.search(source.rpartition("/")[2].partition("?")[0]):
        return ""
    return "" if source.lower().startswith(("#", "about:", "javascript:", "data:")) else source


def _names(frame: LexborNode) -> str:
    return " ".join(map(frame.attrs.sget, ("id", "name", "class")))


def _is_main(frame: LexborNode) -> bool:
    return _MAIN.search(_names(frame)) is not None


def _rating(page: Page, source: str, frame: LexborNode) -> int:
    is_own = site_of(page.resolve(source) or page.url) == site_of(page.url)
    return (is_own or frame.tag == "frame") + 2 * _is_main(frame)
