"""Count the real pages that are taken for notices: python -m benchmarks.notices CORPORA_FOLDER"""

import gzip
import json
import sys
import time
from pathlib import Path

from wcproject.errors import FetchError, PageError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.classify import check_alerts, check_content, own_text
from wcproject.pagetypes.doubts import Doubts
from wcproject.store.values import Role, Task


def pages(folder):
    """Each page of a corpus with the task that would have asked for it."""
    rows = [json.loads(line) for line in (folder / "gold.jsonl").read_bytes().splitlines()]
    role = Role.LIST if folder.name in ("ko-boards", "ko-homes") else Role.PAGE
    for number, row in enumerate(rows):
        body = gzip.decompress((folder / "pages" / f"{row['id']}.html.gz").read_bytes())
        url = row.get("url") or f"http://example.org/{number}"
        page = Page(url, body, f"text/html; charset={row.get('encoding') or 'utf-8'}")
        yield row["id"], page, Task(Link(url), role, id=number)


def taken_for_notices(folder):
    """The number of pages, the seconds spent on them, and the reason codes by id."""
    doubts, names, taken, seconds = Doubts(), [], {}, 0.0
    for name, page, task in pages(folder):
        names.append(name)
        try:
            page.tree  # noqa: B018  A crawl parses the page anyway.
        except PageError:
            continue
        start = time.process_time()
        try:
            if own := own_text(page, task):
                check_alerts(own, task)
                check_content(own, task)
                if task.role == Role.PAGE:
                    doubts.observe(task, own)
        except FetchError as error:
            taken[name] = error.reason.code
        seconds += time.process_time() - start
    taken |= {names[number]: code for number, code in doubts.settled().items()}
    return len(names), seconds, taken


if __name__ == "__main__":
    for corpus in sorted(path.parent for path in Path(sys.argv[1]).glob("*/pages")):
        count, spent, found = taken_for_notices(corpus)
        print(f"{corpus.name}: {len(found)} of {count}, {1000 * spent / count:.1f} ms each", found)
