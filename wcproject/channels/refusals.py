"""What to tell a user whose search was turned away."""

from wcproject.channels.schema import Channel
from wcproject.errors import FetchError
from wcproject.pagetypes.blocked import StatusError
from wcproject.policy.robots import DISALLOWED


def explain_refusal(channel: Channel, error: FetchError) -> str:
    """Why `channel` cannot be searched and what is open instead, or "" if `error` is no refusal."""
    if str(error).startswith(DISALLOWED):
        others = ", ".join(channel.alternatives)
        routes = (
            *([f"the channel{'s' * (',' in others)} {others}"] if others else []),
            "the site's sitemap or feed (wcproject channel new SITE --template sitemap)",
            "its official API, if it has one",
            "a list of addresses, such as a BigKinds export (wcproject crawl urls -a file=FILE)",
        )
        return f"robots.txt refused the search. Open routes: {'; '.join(routes)}"
    if isinstance(error, StatusError) and error.status in (401, 403):
        keys = " and ".join(channel.variables)
        cure = (
            f"check the key in {keys}" if keys else "it may need a Referer in 'headers', or a key"
        )
        return f"the search answered {error}; {cure}"
    return ""
