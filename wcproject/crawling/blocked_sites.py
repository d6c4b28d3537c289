"""Which sites have told the crawler to stay away."""

from collections import Counter

from wcproject.errors import BlockedError, FetchError
from wcproject.pagetypes.blocked import CHALLENGE, NOT_ASKED, StatusError

_CHALLENGES_IN_A_ROW = 3
_REFUSALS_IN_A_ROW = 25


class BlockedSites:
    """A site that keeps turning the crawler away is left alone for the rest of the run."""

    def __init__(self) -> None:
        self._rebuffs: Counter[str] = Counter()
        self._halted: dict[str, str] = {}

    def welcomed(self, site: str) -> None:
        self._rebuffs.pop(site, None)

    def rebuffed(self, site: str, error: FetchError) -> None:
        forbidden = isinstance(error, StatusError) and error.status in (401, 403)
        if forbidden or str(error) == CHALLENGE:
            self._rebuffs[site] += 1
            if self._rebuffs[site] >= (_REFUSALS_IN_A_ROW if forbidden else _CHALLENGES_IN_A_ROW):
                self.halt(site, f"the site kept answering {error}" if forbidden else str(error))

    def halt(self, site: str, cause: str) -> None:
        self._halted.setdefault(site, cause)

    def check(self, site: str) -> None:
        if cause := self._halted.get(site):
            raise BlockedError(f"{NOT_ASKED}{cause}")
