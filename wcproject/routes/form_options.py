"""Set a search form's options so that it searches as widely as it can, and find its date fields."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from wcproject.pages.links import label_of
from wcproject.scriptlinks.forms import type_of, value_of


def _any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_TITLE = _any_case(r"제\s*목|title|subject|标题|タイトル")
_TEXT = _any_case(r"내\s*용|본\s*문|content|body|text|message|内容|本文")
_ALL = _any_case(r"전\s*체|통합|모든|모두|\b(all|any\w*|everything|both)\b|全部|すべて")
_SPAN = _any_case(
    r"\d\s*(일|주|개월|달|년)(?!\w{3})|일주일|한\s*달|오늘|\b(today|(past|last)\b.*(day|week|month|year)s?"
    r"|\d+\s*(day|week|month|year)s?)\b"
)
_TYPED_SPAN = _any_case(r"직접|기간\s*(입력|지정|설정)|custom")
_NEWEST = _any_case(r"최신|최근\s*순|날짜\s*순|등록일\s*순|newest|latest|most recent|^(by )?date$")
_RELEVANCE = _any_case(r"정확|관련|relevan|best match")
_DATE = _any_case(r"date|day|dt\b|dt_|ymd|(bgn|end)de|period|^(from|to|since|until|after|before)$")
_LAST = _any_case(r"end|until|before|max|^to|to$|_to_|(^|_)e_?d(ate|ay|t)|2$")
_FORMATS = ("%Y-%m-%d", "%Y.%m.%d", "%Y%m%d", "%Y/%m/%d")
_LETTERS = {"yyyy": "%Y", "mm": "%m", "dd": "%d"}


@dataclass(frozen=True, slots=True)
class Option:
    value: str
    label: str


@dataclass
class FormOptions:
    """What to send in place of a form's defaults."""

    values: dict[str, str] = field(default_factory=dict)
    ticked: list[tuple[str, str]] = field(default_factory=list)
    with_dates: dict[str, str] = field(default_factory=dict)
    """Further values, for a search with typed dates."""
    offers_text: bool = False
    has_only_titles: bool = False
    apart: tuple[str, Sequence[str]] = ("", ())
    """A field and its values, where titles and texts can only be searched one after the other."""
    is_recent_only: bool = False
    """Whether a search without dates covers only a recent span."""


@dataclass(frozen=True, slots=True)
class DateFields:
    since: str
    until: str
    formats: Sequence[str]
    """The one that the form shows, or else the usual ones."""
    is_preset: bool


def caption_of(control: LexborNode, form: LexborNode) -> str:
    """Return the label of a control, or else the words that follow it."""
    own = control.attrs.get("id")
    named = (each for each in form.css("label[for]") if own and each.attrs.get("for") == own)
    if label := next(named, None):
        return label_of(label)
    if control.parent and control.parent.tag == "label":
        return label_of(control.parent)
    after = control.next
    if after and after.is_text_node and not after.text().strip():
        after = after.next
    is_words = after and (after.is_text_node or after.tag in ("label", "span"))
    return " ".join(after.text().split()) if after and is_words else ""


def _choices(form: LexborNode) -> Iterator[tuple[str, list[Option]]]:
    radios = defaultdict(list)
    for control in form.css("select[name]:not([disabled]), input[name]:not([disabled])"):
        name = control.attrs.sget("name")
        if control.tag == "select":
            labelled = ((each, label_of(each)) for each in control.css("option:not([disabled])"))
            yield name, [Option(o.attrs.get("value", text) or "", text) for o, text in labelled]
        elif type_of(control) == "radio":
            radios[name].append(Option(control.attrs.sget("value"), caption_of(control, form)))
    yield from radios.items()


def _first(options: Sequence[Option], *patterns: re.Pattern[str]) -> Option | None:
    return next((o for o in options if all(each.search(o.label) for each in patterns)), None)


def widest_options(form: LexborNode, kept: Sequence[str]) -> FormOptions:
    """Return the options of the widest search. The fields in `kept` stay as they are."""
    chosen = FormOptions()
    for name, options in _choices(form):
        every = _first(options, _ALL)
        if name in kept:
            continue
        if _first(options, _TITLE) and not _first(options, _NEWEST):
            _choose_fields(chosen, name, options)
        elif _first(options, _RELEVANCE) and (newest := _first(options, _NEWEST)):
            chosen.values[name] = newest.value
        elif every:
            chosen.values[name] = every.value
        if sum(bool(_SPAN.search(each.label)) for each in options) > 1:
            chosen.is_recent_only |= not every and all(each.value for each in options)
            if typed := _first(options, _TYPED_SPAN):
                chosen.with_dates[name] = typed.value
    for box in form.css("input[type=checkbox i][name]"):
        caption = caption_of(box, form)
        if re.fullmatch(f"({_TITLE.pattern}|{_TEXT.pattern})s?", caption, re.IGNORECASE):
            chosen.offers_text |= bool(_TEXT.search(caption))
            if value_of(box) is None:
                chosen.ticked.append((box.attrs.sget("name"), box.attrs.get("value") or "on"))
    return chosen


def _choose_fields(chosen: FormOptions, name: str, options: Sequence[Option]) -> None:
    title, text = _first(options, _TITLE), _first(options, _TEXT)
    if both := _first(options, _TITLE, _TEXT) or _first(options, _ALL):
        chosen.values[name] = both.value
    elif title and text:
        chosen.apart = name, (title.value, text.value)
    else:
        chosen.has_only_titles = True
    chosen.offers_text = text is not None


def is_date_field(control: LexborNode) -> bool:
    attrs, kind = control.attrs, type_of(control)
    if kind not in ("text", "hidden", "date"):
        return False
    value, name = attrs.sget("value"), attrs.sget("name")
    is_named = _DATE.search(name) or re.search("datepick|calendar", attrs.sget("class"), re.I)
    return kind == "date" or bool(is_named and (not value or _format_of(value)))


def date_fields(form: LexborNode) -> DateFields | None:
    """Return the fields for the first and the last day, if the form has just such a pair."""
    found = list(filter(is_date_field, form.css("input[name]:not([disabled])")))
    shown = [each for each in found if type_of(each) != "hidden"]
    pair = shown if len(shown) == 2 else found
    if len(pair) != 2:
        return None
    first, last = sorted(pair, key=lambda each: bool(_LAST.search(each.attrs.sget("name"))))
    hints = (each.attrs.sget(name) for each in pair for name in ("value", "placeholder", "title"))
    stated = (
        _FORMATS[0] if type_of(first) == "date" else next(filter(None, map(_format_of, hints)), "")
    )
    usual = ("%Y%m%d",) if first.attrs.get("maxlength") == "8" else _FORMATS[:3]
    return DateFields(
        first.attrs.sget("name"),
        last.attrs.sget("name"),
        (stated,) if stated else usual,
        is_preset=bool(first.attrs.get("value")),
    )


def _format_of(hint: str) -> str:
    """Return the format of a day such as 2021.03.05, or of a pattern such as YYYY-MM-DD."""
    if spelt := re.search(r"(yyyy|mm|dd)([-./]?(yyyy|mm|dd)){2}", hint.lower()):
        return re.sub("yyyy|mm|dd", lambda part: _LETTERS[part[0]], spelt[0])
    for form in _FORMATS:
        with suppress(ValueError):
            dt.datetime.strptime(hint.strip(), form)
            return form
    return ""
