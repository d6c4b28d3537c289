"""Save an attached file in the user's folder."""

from pathlib import Path

from wcproject.files.atomic import write_file
from wcproject.files.names import safe_name
from wcproject.pages.urls import digest

_LONGEST_PATH = 250
"""Windows allows 259 characters, and a second file of the same name takes nine more."""


def save(folder: Path, name: str, content: bytes) -> Path:
    """Write a file under a safe name. Another file of that name is never overwritten."""
    path = folder / safe_name(name)
    if (excess := len(str(path.absolute())) - _LONGEST_PATH) > 0:
        path = path.with_stem(path.stem[: max(len(path.stem) - excess, 10)].rstrip(" ."))
    if path.exists() and (path.is_dir() or path.read_bytes() != content):
        path = path.with_stem(f"{path.stem}-{digest(content)[:8]}")
    write_file(path, content)
    return path
