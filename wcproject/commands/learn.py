"""`wcproject learn`: build, show or correct a site's template."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.command import WcCommand, add_output, add_repeated
from wcproject.console import progress, say
from wcproject.errors import InputError, WcError
from wcproject.files.atomic import check_writable, write_file
from wcproject.page_arguments import add_page_arguments, chosen_options, chosen_template
from wcproject.pages.urls import site_of, typed_url

if TYPE_CHECKING:
    from wcproject.boilerplate.extractor import Extractor
    from wcproject.boilerplate.template import Template

_DICTIONARY = Path("taf_rank_dictionary.json")


class Command(WcCommand):
    """Build, show or correct a site's template, and explain a page block by block.

    With saved pages it learns their layouts, and with --labels also content_tp_list,
    taf_boundary_rank and taf_rank_dictionary. With --site it works on the template that crawls of
    that site use. With nothing it lists the sites that have one.
    """

    usage = "[PATH...] [--site HOST] [--labels FILE] [--explain PAGE] [-O FILE] [options]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="*", type=Path, metavar="PATH", help="saved pages of one site")
        add_output(parser, "FILE", "write the template here")
        add("--site", metavar="HOST", help="read and keep the template in the workspace")
        add("--labels", type=Path, metavar="FILE", help="the pages' known body texts")
        add(
            "--dictionary", type=Path, metavar="FILE", help=f"for the ranks; default: {_DICTIONARY}"
        )
        add("--explain", metavar="PAGE", help="a saved page, or the id of a stored document")
        for verb, effect in (
            ("keep", "always keep the blocks at this tag path"),
            ("drop", "always drop them"),
            ("forget", "withdraw such a correction"),
        ):
            add_repeated(parser, f"--{verb}", "TAG_PATH", effect)
        add_page_arguments(parser)

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.boilerplate.explain import template_lines
        from wcproject.boilerplate.extractor import Extractor

        is_corrected = bool(opts.keep or opts.drop or opts.forget)
        if (opts.labels or opts.dictionary) and not opts.paths:
            raise InputError("--labels and --dictionary need the saved pages or their folder")
        if is_corrected and not (opts.site or opts.output or opts.explain):
            raise InputError("a correction needs --site HOST or -O FILE to be kept")
        if not (opts.paths or opts.site or opts.template or opts.explain):
            self._list_sites()
            return
        for path in filter(None, (opts.output, opts.dictionary)):
            check_writable(path)
        options = chosen_options(opts, self.workspace)
        extractor, charset = Extractor(options), options.encoding
        site = site_of(typed_url(opts.site)) if opts.site else ""
        start = chosen_template(opts) or self._stored(site, required=bool(site and not opts.paths))
        learnt = _learnt(opts, extractor, start, charset) if opts.paths else start
        template = _corrected(learnt, opts)
        if opts.explain:
            self._explain(opts.explain, extractor, template, charset)
        elif not (opts.labels or opts.dictionary):
            print("\n".join(template_lines(template)))
        if opts.output:
            write_file(opts.output, template.to_json())
            say(f"Wrote the template to {opts.output}.")
        if site and (opts.paths or opts.template or is_corrected):
            with self.workspace.open_store() as store:
                store.templates.put(site, template.to_json())
            say(
                f"Crawls of {site} will use this template; `extract --job JOB` applies it to a job."
            )

    def _list_sites(self) -> None:
        with self.workspace.open_store() as store:
            sites = store.templates.sites()
        print("\n".join(sites) or "No site has a template yet. Crawl one, or see `learn --help`.")

    def _stored(self, site: str, *, required: bool = False) -> "Template":
        from wcproject.boilerplate.template import Template

        if not site:
            return Template()
        from wcproject.jobs.reextract import stored_template

        with self.workspace.open_store() as store:
            template = stored_template(store, site)
        if template is None and required:
            raise InputError(f"{site} has no template; `wcproject learn` lists the sites that do")
        return template or Template()

    def _explain(
        self, name: str, extractor: "Extractor", template: "Template", charset: str
    ) -> None:
        from wcproject.boilerplate.explain import decision_lines
        from wcproject.jobs.sources import open_page

        if name.isdecimal() and len(name) < 19 and not Path(name).exists():
            with self.workspace.open_store() as store:
                page = store.pages.of_document(int(name))
            if page is None:
                raise InputError(f"there is no file {name}, and no stored page with that id")
            page = page.pinned(charset)
            if not template.layouts:
                own = self._stored(site_of(page.url))
                template = replace(own, corrections={**own.corrections, **template.corrections})
        else:
            page = open_page(Path(name), charset)
        if not extractor.fits(page, template):
            say("No learnt layout fits this page, so the single-page model judges it.")
        print("\n".join(decision_lines(extractor.explain(page, template))))


def _corrected(template: "Template", opts: argparse.Namespace) -> "Template":
    for paths, keep in ((opts.forget, None), (opts.keep, True), (opts.drop, False)):
        for path in paths:
            if keep is None and path not in template.corrections:
                raise InputError(f"the template has no correction for {path}")
            template = template.corrected(path, keep)
    return template


def _learnt(
    opts: argparse.Namespace, extractor: "Extractor", start: "Template", charset: str
) -> "Template":
    from wcproject.boilerplate.explain import published_lines
    from wcproject.boilerplate.known_texts import read_labels
    from wcproject.boilerplate.learning import LEAST_PAGES
    from wcproject.boilerplate.pins import ranks_json
    from wcproject.boilerplate.sites import BATCH, SAMPLE, extract_site
    from wcproject.boilerplate.supervised import learn_from_labels, learn_published
    from wcproject.jobs.sources import readable_pages, spread
    from wcproject.pages.saved import expand

    files = expand(opts.paths)
    faults: dict[Path, str] = {}
    if opts.labels:
        bodies = read_labels(opts.labels, files)
        sample = readable_pages(spread(list(bodies), 3 * SAMPLE), faults, charset)
        template = learn_from_labels(((page, bodies[path]) for path, page in sample), start)
    else:
        articles, template = extract_site(
            readable_pages(spread(files, BATCH), faults, charset), extractor, start
        )
        bodies = {path: article.text for path, article in articles.items()}
    for fault in faults.values():
        say(f"warning: {fault}")
    if opts.labels or opts.dictionary:
        pages = readable_pages(progress(bodies, "Counting texts", len(bodies)), faults, charset)
        found = learn_published((page, bodies[path]) for path, page in pages)
        read = [path for path in bodies if path not in faults]
        for place in found.unfound if opts.labels else ():
            say(f"warning: {read[place]} was left out: its body text is not on the page")
        write_file(dictionary := opts.dictionary or _DICTIONARY, ranks_json(found.ranks))
        print("\n".join(published_lines(found, dictionary)))
    elif not template.layouts and not opts.explain:
        raise WcError(
            f"no layout was learnt: that takes {LEAST_PAGES} different articles that share one"
        )
    return template
