"""The `wcproject` program: Scrapy's command line with this project's settings bound."""

import os
import sys

from wcproject import __version__
from wcproject.console import one_line_errors


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "wcproject.settings"
    with one_line_errors():
        match sys.argv[1:]:
            case [] | ["-h" | "--help" | "help"]:
                print(_overview())
            case ["--version"]:
                print(f"wcproject {__version__}")
            case _:
                from scrapy.cmdline import execute  # Slow enough for a Ctrl-C to land in it.

                execute(sys.argv)


def _overview() -> str:
    """List this project's commands, without Scrapy's commands for programmers."""
    from importlib import import_module
    from pkgutil import iter_modules

    from wcproject import commands

    lines = ["usage: wcproject COMMAND [options]", ""]
    for module in iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}").Command()
        lines.append(f"  {module.name:10}{command.short_desc()}")
    lines += [
        "",
        "`wcproject COMMAND --help` explains one, and `wcproject demo` shows a whole job.",
        "Scrapy's other commands, such as `list` and `shell`, work too.",
    ]
    return "\n".join(lines)
