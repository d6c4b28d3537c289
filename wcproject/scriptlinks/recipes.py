"""Build a handler's request without the browser, once its behaviour is known.

A proven handler (see `proof`) is run once with a marker for each argument and each input of the
page. Where the markers land in its request is the recipe.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote, urlsplit

from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.scriptlinks import forms
from wcproject.scriptlinks.attempts import Sent
from wcproject.scriptlinks.code import Call
from wcproject.scriptlinks.proof import Proof
from wcproject.scriptlinks.sources import Sources

# The @ shows whether the handler passed the value through encodeURIComponent.
_MARKER = re.compile(r"wcq([ai])(\d+)q(@|%40)")
_PLAIN_IN_ADDRESS = re.compile(r"(?!\.+$)[\w.-]*")
_PLAIN_IN_FIELD = re.compile(r"[^\r\n]*")
_TEXT_INPUTS = ("hidden", "text", "search")
_STATEMENT_END = re.compile(r"[;\n]")
_TOUCHES_FORMS = re.compile(
    r"\.(value|action|method|checked|selected\w*|disabled)\s*=|\.(val|attr|prop)\(\s*[^\s)]"
    r"|setAttribute|<input"
)
_CACHE_BUSTER = re.compile(r"\?(\w+=)?\d{10,}$")
_ZERO = re.compile(r"[\s0]*")
_MOST_REFUSALS = 2


def _marker(kind: str, number: int) -> str:
    return f"wcq{kind}{number}q@"


class PageInputs:
    """What a handler's request can depend on, apart from its arguments."""

    def __init__(self, page: Page, sources: Sources) -> None:
        self.url = page.url
        self.inline = sources.inline
        self.values: list[str] = []
        self.inputs: list[tuple[str, str, str]] = []
        """The name, id and marker of each input."""
        self.elements: set[str] = set()
        fixed: list[object] = [page.base_url.partition("?")[0].rpartition("/")[0], page.encoding]
        for node in page.tree.css("form, input, select, textarea"):
            attrs = node.attrs
            name, id_ = attrs.get("name") or "", attrs.get("id") or ""
            self.elements.update((name, id_))
            if node.tag == "form":
                action = without_session(attrs.get("action") or "")
                fixed.append({**node.attributes, "action": action})
            elif forms.type_of(node) in _TEXT_INPUTS:
                self.inputs.append((name, id_, _marker("i", len(self.values))))
                self.values.append(attrs.get("value") or "")
                fixed.append((name, id_, "disabled" in attrs))
            elif name and (value := forms.value_of(node)) is not None:
                fixed.append((name, value))
        fixed += (_CACHE_BUSTER.sub("", without_session(file)) for file in sources.files)
        self._fixed = fixed
        self._statements = _STATEMENT_END.split(sources.inline)

    def context(self, proof: Proof) -> int:
        """Return a key that is equal on pages where the handler of `proof` does the same."""
        names = [re.escape(name.rpartition(".")[2]) for name in (*proof.constants, *proof.sources)]
        mentions = re.compile(rf"(?<![\w$])({'|'.join(names) or '$^'})(?![\w$])")
        statements = [
            each
            for each in self._statements
            if _TOUCHES_FORMS.search(each) or mentions.search(each)
        ]
        inline = self.inline.replace("\r\n", "\n")
        defined = [source in inline for source in proof.sources.values()]
        return hash(repr((self._fixed, statements, defined)))


def marked_code(handlers: Sequence[str]) -> list[str]:
    """The handlers, with a marker in the place of each argument."""
    parts, count = [], 0
    for call in map(Call.parse, handlers):
        parts.append(call.written_with([_marker("a", count + n) for n in range(len(call.values))]))
        count += len(call.values)
    return parts


def are_literal(constants: Mapping[str, str], scripts: str) -> bool:
    """Whether each global is spelt out in `scripts`, and so not worked out from the address."""
    return all(
        re.search(
            rf"""\b{re.escape(name.rpartition(".")[2])}\s*[=:]\s*(["']?){re.escape(value)}\1"""
            r"\s*([;,}]|$)",
            scripts,
            re.MULTILINE,
        )
        for name, value in constants.items()
    )


@dataclass(frozen=True, slots=True)
class Recipe:
    template: Sent
    proof: Proof
    context: int
    address: str
    """The start that a page's address must have, when the request is relative to it."""
    exact: bool

    @classmethod
    def learn(cls, template: Sent, proof: Proof, where: PageInputs) -> "Recipe":
        here, there = urlsplit(where.url), urlsplit(template.url)
        if template.fields is not None and template.method == "GET":
            template = replace(template, url=template.url.partition("?")[0])
        relative = here.path == there.path
        exact = relative and template.fields is not None and template.url == where.url
        exact = exact and template.method == "POST"
        address = where.url if exact else where.url.partition("?")[0] if relative else ""
        return cls(template, proof, where.context(proof), address, exact)

    def fits(self, where: PageInputs) -> bool:
        address = where.url if self.exact else where.url.partition("?")[0]
        return self.address in ("", address) and where.context(self.proof) == self.context

    def build(self, call: Call, where: PageInputs) -> Sent | None:
        """Return the request, or None if a browser might escape a value or treat it apart."""
        if self.proof.guarded and any(map(_ZERO.fullmatch, call.values)):
            return None

        def fill(text: str, plain: re.Pattern[str]) -> str:
            def value_for(marker: re.Match[str]) -> str:
                value = (call.values if marker[1] == "a" else where.values)[int(marker[2])]
                if marker[3] != "@":
                    return quote(value, safe="!'()*")
                if not plain.fullmatch(value):
                    raise ValueError(value)
                return value

            return _MARKER.sub(value_for, text)

        try:
            entries = self.template.fields and tuple(
                (fill(name, _PLAIN_IN_FIELD), fill(value, _PLAIN_IN_FIELD))
                for name, value in self.template.fields
            )
            url = fill(self.template.url, _PLAIN_IN_ADDRESS)
        except (ValueError, IndexError):
            return None
        return replace(self.template, url=url, fields=entries)


@dataclass(slots=True)
class RecipeCache:
    """The recipes for one shape of handler on one site."""

    recipes: tuple[Recipe, ...] = ()
    uses: int = 0
    refusals: int = 0
    """How many pages gave no recipe. After a few, none is looked for."""

    def find(self, where: PageInputs) -> Recipe | None:
        return next((recipe for recipe in self.recipes if recipe.fits(where)), None)

    def add(self, recipe: Recipe) -> None:
        self.recipes = (recipe, *self.recipes[:5])

    def check_is_due(self) -> bool:
        """Count a use. The browser checks the 1st, the 10th and every 100th."""
        self.uses += 1
        return self.uses in (1, 10) or self.uses % 100 == 0

    def discard(self) -> None:
        self.recipes, self.refusals = (), _MOST_REFUSALS

    @property
    def is_open(self) -> bool:
        return self.refusals < _MOST_REFUSALS
