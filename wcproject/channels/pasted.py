"""Find the keyword, the dates and the page number in a pasted search address."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote, unquote_to_bytes
from zoneinfo import ZoneInfo

from wcproject.channels.placeholders import format_moment, literal
from wcproject.errors import InputError
from wcproject.reasons import message

_ENCODINGS = {"utf-8": "utf-8", "cp949": "euc-kr", "gb18030": "gb18030", "cp932": "shift_jis"}
_KEYWORD_FIELD = re.compile(
    r"[?&](q|s|qt|query|keywords?|kwd?|stx|sc_word|word|term|search(_?(word|wrd|keyword|text|txt"
    r"|query|term|value))?|srsearch)=([^&]+)",
    re.IGNORECASE,
)
_PAGE_FIELD = re.compile(
    r"(?:[?&](?:(?:cur(?:rent)?|now)?_?page_?(?:no|num|number|index|idx)?|paged|pg|pn|cp|cpage|p)="
    r"|/page/)(\d{1,5})(?=$|[&/?])",
    re.IGNORECASE,
)
_OFFSET_FIELD = re.compile(
    r"[?&](?:(?:sr)?offset|start(?:_?(?:count|index|no|row))?|from|skip|rsnum)=(\d{1,5})(?=$|&)",
    re.IGNORECASE,
)
_SECRET_FIELD = re.compile(
    r"[?&]((?:api|service|auth|app|access)?[-_]?(?:key|token|secret))=([^&{]{12,})(?=$|&)", re.I
)
_API_ADDRESS = re.compile(r"[^?]*(?<![a-z])(open)?apis?(?![a-z])", re.IGNORECASE)
_ANY_DAY = r"(?:19|20)\d\d([-./]|%2F|)(\d\d|\d(?=\D))\1(\d\d?)"
_END_FIELD = re.compile(r"[?&](to|until|before|de|\w*(end|max)\w*|e_?d\w*|\w+to)=$", re.IGNORECASE)
_DAY_FORMATS = (
    *(mark.join(("%Y", "%m", "%d")) for mark in ("-", ".", "/", "")),
    *(mark.join(("%Y", "%-m", "%-d")) for mark in "-./"),
    *("%m/%d/%Y", "%d/%m/%Y", "%-m/%-d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%y%m%d", "%y.%m.%d"),
)
_MONTH_FORMATS = ("%Y-%m", "%Y.%m", "%Y%m", "%Y")
_CLOCK = r"(?=$|\D|\d{4}(?:\d\d)?(?!\d))"
_PLACEHOLDER_OR_ESCAPE = re.compile(r"\{[^{}]*\}|%[0-9A-Fa-f]{2}")


class Pasted:
    """An address that is turned into a pattern, piece by piece."""

    def __init__(self, url: str, code: str) -> None:
        self.url = literal(url)
        self.keys: dict[str, str | int] = {}
        self.remarks: list[str] = []
        self._code = code
        self._host_end = len("/".join(url.split("/")[:3]))

    def mark(
        self, keyword: str, since: dt.date | None, until: dt.date | None, fragment: str = ""
    ) -> None:
        self._mark_secrets()
        self._mark_keyword(unicodedata.normalize("NFC", keyword).strip(), fragment)
        self._mark_period(since, until)
        self._mark_paging()

    def _put(self, start: int, end: int, placeholder: str) -> None:
        self.url = self.url[:start] + placeholder + self.url[end:]

    def _find(self, pattern: str) -> list[re.Match[str]]:
        """Return the matches after the host that do not begin inside a placeholder or an escape."""
        closed = [m.span() for m in _PLACEHOLDER_OR_ESCAPE.finditer(self.url)]
        opened = {end for _, end in closed}
        found, compiled = [], re.compile(pattern, re.IGNORECASE)
        for start in range(self._host_end, len(self.url)):
            inside = any(low < start < high for low, high in closed)
            joined = self.url[start - 1].isdigit() and start not in opened
            if not (inside or joined) and (match := compiled.match(self.url, start)):
                found.append(match)
        return found

    def _mark_secrets(self) -> None:
        for field in reversed(list(_SECRET_FIELD.finditer(self.url))):
            if field[1].lower() == "key" and not _is_api_key(field[2], self.url):
                continue
            name = re.sub(r"\W", "_", f"{self._code}_{field[1]}".upper(), flags=re.ASCII)
            self._put(*field.span(2), f"{{env:{name}}}")
            self.remarks.append(f"The key was left out of the file. Put it in the variable {name}.")

    def _mark_keyword(self, keyword: str, fragment: str) -> None:
        if not keyword and (field := _KEYWORD_FIELD.search(self.url)):
            typed = unquote_to_bytes(field[0].partition("=")[2].replace("+", " "))
            spellings = (typed.decode(codec, "replace") for codec in _ENCODINGS)
            keyword = next((each for each in spellings if "\ufffd" not in each), "")
        if not keyword:
            self.remarks.append("The address has no keyword, so keywords are matched here.")
            return
        for codec, label in _ENCODINGS.items():
            spelt = "".join(_any_spelling(byte) for byte in keyword.encode(codec, "replace"))
            whole = self._find(rf"(?<==){spelt}(?=$|&)") or self._find(rf"(?<=/){spelt}(?=$|[/?.])")
            if found := whole or self._find(rf"(?<![a-z]){spelt}(?![a-z\d]*=)"):
                for match in reversed(found):
                    self._put(*match.span(), "{keyword}")
                self.keys["sample_keyword"] = keyword
                if codec != "utf-8":
                    self.keys["query_encoding"] = label
                self.remarks.append(f"The keyword {keyword!r} was found, in {label}.")
                return
        cause = "the search may be a POST; see the key 'search_body'"
        if keyword in unquote(fragment):
            cause = "what follows # never reaches the site; copy the request that the page makes"
        raise InputError(
            "the keyword {keyword!r} is not in the address: {cause}",
            keyword=keyword,
            cause=message(cause),
        )

    def _mark_period(self, since: dt.date | None, until: dt.date | None) -> None:
        if since is None and until is None and (days := sorted(self._days())):
            since, until = days[0], days[-1] if len(days) > 1 else None
        places = {
            "since": self._places(since, dt.time.min),
            "until": self._places(until, dt.time.max),
        }
        if since == until:  # One day typed twice: the field's name or its order tells which end.
            both = places["since"]
            named = [each for each in both if _END_FIELD.search(self.url[: each[0]])]
            ends = named if len(named) * 2 == len(both) else both[1::2]
            places = {"since": [each for each in both if each not in ends], "until": ends}
        marks: dict[tuple[int, int], str] = {}
        for name, day in (("since", since), ("until", until)):
            if day and not places[name] and any(places.values()):
                raise InputError(
                    "{name} ({day}) is not in the address; give it as it was typed",
                    name=name,
                    day=day,
                )
            marks |= {(start, end): f"{{{name}:{form}}}" for start, end, form in places[name]}
        for (start, end), placeholder in sorted(marks.items(), reverse=True):
            self._put(start, end, placeholder)
        self.remarks.append(
            f"The period ({since or ''} to {until or ''}) was found."
            if marks
            else "The address has no period, so each document's date is checked here."
        )

    def _days(self) -> Iterator[dt.date]:
        for match in self._find(_ANY_DAY + _CLOCK):
            try:
                yield dt.date(int(match[0][:4]), int(match[2]), int(match[3]))
            except ValueError:
                continue

    def _places(self, day: dt.date | None, edge: dt.time) -> list[tuple[int, int, str]]:
        """Return the start, end and date format of each place where the address has `day`."""
        if day is None:
            return []
        moment = dt.datetime.combine(day, edge, ZoneInfo("Asia/Seoul"))
        found: dict[int, tuple[int, int, str]] = {}
        for form in _DAY_FORMATS:
            spelt = re.escape(format_moment(moment, form)).replace("/", "(?:/|%2F)")
            for match in self._find(spelt + (_CLOCK if form == "%Y%m%d" else r"(?!\d)")):
                found.setdefault(match.start(), (*match.span(), form))
        if found:
            return list(found.values())
        for field in self._find(r"(?<==)(\d{10})(\d{3})?(?!\d)"):
            if dt.datetime.fromtimestamp(int(field[1]), moment.tzinfo).date() == day:
                return [(*field.span(1), "%s")]
        if parts := self._find(rf"(?<==)({day.year})&\w+=(0?{day.month})&\w+=(0?{day.day})(?!\d)"):
            match = parts[0 if edge == dt.time.min else -1]
            short = any(len(match[n]) == 1 for n in (2, 3))
            forms = ("%Y", "%-m", "%-d") if short else ("%Y", "%m", "%d")
            return [(*match.span(n), form) for n, form in enumerate(forms, 1)]
        for form in _MONTH_FORMATS:
            if rough := self._find(rf"(?<==){re.escape(format_moment(moment, form))}(?=$|&)"):
                return [(*rough[0 if edge == dt.time.min else -1].span(), form)]
        return []

    def _mark_paging(self) -> None:
        page, offset = _PAGE_FIELD.search(self.url), _OFFSET_FIELD.search(self.url)
        # On some sites `p` counts results, not pages: 1, 11, 21.
        counts = page and page[0][1:3] == "p=" and int(page[1]) > 10 and page[1].endswith("1")
        if page and not counts:
            self._put(*page.span(1), "{page}")
            if int(page[1]) == 0:
                self.keys["first_page"] = 0
            self.remarks.append("The page number was found.")
        elif offset := page or offset:
            self._put(*offset.span(1), "{offset}")
            if int(offset[1]) % 5 == 1:
                self.keys["first_page"] = 1
            self.remarks.append("The number of the first result was found.")
        else:
            self.remarks.append(
                "The address has no page number, so links to next pages are followed."
            )


def _is_api_key(value: str, url: str) -> bool:
    """Whether a field named just `key` holds a secret. It often holds a menu's id or a keyword."""
    value = unquote(value)
    if not value.isascii():
        return False
    is_random = len(re.findall(r"\d+", value)) > 2 and len(re.findall("[A-Za-z]+", value)) > 2
    return is_random or len(value) >= 32 or _API_ADDRESS.match(url) is not None


def has_keyword(url: str) -> bool:
    """Whether an address has a field that looks like a search's keyword, before or after its #."""
    return _KEYWORD_FIELD.search(url.replace("#", "&")) is not None


def _any_spelling(byte: int) -> str:
    plain = r"\+" if byte == ord(" ") else re.escape(chr(byte)) if byte < 128 else "(?!)"
    return f"(?:%{byte:02X}|{plain})"
