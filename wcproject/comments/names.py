"""What an element's tag, class and id suggest about its part in a list of comments."""

import re
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import lineage


class Role:
    """Bits of a plain `int`, as an `IntFlag` takes ten times as long to test."""

    COMMENT = 1 << 0
    MESSAGE = 1 << 1
    """What forums call a post."""
    ELSEWHERE = 1 << 2
    """A box of other posts' comments, of reviews, or of a live blog's entries."""
    TEXT = 1 << 3
    AUTHOR = 1 << 4
    MEMBER = 1 << 5
    """Possibly the author's name."""
    TIME = 1 << 6
    OTHER_TIME = 1 << 7
    """The time of an edit, or of the writer's joining."""
    CONTROL = 1 << 8
    UNSEEN = 1 << 9
    """For screen readers only, or a signature or an avatar, which is no part of the comment."""
    REPLY = 1 << 10
    BEST = 1 << 11
    PAGER = 1 << 12
    TITLE = 1 << 13
    QUOTE = 1 << 14


_PATTERNS = {
    Role.COMMENT: r"comment(?!ary|ator|aries)|komment|coment|cmt|cmnt|(?<![a-z])(repl(y|ies|e)"
    r"|rp|fdb|cbox|disqus|dsq|discussion|responses|ripple)(?![a-z])|reply|memo-?list",
    Role.MESSAGE: r"(?<![a-z])(post|message|msg|answer)|post(?![a-z])|topic-body",
    Role.ELSEWHERE: r"recent|latest|(?<!with-)(?<!has-)(?<!content-)sidebar(?!-content|-layout)"
    r"|popular|ranking|related|popup|testimonial"
    r"|live-?(blog|post|update|ticker)|(?<![a-z])(reviews?|rating|rct|snb|lnb)(?![a-z])",
    Role.TEXT: r"(text|txt|contents?|body|message|memo|desc|(?<![a-z])(cont?|msg|md|comment))"
    r"(-?(box|area|wrap|wrapper|inner|one|view))?$|^(bb-wrapper|cooked|speech|prose|post)$",
    Role.AUTHOR: r"author|nick|writer|user-?name|(?<![a-z])(fn|poster|creator|commenter)(?![a-z])",
    Role.MEMBER: r"(user|name|member|guest)(?![a-z])|(?<![a-z])(profile|id|by|who)(?![a-z])",
    Role.TIME: r"date|time|(?<![a-z])(ago|age|created|published|when)(?![a-z])",
    Role.OTHER_TIME: r"(?<![a-z])(edit|updat|modif|join|regist)|last-?edit",
    Role.CONTROL: r"(?<![a-z])(btn|bttn|buttons?|act|actions?|controls?|tools?|toolbar|votes?"
    r"|likes?|report|share|reactions?|menu|nav|links|opt|options?|ip|badge|level|says|count)"
    r"(?![a-z])|reply-link|last-?edit|moderation",
    Role.UNSEEN: r"^(sound-only|blind|sr-only|screen-reader-text|screen-out|visually-?hidden"
    r"|hidden|hide|sig)$|signature|(?<![a-z])(avatar|tooltip)$",
    Role.REPLY: r"^(re|reply|child|sub|rereply|is-reply|nested|indent(ed)?)$|^re-?(comment|cmt)"
    r"|^(reply|child|sub)-(comment|cmt)|^(comment|cmt|item)(-item)?-(re|reply|child|sub)$",
    Role.BEST: r"(?<![a-z])(best|beple|hot|pinned|featured|highlighted|solution)",
    Role.TITLE: r"(?<!user-)(title|subject|headline|tit)$",
    Role.QUOTE: r"quote$",
    Role.PAGER: r"pag(er|ing|inat|e-?(nav|num|link|list))|(?<![a-z])(pg|pages|nav)(?![a-z])",
}
_COMPILED = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}
_NO_NAME = re.compile(
    r"(has|no|with|tag|category|type|text|justify|align|place|items|font|bg|col|js-no)-"
    r"|comments?-(open|closed|enabled|disabled|on|off|author-(?!name|link)\w)|by(user|postauthor)"
)
"""States, taxonomies and styles, such as `has-comments`, `tag-reply` and `text-muted`."""
_NAMES_ALL_THE_SAME = re.compile(r"text-(wrap|area|box|content|body)")
_VARYING = frozenset(("", "odd", "even", "alt", "first", "last", "new", "on", "clear", "clearfix"))
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_LETTERS = re.compile(r"[^a-z]+")
_MOST_WORDS = 5


def roles_of(node: LexborNode) -> int:
    attributes, tag = node.attributes, node.tag or ""
    if not attributes and "-" not in tag:
        return 0
    get = attributes.get
    names = get("class"), get("id"), get("itemprop"), get("data-role"), get("data-testid")
    return _roles(names, get("itemtype"), tag if "-" in tag else "")


@lru_cache(maxsize=8192)
def _roles(names: tuple[str | None, ...], kind: str | None, custom_tag: str) -> int:
    typed, roles = (kind or "").rpartition("/")[2], 0
    for name in " ".join([*filter(None, names), typed, custom_tag]).split():
        roles |= _roles_of_name(_plain(name))
    return roles


@lru_cache(maxsize=8192)
def _plain(name: str) -> str:
    return _NOT_LETTERS.sub("-", _CAMEL.sub("-", name).lower()).strip("-")


@lru_cache(maxsize=8192)
def _roles_of_name(name: str) -> int:
    if _NO_NAME.match(name) and not _NAMES_ALL_THE_SAME.match(name):
        return 0
    roles = sum(role for role, pattern in _COMPILED.items() if pattern.search(name))
    if name.count("-") >= _MOST_WORDS:  # A setting, such as `summary-block-setting-show-comments`.
        roles &= ~Role.COMMENT
    if roles & Role.AUTHOR or "name" in name:
        return roles & ~Role.TEXT
    return roles & ~Role.MEMBER if roles & Role.TEXT else roles


def step_of(node: LexborNode) -> str:
    """Return the tag and the first class that does not vary from one comment to the next."""
    return _step(node.tag or "", node.attributes.get("class") or "")


@lru_cache(maxsize=8192)
def _step(tag: str, classes: str) -> str:
    name = next((each for each in map(_plain, classes.split()) if each not in _VARYING), "")
    return f"{tag}.{name}" if name else tag


def signature_of(node: LexborNode, least: int = 1) -> str:
    """Return the steps from `node` up to an element with a class: `least` to three of them."""
    steps: list[str] = []
    for each in islice(lineage(node), 3):
        steps.append(step_of(each))
        if len(steps) >= least and "." in steps[-1]:
            break
    return "<".join(steps)
