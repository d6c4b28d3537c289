"""A small client for Scrapyd's JSON interface."""

import http.client
import json
import os
import urllib.error
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from w3lib.http import basic_auth_header

from wcproject.errors import WcError
from wcproject.pages.urls import typed_url

_TIMEOUT = 60


@dataclass(frozen=True)
class Scrapyd:
    """One node. SCRAPYD_USERNAME and SCRAPYD_PASSWORD in the environment log in to it."""

    url: str
    project: str = "wcproject"

    def schedule(
        self, spider: str, arguments: Mapping[str, str], settings: Mapping[str, str] | None = None
    ) -> str:
        """Start a spider and return Scrapyd's id for this run of it."""
        fields = [("spider", spider), *arguments.items()]
        fields += [("setting", f"{name}={value}") for name, value in (settings or {}).items()]
        return str(self._ask("schedule.json", fields)["jobid"])

    def cancel(self, run_id: str) -> None:
        """Stop a run cleanly. Its job can be resumed."""
        self._ask("cancel.json", [("job", run_id)])

    def is_active(self, run_id: str) -> bool:
        """Whether the run is queued or under way."""
        answer = self._ask("status.json", [("job", run_id)], post=False)
        return answer.get("currstate") in ("pending", "running")

    def _ask(
        self, endpoint: str, fields: list[tuple[str, str]], *, post: bool = True
    ) -> dict[str, Any]:
        query = urlencode([("project", self.project), *fields])
        url = f"{typed_url(self.url).rstrip('/')}/{endpoint}"
        request = Request(url, query.encode()) if post else Request(f"{url}?{query}")
        if user := os.environ.get("SCRAPYD_USERNAME"):
            login = basic_auth_header(user, os.environ.get("SCRAPYD_PASSWORD", ""), "utf-8")
            request.add_unredirected_header("Authorization", login.decode())
        try:
            with urlopen(request, timeout=_TIMEOUT) as response:
                answer: dict[str, Any] = json.load(response)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            raise WcError(
                "no Scrapyd answers at {url}: {cause}", url=self.url, cause=cause
            ) from None
        if answer.get("status") != "ok":
            cause = str(answer.get("message")).strip().rpartition("\n")[2]
            raise WcError("Scrapyd at {url} says: {cause}", url=self.url, cause=cause)
        return answer
