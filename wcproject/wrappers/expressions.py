"""Run users' regular expressions with a time limit."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import TypeVar

import regex

from wcproject.errors import InputError, PageError

_SECONDS = 2.0
_MOST_REPEATS = 100_000
_COUNT = re.compile(r"([)\s])?\{\s*([0-9]{1,12})")
_T = TypeVar("_T")


class Expression:
    """Python's syntax, run by the `regex` package because `re` cannot be given a time limit."""

    def __init__(self, text: str, flags: str = "") -> None:
        self.text = text
        self._compiled = _compile(text, flags)

    def search(self, text: str, start: int = 0) -> "regex.Match[str] | None":
        return self._timed(lambda: self._compiled.search(text, start, timeout=_SECONDS))

    def ends(self, text: str) -> list[int]:
        """Where each match ends."""
        return self._timed(
            lambda: [m.end() for m in self._compiled.finditer(text, timeout=_SECONDS)]
        )

    def split(self, text: str) -> list[str]:
        """The pieces between the matches, without the groups."""
        pieces = self._timed(lambda: self._compiled.split(text, timeout=_SECONDS))
        return list(pieces[:: self._compiled.groups + 1])

    def _timed(self, run: Callable[[], _T]) -> _T:
        try:
            return run()
        except (TimeoutError, MemoryError):
            raise PageError(
                "the regular expression {text!r} was stopped after {seconds:g} seconds",
                text=self.text,
                seconds=_SECONDS,
            ) from None


@lru_cache(maxsize=256)
def _compile(text: str, flags: str) -> "regex.Pattern[str]":
    if _repeats(text) > _MOST_REPEATS:
        raise InputError(
            "{text!r} repeats something over {most_repeats:,} times",
            text=text,
            most_repeats=_MOST_REPEATS,
        )
    try:
        return regex.compile(text, sum(regex.RegexFlag[flag] for flag in flags))
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        raise InputError(
            "{text!r} is not a regular expression: {error}", text=text, error=error
        ) from None


def _repeats(text: str) -> int:
    """Estimate the most copies that compiling makes, as `regex` unrolls every `{n}`."""
    counts = [(bool(found[1]), int(found[2]) or 1) for found in _COUNT.finditer(text)]
    return prod(n for of_group, n in counts if of_group) * max(
        (n for of_group, n in counts if not of_group), default=1
    )
