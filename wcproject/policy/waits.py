"""Read how long a site asks the crawler to wait, from the headers of its answer."""

import datetime as dt
import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

_RATE_LIMIT_PREFIXES = ("x-rate-limit-", "x-ratelimit-", "ratelimit-")
_NUMBER = re.compile(r"[0-9]{1,13}(\.[0-9]+)?")
_LEAST_UNIX_TIME = 10**9
_MARGIN = 1.0
"""A reset is stated in whole seconds, which may have been rounded down."""


def asked_wait(status: int, headers: Mapping[str, str], now: dt.datetime) -> float | None:
    """The seconds that a 429 or 503 asks for, if it does. `headers` has names in lower case."""
    now = _moment(headers.get("date", "")) or now  # The site's times are by the site's clock.
    asked = _seconds_until(headers.get("retry-after", ""), now)  # RFC 9110, section 10.2.3
    if asked is not None:
        return asked
    for prefix in _RATE_LIMIT_PREFIXES:
        # Some APIs send these with every answer. They only count once nothing remains.
        remaining = headers.get(f"{prefix}remaining", "0" if status == 429 else "")
        reset = _seconds_until(headers.get(f"{prefix}reset", ""), now)
        if reset and re.fullmatch(r"\s*0(\.0*)?\s*", remaining):
            return reset + _MARGIN
    return None


def _seconds_until(value: str, now: dt.datetime) -> float | None:
    """`value` is a count of seconds, a Unix time in seconds or milliseconds, or a date."""
    if not _NUMBER.fullmatch(value := value.strip()):
        moment = _moment(value)
        return None if moment is None else max((moment - now).total_seconds(), 0.0)
    if (number := float(value)) < _LEAST_UNIX_TIME:
        return number
    unix_time = number if number < 1000 * _LEAST_UNIX_TIME else number / 1000
    return max(unix_time - now.timestamp(), 0.0)


def _moment(value: str) -> dt.datetime | None:
    for parse in (parsedate_to_datetime, dt.datetime.fromisoformat):
        with suppress(ValueError, OverflowError):
            moment = parse(value)
            return moment.replace(tzinfo=moment.tzinfo or dt.UTC)
    return None
