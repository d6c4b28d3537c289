"""Read the form for a new job, and find all that is wrong with it before a process starts."""

import datetime as dt
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wcproject.channels.catalogue import expand_groups, load_channel
from wcproject.channels.requests import read_secrets
from wcproject.channels.search_spec import SearchSpec
from wcproject.classification.model import Model
from wcproject.crawling.arguments import Arguments
from wcproject.crawling.browser.network import read_login
from wcproject.errors import InputError
from wcproject.files.atomic import replacing, write_file
from wcproject.jobs.launch import CrawlSpec
from wcproject.pages.addresslist import AddressList
from wcproject.pages.urls import typed_url
from wcproject.reasons import message
from wcproject.web.classifiers import model_path
from wcproject.web.context import RequestContext
from wcproject.web.fields import (
    chosen_delay,
    new_code,
    period,
    required,
    typed_keywords,
    whole_number,
)

_Arguments = dict[str, Any]


def typed_crawl(ctx: RequestContext) -> CrawlSpec:
    """The crawl that the form describes. It is of no use if `ctx.errors` has any."""
    since, until = period(ctx)
    limit = whole_number(ctx, "limit")
    with ctx.checking("encoding"):
        Arguments.parse({"encoding": ctx.value("encoding")})
    login = _saved_login(ctx)
    spider = ctx.value("kind") if ctx.value("kind") in _KINDS else "channel"
    if spider != "channel" and since and since > dt.date.today():  # A channel has its own zone.
        ctx.errors["since"] = message("since ({since}) is in the future", since=since)
    arguments = _KINDS[spider](ctx, since, until)
    common: _Arguments = {
        "since": since and str(since),
        "until": until and str(until),
        "limit": limit,
    }
    common |= {"encoding": ctx.value("encoding"), "reuse": ctx.value("reuse") and "on"}
    common |= {"browser_login": login, "download_delay": chosen_delay(ctx)}
    common["read_comments"] = ctx.value("no_comments") and "off"
    if ctx.value("read_files") in ("on", "off"):
        common["read_files"] = ctx.value("read_files")
    given = {key: value for key, value in common.items() if value not in (None, "")}
    return CrawlSpec(spider, arguments | given)


def _saved_login(ctx: RequestContext) -> str:
    if not (typed := ctx.value("browser_login").strip('"')):  # Windows copies a path in quotes.
        return ""
    path = Path(typed).expanduser().absolute()
    with ctx.checking("browser_login"):
        read_login(path)
    return str(path)


def _search(ctx: RequestContext, since: dt.date | None, until: dt.date | None) -> _Arguments:
    codes = expand_groups(ctx.values("channels"), ctx.app.workspace)
    if not codes:
        ctx.errors["channels"] = "Choose at least one channel."
    keywords = typed_keywords(ctx)
    if not codes and not keywords:
        with ctx.checking("keywords"):
            required("")
    for code in codes:
        with ctx.checking("channels"):
            channel = load_channel(code, ctx.app.workspace)
            if not ctx.app.crawls.scrapyd:  # Scrapyd has an environment of its own.
                read_secrets(channel)
            lacks_keywords = "keyword" in channel.placeholders and not keywords
            with ctx.checking("keywords" if lacks_keywords else "since"):
                SearchSpec(keywords, since, until).window(channel)
            with ctx.checking("keywords"):
                SearchSpec(keywords).site_queries(channel)
    return {"channels": codes} | ({"keywords": list(keywords)} if keywords else {})


def _address(ctx: RequestContext, name: str) -> str:
    with ctx.checking(name):
        return typed_url(required(ctx.value(name)))
    return ""


def _site(ctx: RequestContext, *_: object) -> _Arguments:
    keywords, code = list(typed_keywords(ctx)), new_code(ctx, "save_as")
    route = ctx.value("read_lists") and "lists"
    if code and not keywords:
        with ctx.checking("keywords"):
            required("")
    chosen = {"keywords": keywords, "save_as": code, "route": keywords and route}
    return {"url": _address(ctx, "url")} | {name: each for name, each in chosen.items() if each}


def held_file(ctx: RequestContext) -> Path | None:
    """The file that came with this form, or with an earlier try of it."""
    with ctx.checking("file"):
        if token := ctx.value("held_file"):
            return ctx.app.uploads.path(token)
    return None


def keep_addresses(ctx: RequestContext, folder: Path) -> Path:
    held = held_file(ctx)
    path = folder / (held.name if held else "addresses.txt")
    if held:
        with replacing(path) as scratch:
            shutil.copyfile(held, scratch)
    else:
        write_file(path, ctx.value("addresses"))
    return path


def _addresses(ctx: RequestContext, *_: object) -> _Arguments:
    has_file = bool(ctx.value("held_file"))
    with ctx.checking("file" if has_file else "addresses"), TemporaryDirectory() as at:
        if has_file and ctx.value("addresses"):
            raise InputError("Give a file or paste addresses, not both.")
        if not has_file:
            required(ctx.value("addresses"))
        path = keep_addresses(ctx, Path(at))
        try:
            AddressList(path)
        except InputError as error:
            raise InputError(error.reason.replace(str(path), path.name)) from None
    return {}


def _topic(ctx: RequestContext, *_: object) -> _Arguments:
    name, _slash, topic = ctx.value("topic").partition("/")
    arguments: _Arguments = {"topic": topic, "budget": whole_number(ctx, "budget")}
    with ctx.checking("topic"):
        path = model_path(ctx.app, required(name))
        Model.load(path).label_of(topic)
        arguments["model"] = str(path)
    with ctx.checking("starts"):
        arguments["url"] = [typed_url(url) for url in required(ctx.value("starts")).split()]
    return {key: value for key, value in arguments.items() if value}


def _records(ctx: RequestContext, *_: object) -> _Arguments:
    with ctx.checking("wrapper"):
        path = ctx.app.wrappers.path(required(ctx.value("wrapper")))
        ctx.app.wrappers.load(path.stem)
        return {"wrapper": str(path), "url": _address(ctx, "page")}
    return {}


_KINDS: dict[str, Callable[[RequestContext, dt.date | None, dt.date | None], _Arguments]] = {
    "channel": _search,
    "site": _site,
    "urls": _addresses,
    "focused": _topic,
    "records": _records,
}
