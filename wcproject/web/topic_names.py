"""Keep the names that a user gives to topics with the job.

A name is kept under its topic's likeliest terms. So it comes back whenever that topic does, and
never lands on the different topic that has its number after a change of method or documents.
"""

from collections.abc import Mapping
from dataclasses import replace

from wcproject.analysis.findings import Analysis
from wcproject.analysis.lda.options import check_names
from wcproject.analysis.lda.results import Topics
from wcproject.errors import check_version
from wcproject.web.context import RequestContext

_STATE, _VERSION = "topic_names", 1


def topics_of(analysis: Analysis) -> Topics | None:
    return next((each for each in analysis.supplements if isinstance(each, Topics)), None)


def named(ctx: RequestContext, analysis: Analysis) -> Analysis:
    """Return the analysis with the kept names. The model is not fitted again."""
    if (topics := topics_of(analysis)) is None:
        return analysis
    kept = _kept(ctx)
    names = tuple(kept.get(topics.signature(topic), "") for topic in topics.places)
    supplements = (replace(topics, names=names) if s is topics else s for s in analysis.supplements)
    method = replace(analysis.method, lda_names=names)
    return replace(analysis, method=method, supplements=tuple(supplements))


def keep(ctx: RequestContext, names: Mapping[str, str]) -> None:
    """`names` are by signature. An empty one takes its topic's name away."""
    check_names(tuple(names.values()), len(names))
    kept = {signature: name for signature, name in {**_kept(ctx), **names}.items() if name}
    ctx.store.jobs.set_state(ctx.job, _STATE, {"version": _VERSION, "names": kept})


def _kept(ctx: RequestContext) -> dict[str, str]:
    saved = ctx.store.jobs.state(ctx.job, _STATE, {"version": _VERSION, "names": {}})
    check_version(saved["version"], _VERSION, ctx.job.name)
    return dict(saved["names"])
