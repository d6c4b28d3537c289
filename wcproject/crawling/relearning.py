"""At the end of a crawl, learn each changed template anew and read its site's pages again.

While a crawl runs, a template comes from whichever pages arrived first. Learnt again from the
stored pages in a fixed order, it gives the same rows however they arrived. A page is
extracted again only where the two templates may differ on it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wcproject.boilerplate.extractor import Article
from wcproject.boilerplate.template import Template
from wcproject.crawling.attachments import AttachmentFinder
from wcproject.crawling.run import Run
from wcproject.jobs.documents import FIELDS, decide_keywords, decide_outcome, draft_of, fill
from wcproject.jobs.rereading import Reading, SiteReader
from wcproject.reasons import NO_REASON
from wcproject.store.values import Document, Outcome, Result

_READ = (Outcome.STORED, Outcome.EMPTY, Outcome.OUT_OF_PERIOD, Outcome.FILTERED)
_Verdict = tuple[Outcome | None, object]


class Relearning:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._rounds: dict[str, int] = {}
        """By site, the number of pages in its only round of learning, or 0 after a second."""

    def note_round(self, site: str, results: list[Result], before: int, *, learnt: bool) -> None:
        """Take note of a round of learning, before which the site had `before` layouts."""
        is_first = site not in self._rounds
        self._rounds[site] = len(results) if is_first else 0
        if is_first and not learnt:
            return
        for channel in {result.task.channel for result in results}:
            if site not in (due := self._due(channel)):
                self._set_due(channel, {**due, site: before})

    def _due(self, channel: str) -> dict[str, int]:
        """The sites to read again, with their earlier numbers of layouts. It outlasts a stop."""
        return dict(self._run.state(f"layouts before {channel}", {}))

    def _set_due(self, channel: str, due: dict[str, int]) -> None:
        self._run.store.jobs.set_state(self._run.job, f"layouts before {channel}", due)

    async def finish(self) -> None:
        run, has_changed = self._run, False
        for channel in run.options:
            if not (due := self._due(channel)):
                continue
            for site, requests in run.store.pages.by_site(run.job, channel, _READ).items():
                if site in due and len(requests) != self._rounds.get(site):
                    has_changed |= await self._read_again(site, channel, requests, due[site])
            self._set_due(channel, {})
        run.flush()
        if has_changed:
            run.store.documents.mark_duplicates_again(run.job)

    async def _read_again(self, site: str, channel: str, requests: list[int], before: int) -> bool:
        run, has_changed = self._run, False
        used = run.templates.get(site, fresh=True) or Template()
        stages = [replace(used, layouts=used.layouts[:n]) for n in range(len(used.layouts) + 1)]
        earlier = stages[before:] or [used]
        reader = SiteReader(run.store, run.job, run.options[channel], earlier[0])
        read_by = {
            request: stage for stage in earlier for request in run.templates.read_by(site, stage)
        }
        for readings in reader.batches(requests, read_by):
            ids = [each.document_id for each in readings if each.document_id]
            stored = {each.id: each for each in run.store.documents.get(run.job, ids)}
            changed, undecided = [], []
            for reading in readings:
                result, old = reading.result, stored.get(reading.document_id or 0)
                # The latest template read most pages, so the others are seldom tried.
                formerly = (reader.read(result, template) for template in reversed(earlier))
                if old is None:
                    if self._is_now_wanted(reading, formerly):
                        undecided.append(Result(result.task, result.page))
                elif (new := self._corrected(old, reading, formerly)) != old:
                    verdict = self._verdict(result, new, reading.article)
                    if verdict == self._verdict(result, old, None):
                        changed.append(new)
                    else:
                        undecided.append(Result(result.task, result.page, document=new))
            run.store.documents.update(run.job, changed, [*FIELDS, "nouns"])
            has_changed |= bool(changed or undecided)
            if undecided and reader.template.layouts:
                run.templates.put(site, reader.template)
            await self._decide_again(undecided)
        if reader.template.layouts:
            run.templates.put(site, reader.template)
        return has_changed

    def _corrected(self, old: Document, reading: Reading, formerly: Iterator[Article]) -> Document:
        """Replace what an earlier template gave, and keep what a spider or a pipeline wrote."""
        if reading.article.fault:
            return old
        new = self._filled(reading.result, reading.article)
        names = {name for name in FIELDS if getattr(new, name) != getattr(old, name)}
        values: dict[str, Any] = {}
        while names and (article := next(formerly, None)):
            earlier = self._filled(reading.result, article)
            given = {name for name in names if getattr(earlier, name) == getattr(old, name)}
            values |= {name: getattr(new, name) for name in given}
            names -= given
        return replace(old, **values, nouns=[] if "text" in values else old.nouns)

    def _is_now_wanted(self, reading: Reading, formerly: Iterator[Article]) -> bool:
        """Whether a page was left out only because of how it was read."""

        def outcome(article: Article) -> Outcome | None:
            return self._verdict(reading.result, self._filled(reading.result, article), article)[0]

        if self._run.arguments.limit or outcome(reading.article) != Outcome.STORED:
            return False
        return reading.result.outcome in map(outcome, formerly)

    def _filled(self, result: Result, article: Article) -> Document:
        zone = self._run.options[result.task.channel].zone
        return fill(Result(result.task, result.page), article, zone)

    def _verdict(self, result: Result, document: Document, article: Article | None) -> _Verdict:
        """What the filter would make of `document`. Without `article`, of the stored one."""
        run, task = self._run, result.task
        zone = run.options[task.channel].zone
        trial = Result(task, result.page, document=replace(document, keywords=[]))
        if article:
            fill(trial, Article(only_pictures=article.only_pictures), zone)
        elif not document.text:
            trial.reason = result.reason
        decide_outcome(trial, run.arguments.since, run.arguments.until, zone)
        decide_keywords(trial, run.keywords_to_match.get(task.channel, ()))
        return trial.outcome, (trial.reason, draft_of(trial).keywords)

    async def _decide_again(self, results: list[Result]) -> None:
        """Send pages whose outcome changes through the pipelines once more."""
        run = self._run
        if results:
            ids = dict.fromkeys((result.task.id for result in results), NO_REASON)
            run.store.result_writer(run.job).withdraw(ids, again=True)
        for result in results:
            if result.document is None:
                await AttachmentFinder(run).add_to(result)
            await run.crawler.engine.scraper.start_itemproc_async(result, response=None)
