"""Keep the schedule of repeated jobs and watches."""

import json
import threading
import time
from pathlib import Path
from typing import NamedTuple

from wcproject.errors import InputError, check_version
from wcproject.files.atomic import write_file
from wcproject.files.text import read_text

VERSION = 1
HOURS = (0, 1, 6, 24, 168)
"""The intervals on offer. 0 is never."""


class Repeat(NamedTuple):
    hours: float
    due: float


class Timetable:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()

    def all(self) -> dict[str, Repeat]:
        with self._lock:
            if not self._path.exists():
                return {}
            text = read_text(self._path)
        try:
            saved = json.loads(text)
            check_version(saved["version"], VERSION, self._path)
            repeats = saved["repeats"].items()
            return {key: Repeat(float(each["hours"]), float(each["due"])) for key, each in repeats}
        except (ValueError, TypeError, LookupError, AttributeError):
            raise InputError(
                "{path} is damaged; delete it and set repeats again", path=self._path
            ) from None

    def set(self, key: str, hours: float, due: float | None = None) -> None:
        with self._lock:
            before = self.all()
            repeats = {name: each for name, each in before.items() if name != key}
            if hours:
                repeats[key] = Repeat(hours, due or time.time() + hours * 3600)
            if repeats != before:
                saved = {name: each._asdict() for name, each in repeats.items()}
                write_file(self._path, json.dumps({"version": VERSION, "repeats": saved}, indent=1))

    def due(self) -> list[str]:
        return [key for key, repeat in self.all().items() if repeat.due <= time.time()]

    def advance(self, key: str) -> None:
        """Set the next run, at the same time of day. Missed runs are not made up."""
        with self._lock:
            if repeat := self.all().get(key):
                step = repeat.hours * 3600
                missed = (time.time() - repeat.due) // step
                self.set(key, repeat.hours, repeat.due + (missed + 1) * step)
