"""Resolve URLs as a browser does, and canonicalise them to tell when two name the same page."""

import hashlib
import re
from functools import lru_cache
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

from w3lib.url import safe_url_string

from wcproject.errors import InputError

MAX_URL_LENGTH = 8_192

_PLAIN = re.compile(
    r"https?://[a-z0-9.-]+(:[1-9]\d{0,3}|:[1-5]\d{4})?/[A-Za-z0-9_\-./?&=%+,;:~@!*()$]*"
)
_ROOTED = re.compile(r"(https?://|//?)\w.{0,1000}")
_ORIGIN = re.compile(r"https?://[^/?#]*")
_SESSION_IN_PATH = re.compile(r";(jsessionid|phpsessid)=[^/?#;]*", re.IGNORECASE)
_SESSION_NAME = r"(jsessionid|phpsessid|aspsessionid\w*|session_?id|cfid|cftoken)"
_SESSION_FIELD = re.compile(rf"{_SESSION_NAME}=", re.IGNORECASE)
_VOLATILE_FIELD = re.compile(
    rf"({_SESSION_NAME}|[\w.-]*[cx]srf[\w.-]*|_?token|authenticity_token|_wpnonce"
    r"|__requestverificationtoken|__viewstate\w*|__eventvalidation"
    r"|utm_\w+|fbclid|gclid|_)(=|$)",
    re.IGNORECASE,
)
_HOST = re.compile(r"[a-z0-9_][a-z0-9_.-]*|[0-9a-f.]*:[0-9a-f:.]+")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The http(s) address that `href` names, without its fragment, or None if there is none.

    As in browsers, a query is encoded in the page's charset and a path in UTF-8.
    """
    if _ROOTED.fullmatch(href) and (origin := _ORIGIN.match(base)):
        return _resolve_rooted(origin[0], href, encoding)
    return _resolve(base, href, encoding)


def _resolve(base: str, href: str, encoding: str) -> str | None:
    try:
        path, mark, query = href.strip().partition("#")[0].partition("?")
        url = urljoin(base, path.replace("\\", "/") + mark + query)
        if not _PLAIN.fullmatch(url):
            if not url[:8].lower().startswith(("http://", "https://")):
                return None
            charset = "utf-8" if encoding.startswith("utf-16") else encoding
            path, mark, query = url.partition("?")
            url = safe_url_string(path + mark + _in_charset(query, charset), charset)
            parts = urlsplit(url)
            if not _HOST.fullmatch(parts.hostname or "") or parts.port == 0:
                return None
    except ValueError:
        return None
    return url if len(url) <= MAX_URL_LENGTH else None


_resolve_rooted = lru_cache(maxsize=4096)(_resolve)
"""The links of a site's menus mean the same on each of its pages."""


def _in_charset(query: str, charset: str) -> str:
    """Escape each character of `query` that `charset` lacks, as the URL Standard says."""
    return "".join(
        sign if sign.isascii() or sign.encode(charset, "ignore") else f"%26%23{ord(sign)}%3B"
        for sign in query
    )


def typed_url(text: str) -> str:
    """Return the URL for an address that a person typed, perhaps without its scheme."""
    text = text.strip()
    if re.match(r"\w+://[^/?#]*@", text):
        raise InputError("an address may not hold a user name or password")
    bare = re.match(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?([/?]|$)", text)
    local = bare and re.fullmatch(r"localhost|[\d.]+", bare[1])
    url = resolve("", f"{'http' if local else 'https'}://{text}" if bare else text)
    if url is None:
        raise InputError("{text!r} is not an http or https address", text=text)
    return url


@lru_cache(maxsize=4096)
def site_of(url: str) -> str:
    """The host and port that one site's pages share, without a leading `www.`."""
    parts = urlsplit(url)
    place = parts.netloc.rpartition("@")[2].lower()
    return place.removesuffix(_DEFAULT_PORTS.get(parts.scheme, "")).removeprefix("www.")


def without_session(url: str) -> str:
    """Return `url` without session ids and passwords, fit to be shown and shared."""
    path, _, query = url.partition("?")
    if "@" in path:
        path = re.sub(r"^(\w+://)[^/]*@", r"\1", path)
    path = _SESSION_IN_PATH.sub("", path)
    query = "&".join(field for field in query.split("&") if not _SESSION_FIELD.match(field))
    return f"{path}?{query}" if query else path


def lasting_fields(query: str) -> list[bytes]:
    """The sorted, unescaped `name=value` pairs of a query or form that outlast a session."""
    return sorted(
        unquote_to_bytes(field.replace("+", " "))
        for field in query.split("&")
        if field and not _VOLATILE_FIELD.match(field)
    )


def digest(*parts: bytes) -> str:
    """A short, stable name for a sequence of byte strings."""
    return hashlib.blake2b(b"\0".join(parts), digest_size=12).hexdigest()


@lru_cache(maxsize=4096)
def place_of(url: str) -> bytes:
    """Return the site and path of `url` in canonical form."""
    path = _SESSION_IN_PATH.sub("", urlsplit(url).path) or "/"
    return site_of(url).encode() + unquote_to_bytes(path)


@lru_cache(maxsize=4096)
def _url_key(url: str) -> str:
    return digest(place_of(url), *lasting_fields(urlsplit(url).query))


def request_key(url: str, body: bytes = b"") -> str:
    """The identity of a request: equal for two requests that ask for the same page.

    The scheme, `www.`, the order of fields, session ids, CSRF tokens and tracking fields do not
    count. The body does, and a form has the same key whether it is sent by GET or by POST.
    """
    if not body:
        return _url_key(url)
    query = urlsplit(url).query
    if body[:1] in b"{[<-":  # JSON, XML or multipart
        return digest(place_of(url), *lasting_fields(query), body)
    return digest(place_of(url), *lasting_fields(f"{query}&{body.decode('latin-1')}"))
