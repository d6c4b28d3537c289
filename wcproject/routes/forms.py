"""Find a page's search forms, and write each as the keys of a channel.

A form counts only on signs that it searches, and never if anything shows that it signs in,
subscribes or writes.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from urllib.parse import quote, urlsplit

from selectolax.lexbor import LexborNode

from wcproject.channels.placeholders import in_address, literal
from wcproject.pages.fields import TOKEN, fields_of, is_page_number
from wcproject.pages.links import Link, label_of
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.routes.form_options import caption_of, date_fields, is_date_field, widest_options
from wcproject.routes.route import Kind, Route
from wcproject.scriptlinks.attempts import form_codec
from wcproject.scriptlinks.forms import BUTTONS, type_of, value_of

_SEARCH = re.compile(
    r"(?<!\bre)search|srch|(?<![a-z])sch|(?<![a-z])find|검색|찾기|搜索|検索|such(e|en)\b|recherch|busca",
    re.IGNORECASE,
)
_KEYWORD_NAME = re.compile(
    r"q|s|qt|kwd?|stx|sw|(\w*[_$])?(query|key_?words?|word|terms?)|\w*keyword\w*", re.IGNORECASE
)
_ACTS = re.compile(
    r"log.?(in|on)\b|sign.?(in|up|on)\b|subscri|newsletter|regist(er|ration)|\b(join|send|post|save|add"
    r"|write|reply|comment|contact|order|apply|alert|notify)\b|로그인|구독|뉴스레터|가입|등록|신청|저장|작성"
    r"|글쓰기|보내기|전송|알림|(아이디|비밀번호|ID|PW)\s*찾기",
    re.IGNORECASE,
)
_ACTING_PLACE = re.compile(r"log_?(in|on)|sign_?(in|up)|subscri|newsletter|passw", re.IGNORECASE)
_PERSONAL = re.compile(r"e-?mail|이메일|passw|phone|휴대|(user|member|mb|login)_?id", re.IGNORECASE)
_NOT_POSTS = re.compile(r"zip|postcode|우편번호|(주소|직원|매장|지점)\s*(검색|찾기)", re.IGNORECASE)
_NEVER = "input[type=password i], input[type=email i], input[type=file i], input[type=tel i]"
_STALE_TOKEN = "renewed"  # The session's own takes its place as the request is sent.


@dataclass(frozen=True)
class SearchForm:
    node: LexborNode
    page: Page
    field: str
    """The name of the keyword's field."""
    button: LexborNode | None
    action: str

    @property
    def method(self) -> str:
        return "POST" if self.node.attrs.sget("method").strip().lower() == "post" else "GET"

    @property
    def encoding(self) -> str:
        return form_codec(self.page, self.node.attrs.sget("accept-charset"))

    @property
    def has_only_titles(self) -> bool:
        return widest_options(self.node, ()).has_only_titles

    @property
    def as_it_stands(self) -> Link:
        """The request of the untouched form."""
        fields = "&".join(f"{self._escaped(n)}={self._escaped(v)}" for n, v in self._entries())
        if self.method == "POST":
            return Link(self.action, "POST", fields.encode())
        return Link(f"{self.action.partition('?')[0]}?{fields}")

    def sent_to_its_page(self) -> "SearchForm | None":
        """Return the form as a script may send it: lists often share one form with their posts."""
        by_script = self.button is None or "onclick" in self.button.attrs
        is_scripted = by_script or "onsubmit" in self.node.attrs
        own = without_session(self.page.url).partition("?")[0]
        is_other = own != self.action.partition("?")[0]
        return replace(self, action=own) if is_scripted and is_other else None

    def routes(self, list_fields: Mapping[str, str]) -> Iterator[Route]:
        """Yield the ways to send it, the cheapest first. `list_fields` say which list is meant."""
        options, dates = widest_options(self.node, list(list_fields)), date_fields(self.node)
        entries = [(n, options.values.get(n, v)) for n, v in self._entries()] + options.ticked
        added = options.values | dict.fromkeys(filter(None, [options.apart[0]]), "")
        entries += [each for each in added.items() if each[0] not in dict(entries)]
        patterns = [(self._escaped(name), self._pattern(name, value)) for name, value in entries]
        taken = {
            *dict(entries),
            *dict(fields_of(Link(self.action)) if self.method == "POST" else ()),
        }
        patterns += [
            (quote(name, "", "latin-1"), quote(value, "", "latin-1"))
            for name, value in list_fields.items()
            if name not in taken
        ]
        keys: dict[str, object] = {}
        marks = {self.field: "{keyword}"}
        if self.encoding != "utf-8":
            keys["query_encoding"] = "euc-kr" if self.encoding == "cp949" else self.encoding
        if self.method == "POST" or any(TOKEN.fullmatch(name) for name, _ in entries):
            keys["entry_url"] = literal(without_session(self.page.url))
        if options.apart[0]:
            marks[options.apart[0]], keys["variants"] = "{variant}", list(options.apart[1])
        if not options.offers_text:  # A site's search engine may put matches in titles first.
            keys["ranked"] = True
        periods: list[dict[str, str]] = []
        if dates:
            typed = {name: self._escaped(value) for name, value in options.with_dates.items()}
            periods += (
                typed | {dates.since: f"{{since:{form}}}", dates.until: f"{{until:{form}}}"}
                for form in dates.formats
            )
        if not (options.is_recent_only or (dates and dates.is_preset)):
            periods.append({})
        pages = [{n: "{page}"} for n, v in entries if is_page_number(n) and v in ("", "0", "1")]
        for period in periods:
            for paging in (*pages[:1], {}):
                request = self._request(patterns, marks | period | paging)
                address = self.action.partition("?")[0]
                yield Route(Kind.FORM, address, request | keys, offers_text=options.offers_text)

    def _request(
        self, patterns: list[tuple[str, str]], marks: Mapping[str, str]
    ) -> dict[str, object]:
        marked = {self._escaped(name): mark for name, mark in marks.items()}
        fields = "&".join(f"{name}={marked.get(name, value)}" for name, value in patterns)
        if self.method == "POST":
            return {"search_url": literal(self.action), "search_body": fields}
        return {"search_url": f"{literal(self.action.partition('?')[0])}?{fields}"}

    def _entries(self) -> list[tuple[str, str]]:
        entries = []
        for control in self.node.css("input[name], select[name], button[name]"):
            kind = type_of(control)
            is_pressed = self.button and control.mem_id == self.button.mem_id
            if kind in BUTTONS and not (is_pressed and kind == "submit"):
                continue
            if (name := control.attrs.sget("name")) and (value := value_of(control)) is not None:
                entries.append((name, value))
        return entries

    def _pattern(self, name: str, value: str) -> str:
        return _STALE_TOKEN if value and TOKEN.fullmatch(name) else self._escaped(value)

    def _escaped(self, text: str) -> str:
        return in_address(self.encoding)(text)


def search_forms(page: Page) -> list[SearchForm]:
    """Return the page's search forms in document order, wherever they lead."""
    return list(filter(None, (_search_form(form, page) for form in page.tree.css("form"))))


def _search_form(form: LexborNode, page: Page) -> SearchForm | None:
    if form.css_first(_NEVER) or any(_is_shown(each) for each in form.css("textarea")):
        return None
    boxes = [
        each
        for each in form.css("input[name]:not([disabled])")
        if type_of(each) in ("text", "search") and not is_date_field(each)
    ]
    if not boxes or any(_PERSONAL.search(each.attrs.sget("name")) for each in boxes):
        return None
    box = max(boxes, key=lambda each: _signs(each, form))
    button = _button_after(box, form)
    written = (button and button.attrs.get("formaction")) or form.attrs.sget("action").strip()
    is_own = written.lower().startswith(("#", "javascript:"))
    if not (action := page.url if is_own or not written else page.resolve(written)):
        return None
    pressed, described = _pressed(button), _described(box, form)
    around = " ".join(form.attrs.sget(name) for name in ("role", "id", "name", "class"))
    place = "" if is_own else urlsplit(written).path
    if _ACTS.search(pressed) or _ACTING_PLACE.search(f"{around} {place}"):
        return None
    if _PERSONAL.search(described) or _NOT_POSTS.search(f"{described} {pressed}"):
        return None
    found = SearchForm(form, page, box.attrs.sget("name"), button, without_session(action))
    signs = _signs(box, form) + bool(_SEARCH.search(f"{around} {place}"))
    signs += bool(button and _SEARCH.search(f"{pressed} {button.html}"))
    return found if signs > (found.method == "POST") else None


def _is_shown(control: LexborNode) -> bool:
    return not re.search(r"display\s*:\s*none", control.attrs.sget("style"))


def _described(box: LexborNode, form: LexborNode) -> str:
    named = ("type", "name", "id", "class", "placeholder", "title", "aria-label")
    return " ".join([*map(box.attrs.sget, named), caption_of(box, form)])


def _signs(box: LexborNode, form: LexborNode) -> int:
    """Count the signs that a text box takes a search's keyword."""
    is_named = _KEYWORD_NAME.fullmatch(box.attrs.sget("name"))
    return bool(is_named) + bool(_SEARCH.search(_described(box, form)))


def _pressed(button: LexborNode | None) -> str:
    return label_of(button) if button else ""


def _button_after(box: LexborNode, form: LexborNode) -> LexborNode | None:
    """Return the button that sends the search. A board's one form may have others, as to write."""
    controls = form.css("input, button")
    at = next(n for n, each in enumerate(controls) if each.mem_id == box.mem_id)
    buttons = [
        each
        for each in (*controls[at:], *controls[:at])
        if type_of(each) in ("submit", "image", "button")
    ]
    submitting = [each for each in buttons if type_of(each) != "button"] or buttons
    searching = (each for each in submitting if _SEARCH.search(_pressed(each)))
    return next(searching, submitting[0] if submitting else None)
