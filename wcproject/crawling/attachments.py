"""List a document's attachments during a crawl."""

import dataclasses

from wcproject.attachments.links import offers_file, signs_of_files
from wcproject.attachments.names import describe, has_ending, name_from
from wcproject.attachments.saving import save
from wcproject.crawling.run import Run
from wcproject.jobs.documents import draft_of
from wcproject.lists.items import LinkItem
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest
from wcproject.scriptlinks.clickables import Clickables
from wcproject.store.values import Result

HAS_FILES = "has attachments"
"""The name of the job's state that says so."""
_MOST_FALSE_SIGNS = 10_000


def request_state_name(entry: dict[str, str]) -> str:
    """Return the name of the job's state that holds an attachment's whole request."""
    return f"attachment {digest(entry['url'].encode())}"


class AttachmentFinder:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._false_signs: set[int] = set()
        """Links that look like files and were no attachments, such as a brochure in the footer."""

    async def add_to(self, result: Result) -> None:
        """List a document's attachments. An answer that is itself a file is its one attachment."""
        page = result.page
        if result.outcome is not None or page is None:
            return
        if not page.is_text or "attachment" in page.headers.get("content-disposition", ""):
            self._take_file(result, page)
        elif (signs := signs_of_files(page)) - self._false_signs:
            index = Clickables.of(page).index
            entries: dict[str, dict[str, str]] = {}
            offers = []  # A script link that fails on this page may work on the next.

            def is_wanted(item: LinkItem) -> bool:
                if is_attachment := offers_file(item) and not item.in_landmark:
                    offers.append(item)
                return is_attachment

            for anchor in await self._run.fetcher.anchors(result.task, page, is_wanted):
                entry = describe(anchor.link, index.item(anchor.node))
                known = entries.setdefault(entry["url"], entry)
                if not has_ending(known["name"]):
                    known["name"] = entry["name"]
                _keep_request(result, entry, anchor.link)
            if entries:
                draft_of(result).attachments = list(entries.values())
            elif not offers and len(self._false_signs) < _MOST_FALSE_SIGNS:
                self._false_signs |= signs

    def _take_file(self, result: Result, page: Page) -> None:
        task = result.task
        entry = describe(dataclasses.replace(task.link, url=page.url))
        entry["name"] = name_from(page, entry["name"])
        if folder := self._run.options[task.channel].file_save_path:
            entry["path"] = str(save(folder, entry["name"], page.body))
        document = draft_of(result)
        document.attachments = [entry | {"url": document.url}]
        result.state[HAS_FILES] = True
        document.title = document.title or task.data.get("title") or entry["name"]


def _keep_request(result: Result, entry: dict[str, str], link: Link) -> None:
    """Keep with the job what it takes to ask for a file, if its address is not enough."""
    result.state[HAS_FILES] = True
    if link.body or link.entry:
        stored = dataclasses.asdict(link) | {"body": link.body.decode("latin-1")}
        result.state[request_state_name(entry)] = stored
