"""The library and the fetcher that a command's or a spider's settings describe."""

from typing import Any, Protocol

from wcproject.client import Client
from wcproject.workspace import Workspace, setting
from wcproject.wrappers.library import REPOSITORY_SETTING, Library
from wcproject.wrappers.sources import Opener, opener


class Settings(Protocol):
    def get(self, name: str, /) -> Any: ...

    def getbool(self, name: str, /) -> bool: ...

    def getfloat(self, name: str, /) -> float: ...


def library_for(settings: Settings) -> Library:
    return Library.of(Workspace.from_settings(settings), setting(settings, REPOSITORY_SETTING))


def opener_for(settings: Settings) -> Opener:
    client = Client(
        allow_networks=setting(settings, "WC_ALLOW_NETWORKS").split(","),
        obey_robots=settings.getbool("ROBOTSTXT_OBEY"),
        delay=settings.getfloat("DOWNLOAD_DELAY"),
        timeout=settings.getfloat("DOWNLOAD_TIMEOUT"),
    )
    return opener(client)
