"""`runspider`: like `crawl`, for the spider in a Python file."""

import sys
from importlib import import_module
from pathlib import Path

from scrapy import Spider
from scrapy.settings import Settings
from scrapy.utils.spider import iter_spider_classes

from wcproject.commands import crawl
from wcproject.errors import InputError


class Command(crawl.Command):
    """Run the spider in a Python file: a JobSpider, or a plain Scrapy spider."""

    usage = "FILE.py [-a NAME=VALUE]... [-O FILE] [options]"

    def load_spider(self, settings: Settings, name: str) -> type[Spider]:
        path = Path(name)
        if path.suffix not in (".py", ".pyw") or not path.is_file():
            raise InputError(f"{name} is not a Python file")
        sys.path.insert(0, str(path.resolve().parent))
        if not (spiders := list(iter_spider_classes(import_module(path.stem)))):
            raise InputError(f"{name} has no spider with a name")
        return spiders[-1]
