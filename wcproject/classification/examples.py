"""Load training examples from folders of pages or text, and from stored jobs."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.boilerplate.extractor import Extractor
from wcproject.classification.features import Example, PageFeatures, page_features
from wcproject.classification.saved import ENDINGS, read_file
from wcproject.errors import InputError, WcError
from wcproject.files.text import unreadable
from wcproject.pages.saved import page_files
from wcproject.pages.urls import site_of

if TYPE_CHECKING:
    from wcproject.store.store import Store
    from wcproject.store.values import Document, Job

_ASSET_FOLDERS = ("_files", ".files", "_파일")
"""Suffixes of the folder in which a browser saves a page's frames and images."""


def class_name(text: str) -> str:
    """Normalise to NFC, because macOS decomposes Hangul in file names."""
    return unicodedata.normalize("NFC", text).strip()


def class_folders(folder: Path) -> dict[str, Path]:
    """Each subfolder is a class. A folder that holds the pages itself is a single class."""
    if folder.is_file():
        raise InputError(
            "{folder} is a file; give a folder with a subfolder for each class", folder=folder
        )
    try:
        found = sorted(
            path
            for path in folder.iterdir()
            if path.is_dir()
            and not path.name.startswith((".", "__MACOSX"))
            and not path.name.endswith(_ASSET_FOLDERS)
        )
    except OSError as error:
        raise unreadable(folder, error) from None
    return {class_name(path.absolute().name): path for path in found or [folder]}


def example_files(topic: str, path: Path) -> tuple[list[Path], list[Path]]:
    """The examples at `path`, and the other files there, which cannot be used."""
    if not path.exists():
        raise InputError("{path} does not exist", path=path)
    if not path.is_dir():
        return [path], []
    files = [
        file
        for file in page_files(path, ("",))
        if not any(
            part.startswith(".") or part.endswith(_ASSET_FOLDERS)
            for part in file.relative_to(path).parts[:-1]
        )
        and file.name.lower() not in ("thumbs.db", "desktop.ini")
    ]
    usable = {file for file in page_files(path, ENDINGS) if file.stat().st_size}
    if usable.isdisjoint(files):
        raise InputError(
            "the class {topic!r} is empty: {path} holds no .html or .txt example",
            topic=topic,
            path=path,
        )
    return [f for f in files if f in usable], [f for f in files if f not in usable]


def file_examples(files: Mapping[str, Sequence[Path]]) -> Iterator[Example]:
    extractor = Extractor()
    for topic, paths in files.items():
        for path in paths:
            yield Example(topic, read_file(path, extractor))


def job_examples(store: "Store", job: "Job", topic: str = "") -> Iterator[Example]:
    """The job's documents as one class or, without `topic`, a class for each of its keywords."""
    found = False
    for document in store.documents.of_job(job):
        # A document that two keywords found is an example of neither.
        if document.duplicate_of is None and (topic or len(document.keywords) == 1):
            found = True
            yield Example(topic or document.keywords[0], _features(store, document))
    if not found and topic:
        raise InputError(
            "the class {topic!r} is empty: the job {name!r} has no documents",
            topic=topic,
            name=job.name,
        )
    if not found:
        raise InputError(
            "the job {name!r} has no documents found by one keyword alone; name their class "
            "with --job CLASS={name}",
            name=job.name,
        )


def fetched_examples(store: "Store", job: "Job") -> Iterator[Example]:
    """The pages of an `examples` job, whose channels are the classes."""
    extractor = Extractor()
    lacking = {part.channel for part in store.jobs.parts(job)}
    for result, _ in store.pages.of_job(job):
        assert result.page is not None
        article = extractor.extract(result.page)
        features = page_features(result.page, article.title, article.text)
        lacking.discard(result.task.channel)
        yield Example(result.task.channel, features, outward=result.task.depth > 0)
    if lacking:
        raise WcError(
            "the class {lacking!r} is empty: none of its addresses gave a page",
            lacking=min(lacking),
        )


def _features(store: "Store", document: "Document") -> PageFeatures:
    page = store.pages.of_document(document.id)
    if page is None or not page.is_text:
        return PageFeatures(document.text, document.title, site_of(document.url))
    return page_features(page, document.title, document.text)
