"""Show each use of a word in its context."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Response

from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.normalise import fold
from wcproject.jobs.concordance import Uses
from wcproject.jobs.nouns import lexicon_of
from wcproject.pages.query import Term
from wcproject.pages.query_parser import is_plain, parse_query
from wcproject.web.background import BackgroundTask
from wcproject.web.context import Context, RequestContext
from wcproject.web.fields import chosen_parts
from wcproject.web.filter_fields import typed_filters
from wcproject.web.method_form import added_jobs
from wcproject.web.responses import job_page
from wcproject.web.word_counts import counting_method

router = APIRouter(prefix="/jobs/{job:int}")

_USES_A_PAGE = 50
_QUICK_SECONDS = 3


def _lone_word(typed: str, lexicon: Lexicon) -> str:
    """The one word or phrase that a query names, if it does."""
    if fold(typed) in lexicon.rules and is_plain(typed):
        return typed
    root = parse_query(typed).root
    return root.typed if isinstance(root, Term) and not root.is_prefix else ""


def _look_up(ctx: RequestContext, found: Uses) -> tuple[BackgroundTask[Any], BackgroundTask[Any]]:
    """Find this page's lines, and then count all. A large job's page does not wait for either."""

    def started(key: str, work: Callable[[object], object]) -> BackgroundTask[Any]:
        known = ctx.app.lookups.get(key) if ctx.is_refresh else None
        return known or ctx.app.lookups.start(key, work)

    page = started(f"lines {ctx.link()}", lambda _: ctx.paginate(found.lines(), _USES_A_PAGE))

    def count(_: object) -> int:
        lines, earlier, _later = page.wait(None).result or ([], "", "")
        return found.total() if lines or earlier else 0

    total = started(f"total {ctx.link(**{'from': 0})}", count)
    return page, total.wait(0 if ctx.is_refresh else _QUICK_SECONDS)


@router.get("/context")
def context(ctx: Context) -> Response:
    word, also = ctx.value("word")[:100], added_jobs(ctx)
    found, method, filters = None, counting_method(ctx), typed_filters(ctx, also)
    with ctx.checking("word"):
        if ctx.value("parts") or ctx.value("duplicates"):
            method = Method(parts=chosen_parts(ctx), duplicates=bool(ctx.value("duplicates")))
        if word and not ctx.errors:
            parts, duplicates = method.parts, method.duplicates
            found = Uses(
                ctx.store, ctx.job, word, parts, duplicates=duplicates, filters=filters, also=also
            )
    page, total = _look_up(ctx, found) if found else (None, None)
    tasks = [task for task in (page, total) if task]
    is_waiting = any(task.is_busy for task in tasks)  # Before the results, which may come now.
    uses, earlier, later = (page and page.result) or ([], "", "")
    return job_page(
        ctx,
        "context.html",
        word=word,
        chosen=filters,
        also=also,
        job_ids={job.name: job.id for job in (ctx.job, *also)},
        lone_word=_lone_word(word, lexicon_of(ctx.store, ctx.job)) if found else "",
        uses=uses,
        total=total and total.result,
        is_waiting=is_waiting,
        fault=next((task.error for task in tasks if task.error), ""),
        earlier=earlier,
        later=later,
    )
