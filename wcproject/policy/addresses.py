"""Block requests to private network addresses that the user did not name."""

import ipaddress
import socket
import time
from collections.abc import Callable, Iterable
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from wcproject.errors import FetchError, InputError, RefusedError
from wcproject.reasons import Reason

_CACHE_SECONDS = 300
_CACHE_SIZE = 10_000
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def lookup(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _plain(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """The address, with an IPv4 one unwrapped from IPv6."""
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in _NAT64:
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


class AddressGuard:
    """Admits public addresses, the hosts that the user named, and the allowed networks."""

    def __init__(
        self, networks: Iterable[str] = (), resolver: Callable[[str], list[str]] = lookup
    ) -> None:
        try:
            self._networks = [
                ipaddress.ip_network(each.strip(), strict=False)
                for each in networks
                if each.strip()
            ]
        except ValueError as error:
            raise InputError(
                "WC_ALLOW_NETWORKS: {error}, such as 10.0.0.0/8", error=error
            ) from None
        self._resolver = resolver
        self._named: set[str] = set()
        self._admitted: dict[str, tuple[str, float]] = {}

    def name(self, url: str) -> None:
        """Record that the user named this address, so that its host may be private."""
        host = urlsplit(url).hostname or ""
        self._named.add(host)
        if host in ("localhost", "127.0.0.1", "::1"):
            self._named.update(("localhost", "127.0.0.1", "::1"))

    def admitted(self, url: str) -> str | None:
        """What `check` would return, if that is known without blocking."""
        address, until = self._admitted.get(_host(url), (None, 0.0))
        return address if time.monotonic() < until else None

    def check(self, url: str) -> str:
        """Look the host up and return the address to connect to, or raise.

        Connecting to that very address defeats a name that changes its answer (DNS rebinding).
        It is empty where only a proxy can resolve the name.
        """
        if (known := self.admitted(url)) is not None:
            return known
        host = _host(url)
        try:
            found = self._resolver(host)
        except (OSError, UnicodeError):
            if urlsplit(url).scheme not in getproxies() or proxy_bypass(host):
                raise FetchError(Reason("host_not_found"), passing=True) from None
            found = []
        if host not in self._named and not all(map(self._is_open, found)):
            raise RefusedError(Reason("private_address"))
        address = min(found, key=lambda each: ":" in each, default="")
        if len(self._admitted) >= _CACHE_SIZE:
            self._admitted.clear()
        self._admitted[host] = address, time.monotonic() + _CACHE_SECONDS
        return address

    def _is_open(self, text: str) -> bool:
        address = _plain(text)
        return (
            (address.is_global and not address.is_multicast)
            or str(address) in self._named
            or any(address in network for network in self._networks)
        )


def _host(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise RefusedError(Reason("not_http"))
    return parts.hostname
