"""Crawl one site: read each of its lists to the end, or to the end of the period."""
