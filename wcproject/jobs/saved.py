"""Extracting saved pages: a folder is a site, and a large one is shared among the cores."""

import multiprocessing
import os
import signal
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from wcproject.boilerplate.extractor import Article, Extractor
from wcproject.boilerplate.frames import frame_source, saved_frame
from wcproject.boilerplate.learning import learn
from wcproject.boilerplate.sites import BATCH, SAMPLE, extract_site, read
from wcproject.boilerplate.template import Template
from wcproject.errors import InputError, WcError
from wcproject.options import Options
from wcproject.pages.page import Page
from wcproject.pages.saved import expand, load_page
from wcproject.pages.similarity import DuplicateIndex, Sketch, sketch

COLUMNS = ("id", "source", "title", "author", "outlet", "published", "text", "duplicate_of", "note")
_FROM_ARTICLE = ("title", "author", "outlet", "published", "text", "fitted")
_SMALLEST_SITE = 5
_BYTES_PER_PROCESS = 12_000_000
"""A process costs a few tenths of a second to start, which fewer bytes of pages do not repay."""
_MOST_PROCESSES = 61
"""The limit on Windows."""
_LOOSE_BATCH = 50

Row = dict[str, Any]
_Done = list[tuple[Row, Sketch | None]]


@dataclass(frozen=True, slots=True)
class Sources:
    sites: list[list[Path]]
    loose: list[Path]
    passed_over: list[Path]
    """Files beside the pages whose names are not those of pages."""

    @classmethod
    def find(cls, paths: Iterable[Path]) -> "Sources":
        sites, loose, passed_over = [], [], []
        for path in dict.fromkeys(paths):
            files = expand([path])
            if path.is_dir():
                sites += _sites_in(path, files)
                passed_over += _others_in(path, files)
            else:
                loose += files
        return cls(sites, loose, passed_over)

    def __len__(self) -> int:
        return sum(map(len, self.sites)) + len(self.loose)

    def effort(self) -> int:
        """The work, in bytes of a site's plain pages. Small files have their own overhead."""

        def weight(path: Path) -> int:
            return path.stat().st_size * (4 if path.suffix == ".gz" else 1) + 20_000

        of_sites = sum(weight(path) for files in self.sites for path in files)
        return of_sites + 3 * sum(map(weight, self.loose))


def _others_in(root: Path, pages: list[Path]) -> list[Path]:
    """The other files, short of hidden ones and of what a browser saves with a page."""
    taken, others = set(pages), []
    for folder, below, names in os.walk(root):
        below[:] = [name for name in below if name[0] != "." and not name.endswith("_files")]
        files = (Path(folder, name) for name in names if name[0] != ".")
        others += [file for file in files if file not in taken]
    return sorted(others)


def _sites_in(root: Path, files: list[Path]) -> list[list[Path]]:
    """The pages by folder. One with only a few, such as `post/index.html`, joins its parent."""
    by_folder = defaultdict(list)
    for file in files:
        by_folder[file.parent].append(file)
    for folder in list(by_folder):
        # A browser saves a page's frames and pictures in NAME_files.
        owner = folder.name.removesuffix("_files")
        if owner != folder.name and any(f.stem == owner for f in by_folder.get(folder.parent, ())):
            del by_folder[folder]
    deepest = max(len(folder.parts) for folder in by_folder)
    for depth in range(deepest, len(root.parts), -1):
        for folder in [each for each in by_folder if len(each.parts) == depth]:
            if len(by_folder[folder]) < _SMALLEST_SITE:
                by_folder[folder.parent] += by_folder.pop(folder)
    return sorted(map(sorted, by_folder.values()))


def open_page(path: Path) -> Page:
    """A saved page or, if it is only a shell, the frame that was saved beside it."""
    page = load_page(path)
    if not page.is_text:
        raise InputError(f"{path} is not a web page")
    if source := frame_source(page):
        if frame := saved_frame(path, source):
            return load_page(frame)
        raise InputError(f"{path} has its body in a frame that was not saved: {source}")
    return page


def readable_pages(files: Iterable[Path], faults: dict[Path, str]) -> Iterator[tuple[Path, Page]]:
    for path in files:
        try:
            yield path, open_page(path)
        except InputError as error:
            faults[path] = str(error)


def spread(files: Sequence[Path], count: int) -> list[Path]:
    """A sample from the smallest file to the largest, which names and order have no part in."""
    ordered = sorted(files, key=lambda path: path.stat().st_size)
    return ordered[len(ordered) // count // 2 :: max(1, len(ordered) // count)][:count]


@dataclass(frozen=True, slots=True)
class _Batch:
    files: list[Path]
    options: Options
    template: Template | None
    is_site: bool

    def run(self) -> _Done:
        extractor = Extractor(self.options)
        faults: dict[Path, str] = {}
        pages = readable_pages(self.files, faults)
        if self.is_site:
            articles, _ = extract_site(pages, extractor, self.template)
        else:
            articles = {path: read(page, extractor, self.template) for path, page in pages}
        done = []
        for path in self.files:
            article = articles.get(path) or Article()
            if article.fault:
                faults[path] = f"{path}: {article.fault}"
            note = faults.get(path) or ("" if article.text else "no body text was found")
            row: Row = {"source": str(path), "note": note, "unreadable": path in faults}
            row |= {name: getattr(article, name) for name in _FROM_ARTICLE}
            done.append((row, sketch(article.text)))
        return done


def _batches(sources: Sources, options: Options, template: Template | None) -> Iterator[_Batch]:
    for files in sources.sites:
        known = template
        if len(files) > BATCH:
            known = learn((page for _, page in readable_pages(spread(files, SAMPLE), {})), template)
        count = -(-len(files) // BATCH)
        for n in range(count):
            share = files[n * len(files) // count : (n + 1) * len(files) // count]
            yield _Batch(share, options, known, is_site=True)
    for at in range(0, len(sources.loose), _LOOSE_BATCH):
        yield _Batch(sources.loose[at : at + _LOOSE_BATCH], options, template, is_site=False)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_processes(batches: Iterator[_Batch], workers: int) -> Iterator[_Done]:
    """In order, and never far ahead of the writer. Ctrl-C is for the parent to handle."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    running: deque[Future[_Done]] = deque()
    try:
        while True:
            running += (
                pool.submit(each.run) for each in islice(batches, 3 * workers - len(running))
            )
            if not running:
                return
            yield running.popleft().result()
    except BrokenProcessPool:
        raise WcError("a worker process died; if memory is short, try --workers 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def extract_saved(
    sources: Sources, options: Options, template: Template | None = None, workers: int | None = None
) -> Iterator[Row]:
    """A row for every file, with `note` saying why one has no text."""
    if workers is None:
        workers = max(1, min(_cores(), sources.effort() // _BYTES_PER_PROCESS, _MOST_PROCESSES))
    batches = _batches(sources, options, template)
    results = _in_processes(batches, workers) if workers > 1 else map(_Batch.run, batches)
    seen = DuplicateIndex()
    for number, (row, made) in enumerate((each for done in results for each in done), 1):
        earlier = seen.add(str(number), made)
        yield row | {"id": number, "duplicate_of": int(earlier) if earlier else None}
