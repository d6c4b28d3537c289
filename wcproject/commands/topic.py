"""`topic`: train a classifier, and classify saved pages with it."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wcproject.command import WcCommand, add_output
from wcproject.console import counted, progress, say
from wcproject.errors import InputError, WcError
from wcproject.files.atomic import check_writable

if TYPE_CHECKING:
    from wcproject.classification.features import Example
    from wcproject.classification.model import Model
    from wcproject.store.store import Store

_COLUMNS = ("source", "topic", "topic_confidence", "topic_step", "title")
_NAMED_AT_MOST = 5
_SHOWN_HOSTS = 6
_FEW_EXAMPLES = 10


class Command(WcCommand):
    """Train a classifier from examples, or classify saved pages with one.

    topic train FOLDER -O MODEL: each subfolder holds the pages or .txt files of one class.
    topic classify MODEL PATH... -O FILE: a row for each saved page or text file.
    Only --urls uses the network.
    """

    usage = "(train [FOLDER] | classify MODEL PATH...) -O FILE [options]"
    trailing = "paths"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("action", choices=("train", "classify"))
        parser.add_argument("paths", nargs="*", metavar="PATH", help=argparse.SUPPRESS)
        add_output(parser, "FILE", "the model to write, or the rows (.csv, .xml, .jsonl or .xlsx)")
        sources = parser.add_argument_group("more examples for train; each may be repeated")
        for flag, form, meaning in (
            ("--pages", "CLASS=PATH", "a folder of pages or text, or one file"),
            ("--urls", "CLASS=FILE", "a list of addresses to fetch, or one address"),
            ("--job", "[CLASS=]JOB", "a job's documents; without CLASS, each keyword is a class"),
        ):
            sources.add_argument(flag, action="append", default=[], metavar=form, help=meaning)
        sources.add_argument(
            "--outward",
            type=int,
            default=50,
            metavar="N",
            help="with --urls, visit up to N linked hosts for each class (default: 50)",
        )

    def execute(self, opts: argparse.Namespace) -> None:
        opts.paths = list(map(Path, opts.paths))
        if opts.output is None:
            raise InputError("name the file to write with -O")
        if opts.action == "train":
            self._train(opts)
        elif len(opts.paths) < 2 or opts.pages or opts.urls or opts.job:
            raise InputError("write: topic classify MODEL PATH... -O FILE")
        else:
            _classify(opts.paths[0], opts.paths[1:], opts.output)

    def _train(self, opts: argparse.Namespace) -> None:
        from wcproject.classification.examples import class_name, file_examples, job_examples
        from wcproject.classification.training import check_classes, train

        check_writable(opts.output)
        if opts.outward < 0:
            raise InputError("--outward cannot be negative")
        files, addresses = _files(opts), _addresses(opts.urls)
        sources = [file_examples(files)]
        with ExitStack() as stack:
            if opts.job or addresses:
                store = stack.enter_context(self.workspace.open_store())
            for text in opts.job:
                named = "=" in text and not store.jobs.find(text)
                topic, name = _pair("--job", text) if named else ("", text)
                sources.append(job_examples(store, store.jobs.named(name), class_name(topic)))
            if not opts.job:
                check_classes(list({*files, *addresses}))
            if addresses:
                sources.append(self._fetch(store, addresses, opts.outward))
            total = None if opts.job or addresses else sum(map(len, files.values()))
            model = train(progress(chain(*sources), "reading examples", total))
        model.save(opts.output)
        print("\n".join([*_describe(model), "", f"Wrote the model to {opts.output}"]))

    def _fetch(
        self, store: "Store", addresses: dict[str, list[str]], outward: int
    ) -> Iterator["Example"]:
        """Crawl the example URLs. The job is deleted only at the end, so a run can resume."""
        from spiders.examples import ExamplesSpider
        from wcproject.classification.examples import fetched_examples
        from wcproject.commands.crawl import run_spider

        arguments = {"addresses": addresses, "outward": outward, "nouns": "off"}
        try:
            name = run_spider(self.settings, ExamplesSpider, arguments, quiet=True)
        except WcError as error:
            raise type(error)(f"cannot fetch the examples: {error}") from None
        job = store.jobs.named(name)
        named = {url for urls in addresses.values() for url in urls}
        missed = (row for row in store.jobs.missed(job) if row["url"] in named)
        _warn("could not fetch", (f"{row['url']} ({row['reason']})" for row in missed))
        yield from fetched_examples(store, job)
        store.jobs.delete(job)


def _pair(flag: str, text: str) -> tuple[str, str]:
    from wcproject.classification.examples import class_name

    topic, _, source = text.partition("=")
    if not (topic.strip() and source) or "://" in topic:
        raise InputError(f"{flag} {text}: name the class first, as in {flag} sports={text}")
    return class_name(topic), source


def _files(opts: argparse.Namespace) -> dict[str, list[Path]]:
    from wcproject.classification.examples import class_folders, example_files

    places = [pair for folder in opts.paths for pair in class_folders(folder).items()]
    for text in opts.pages:
        topic, source = _pair("--pages", text)
        places.append((topic, Path(source).expanduser()))
    files: dict[str, list[Path]] = {}
    for topic, path in places:
        usable, others = example_files(topic, path)
        files.setdefault(topic, []).extend(usable)
        _warn("passed over, as empty or neither .html nor .txt:", map(str, others))
    return files


def _addresses(pairs: list[str]) -> dict[str, list[str]]:
    from wcproject.pages.addresslist import AddressList
    from wcproject.pages.urls import typed_url

    addresses: dict[str, list[str]] = {}
    for text in pairs:
        topic, source = _pair("--urls", text)
        if "://" in source:
            urls = [typed_url(source)]
        else:
            listed = AddressList(Path(source).expanduser())
            urls = [url for url, _ in listed]
            _warn("rows without an address:", filter(None, [str(listed.without_address)]))
        addresses.setdefault(topic, []).extend(urls)
    return addresses


def _first(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def _warn(heading: str, items: Iterable[str]) -> None:
    if found := list(items):
        say(f"warning: {heading} {_first(found, _NAMED_AT_MOST)}")


def _describe(model: "Model") -> Iterator[str]:
    """Yield lines on the model's accuracy, and on each class's words and hosts."""
    total = sum(each.examples for each in model.classes)
    if model.accuracy is None:
        yield "Cross-validated accuracy: unknown, since a class has only one distinct example"
    else:
        baseline = max(each.examples for each in model.classes) / total
        yield (
            f"Cross-validated accuracy: {model.accuracy:.1%} on {total:,} examples"
            f" (always guessing the largest class: {baseline:.1%})"
        )
    for label, each in enumerate(model.classes):
        right = "" if each.right is None else f", {each.right / each.examples:.0%} recognised"
        hosts = model.hosts.distinctive(label)
        yield ""
        yield f"{each.name}: {counted(each.examples, 'example')}{right}"
        yield f"  words: {', '.join(each.words) or 'none stands out'}"
        yield f"  hosts: {_first(hosts, _SHOWN_HOSTS) or 'none of its own'}"
        if each.examples < _FEW_EXAMPLES:
            yield f"  {_FEW_EXAMPLES} or more examples would make this class more reliable"


def _classify(model_path: Path, paths: list[Path], output: Path) -> None:
    from wcproject.classification.model import Model
    from wcproject.classification.saved import ENDINGS, SavedPages
    from wcproject.files.rows import check_output, write_rows
    from wcproject.pages.saved import expand

    check_output(output)
    model = Model.load(model_path)
    files = expand(paths, ENDINGS)
    topics: Counter[str] = Counter()
    faults: list[str] = []

    def rows() -> Iterator[dict[str, Any]]:
        for each in progress(SavedPages(files).classified(model), "classifying", len(files)):
            result = each.result
            topics[result.topic or "unclassified"] += 1
            faults.extend(filter(None, [each.fault]))
            if len(faults) == len(files):
                raise InputError(faults[0])
            values = str(each.path), result.topic, result.confidence, result.step.value
            yield dict(zip(_COLUMNS, (*values, each.title), strict=True))

    count = write_rows(output, rows(), _COLUMNS, item="page")
    _warn("left unclassified:", faults)
    counts = ", ".join(f"{number:,} {topic}" for topic, number in topics.most_common())
    print(f"Wrote {counted(count, 'row')} to {output}: {counts}")
