"""`-O`, `csv_save_path` and `html_save_path`, written from the store when a run ends.

Scrapy's feed exporter would hold only this run's items, and would leave half a file after a kill.
"""

from functools import partial
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler
from w3lib.url import file_uri_to_path

from wcproject.console import counted
from wcproject.crawling.run import Run
from wcproject.errors import InputError
from wcproject.files.atomic import check_writable
from wcproject.files.names import safe_name
from wcproject.files.rows import check_output
from wcproject.jobs.export import EXPORT_ENDINGS, check_columns, export_job, save_originals


class ExportPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._run = run = Run.of(crawler)
        usual_columns = crawler.settings.getlist("FEED_EXPORT_FIELDS")
        for target, feed in crawler.settings.getdict("FEEDS").items():
            path, columns = _feed_path(str(target)), list(feed.get("fields") or usual_columns)
            check_output(path, EXPORT_ENDINGS)
            check_columns(columns)
            if path.absolute() in (value for _, value in run.arguments):
                raise InputError(f"-O {path} would replace a file that this crawl reads")
            run.finishers.append(partial(self._export, path, columns=columns))
        for channel, options in run.options.items():
            if options.csv_save_path:
                check_writable(options.csv_save_path / "probe")
                run.finishers.append(partial(self._save_csv, options.csv_save_path, channel))
            if options.html_save_path:
                check_writable(options.html_save_path / "probe")
                run.finishers.append(partial(self._save_html, options.html_save_path, channel))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _export(self, path: Path, **choices: Any) -> None:
        count = export_job(self._run.store, self._run.job, path, **choices)
        self._run.written.append(f"Wrote {path} ({counted(count, 'row')})")

    def _save_csv(self, folder: Path, channel: str) -> None:
        self._export(folder / safe_name(f"{channel}-{self._run.job.name}.csv"), channel=channel)

    def _save_html(self, folder: Path, channel: str) -> None:
        save_originals(self._run.store, self._run.job, channel, folder)
        self._run.written.append(f"Saved the original pages in {folder}")


def _feed_path(target: str) -> Path:
    return Path(file_uri_to_path(target) if target.startswith("file:") else target)
