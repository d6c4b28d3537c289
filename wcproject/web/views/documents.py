"""Search and list a job's documents, or its records."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from fastapi import APIRouter, Response

from wcproject.jobs.records import records_of
from wcproject.jobs.report import build_report
from wcproject.store.filters import Filters
from wcproject.store.search import Hit, Search, SearchIndex
from wcproject.store.store import Store
from wcproject.store.values import Job
from wcproject.web.context import Context, RequestContext
from wcproject.web.fields import typed_query
from wcproject.web.filter_fields import typed_filters
from wcproject.web.responses import job_page

router = APIRouter()

_A_PAGE = 20
_COUNTED = 1000
"""Hits are counted this far, unless the user asks for their exact number."""
_RECORDS_A_PAGE = 200


@lru_cache(maxsize=4)
def _of_outlets(store: Store, job: Job, outlets: tuple[str, ...], _stored: int) -> frozenset[int]:
    """It reads the whole job, so paging reuses it until a document is added or changed."""
    return frozenset(store.exclusions.matching(job, Filters(outlet=outlets)))


class _OfOutlets:
    """The search index, narrowed to some outlets, which it does not hold itself."""

    def __init__(self, ctx: RequestContext, index: SearchIndex, outlets: tuple[str, ...]) -> None:
        self._index = index
        stored = build_report(ctx.store, ctx.job)["total"]["stored"]
        self._ids = _of_outlets(ctx.store, ctx.job, outlets, stored)

    def find(self, search: Search, limit: int, *, below: int, above: int) -> list[Hit]:
        return sorted(islice(self._hits(search, below, above), limit), reverse=True)

    def count(self, search: Search, most: int) -> int:
        return sum(1 for _ in islice(self._hits(search, 0, 0), most if most >= 0 else None))

    def _hits(self, search: Search, below: int, above: int) -> Iterator[Hit]:
        while self._ids and (hits := self._index.find(search, _COUNTED, below=below, above=above)):
            yield from (hit for hit in (hits[::-1] if above else hits) if hit.document in self._ids)
            below, above = (0, hits[0].key) if above else (hits[-1].key, 0)


@router.get("/jobs/{job:int}/documents")
def documents(ctx: Context) -> Response:
    job, index = ctx.job, ctx.app.index(ctx.job)
    if indexing := ctx.app.update_index(job):
        indexing.wait(2)
    filters, query = typed_filters(ctx), typed_query(ctx)
    originals = bool(ctx.value("originals"))
    search = Search(
        filters.where, ctx.value("channel"), filters.since, filters.until, not originals
    )
    finder = _OfOutlets(ctx, index, filters.outlet) if filters.outlet else index
    below, above = ctx.number("below"), ctx.number("above")
    hits = [] if "q" in ctx.errors else finder.find(search, _A_PAGE + 1, below=below, above=above)
    has_more = len(hits) > _A_PAGE
    hits = hits[-_A_PAGE:] if above else hits[:_A_PAGE]
    has_newer, has_older = (has_more, True) if above else (bool(below), has_more)
    found = {each.id: each for each in ctx.store.documents.get(job, [h.document for h in hits])}
    is_exact = bool(ctx.value("count"))
    total = finder.count(search, -1 if is_exact else _COUNTED + 1)
    return job_page(
        ctx,
        "documents.html",
        documents=[found[hit.document] for hit in hits if hit.document in found],
        pattern=query.pattern(),
        is_filtered=bool(filters) or originals,
        excluded=ctx.store.exclusions.reasons(job, list(found)),
        total=total if is_exact or total <= _COUNTED else None,
        counted=_COUNTED,
        newer=hits and has_newer and ctx.link(above=hits[0].key, below=0),
        older=hits and has_older and ctx.link(below=hits[-1].key, above=0),
        indexing=indexing,
        indexed=index.progress().size if indexing else 0,
    )


@router.get("/jobs/{job:int}/records")
def records(ctx: Context) -> Response:
    has_begun = bool(ctx.store.jobs.parts(ctx.job))
    found = records_of(ctx.store, ctx.job) if has_begun else ()
    rows, earlier, later = ctx.paginate(found, _RECORDS_A_PAGE)
    names = list(dict.fromkeys(name for row in rows for name in row.fields))
    return job_page(ctx, "records.html", rows=rows, names=names, earlier=earlier, later=later)
