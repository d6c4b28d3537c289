"""The downloader and spider middlewares of a job. Each is off for a plain Scrapy spider."""
