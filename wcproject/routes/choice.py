"""The route that a job takes, why, and the channel file that stands for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wcproject.channels.catalogue import channel_files
from wcproject.channels.from_url import Draft, draft_of_keys, save_draft
from wcproject.errors import WcError
from wcproject.pages.fields import text_from
from wcproject.pages.links import Link
from wcproject.reasons import Reason
from wcproject.routes.route import Kind, Route, is_on_site
from wcproject.sitecrawl.board_scope import place_text
from wcproject.store.values import Note
from wcproject.workspace import Workspace

STATE = "route"
"""The name of the job's state that holds a `Choice`."""


@dataclass(frozen=True)
class Choice:
    route: Route
    why: Reason
    passed_over: tuple[Reason, ...]
    start_url: str
    within: str = ""
    """The site or folder that posts must be in. A board's own search may lead anywhere."""
    is_widened: bool = False
    """Whether `within` is more than the start address names."""

    def wants(self, link: Link) -> bool:
        """Whether a result belongs to what the start address asks for."""
        if "/" in self.within:
            return place_text(link.url).startswith(self.within)
        return not self.within or is_on_site(link.url, self.start_url)

    @property
    def statement(self) -> Reason:
        return Reason("about", subject=self.route.name, cause=self.why)

    @property
    def notes(self) -> list[Note]:
        others = (Note("route_passed_over", each) for each in self.passed_over)
        code = "route_whole_folder" if "/" in self.within else "route_whole_site"
        scope = Note(
            "route", Reason(code, place=text_from(self.within.encode("latin-1", "replace")))
        )
        return [Note("route", self.statement), *[scope] * self.is_widened, *others]

    def draft(self, code: str = "", name: str = "", keyword: str = "") -> Draft | None:
        """Return the route's channel file. A walk through a whole site has none."""
        if not self.route.keys:
            return None
        sample = {"sample_keyword": keyword} if keyword and self.route.searches else {}
        return draft_of_keys(self.start_url, sample | dict(self.route.keys), code, name)

    def save(self, code: str, workspace: Workspace) -> Note:
        """Write the channel file, and return the note that says so or why not."""
        try:
            if (draft := self.draft(code)) is None:
                raise WcError(Reason("route_is_no_channel"))
            if all(file.text != draft.text for file in channel_files(workspace)):
                save_draft(draft, workspace)
        except WcError as error:
            return Note("route", Reason("route_not_saved", cause=error))
        return Note("route", Reason("route_saved", code=code))

    def to_json(self) -> dict[str, Any]:
        route = self.route
        return {
            "route": [route.kind.value, route.address, dict(route.keys), route.program],
            "reasons": [each.to_json() for each in (self.why, *self.passed_over)],
            "scope": [self.start_url, self.within, self.is_widened],
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Choice":
        kind, *rest = values["route"]
        why, *passed_over = map(Reason.from_json, values["reasons"])
        return cls(Route(Kind(kind), *rest), why, tuple(passed_over), *values["scope"])
