"""The errors that are shown to the user as one line, without a traceback."""

import errno
import sys

from wcproject.reasons import Reason, message


class WcError(Exception):
    """The work could not be done. The message names the cause and, where there is one, the cure."""

    exit_status = 1

    def __init__(self, reason: "Reason | WcError | str" = "", /, **values: object) -> None:
        """Take a reason, a sentence, or a template with `values`, which is worded on display."""
        self.reason = message(str(reason), **values) if values else Reason.of(reason)
        super().__init__(self.reason)


class InputError(WcError):
    """A wrong argument or file."""

    exit_status = 2


class PageError(WcError):
    """One page cannot be used. A job counts it under its reason and goes on."""


class StoreError(WcError):
    """The database cannot be read or written. What it had committed is safe."""


class FetchError(WcError):
    """A request brought no usable page. The report counts it under its reason."""

    def __init__(self, reason: Reason | str, *, passing: bool = False) -> None:
        super().__init__(reason)
        self.passing = passing
        """Whether trying again a little later may help."""


class RefusedError(FetchError):
    """The crawler itself declined: robots.txt, a private address or a limit."""


class BlockedError(FetchError):
    """The site answered with a challenge, a login or a demand to stay away."""


def system_cause(error: OSError) -> Reason:
    """Return the system's own words, with Korean for the usual ones."""
    name = errno.errorcode.get(error.errno or 0, "")
    return Reason("system_error", name=name, words=error.strerror or error)


def missing_extra(feature: str, package: str) -> InputError:
    """Names this very Python, which for users of run.py is not the one on their path."""
    return InputError(
        '{feature} needs a package: {executable} -m pip install "{package}"',
        feature=feature,
        executable=sys.executable,
        package=package,
    )


def check_version(found: int, known: int, name: object) -> None:
    """Refuse a stored file or value, called `name`, whose format is later than the `known` one."""
    if found > known:
        raise InputError("{name} is from a newer wcproject; upgrade to use it", name=name)
