"""Following redirects, unless they lead to a request that would change the site."""

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from wcproject.crawling.fetcher import channel_of
from wcproject.crawling.run import Run
from wcproject.pages.links import Link
from wcproject.policy.network_errors import HARMFUL_REDIRECT
from wcproject.policy.robots import robots_url
from wcproject.scriptlinks.safety import RequestFilter


def withheld(response: Response) -> str:
    """Why this answer's redirect was not followed, if it was withheld."""
    return next((flag for flag in response.flags if flag.startswith(HARMFUL_REDIRECT)), "")


class CarefulRedirectMiddleware(RedirectMiddleware):
    """Also keeps the Referer, as browsers do, and sends a channel's headers to their site only."""

    def process_response(  # type: ignore[override]  # Scrapy deprecates the third parameter.
        self, request: Request, response: Response
    ) -> Request | Response:
        onward = super().process_response(request, response)
        if isinstance(onward, Request):
            source = request.meta.get("link") or Link(onward.meta["redirect_urls"][0])
            target = Link(onward.url, onward.method, onward.body)
            if verdict := self._judge(request).redirect(source, target):
                # Not raised: a site may answer so when a session has expired, which can be mended.
                return response.replace(flags=[HARMFUL_REDIRECT + verdict.reason])
        return onward

    def _judge(self, request: Request) -> RequestFilter:
        """By the lists of the request's channel, or of all channels if it has none."""
        try:
            options = Run.of(self.crawler).options
        except NotConfigured:  # Not a job: Scrapy's own `fetch`, `shell` or `runspider`.
            return RequestFilter()
        channel = channel_of(request)
        chosen = [options[channel]] if channel in options else options.values()
        return RequestFilter(
            [entry for each in chosen for entry in each.allow],
            [entry for each in chosen for entry in each.deny],
        )

    def handle_referer(self, request: Request, response: Response) -> None:
        link = request.meta.get("link")
        if link and robots_url(link.url) != robots_url(request.url):
            for name in link.headers:
                if name.lower() not in ("referer", "content-type"):
                    request.headers.pop(name, None)

    def _engine_started(self) -> None:
        """The base class warns here that Scrapy's Referer middleware is off."""
