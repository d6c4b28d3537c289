"""`exclude`: leave documents out of a job's exports and analyses, or bring them back."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.command import WcCommand, add_repeated
from wcproject.console import counted, printable
from wcproject.errors import InputError
from wcproject.filter_arguments import add_filter_arguments, chosen_filters

if TYPE_CHECKING:
    from wcproject.store.store import Store
    from wcproject.store.values import Job

_KINDS = "adverts, obituaries, personnel"
_SHOWN = 20
_LONGEST_RANGE = 1_000_000


class Command(WcCommand):
    """Leave documents out of a job's exports and analyses, or bring them back.

    The store keeps them. Filters such as --where go on excluding what later crawls bring.
    With only a job, it lists the exclusions.
    """

    usage = "JOB [--ids 1,2 | --where QUERY | --likely KINDS] [--reason TEXT] [--undo] [options]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("job", metavar="JOB")
        add_repeated(parser, "--ids", "IDS", "as in 1,2,10-15; or a table with a column id")
        add("--suggest", action="store_true", help=f"only list the likely {_KINDS} notices")
        add("--likely", metavar="KINDS", help=f"exclude what --suggest lists, among {_KINDS}")
        add("--reason", default="", metavar="TEXT", help="the report counts by it")
        add("--with-copies", action="store_true", help="also the documents' near-duplicates")
        add("--dry-run", action="store_true", help="only show what would be excluded")
        meaning = "bring back those named by ids, filters or reason; alone, the latest exclusion"
        add("--undo", action="store_true", help=meaning)
        add_filter_arguments(parser)

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.jobs.exclusion import bring_back

        ids, filters = [key for given in opts.ids for key in _ids(given)], chosen_filters(opts)
        ways = sum(map(bool, (ids, filters, opts.likely, opts.suggest)))
        if ways > 1:
            raise InputError("give only one of --ids, filters, --likely and --suggest")
        if opts.undo and (opts.likely or opts.suggest or opts.dry_run):
            raise InputError("--undo takes --ids, filters or --reason")
        if not ways and not opts.undo and (opts.reason or opts.with_copies or opts.dry_run):
            raise InputError("name the documents, with --ids, --where or --likely")
        with self.workspace.open_store() as store:
            job = store.jobs.named(opts.job)
            if opts.undo:
                chosen = {"ids": ids, "filters": filters, "with_copies": opts.with_copies}
                back = bring_back(store, job, opts.reason, **chosen)
                print(f"Brought back {counted(back, 'document')}.")
            elif opts.suggest:
                _suggest(store, job)
            elif opts.likely:
                for kind, found in _likely(store, job, opts.likely).items():
                    _exclude(store, job, found, opts.reason or kind, opts)
            elif ways:
                _exclude(store, job, ids, opts.reason, opts)
            else:
                _list(store, job)


def _exclude(
    store: "Store", job: "Job", ids: list[int], reason: str, opts: argparse.Namespace
) -> None:
    from wcproject.jobs.exclusion import exclude, matches

    filters, why = chosen_filters(opts), f" ({reason})" * bool(reason)
    if opts.dry_run or not (ids or filters):
        store.exclusions.check(job, ids)
        ids = matches(store, job, filters) if filters else sorted(set(ids))
        ids += store.exclusions.copies(job, ids) if opts.with_copies else []
        for document in store.documents.get(job, ids[:_SHOWN]):
            print(f"{document.id:>7}  {document.date:10}  {printable(document.title)}")
        print(f"{counted(len(ids), 'document')} to exclude{why}. Nothing was changed.")
        return
    change = exclude(store, job, reason, ids=ids, filters=filters, with_copies=opts.with_copies)
    print(f"Excluded {counted(change.excluded, 'document')}{why}.")
    if filters:
        print("Documents that later crawls bring are excluded too, if they match.")
    if change.copies:
        print(
            f"Near-duplicates of these: {len(change.copies):,}. They stay in exports, marked as"
            " duplicates, and are not analysed. --with-copies excludes them too."
        )


def _likely(store: "Store", job: "Job", given: str) -> dict[str, list[int]]:
    from wcproject.jobs.suggestions import KINDS, open_suggestions

    found: dict[str, list[int]] = {kind: [] for kind in re.findall(r"[^\s,]+", given) or [given]}
    if unknown := found.keys() - set(KINDS):
        raise InputError(f"--likely takes {_KINDS}, not {min(unknown)!r}")
    for each in open_suggestions(store, job):
        found.get(each.kind, []).append(each.id)
    return found


def _suggest(store: "Store", job: "Job") -> None:
    from wcproject.jobs.suggestions import open_suggestions

    found = sorted(open_suggestions(store, job), key=lambda each: each.kind)
    for each in found:
        print(f"{each.id:>7}  {each.kind:10}  {printable(each.title)}  ({each.evidence})")
    if found:
        print("Nothing was changed. Exclude some with --ids, or whole kinds with --likely KINDS.")
    else:
        print("No document looks like an advert, an obituary or a personnel notice.")


def _list(store: "Store", job: "Job") -> None:
    from wcproject.jobs.flow import worded_reason

    made = store.exclusions.all(job)
    for each in made:
        how = ", ".join(map(str, each.filters.described())) or "by id"
        print(f"{each.made_at[:10]}  {each.documents:>7,}  {worded_reason(each.reason)} ({how})")
    print(f"{counted(sum(each.documents for each in made), 'document')} excluded.")


def _ids(given: str) -> list[int]:
    if given.lower().endswith((".csv", ".tsv", ".txt", ".xlsx")):
        return _ids_in_table(Path(given))
    ids: list[int] = []
    for part in re.findall(r"[^\s,，]+", given) or [given]:
        span = re.fullmatch(r"(\d{1,18})(?:[-~](\d{1,18}))?", part)
        if not span or not 0 <= int(span[2] or span[1]) - int(span[1]) < _LONGEST_RANGE:
            raise InputError(f"--ids: {part!r} is not an id; write them as in 1,2,10-15")
        ids += range(int(span[1]), int(span[2] or span[1]) + 1)
    return ids


def _ids_in_table(path: Path) -> list[int]:
    """Read the column `id` of an export that was cut down by hand, or a list of ids alone."""
    from wcproject.files.tables import TableFile

    column, ids = None, []
    for line, cells in TableFile(path, lambda cell: cell.lower() == "id"):
        headings = [cell.lower() for cell in cells]
        if "id" in headings:
            column = headings.index("id")
        elif column is None:
            ids += [int(cells[0])] if len(cells) == 1 and cells[0].isdecimal() else []
        elif cell := "".join(cells[column : column + 1]).removesuffix(".0"):
            if not cell.isdecimal():
                raise InputError(f"{path}, line {line}: {cell[:40]!r} is not an id")
            ids.append(int(cell))
    if not ids:
        raise InputError(f"{path} has no ids; put them in a column headed id")
    return ids
