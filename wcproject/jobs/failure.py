"""Decide whether a channel's run failed."""

from collections.abc import Sequence

from wcproject.reasons import NO_REASON, Reason
from wcproject.store.values import Outcome, Role, Tally

_MISSED = (Outcome.FAILED, Outcome.REFUSED, Outcome.EMPTY)
_BLOCKED = ("bot_challenge", "login_required", "site_halted")
_BLOCKED_SHARE = 0.2
_LOGIN_SHARE = 0.5
"""Many a site keeps some of its posts for members, and gives the crawler the rest."""


def run_failure(tallies: Sequence[Tally], *, roams: bool = False) -> Reason:
    """Return why the run failed, if it did. True zero hits and a few lost pages are no failure.

    With `roams` (focused crawls), being blocked by some sites is not a failure.
    """
    pages = [each for each in tallies if each.role == Role.PAGE]
    found = sum(each.count for each in pages)
    blocked = [each for each in tallies if each.reason.code in _BLOCKED]
    logins = sum(each.count for each in blocked if each.reason.code == "login_required")
    lost = sum(each.count for each in blocked) - logins
    halted = any(each.role == Role.LIST or each.reason.code == "site_halted" for each in blocked)
    if blocked and not roams and (halted or lost >= found * _BLOCKED_SHARE):
        commonest = blocked[0].reason
        return Reason("blocked", cause=commonest.params.get("cause", commonest))
    if logins and not roams and logins >= found * _LOGIN_SHARE:
        return Reason("mostly_closed", cause=Reason("login_required"))
    missed = [each for each in (pages or tallies) if each.outcome in _MISSED]
    if missed and len(missed) == len(pages or tallies):
        return Reason("nothing_collected", cause=max(missed, key=lambda each: each.count).reason)
    return NO_REASON
