"""Read a job's stored pages in a fixed order, so that what is learnt depends only on the pages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from wcproject.boilerplate.agreement import read_alike
from wcproject.boilerplate.extractor import Article, Extractor
from wcproject.boilerplate.regions import Fit
from wcproject.boilerplate.sites import BATCH, extract_site, read
from wcproject.boilerplate.template import Template
from wcproject.console import progress
from wcproject.jobs.corrections import corrections_of
from wcproject.jobs.documents import listed_fields
from wcproject.options import Options
from wcproject.pages.page import Page
from wcproject.store.store import Store
from wcproject.store.values import Job, Result


@dataclass(frozen=True, slots=True)
class Reading:
    result: Result
    document_id: int | None
    article: Article


class SiteReader:
    """Reads one channel's pages of one site. `template` gains the layouts that they teach."""

    def __init__(self, store: Store, job: Job, options: Options, template: Template) -> None:
        self._store, self._options = store, options
        corrections = corrections_of(store, job)
        self._extractor = Extractor(options, corrections=corrections)
        pins = options.content_tp_list, options.taf_boundary_rank, options.taf_rank_dictionary
        self._is_overruled = bool(corrections or template.corrections or any(pins))
        self.template = template

    def batches(
        self, requests: Sequence[int], read_by: Mapping[int, Template] | None = None
    ) -> Iterator[list[Reading]]:
        """Yield a reading of each page. One that fits no layout waits until all are learnt.

        A page is passed over if the template that it was `read_by` surely gave the same.
        """
        former = read_by if read_by and not self._is_overruled else {}

        def is_settled(request: int, page: Page, fit: Fit) -> bool:
            return request in former and read_alike(page, fit, former[request])

        unfitted: list[int] = []
        for originals in self._originals(requests):
            # Copies, so that each page's tree is freed as soon as it has been read.
            pages = ((key, replace(r.page)) for key, (r, _) in originals.items() if r.page)
            listed = {
                key: listed_fields(r.task, self._options.zone) for key, (r, _) in originals.items()
            }
            articles, self.template = extract_site(
                pages, self._extractor, self.template, listed, is_settled
            )
            read_now = [key for key in originals if key in articles]
            if len(requests) > BATCH:
                unfitted += (key for key in read_now if not articles[key].fitted)
                read_now = [key for key in read_now if articles[key].fitted]
            yield [Reading(*originals[key], articles[key]) for key in read_now]
        for originals in self._originals(unfitted):
            yield [Reading(r, key, self.read(r, self.template)) for r, key in originals.values()]

    def read(self, result: Result, template: Template) -> Article:
        assert result.page is not None
        listed = listed_fields(result.task, self._options.zone)
        return read(result.page, self._extractor, template, listed)

    def _originals(self, requests: Sequence[int]) -> Iterator[dict[int, tuple[Result, int | None]]]:
        originals = {}
        for result, key in progress(
            self._store.pages.of_requests(requests), "Extracting", len(requests)
        ):
            if result.page and result.page.is_text:
                page = result.page.pinned(self._options.encoding)
                originals[result.task.id] = replace(result, page=page), key
            if len(originals) == BATCH:
                yield originals
                originals = {}
        if originals:
            yield originals
