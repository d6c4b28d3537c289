"""Keep a job's corrections, and work out what a new one would change."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace

from wcproject.boilerplate.corrections import Correction
from wcproject.boilerplate.decisions import BlockDecision
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.template import Template
from wcproject.errors import check_version
from wcproject.options import Options
from wcproject.store.store import Store
from wcproject.store.values import Document, Job, Outcome

VERSION = 1
_STATE = "corrections"
_FORMER_TEXTS = "texts_before_corrections"
_SAMPLED_PAGES = 40


def corrections_of(store: Store, job: Job) -> list[Correction]:
    saved = store.jobs.state(job, _STATE, {"version": VERSION, "corrections": []})
    check_version(saved["version"], VERSION, job.name)
    return [Correction(**each) for each in saved["corrections"]]


def set_corrections(store: Store, job: Job, corrections: Sequence[Correction]) -> None:
    """`reextract` applies them to the stored documents, and each later crawl to its own."""
    saved = {"version": VERSION, "corrections": list(map(asdict, corrections))}
    store.jobs.set_state(job, _STATE, saved)


def remember_text(store: Store, job: Job, document: Document) -> None:
    """Note the text of a document whose page gives none, as no extraction could bring it back."""
    texts = store.jobs.state(job, _FORMER_TEXTS, {})
    store.jobs.set_state(job, _FORMER_TEXTS, {document.url: document.text} | texts)


def restore_texts(store: Store, job: Job) -> None:
    """Put back what `remember_text` noted, for the corrections that remain to start from."""
    if texts := store.jobs.state(job, _FORMER_TEXTS, {}):
        found = (each for each in store.documents.of_job(job, fields=["url"]) if each.url in texts)
        restored = [replace(each, text=texts[each.url], nouns=[]) for each in found]
        store.documents.update(job, restored, ["text", "nouns"])


def requests_on(store: Store, job: Job, site: str) -> dict[str, list[int]]:
    """By channel, the requests whose page is on `site` and gave a document."""
    channels = (part.channel for part in store.jobs.parts(job) if part.spider != "records")
    found = {each: store.pages.by_site(job, each, [Outcome.STORED]).get(site) for each in channels}
    return {channel: requests for channel, requests in found.items() if requests}


@dataclass(slots=True)
class Effect:
    """What a correction would do to the pages that were tried."""

    correction: Correction
    changed: int = 0
    mostly_lost: int = 0
    """The documents that would lose over half of their text."""
    emptied: int = 0
    """Those of `mostly_lost` that would have none left."""
    before: int = 0
    after: int = 0
    """The characters of the changed documents."""
    lines: dict[str, None] = field(default_factory=dict)
    """The different lines that would come or go."""

    def add(self, url: str, decisions: Sequence[BlockDecision]) -> None:
        wish = self.correction
        moved = [d.text for d in decisions if d.kept != wish.keep and wish.covers(d.path, d.text)]
        before = sum(len(each.text) for each in decisions if each.kept)
        if moved and wish.is_for(url) and (before or url == wish.url):
            after = before + sum(map(len, moved)) * (1 if wish.keep else -1)
            self.changed += 1
            self.mostly_lost += 2 * after < before
            self.emptied += not after
            self.before, self.after = self.before + before, self.after + after
            self.lines |= dict.fromkeys(moved)


def sampled_pages(
    store: Store, job: Job, requests: dict[str, list[int]], template: Template
) -> Iterator[tuple[int | None, str, list[BlockDecision]]]:
    """Yield the document, address and blocks of some of these pages, as the job reads them now."""
    options = {part.channel: part.options for part in store.jobs.parts(job)}
    for channel, ids in requests.items():
        chosen = Options.model_validate(options[channel])
        extractor = Extractor(chosen, corrections=corrections_of(store, job))
        share = max(_SAMPLED_PAGES // len(requests), 1)
        for result, document in store.pages.of_requests(ids[:share]):
            if result.page and result.page.is_text:
                yield document, result.page.url, extractor.explain(result.page, template)
