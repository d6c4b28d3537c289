"""Whether a channel's run could do its work."""

from collections.abc import Sequence

from wcproject.pagetypes.blocked import CHALLENGE, LOGIN, NOT_ASKED
from wcproject.store.values import Outcome, Role, Tally

_MISSED = (Outcome.FAILED, Outcome.REFUSED, Outcome.EMPTY)
_BLOCKED_SHARE = 0.2

INTERRUPTED = "stopped before the end; run the same command again to go on"


def verdict(tallies: Sequence[Tally], *, roams: bool = False) -> str:
    """Why the run failed, or "" if it ran. True zero hits and a few lost pages are no failure.

    A crawl that `roams` from host to host meets closed doors as a matter of course.
    """
    pages = [each for each in tallies if each.role == Role.PAGE]
    found = sum(each.count for each in pages)
    blocked = [
        each
        for each in tallies
        if each.reason in (CHALLENGE, LOGIN) or each.reason.startswith(NOT_ASKED)
    ]
    lost = sum(each.count for each in blocked)
    halted = any(each.role == Role.LIST or each.reason.startswith(NOT_ASKED) for each in blocked)
    if blocked and not roams and (halted or lost >= found * _BLOCKED_SHARE):
        return f"stopped because {blocked[0].reason.removeprefix(NOT_ASKED)}"
    missed = [each for each in (pages or tallies) if each.outcome in _MISSED]
    if missed and len(missed) == len(pages or tallies):
        return f"nothing could be collected: {max(missed, key=lambda each: each.count).reason}"
    return ""
