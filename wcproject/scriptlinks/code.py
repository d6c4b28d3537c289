"""Tokenise a JavaScript handler, and separate its literal arguments from its shape."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

SLOT = "\0"
"""The token that stands for an argument."""

_TOKEN = re.compile(
    r"""\s+|//[^\n]*|/\*.*?(?:\*/|\Z)
    |( "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | `(?:[^`\\]|\\.)*`
     | [\w$]+ | [=!]==? | => | \+[+=] | && | \|\| | . )""",
    re.VERBOSE | re.DOTALL,
)
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,14}")
_INSERTION = re.compile(r"\$\{\s*([\w$]+)\s*\}")


def tokens_of(source: str) -> list[str]:
    """The tokens of `source`. A regular expression comes apart, and starts with "/"."""
    return [token for token in _TOKEN.findall(source.replace(SLOT, "?")) if token]


def spelt_out(tokens: Sequence[str]) -> Iterator[str]:
    """`tokens`, with each template that only inserts variables written as a sum."""
    for token in tokens:
        if token.startswith("`") and "${" not in _INSERTION.sub("", token):
            yield "''"
            for name in _INSERTION.findall(token):
                yield from ("+", name)
        else:
            yield token


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "'\""


def is_literal(token: str) -> bool:
    return is_string(token) or token.isdecimal()


@dataclass(frozen=True, slots=True)
class Call:
    """A handler with its literals taken out: `view('7', 2)` is `view(_, _)` with 7 and 2."""

    shape: tuple[str, ...]
    values: tuple[str, ...]
    kinds: str
    """For each value, "s" for a string or "n" for a number: they add up differently."""

    @classmethod
    def parse(cls, code: str) -> "Call":
        shape, values, kinds = [], [], ""
        for token in tokens_of(code):
            if is_string(token) and "\\" not in token:
                values.append(token[1:-1])
                kinds += "s"
            elif _WHOLE_NUMBER.fullmatch(token):
                values.append(token)
                kinds += "n"
            else:
                shape.append(token)
                continue
            shape.append(SLOT)
        return cls(tuple(shape), tuple(values), kinds)

    def written_with(self, values: Sequence[str]) -> str:
        """The code again, with these strings as its arguments."""
        given = iter(values)
        return " ".join(f"'{next(given)}'" if token == SLOT else token for token in self.shape)
