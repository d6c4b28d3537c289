"""The base class and shared arguments of the subcommands."""

import argparse
import gc
import os
import sys
from abc import abstractmethod
from pathlib import Path
from typing import Any

from scrapy.commands import ScrapyCommand
from scrapy.settings import Settings

from wcproject.cli import GC_THRESHOLD
from wcproject.console import one_line_errors
from wcproject.errors import InputError
from wcproject.workspace import Workspace


def add_repeated(
    parser: argparse.ArgumentParser, flags: str, metavar: str, meaning: str, **more: Any
) -> None:
    """Declare an option that gathers its values in a list. Spaces part its `flags`."""
    more |= {"action": "append", "default": [], "metavar": metavar, "help": meaning}
    parser.add_argument(*flags.split(), **more)


def add_names(parser: argparse.ArgumentParser, flag: str, metavar: str, meaning: str) -> None:
    """An option that takes names with commas between, and may be repeated."""

    def names(text: str) -> list[str]:
        return [name.strip() for name in text.split(",") if name.strip()]

    parser.add_argument(
        flag, action="extend", type=names, default=[], metavar=metavar, help=meaning
    )


def add_pairs(parser: argparse.ArgumentParser, meaning: str) -> None:
    """Declare `-a NAME=VALUE`, for `pairs(opts.arguments)` to read."""
    add_repeated(parser, "-a", "NAME=VALUE", meaning, dest="arguments")


def add_spider_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spider", metavar="SPIDER", help="a channel's code, or a spider")
    add_pairs(parser, "an argument, such as keywords=A,B, since=2021-03-01 or until=2021-03-31")


def add_output(
    parser: argparse.ArgumentParser,
    metavar: str = "FILE",
    meaning: str = ".csv, .xml, .jsonl or .xlsx",
    **more: Any,
) -> None:
    parser.add_argument("-O", "-o", "--output", type=Path, metavar=metavar, help=meaning, **more)


def pairs(given: list[str]) -> dict[str, str]:
    """The values of a repeated NAME=VALUE option."""
    values = {}
    for pair in given:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"-a {pair}: write -a NAME=VALUE")
        if name in values:
            raise InputError(f"{name} is given twice; put its values in one, with commas")
        values[name] = value
    return values


def _check_encoding(arguments: list[str]) -> None:
    """Reject arguments that are not valid text, as from a CP949 terminal, except file names."""
    for argument in arguments:
        is_text = not any("\udc80" <= character <= "\udcff" for character in argument)
        if not (is_text or os.path.lexists(argument)):
            raise InputError(
                f"{argument} is not {sys.getfilesystemencoding()} text; "
                "set the terminal and the locale to UTF-8"
            )


class WcCommand(ScrapyCommand):
    """A command whose docstring is its help, and whose errors are single lines."""

    requires_project = True
    requires_crawler_process = False
    usage = "[options]"
    trailing = ""
    """The list argument that also takes the values that argparse leaves after an option."""
    settings: Settings

    def syntax(self) -> str:
        return self.usage

    def short_desc(self) -> str:
        return self.long_desc().partition("\n")[0].rstrip(".")

    def long_desc(self) -> str:
        return self.__doc__ or ""

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.prog = "wcproject"
        # Scrapy's formatter takes any wrapped line that ends in a colon for a heading.
        parser.formatter_class = argparse.HelpFormatter
        parser.usage = (parser.usage or "").replace("scrapy", "wcproject", 1)
        self.add_arguments(parser)
        super().add_options(parser)

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        """Declare the command's own arguments."""

    @property
    def workspace(self) -> Workspace:
        return Workspace.from_settings(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        gc.set_threshold(GC_THRESHOLD)  # Under `scrapy X` too.
        if hasattr(opts, self.trailing):
            values = [each for each in args if not each.startswith("-")]
            setattr(opts, self.trailing, [*getattr(opts, self.trailing), *values])
            args = [each for each in args if each not in values]
        with one_line_errors():
            if args:
                raise InputError(f"unexpected argument {args[0]!r}; see --help")
            _check_encoding(sys.argv[1:])
            self.execute(opts)

    @abstractmethod
    def execute(self, opts: argparse.Namespace) -> None:
        """Do the work, raising WcError to fail."""
