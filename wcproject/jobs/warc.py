"""Write original pages as a WARC file (ISO 28500)."""

import io
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from wcproject.files.atomic import replacing
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.policy import USER_AGENT


def write_warc(path: Path, job_name: str, pages: Iterable[Page]) -> int:
    """One response record a page. Bodies are as they were after decompression."""
    count = 0
    with replacing(path) as scratch, scratch.open("wb") as file:
        writer = WARCWriter(file, gzip=True, warc_version="1.1")
        about = {"software": USER_AGENT, "isPartOf": quote(job_name)}
        writer.write_record(writer.create_warcinfo_record(quote(path.name), about))
        for page in pages:
            headers = page.headers | {"content-length": str(len(page.body))}
            headers["content-type"] = page.content_type or "text/html"
            dated = page.fetched_at and {"WARC-Date": f"{page.fetched_at:%Y-%m-%dT%H:%M:%SZ}"}
            record = writer.create_warc_record(
                without_session(page.url),
                "response",
                payload=io.BytesIO(page.body),
                length=len(page.body),
                http_headers=StatusAndHeaders(
                    f"{page.status} OK", list(headers.items()), "HTTP/1.1"
                ),
                warc_headers_dict=dated,
            )
            writer.write_record(record)
            count += 1
    return count
