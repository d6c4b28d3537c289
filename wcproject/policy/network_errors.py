"""Network failures in plain words."""

from wcproject.errors import FetchError, RefusedError
from wcproject.policy import MAX_REDIRECTS

TOO_LARGE = "larger than the size limit (DOWNLOAD_MAXSIZE)"
TOO_MANY_REDIRECTS = f"more than {MAX_REDIRECTS} redirects"
HARMFUL_REDIRECT = "its redirect was withheld: "

# Twisted, OpenSSL and the standard library wrap one another's errors, so their words are matched.
_CAUSES = (
    (("max size", "maxsize", "max_size", "maximum size"), TOO_LARGE, RefusedError, False),
    (("max redirections",), TOO_MANY_REDIRECTS, RefusedError, False),
    (
        ("certificate", "verificationerror"),
        "the site's certificate is not valid (the option tls=unverified accepts it)",
        FetchError,
        False,
    ),
    (
        ("ssl routines", "[ssl"),
        "the secure connection failed (for an old server, try the option tls=old)",
        FetchError,
        True,
    ),
    (("timeout", "timed out"), "the site did not answer in time", FetchError, True),
    (("refused",), "the site refused the connection", FetchError, True),
    (("cannotresolve", "gaierror"), "the host name was not found", FetchError, True),
    (("dataloss", "incompleteread"), "the answer was cut short", FetchError, True),
    (("gzip", "zlib", "decompress", "brotli"), "the answer was damaged", FetchError, True),
    (("connection", "disconnected", "unreachable"), "the connection was lost", FetchError, True),
)


def as_fetch_error(error: BaseException) -> FetchError:
    """Name the cause of a failed download without repeating its address, which may hold a key."""
    if isinstance(error, FetchError):
        return error
    words = [word for word in f"{error!r} {error.__cause__!r}".lower().split() if "://" not in word]
    text = " ".join(words)
    for marks, reason, kind, passing in _CAUSES:
        if any(mark in text for mark in marks):
            return kind(reason, passing=passing)
    return FetchError(f"the download failed ({type(error).__name__})", passing=True)
