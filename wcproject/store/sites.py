"""Store each site's template and rate limit, which all jobs share."""

import sqlalchemy as sa

from wcproject.store.database import Database, timestamp
from wcproject.store.schema import hosts, storable, templates

_TEMPLATE = sa.select(templates.c.template).where(templates.c.site == sa.bindparam("site"))
_FREE_AT = sa.select(hosts.c.free_at).where(hosts.c.site == sa.bindparam("site"))
_CLOSED = hosts.select().where(hosts.c.free_at > sa.bindparam("now"))
_CLOSE = sa.text(
    "INSERT INTO hosts (site, free_at) VALUES (:site, :until)"
    " ON CONFLICT (site) DO UPDATE SET free_at = :until WHERE hosts.free_at <= :if_before"
    " RETURNING site"
)


class Templates:
    """Learnt templates as JSON text, by `site_of(url)`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def sites(self) -> list[str]:
        query = sa.select(templates.c.site).order_by(templates.c.site)
        return [site for (site,) in self._database.rows(query)]

    def get(self, site: str) -> str | None:
        template: str | None = self._database.scalar(_TEMPLATE, site=site)
        return template

    def put(self, site: str, template: str) -> None:
        row = {"site": site, "template": storable(template), "updated_at": timestamp()}
        self._database.write(self._database.upsert(templates).values(row))


class RateLimits:
    """Each site's politeness budget, which every job and worker on this store draws from."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def take(self, site: str, gap: float) -> float:
        """Reserve the site for `gap` seconds and return 0, or return the seconds to wait."""
        now = self._database.now()
        with self._database.writing() as connection:
            if connection.scalar(_CLOSE, {"site": site, "until": now + gap, "if_before": now}):
                return 0.0
            free_at = connection.scalar(_FREE_AT, {"site": site})
        return max(float(free_at or 0) - now, 0.001)

    def pause(self, site: str, seconds: float) -> None:
        until = self._database.now() + seconds
        with self._database.writing() as connection:
            connection.scalar(_CLOSE, {"site": site, "until": until, "if_before": until})

    def pauses(self) -> dict[str, float]:
        """The sites that are closed now, and for how many seconds more."""
        now = self._database.now()
        rows = self._database.rows(_CLOSED, now=now)
        return {site: free_at - now for site, free_at in rows}
