"""Check single values of a channel file. Each check returns its value, or raises ValueError."""

import datetime as dt
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from wcproject.channels import placeholders
from wcproject.channels.paths import REGEX, check_path, is_selector
from wcproject.options import check_charset
from wcproject.reasons import message

RESERVED_CODES = ("channel", "focused", "queue", "records", "site", "urls")

_CODE = re.compile(r"\w[\w.-]{0,63}")


def check_code(code: str) -> str:
    if not _CODE.fullmatch(code):
        raise ValueError(
            message("{code!r} should be one word of letters, digits, _ and -", code=code)
        )
    if code in RESERVED_CODES:
        raise ValueError(
            message("{code!r} is the name of a built-in spider; choose another", code=code)
        )
    return code


def check_address(pattern: str, known: Mapping[str, str] = placeholders.MEANINGS) -> str:
    pattern = placeholders.check(pattern.strip(), known)
    try:
        parts = urlsplit(pattern)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or "{" in parts.netloc:
        raise ValueError(
            message(
                "{pattern!r} is not an http or https address with a fixed host", pattern=pattern
            )
        )
    return pattern


def check_encoding(label: str) -> str:
    if (codec := check_charset(label)).startswith("utf-16"):
        raise ValueError(message("{label!r} is not a charset such as utf-8 or euc-kr", label=label))
    return codec


def check_headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not re.fullmatch(r"[A-Za-z0-9_-]+", name) or re.search(r"[\r\n]", value):
            raise ValueError(
                message("{name!r} is not a header name with a value on one line", name=name)
            )
        placeholders.check(value)
    return headers


def check_rewrite(rules: dict[str, str]) -> dict[str, str]:
    for pattern, replacement in rules.items():
        try:
            re.sub(pattern, replacement, "")
        except (re.error, IndexError, OverflowError) as error:
            raise ValueError(
                message(
                    "{pattern!r} = {replacement!r}: {error}",
                    pattern=pattern,
                    replacement=replacement,
                    error=error,
                )
            ) from None
    return rules


def check_address_date(pattern: str) -> str:
    try:
        usable = re.compile(pattern).groups in (1, 2)
    except (re.error, OverflowError):
        usable = False
    if not usable:
        raise ValueError(
            message(
                "{pattern!r} is not a regular expression with one or two groups", pattern=pattern
            )
        )
    return pattern


def check_next(path: str) -> str:
    if not path.startswith(REGEX):
        return check_path(path)
    try:
        re.compile(path.removeprefix(REGEX))
    except (re.error, OverflowError) as error:
        raise ValueError(
            message("{path!r} is not a regular expression: {error}", path=path, error=error)
        ) from None
    return path


def check_more(selector: str) -> str:
    if selector and not is_selector(selector):
        raise ValueError(
            message("{selector!r} is neither a CSS selector nor the word scroll", selector=selector)
        )
    return selector


def check_date_format(form: str) -> str:
    try:
        dt.datetime.strptime(dt.datetime.now(dt.UTC).strftime(form), form)
    except (ValueError, re.error):
        raise ValueError(
            message("{form!r} is not a date format such as %Y%m%d", form=form)
        ) from None
    return form


def check_comments_address(pattern: str) -> str:
    return check_address(pattern, placeholders.COMMENT_MEANINGS)


def check_comments_body(pattern: str) -> str:
    return placeholders.check(pattern, placeholders.COMMENT_MEANINGS)


def check_regex(pattern: str) -> str:
    return check_next(REGEX + pattern).removeprefix(REGEX)
