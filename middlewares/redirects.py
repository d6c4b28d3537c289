"""Follow redirects, unless they lead to a request that would change the site."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.http import Response

from wcproject.crawling.http import WITHHELD, channel_of
from wcproject.crawling.run import Run
from wcproject.pages.links import Link
from wcproject.policy.robots import robots_url
from wcproject.reasons import Reason
from wcproject.scriptlinks.safety import RequestFilter


class CarefulRedirectMiddleware(RedirectMiddleware):
    """Also keeps the Referer, as browsers do, and sends a channel's headers to their site only."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        Run.of(crawler)  # A plain spider keeps Scrapy's own middleware.
        return super().from_crawler(crawler)

    def process_response(  # type: ignore[override]  # Scrapy deprecates the third parameter.
        self, request: Request, response: Response
    ) -> Request | Response:
        onward = super().process_response(request, response)
        if isinstance(onward, Request):
            source = request.meta.get("link") or Link(onward.meta["redirect_urls"][0])
            target = Link(onward.url, onward.method, onward.body)
            if refusal := self._request_filter(request).redirect(source, target):
                # Not raised: a site may answer so when a session has expired, which can be mended.
                request.meta[WITHHELD] = Reason("redirect_withheld", cause=refusal.reason)
                return response
        return onward

    def _request_filter(self, request: Request) -> RequestFilter:
        """Return the filter of the request's channel, or of all channels if it has none."""
        options = Run.of(self.crawler).options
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
