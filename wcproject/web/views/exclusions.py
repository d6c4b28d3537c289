"""Exclude a job's documents, review the likely ones, and undo."""

import re

from fastapi import APIRouter, Response

from wcproject.errors import InputError
from wcproject.jobs.exclusion import bring_back, exclude, matches
from wcproject.jobs.launch import job_key
from wcproject.jobs.suggestions import suggestions
from wcproject.pages.query_parser import parse_query
from wcproject.store.filters import NO_FILTERS, Filters
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.filter_fields import typed_filters
from wcproject.web.responses import job_page
from wcproject.web.result_cache import QUICK_SECONDS, up_to_date

router = APIRouter(prefix="/jobs/{job:int}/exclusions")

_A_PAGE = 50
_REVIEWED_AT_ONCE = 200


def _numbers(ctx: RequestContext, name: str) -> list[int]:
    return [int(each) for each in re.findall(r"[0-9]{1,18}", ",".join(ctx.values(name)))]


@router.get("")
def overview(ctx: Context) -> Response:
    store, job = ctx.store, ctx.job
    key, basis = (job_key(job), "likely"), (job.revision, store.jobs.tallies(job))
    search = up_to_date(ctx, key, basis, lambda: list(suggestions(store, job)))
    found = search.wait(QUICK_SECONDS).result or []
    excluded = store.exclusions.reasons(job)
    return job_page(
        ctx,
        "exclusions.html",
        groups=store.exclusions.all(job),
        search=search,
        likely=[each for each in found if each.id not in excluded],
        most=_REVIEWED_AT_ONCE,
    )


@router.post("")
def exclude_chosen(ctx: Context) -> Response:
    if ids := _numbers(ctx, "id"):
        with_copies = bool(ctx.value("copies"))
        exclude(ctx.store, ctx.job, ctx.value("reason"), ids=ids, with_copies=with_copies)
    return ctx.go_on(f"/jobs/{ctx.job.id}/exclusions")


@router.post("/restore")
def restore(ctx: Context) -> Response:
    if ids := _numbers(ctx, "id"):
        bring_back(ctx.store, ctx.job, ids=ids, with_copies=bool(ctx.value("copies")))
    return ctx.go_on(f"/jobs/{ctx.job.id}/exclusions")


@router.post("/undo")
def undo(ctx: Context) -> Response:
    ctx.store.exclusions.undo(ctx.job, _numbers(ctx, "exclusions"))
    return go(f"/jobs/{ctx.job.id}/exclusions?done=saved")


@router.api_route("/matches", methods=["GET", "POST"])
def exclude_matches(ctx: Context) -> Response:
    """Show what the filters match, and exclude that once it is confirmed."""
    filters = typed_filters(ctx)
    if ctx.errors or not filters:
        raise InputError(next(iter(ctx.errors.values()), "Search for the documents first."))
    if ctx.is_post:
        exclude(ctx.store, ctx.job, ctx.value("reason"), filters=filters)
        return go(f"/jobs/{ctx.job.id}/exclusions?done=saved")
    return _listing(ctx, matches(ctx.store, ctx.job, filters), filters)


@router.get("/documents")
def excluded_documents(ctx: Context) -> Response:
    reasons = ctx.store.exclusions.reasons(ctx.job)
    return _listing(ctx, sorted(key for key in reasons if reasons[key] == ctx.value("reason")))


def _listing(ctx: RequestContext, ids: list[int], chosen: Filters = NO_FILTERS) -> Response:
    shown, earlier, later = ctx.paginate(ids, _A_PAGE)
    return job_page(
        ctx,
        "exclusion_list.html",
        documents=ctx.store.documents.get(ctx.job, shown),
        total=len(ids),
        chosen=chosen,
        pattern=parse_query(chosen.where).pattern(),
        earlier=earlier,
        later=later,
    )
