"""`wrapper`: make wrappers, and apply them to saved pages and URLs."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.command import WcCommand, add_names, add_output, add_repeated
from wcproject.console import counted, printable, say
from wcproject.errors import FetchError, InputError, PageError, WcError

if TYPE_CHECKING:
    from wcproject.pages.page import Page
    from wcproject.wrappers.records import Record
    from wcproject.wrappers.wrapper import Wrapper


class Command(WcCommand):
    """Learn or pick a wrapper, and extract records with it.

    A PAGE is a saved file or an address. A WRAPPER is a file, or a name in the workspace.
    """

    usage = "{learn,apply,nodes,pick,query,merge,list} ..."
    trailing = "pages"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        actions = parser.add_subparsers(dest="action", required=True, prog="wcproject wrapper")

        def action(name: str) -> argparse.ArgumentParser:
            summary = getattr(self, f"_{name}").__doc__
            sub = actions.add_parser(name, help=summary, description=summary)
            add_repeated(sub, "-s --set", "NAME=VALUE", "override a setting", dest="later_set")
            return sub

        learn, apply, nodes = action("learn"), action("apply"), action("nodes")
        pick, query, merge = action("pick"), action("query"), action("merge")
        action("list")
        learn.add_argument("examples", metavar="EXAMPLES.jsonl", type=Path)
        learn.add_argument(
            "--kind",
            choices=("auto", "detail", "list"),
            default="auto",
            help="one record a page, or many (default: found out)",
        )
        apply.add_argument("wrapper", metavar="WRAPPER")
        query.add_argument("query", metavar="QUERY", help="its text, or a file that holds it")
        merge.add_argument("inputs", metavar="FILE.jsonl|JOB", nargs="+")
        for sub in (apply, query):
            sub.add_argument("pages", metavar="PAGE", nargs="*", help="also a folder of them")
        for sub in (nodes, pick):
            sub.add_argument("page", metavar="PAGE")
        nodes.add_argument("text", metavar="TEXT", nargs="?", default="", help="only those with it")
        pick.add_argument(
            "blocks", metavar="NAME=NODE", nargs="+", help="several are tied together"
        )
        add_names(pick, "--fields", "A,B", "names for the block's texts, in order; - skips one")
        pick.add_argument("--weights", default="0,1,0", metavar="PATH,TAGS,URL")
        pick.add_argument("--loose", action="store_true", help="judge by the three distances alone")
        for sub in (learn, pick):
            add_output(sub, "WRAPPER", "save as a file")
            sub.add_argument("--name", help="save in the workspace")
            add_names(sub, "--key", "FIELD", "the fields that identify a record")
        for sub in (learn, pick, apply):
            sub.add_argument(
                "--where", default="", metavar="CONDITIONS", help="as '$price < 30000'"
            )
        for sub in (apply, query, merge):
            add_output(sub)
            sub.add_argument("--totals", type=Path, metavar="FILE", help="counts by URL directory")
            add_names(sub, "--sum", "FIELD", "add this field up in the totals")

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        opts.set += opts.later_set
        super().process_options(args, opts)

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.wrappers.library import Library
        from wcproject.wrappers.sources import opener

        self._library, self._opener = Library.from_settings(self.settings), opener(self.settings)
        getattr(self, f"_{opts.action}")(opts)

    def _learn(self, opts: argparse.Namespace) -> None:
        """learn a wrapper from pages and the values wanted from them"""
        from wcproject.wrappers.learnt.learning import missed_values
        from wcproject.wrappers.sources import read_examples
        from wcproject.wrappers.views import as_page
        from wcproject.wrappers.wrapper import learn

        path = self._destination(opts, opts.examples)
        examples = read_examples(opts.examples, self._opener)
        wrapper = learn(examples, opts.kind)
        for line in missed_values(wrapper.finder, examples):
            say(f"warning: {line}")
        self._save(wrapper.narrowed(opts.key, opts.where), path, as_page(examples[0].page))
        if opts.kind == "auto" and not (wrapper.is_detail or wrapper.names[1:]):
            say("One field says little: if a page holds just one record, add --kind detail.")

    def _nodes(self, opts: argparse.Namespace) -> None:
        """show the node numbers of a page's texts, for `pick`"""
        from wcproject.wrappers.tree import NodeTree, squeeze

        tree, wanted = NodeTree(self._open(opts.page)), squeeze(opts.text).casefold()
        leaves = [leaf for leaf in tree.leaves if wanted in leaf.text.casefold()]
        for leaf in leaves:
            tags = ">".join([elem.tag for elem in leaf.elem.lineage()][3::-1])
            print(leaf.elem.number, tags, printable(leaf.text[:70]), sep="\t")
        if not leaves:
            say("No text of the page matches. If scripts build it, use a copy saved by a browser.")

    def _pick(self, opts: argparse.Namespace) -> None:
        """make section templates of blocks of a page"""
        from wcproject.wrappers.distances import Weights
        from wcproject.wrappers.wrapper import pick

        path, page = self._destination(opts, Path(opts.page)), self._open(opts.page)
        try:
            by_path, by_tags, by_url = map(float, opts.weights.split(","))
        except ValueError:
            raise InputError(
                f"{opts.weights!r} is not three weights (path, tags, URL) such as 0,1,0"
            ) from None
        weights = Weights(by_path, by_tags, by_url)
        blocks = [block.rpartition("=")[::2] for block in opts.blocks]
        wrapper = pick(page, blocks, opts.fields, weights, strict=not opts.loose)
        self._save(wrapper.narrowed(opts.key, opts.where), path, page)

    def _apply(self, opts: argparse.Namespace) -> None:
        """extract the records of pages"""
        self._extract(self._library.find(opts.wrapper).narrowed(where=opts.where), opts)

    def _query(self, opts: argparse.Namespace) -> None:
        """run a WHERE ... IN ... WITH ... query"""
        from wcproject.files.text import read_text
        from wcproject.wrappers.queries import Query

        is_file = (
            "<" not in opts.query and "$" not in opts.query and opts.query[:5].lower() != "where"
        )
        text = read_text(Path(opts.query)) if is_file else opts.query
        self._extract(Query(text, self._library.find).wrapper, opts)

    def _extract(self, wrapper: "Wrapper", opts: argparse.Namespace) -> None:
        from wcproject.wrappers.sources import apply_to_all

        if not (opts.pages or wrapper.url):
            raise InputError("name the pages to read: files, folders or addresses")
        records = apply_to_all(wrapper, opts.pages or [wrapper.url], self._opener)
        self._write(records, wrapper.names, opts, wrapper)

    def _merge(self, opts: argparse.Namespace) -> None:
        """merge files and jobs of records into one document"""
        from wcproject.jobs.records import records_of
        from wcproject.wrappers.recordfiles import read_records

        records: list[Record] = []
        for name in opts.inputs:
            if name.lower().endswith((".jsonl", ".json")) or Path(name).exists():
                records += (record for _, record in read_records(Path(name)))
            else:
                with self.workspace.open_store() as store:
                    records += records_of(store, store.jobs.named(name))
        names = dict.fromkeys(name for record in records for name in record.fields)
        self._write(records, list(names), opts)

    def _list(self, opts: argparse.Namespace) -> None:
        """list the wrappers in the workspace"""
        library = self._library
        for name in library.names():
            try:
                print(f"{name}: {', '.join(library.load(name).names)}")
            except InputError as error:
                print(f"{name}: damaged ({error})")
        if not library.names():
            say(f"There are no wrappers in {library.folder}.")

    def _open(self, source: str) -> "Page":
        try:
            return self._opener(source)
        except (FetchError, PageError) as error:
            raise WcError(f"{source}: {error}") from None

    def _destination(self, opts: argparse.Namespace, source: Path) -> Path:
        from wcproject.files.atomic import check_writable

        if bool(opts.output) == bool(opts.name):
            raise InputError("give either -O FILE or --name NAME, to say where the wrapper goes")
        path: Path = opts.output or self._library.path(opts.name)
        check_writable(path)
        if path.resolve() == source.resolve():
            raise InputError(f"the wrapper would overwrite {source}; give it another name")
        return path

    @staticmethod
    def _save(wrapper: "Wrapper", path: Path, page: "Page") -> None:
        from wcproject.wrappers.storage import save

        records = wrapper.apply(page).records
        save(wrapper, path)
        found = (
            "one record a page"
            if wrapper.is_detail
            else f"{counted(len(records), 'record')} on this page"
        )
        say(f"Wrote {path}: {found}, with {', '.join(wrapper.names)}.")
        for record in records[:3]:
            say(f"  {json.dumps(record.fields, ensure_ascii=False)[:200]}")

    @staticmethod
    def _write(
        records: Iterable["Record"],
        names: Sequence[str],
        opts: argparse.Namespace,
        wrapper: "Wrapper | None" = None,
    ) -> None:
        from wcproject.files.rows import check_output, write_rows
        from wcproject.wrappers.recordfiles import write_records
        from wcproject.wrappers.totals import Totals

        summed = opts.sum
        if summed and not opts.totals:
            raise InputError("--sum needs --totals FILE")
        if unknown := [name for name in summed if name not in names]:
            raise InputError(f"--sum: there is no field {unknown[0]!r}, only {', '.join(names)}")
        for path in filter(None, (opts.output, opts.totals)):
            check_output(path)
        totals = Totals(summed)
        passing = map(totals.add, records) if opts.totals else records
        if opts.output:
            count = write_records(opts.output, passing, names, wrapper)
            say(f"Wrote {counted(count, 'record')} to {opts.output}.")
        else:
            for record in passing:
                row = {"source": record.source, "fields": record.fields}
                print(json.dumps(row, ensure_ascii=False))
        if opts.totals:
            write_rows(opts.totals, totals.rows(), totals.columns, item="total")
            say(f"Wrote the totals to {opts.totals}.")
