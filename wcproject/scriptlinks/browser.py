"""Find a Chromium-family browser on this machine."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from wcproject.errors import InputError

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
_ON_WINDOWS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_ON_MACOS = ("Chromium", "Google Chrome", "Microsoft Edge")
_PLAYWRIGHT_BUILDS = (
    "chromium_headless_shell-*/*/*headless?shell",
    "chromium_headless_shell-*/*/*headless?shell.exe",
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)


def find_browser(setting: str = "") -> str | None:
    """The path of a Chromium-family browser, or None if there is none. Nothing is started.

    `setting`, or else the environment variable WC_BROWSER, is a path, a command, or "none".
    Without either, an installed Chromium, Chrome or Edge goes before Playwright's own build.
    """
    if named := (setting or os.environ.get("WC_BROWSER", "")).strip():
        if named.lower() == "none":
            return None
        if found := shutil.which(Path(named).expanduser()):
            return found
        raise InputError(
            "WC_BROWSER names {named}, which is not a program on this machine", named=named
        )
    return next(filter(None, map(shutil.which, _places())), None)


def _places() -> Iterator[str]:
    yield from _COMMANDS
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        if folder := os.environ.get(variable):
            yield from (str(Path(folder, program)) for program in _ON_WINDOWS)
    for applications in (Path("/Applications"), Path.home() / "Applications"):
        yield from (str(applications / f"{name}.app/Contents/MacOS/{name}") for name in _ON_MACOS)
    for pattern in _PLAYWRIGHT_BUILDS:
        yield from map(str, sorted(_playwright_folder().glob(pattern), reverse=True))


def _playwright_folder() -> Path:
    if folder := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return Path(folder)
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches/ms-playwright"
    cache = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME")
    return Path(cache or Path.home() / ".cache", "ms-playwright")
