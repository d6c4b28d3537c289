"""Show what a correction would change, apply it to one job, and undo it."""

from dataclasses import replace

from fastapi import APIRouter, Response

from wcproject.boilerplate.corrections import LONGEST_TEXT, REACHES, Correction
from wcproject.errors import InputError
from wcproject.jobs.corrections import (
    Effect,
    corrections_of,
    remember_text,
    requests_on,
    sampled_pages,
    set_corrections,
)
from wcproject.store.values import Document, Job
from wcproject.web.context import Context, RequestContext, go
from wcproject.web.originals import Original, named_document, original_of
from wcproject.web.responses import job_page

router = APIRouter(prefix="/jobs/{job:int}/documents/{document:int}")


@router.api_route("/correct", methods=["GET", "POST"])
def correct(ctx: Context) -> Response:
    """GET shows what would change, and POST does it."""
    document = named_document(ctx)
    original = original_of(ctx, document)
    back = f"/jobs/{ctx.job.id}/documents/{document.id}"
    if ctx.value("choice") == "undo":
        return _undo(ctx, original, back)
    effects, tried, total = [], 0, 0
    with ctx.checking():
        effects = [Effect(each) for each in _candidates(ctx, original)]
        requests = requests_on(ctx.store, ctx.job, original.site)
        sample = sampled_pages(ctx.store, ctx.job, requests, original.template)
        others = [(url, blocks) for key, url, blocks in sample if key != document.id]
        for url, blocks in [(original.page.url, original.decisions), *others]:
            for effect in effects:
                effect.add(url, blocks)
        tried, total = len(others) + 1, sum(map(len, requests.values()))
        if ctx.is_post:
            _apply(ctx, effects, document, original)
            return go(back)
    values = {"effects": effects, "tried": tried, "total": total, "back": back}
    return job_page(ctx, "correction.html", **values)


def _candidates(ctx: RequestContext, original: Original) -> list[Correction]:
    """The chosen block's correction at each reach. Without a text, only its place is known."""
    path, choice = ctx.value("path"), ctx.value("choice")
    blocks = original.decisions[ctx.number("block") :][:1]
    texts = [each.text for each in blocks if each.path == path and ctx.value("block")]
    text = next(iter(texts), ctx.value("text"))[:LONGEST_TEXT]
    is_here = any(each.path == path for each in original.decisions)
    if choice not in ("keep", "drop") or not (is_here or text):
        raise InputError("Choose a block of the original page.")
    reaches = REACHES if text else REACHES[-1:]
    return [Correction(choice == "keep", each, original.page.url, path, text) for each in reaches]


def _apply(
    ctx: RequestContext, effects: list[Effect], document: Document, original: Original
) -> None:
    reach = ctx.value("reach")
    effect = next((each for each in effects if each.correction.reach == (reach or "place")), None)
    if effect is None or effect.emptied:
        raise InputError("Choose one of these.")
    if effect.mostly_lost and not reach:
        raise InputError("This would take most of the text. Look at it, and choose below.")
    _check_idle(ctx, [ctx.job])
    if not any(each.kept for each in original.decisions):
        remember_text(ctx.store, ctx.job, document)
    new = effect.correction
    same = (new, replace(new, keep=not new.keep))
    others = [each for each in corrections_of(ctx.store, ctx.job) if each not in same]
    set_corrections(ctx.store, ctx.job, [*others, new])
    ctx.app.crawls.redo(ctx.job, "extract")


def _undo(ctx: RequestContext, original: Original, back: str) -> Response:
    """Withdraw one of the job's corrections, or one of the site's from every job that has it."""
    path, key = ctx.value("path"), ctx.value("correction")
    is_of_site = not key and path in original.template.corrections
    jobs = [ctx.job]
    if is_of_site:
        jobs = [job for job in ctx.store.jobs.all() if requests_on(ctx.store, job, original.site)]
    if ctx.is_post:
        with ctx.checking():
            _check_idle(ctx, jobs)
            if is_of_site:
                template = original.template.corrected(path, None)
                ctx.store.templates.put(original.site, template.to_json())
            else:
                made = corrections_of(ctx.store, ctx.job)
                left = [each for each in made if (each.key != key if key else each.path != path)]
                set_corrections(ctx.store, ctx.job, left)
            for job in jobs:
                ctx.app.crawls.redo(job, "extract")
            return go(back)
    return job_page(ctx, "correction_undo.html", jobs=jobs, back=back)


def _check_idle(ctx: RequestContext, jobs: list[Job]) -> None:
    if any(ctx.app.crawls.state(job).is_crawling for job in jobs):
        raise InputError("Pause the job, or wait until it ends, before you correct it.")
