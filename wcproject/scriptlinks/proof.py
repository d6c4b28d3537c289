"""Prove from its source that a handler only copies its arguments into a request.

Samples cannot show this: a function may treat one post in a thousand differently. So the handler
and every function that it calls must be made wholly of constructs that neither branch nor compute.
Whatever is not known here fails the proof, which only means that the browser does the work.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from wcproject.scriptlinks.code import SLOT, is_literal, spelt_out, tokens_of

_PUNCTUATION = {*"(){},;.=+:]", "+=", SLOT}
_KEYWORDS = {"return", "true", "false", "null", "undefined", "void"}
_DECLARING = {"var", "let", "const"}
_OBJECTS = {"document", "window", "self", "top", "parent", "event", "console"}
_FUNCTIONS = {"encodeURIComponent", "String", "open"}
_READABLE = {"document", "forms", "elements", "all", "value", "body", "style"}
_METHODS = {
    *("submit", "open", "val", "append", "appendTo", "appendChild", "removeChild", "remove"),
    *("preventDefault", "stopPropagation", "focus", "show", "hide", "fadeIn", "fadeOut", "log"),
}
_LOOKUPS = {
    *("$", "jQuery", "find", "getElementById", "getElementsByName", "querySelector"),
    "createElement",
}
_SETTERS = {"attr", "prop", "setAttribute", "css"}
_NEVER = {"cookie", "length", "name", "localStorage", "sessionStorage"}
_NAME = re.compile(r"[^\W\d][\w$]*|\$[\w$]*")
_HEADER = re.compile(r"(?:function )?(?:[\w$]+ )?\( ((?:[\w$]+ (?:, )?)*)\) (?:=> )?|([\w$]+) => ")
_EMPTY = r"(?:''|\"\"|null|undefined)"
_DEEPEST = 4


class _UnprovenError(Exception):
    pass


@dataclass
class Proof:
    sources: dict[str, str] = field(default_factory=dict)
    """The functions that the handler calls."""
    constants: dict[str, str] = field(default_factory=dict)
    """The global variables that they read."""
    guarded: bool = False
    """Whether it holds only for arguments that are neither empty nor zero."""


def prove(
    shape: Sequence[str], definitions: Mapping[str, Mapping[str, str]], elements: Collection[str]
) -> Proof | None:
    """Return a proof or None, given the page's globals and the names in its forms."""
    prover = _Prover(definitions, elements)
    try:
        prover.read(list(shape), set(), depth=0)
    except _UnprovenError:
        return None
    return prover.proof


class _Prover:
    def __init__(self, definitions: Mapping[str, Mapping[str, str]], elements: Collection[str]):
        self._definitions = definitions
        self._elements = elements
        self.proof = Proof()

    def read(self, tokens: list[str], variables: set[str], depth: int) -> None:
        tokens = ["", *spelt_out(tokens), "", "", "", ""]
        at = 1
        while token := tokens[at]:
            before, after = tokens[at - 1], tokens[at + 1 : at + 5]
            if token == "[":
                _require(is_literal(after[0]) and after[1] == "]")
            elif not _NAME.fullmatch(token):
                _require(token in _PUNCTUATION or is_literal(token))
            elif token == "location":
                _require(after[0] == "=" or _moves(after))
                at += 0 if after[0] == "=" else 2
            elif token in _LOOKUPS:
                _require(after[0] == "(" and _is_fixed(after[1:]))
            elif before == ".":
                self._member(token, after)
            elif before in _DECLARING or (after[0] == "=" and token not in self._definitions):
                variables.add(token)
            elif token in variables:
                _require(after[0] != "(")
            elif after[0] != ":" and token not in _KEYWORDS | _DECLARING | _OBJECTS | _FUNCTIONS:
                at = self._global(tokens, at, depth)
            at += 1

    def _member(self, name: str, after: list[str]) -> None:
        if after[0] == "=":
            _require(name == "name" or name not in _NEVER)
        elif name in _SETTERS:
            _require(after[0] == "(" and (after[1] == "{" or _is_fixed(after[1:], end=",")))
        elif after[0] == "(":
            _require(name in _METHODS)
        else:
            known = name in _READABLE or name in self._elements
            _require(known and (name not in _NEVER or after[:2] == [".", "value"]))

    def _global(self, tokens: list[str], at: int, depth: int) -> int:
        """Check the dotted name that starts at `at`, and return where it ends."""
        name, end = tokens[at], at
        while name not in self._definitions and tokens[end + 1] == ".":
            name, end = f"{name}.{tokens[end + 2]}", end + 2
        definition = self._definitions.get(name)
        if definition is None:
            _require(tokens[at] in self._elements and tokens[at + 1] != "(")
            return at
        if "value" in definition:
            self.proof.constants[name] = definition["value"]
        else:
            _require(tokens[end + 1] == "(" and depth < _DEEPEST)
            self.proof.sources[name] = definition["source"]
            self._function(definition["source"], depth + 1)
        return end

    def _function(self, source: str, depth: int) -> None:
        tokens = tokens_of(source)
        header = _HEADER.match(" ".join(tokens))
        if header is None:
            raise _UnprovenError
        parameters = set((header[1] or header[2] or "").replace(",", " ").split())
        body = tokens[len(header[0].split()) :]
        if depth == 1:
            body = self._without_guard(body, parameters)
        self.read(body, parameters, depth)

    def _without_guard(self, body: list[str], parameters: set[str]) -> list[str]:
        """Drop an opening `if (id == "") return;`, as the stock eGovFrame functions have."""
        name = f"(?:{'|'.join(map(re.escape, parameters))})"
        test = rf"(?:! {name}|{name} ===? {_EMPTY})"
        leave = r"return (?:false )?(?:; )?"
        guard = re.match(
            rf"\{{ if \( {test}(?: \|\| {test})* \) (?:\{{ {leave}\}} |{leave})", " ".join(body)
        )
        if guard is None or not parameters:
            return body
        self.proof.guarded = True
        return body[len(guard[0].split()) :]


def _moves(after: list[str]) -> bool:
    """Whether `location` is being set. Reading it would tie the request to one page."""
    return after[:3] in ([".", "href", "="], [".", "assign", "("], [".", "replace", "("])


def _is_fixed(arguments: list[str], end: str = ")") -> bool:
    return (is_literal(arguments[0]) and arguments[1] == end) or arguments[0] == "document"


def _require(condition: bool) -> None:
    if not condition:
        raise _UnprovenError
