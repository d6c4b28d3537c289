"""Recognise a notice that a site shows with status 200, in place of a post or a list.

Words alone decide nothing, as posts speak of errors and logins too. A page is a notice when it says
little else, and the more it looks like a post, the more is asked of the notice.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.lists.counts import says_none
from wcproject.pages.datelines import has_date
from wcproject.pages.dom import contains, lineage, text_of
from wcproject.pages.landmarks import descriptive_names
from wcproject.pages.metadata.titles import key_of, segments
from wcproject.pagetypes.alerts import alerts_of
from wcproject.pagetypes.own_text import Line, OwnText, size_of
from wcproject.pagetypes.wordings import first_kind, kinds_of, says, sentences

MOST_TEXT = 900
"""Bytes. A page with more text than this beside a notice is a document."""

_NOTICE_BOX = re.compile(
    r"(?<![a-z])(err(or)?|alert|warning|not.?found|denied|forbidden|restricted|locked|secret"
    r"|protected|private|members?.?only|no.?(auth|access|permission)|permission|login|maintenance"
    r"|deleted)(?![a-z])"
)
_ERROR_BOX = re.compile(r"(?<![a-z])(err(or)?|not.?found|denied|forbidden|maintenance)(?![a-z])")
_BODY = re.compile(r"(?<![a-z])(contents?|con|body|txt|text|entry)(?![a-z])")
_WAY_IN = re.compile(
    r"로그인|가입|구독|log.?[io]n|sign.?(in|up)|regist|join|subscri", re.IGNORECASE
)
_EDITING = re.compile(r"삭제|수정|delet|edit|modify|remove", re.IGNORECASE)
_ENDS_SENTENCE = re.compile(r"([.!?。:]|[다요죠함음임])\W*$")
_OF_ONE_POST = frozenset(
    ("secret_post", "post_deleted", "post_not_found", "too_few_points", "read_on", "paywall")
)
_OF_THE_SITE = frozenset(("site_busy", "site_error", "page_not_found"))
_LITTLE_TEXT = 200
_SENTENCE = 60
_FEW_LINKS = 4


@dataclass(frozen=True, slots=True)
class Notice:
    kind: str
    """A name from `wordings.toml`, or "" for a message in words that are not listed there."""
    text: str = ""


@dataclass(frozen=True, slots=True)
class _Said:
    line: Line
    sentence: str
    kinds: frozenset[str]


def alerted_notice(own: OwnText, *, is_list: bool) -> Notice | None:
    """Return the message that a page's script shows in place of the page."""
    for alert in alerts_of(own.page):
        if not alert.text or not (alert.is_certain or alert.leaves):
            continue
        kind = first_kind({kind for each in sentences(alert.text) for kind in kinds_of(each)})
        if is_list and kind != "page_not_found" and says_none(alert.text):
            continue
        if not (alert.is_certain and alert.leaves):
            if own.prose or own.lines or own.media or not (kind or alert.goes_back):
                continue
            if not alert.is_certain and own.page.tree.css_first("script[src], body div"):
                continue  # Its scripts may yet fill it.
        if kind or alert.goes_back or not (is_list or says("moving", alert.text)):
            return Notice(kind, alert.text)
    return None


def shown_notice(own: OwnText, *, is_list: bool, is_diverted: bool = False) -> Notice | None:
    """Return the notice that is all a page has to say.

    `is_diverted` says that the request was sent on to a page that lacks its number or its query.
    """
    if is_list and own.has_rows:
        return _beside_rows(own, is_diverted)
    if not is_list and own.is_empty_list:
        return None
    is_post = not is_list and own.is_post and not _is_headed_as_missing(own)
    if is_post and _is_plain_post(own):
        return None
    said, rest = _notices_and_rest(own, is_post=is_post)
    if is_list:
        said = [each for each in said if not each.kinds <= _OF_ONE_POST]
        is_empty_list = any(
            says_none(line.text) and not any("page_not_found" in each.kinds for each in said)
            for line in own.lines
        )
        if is_empty_list and not any(each.kinds & _OF_THE_SITE for each in said):
            return None
    if kind := _in_post(own, said, rest) if is_post else _in_page(own, said, rest, is_diverted):
        return Notice(kind)
    return None if is_post or is_list else _in_error_box(own)


def _beside_rows(own: OwnText, is_diverted: bool) -> Notice | None:
    """Return the notice of a list page whose rows have no dates, and are only a side box's."""
    kind = _sole_kind(own) if is_diverted else ""
    if not kind and _is_titled_as_login_box(own):
        kind = "login_required"
    return Notice(kind) if kind and not any(has_date(line.text) for line in own.lines) else None


def _sole_kind(own: OwnText) -> str:
    """Return the kind of notice, if that is all a page says outside its rows."""
    said, rest = _notices_and_rest(own, is_post=False)
    return "" if rest else first_kind({kind for each in said for kind in each.kinds})


def _is_titled_as_login_box(own: OwnText) -> bool:
    """Return whether the page bears the heading of a box with a notice and a password form."""
    if not own.passwords:
        return False
    beside = [line for line in own.lines if _beside_password(own, line.node)]
    title = [key_of(part) for part in segments(own.title)[:1]]
    return (
        any(line.is_heading and key_of(line.text) in title for line in beside)
        and any(kinds_of(each) for line in beside for each in sentences(line.text))
        and not any(map(own.is_in_row, beside))
    )


def _is_headed_as_missing(own: OwnText) -> bool:
    """Whether an undated page's heading is a notice. A wiki shows any asked-for name as a title."""
    heading = next((line.text for line in own.lines if line.is_heading), "")
    is_title = key_of(heading) in key_of(f"{own.title} {own.row_title}")
    is_missing = not {"page_not_found", "post_not_found"}.isdisjoint(kinds_of(heading))
    return is_missing and not is_title and not own.is_dated


def _in_error_box(own: OwnText) -> Notice | None:
    """Return a message in unknown words, if all the page's text is in a box named for errors."""
    lines = [line for line in own.lines if not line.is_control]
    text = " ".join(line.text for line in lines)
    if own.has_rows or not 0 < size_of(text) < MOST_TEXT / 2:
        return None
    boxes = (islice(lineage(line.node), 3) for line in lines)
    is_boxed = all(any(_ERROR_BOX.search(descriptive_names(e)) for e in each) for each in boxes)
    return Notice("", text) if is_boxed else None


def _notices_and_rest(own: OwnText, *, is_post: bool) -> tuple[list[_Said], list[Line]]:
    """Return the sentences that give a notice, and the lines that say something else."""
    read = list(_sentences(own, is_post=is_post))
    rest = [Line(each.line.node, each.sentence, "") for each in read if not each.kinds]
    return [each for each in read if each.kinds], rest


def _sentences(own: OwnText, *, is_post: bool) -> Iterator[_Said]:
    """Yield what the page says, without its rows, its labels and a post's headings."""
    title, row_title = key_of(own.title), key_of(own.row_title)
    for line in own.lines:
        if line.is_control or (own.is_in_row(line) and own.has_rows):
            continue
        key = key_of(line.text)
        if is_post and (key in title or (row_title and row_title in key)):
            continue
        if key.isdecimal() and not line.is_heading:
            continue  # 404 may be the number of a row.
        for sentence in sentences(line.text):
            is_statement = size_of(sentence) >= _SENTENCE or _ENDS_SENTENCE.search(sentence)
            kinds = kinds_of(sentence)
            if kinds or (is_statement and not (is_post and line.is_heading)):
                yield _Said(line, sentence, frozenset(kinds))


def _is_plain_post(own: OwnText) -> bool:
    """Return whether `_in_post` can find nothing, which a post's first sentences mostly tell.

    Beside a sentence of the post's own, only a password form or a whole body can be a notice.
    """
    said = _sentences(own, is_post=True)
    if own.passwords or all(each.kinds or says("courtesy", each.sentence) for each in said):
        return False
    bodies = (_body_around(line.node) for line in own.lines if not line.is_control)
    distinct = {body.mem_id: body for body in bodies if body}
    return not any(_is_whole_body(own, body) for body in distinct.values())


def _in_page(own: OwnText, said: list[_Said], rest: list[Line], is_diverted: bool) -> str:
    """Return the kind of notice on a page that has no post's title or date."""
    other = sum(size_of(line.text) for line in rest if not says("courtesy", line.text))
    is_another = own.shows_row_title is False or (is_diverted and not other)
    room = 2 * MOST_TEXT if is_another else MOST_TEXT
    if other > room or sum(size_of(line.text) for line in rest) > 2 * room:
        return ""
    if other > _LITTLE_TEXT:  # A login box in the frame keeps its own messages ready.
        said = [each for each in said if not _beside_password(own, each.line.node)]
    titled = {kind for part in segments(own.title) for kind in kinds_of(part)}
    is_prominent = bool(titled) or any(
        each.line.is_heading or (_in_notice_box(each.line.node) and not _in_login_box(own, each))
        for each in said
    )
    has_more = own.has_rows or other > _LITTLE_TEXT
    if not is_prominent and (other > MOST_TEXT or (has_more and not is_another)):
        said = []
    if other and not (is_prominent or is_another):
        said = [each for each in said if not _in_login_box(own, each)]
    kinds = {kind for each in said for kind in each.kinds}
    if outside := {k for each in said if not _in_login_box(own, each) for k in each.kinds}:
        kinds = outside  # The frame's login box says "please log in" beside any notice.
    if kinds or (titled and not has_more):
        return first_kind(kinds or titled)
    for form in own.passwords:
        if _is_whole_page(own, form) or _names_the_page(own, form):
            return "login_required" if _asks_for_name(form) else "secret_post"
    return ""


def _in_post(own: OwnText, said: list[_Said], rest: list[Line]) -> str:
    """Return the kind of notice that stands under a post's title and date, in place of its text."""
    rest = [line for line in rest if not any(contains(f, line.node) for f in own.passwords)]
    for form in own.passwords:
        is_lock = not _asks_for_name(form) and not _EDITING.search(form.html or "")
        labels = map(kinds_of, sentences(text_of(form)))
        is_secret = any("secret_post" in kinds for kinds in (*labels, *(e.kinds for e in said)))
        if is_lock and (is_secret or (not rest and _is_whole_body(own, form))):
            return "secret_post"
    headings = [own.row_title, own.title, *(line.text for line in own.lines if line.is_heading)]
    may_quote = any(says("about_notices", each) and not kinds_of(each) for each in headings)
    is_sole = all(says("courtesy", line.text) for line in rest)
    kinds: set[str] = set()
    for each in said:
        node = each.line.node
        is_marked = _in_notice_box(node) or offers_way_in(node)
        if says("this_post", each.sentence) and not each.kinds <= _OF_THE_SITE:
            holds = _is_whole_body(own, node) or (is_sole and is_marked and not own.media)
            holds = (holds and (is_marked or not may_quote)) or (not rest and not may_quote)
        else:
            is_marked = _in_notice_box(node) or (is_marked and not each.kinds <= _OF_THE_SITE)
            holds = is_marked and is_sole and not may_quote and _is_whole_body(own, node)
        if holds and not _in_login_box(own, each, whole=True):
            kinds |= each.kinds
    if not kinds and any(_stands_for_the_text(own, form, rest) for form in own.passwords):
        return "login_required"
    return first_kind(kinds)


def _stands_for_the_text(own: OwnText, form: LexborNode, rest: list[Line]) -> bool:
    """Return whether the post's body is one line, in whatever language, and a login form."""
    box = form.parent
    if box is None or own.media or not _asks_for_name(form) or _EDITING.search(form.html or ""):
        return False
    is_body = _BODY.search(descriptive_names(box)) or "colspan" in box.attrs
    inside = [e for e in own.lines if contains(box, e.node) and not contains(form, e.node)]
    if not is_body or len(inside) != 1 or size_of(inside[0].text) > _LITTLE_TEXT:
        return False
    return all(contains(box, line.node) for line in rest)


def offers_way_in(node: LexborNode) -> bool:
    """Return whether a link or button to log in or subscribe stands with this text."""
    boxes = (box for box in islice(lineage(node), 2) if size_of(text_of(box)) < MOST_TEXT)
    controls = (each for box in boxes for each in box.css("a, button, input[type=submit]"))
    return any(_WAY_IN.search(each.html or "") for each in controls)


def _in_notice_box(node: LexborNode) -> bool:
    return any(_NOTICE_BOX.search(descriptive_names(each)) for each in islice(lineage(node), 3))


def _in_login_box(own: OwnText, said: _Said, *, whole: bool = False) -> bool:
    """Return whether a call to log in is only the caption of a login form."""
    if said.kinds != {"login_required"} or (whole and _is_whole_body(own, said.line.node)):
        return False
    return _beside_password(own, said.line.node)


def _beside_password(own: OwnText, node: LexborNode) -> bool:
    return any(contains(box, form) for box in islice(lineage(node), 2) for form in own.passwords)


def _body_around(node: LexborNode) -> LexborNode | None:
    named = (each for each in islice(lineage(node), 4) if _BODY.search(descriptive_names(each)))
    return next(named, None)


def _is_whole_body(own: OwnText, node: LexborNode) -> bool:
    """Return whether the element for a post's text holds this notice or form and nothing else."""
    if (body := _body_around(node)) is None or body.css_first("img, video, iframe"):
        return False
    return all(
        kinds_of(sentence) or (says("courtesy", sentence) and not says("no_notice", sentence))
        for line in own.lines
        if not line.is_control and contains(body, line.node)
        if not any(contains(form, line.node) for form in own.passwords)
        for sentence in sentences(line.text)
    )


def _asks_for_name(form: LexborNode) -> bool:
    return form.css_first("input[type=text i], input[type=email i], input:not([type])") is not None


def _is_whole_page(own: OwnText, form: LexborNode) -> bool:
    """Return whether the form is what the page is for, and not a box in an unmarked frame."""
    beside = [line for line in own.lines if not contains(form, line.node)]
    if own.has_rows or any(not (line.is_control or line.is_heading) for line in beside):
        return False
    links = sum(not contains(form, link) for link in own.select("a[href]"))
    return own.shows_row_title is False or (links <= _FEW_LINKS and not own.media)


def _names_the_page(own: OwnText, form: LexborNode) -> bool:
    """Return whether the page is titled as the form's button is, in whatever language."""
    buttons = form.css("button, input[type=submit i]")
    labels = {key_of(each.text() or each.attrs.sget("value")) for each in buttons} - {""}
    headings = [line.text for line in own.lines if line.node.tag == "h1"]
    return any(
        key_of(each) in labels or (len(each) < 20 and _WAY_IN.search(each))
        for each in (*segments(own.title), *headings)
    )
