"""The library and the fetcher that a command's or a spider's settings describe."""

from wcproject.client import Client, Settings
from wcproject.workspace import Workspace, setting
from wcproject.wrappers.library import REPOSITORY_SETTING, Library
from wcproject.wrappers.sources import Opener, opener


def library_for(settings: Settings) -> Library:
    return Library.of(Workspace.from_settings(settings), setting(settings, REPOSITORY_SETTING))


def opener_for(settings: Settings) -> Opener:
    return opener(Client.from_settings(settings))
