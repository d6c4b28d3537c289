"""Find the user's API keys: in the environment, or else in a file that only the user can read."""

import json
import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from wcproject.errors import InputError, check_version
from wcproject.files.atomic import replacing
from wcproject.files.text import read_text

VERSION = 1
Origin = Literal["environment", "saved", ""]

_LONGEST = 4096
_writing = threading.Lock()


def key_file() -> Path:
    """Return the file of saved keys. It is outside the workspace, which people copy and share."""
    from platformdirs import user_config_path

    if named := os.environ.get("WC_KEY_FILE"):
        return Path(named).expanduser()
    return user_config_path("wcproject", appauthor=False) / "keys.json"


def find_keys(names: Iterable[str]) -> dict[str, str]:
    """Return each name's key, or "" where there is none."""
    keys = {name: _in_environment(name) for name in names}
    saved = {} if all(keys.values()) else _saved()
    return {name: value or saved.get(name, "") for name, value in keys.items()}


def origin_of(name: str) -> Origin:
    """Return where the key that would be used comes from."""
    return "environment" if _in_environment(name) else "saved" if name in _saved() else ""


def save_key(name: str, value: str) -> None:
    if not (value := value.strip()):
        raise InputError("the key is empty")
    if len(value) > _LONGEST or not value.isprintable():
        raise InputError("this is not a key: it is too long, or has invisible characters")
    with _writing:
        _write(_saved() | {name: value})


def remove_key(name: str) -> bool:
    """Forget a saved key. False if there was none."""
    with _writing:
        saved = _saved()
        if found := name in saved:
            _write({other: value for other, value in saved.items() if other != name})
    return found


def _in_environment(name: str) -> str:
    return os.environ.get(name, "").strip()


def _saved() -> dict[str, str]:
    if not os.path.lexists(path := key_file()):
        return {}
    text = read_text(path)
    try:
        content = json.loads(text)
        check_version(content["version"], VERSION, path)
        return {name: value.strip() for name, value in content["keys"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            "{path} is damaged; delete it and enter your keys again", path=path
        ) from None


def _write(keys: Mapping[str, str]) -> None:
    with replacing(key_file()) as scratch:
        scratch.touch(mode=0o600, exist_ok=False)
        scratch.write_text(json.dumps({"version": VERSION, "keys": keys}, indent=2), "utf-8")
