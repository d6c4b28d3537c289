"""Make a search hit from a row of HTML, JSON or XML."""

import datetime as dt
import re
from dataclasses import dataclass, field, replace
from typing import Any

from selectolax.lexbor import LexborNode

from wcproject.channels import paths
from wcproject.channels.results import Hit
from wcproject.channels.schema import Channel, Fields
from wcproject.lists.addresses import ListAddress, has_id
from wcproject.lists.result_list import Hints
from wcproject.pages.dates import day_of, parse_published
from wcproject.pages.field_text import field_text
from wcproject.pages.fields import address_of, key_of
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest, resolve

_YEAR_OR_MONTH = re.compile(r"((?:19|20)\d\d)[-./년 ]*(?:(0?[1-9]|1[0-2])[.월]?)?")


@dataclass(frozen=True)
class ResultParser:
    """A result page with its channel and request, from which hits are made."""

    channel: Channel
    page: Page
    address: ListAddress
    number: int = 1
    """Which page of the query it is."""
    hints: Hints = field(default_factory=Hints)

    def hit(self, link: Link, label: str = "") -> Hit:
        for pattern, replacement in self.channel.rewrite.items():
            url, count = re.subn(pattern, replacement, link.url, count=1)
            if count:
                link = replace(link, url=resolve(link.url, url) or link.url)
                break
        return Hit(link, self._key(link), label)

    def _key(self, link: Link) -> str:
        """A post's form or script link often carries the search along, as a plain link does."""
        for context in (False, True) if link.identity or link.body else ():
            if link.identity == key_of(link, context) or (context and not link.identity):
                plain_link = Link(address_of(link, context))
                bare = self.address.identity(plain_link)
                return bare.key if bare.key != plain_link.key and has_id(bare.url) else link.key
        return self.address.identity(link).key

    def described(self, row: Any, fields: Fields, link: Link | None = None) -> Hit | None:
        """The result in `row`, or None if it has no address and is not a document itself."""
        if link is None and (url := self._url(row, fields.link)):
            link = Link(url)
        title = " ".join(self._texts(row, fields.title)[:1]).replace("\n", " ")
        text = "\n".join(self._texts(row, fields.text)) if fields.text else None
        # The date's place may hold something else first, such as a position in print.
        stamps, zone = self._texts(row, fields.published), self.channel.zone
        published = next(filter(None, map(self.date, stamps)), "")
        # "3일 전" is too rough to leave a result out by.
        rough = (parse_published(stamp, zone, self.page.fetched_at) for stamp in stamps)
        if link:
            hit = self.hit(link, title)
        elif text:
            key = digest(title.encode(), published.encode(), text.encode(errors="replace"))
            hit = Hit(Link(f"{self.address.link.url.partition('?')[0]}#{key}"), key, title)
        else:
            return None
        return replace(
            hit,
            title=title,
            published=published,
            author=", ".join(dict.fromkeys(self._texts(row, fields.author))),
            outlet=" ".join(self._texts(row, fields.outlet)[:1]),
            text=text,
            shown_day=day_of(published or next(filter(None, rough), ""), zone),
        )

    def _url(self, row: Any, path: str) -> str | None:
        found = paths.select(row, path)[:1] if path and not paths.is_template(path) else []
        if found and isinstance(found[0], LexborNode) and "href" in found[0].attrs:
            return self.page.resolve(found[0].attrs.sget("href"))
        href = paths.first_text(row, path).replace("&amp;", "&")
        return self.page.resolve(href) if href else None

    @staticmethod
    def _texts(row: Any, path: str) -> list[str]:
        if not path or paths.is_template(path):
            values: list[Any] = [paths.first_text(row, path)]
        else:
            values = paths.select(row, path)
        sources = (
            f"<span>{each.inner_html}</span>"
            if isinstance(each, LexborNode)
            else paths.text_of(each)
            for each in values
        )
        return list(filter(None, map(field_text, sources)))

    def date(self, text: str) -> str:
        """ISO 8601, as precise as `text` is. A relative date gives nothing."""
        form, zone = self.channel.date_format, self.channel.zone
        if form:
            try:
                moment = dt.datetime.strptime(text, form)
            except ValueError:
                return parse_published(text, zone)
            if re.search("%[HI]", form):
                return moment.replace(tzinfo=moment.tzinfo or zone).isoformat()
            length = 10 if "%d" in form else 7 if re.search("%[mbB]", form) else 4
            return moment.isoformat()[:length]
        if rough := _YEAR_OR_MONTH.fullmatch(text):
            return f"{rough[1]}-{int(rough[2]):02}" if rough[2] else rough[1]
        return parse_published(text, zone) if text else ""
