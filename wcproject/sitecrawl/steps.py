"""The place of one request in the walk through a list. Its task carries it, so a walk resumes."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from wcproject.lists.movement import Snapshot
from wcproject.lists.period import Jump, Trend
from wcproject.pages.links import Link, link_from_json, link_to_json
from wcproject.pages.urls import digest
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.sitecrawl.page_links import Numbering
from wcproject.sitecrawl.row_dates import Meaning
from wcproject.store.values import Role, Task

_LISTS_FIRST = 2.0
"""The sooner a list is read to its end, the less it moves meanwhile."""
_NO_TREND = Trend()


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    link: Link
    number: int = 1
    """The page that `link` asks for."""
    walk: str
    """The name of the list."""
    serial: int = 0
    """How many requests of the walk came before."""

    start: Link
    """The page at which the walk began."""
    start_number: int = 1
    first_row: str = ""
    """The key of its last row. Sites show the first page for a number that they do not have."""
    origin: Link
    """The page at which each reading begins, which is a later one after a jump."""
    origin_number: int = 1
    reading: int = 1
    saved: int = 0
    """How many snapshots of the walk are kept in the job's state."""
    previous: Snapshot | None = None
    """The page before. It is saved with this one, as many first pages may begin one walk."""
    layout: str = ""

    offered: int = 0
    """The highest page that a pager of this reading has promised."""
    spare: tuple[Link, ...] = ()
    may_end: bool = False
    """Whether the page before showed itself to be the last, although its pager goes on."""
    restarted: bool = False
    """Whether a reading was begun afresh because a promised page had no rows."""
    broken: bool = False
    """Whether a page was given up. That is a gap already, so no more is judged."""

    trend: Trend = _NO_TREND
    meaning: Meaning = Meaning.WRITTEN
    jump: Jump | None = None
    """Set while the first page of the period is looked for."""
    numbered: tuple[Link, Numbering] | None = None
    may_jump: bool = True

    def task(self, data: dict[str, Any], depth: int) -> Task:
        """Return the task for this step. `data` is what every task of the site carries."""
        # A page that failed may be read by a later run, and then leads on beside the broken walk.
        key = digest(f"{self.walk} {self.serial} {self.broken}".encode())
        data = {**data, "as": ReachedAs.LIST_PAGE, "step": self._to_json()}
        return Task(self.link, Role.LIST, _LISTS_FIRST, depth, data=data, key=key)

    def _to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        del values["link"]
        return values | {
            ReachedAs.START: link_to_json(self.start),
            "origin": link_to_json(self.origin),
            "previous": self.previous and asdict(self.previous),
            "spare": list(map(link_to_json, self.spare)),
            "jump": self.jump and asdict(self.jump),
            "numbered": self.numbered and [link_to_json(self.numbered[0]), self.numbered[1]],
        }

    @classmethod
    def of(cls, task: Task) -> "Step | None":
        if not (values := task.data.get("step")):
            return None
        numbered = values["numbered"]
        read = {
            "link": task.link,
            ReachedAs.START: link_from_json(values[ReachedAs.START]),
            "origin": link_from_json(values["origin"]),
            "previous": values["previous"] and Snapshot.from_json(values["previous"]),
            "spare": tuple(map(link_from_json, values["spare"])),
            "trend": Trend(*values["trend"]),
            "meaning": Meaning(values["meaning"]),
            "jump": values["jump"] and Jump(**values["jump"]),
            "numbered": numbered and (link_from_json(numbered[0]), Numbering(*numbered[1])),
        }
        return cls(**values | read)
