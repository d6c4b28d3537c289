"""The alert that one check of a watch produces, as text and as JSON."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Literal

from pydantic import TypeAdapter

from wcproject.wrappers.watching.changes import Change

VERSION = 1
_LINES_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Literal["fetch failed", "template broken"]
    source: str
    reason: str

    def line(self) -> str:
        return f"! {self.kind}: {self.source}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Alert:
    id: str
    """The same each time that this alert is sent, so that a receiver can drop a repeat."""
    watch: str
    at: str
    """ISO 8601."""
    changes: tuple[Change, ...] = ()
    problems: tuple[Problem, ...] = ()
    recovered: bool = False
    """Whether the problems of the last alert are over."""

    @property
    def title(self) -> str:
        counts = Counter(change.kind for change in self.changes)
        parts = [f"{count:,} {kind}" for kind, count in counts.items()]
        parts += dict.fromkeys(problem.kind for problem in self.problems)
        return f"{self.watch}: {', '.join(parts + ['working again'] * self.recovered)}"

    def text(self, limit: int | None = _LINES_SHOWN) -> str:
        lines = [each.line() for each in self.problems] + [each.line() for each in self.changes]
        shown = lines[:limit]
        rest = [f"... and {len(lines) - len(shown):,} more"] * (len(shown) < len(lines))
        return "\n".join([self.title, *shown, *rest])

    def to_json(self) -> str:
        """Return the alert as JSON, with a `text` key for chat services to display."""
        return json.dumps(
            {"version": VERSION, **asdict(self), "text": self.text()}, ensure_ascii=False
        )


parse_alert = TypeAdapter(Alert).validate_json
"""The inverse of `Alert.to_json`."""
