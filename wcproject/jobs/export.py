"""Export a job's documents to files, streamed from the store."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, tzinfo
from pathlib import Path

from wcproject.console import progress
from wcproject.errors import InputError
from wcproject.files.atomic import sweep_scratch, write_file
from wcproject.files.comment_rows import COMMENT_COLUMNS, comment_rows
from wcproject.files.names import safe_name
from wcproject.files.rows import ENDINGS, Row, check_output, write_rows
from wcproject.jobs.sampling import Sample
from wcproject.jobs.selected import checked_filters, selected_documents
from wcproject.options import Options
from wcproject.pages import dates
from wcproject.pages.saved import saved_bytes
from wcproject.pages.urls import digest, site_of
from wcproject.store.filters import NO_FILTERS, Filters
from wcproject.store.store import Store
from wcproject.store.values import Document, Job

ADDED_COLUMNS = ("date", "comments", "views", "likes", "category")
"""They come last, even after the optional columns, since programs count on the others' places."""
_FIRST_COLUMNS = (
    *("id", "url", "channel", "keywords", "title", "author", "outlet", "published", "text"),
    *("nouns", "topic", "attachments", "fetched_at", "duplicate_of"),
)
COLUMNS = _FIRST_COLUMNS + ADDED_COLUMNS
TOPIC_COLUMNS = ("topic_confidence", "topic_step")
"""Added for a job that was classified."""
BIGKINDS = {
    "일자": "published",
    "언론사": "outlet",
    "제목": "title",
    "키워드": "nouns",
    "본문": "text",
    "URL": "url",
}
WARC = ".warc.gz"
EXPORT_ENDINGS = (*ENDINGS, WARC)
_NAMING = ("author", "comments", "text", "attachments")
"""The fields that pseudonymising reads, whichever are written."""


def check_columns(columns: Sequence[str]) -> None:
    known = [*COLUMNS, *TOPIC_COLUMNS, "records", *BIGKINDS]
    for name in columns:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            raise InputError(
                "unknown column {name!r}; the nearest known one is {nearest!r}",
                name=name,
                nearest=nearest,
            )


def export_job(
    store: Store,
    job: Job,
    path: Path,
    *,
    columns: Sequence[str] = (),
    filters: Filters = NO_FILTERS,
    duplicates: bool = True,
    comments: bool = False,
    sample: Sample | None = None,
    pseudonymise: bool = False,
) -> int:
    """Write the job in the format that the ending of `path` names. Return the number of rows.

    With `comments`, a row is a comment, and a `sample` is one of comments.
    """
    check_output(path, ENDINGS if comments else EXPORT_ENDINGS)
    check_columns(columns)
    parts, is_warc = store.jobs.parts(job), path.name.lower().endswith(WARC)
    are_records = not (columns or comments or is_warc) and {p.spider for p in parts} == {"records"}
    if is_warc and pseudonymise:
        raise InputError("a WARC file holds the original pages, so it cannot be pseudonymised")
    if pseudonymise and (are_records or "records" in columns):
        raise InputError("records cannot be pseudonymised, as any of their fields may be a name")
    chosen = _Chosen(store, job, checked_filters(store, [job], filters), duplicates, pseudonymise)
    sweep_scratch(path)
    if are_records:
        from wcproject.jobs.records import write_records

        if not duplicates:
            raise InputError("--no-duplicates is for documents; a job's records are never repeated")
        if sample or replace(filters, channel=()):
            raise InputError("filters and samples are for documents, not for records")
        return write_records(store, job, path)
    if comments:
        rows = progress(chosen.comment_rows(sample), f"Writing {path.name}")
        return write_rows(
            path, rows, (*COMMENT_COLUMNS, "date", "title", "channel"), item="comment"
        )
    if is_warc:
        from wcproject.jobs.warc import write_warc

        documents = progress(chosen.sampled((), sample), f"Writing {path.name}")
        originals = (store.pages.of_document(each.id) for each in documents)
        return write_warc(path, job.name, filter(None, originals))
    if not columns:
        classified = any(part.options.get("model") for part in parts)
        columns = _FIRST_COLUMNS + TOPIC_COLUMNS * classified + ADDED_COLUMNS
    fields = [*(BIGKINDS.get(name, name) for name in columns), "channel", "url"]
    documents = progress(chosen.sampled(fields, sample), f"Writing {path.name}")
    day_of = store.jobs.day_reader(job)
    return write_rows(path, (_row(each, columns, day_of) for each in documents), columns)


@dataclass(frozen=True)
class _Chosen:
    """The documents of one export."""

    store: Store
    job: Job
    filters: Filters
    duplicates: bool
    pseudonymise: bool

    def documents(self, fields: Sequence[str]) -> Iterator[Document]:
        found = selected_documents(
            self.store, self.job, self.filters, fields, duplicates=self.duplicates
        )
        if not self.duplicates and not replace(self.filters, channel=()):
            # Programs count on `--channel` with `--no-duplicates` giving no marked row at all.
            return (each for each in found if each.duplicate_of is None)
        return found

    def sampled(self, fields: Sequence[str], sample: Sample | None = None) -> Iterator[Document]:
        found = self.documents([*fields, *(_NAMING if self.pseudonymise else ())])
        if sample:
            listed = progress(self.documents(("url", "title")), "Drawing the sample")
            ids = sample.draw((f"{each.url} {each.title}", each.id) for each in listed)
            found = (each for each in found if each.id in ids)
        if self.pseudonymise:
            from wcproject.jobs.pseudonyms import Pseudonyms

            return map(Pseudonyms(self.store).apply, found)
        return found

    def comment_rows(self, sample: Sample | None) -> Iterator[Row]:
        parts = self.store.jobs.parts(self.job)
        zones = {part.channel: Options.model_validate(part.options).zone for part in parts}
        posts = self.sampled(["url", "channel", "title", "comments"])
        rows = (row for each in posts for row in _comment_rows(each, zones.get(each.channel)))
        if not sample:
            return rows
        places = sample.draw(
            (f"{each.url} {each.title} {position}", (each.id, position))
            for each in self.documents(("url", "title", "comments"))
            for position in range(len(each.comments))
        )
        return (row for row in rows if (row["document_id"], row["position"]) in places)


def _row(
    document: Document, columns: Sequence[str], day_of: Callable[[Document], date | None]
) -> Row:
    names = (*columns, "id", "url")  # A workbook's sheet of comments names each one's document.
    row = {name: getattr(document, BIGKINDS.get(name, name)) for name in names}
    if row.get("언론사") == "":  # Scripts written for BigKinds group by this column.
        row["언론사"] = site_of(document.url)
    if row.get("일자"):
        day = day_of(document)
        row["일자"] = f"{day:%Y%m%d}" if day else ""
    return row


def _comment_rows(document: Document, zone: tzinfo | None) -> Iterator[Row]:
    """Each has its own day, and the title and channel of its post."""
    post = {"id": document.id, "url": document.url, "comments": document.comments}
    for row in comment_rows(post):
        day = dates.day_of(row["published"], zone or Options().zone)
        yield row | {"date": str(day or ""), "title": document.title, "channel": document.channel}


def save_originals(store: Store, job: Job, channel: str, folder: Path) -> None:
    """Copy each document's page, byte for byte, into `folder`, unless it is there already."""
    documents = selected_documents(store, job, Filters(channel=(channel,)), ("url",))
    for document in progress(documents, f"Saving pages in {folder.name}"):
        path = folder / safe_name(
            f"{channel}-{document.id}-{digest(document.url.encode())[:6]}.html"
        )
        if not path.exists() and (page := store.pages.of_document(document.id)) and page.is_text:
            write_file(path, saved_bytes(page))
