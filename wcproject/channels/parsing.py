"""Reading a channel's answer, whose format is told from its content."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wcproject.channels import paths
from wcproject.channels.hits import ResultParser
from wcproject.channels.html_lists import read_html
from wcproject.channels.json_lists import parse_json, read_json
from wcproject.channels.results import ResultPage
from wcproject.channels.xml_lists import parse_xml, read_xml
from wcproject.pages.links import Anchor, Link, plain_anchors
from wcproject.pages.page import Page

_MAX_SITEMAP_BYTES = 52_428_800  # The limit that sitemaps.org sets.
_NEXT_IN_HEADER = re.compile(r"""<([^<>]+)>[^,<]*;\s*rel=["']?next""")  # RFC 8288


def unpacked(page: Page) -> Page:
    """`page`, or what it holds if it is a gzip file, as many sitemaps are."""
    if not page.body.startswith(b"\x1f\x8b"):
        return page
    try:
        body = zlib.decompressobj(wbits=31).decompress(page.body, _MAX_SITEMAP_BYTES)
    except zlib.error:
        return page
    return replace(page, body=body, content_type="application/xml")


def parse_data(page: Page) -> Any:
    """The JSON value or the XML root of `page`, or None if it is neither."""
    data = parse_json(page.text)
    return parse_xml(page.text, page.content_type) if data is None else data


def read_listing(
    reading: ResultParser, data: Any, anchors: Sequence[Anchor] | None = None
) -> ResultPage:
    """`data` is from `parse_data`. `anchors` are by default the page's plain links."""
    page = reading.page
    if isinstance(data, dict | list):
        listing = read_json(reading, data)
    elif data is not None:
        listing = read_xml(reading, data)
    elif page.url.endswith("/robots.txt"):
        listing = _named_sitemaps(reading)
    elif not page.body.strip():
        listing = ResultPage(fault="the answer is empty" if reading.number == 1 else "")
    elif page.text.lstrip()[:1] in ("{", "["):
        listing = ResultPage(fault="the answer is not valid JSON")
    elif not page.is_text and not page.text.lstrip().startswith("<"):
        listing = ResultPage(fault="the answer is a file, not a list of results")
    else:
        listing = read_html(reading, plain_anchors(page) if anchors is None else anchors)
    if reading.channel.next.startswith(paths.REGEX):
        listing = _next_in_source(reading, listing)
    in_header = _NEXT_IN_HEADER.search(page.headers.get("link", ""))
    if in_header and not listing.next_link and (url := page.resolve(in_header[1])):
        listing = replace(listing, next_link=Link(url))
    return replace(listing, hits=tuple({hit.key: hit for hit in listing.hits}.values()))


def _named_sitemaps(reading: ResultParser) -> ResultPage:
    named = re.findall(r"^\s*sitemap\s*:\s*(\S+)", reading.page.text, re.IGNORECASE | re.MULTILINE)
    urls = filter(None, map(reading.page.resolve, named or ["/sitemap.xml"]))
    return ResultPage(
        tuple(replace(reading.hit(Link(url)), is_list=True) for url in urls), "sitemap"
    )


def _next_in_source(reading: ResultParser, listing: ResultPage) -> ResultPage:
    """The address is often inside a script or a JSON string, with their escapes."""
    source = reading.page.text.replace("\\/", "/").replace("\\u0026", "&").replace("&amp;", "&")
    match = re.search(reading.channel.next.removeprefix(paths.REGEX), source)
    found = match[match.lastindex or 0] if match else ""
    url = reading.page.resolve(found) if found else None
    return replace(listing, cursor=found, next_link=Link(url) if url else None)
