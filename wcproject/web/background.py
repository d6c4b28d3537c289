"""Work that the server does beside its pages, and that a restart may simply drop."""

import logging
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from wcproject.errors import WcError
from wcproject.reasons import Reason

logger = logging.getLogger(__name__)
T = TypeVar("T")


class BackgroundTask(Generic[T]):
    def __init__(self, work: Callable[[threading.Event], T]) -> None:
        self.result: T | None = None
        self.error: Reason | str = ""
        self.stop = threading.Event()
        """Work that can end early looks at this."""
        self._done = threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[threading.Event], T]) -> None:
        try:
            self.result = work(self.stop)
        except WcError as error:
            self.error = error.reason
        except Exception:
            logger.exception("Work in the background failed")
            self.error = "Something went wrong. The server’s log has the details."
        finally:
            self._done.set()

    @property
    def is_busy(self) -> bool:
        return not self._done.is_set()

    def wait(self, seconds: float | None) -> "BackgroundTask[T]":
        """Give quick work the time to end, so that its page need not say that it is busy."""
        self._done.wait(seconds)
        return self


class BackgroundTasks(Generic[T]):
    """At most one chore for each key. Only the latest results are kept."""

    def __init__(self, kept: int) -> None:
        self._kept = kept
        self._chores: dict[Hashable, BackgroundTask[T]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> BackgroundTask[T] | None:
        return self._chores.get(key)

    def start(self, key: Hashable, work: Callable[[threading.Event], T]) -> BackgroundTask[T]:
        """Start the work, unless that key's chore is still under way."""
        with self._lock:
            chore = self._chores.pop(key, None)
            if chore is None or not chore.is_busy:
                chore = BackgroundTask(work)
            self._chores[key] = chore
            for old in list(self._chores)[: -self._kept]:
                if not self._chores[old].is_busy:
                    del self._chores[old]
            return chore

    def drop(self, key: Hashable) -> None:
        with self._lock:
            chore = self._chores.pop(key, None)
        if chore:
            chore.stop.set()
            chore.wait(5)
