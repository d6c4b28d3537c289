"""Turn the exceptions of a failed download into reasons."""

import errno
import re

from wcproject.errors import FetchError, RefusedError
from wcproject.policy import MAX_REDIRECTS
from wcproject.reasons import Reason

TOO_MANY_REDIRECTS = Reason("too_many_redirects", count=MAX_REDIRECTS)
_NO_NETWORK = Reason("network_unreachable")
_NO_NETWORK_NUMBERS = (errno.ENETDOWN, errno.ENETUNREACH, errno.EADDRNOTAVAIL, 10050, 10051, 10065)
"""The last three are Windows', which words its errors in the user's language."""

# Twisted, OpenSSL and the standard library wrap one another's errors, so their words are matched.
_CAUSES = (
    # Scrapy cancels an answer of unstated length at the size limit, without a message.
    ("max size|maxsize|max_size|maximum size|downloadcancellederror", Reason("too_large")),
    ("max redirections", TOO_MANY_REDIRECTS),
    ("certificate|verificationerror", Reason("bad_certificate")),
    (r"ssl routines|\[ssl", Reason("tls_failed")),
    ("timeout|timed out", Reason("timeout")),
    ("refused", Reason("connection_refused")),
    ("cannotresolve|gaierror", Reason("host_not_found")),
    ("network is unreachable|network is down", _NO_NETWORK),
    ("dataloss|incompleteread", Reason("answer_cut_short")),
    ("gzip|zlib|decompress|brotli", Reason("answer_damaged")),
    ("connection|disconnected|unreachable|no route", Reason("connection_lost")),
)
_OUR_LIMITS = ("too_large", "too_many_redirects")


def as_fetch_error(error: BaseException) -> FetchError:
    """Name the cause of a failed download without repeating its address, which may hold a key."""
    if isinstance(error, FetchError):
        return error
    inner = getattr(error, "reason", error)  # As urllib wraps it.
    if getattr(inner, "osError", getattr(inner, "errno", None)) in _NO_NETWORK_NUMBERS:
        return FetchError(_NO_NETWORK, passing=True)
    words = [word for word in f"{error!r} {error.__cause__!r}".lower().split() if "://" not in word]
    text = " ".join(words)
    if reason := next((reason for marks, reason in _CAUSES if re.search(marks, text)), None):
        if reason.code in _OUR_LIMITS:
            return RefusedError(reason)
        return FetchError(reason, passing=reason.code != "bad_certificate")
    return FetchError(Reason("download_failed", error=type(error).__name__), passing=True)
