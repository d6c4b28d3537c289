"""Session tokens: finding a page's, and putting fresh ones into a request that was stored."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote_plus

from wcproject.pages.fields import TOKEN, fields_of
from wcproject.pages.links import Link
from wcproject.pages.page import Page

_IN_PATH = re.compile(r";jsessionid=([\w.!-]*)", re.IGNORECASE)
_PATH_NAME = ";jsessionid"


def tokens_on(page: Page) -> dict[str, str]:
    """The page's tokens by name. One that differs from row to row belongs to no session."""
    found: dict[str, set[str]] = {}
    for node in page.tree.css("input[type=hidden i][name], meta[name]"):
        name = node.attrs.sget("name")
        value = node.attrs.get("value") or node.attrs.get("content")
        if value and TOKEN.fullmatch(name) and not re.search("header|param", name):
            found.setdefault(name, set()).add(value)
    tokens = {name: values.pop() for name, values in found.items() if len(values) == 1}
    if "jsessionid" in page.text and (in_path := _IN_PATH.search(page.text)):
        tokens[_PATH_NAME] = in_path[1]
    return tokens


def tokens_in(link: Link) -> set[str]:
    pairs = (*fields_of(link), *link.headers.items())
    return {v for name, v in pairs if v and TOKEN.fullmatch(name)} | {*_IN_PATH.findall(link.url)}


def with_tokens(link: Link, tokens: Mapping[str, str]) -> Link:
    """`link` with its session's tokens replaced. The rest stays as it is, byte for byte."""
    session = f"{_PATH_NAME}={tokens[_PATH_NAME]}" if _PATH_NAME in tokens else ""
    url, body = _IN_PATH.sub(session, link.url), link.body.decode("latin-1")
    named = {name: value for name, value in tokens.items() if name != _PATH_NAME}
    # A script may copy a meta tag's token into a field or a header of another name.
    only = next(iter(named.values())) if len(set(named.values())) == 1 else None
    for name, old in fields_of(link):
        new = named.get(name) or (only if re.search("(?i)[cx]srf", name) else None)
        if new and new.isascii() and TOKEN.fullmatch(name):
            if body.startswith(("--", "{")):
                body = body.replace(old, new) if old else body
            else:
                body = _with_field(body, name, new)
            path, mark, query = url.partition("?")
            url = path + mark + _with_field(query, name, new)
    csrf = only or next((v for name, v in named.items() if re.search("(?i)[cx]srf", name)), None)
    headers = {n: csrf if csrf and TOKEN.fullmatch(n) else v for n, v in link.headers.items()}
    return replace(link, url=url, body=body.encode("latin-1"), headers=headers)


def _with_field(query: str, name: str, value: str) -> str:
    starts = (f"{name}=", f"{quote_plus(name, encoding='latin-1')}=")
    return "&".join(
        f"{part.partition('=')[0]}={quote_plus(value)}" if part.startswith(starts) else part
        for part in query.split("&")
    )
