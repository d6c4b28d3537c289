"""The dictionaries that were uploaded for analyses."""

from pathlib import Path

from wcproject.analysis.method import Method
from wcproject.web.context import RequestContext


def uploaded(ctx: RequestContext) -> dict[str, Path]:
    """By name. Every job may use them."""
    paths = sorted(ctx.app.workspace.dictionaries.glob("[!.]*"))
    return {path.name: path for path in paths if path.is_file()}


def editions(method: Method) -> list[int]:
    """Return what changes when one of the method's dictionaries is replaced."""
    return [Path(path).stat().st_mtime_ns for path in method.dictionary]
