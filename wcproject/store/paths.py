"""Store paths relative to the workspace, so that it can be moved or copied."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_MARK = "$workspace"
"""The one key of a stored path. It is an object, so that no text from a page can pass for one."""


@dataclass(frozen=True, slots=True)
class WorkspacePaths:
    folder: Path | None = None
    """Absolute. None for a store that was opened without its workspace."""

    def pack(self, value: Any) -> Any:
        """A JSON value with each path into the workspace made relative."""
        if isinstance(value, Mapping):
            return {key: self.pack(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.pack(each) for each in value]
        folder = self.folder
        if folder and isinstance(value, str) and (value + os.sep).startswith(f"{folder}{os.sep}"):
            return {_MARK: Path(value).relative_to(folder).as_posix()}
        return value

    def unpack(self, value: Any) -> Any:
        """A packed value with its paths leading to where the workspace is now."""
        if isinstance(value, dict):
            if value.keys() == {_MARK} and isinstance(value[_MARK], str):
                return str((self.folder or Path()) / value[_MARK])
            return {key: self.unpack(each) for key, each in value.items()}
        return [self.unpack(each) for each in value] if isinstance(value, list) else value

    def beside(self, path: Path) -> dict[str, str]:
        """The way from the workspace to `path`, packed, wherever that lies."""
        with suppress(ValueError):  # On another drive.
            path = Path(os.path.relpath(path, self.folder))
        return {_MARK: path.as_posix()}
