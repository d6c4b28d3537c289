"""Export a job to one of Scrapy's FEEDS: a local file, or a backend in FEED_STORAGES."""

import datetime as dt
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import apply_uri_params
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import build_from_crawler, load_object
from w3lib.url import file_uri_to_path

from wcproject.console import counted
from wcproject.crawling.run import Run
from wcproject.errors import InputError, WcError, missing_extra
from wcproject.files.rows import check_output
from wcproject.jobs.export import EXPORT_ENDINGS, check_columns, export_job

_REMOTE = re.compile(r"(?!file:)([a-z][a-z0-9+.-]+)://", re.IGNORECASE)
_PACKAGES = {"s3": "boto3", "gs": "google-cloud-storage"}


class Feed:
    """Raises InputError at once for a target that cannot be used, before anything is crawled."""

    def __init__(self, run: Run, uri: str, options: Mapping[str, Any]) -> None:
        self._run = run
        settings = run.crawler.settings
        self._columns = list(options.get("fields") or settings.getlist("FEED_EXPORT_FIELDS"))
        check_columns(self._columns)
        now = dt.datetime.now(dt.UTC).isoformat(timespec="seconds").replace(":", "-")
        try:
            uri = apply_uri_params(uri, {"name": run.crawler.spidercls.name, "time": now})
        except (KeyError, TypeError, ValueError):
            raise InputError(
                "-O of a job takes only the parameters %(name)s and %(time)s"
            ) from None
        self._storage = None
        self.path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
        self._label = str(self.path)
        if remote := _REMOTE.match(uri):
            self._label = re.sub(r"//.*@", "//", uri)  # Without the password.
            self._storage = self._open_storage(remote[1].lower(), uri, options)
            self._folder = TemporaryDirectory(dir=settings["FEED_TEMPDIR"])
            self.path = Path(self._folder.name, self._label.rpartition("/")[2] or "feed")
        check_output(self.path, EXPORT_ENDINGS)

    def _open_storage(self, scheme: str, uri: str, options: Mapping[str, Any]) -> Any:
        storages = self._run.crawler.settings.getwithbase("FEED_STORAGES")
        if not storages.get(scheme):
            known = ", ".join(sorted(str(each) for each in storages if each and storages[each]))
            raise InputError(f"-O {self._label}: {scheme} is not in FEED_STORAGES ({known})")
        try:
            self._run.secrets.add(urlsplit(uri).password or "")
            return build_from_crawler(
                load_object(storages[scheme]),
                self._run.crawler,
                uri,
                feed_options={**options, "overwrite": True},
            )
        except (NotConfigured, ImportError, NameError, ValueError, AssertionError) as error:
            if isinstance(error, NotConfigured | ImportError) and scheme in _PACKAGES:
                raise missing_extra(f"-O {scheme}://", _PACKAGES[scheme]) from None
            raise InputError(f"-O {self._label} cannot be used: {error!r}") from None

    async def write(self) -> None:
        run = self._run
        count = export_job(run.store, run.job, self.path, columns=self._columns)
        if self._storage:
            with self._folder:
                await self._upload(self._storage)
        run.written.append(f"Wrote {self._label} ({counted(count, 'row')})")

    async def _upload(self, storage: Any) -> None:
        try:
            target = storage.open(self._run.crawler.spider)
            with self.path.open("rb") as source:
                shutil.copyfileobj(source, target)
            await ensure_awaitable(storage.store(target))
        except Exception as error:  # noqa: BLE001  Each backend has errors of its own.
            raise WcError(
                f"cannot write {self._label}: {error}. The job is stored;"
                " run the same command again"
            ) from None
