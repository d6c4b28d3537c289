"""Whether a channel's run could do its work."""

from collections.abc import Sequence

from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Outcome, Role, Tally

_MISSED = (Outcome.FAILED, Outcome.REFUSED, Outcome.EMPTY)
_BLOCKED_SHARE = 0.2
CHALLENGE, LOGIN = str(Reason("bot_challenge")), str(Reason("login_required"))
NOT_ASKED = str(Reason("site_halted", cause=""))

INTERRUPTED = str(Reason("interrupted"))


def verdict(tallies: Sequence[Tally], *, roams: bool = False) -> str:
    return str(run_failure(tallies, roams=roams))


def run_failure(tallies: Sequence[Tally], *, roams: bool = False) -> Reason:
    """Return why the run failed, if it did. True zero hits and a few lost pages are no failure.

    With `roams` (focused crawls), being blocked by some sites is not a failure.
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
        return Reason("blocked", cause=blocked[0].reason.removeprefix(NOT_ASKED))
    missed = [each for each in (pages or tallies) if each.outcome in _MISSED]
    if missed and len(missed) == len(pages or tallies):
        return Reason("nothing_collected", cause=max(missed, key=lambda each: each.count).reason)
    return NO_REASON
