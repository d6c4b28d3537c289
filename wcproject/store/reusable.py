"""Find the articles that the workspace already holds, for a job with `reuse=on`."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest, site_of, without_session
from wcproject.store.database import Database
from wcproject.store.pages import read_pages
from wcproject.store.schema import documents, pages, parts, requests, states
from wcproject.store.values import Outcome, Role

OUTER = "outer"
"""In `Page.further` of a frame: the page that shows it."""

_ARTICLES = (
    *(Outcome.STORED, Outcome.DUPLICATE, Outcome.OUT_OF_PERIOD, Outcome.FILTERED),
    Outcome.WAITING,  # Only the job's own, to be judged again after a change of keywords.
)
_NO_ARTICLES = ("menu_page", "replies_page", "member_page")
_FETCHING = ("encoding", "browser_login", "render")
_KEYS = ("task_key", "link_key", "listed_key")
"""The keys under which a channel, a site and a list of addresses would have asked for a page."""


def _request_of_each_part(key: str) -> sa.Select[Any]:
    """One look in the index of keys for each part. A join would be planned as a scan."""
    part, request = parts.alias(), requests.alias()
    of_part = request.c.job_id == part.c.job_id, request.c.channel == part.c.channel
    found = sa.select(request.c.id).where(*of_part, request.c.key == sa.bindparam(key))
    return sa.select(found.scalar_subquery()).select_from(part)


_COPIES = (
    sa.select(
        *requests.c["url", "reason", "outcome", "id"],
        pages.c.request_id.label("original"),
        documents.c.url.label("document_url"),
        parts.c.options,
    )
    .select_from(requests)
    .join(
        parts, sa.and_(parts.c.job_id == requests.c.job_id, parts.c.channel == requests.c.channel)
    )
    .outerjoin(documents, documents.c.id == requests.c.document_id)
    .join(pages, pages.c.request_id == sa.func.coalesce(documents.c.request_id, requests.c.id))
    .where(
        requests.c.id.in_(sa.union_all(*map(_request_of_each_part, _KEYS))),
        requests.c.role == Role.PAGE.value,
        requests.c.depth > 0,  # A start page may be a home page, which changes.
        requests.c.outcome.in_([each.value for each in _ARTICLES]),
    )
    .order_by(pages.c.fetched_at.desc())
)


def _manner(options: Mapping[str, Any]) -> tuple[object, ...]:
    """What must be alike for two jobs to get the same page at one address."""
    has_login, renders = bool(options.get("browser_login")), options.get("render") == "on"
    return options.get("encoding") or "", has_login, renders


class ReusablePages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def has(self, link: Link, key: str, options: Options) -> bool:
        with self._database.reading() as connection:
            return self._newest(connection, link, key, options, 0) is not None

    def get(self, link: Link, key: str, options: Options, request_id: int = 0) -> Page | None:
        """Return the newest copy of the article at `link`, with its further pages.

        `key` and `request_id` are those of the task that asks, if one does.
        """
        with self._database.reading() as connection:
            row = self._newest(connection, link, key, options, request_id)
            page = read_pages(connection, [row.original]).get(row.original) if row else None
        if row and page and row.document_url and not link.body and OUTER not in page.further:
            # An older release kept a frame without the page that shows it.
            return page if row.document_url == without_session(page.url) else None
        return page

    def state(self, name: str) -> Any:
        """Return what the newest job that has such a state has stored under `name`, or None."""
        query = sa.select(states.c.value).where(states.c.name == name)
        with self._database.reading() as connection:
            return connection.scalar(query.order_by(states.c.job_id.desc()).limit(1))

    @staticmethod
    def _newest(
        connection: sa.Connection, link: Link, key: str, options: Options, request_id: int
    ) -> Any:
        """Return the row of `_COPIES` that is to be used, or None."""
        keys = key, link.key, "" if link.body else digest(link.url.encode())
        manner = _manner({name: getattr(options, name) for name in _FETCHING})
        rows = connection.execute(_COPIES, dict(zip(_KEYS, keys, strict=True))).all()
        if any(row.id == request_id and row.document_url for row in rows):
            return None  # The job has the document, and asks again for what it lacks.
        for row in rows:
            is_judged = row.outcome != Outcome.WAITING or row.id == request_id
            is_article = is_judged and row.reason.code not in _NO_ARTICLES
            is_alike = (
                site_of(row.url) == site_of(link.url) and _manner(row.options or {}) == manner
            )
            if is_article and is_alike:
                return row
        return None
