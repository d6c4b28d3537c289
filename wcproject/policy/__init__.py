"""The crawl policy: user agent, limits, robots.txt and address guards."""

from wcproject import __version__

PRODUCT_TOKEN = "wcproject"
"""The name to address the crawler by in robots.txt."""
USER_AGENT = f"{PRODUCT_TOKEN}/{__version__} (research crawler)"

MAX_RESPONSE_BYTES = 32 * 1024 * 1024
"""Applies before and after decompression."""
MAX_REDIRECTS = 10
MAX_LINKS = 50_000
"""Links taken from one page: as many as a sitemap may hold."""
TIMEOUT = 60
"""Seconds for one whole answer."""
