"""How often each discovered word is used, as the Analysis page counts it."""

from collections.abc import Mapping

from fastapi import Request

from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.normalise import fold
from wcproject.jobs.analysis import analyze_job
from wcproject.jobs.launch import job_key
from wcproject.web.context import RequestContext
from wcproject.web.method_form import chosen_method, with_kept_method
from wcproject.web.result_cache import QUICK_SECONDS, up_to_date


def counting_method(ctx: RequestContext) -> Method:
    """What the job's last analysis counted: which parts, and whether near-duplicates too."""
    bare = Request({**ctx.request.scope, "method": "GET", "query_string": b""})
    chosen = chosen_method(with_kept_method(RequestContext(bare)))
    return Method(parts=chosen.parts, duplicates=chosen.duplicates)


def word_counts(ctx: RequestContext, lexicon: Lexicon) -> Mapping[str, int] | None:
    """Return the counts of the words that are counted, or None while that is under way."""
    store, job = ctx.store, ctx.job
    method = counting_method(ctx)
    basis = job.revision, store.jobs.tallies(job), lexicon, store.exclusions.all(job), method

    def count() -> dict[str, int]:
        found = analyze_job(store, job, method)
        terms = {fold(each.term): each.frequency for each in found.terms}
        words = ((new.word, fold(new.word)) for new in lexicon.new_words)
        counts_as = {key: fold(rule.counts_as) for key, rule in lexicon.rules.items()}
        return {word: n for word, key in words if (n := terms.get(counts_as.get(key, key)))}

    task = up_to_date(ctx, (job_key(job), "word counts"), basis, count).wait(QUICK_SECONDS)
    return None if task.is_busy else task.result or {}
