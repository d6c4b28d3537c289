"""Extract records from pages by script, by section template or by example.

The names in `__all__` are the public Python API. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wcproject.errors import WcError
    from wcproject.wrappers.api import Wrapper, learn, load, pick, query
    from wcproject.wrappers.mapping import XmlMapping
    from wcproject.wrappers.retrieval import Retriever, getpage, postpage
    from wcproject.wrappers.views import Nodes, Regions, view

__all__ = [
    "Nodes", "Regions", "Retriever", "WcError", "Wrapper", "XmlMapping",
    "getpage", "learn", "load", "pick", "postpage", "query", "view",
]  # fmt: skip

_MODULES = ("errors", "wrappers.views", "wrappers.mapping", "wrappers.retrieval", "wrappers.api")

if not TYPE_CHECKING:  # Otherwise a type checker would accept any name.

    def __getattr__(name):
        for module in _MODULES if name in __all__ else ():
            if found := getattr(import_module(f"wcproject.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
