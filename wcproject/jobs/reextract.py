"""Extract a stored job's text again from its original pages, without the network."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from wcproject.boilerplate.extractor import Article
from wcproject.boilerplate.template import Template
from wcproject.console import progress
from wcproject.errors import FetchError, PageError, WcError
from wcproject.jobs.attached import read_kept_files
from wcproject.jobs.corrections import restore_texts
from wcproject.jobs.documents import (
    FIELDS,
    comment_gap,
    decide_keywords,
    decide_outcome,
    fill,
    is_stated,
)
from wcproject.jobs.nouns import redo_nouns
from wcproject.jobs.rereading import Reading, SiteReader
from wcproject.options import Options
from wcproject.pages.dates import parse_day
from wcproject.pagetypes.classify import check_alerts, check_content, own_text
from wcproject.pagetypes.doubts import Doubts
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.store import Store
from wcproject.store.values import COMMENTS_MISSING, Job, Outcome, Part, Result, Status

_READ = (Outcome.STORED, Outcome.EMPTY, Outcome.FILTERED)


@dataclass(slots=True)
class Redone:
    pages: int = 0
    changed: int = 0
    recovered: int = 0
    """Pages that had no text and now are documents."""
    emptied: int = 0
    """Documents that now give no text, and so keep what they had."""
    with_files: int = 0
    """Documents whose files now give another text."""
    withdrawn: int = 0
    """Pages that are notices, such as a login form, and now count as failed."""


def stored_template(store: Store, site: str) -> Template | None:
    text = store.templates.get(site)
    return Template.from_json(text, f"the template of {site}") if text else None


def reextract(
    store: Store,
    job: Job,
    changes: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    relearn: bool = False,
) -> Redone:
    """Extract the job's pages by their sites' templates, then renew its duplicates and nouns.

    `changes` holds options, by channel, to use in place of those that the crawl had. `relearn`
    forgets the layouts learnt so far, but not the corrections. If interrupted, run it again.
    """
    parts = {part.channel: part for part in store.jobs.parts(job) if part.spider != "records"}
    if any(part.status == Status.RUNNING for part in parts.values()):
        raise WcError("the job {name!r} is running; wait until it ends, or stop it", name=job.name)
    options = {
        channel: Options.model_validate({**part.options, **(changes or {}).get(channel, {})})
        for channel, part in parts.items()
    }
    redone = Redone()
    redone.withdrawn = _withdraw_notices(store, job, parts, options)
    restore_texts(store, job)
    met: set[str] = set()
    for channel, part in parts.items():
        sites = store.pages.by_site(job, channel, (Outcome.STORED, Outcome.EMPTY))
        for site, requests in progress(sites.items(), "Sites", len(sites)):
            known = stored_template(store, site) or Template()
            start = replace(known, layouts=()) if relearn and site not in met else known
            met.add(site)
            reader = SiteReader(store, job, options[channel], start)
            for readings in reader.batches(requests):
                _take(store, job, readings, part, options[channel], redone)
            if reader.template.layouts and reader.template != known:
                store.templates.put(site, reader.template.to_json())
    redone.with_files = read_kept_files(store, job, options)
    store.documents.mark_duplicates_again(job)
    if any(each.nouns != "off" for each in options.values()):
        redo_nouns(store, job)
    return redone


def _withdraw_notices(
    store: Store, job: Job, parts: Mapping[str, Part], options: Mapping[str, Options]
) -> int:
    """Fail the stored pages that a crawl would not take for documents. Return how many."""
    doubts, reasons = Doubts(), {}
    for result, _ in progress(store.pages.of_job(job), "Checking"):
        task = result.task
        if result.page and result.outcome in _READ and task.channel in parts:
            try:
                if own := own_text(result.page.pinned(options[task.channel].encoding), task):
                    check_alerts(own, task)
                    check_content(own, task)
                    doubts.observe(task, own)
            except FetchError as error:
                reasons[task.id] = error.reason
            except PageError:
                continue  # Past the limits of size or nesting, so it gives no text either.
    reasons |= {request: Reason(code) for request, code in doubts.settled().items()}
    return len(store.result_writer(job).withdraw(reasons))


def _take(
    store: Store, job: Job, readings: list[Reading], part: Part, options: Options, redone: Redone
) -> None:
    if options.encoding:
        store.pages.pin_charset([each.result.task.id for each in readings], options.encoding)
    redone.pages += len(readings)
    articles = {each.document_id: each.article for each in readings if each.document_id}
    _note_missing_comments(store, job, readings)
    _renew(store, job, articles, redone)
    found = [
        (each.result, each.article)
        for each in readings
        if not each.document_id and (each.article.text or each.article.only_pictures)
    ]
    redone.recovered += _recover(store, job, found, part, options)


def _note_missing_comments(store: Store, job: Job, readings: list[Reading]) -> None:
    """A post that was stored without its comments may count or offer more than its page holds."""
    partial = {e.document_id: e for e in readings if e.document_id and e.article.has_more_comments}
    if not partial:
        return
    notes = (Reason.of(n.text) for _, n in store.jobs.notes(job) if n.kind == COMMENTS_MISSING)
    noted = {each.params.get("url") for each in notes}
    gaps = []
    for old in store.documents.get(job, list(partial)):
        task, article = partial[old.id].result.task, partial[old.id].article
        if not old.comments and task.link.url not in noted:
            seen, stated = article.comment_counts
            cause = Reason("comments_not_fetched") if stated is None and seen else NO_REASON
            gaps += [(task, note) for note in comment_gap(task, seen, stated, cause)]
    store.result_writer(job).add_notes(gaps)


def _renew(store: Store, job: Job, articles: Mapping[int, Article], redone: Redone) -> None:
    changed = []
    for old in store.documents.get(job, list(articles)):
        article = articles[old.id]
        redone.emptied += bool(old.text and not (article.text or article.only_pictures))
        read = {name: getattr(article, name) for name in FIELDS}
        new = replace(old, **{name: value for name, value in read.items() if is_stated(value)})
        if article.only_pictures:
            new.text = ""
        if new != old:
            # Without nouns, a document is analysed again even if this run gets no further.
            changed.append(new if new.text == old.text else replace(new, nouns=[]))
    store.documents.update(job, changed, [*FIELDS, "nouns"])
    redone.changed += len(changed)


def _recover(
    store: Store, job: Job, found: list[tuple[Result, Article]], part: Part, options: Options
) -> int:
    """Store pages that had been empty, unless only a crawl can tell whether they are wanted."""
    since, until = (
        parse_day(day) if (day := part.arguments.get(n)) else None for n in ("since", "until")
    )
    results = []
    for result, article in found:
        if not options.topic and (result.task.keywords or not part.arguments.get("keywords")):
            result.reason = ""
            fill(result, article, options.zone)
            decide_outcome(result, since, until, options.zone)
            decide_keywords(result)
            results.append(result)
    if results:
        store.result_writer(job).record(results, revise=True)
    return sum(result.outcome == Outcome.STORED for result in results)
