"""Read comments from JSON: a page's JSON-LD or embedded state, or the answer to a request."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from wcproject.comments.entries import Entry, Section
from wcproject.comments.pieces import plain_text
from wcproject.comments.wordings import is_placeholder
from wcproject.pages.page import Page

_OPENS_LIST = r"""(?:_?[Ll]ist|_?[Dd]ata)?["']?\s?[:=]\s*(?=\[\s*\{|\{\s*")"""
_LISTS = [
    re.compile(name + _OPENS_LIST) for name in ("omments?", "mts?", "epl(?:y|ies)", "edAnswer")
]
"""Each starts with plain letters, which makes its search many times faster."""
_OF_OTHER_POSTS = re.compile(r"(recent|latest|best|hot|top|popular|related|my)_?$", re.IGNORECASE)
_STATED = re.compile(
    r'"(?:total_?comments?(?:_?count)?|comments?_?(?:count|cnt|total)|num_?comments)"\s*:\s*"?(\d{1,6})\b',
    re.IGNORECASE,
)
_OF_COMMENT = r"(?:(?:comment|cmn?t|reply)_?)?"
_TEXT = re.compile(
    rf"{_OF_COMMENT}(?:text|contents?|body|message|memo|cooked)(?:_?(?:html|display|text))?"
    r"|comment|(?:comment|cmn?t|reply)_?cn",
    re.IGNORECASE,
)
_PERSON = "(?:author|wri?ter|user|member|creator|profile)"
_AUTHORS = [
    re.compile(_OF_COMMENT + name, re.IGNORECASE)
    for name in (
        rf"{_PERSON}?_?(?:nick_?name|nick|display_?name)",
        r"(?:(?:author|wri?ter|member)_?(?:name|nm)|name)",
        "user_?(?:name|nm)",
        f"(?:{_PERSON}|by)",
    )
]
"""The name that readers see comes first, and what may be only an id last."""
_TIME = re.compile(
    rf"{_OF_COMMENT}(?:date_?(?:published|created)|(?:created?|published|posted|reg|write|written)"
    r"_?(?:at|on|date|dt|time|utc)?|date(?:_?time)?|time(?:stamp|_?display|_?detail)?"
    r"|\w{0,12}pnttm)",
    re.IGNORECASE,
)
_KEY = re.compile(rf"@?{_OF_COMMENT}(?:id|no|srl|seq|idx)", re.IGNORECASE)
_PARENT = re.compile(rf"(?:parent|reply_?to)_?{_OF_COMMENT}(?:id|no|srl|seq|idx)?", re.IGNORECASE)
_LEVEL = re.compile("depth|level", re.IGNORECASE)
_WITHHELD = re.compile(r"(?:is_?)?(?:deleted|removed|secret|blind)", re.IGNORECASE)
_TOTAL = re.compile(r"total(?:_?(?:count|cnt|elements))?", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)
_DEEPEST = 40
_MOST_TRIES = 50


def embedded_section(page: Page) -> Section:
    """Return the longest list of comments in the page's scripts."""
    best = Section()
    sources = [source for _, source in page.scripts]
    together = "\0".join(sources)
    patterns = [each for each in _LISTS if each.search(together)]
    for source in sources if patterns else ():
        for value in _lists(source, patterns):
            if len(entries := list(_entries(value, 0, 0))) > len(best.entries):
                counts = set(map(int, _STATED.findall(source)))  # Several are of several posts.
                best = Section(entries, counts.pop() if len(counts) == 1 else None)
    return best


def data_section(data: Any) -> Section:
    """Return the comments in a JSON answer that holds nothing else."""
    total = _member(data, _TOTAL) if isinstance(data, dict) else ""
    return Section(list(_entries(data, 0, 0)), int(total[:9]) if total.isdecimal() else None)


def _lists(source: str, patterns: list[re.Pattern[str]]) -> Iterator[Any]:
    read = 0
    found = sorted(match.span() for pattern in patterns for match in pattern.finditer(source))
    for start, end in islice((span for span in found if span[0] >= read), _MOST_TRIES):
        with suppress(ValueError, RecursionError):
            value, read = _DECODER.raw_decode(source, end)
            if not _OF_OTHER_POSTS.search(source[max(start - 11, 0) : start - 1]):
                yield value


def _entries(value: Any, level: int, depth: int) -> Iterator[Entry]:
    if depth > _DEEPEST or not isinstance(value, list | dict):
        return
    entry = _entry(value, level) if isinstance(value, dict) else None
    if entry:
        yield entry
    for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
        is_foreign = _OF_OTHER_POSTS.match(re.sub("(?i)comments?|_?list", "", str(name)))
        # Within a comment, an object may be the comment that it answers.
        is_below = not entry or isinstance(inner, list) or name in ("replies", "children")
        if is_below and not is_foreign:
            yield from _entries(inner, level + bool(entry), depth + 1)


def _entry(value: dict[str, Any], level: int) -> Entry | None:
    texts = [each for name, each in value.items() if _TEXT.fullmatch(name)]
    texts = [each.get("rendered") if isinstance(each, dict) else each for each in texts]
    text = next((each for each in texts if isinstance(each, str)), None)
    if text is None:
        return None
    inner = [each for name, each in value.items() if name in ("meta", "info")]
    stamp = next(filter(None, (_member(each, _TIME) for each in (value, *inner))), "")
    people = [value, *(each for name, each in value.items() if _AUTHORS[-1].fullmatch(name))]
    names = (_member(person, pattern) for pattern in _AUTHORS for person in people)
    author = plain_text(next(filter(None, names), ""))
    if not (author and (stamp or _member(value, _KEY) or "@type" in value)) and not stamp:
        return None
    if value.get("@type", "Comment") not in ("Comment", "Answer") or "rating" in value:
        return None
    text = plain_text(text)
    is_withheld = any(each is True and _WITHHELD.fullmatch(name) for name, each in value.items())
    depth = _member(value, _LEVEL)
    return Entry(
        "" if is_withheld or is_placeholder(text) else text,
        author,
        (stamp,),
        _member(value, _KEY),
        _member(value, _PARENT),
        level=int(depth) if depth.isdecimal() and len(depth) < 3 and not level else level,
    )


def _member(value: Any, name: re.Pattern[str], depth: int = 0) -> str:
    """The first text or number under such a name. In an object there, the name is sought again."""
    if not isinstance(value, dict) or depth > 2:
        return ""
    for key, each in value.items():
        if name.fullmatch(key):
            if type(each) in (str, int, float) and (text := str(each).strip()):
                return text
            if text := _member(each, name, depth + 1):
                return text
    return ""
