"""Explain a search that a site refused, and name the routes that are open instead."""

from wcproject.channels.schema import Channel
from wcproject.errors import FetchError
from wcproject.reasons import NO_REASON, Reason


def explain_refusal(channel: Channel, error: FetchError) -> Reason:
    """Return why `channel` cannot be searched, or no reason if `error` is not a refusal."""
    cause, others = error.reason, channel.alternatives
    if cause.code == "robots_disallowed" and channel.variables and not channel.api:
        return Reason("search_disallowed_despite_key")
    if cause.code == "robots_disallowed" and others:
        names = ", ".join(others)
        return Reason("search_disallowed_use_channels", channels=names, count=len(others))
    if cause.code == "robots_disallowed":
        return Reason("search_disallowed")
    if cause.code == "http_status" and cause.params["status"] in (401, 403):
        if keys := " and ".join(channel.variables):
            return Reason("search_key_rejected", cause=cause, variables=keys)
        return Reason("search_forbidden", cause=cause)
    return NO_REASON
