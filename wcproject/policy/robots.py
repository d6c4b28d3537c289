"""robots.txt as RFC 9309 defines it, with Crawl-delay."""

import re
import time
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from protego import Protego

from wcproject.errors import FetchError, RefusedError
from wcproject.policy import PRODUCT_TOKEN
from wcproject.reasons import Reason

_LIFETIME = 24 * 3600  # Section 2.4
_MAX_BYTES = 512 * 1024  # Section 2.5
_LONGEST_RECHECK = 300.0
_AGENT_LINE = re.compile(
    r"^([ \t]*user-agent[ \t]*:[ \t]*)([\w-]+).*", re.IGNORECASE | re.MULTILINE
)


def robots_url(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/robots.txt"


@dataclass(frozen=True)
class Rules:
    """What one site's robots.txt says, or why it could not be read."""

    parsed: Protego | None = None
    trouble: FetchError | None = None
    failures: int = 0
    agent: str = PRODUCT_TOKEN
    read_at: float = field(default_factory=time.monotonic)

    @classmethod
    def from_answer(
        cls, status: int, body: bytes, last: "Rules | None" = None, agent: str = PRODUCT_TOKEN
    ) -> "Rules":
        if status >= 500 or status == 429:
            return cls.unreachable(
                FetchError(Reason("robots_unreadable", status=status), passing=True), last
            )
        if status >= 300:  # Section 2.3.1.3: no file, no rules.
            return cls()
        text = "\n".join(body[:_MAX_BYTES].decode("utf-8-sig", "replace").splitlines())
        # Section 2.2.1 matches whole product tokens; Protego would take "project" for ours.
        text = _AGENT_LINE.sub(
            lambda line: line[1] + (agent if line[2].lower() == agent.lower() else "\u00a7"), text
        )
        return cls(Protego.parse(text), agent=agent)

    @classmethod
    def unreachable(cls, cause: FetchError, last: "Rules | None" = None) -> "Rules":
        """Section 2.3.1.4: nothing is allowed, unless an earlier copy is at hand."""
        if cause.reason.code in ("too_many_redirects", "redirect_withheld"):
            return cls()  # Section 2.3.1.2 counts such a file as absent.
        failures = last.failures + 1 if last else 1
        if last and not last.trouble:
            return cls(last.parsed, None, failures, last.agent)
        return cls(None, cause, failures)

    @property
    def expired(self) -> bool:
        recheck = min(0.1 * 3 ** min(self.failures, 9), _LONGEST_RECHECK)
        return time.monotonic() - self.read_at > (recheck if self.failures else _LIFETIME)

    @property
    def crawl_delay(self) -> float:
        return float((self.parsed and self.parsed.crawl_delay(self.agent)) or 0)

    def check(self, url: str) -> None:
        if self.trouble:
            raise FetchError(self.trouble.reason, passing=self.trouble.passing)
        if self.parsed and not self.parsed.can_fetch(url, self.agent):
            raise RefusedError(Reason("robots_disallowed"))
