"""Check and fill the `{placeholders}` of a channel's address, body and headers."""

import datetime as dt
import difflib
import json
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote

from wcproject.channels.windows import Step
from wcproject.reasons import message

MEANINGS = {
    "keyword": "One keyword, escaped in `query_encoding`.",
    "since": "The first moment of the period, as in `{since:%Y%m%d}`.",
    "until": "The last moment of the period.",
    "after": "The moment before the period, for a site whose lower bound is exclusive.",
    "before": "The moment after the period, for a site whose upper bound is exclusive.",
    "date": "Each day, month or year of the period in turn, as in `{date:%Y/%m/%d}`.",
    "page": "The number of the result page: 1, 2, 3.",
    "offset": "The number of results already passed: 0, 10, 20.",
    "cursor": "The value that `next` found on the page before. Left out of the first request.",
    "lookup": "The value that `lookup` found for this keyword.",
    "variant": "Each value of `variants` in turn.",
    "era": "The value that `eras` gives for the day of `{date}`.",
    "env": "An API key by its name, as in `{env:MY_KEY}`: an environment variable, or a saved key.",
}
COMMENT_MEANINGS = {
    "post": "What the key `post` finds in the document's address.",
    "url": "The document's address.",
    "comment": "In `replies_url`: the `id` of the comment that is answered.",
    "page": "The number of the page of comments.",
    "offset": "The number of comments already read.",
    "cursor": MEANINGS["cursor"],
    "env": MEANINGS["env"],
}
MOMENTS = ("since", "until", "after", "before", "date")

_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)(?::([^{}]*))?\}")
_SECRET = re.compile(r"(?:\{|%7B)env(?::|%3A)(\w+)(?:\}|%7D)")
_DIRECTIVE = re.compile(r"%(-?)(.?)")
_STEPS = {
    **dict.fromkeys("SsfT", Step.SECOND),
    "M": Step.MINUTE,
    **dict.fromkeys("HI", Step.HOUR),
    **dict.fromkeys("djF", Step.DAY),
    **dict.fromkeys("mbB", Step.MONTH),
    **dict.fromkeys("Yy", Step.YEAR),
}
_OTHER_DIRECTIVES = frozenset("aApz%")
_DEFAULT_FORMAT = "%Y-%m-%d"

Escape = Callable[[str], str]
Value = str | int | dt.datetime


def check(pattern: str, known: Mapping[str, str] = MEANINGS) -> str:
    """Return `pattern`, or raise ValueError if a placeholder in it cannot be filled."""
    for name, form in _PLACEHOLDER.findall(pattern):
        if name not in known:
            nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)[0]
            raise ValueError(
                message(
                    "unknown placeholder {{{name}}}; the nearest known one is {{{nearest}}}",
                    name=name,
                    nearest=nearest,
                )
            )
        if name == "env" and not re.fullmatch(r"\w+", form):
            raise ValueError("{env} needs the name of a variable, as in {env:MY_KEY}")
        if name in MOMENTS and form:
            letters = {letter for _, letter in _DIRECTIVE.findall(form)}
            if not letters & _STEPS.keys() or letters - _STEPS.keys() - _OTHER_DIRECTIVES:
                raise ValueError(
                    message(
                        "{{{name}:{form}}} is not a date format such as %Y%m%d",
                        name=name,
                        form=form,
                    )
                )
        elif form and name != "env":
            raise ValueError(
                message("{{{name}}} takes no format; remove ':{form}'", name=name, form=form)
            )
    if not is_json(pattern) and re.search("[{}]", _PLACEHOLDER.sub("", pattern)):
        raise ValueError("a { or } belongs to no placeholder; write a literal one as %7B or %7D")
    return pattern


def literal(url: str) -> str:
    """Return an address in which nothing is taken for a placeholder."""
    return url.replace("{", "%7B").replace("}", "%7D")


def is_json(pattern: str) -> bool:
    return re.match(r'\s*(\{\s*["}]|\[)', pattern) is not None


def names_in(pattern: str) -> set[str]:
    return {name for name, _ in _PLACEHOLDER.findall(pattern)}


def variables_in(pattern: str) -> list[str]:
    return _SECRET.findall(pattern)


def finest_step(pattern: str, *names: str) -> Step | None:
    """The finest unit that the named date placeholders spell out, if `pattern` has any."""
    return min(
        (
            _STEPS[letter]
            for name, form in _PLACEHOLDER.findall(pattern)
            if name in names
            for _, letter in _DIRECTIVE.findall(form or _DEFAULT_FORMAT)
            if letter in _STEPS
        ),
        default=None,
    )


def format_moment(moment: dt.datetime, form: str) -> str:
    """Format as `strftime`, with `%s` and `%-d` on every system. A final Z means UTC."""
    if form.endswith("Z"):
        moment = moment.astimezone(dt.UTC)

    def spell(directive: re.Match[str]) -> str:
        if directive[2] == "s":
            return str(int(moment.timestamp()))
        text = moment.strftime(f"%{directive[2]}")
        return (text.lstrip("0") or "0") if directive[1] else text

    return _DIRECTIVE.sub(spell, form or _DEFAULT_FORMAT)


def in_address(encoding: str) -> Escape:
    """Return a function that escapes as browsers do, with `&#NNN;` for what `encoding` lacks."""
    return lambda text: quote(text, safe="", encoding=encoding, errors="xmlcharrefreplace")


def in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def fill(pattern: str, values: Mapping[str, Value], escape: Escape) -> str:
    """Return `pattern` with everything filled in but its secrets."""

    def filled(match: re.Match[str]) -> str:
        if match[1] == "env":
            return match[0]
        value = values[match[1]]
        if not isinstance(value, dt.datetime):
            return escape(str(value))
        parts = re.split("([/:])", format_moment(value, match[2] or ""))
        return "".join(part if part in "/:" else escape(part) for part in parts)

    if values.get("cursor") == "" and not is_json(pattern):
        pattern = re.sub(r"&[^&=?]+=\{cursor\}|[^&=?]+=\{cursor\}(&|$)", "", pattern)
    return _PLACEHOLDER.sub(filled, pattern)


def reveal(text: str, secrets: Mapping[str, str], escape: Escape) -> str:
    """Return `text` with its `{env:NAME}` filled in. A name that `secrets` lacks is left."""
    return _SECRET.sub(lambda m: escape(secrets[m[1]]) if m[1] in secrets else m[0], text)
