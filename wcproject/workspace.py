"""The folder that holds a user's store, channels and wrappers."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from wcproject.reasons import Reason
    from wcproject.store.store import Store


class _Settings(Protocol):
    def get(self, name: str, /) -> Any: ...


def setting(settings: _Settings, name: str) -> str:
    """One of the `WC_` settings, or else the environment variable of the same name."""
    value = settings.get(name) or os.environ.get(name, "")
    return ",".join(value) if isinstance(value, list | tuple) else str(value)


def _without_password(url: str) -> str:
    url = re.sub(r"(://[^:/@]*):.*@", r"\1@", url)
    return re.sub(r"(?<=[?&])password=[^&]*&?", "", url).rstrip("?&")


@dataclass(frozen=True)
class Workspace:
    home: Path
    store_url: str = field(default="", repr=False)
    """Empty for the SQLite file in `home`."""

    @classmethod
    def from_settings(cls, settings: _Settings) -> "Workspace":
        home = Path(setting(settings, "WC_HOME") or "wcdata").expanduser().absolute()
        url, full_url = setting(settings, "WC_STORE_URL"), os.environ.get("WC_STORE_URL", "")
        # A node is told the address without its password, and may have that in its environment.
        return cls(home, full_url if url == _without_password(full_url) else url)

    @property
    def environment(self) -> dict[str, str]:
        """The variables that make a child process use this workspace.

        A store's address may hold a password, which a command line would show to everyone.
        """
        return {"WC_HOME": str(self.home), "WC_STORE_URL": self.store_url}

    @property
    def public_store_url(self) -> str:
        return _without_password(self.store_url)

    @property
    def store_file(self) -> Path:
        return self.home / "store.sqlite"

    @property
    def channels(self) -> Path:
        return self.home / "channels"

    @property
    def wrappers(self) -> Path:
        return self.home / "wrappers"

    @property
    def dictionaries(self) -> Path:
        return self.home / "dictionaries"

    @property
    def indexes(self) -> Path:
        return self.home / "search"

    def address_lists(self, job_name: str) -> Path:
        """The folder of the lists that were pasted or uploaded for a job."""
        from wcproject.pages.urls import digest

        return self.home / "addresses" / digest(job_name.encode())

    @property
    def danger(self) -> "Reason | None":
        """Why its place may damage the store, if there is a reason."""
        from wcproject.files.places import unsafe_place

        return None if self.store_url else unsafe_place(self.home) or None

    def open_store(self) -> "Store":
        from wcproject.store.store import Store

        return Store.open(self.store_url or self.store_file, self.home)
