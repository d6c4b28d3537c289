"""Find the controls that lead to a post's other comments, and put their pages in order."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from urllib.parse import parse_qsl, unquote, urlsplit

from selectolax.lexbor import LexborNode

from wcproject.comments.finding import Found
from wcproject.comments.names import Role, roles_of
from wcproject.lists import pager
from wcproject.pages.dom import lineage
from wcproject.pages.links import label_of
from wcproject.pages.page import Page

_REACH = 30
"""How many pieces of text may lie between the comments and their pager."""
_CONTROLS = "a, button, [onclick], [role=button]"
_MORE = re.compile(
    r"\W*(?:(?:(?:load|show|view|see|read) )?"
    r"(?:(?:more|all|older|newer|previous|earlier|next|\d+) )+"
    r"(?:comments?|repl(?:y|ies)|responses|answers)"
    r"|(?:이전|다음|지난|전체|모든|나머지)? ?(?:댓글|답글|덧글) ?"
    r"(?:\d+ ?개)? ?(?:더|모두|전체)? ?보기"
    r"|(?:이전|다음|지난) ?댓글|더 ?보기|(?:load|show|view|see) more|(?:ältere|neuere) kommentare)"
    r"[\W\d]*",
    re.IGNORECASE,
)
_PAGE_FIELD = re.compile(r"\w*page\w*|\w?pg|cp|start|offset|skip|pn", re.IGNORECASE)
_PAGE_IN_PATH = re.compile(r"[/_-](?:comment-)?(?:page|p)[/_-]?(\d{1,6})(?=/?$|\.html?$)")
_OF_COMMENTS = re.compile("comment|cmt|repl|cpage", re.IGNORECASE)
_CURRENT = re.compile(r"(?<![a-z])(active|current|this|selected|disabled)(?![a-z])")
_LONGEST_LABEL = 40


def controls(found: Found) -> list[LexborNode]:
    """Return the pager's links and the "more" controls that belong to these comments."""
    outline = found.outline
    shown = [*filter(None, [found.opening]), *found.shown]
    if not shown:
        return []
    visible = outline.visible
    start = visible.start(shown[0].record.nodes[0])
    end = visible.span(shown[-1].record.nodes[-1]).stop
    later_dates = (mark.index for mark in outline.stamps(range(end, end + _REACH)))
    reach = range(start - _REACH, next(later_dates, end + _REACH) + 1)
    inside = {node.mem_id for each in shown for node in each.record.nodes}
    return [
        node
        for node in visible.select(_CONTROLS)
        if visible.start(node) in reach
        if _turns(node, is_inside=not inside.isdisjoint(n.mem_id for n in lineage(node)))
    ]


def _turns(node: LexborNode, *, is_inside: bool) -> bool:
    label = label_of(node)
    if len(label) > _LONGEST_LABEL:
        return False
    if is_inside:  # More replies to one comment, but not more of its own text.
        return (
            says_more(label)
            and not pager.says_more_rows(label)
            and bool(re.search("comment|repl|댓글|답글", label, re.IGNORECASE))
        )
    near = list(lineage(node))[:4]
    if any(map(_is_off, near[:2])):
        return False
    if any(_CURRENT.search(each.attrs.sget("class")) for each in near[:2]):
        return False
    if says_more(label) or "next" in node.attrs.sget("rel").split():
        return True
    in_pager = any(roles_of(each) & Role.PAGER for each in near)
    return pager.says_page(label) or (in_pager and not any(map(str.isalnum, label)))


def _is_off(node: LexborNode) -> bool:
    style = node.attrs.sget("style").replace(" ", "")
    return "hidden" in node.attrs or "disabled" in node.attrs or "display:none" in style


def number_on(control: LexborNode) -> int:
    """Return the page that a control's label names, or 0."""
    return pager.page_number(label_of(control)) or 0


def selector_of(node: LexborNode) -> str:
    steps = []
    for each in lineage(node):
        siblings = each.parent.iter() if each.parent else ()
        alike = [other.mem_id for other in siblings if other.tag == each.tag]
        tag = (each.tag or "").replace(":", "\\:")
        steps.append(f"{tag}:nth-of-type({alike.index(each.mem_id) + 1})")
    return " > ".join(["body", *reversed(steps)])


def says_more(label: str) -> bool:
    return _MORE.fullmatch(label) is not None


def next_control(found: Found, number: int) -> LexborNode | None:
    """Return what to press in a browser for more comments, or else for the page `number`."""
    scripted = list(filter(is_scripted, controls(found)))
    more = (node for node in scripted if says_more(label_of(node)))
    later = (node for node in scripted if number_on(node) >= number)
    return next(more, None) or min(later, key=number_on, default=None)


def is_scripted(node: LexborNode) -> bool:
    href = node.attrs.sget("href").strip()
    return not href or href.startswith(("#", "javascript:"))


def page_links(found: Found, post: str) -> Iterator[str]:
    """Yield the addresses of the other pages of the comments on the post at the address `post`."""
    for node in controls(found):
        url = None if is_scripted(node) else found.outline.page.resolve(node.attrs.sget("href"))
        if url and continues(post, url):
            yield url.partition("#")[0]


def continues(post: str, url: str) -> bool:
    """Return whether `url` is about the same post, unlike a board's list or the next post."""
    own, other = urlsplit(post), urlsplit(url)
    if own.netloc != other.netloc:
        return False
    path, other_path = (_PAGE_IN_PATH.sub("", unquote(each.path)) for each in (own, other))
    fields, others = (
        {name: value for name, value in parse_qsl(each.query) if not _PAGE_FIELD.fullmatch(name)}
        for each in (own, other)
    )
    if any(others.get(name, value) != value for name, value in fields.items()):
        return False
    numbers = [value for value in fields.values() if value.isdecimal()]
    stem = re.sub(r"\.html?$|/$", "", path)
    if other_path == path or re.match(rf"{re.escape(stem)}(/|\.html?$|$)", other_path):
        if numbers:
            return not set(numbers).isdisjoint(others.values())
        return bool(stem) and fields.keys() <= others.keys()
    # Another route, such as /index.php?document_srl=123 for /free/123.
    numbers += re.findall(r"\d+", stem.rpartition("/")[2])
    named = set(re.findall(r"\d+", " ".join((other_path, *others.values()))))
    is_same = bool(numbers) and max(numbers, key=len) in named
    return is_same and bool(_OF_COMMENTS.search(url) or number_of(url))


def number_of(url: str) -> int | None:
    """Return the page or the offset that an address asks for. That of comments goes first."""
    parts = urlsplit(url)
    fields = [(n, v) for n, v in parse_qsl(parts.query) if _PAGE_FIELD.fullmatch(n)]
    fields.sort(key=lambda each: not _OF_COMMENTS.search(each[0]))
    values = [*_PAGE_IN_PATH.findall(parts.path), *(value for _, value in fields)]
    return next((int(value) for value in values if value.isdecimal() and len(value) < 8), None)


def in_order(post: Page, further: Sequence[Page]) -> list[Page]:
    """Return the pages by their numbers. The post's own is the one that the others leave out."""
    numbers = [number_of(page.url) or 0 for page in further]
    if len(set(numbers) - {0}) < len(further):
        return [post, *further]
    own = next(number for number in count(1) if number not in numbers)
    return [page for _, page in sorted(zip([own, *numbers], [post, *further], strict=True))]
