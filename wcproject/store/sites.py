"""Store each site's template and rate limit, which all jobs share."""

import sqlalchemy as sa

from wcproject.store.database import Database, timestamp
from wcproject.store.schema import hosts, storable, templates


class Templates:
    """Learnt templates as JSON text, by `site_of(url)`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def sites(self) -> list[str]:
        query = sa.select(templates.c.site).order_by(templates.c.site)
        return [site for (site,) in self._database.rows(query)]

    def get(self, site: str) -> str | None:
        rows = self._database.rows(templates.select().where(templates.c.site == site))
        return rows[0].template if rows else None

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
            if self._close(connection, site, now + gap, if_before=now):
                return 0.0
            free_at = connection.scalar(sa.select(hosts.c.free_at).where(hosts.c.site == site))
        return max(float(free_at or 0) - now, 0.001)

    def pause(self, site: str, seconds: float) -> None:
        until = self._database.now() + seconds
        with self._database.writing() as connection:
            self._close(connection, site, until, if_before=until)

    def pauses(self) -> dict[str, float]:
        """The sites that are closed now, and for how many seconds more."""
        now = self._database.now()
        rows = self._database.rows(hosts.select().where(hosts.c.free_at > now))
        return {site: free_at - now for site, free_at in rows}

    def _close(self, connection: sa.Connection, site: str, until: float, if_before: float) -> bool:
        insert = self._database.insert(hosts).values(site=site, free_at=until)
        upsert = insert.on_conflict_do_update(
            index_elements=["site"], set_={"free_at": until}, where=hosts.c.free_at <= if_before
        )
        return connection.scalar(upsert.returning(hosts.c.site)) is not None
