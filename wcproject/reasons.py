"""Reasons: codes with parameters, put into words only on display.

The words are in `locale/*.toml`. An entry has `en` and `ko`, and may have `plain` (English for the
web interface) and `advice.en` with `advice.ko`. Under a parameter's name and value it may have
other words for that value: `count.1.en` is a singular, and `status.404.ko` explains one status.

The code `text` holds a sentence: a user's own, or an error's template with its values. The table
`[text]` translates those, by the whole template.
"""

import json
import string
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from http import HTTPStatus
from importlib.resources import files
from typing import Any, TypeAlias

LANGUAGES = ("en", "ko")
_TEMPLATE = "$template"
_JSON = '{"code": '

Value: TypeAlias = "str | int | float | Reason"


@dataclass(frozen=True, slots=True, init=False)
class Reason:
    """Why something happened, as in `Reason("http_status", status=404)`. `str` gives English."""

    code: str
    items: tuple[tuple[str, Value], ...]

    def __init__(self, code: str = "", /, **params: object) -> None:
        """A parameter is a number, a reason, or an error that has one. Any other becomes text."""
        items = tuple((name, _value(params[name])) for name in sorted(params))
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "items", items)

    @classmethod
    def of(cls, cause: object) -> "Reason":
        """Return the reason itself, an error's reason, or a sentence under the code `text`."""
        value = _value("" if cause is None else cause)
        if isinstance(value, Reason):
            return value
        return message(str(value)) if value != "" else NO_REASON

    @property
    def params(self) -> dict[str, Any]:
        return dict(self.items)

    def __bool__(self) -> bool:
        return bool(self.code)

    def __str__(self) -> str:
        return self.words()

    def words(self, language: str = "en") -> str:
        """Return the sentence in `en`, `ko` or `plain`. An unknown code is shown as it is."""
        entry, params = self._entry(), self.params
        if self.code == "text":
            english = params.get(_TEMPLATE) or params.get("text", "")
            words: str = entry.get(english, {}).get(language, english)
            return _fill(words, params, language) if _TEMPLATE in params else words
        if "en" not in entry:
            return " ".join([self.code, *(f"{name}={value}" for name, value in self.items)])
        return _fill(entry.get(language, entry["en"]), params, language)

    def advice(self, language: str = "en") -> str:
        """Return what the user can do about it or about its cause, or ""."""
        if advice := self._entry().get("advice"):
            return _fill(advice.get(language, advice["en"]), self.params, language)
        cause = self.params.get("cause")
        return cause.advice(language) if isinstance(cause, Reason) else ""

    def _entry(self) -> Mapping[str, Any]:
        entry = catalogue().get(self.code, {})
        for name, value in self.items:
            if name in entry and self.code != "text":
                entry = entry | entry[name].get(str(value), {})
        return entry

    def involves(self, code: str) -> bool:
        """Tell whether this reason, or one among its parameters, has that code."""
        inner = (value for _, value in self.items if isinstance(value, Reason))
        return self.code == code or any(each.involves(code) for each in inner)

    def replace(self, old: str, new: str) -> "Reason":
        """Return a copy with `old` replaced in every parameter, as when a key is masked."""
        params = {
            name: value.replace(old, new) if isinstance(value, str | Reason) else value
            for name, value in self.items
        }
        return Reason(self.code, **params)

    def to_json(self) -> dict[str, Any]:
        params = {name: v.to_json() if isinstance(v, Reason) else v for name, v in self.items}
        return {"code": self.code, "params": params}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Reason":
        given = data.get("params", {}).items()
        params = {name: cls.from_json(v) if isinstance(v, dict) else v for name, v in given}
        return cls(data["code"], **params)

    def dumps(self) -> str:
        """Return the reason as text to store: `to_json`, or a plain sentence as it is."""
        return _dumps(self)

    @staticmethod
    @lru_cache(maxsize=1024)
    def loads(text: str) -> "Reason":
        return Reason.from_json(json.loads(text)) if text.startswith(_JSON) else Reason.of(text)


@lru_cache(maxsize=1024)
def _dumps(reason: Reason) -> str:
    sentence = str(reason.params.get("text", ""))
    if reason == Reason.of(sentence) and not sentence.startswith(_JSON):
        return sentence
    return json.dumps(reason.to_json(), ensure_ascii=False)


def message(template: str, /, **values: object) -> Reason:
    """Return a sentence as a reason. With `values`, it is a template for `str.format`."""
    return Reason("text", **values, **{_TEMPLATE if values else "text": template})


def note_heading(kind: str) -> Reason:
    """Return the heading of a kind of note. A user's own kind is its own heading."""
    code = f"note_{kind}"
    return Reason(code) if code in catalogue() else Reason.of(kind)


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    """Load every file of `locale/`, and return the entries by code."""
    entries: dict[str, dict[str, Any]] = {}
    for file in files("wcproject.locale").iterdir():
        if file.name.endswith(".toml"):
            for code, entry in tomllib.loads(file.read_text("utf-8")).items():
                entries.setdefault(code, {}).update(entry)
    return entries


def _value(given: object) -> Value:
    inner = given.args[0] if isinstance(given, Exception) and given.args else None
    if isinstance(inner, Reason | Exception):
        return _value(inner)
    return given if isinstance(given, Reason | int | float) else str(given)


class _Formatter(string.Formatter):
    """Adds the format `http`, which puts a status's phrase after its number."""

    def get_value(self, key: int | str, args: Any, kwargs: Mapping[str, Any]) -> Any:
        return kwargs.get(str(key), "?")

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "http":
            return next((f"{value} {s.phrase}" for s in HTTPStatus if s == value), str(value))
        return format(value, "" if isinstance(value, str) else format_spec)


def _fill(template: str, params: Mapping[str, Value], language: str) -> str:
    worded = {name: v.words(language) if isinstance(v, Reason) else v for name, v in params.items()}
    return _Formatter().vformat(template, (), worded)


NO_REASON = Reason()
