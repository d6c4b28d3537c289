"""The `wcproject` program: Scrapy's command line with this project's settings bound."""

import os
import sys

from wcproject.console import one_line_errors


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "wcproject.settings"
    with one_line_errors():
        from scrapy.cmdline import execute  # Slow enough for a Ctrl-C to land in it.

        execute(sys.argv)
