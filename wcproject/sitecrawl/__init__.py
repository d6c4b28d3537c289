"""Crawl one site: choose its links, and read each list to its end or to that of the period."""
