"""Check the host name, password and origin of each request, and set security headers."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import threading
import time
from collections.abc import Iterable
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wcproject.errors import InputError

SESSION_COOKIE = "wcproject_session"
SESSION_SECONDS = 14 * 24 * 3600
MAX_BODY_BYTES = 200 * 1024 * 1024

_SHORTEST_PASSWORD = 8
_GUESSES_A_MINUTE = 10
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
_OPEN_PATHS = ("/login", "/language", "/static/")
_HEADERS = {
    # Style attributes size the bars and the figures. They can load nothing under this policy.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Access:
    """The names that the server answers to, and its password."""

    def __init__(self, host: str = "127.0.0.1", names: Iterable[str] = (), password: str = ""):
        self._names = {name.lower() for name in (host, *names)}
        self._is_local = all(map(is_loopback, self._names))
        if not self._is_local and not password:
            name = min(name for name in self._names if not is_loopback(name))
            raise InputError(
                "{name} can be reached from other machines, so it needs a password; put one in "
                "the environment variable WC_PASSWORD",
                name=name,
            )
        if 0 < len(password) < _SHORTEST_PASSWORD:
            raise InputError(
                "WC_PASSWORD needs at least {shortest_password} characters",
                shortest_password=_SHORTEST_PASSWORD,
            )
        self.needs_password = bool(password)
        self._key = secrets.token_bytes(32)  # A restart ends every session.
        self._password = self._sign(password)
        self._guesses: dict[str, list[float]] = {}
        self._lock = threading.Lock()

    def answers_to(self, host_header: str) -> bool:
        """Tell whether the host is ours. DNS rebinding uses a foreign name, never a number."""
        match = _HOST.fullmatch(host_header.lower())
        host = (match[1] or match[2]) if match else ""
        is_number = _address(host) is not None and not self._is_local
        return is_number or is_loopback(host) or host in self._names

    def _sign(self, text: str) -> str:
        return hmac.new(self._key, text.encode(errors="replace"), hashlib.sha256).hexdigest()

    def check_password(self, guess: str, request: Request) -> None:
        client, now = request.client.host if request.client else "", time.monotonic()
        with self._lock:
            self._guesses = {
                who: recent
                for who, times in self._guesses.items()
                if (recent := [each for each in times if each > now - 60])
            }
            if len(self._guesses.get(client, ())) >= _GUESSES_A_MINUTE:
                raise InputError("Too many wrong passwords. Wait a minute.")
            if not hmac.compare_digest(self._sign(guess), self._password):
                self._guesses.setdefault(client, []).append(now)
                raise InputError("The password is wrong.")

    def new_session(self) -> str:
        end = int(time.time()) + SESSION_SECONDS
        return f"{end}.{self._sign(f'session {end}')}"

    def admits(self, request: Request) -> bool:
        if not self.needs_password:
            return True
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            try:
                self.check_password(token, request)
            except InputError:
                return False
            return True
        end, _, signature = request.cookies.get(SESSION_COOKIE, "").partition(".")
        is_ours = hmac.compare_digest(signature.encode(), self._sign(f"session {end}").encode())
        return is_ours and int(end) > time.time()


def _is_cross_site(request: Request) -> bool:
    """Tell a request from another site or port, by headers that a page cannot forge."""
    headers = request.headers
    site = headers.get("sec-fetch-site", "none")
    if request.method in ("GET", "HEAD"):  # Another site may link here, but not embed or fetch.
        return site.endswith("-site") and headers.get("sec-fetch-dest") != "document"
    source = headers.get("origin") or headers.get("referer")
    try:
        is_foreign = source is not None and urlsplit(source).netloc != headers["host"].lower()
    except ValueError:
        return True
    return is_foreign or site.endswith("-site")


class Guard:
    """ASGI middleware that checks every request."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        if not self._access.answers_to(headers.get("host", "")):
            return PlainTextResponse("Unknown host name; `serve --allow-host NAME` adds one.", 400)
        if _is_cross_site(request):
            return PlainTextResponse("A request from another site was refused.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must state its length.", 411)
        is_admitted = self._access.admits(request)
        if int(headers.get("content-length", 0)) > (MAX_BODY_BYTES if is_admitted else 4096):
            return PlainTextResponse("The request is too large.", 413)
        if is_admitted or path.startswith(_OPEN_PATHS):
            return None
        if "text/html" in headers.get("accept", ""):
            query = urlencode({"next": path if request.method == "GET" else "/"})
            return RedirectResponse(f"/login?{query}", 303)
        return PlainTextResponse("A password is needed.", 401, {"WWW-Authenticate": "Bearer"})
