"""Recognise the program behind a page by `programs.toml`, and fill in its channel templates."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any

from wcproject.channels.from_url import filled_template
from wcproject.pages.fields import fields_of
from wcproject.pages.links import Link
from wcproject.routes.route import Kind, Route, is_on_site
from wcproject.routes.start import Start


@cache
def _programs() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("programs.toml").read_text("utf-8"))


def template_routes(start: Start) -> Iterator[Route]:
    """Yield the templates of the page's program that cover what the start address asks for."""
    source = start.page.text
    for name, program in _programs().items():
        if not (mark := next(filter(None, (re.search(m, source) for m in program["marks"])), None)):
            continue
        root = start.page.resolve(f"{mark.groupdict().get('root') or ''}/") or ""
        root = (root if is_on_site(root, start.page.url) else start.origin).rstrip("/")
        values = dict(start.fields)
        for found in filter(None, (re.search(each, source) for each in program.get("values", ()))):
            values |= found.groupdict()
        is_site = not start.is_board or (start.is_at(root) and not start.fields)
        for search in program["searches"]:
            if ("site" if is_site else "board") not in search["covers"]:
                continue
            keys = _keys(
                filled_template(search["template"], root, {} if is_site else values), start
            )
            url = keys["search_url"]
            sent = dict(fields_of(Link(url)))
            if is_site or (values.keys() <= sent.keys() and (values or start.is_at(url))):
                is_whole = search.get("whole", False)
                yield Route(Kind.TEMPLATE, search["template"], keys, name, is_known_whole=is_whole)


def _keys(template: str, start: Start) -> dict[str, Any]:
    keys = tomllib.loads(template)
    del keys["site_name"], keys["site_code"]
    # A post's page has its writer, comments and files too, so it is fetched.
    keys.get("fields", {}).pop("text", None)
    if start.page.encoding == "cp949":
        keys["query_encoding"] = "euc-kr"
    return keys
