"""Explain a search that a site refused, and name the routes that are open instead."""

import re
from collections.abc import Callable

from lxml import etree

from wcproject.channels.api_errors import error_words, shortened
from wcproject.channels.parsing import parse_data
from wcproject.channels.schema import Channel
from wcproject.errors import FetchError
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import NO_REASON, Reason

_ABOUT_PAGING = re.compile(
    r"pag(e|ing|ination)|offset|start|window|range|result|not.?found|no.?(data|more)"
    r"|페이지|시작|범위|결과|없",
    re.IGNORECASE,
)


def add_api_message(error: FetchError, conceal: Callable[[str], str]) -> None:
    """Add to an error status what its answer says, if that is data or plain text."""
    if not (isinstance(error, StatusError) and (page := error.page) and page.is_text):
        return
    data = parse_data(page)
    if isinstance(data, etree._Element):
        words = " ".join(map(str, data.itertext()))
    elif data is None:
        is_plain = page.content_type.startswith("text/plain") and "<" not in page.text
        words = page.text if is_plain else ""
    else:
        words = error_words(data)
    # Keys are concealed first, as a key that was cut in two would not be recognised.
    if words := shortened(conceal(words)):
        status = Reason("http_status", status=error.status)
        error.reason = Reason("api_message", cause=status, words=words)
        error.args = (error.reason,)


def speaks_of_paging(error: FetchError) -> bool:
    """Whether an API has explained its error status by paging too far."""
    cause = error.reason
    return cause.code == "api_message" and bool(_ABOUT_PAGING.search(cause.params["words"]))


def names_another_cause(error: FetchError) -> bool:
    """Whether an API has explained its error status, and by something other than paging too far."""
    return error.reason.code == "api_message" and not speaks_of_paging(error)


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
    if isinstance(error, StatusError) and error.status in (401, 403):
        if keys := " and ".join(channel.variables):
            return Reason("search_key_rejected", cause=cause, variables=keys)
        return Reason("search_forbidden", cause=cause)
    if cause.code == "api_message" and (channel.api or channel.variables):
        return Reason("search_api_refused", cause=cause)
    return NO_REASON
