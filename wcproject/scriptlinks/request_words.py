"""Find the words that may name an action, such as "delete", in a request and its handler."""

import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes, urlsplit

from wcproject.lists import labels
from wcproject.pages.fields import fields_of, text_from
from wcproject.pages.links import Link


def _by_word(**acts: str) -> dict[str, str]:
    return {word: act.replace("_", " ") for act, words in acts.items() for word in words.split()}


DESTRUCTIVE = _by_word(
    delete="delete del remove rm erase destroy purge unsubscribe withdraw 삭제",
    log_out="logout signout 로그아웃",
)
_CHANGING = _by_word(
    write="insert save submit write create upload approve reject hide",
    vote="vote upvote downvote like unlike dislike good nogood recommend recom rcmd scrap"
    " bookmark favorite subscribe follow unfollow 추천",
    count_a_visit="hit hits increase",
    print="print",
    share="share sharer tweet",
)
# These also name what a board holds (reports), or the form that shows a post (update).
AMBIGUOUS = _by_word(
    write="update edit modify regist register add reply",
    report="report singo declare flag 신고",
)
ACTS = DESTRUCTIVE | _CHANGING | AMBIGUOUS
_SWITCHES = {*DESTRUCTIVE, "vote", "like", "good", "nogood", "print"}
"""Fields that act by being there, as in `?delete=3`."""
_FLAG_WORDS = {"is", "do", "yn", "at", "flag", "ok", "chk"}
_ID_WORDS = {"id", "ids", "idx", "no", "seq", "num"}
_GLUED = re.compile(
    r"(?:do|go|fn|board|bbs|post|article|comment|member|user|file)?"
    r"(delete|del|remove|logout|insert|write|vote|like|recommend|scrap|print|update|modify|report)"
    r"(?:ok|proc|act|action|post|article|comment|file|all)?"
)
DISPATCH_FIELD = re.compile(
    r"_?(\w*(mode|action|cmd|command|method|proc)(_?(nm|name|type))?|act|do|op|job|task|work|type"
    r"|flag|gubun|func|exec|[amw]|__eventtarget|__eventargument)",
    re.IGNORECASE,
)
"""The name of a field whose value tells a script what to do, such as `mode` or `cmd`."""
_CODES = {"d": "delete", "u": "update", "trash": "delete"}
_CATEGORIES = ("type", "gubun", "a", "m")
"""Fields that more often choose a part of a list than an action."""
_ROUTES = {"r", "route", "page"}
"""Fields that stand for the path, as in `index.php?route=account/logout`."""
_IDENTIFIER = re.compile(r"[a-z]+([A-Z][a-z]+)+")
CALLED = re.compile(r"([A-Za-z_$][\w$]*)\s*\(")
_STRINGS = re.compile(r"""(["']).*?\1""")
_METHODS_OF_THE_DOM = {"submit", "remove", "add", "hide", "removeClass", "addClass", "write"}
_LONGEST_NAME = 5
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[가-힣]+")


def functions_in(code: str) -> list[str]:
    names = CALLED.findall(_STRINGS.sub("", code))
    return [name for name in names if name not in ("void", "if", "function", *_METHODS_OF_THE_DOM)]


def words_of(name: str) -> list[str]:
    """`fn_egov_get_CodeList` is fn, egov, get, code and list, none of which is "del"."""
    joined = re.sub(r"(?i)(log|sign)[_-]?(out|off)", r"_\1out_", name)
    joined = re.sub(r"(?i)_(log|sign)out_", lambda match: match[0].lower(), joined)
    return [word.lower() for word in _WORD.findall(joined)]


def _is_switch(name: str) -> bool:
    """Whether a field acts by being set, as `delete`, `delYn`, `isLike` and `del_id` do."""
    words = {*words_of(name)} - _FLAG_WORDS
    if words & {"del", "delete", "remove"}:  # But `goodNo` numbers goods, and `rmNo` rooms.
        words -= _ID_WORDS
    return name.lower() in _SWITCHES or (len(words) == 1 and words <= _SWITCHES)


def _command(name: str, value: str) -> str:
    """What the value of a field such as `mode` or `cmd` asks for, in English."""
    is_category = name.lower() in _CATEGORIES
    if value.isascii():
        return value if is_category else _CODES.get(value.lower(), value)
    is_bytes = max(value) <= "\xff"  # Only JSON's escapes give characters.
    act = labels.control_act(text_from(value.encode("latin-1")) if is_bytes else value)
    return "" if is_category and act not in DESTRUCTIVE.values() else act.replace(" ", "")


def action_words(link: Link, code: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the words of each name, after its place: "address", "form" or "function"."""
    parts = urlsplit(link.url)
    steps = [text_from(unquote_to_bytes(step)).partition(";")[0] for step in parts.path.split("/")]
    steps = [re.sub(r"\.\w{1,6}$", "", step) for step in steps]
    named = [step for step in steps if re.search(r"[^\W\d]{2}", step) and step != "index"]
    if named and named[-1].lower() in ("up", "down", "proc", "ok", "action", "process", "ajax"):
        named[-2:] = ["_".join(named[-2:]).replace("_down", "")]
    names = [("address", step) for step in named[:-1] if step.lower() in DESTRUCTIVE]
    names += [("address", step) for step in named[-1:] if step.count("-") < 3]
    for name, value in fields_of(link):
        if DISPATCH_FIELD.fullmatch(name):
            names.append(("form", _command(name, value)))
        elif _is_switch(name) and value.lower() not in ("", "0", "n", "no", "false"):
            names.append(("form", name))
        elif name.lower() in _ROUTES and (end := value.rpartition("/")[2].lower()) in DESTRUCTIVE:
            names.append(("form", end))
    names += [("form", flag) for flag in parts.query.lower().split("&") if flag in _SWITCHES]
    names += [("function", name) for name in functions_in(code)]
    for where, name in names:
        words = words_of(name)
        # A long name is a title made into an address, unless it is written as code is.
        if where == "function" or len(words) <= _LONGEST_NAME or _IDENTIFIER.fullmatch(name):
            yield where, [glued[1] if (glued := _GLUED.fullmatch(w)) else w for w in words]
