"""Send the browser's requests through the crawler, and share the crawler's cookies with it."""

import json
import re
from collections.abc import Sequence
from http.cookiejar import Cookie as JarCookie
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from requests.cookies import create_cookie
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

from wcproject.crawling.run import Run
from wcproject.errors import InputError
from wcproject.files.text import read_text
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.scriptlinks.gateway import Cookie

_HOW_TO_SAVE = "make one with `python -m playwright open --save-storage=FILE URL`"


class CrawlerNetwork:
    def __init__(self, run: Run) -> None:
        self._run = run

    async def fetch(self, link: Link, with_cookies: bool) -> Page:
        fetcher = self._run.fetcher
        return await fetcher.fetch(link, any_status=True, dont_merge_cookies=not with_cookies)

    @property
    def _jar(self) -> CookieJar:
        middleware = self._run.crawler.get_downloader_middleware(CookiesMiddleware)
        return middleware.jars[None].jar if middleware else CookieJar()

    def _held_for(self, url: str) -> list[JarCookie]:
        host = f".{urlsplit(url).hostname}"
        return [c for c in self._jar if host.endswith(f".{_domain_of(c).lstrip('.')}")]

    def has_session(self, url: str) -> bool:
        return bool(self._held_for(url))

    async def cookies(self, url: str) -> list[Cookie]:
        return [
            {"name": c.name, "value": c.value or "", "domain": _domain_of(c), "path": c.path}
            for c in self._held_for(url)
            if not any(map(c.has_nonstandard_attr, ("HttpOnly", "httponly", "httpOnly")))
        ]

    async def keep(self, cookies: Sequence[Cookie]) -> None:
        for each in cookies:
            cookie = create_cookie(
                each["name"],
                each["value"],
                domain=each["domain"] if "." in each["domain"] else f"{each['domain']}.local",
                path=each.get("path", "/"),
                secure=bool(each.get("secure")),
                rest={"HttpOnly": ""} if each.get("httpOnly") else {},
            )
            self._jar.set_cookie(cookie)


def _domain_of(cookie: JarCookie) -> str:
    """The standard library files a host without a dot under `host.local`."""
    return re.sub(r"^([^.]+)\.local$", r"\1", cookie.domain)


def read_login(path: Path) -> dict[str, Any]:
    """A Playwright storage-state file: the cookies and local storage of the user's own login."""
    try:
        state = json.loads(read_text(path))
        cookies, origins = list(state["cookies"]), list(state.get("origins", ()))
        named = all(isinstance(c[key], str) for c in cookies for key in ("name", "value", "domain"))
    except (ValueError, KeyError, TypeError):
        named = False
    if not named:
        raise InputError(
            "browser_login: {path} is not a saved login; {how_to_save}",
            path=path,
            how_to_save=_HOW_TO_SAVE,
        )
    return {"cookies": cookies, "origins": origins}
