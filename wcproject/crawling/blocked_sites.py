"""A circuit breaker for each site that keeps refusing the crawler."""

from collections import Counter

from wcproject.errors import BlockedError, FetchError
from wcproject.reasons import Reason

_CHALLENGES_IN_A_ROW = 3
_REFUSALS_IN_A_ROW = 25
_BUSY_IN_A_ROW = 50
_FORBIDDEN = (Reason("http_status", status=401), Reason("http_status", status=403))


class BlockedSites:
    """A site that keeps turning the crawler away is left alone for the rest of the run."""

    def __init__(self) -> None:
        self._refusals: Counter[str] = Counter()
        self._busy: Counter[str] = Counter()
        self._blocked: dict[str, Reason] = {}

    def record_success(self, site: str) -> None:
        self._refusals.pop(site, None)

    def record_error(self, site: str, error: FetchError) -> None:
        forbidden = error.reason in _FORBIDDEN
        if forbidden or error.reason.code == "bot_challenge":
            self._refusals[site] += 1
            if self._refusals[site] >= (_REFUSALS_IN_A_ROW if forbidden else _CHALLENGES_IN_A_ROW):
                self.block(
                    site, Reason("kept_refusing", cause=error) if forbidden else error.reason
                )

    def record_content(self, site: str, notice: Reason | None) -> None:
        """Count the pages in a row that say, at their first try, that the site is busy or shut."""
        if notice is None or notice.code != "site_busy":
            self._busy.pop(site, None)
            return
        self._busy[site] += 1
        if self._busy[site] >= _BUSY_IN_A_ROW:
            self.block(site, notice)

    def block(self, site: str, cause: Reason) -> None:
        self._blocked.setdefault(site, cause)

    def check(self, site: str) -> None:
        if cause := self._blocked.get(site):
            raise BlockedError(Reason("site_halted", cause=cause))
