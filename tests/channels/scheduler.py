"""Run a channel's search in this process, with a stand-in for the scheduler and the store."""

import asyncio
import json
from collections import deque
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from tests.channels.pages import channel
from wcproject.channels.search import Search
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pagetypes.blocked import StatusError
from wcproject.store.values import Outcome, Result, Role


class SearchRun:
    """`answer` gives HTML, or a status, for a request's fields.

    With `resumes`, each task gets a new process.
    """

    def __init__(self, answer, query, spec, resumes=False, **keys):
        self.answer, self.failures, self.notes, self.kept = answer, [], [], {}
        self.ids, self.left_out, self.asked = set(), set(), []
        source = channel(f"http://news.test{query}", **keys)
        asyncio.run(self.walk(lambda: Search(source, spec, self, 0), resumes))

    async def fetch(self, task, link):
        self.asked.append(fields := dict(parse_qsl(urlsplit(link.url).query)))
        answer = self.answer(fields)
        if answer == 204:
            return Page(link.url, b"", status=answer)
        if isinstance(answer, int):
            raise StatusError(answer)
        return Page.from_html(answer, link.url)

    async def expand(self, task, page):
        return page, plain_anchors(page)

    def fail(self, cause):
        self.failures.append(str(cause))

    def state(self, name):
        return json.loads(self.kept[name])

    async def walk(self, new_search, resumes):
        search = new_search()
        waiting, known = deque(search.seeds()), set()
        while waiting:
            task = waiting.popleft()
            search = new_search() if resumes else search
            try:
                result = await search.read(task, await self.fetch(task, task.link))
            except StatusError as error:
                outcome = Outcome.WAITING if error.passing and task.attempts < 2 else Outcome.FAILED
                result = search.missed(Result(task).end(outcome, error.reason), error)
            if result.outcome == Outcome.WAITING:
                waiting.append(replace(task, attempts=task.attempts + 1))
            self.notes += result.notes
            self.kept |= {name: json.dumps(value) for name, value in result.state.items()}
            for found in result.found:
                each = replace(found, data=json.loads(json.dumps(found.data)))
                if each.role == Role.PAGE:
                    ready = search.outgoing(each)
                    is_wanted = isinstance(ready, Link) or ready.document
                    post = int(each.link.url.rpartition("/")[2])
                    (self.ids if is_wanted else self.left_out).add(post)
                elif each.key not in known:
                    known.add(each.key)
                    waiting.append(each)

    @property
    def gaps(self):
        return sorted({note.kind for note in self.notes if note.gap})
