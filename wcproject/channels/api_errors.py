"""Find an API's own words for an error in its JSON answer."""

import re
from typing import Any

_ERROR = re.compile(r"err(or)?s?|fault|exception", re.IGNORECASE)
_CODE = re.compile(r"(err(or)?|result|return)_?(code|type)|code", re.IGNORECASE)
_MESSAGE = re.compile(
    r"(err(or)?|result|return)?_?(message|msg|description|details?|info)|err(or)?|exception",
    re.IGNORECASE,
)
_NO_ERROR = re.compile(r"(0+|200|ok|success|none|null|false|no?|정상|성공)(\W|$)", re.IGNORECASE)
_MAX_DEPTH = 3
_MAX_LENGTH = 300


def error_words(data: Any, depth: int = 0) -> str:
    """The code and message in the answer to a failed request, as in "-10: quota exceeded"."""
    if isinstance(data, list) and data:
        data = data[0]
    if not isinstance(data, dict):
        return data.strip() if isinstance(data, str) else ""
    if depth < _MAX_DEPTH:
        inner = (v for k, v in data.items() if _ERROR.fullmatch(k) and isinstance(v, dict | list))
        if words := next(filter(None, (error_words(each, depth + 1) for each in inner)), ""):
            return words
    codes, messages = (
        [str(v).strip() for k, v in data.items() if name.fullmatch(k) and type(v) in (str, int)]
        for name in (_CODE, _MESSAGE)
    )
    # RFC 9457 puts the summary of a problem in `title`.
    messages = messages or [v for k, v in data.items() if k == "title" and isinstance(v, str)]
    return ": ".join(dict.fromkeys(filter(None, codes + messages)))


def stated_error(data: Any) -> str:
    """The words of an error that an answer with status 200 holds under a name such as `error`."""
    members = data.items() if isinstance(data, dict) else ()
    words = error_words({name: value for name, value in members if _ERROR.match(name)})
    return "" if _NO_ERROR.match(words) else words


def shortened(words: str) -> str:
    """`words` as one line that is fit for a terminal and a report."""
    line = " ".join("".join(each if each.isprintable() else " " for each in words).split())
    return line if len(line) <= _MAX_LENGTH else f"{line[:_MAX_LENGTH]}…"
