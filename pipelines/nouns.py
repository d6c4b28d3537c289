"""Extract each document's nouns, and at the end of a run find the job's new words."""

import asyncio
from functools import cached_property, partial
from typing import Self

from scrapy.crawler import Crawler

from wcproject.analysis.analysers import load_analyser
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.line_memory import LineMemory
from wcproject.analysis.nouns import NounExtractor, Readings
from wcproject.crawling.run import Run
from wcproject.items import Outcome, Result
from wcproject.jobs.nouns import is_settled, lexicon_of, read_lists, redo_nouns
from wcproject.parallel import keeping_workers
from wcproject.signals import run_finishing

_LONG_TEXT = 5000
"""Characters. A longer text goes to a thread, so that downloads go on meanwhile."""
_SECONDS_ALONE = 5
"""Beside a crawl, a shorter wait is not worth the workers' start and memory."""


class NounsPipeline:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._memory: LineMemory | None = None
        wanted = [options for options in run.options.values() if options.nouns != "off"]
        for options in wanted:  # A wrong list or a missing analyser stops the run before it starts.
            load_analyser(Lexicon.from_options(options).analyser)
        if wanted:
            run.crawler.signals.connect(self._finish, run_finishing)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    @cached_property
    def _lexicon(self) -> Lexicon:
        """One for the whole job, so that its channels count words alike."""
        kept = read_lists(self._run.workspace, self._run.store, self._run.job)
        kept.save(self._run.store, self._run.job)
        return kept.lexicon

    @cached_property
    def _extractor(self) -> NounExtractor:
        return NounExtractor(self._lexicon)

    async def process_item(self, item: Result) -> Result:
        is_wanted = self._run.options[item.task.channel].nouns != "off"
        if is_wanted and item.outcome == Outcome.STORED and item.document:
            document = item.document
            readings: Readings = {}
            text = document.whole_text
            nouns = partial(self._extractor.nouns, text, readings)
            document.nouns = await asyncio.to_thread(nouns) if len(text) > _LONG_TEXT else nouns()
            self._memory = self._memory or LineMemory(self._lexicon)
            self._memory.keep(document.url, readings)
        return item

    def _finish(self, reason: str) -> None:
        try:
            if reason != "shutdown":
                self._settle()
        finally:
            if self._memory:
                self._memory.close()

    @keeping_workers(_SECONDS_ALONE)
    def _settle(self) -> None:
        """Make the nouns what they would be whatever order the pages came in."""
        store, job = self._run.store, self._run.job
        used = self._lexicon  # Another worker, or an edit, may have changed it since.
        off = [part.channel for part in store.jobs.parts(job) if part.options.get("nouns") == "off"]
        if self._memory or not is_settled(store, job, off):
            stale = used.differences(lexicon_of(store, job))
            redo_nouns(store, job, stale=stale, passing_over=off, memory=self._memory)
