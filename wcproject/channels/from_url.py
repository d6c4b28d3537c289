"""Write a channel file from the address of a search that someone made in a browser."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import tomlkit

from wcproject.channels.catalogue import channel_files, packaged_files, parse_channel
from wcproject.channels.key_checks import RESERVED_CODES, check_code
from wcproject.channels.pasted import Pasted, has_keyword
from wcproject.channels.schema import FORMAT_VERSION
from wcproject.errors import InputError
from wcproject.files.atomic import write_file
from wcproject.pages.fields import fields_of
from wcproject.pages.links import Link
from wcproject.pages.urls import site_of, typed_url, without_session
from wcproject.reasons import Reason
from wcproject.workspace import Workspace

_TEMPLATE_SITE = "https://site.example"
_SCRIPT = re.compile(
    r"/(index\.php|api\.php|wiki|wp-json|wp-admin|page/\d+|bbs|news/article\w+\.html)(/.*)?$"
)


@dataclass(frozen=True, slots=True)
class Draft:
    code: str
    text: str
    remarks: tuple[str | Reason, ...] = ()
    """Sentences on how the address was read, for the user to check."""


def template_names() -> list[str]:
    return [file.stem for file in packaged_files("templates")]


def draft_channel(
    url: str,
    keyword: str = "",
    since: dt.date | None = None,
    until: dt.date | None = None,
    *,
    code: str = "",
    name: str = "",
    template: str = "",
) -> Draft:
    """Return a valid channel file for `url`, guessing what is not given. Nothing is fetched."""
    address = without_session(typed_url(url))
    host, code = _host(address), _code(code, address)
    if template:
        document, remarks = tomlkit.parse(_from_template(template, address)), []
    else:
        pasted = Pasted(address, code)
        pasted.mark(keyword, since, until, fragment=url.partition("#")[2])
        document, remarks = tomlkit.document(), pasted.remarks
        document.update({"site_name": "", "site_code": "", "search_url": pasted.url} | pasted.keys)
    document.update(site_name=name or host, site_code=code)
    if template and keyword:
        document["sample_keyword"] = keyword
    text = f"format_version = {FORMAT_VERSION}\n{tomlkit.dumps(document)}"
    parse_channel(text, "the address")
    return Draft(code, text, tuple(remarks))


def is_bare(url: str, keyword: str = "") -> bool:
    """Whether an address shows no search, period or page, so that the site must be looked at."""
    pasted = Pasted(without_session(typed_url(url)), "")
    try:
        pasted.mark(keyword, None, None, fragment=url.partition("#")[2])
    except InputError:
        return not has_keyword(url) and is_bare(url)
    return "{" not in pasted.url


def draft_of_keys(url: str, keys: Mapping[str, Any], code: str = "", name: str = "") -> Draft:
    """Return the channel file with these keys, for the site at `url`."""
    code = _code(code, url)
    head = {"format_version": FORMAT_VERSION, "site_name": name or _host(url), "site_code": code}
    return Draft(code, tomlkit.dumps(head | dict(keys)))


def filled_template(name: str, root: str, values: Mapping[str, str]) -> str:
    """Return a template for the program at `root`, with `values` in its blank fields."""

    def filled(blank: re.Match[str]) -> str:
        return blank[0] + quote(values.get(blank[1], ""), safe="", encoding="latin-1")

    text = re.sub(r"(?<=[?&])(\w+)=(?=&)", filled, _template(name))
    return text.replace(_TEMPLATE_SITE, quote(root, safe="%/:[]"))


def save_draft(draft: Draft, workspace: Workspace, *, replace: bool = False) -> Path:
    path = workspace.channels / f"{draft.code}.toml"
    holders = [f.path for f in channel_files(workspace) if f.path and f.code == draft.code]
    if (holders or path.exists()) and not replace:
        existing = holders[0] if holders else path
        raise InputError(
            "{existing} exists; choose another --code, or replace it with --force",
            existing=existing,
        )
    path = holders[0] if holders else path
    write_file(path, draft.text)
    return path


def _host(url: str) -> str:
    return site_of(url).partition(":")[0]


def _code(typed: str, url: str) -> str:
    try:
        return check_code(typed or _code_for(_host(url)))
    except ValueError as error:
        raise InputError("the code {error}", error=error) from None


def _code_for(host: str) -> str:
    if re.fullmatch(r"[\d.]*|\[.*", host):
        return "local"
    labels = host.split(".")
    named = [each for each in labels[:-1] if each not in ("m", "search", "co", "or", "go", "ac")]
    code = re.sub(r"\W", "_", "_".join(reversed(named[-2:])) or labels[0])[:60]
    taken = {*RESERVED_CODES, *(file.code for file in packaged_files("bundled"))}
    return f"my_{code}" if code in taken else code


def _template(name: str) -> str:
    texts = {file.stem: file.text for file in packaged_files("templates")}
    if name not in texts:
        raise InputError(
            "there is no template {name!r}; there are {names}", name=name, names=", ".join(texts)
        )
    return texts[name]


def _from_template(name: str, address: str) -> str:
    parts, text = urlsplit(address), _template(name)
    if "{keyword}" not in text and (parts.path.strip("/") or parts.query):
        whole = quote(address, safe="%/:?&=+,;@~!$*()")
        return re.sub(rf"{re.escape(_TEMPLATE_SITE)}[^\"]*", lambda _: whole, text)
    folder = _SCRIPT.sub("", parts.path).rstrip("/")
    if parts.path.startswith("/wiki/"):
        folder = "/w"  # Where MediaWiki's short addresses usually have their scripts.
    root = f"{parts.scheme}://{parts.netloc}{folder}"
    return filled_template(name, root, dict(fields_of(Link(address))))
