"""Show a document beside its original page, with each block's fate."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Sequence

from fastapi import APIRouter, Response
from selectolax.lexbor import LexborNode

from wcproject.boilerplate.corrections import Correction
from wcproject.boilerplate.decisions import BlockDecision
from wcproject.jobs.corrections import corrections_of
from wcproject.pages.urls import site_of
from wcproject.store.values import Job
from wcproject.web.context import Context, RequestContext
from wcproject.web.fields import typed_query
from wcproject.web.originals import Original, named_document, original_of
from wcproject.web.responses import job_page
from wcproject.web.snapshot import snapshot

router = APIRouter(prefix="/jobs/{job:int}/documents/{document:int}")


@router.get("")
def read(ctx: Context) -> Response:
    document, original = named_document(ctx), None
    with ctx.checking("original"):
        original = original_of(ctx, document)
    fault = ctx.errors.pop("original", "")
    blocks = [
        {"path": each.path, "kept": each.kept, "why": ctx.language.tell(each.why)}
        for each in (original.decisions if original else ())
    ]
    return job_page(
        ctx,
        "document.html",
        document=document,
        pattern=typed_query(ctx).pattern(),
        fault=fault,
        blocks=blocks,
        corrections=_corrections(ctx, original) if original else {},
    )


@router.get("/original")
def show_original(ctx: Context) -> Response:
    original = original_of(ctx, named_document(ctx))
    return snapshot(original.page, wrap=_Marker(original.decisions))


def _corrections(ctx: RequestContext, original: Original) -> dict[str, object]:
    """Those that bear on the page's site: this job's, its template's, and other jobs'."""

    def on_site(job: Job) -> list[Correction]:
        return [c for c in corrections_of(ctx.store, job) if site_of(c.url) == original.site]

    own = on_site(ctx.job)
    others = {(c.path, c.text): c for job in ctx.store.jobs.all() for c in on_site(job)}
    taken = {(each.path, each.text) for each in own}
    elsewhere = [each for key, each in others.items() if key not in taken and each.reach != "line"]
    return {"own": own, "of_site": original.template.corrections, "elsewhere": elsewhere}


class _Marker:
    """Marks each text of a page with the block that it belongs to.

    Marking elements would not do: one element holds many blocks where `<br>` parts the lines.
    """

    def __init__(self, decisions: Sequence[BlockDecision]) -> None:
        self._decisions = decisions
        self._waiting: dict[int, deque[tuple[int, str]]] = defaultdict(deque)
        """By element: the number of each of its blocks, and the letters not yet met."""
        for number, decision in enumerate(decisions):
            self._waiting[decision.node.mem_id].append((number, _letters(decision.text)))

    def __call__(self, text_node: LexborNode, markup: str) -> str:
        letters, holder = _letters(text_node.text_content or ""), text_node.parent
        while holder is not None and holder.mem_id not in self._waiting:
            holder = holder.parent
        blocks = self._waiting[holder.mem_id] if holder else deque()
        at = next((at for at, (_, rest) in enumerate(blocks) if letters in rest), None)
        if at is None:
            return markup
        for _ in range(at):
            blocks.popleft()
        number, rest = blocks[0]
        blocks[0] = number, rest.partition(letters)[2] if letters else rest
        fate = "kept" if self._decisions[number].kept else "dropped"
        return f'<span data-block="{number}" class="{fate}">{markup}</span>'


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
