"""The `wcproject` program: Scrapy's command line with this project's settings bound."""

import gc
import os
import sys
from importlib.util import find_spec

from wcproject import __version__
from wcproject.console import one_line_errors

GC_THRESHOLD = 10_000
"""At Python 3.11's 700, the collector keeps walking modules, and what a page is about to free."""


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    os.environ["SCRAPY_SETTINGS_MODULE"] = "wcproject.settings"
    with one_line_errors():
        match sys.argv[1:]:
            case [] | ["-h" | "--help" | "help"]:
                print(_overview())
            case ["--version"]:
                print(f"wcproject {__version__}")
            case [name, *_]:
                _execute(name)


def _execute(name: str) -> None:
    from scrapy.cmdline import execute  # Slow enough for a Ctrl-C to land in it.
    from scrapy.utils.project import get_project_settings

    module = f"wcproject.commands.{name}"
    if not (name.isalpha() and find_spec(module)):
        execute(sys.argv)
        return
    settings = get_project_settings()
    settings["COMMANDS_MODULE"] = module  # Scrapy would import every command.
    execute(sys.argv, settings)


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
