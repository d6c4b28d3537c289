"""The schema of a channel file, from which the reference page is generated."""

import datetime as dt
import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from wcproject.channels import key_checks, placeholders
from wcproject.channels.paths import check_path
from wcproject.channels.windows import Step
from wcproject.options import Options, Words, split_words
from wcproject.pages.urls import site_of

FORMAT_VERSION = 1
COMMON_WORD = "한국"

Address = Annotated[str, AfterValidator(key_checks.check_address)]
Operator = Literal["and", "phrase", "not", "or"]
Where = Annotated[str, AfterValidator(check_path)]


class Fields(BaseModel):
    """Where, inside one result, each of its parts is."""

    model_config = Options.model_config

    link: Where = ""
    """The result's address: a path, or an address with paths in braces, such as
    `https://example.com/post/{id}`."""
    title: Where = ""
    """Its headline."""
    published: Where = ""
    """Its date. A result dated outside the period is counted and not fetched."""
    author: Where = ""
    """Its writers."""
    outlet: Where = ""
    """The paper, blog or journal that it appeared in."""
    text: Where = ""
    """Its whole text. With this key the results are themselves the documents, and their addresses
    are not fetched."""


class CommentRequest(BaseModel):
    """How to ask for one document's comments, where a site loads them apart from the page."""

    model_config = Options.model_config

    url: Annotated[str, AfterValidator(key_checks.check_comments_address)]
    """The address of a page of comments, with placeholders."""
    body: Annotated[str, AfterValidator(key_checks.check_comments_body)] = ""
    """A form or JSON, with placeholders. The request to `url` is then a POST."""
    headers: Annotated[dict[str, str], AfterValidator(key_checks.check_headers)] = Field(
        default_factory=dict
    )
    """Request headers. Of the placeholders, they take only `{env:NAME}`."""
    post: Annotated[str, AfterValidator(key_checks.check_regex)] = r"(\d+)\D*$"
    """A regular expression whose first group finds `{post}` in the document's address. By default
    that is its last number."""
    first_page: int = Field(1, ge=0)
    """The first value of `{page}`."""
    next: Where = ""
    """Where an answer has the value for `{cursor}`, or the address of the next page. Without it,
    `{page}` and `{offset}` rise until a page brings nothing new."""
    total: Where = ""
    """Where an answer states the number of comments. Reading fewer is a gap."""
    closed: str = ""
    """Words in an error answer which mean that the post takes no comments. That is no gap."""
    results: Where = ""
    """Where the comments are. Without it they are found as in a page, and the keys below are not
    used."""
    text: Where = ""
    """Where, inside one comment, its text is."""
    author: Where = ""
    """Its writer."""
    published: Where = ""
    """Its time."""
    id: Where = ""
    """Its id."""
    parent: Where = ""
    """The id of the comment that it answers, in a list that mixes comments and replies."""
    replies: Where = ""
    """Its replies. They are read by the same keys; a JSON path may list alternatives."""
    reply_count: Where = ""
    """The number of its replies. If `replies` has fewer, they are read from `replies_url`."""
    replies_url: Annotated[str, AfterValidator(key_checks.check_comments_address)] | None = None
    """The address of the replies to `{comment}`. Its answers are read as those of `url` are."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if "cursor" in self.placeholders and not self.next:
            raise ValueError("{cursor} needs the key 'next', which says where its value is")
        if placeholders.names_in(self.url + self.body).isdisjoint(("post", "url")):
            raise ValueError("'url' or 'body' must name the post by {post} or {url}")
        if bool(self.results) != bool(self.text):
            raise ValueError("the keys 'results' and 'text' go together")
        if self.replies_url and not (self.id and self.reply_count):
            raise ValueError("'replies_url' needs the keys 'id' and 'reply_count'")
        if "comment" in placeholders.names_in(self.url + self.body):
            raise ValueError("{comment} may stand only in 'replies_url'")
        if placeholders.names_in(" ".join(self.headers.values())) - {"env"}:
            raise ValueError("these headers take no placeholder but {env:NAME}")
        return self

    @property
    def patterns(self) -> str:
        return " ".join((self.url, self.body, self.replies_url or "", *self.headers.values()))

    @property
    def placeholders(self) -> set[str]:
        return placeholders.names_in(self.patterns)


class Channel(Options):
    """One source that can be searched or listed."""

    site_name: str = Field(min_length=1)
    """The name that people know the site by."""
    site_code: Annotated[str, AfterValidator(key_checks.check_code)]
    """The name to give to `crawl`."""
    search_url: Address
    """The address of a result page, feed or sitemap, with placeholders."""
    format_version: int = Field(FORMAT_VERSION, ge=1)
    """The version of this file format that the file was written for."""

    search_body: Annotated[str, AfterValidator(placeholders.check)] = ""
    """A form (`q={keyword}&page={page}`) or JSON, with placeholders. The search is then a POST."""
    headers: Annotated[dict[str, str], AfterValidator(key_checks.check_headers)] = Field(
        default_factory=dict
    )
    """Request headers, with placeholders. They are sent to the host of `search_url` only."""
    api: bool = False
    """True for an official API that you hold a key for. robots.txt then does not bind its
    searches, but still binds the articles. The report says so."""
    query_encoding: Annotated[str, AfterValidator(key_checks.check_encoding)] = "utf-8"
    """The charset in which the site expects a keyword. `euc-kr` means CP949. Without this key,
    a search that finds nothing is tried again in the charset of the site's pages."""
    understands: Annotated[tuple[Operator, ...] | None, BeforeValidator(split_words)] = None
    """What the site's search does itself, out of `and` (words side by side must all occur),
    `phrase` (double quotes), `not` (`-word`) and `or` (`OR` with parentheses). The rest of a
    query is checked on the text."""
    variants: tuple[str, ...] = ()
    """The values of `{variant}`. Each keyword is searched once with each, as for a form that
    searches either titles or texts."""
    entry_url: Address | None = None
    """A page to open before searching, for its session cookie. A field of the search that is
    named as a token, such as `_csrf`, gets the value that it has on this page."""
    lookup_url: Address | None = None
    """An address to fetch once for each keyword, for an API that searches by an id."""
    lookup: Where = ""
    """Where the answer to `lookup_url` has the value for `{lookup}`."""

    eras: dict[dt.date, str] = Field(default_factory=dict)
    """A table of first days and the values of `{era}` from each on, such as a parliament's
    terms."""

    first_page: int | None = Field(None, ge=0)
    """The first value of `{page}` or `{offset}`, if it is not 1 for a page and 0 for an offset."""
    page_size: int | None = Field(None, ge=1)
    """The step of `{offset}`. By default, the number of results on the page."""
    next: Annotated[str, AfterValidator(key_checks.check_next)] = ""
    """Where a page has the address of the next one, or the value for `{cursor}`. After `re:`, a
    regular expression that finds it in the source."""
    more: Annotated[str, AfterValidator(key_checks.check_more)] = ""
    """The selector of a "more" button to press in a browser, or `scroll` for a list that grows
    as it is scrolled."""
    result_cap: int | None = Field(None, ge=1)
    """The most results that one query can reach. A period that reaches it is split."""
    ranked: bool = False
    """True if the results may only seem to be in order of date, as when matches in titles come
    first. Every page is then read, also past the period."""

    results: Where = ""
    """Where the results are: their links, their rows, or the box that holds them."""
    embedded_html: Where = ""
    """Where a JSON answer has the HTML that holds the results."""
    fields: Fields = Field(default_factory=Fields)
    """A table that says where the parts of a result are."""
    date_format: Annotated[str, AfterValidator(key_checks.check_date_format)] = ""
    """The `strptime` format of `fields.published`, if it is an unusual one."""
    total: Where = ""
    """Where a page states the number of hits."""
    reachable: Where = ""
    """Where an API's answer states how many of those hits can be reached by paging."""
    is_last: Where = ""
    """Where an API's answer has a value that is true on the last page."""
    no_results: str = ""
    """Words that the site shows when nothing was found. A first page with neither results nor
    these words is then unreadable."""
    no_results_status: int | None = Field(None, ge=400, le=499)
    """The HTTP status, such as 404, with which the site answers a search that finds nothing."""
    rewrite: Annotated[dict[str, str], AfterValidator(key_checks.check_rewrite)] = Field(
        default_factory=dict
    )
    """A table of regular expressions and their replacements, which turn a result's address into
    its readable form. The first that matches is used."""

    archive: bool = False
    """True for a source that lists articles for every day. `since` is then needed, and an empty
    list, or a day that an index has no sitemap for, is a gap."""
    address_dates: tuple[Annotated[str, AfterValidator(key_checks.check_address_date)], ...] = ()
    """A list of regular expressions that find the date in a listed address: a group with the
    digits of a year, month or day, and a second for the end of a range. What lies over a day
    outside the period is not fetched."""

    group: Annotated[str, AfterValidator(lambda name: name and key_checks.check_code(name))] = ""
    """A name, such as `press`, that stands for all the channels that state it."""
    key_url: Address | None = None
    """The page on which the source issues its API keys."""
    closed: bool = False
    """True if robots.txt is known to refuse the search. It only marks the channel in lists."""
    comments: CommentRequest | None = None
    """A table that says how to ask for each document's comments."""

    sample_keyword: str = Field(COMMON_WORD, min_length=1)
    """A word with many results. `channel check` searches for it when it is given no keyword, and
    a crawl may, to find the site's cap."""
    alternatives: Words = ()
    """Other channels to suggest when this one is refused."""
    caveat: str = ""
    """The limits and terms of the source, which every report then states."""
    caveat_is_gap: bool = True
    """False if `caveat` does not mean that results are missing, so that a job can be complete."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        used = self.placeholders
        if "cursor" in used and not self.next:
            raise ValueError("{cursor} needs the key 'next', which says where its value is")
        if len({"lookup" in used, bool(self.lookup), bool(self.lookup_url)}) > 1:
            raise ValueError("{lookup} and the keys 'lookup_url' and 'lookup' go together")
        if ("variant" in used) != bool(self.variants):
            raise ValueError("{variant} and the key 'variants' go together")
        if ("era" in used) != bool(self.eras) or (self.eras and "date" not in used):
            raise ValueError("{era}, {date} and the table 'eras' go together")
        if self.embedded_html and self.fields.text and not self.results:
            raise ValueError("'fields.text' needs the key 'results', which says where a row is")
        return self

    @property
    def _patterns(self) -> str:
        parts = (self.search_url, self.search_body, self.lookup_url or "", *self.headers.values())
        return " ".join(parts)

    @property
    def placeholders(self) -> set[str]:
        return placeholders.names_in(self._patterns)

    @property
    def is_counted(self) -> bool:
        """Whether pages are asked for by a number."""
        return not self.placeholders.isdisjoint(("page", "offset"))

    @property
    def named_urls(self) -> list[str]:
        """The addresses that the file names, whose hosts may therefore be private."""
        opened = (self.search_url, self.lookup_url or "", self.entry_url or "")
        named = (*opened, self.fields.link, *self.rewrite.values())
        if self.comments:
            named += (self.comments.url, self.comments.replies_url or "")
        return [
            host[0] for url in named if (host := re.match(r"https?://[\w.:\[\]-]+(/|$|\?)", url))
        ]

    def is_own_host(self, url: str) -> bool:
        """Whether `url` is on the host of the search, and no less secure than the search."""
        return any(
            site_of(own) == site_of(url) and urlsplit(url).scheme in ("https", urlsplit(own).scheme)
            for own in (self.search_url, self.lookup_url or self.search_url)
        )

    def era_of(self, day: dt.date) -> str:
        begun = [first for first in self.eras if first <= day]
        return self.eras[max(begun)] if begun else ""

    @property
    def needs_since(self) -> bool:
        return self.archive or self.date_step is not None

    @property
    def variables(self) -> list[str]:
        """The names of this channel's API keys."""
        patterns = f"{self._patterns} {self.comments.patterns if self.comments else ''}"
        return list(dict.fromkeys(placeholders.variables_in(patterns)))

    @property
    def step(self) -> Step | None:
        """The finest period that a query can ask for, or None if it cannot state both ends."""
        lower = placeholders.finest_step(self._patterns, "since", "after")
        upper = placeholders.finest_step(self._patterns, "until", "before")
        return max(lower, upper) if lower and upper else None

    @property
    def date_step(self) -> Step | None:
        """The unit that has a list of its own, for a channel with `{date}`."""
        step = placeholders.finest_step(self._patterns, "date")
        return step and max(step, Step.HOUR)
