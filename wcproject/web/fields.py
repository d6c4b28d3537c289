"""Parse the form fields that several forms share. An error goes beside its field."""

import datetime as dt
import re
import unicodedata

from wcproject.analysis.document_parts import USUAL_PARTS, parse_parts
from wcproject.channels.key_checks import check_code
from wcproject.crawling.arguments import Arguments
from wcproject.errors import InputError
from wcproject.pages.dates import parse_day
from wcproject.pages.query import Query
from wcproject.pages.query_parser import parse_query, split_keywords
from wcproject.reasons import Reason
from wcproject.web.context import RequestContext
from wcproject.web.timetable import HOURS

CODE_TAKEN = "There is already a channel with this code."


def required(text: str) -> str:
    if not text:
        raise InputError("Fill this in.")
    return text


def whole_number(ctx: RequestContext, name: str) -> int | None:
    text = unicodedata.normalize("NFKC", ctx.value(name)).replace(",", "")
    if re.fullmatch(r"[0-9]{1,9}", text) and int(text):
        return int(text)
    if text:
        ctx.errors[name] = "Write a whole number, 1 or more."
    return None


def period(ctx: RequestContext) -> tuple[dt.date | None, dt.date | None]:
    days = {}
    for name in filter(ctx.value, ("since", "until")):
        with ctx.checking(name):
            days[name] = parse_day(ctx.value(name))
    if len(days) == 2 and days["since"] > days["until"]:
        ctx.errors["until"] = "The last day is before the first."
        del days["until"]
    return days.get("since"), days.get("until")


def typed_query(ctx: RequestContext) -> Query:
    """The query in the search box. A faulty one gives an error there, and the empty query."""
    with ctx.checking("q"):
        return parse_query(ctx.value("q"))
    return Query()


def typed_keywords(ctx: RequestContext, name: str = "keywords") -> tuple[str, ...]:
    """The queries in a field, where commas part them. A faulty one gives an error there."""
    keywords = split_keywords(unicodedata.normalize("NFC", ctx.value(name)))
    with ctx.checking(name):
        for keyword in keywords:
            parse_query(keyword)
    return keywords


def chosen_parts(ctx: RequestContext) -> tuple[str, ...]:
    """The parts of a document that are ticked, or else the usual ones."""
    return parse_parts(ctx.values("parts") or USUAL_PARTS)


def chosen_hours(ctx: RequestContext) -> int:
    if (hours := ctx.number("hours")) not in HOURS:
        raise InputError("Choose one of these.")
    return hours


def chosen_delay(ctx: RequestContext) -> float | None:
    with ctx.checking("download_delay"):
        if typed := unicodedata.normalize("NFKC", ctx.value("download_delay")):
            if not re.fullmatch(r"[0-9]*\.?[0-9]+", typed):
                raise InputError("Write a number of seconds, such as 10.")
            return Arguments.parse({"download_delay": typed}).download_delay
    return None


def new_code(ctx: RequestContext, name: str) -> str:
    """The code in a field. One that is taken or faulty gives an error there."""
    if code := ctx.value(name):
        try:
            if check_code(code) in ctx.channel_files:
                ctx.errors[name] = CODE_TAKEN
        except ValueError as error:
            ctx.errors[name] = Reason.of(error)
    return code
