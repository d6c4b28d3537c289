"""Cache the store's site templates for one run."""

import time
from array import array
from collections import OrderedDict, defaultdict
from collections.abc import Mapping, Sequence

from wcproject.boilerplate.corrections import Correction
from wcproject.boilerplate.extractor import Article, Extractor
from wcproject.boilerplate.regions import Fit
from wcproject.boilerplate.template import Template
from wcproject.jobs.documents import listed_fields
from wcproject.options import Options
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.store.sites import Templates
from wcproject.store.values import Result, Task

_KEPT = 256
_FRESH_SECONDS = 5.0


class SiteTemplates:
    def __init__(
        self,
        stored: Templates,
        options: Mapping[str, Options],
        corrections: Sequence[Correction] = (),
    ) -> None:
        self._stored, self._options = stored, options
        self.extractors = {
            channel: Extractor(each, corrections=corrections) for channel, each in options.items()
        }
        self._known: OrderedDict[str, tuple[Template | None, str | None, float]] = OrderedDict()
        self._read: dict[tuple[str, int], array[int]] = defaultdict(lambda: array("q"))
        """By site and the hash of a template's source: the requests whose pages it has read."""

    def get(self, site: str, *, fresh: bool = False) -> Template | None:
        """The template, read again now and then: another worker or the user may have changed it."""
        template, source, read_at = self._known.pop(site, (None, None, float("-inf")))
        if fresh or time.monotonic() - read_at > _FRESH_SECONDS:
            stored, read_at = self._stored.get(site), time.monotonic()
            if stored != source:
                template, source = Template.from_json(stored) if stored else None, stored
        self._known[site] = template, source, read_at
        if len(self._known) > _KEPT:
            self._known.popitem(last=False)
        return template

    def fits(self, result: Result) -> bool:
        """Whether a known layout fits the result's page."""
        return result.page is not None and self.fit(result.task, result.page) is not None

    def fit(self, task: Task, page: Page) -> Fit | None:
        return self.extractors[task.channel].fit(page, self.get(site_of(page.url)))

    def extract(self, task: Task, page: Page) -> Article:
        """The article of a document's page. Which template gave it is remembered."""
        site, listed = site_of(page.url), listed_fields(task, self._options[task.channel].zone)
        article = self.extractors[task.channel].extract(page, self.get(site), listed)
        # A request that comes a second time may keep fields of its first reading.
        if article.fitted and not task.is_stored:
            self._read[site, hash(self._known[site][1])].append(task.id)
        return article

    def read_by(self, site: str, template: Template) -> Sequence[int]:
        """The requests whose pages this run has extracted with a layout of exactly `template`."""
        return self._read.get((site, hash(template.to_json())), ())

    def put(self, site: str, template: Template) -> None:
        source = template.to_json()
        self._stored.put(site, source)
        self._known[site] = template, source, time.monotonic()
