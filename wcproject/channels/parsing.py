"""Parse a channel's answer as JSON, XML, a text sitemap or HTML, by its content."""

import gzip
import io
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
from wcproject.channels.schema import Channel
from wcproject.channels.xml_lists import parse_xml, read_xml
from wcproject.pages.links import Anchor, Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pages.urls import resolve
from wcproject.reasons import NO_REASON, Reason

_MAX_SITEMAP_BYTES = 52_428_800  # The limit that sitemaps.org sets.
_NO_CONTENT = 204
_TRUE = ("true", "1", "y", "yes")
_GZIP = b"\x1f\x8b"
_TEXT_SITEMAP = re.compile(r"\s*(#.*\s+)*+https?://[^<>\r\n]+(\r|\n|$)", re.IGNORECASE)
_NEXT_IN_HEADER = re.compile(r"""<([^<>]+)>[^,<]*;\s*rel=["']?next""")  # RFC 8288


def unpacked(page: Page) -> Page:
    """`page`, or what it holds if it is a gzip file, as many sitemaps are.

    A file that is damaged or too large stays packed: a part of it would look like a whole list.
    """
    if not page.body.startswith(_GZIP):
        return page
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(page.body)).read(_MAX_SITEMAP_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        return page
    if len(body) > _MAX_SITEMAP_BYTES:
        return page
    return replace(page, body=body, content_type="application/xml")


def parse_data(page: Page) -> Any:
    """The JSON value or the XML root of `page`, or None if it is neither."""
    data = parse_json(page.text)
    return parse_xml(page.text, page.content_type) if data is None else data


def read_results(
    parser: ResultParser, data: Any, anchors: Sequence[Anchor] | None = None
) -> ResultPage:
    """Return the page's results. `data` is from `parse_data`; `anchors` default to plain links."""
    page = parser.page
    if isinstance(data, dict | list):
        parsed = _with_stated_end(parser.channel, data, read_json(parser, data))
    elif data is not None:
        parsed = _with_stated_end(parser.channel, data, read_xml(parser, data))
    elif page.url.endswith("/robots.txt"):
        parsed = _named_sitemaps(parser)
    elif page.body.startswith(_GZIP):
        parsed = ResultPage(fault=Reason("gzip_unreadable", megabytes=_MAX_SITEMAP_BYTES >> 20))
    elif _TEXT_SITEMAP.match(page.text):
        parsed = _text_sitemap(parser)
    elif not page.body.strip():
        fault = Reason("empty_answer") if parser.number == 1 else NO_REASON
        parsed = ResultPage(fault=fault, says_none=not fault and page.status == _NO_CONTENT)
    elif page.text.lstrip()[:1] in ("{", "["):
        parsed = ResultPage(fault=Reason("invalid_json"))
    elif not page.is_text and not page.text.lstrip().startswith("<"):
        parsed = ResultPage(fault=Reason("file_not_results"))
    else:
        parsed = read_html(parser, plain_anchors(page) if anchors is None else anchors)
    if parser.channel.next.startswith(paths.REGEX):
        parsed = _next_in_source(parser, parsed)
    in_header = _NEXT_IN_HEADER.search(page.headers.get("link", ""))
    if in_header and not parsed.next_link and (url := page.resolve(in_header[1])):
        parsed = replace(parsed, next_link=Link(url))
    return replace(parsed, hits=tuple({hit.key: hit for hit in parsed.hits}.values()))


def _with_stated_end(channel: Channel, data: Any, parsed: ResultPage) -> ResultPage:
    flags = paths.select(data, channel.is_last) if channel.is_last else []
    is_last = any(flag is True or paths.text_of(flag).lower() in _TRUE for flag in flags)
    return replace(parsed, is_last=is_last, reachable=paths.count(data, channel.reachable))


def _named_sitemaps(parser: ResultParser) -> ResultPage:
    named = re.findall(r"^\s*sitemap\s*:\s*(\S+)", parser.page.text, re.IGNORECASE | re.MULTILINE)
    urls = filter(None, map(parser.page.resolve, named or ["/sitemap.xml"]))
    return ResultPage(
        tuple(replace(parser.hit(Link(url)), is_list=True) for url in urls), "sitemap"
    )


def _text_sitemap(parser: ResultParser) -> ResultPage:
    """A whole address a line, as sitemaps.org allows. Any other line is counted as unlinked."""
    lines = [line.strip() for line in parser.page.text.splitlines()]
    urls = [resolve("", line) for line in lines if line and not line.startswith("#")]
    hits = tuple(parser.hit(Link(url)) for url in urls if url)
    if not hits:
        return ResultPage(fault=Reason("file_not_results"))
    return ResultPage(hits, "sitemap", unlinked=urls.count(None))


def _next_in_source(parser: ResultParser, parsed: ResultPage) -> ResultPage:
    """The address is often inside a script or a JSON string, with their escapes."""
    source = parser.page.text.replace("\\/", "/").replace("\\u0026", "&").replace("&amp;", "&")
    match = re.search(parser.channel.next.removeprefix(paths.REGEX), source)
    found = match[match.lastindex or 0] if match else ""
    url = parser.page.resolve(found) if found else None
    return replace(parsed, cursor=found, next_link=Link(url) if url else None)
