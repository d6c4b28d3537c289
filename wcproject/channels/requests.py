"""Build a channel's requests from its patterns, adding API keys only as they are sent."""

import datetime as dt
import re
import string
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import quote, quote_plus

from wcproject.channels import placeholders
from wcproject.channels.api_keys import find_keys
from wcproject.channels.placeholders import Value
from wcproject.channels.position import Position
from wcproject.channels.schema import Channel
from wcproject.channels.windows import Step
from wcproject.errors import InputError
from wcproject.lists.addresses import ListAddress
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import resolve

_SECOND = dt.timedelta(seconds=1)
_CLOCK_MARGIN = dt.timedelta(seconds=30)
_SHORTEST_SECRET = 6


def read_secrets(channel: Channel) -> dict[str, str]:
    secrets = find_keys(channel.variables)
    if missing := [name for name, value in secrets.items() if not value]:
        raise InputError(
            "the channel {site_code} needs your key: set the environment variable{value} "
            "{missing}, or run `wcproject key set {name}`",
            name=missing[0],
            site_code=channel.site_code,
            value="s" * (len(missing) > 1),
            missing=" and ".join(missing),
        )
    for name, value in secrets.items():
        if not value.isprintable():
            raise InputError(
                "the environment variable {name} holds a line break; set it again", name=name
            )
    return secrets


def post_link(url: str, body: str, pattern: str) -> Link:
    """Return the POST of `body`, which was made from `pattern`, a form or JSON."""
    kind = "json" if placeholders.is_json(pattern) else "x-www-form-urlencoded"
    return Link(url, "POST", body.encode(), {"Content-Type": f"application/{kind}"})


@dataclass(frozen=True)
class Requests:
    """`secrets` has the API keys by name. A stored link holds `{env:NAME}` in a key's place."""

    channel: Channel
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)

    def page(self, position: Position) -> Link:
        """The request for the page at `position`, with `{env:...}` still standing in it."""
        channel, values = self.channel, self._values(position)
        url = self._url(channel.search_url, values, position)
        if not channel.search_body:
            return Link(url)
        if placeholders.is_json(channel.search_body):
            body = placeholders.fill(channel.search_body, values, placeholders.in_json)
        else:  # A form is escaped as the query of an address is.
            as_address = self._url(f"http://form/?{channel.search_body}", values, position)
            body = as_address.partition("?")[2]
        return post_link(url, body, channel.search_body)

    def lookup(self, position: Position) -> Link:
        return Link(self._url(self.channel.lookup_url or "", self._values(position), position))

    def list_address(self, link: Link, position: Position) -> ListAddress:
        encoding = position.encoding or self.channel.query_encoding
        return ListAddress(link, position.keyword, self._varying, encoding)

    @cached_property
    def _varying(self) -> frozenset[str]:
        patterns = f"{self.channel.search_url}&{self.channel.search_body}"
        return frozenset(re.findall(r"[?&]([^?&=]+)=[^&]*\{", patterns))

    def _url(self, pattern: str, values: Mapping[str, Value], position: Position) -> str:
        encoding = position.encoding or self.channel.query_encoding
        url = placeholders.fill(pattern, values, placeholders.in_address(encoding))
        return resolve("", url, encoding) or url

    def _values(self, position: Position) -> dict[str, Value]:
        channel, window = self.channel, position.window
        start, end = (edge.replace(tzinfo=channel.zone) for edge in (window.start, window.end))
        before = end
        if (
            channel.step is not None and channel.step <= Step.MINUTE
        ):  # APIs refuse a time in the future.
            now = dt.datetime.now(channel.zone).replace(microsecond=0)
            before = end = max(min(end, now - _CLOCK_MARGIN), start + _SECOND)
        elif channel.step is not None:  # An exclusive month or year is the next whole one.
            unit = channel.step.index(window.last) + 1
            before = channel.step.start(unit).replace(tzinfo=channel.zone)
        after = start - _SECOND
        if channel.step is not None:
            after = channel.step.start(channel.step.index(window.start)) - _SECOND
        first = channel.first_page
        return {
            "keyword": position.keyword,
            "since": start,
            "date": start,
            "until": end - _SECOND,
            "after": after.replace(tzinfo=channel.zone),
            "before": before,
            "page": position.number - 1 + (1 if first is None else first) - position.from_zero,
            "offset": position.offset + (first or 0),
            "cursor": position.cursor,
            "lookup": position.lookup,
            "variant": position.variant,
            "era": channel.era_of(start.date()),
        }

    def outgoing(self, link: Link, position: Position, *, is_list: bool) -> Link:
        """Return `link` with the channel's headers and keys, if it goes to the channel's hosts."""
        channel = self.channel
        if not channel.is_own_host(link.url):
            return link
        if is_list and channel.entry_url and not link.entry:
            link = replace(link, entry=channel.entry_url)
        values = self._values(position)
        in_address = placeholders.in_address("utf-8")
        headers = {
            name: self._header(placeholders.fill(value, values, in_address))
            for name, value in channel.headers.items()
        }
        given = {name.lower() for name in headers}
        headers |= {name: v for name, v in link.headers.items() if name.lower() not in given}
        if not (is_list and self.secrets):
            return replace(link, headers=headers)
        return self._revealed(link, headers)

    def for_comments(self, link: Link) -> Link:
        """Return a request of the `[comments]` table with its keys filled in."""
        return self._revealed(link, {name: self._header(v) for name, v in link.headers.items()})

    def _header(self, value: str) -> str:
        """A header holds only ASCII, so the rest is escaped as a browser does in a Referer."""
        return quote(placeholders.reveal(value, self.secrets, str), safe=string.printable)

    def _revealed(self, link: Link, headers: Mapping[str, str]) -> Link:
        in_address = placeholders.in_address("utf-8")
        body = link.body.decode("latin-1")
        escape = placeholders.in_json if placeholders.is_json(body) else in_address
        return replace(
            link,
            url=placeholders.reveal(link.url, self.secrets, in_address),
            body=placeholders.reveal(body, self.secrets, escape).encode("latin-1", "replace"),
            headers=headers,
        )

    def concealed(self, page: Page) -> Page:
        if not self.secrets:
            return page
        return replace(
            page,
            url=self.conceal(page.url),
            body=self.conceal(page.body.decode("latin-1")).encode("latin-1"),
            headers={name: self.conceal(value) for name, value in page.headers.items()},
        )

    def conceal(self, text: str) -> str:
        """Replace each key in `text` by `{env:NAME}`. APIs echo keys in responses and URLs."""
        for name, value in self.secrets.items():
            spellings = {value, quote(value, safe=""), quote(value), quote_plus(value)}
            spellings.add(value.replace("/", "\\/"))
            for spelling in sorted(spellings, key=len, reverse=True):
                if len(value) >= _SHORTEST_SECRET:
                    text = text.replace(spelling, f"{{env:{name}}}")
                else:  # Too short to be told from ordinary text, except as a field's value.
                    text = re.sub(rf"(?<==){re.escape(spelling)}(?!\w)", f"{{env:{name}}}", text)
        return text
