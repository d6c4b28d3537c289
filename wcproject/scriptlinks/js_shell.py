"""Detect a page whose content only appears once its scripts have run."""

import re

from wcproject.pages.page import Page
from wcproject.pagetypes.shape import PageShape
from wcproject.scriptlinks.clickables import page_shape
from wcproject.scriptlinks.sources import LOADS, SCROLLS, WRITES, Sources

_CONTAINERS = "tbody, table, ul, ol, div, main, section, article, app-root"
_HOLDS_CONTENT = re.compile(
    r"(?<![a-z])(app|root|next|nuxt|main|view|detail|body|contents?|article|post)(?![a-z])"
)
_HOLDS_ROWS = re.compile(r"list|board|bbs|posts|feed|items|rows|results|grid|notice")
_LOADING = re.compile(r"\W*(loading|로딩|불러오는|(\S+ ){1,2}불러오[는고]|잠시만).{0,20}", re.I)
_LEAVES = re.compile(r"location(\.href)?\s*=|location\.replace\(|\.submit\(")
_MAY_LOAD = re.compile(rb"\.(ajax|get|post|load)\w*\(|fetch\(|XMLHttp")
_LONG_RUN = re.compile(rb">\s*+([^<>{}=]{80,}+)<")
_SURELY_PROSE = 400
_FEW_LINKS = 20
_MANY_LINKS = 60
_THIN = 200
_BLANK = 30


def is_shell(page: Page, is_list: bool) -> bool:
    """Whether the page has a place for its content, and a script that could fill it."""
    prose = 0 if is_list else _long_runs(page)
    if (
        prose > _SURELY_PROSE
        or not has_scripts(page)
        or (prose and not _MAY_LOAD.search(page.body))
    ):
        return False
    if prose and page.body.count(b"<a ") > _MANY_LINKS:  # Too many links to index on a guess.
        return False
    sources = Sources.of(page)
    if not sources.may(LOADS, WRITES, _LEAVES):
        return False
    loads = LOADS.search(sources.inline) is not None
    if _has_empty_container(page, for_rows=is_list or loads) and sources.may(LOADS, WRITES):
        shape = page_shape(page)
        if not is_list:
            if not loads:
                return shape.prose + shape.listed < _THIN and shape.prose < 2 * _BLANK
            return shape.prose < _THIN and not shape.is_board
        # A board may have pinned rows above an empty table.
        is_filled = shape.is_board or (shape.is_paged and shape.index.main_list.is_framed)
        return (loads and not shape.is_paged) or not is_filled
    return not prose and page.body.count(b"<a ") < _FEW_LINKS and is_blank(page_shape(page))


def _long_runs(page: Page) -> int:
    """Count the bytes in long runs of text, a cheap test that rules most articles out."""
    size = 0
    for run in _LONG_RUN.finditer(page.body, max(page.body.find(b"<body"), 0)):
        size += len(run[1].rstrip())
        if size > _SURELY_PROSE:
            break
    return size


def has_scripts(page: Page) -> bool:
    if not page.is_text or any(kind in page.content_type for kind in ("json", "/xml", "plain")):
        return False
    return any(mark in page.body for mark in (b"<script", b"<SCRIPT", b"onload"))


def is_blank(shape: PageShape) -> bool:
    return not shape.titles and shape.prose + shape.listed < _BLANK


def _has_empty_container(page: Page, for_rows: bool) -> bool:
    for node in page.tree.css(_CONTAINERS):
        names = f"{node.attrs.get('id') or ''} {node.attrs.get('class') or ''}"
        names = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names).lower()
        rows = for_rows and (node.tag == "tbody" or _HOLDS_ROWS.search(names))
        awaits_a_query = "search" in names and "?" not in page.url
        if rows or node.tag in ("main", "article", "app-root") or _HOLDS_CONTENT.search(names):
            text = node.text(separator=" ", strip=True).strip()
            is_empty = not text or _LOADING.fullmatch(text)
            if is_empty and not awaits_a_query and not node.css_first("img, iframe, input"):
                return True
    return False


def loads_on_scroll(scripts: str) -> bool:
    return bool(SCROLLS.search(scripts) and (LOADS.search(scripts) or WRITES.search(scripts)))
