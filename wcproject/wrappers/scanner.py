"""A scanner for queries, conditions, selections and mappings, whose errors give the position."""

import re
from typing import NoReturn

from wcproject.errors import InputError
from wcproject.reasons import Reason, message

_SPACE = re.compile(r"\s*")


class Scanner:
    """Reads a text token by token, skipping white space."""

    def __init__(self, language: str, text: str) -> None:
        self._language, self._text = language, text
        self.offset = 0
        self.take("")

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern, re.I).match(self._text, self.offset)
        if found and (space := _SPACE.match(self._text, found.end())):
            self.offset = space.end()
        return found

    def expect(self, pattern: str, what: str) -> re.Match[str]:
        return self.take(pattern) or self.fail(message("expected {what}", what=message(what)))

    def quoted(self) -> str | None:
        """A text in quotes, which may be the curly ones of a word processor."""
        offset = self.offset
        if found := self.take(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|“([^”]*)”"""):
            return re.sub(r"""\\(["'])""", r"\1", found[found.lastindex or 0])
        if self.take("[\"'“]"):
            self.fail("this quote is never closed", offset)
        return None

    def fail(self, cause: Reason | str, offset: int | None = None) -> NoReturn:
        at = self.offset if offset is None else offset
        text = self._text
        line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
        place = message("column {column}", column=column)
        if "\n" in text:
            place = message("line {line}, column {column}", line=line, column=column)
        rest = text[at:].partition("\n")[0][:24]
        raise InputError(
            "{language}, {place}: {cause}, at {rest}",
            language=self._language,
            place=place,
            cause=Reason.of(cause),
            rest=repr(rest) if rest else message("the end"),
        )
