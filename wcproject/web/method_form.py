"""Read the form of an analysis' method, and keep what was chosen with the job."""

import unicodedata
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from fastapi import Request

from wcproject.analysis.method import SPARSER, Method
from wcproject.analysis.wordlists import read_list
from wcproject.errors import InputError, check_version
from wcproject.store.values import Job
from wcproject.web.context import RequestContext
from wcproject.web.dictionary_files import uploaded
from wcproject.web.fields import chosen_parts, whole_number
from wcproject.web.filter_fields import FILTER_FIELDS

STARTING_QUERY = urlencode(SPARSER)
"""The method of a job's first analysis."""

_STATE, _VERSION = "analysis", 1
_NOT_METHOD = ("done", "lang", "grey", "figures")
_WHOLE_NUMBERS = ("top", "window", "min_weight", "neighbours", "depth", "smallest_split")
_FRACTIONS = ("share", "alpha")
_TEXTS = ("unit", "interval", "weight", "threshold", "colour", "ego")
_WORD_LISTS = ("nodes", "two_mode")


def method_pairs(ctx: RequestContext) -> list[tuple[str, str]]:
    """The fields of the address that choose the method."""
    return [pair for pair in ctx.request.query_params.multi_items() if pair[0] not in _NOT_METHOD]


def changed_query(ctx: RequestContext, changes: dict[str, str]) -> str:
    kept = [pair for pair in method_pairs(ctx) if pair[0] not in changes]
    return urlencode([*kept, *changes.items()])


def with_kept_method(ctx: RequestContext) -> RequestContext:
    """Return the request as if it named the job's last method, unless it names one itself.

    Filters alone name no method. They take the place of the last one's filters.
    """
    given = {name for name, _ in method_pairs(ctx)}
    if given - {*FILTER_FIELDS}:
        return ctx
    kept = ctx.store.jobs.state(ctx.job, _STATE, {"version": _VERSION, "query": STARTING_QUERY})
    check_version(kept["version"], _VERSION, ctx.job.name)
    pairs = [pair for pair in parse_qsl(kept["query"]) if not (given and pair[0] in FILTER_FIELDS)]
    query = urlencode([*pairs, *ctx.request.query_params.multi_items()])
    return replace(ctx, request=Request({**ctx.request.scope, "query_string": query.encode()}))


def keep_method(ctx: RequestContext) -> None:
    if ctx.store.database.is_read_only:
        return
    chosen = {"version": _VERSION, "query": urlencode(method_pairs(ctx))}
    if ctx.store.jobs.state(ctx.job, _STATE) != chosen:  # A write would wait for a running crawl.
        ctx.store.jobs.set_state(ctx.job, _STATE, chosen)


def added_jobs(ctx: RequestContext) -> list[Job]:
    """The jobs that join the corpus. One that is gone gives an error there, and is left out."""
    jobs = []
    for name in ctx.values("also"):
        with ctx.checking("also"):
            jobs.append(ctx.store.jobs.named(name))
    return list({job.id: job for job in jobs if job.id != ctx.job.id}.values())


def chosen_method(ctx: RequestContext) -> Method:
    """The method that the address names. A faulty field gives an error there, and its default."""
    method = Method(duplicates=bool(ctx.value("duplicates")))
    for name in ("parts", *_WHOLE_NUMBERS, *_FRACTIONS, *_TEXTS, *_WORD_LISTS):
        with ctx.checking(name):
            if ctx.value(name) and (value := _value(ctx, name)) is not None:
                method = replace(method, **{name: value})
    return _with_supplements(ctx, method)


def _with_supplements(ctx: RequestContext, method: Method) -> Method:
    """Add the comparison, the topics and the dictionaries that the form asks for."""
    ticked = ctx.values("dictionary")
    chosen: dict[str, dict[str, Any]] = {
        "dictionary": {
            "dictionary": [path for name, path in uploaded(ctx).items() if name in ticked],
            "negation": not ctx.value("no_negation"),
        },
        "lda": {"lda": ctx.value("lda")},
        "compare": {"compare": ctx.value("compare")},
        "compare_periods": {
            "compare": [ctx.value("compare"), *ctx.value("compare_periods").splitlines()]
        },
        "compare_queries": {"compare_queries": ctx.value("compare_queries").splitlines()},
    }
    for name in ("seed", "lda_iterations"):
        if number := whole_number(ctx, name):
            chosen[name] = {name: number}
    for name, values in chosen.items():
        with ctx.checking(name):
            method = replace(method, **values)
    return method


def _value(ctx: RequestContext, name: str) -> Any:
    if name == "parts":
        return chosen_parts(ctx)
    if name in _WHOLE_NUMBERS:
        return whole_number(ctx, name)
    if name in _WORD_LISTS:
        return read_list("terms", ctx.value(name))
    return _fraction(ctx.value(name)) if name in _FRACTIONS else ctx.value(name)


def _fraction(typed: str) -> float:
    number = unicodedata.normalize("NFKC", typed).replace(",", ".")
    try:
        return float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        raise InputError("Write a number such as 0.1 or 10%.") from None
