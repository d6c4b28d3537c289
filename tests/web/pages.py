"""Reading the interface's pages, and filling a store without a crawl."""

import time

from selectolax.lexbor import LexborHTMLParser

from tests.support.server import wait_until
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.store.values import Document, Outcome, Part, Result, Status, Task
from wcproject.store.workers import Worker

KOREAN = {"Accept-Language": "ko-KR,ko;q=0.9,en;q=0.8"}


def nodes(answer, selector):
    return LexborHTMLParser(answer.text).css(selector)


def texts(answer, selector):
    return [" ".join(node.text().split()) for node in nodes(answer, selector)]


def errors(answer):
    """The message beside each field, by the field's name."""
    found = nodes(answer, ".error[id]")
    return {node.id.removesuffix("-error"): node.text() for node in found if node.text()}


def until(client, address, condition):
    """Ask for the page until `condition` holds for it."""

    def answered():
        time.sleep(0.25)
        answer = client.get(address)
        return condition(answer) and answer

    return wait_until(answered, 150)


def settled(client, address):
    """The page once nothing on it is busy."""
    return until(client, address, lambda answer: not nodes(answer, ".busy"))


def stored_job(store, name, documents, pages=(), spider="urls"):
    """Add documents to a finished job, each with the HTML at its place in `pages`, if any."""
    job = store.jobs.ensure(name)
    channels = tuple({each.channel or "news" for each in documents})
    worker = Worker(channels)
    worker_registry, frontier = store.worker_registry(job, worker), store.frontier(job, worker)
    worker_registry.join([Part(channel, spider) for channel in channels])
    for number, each in enumerate(documents):
        each.url = each.url or f"http://news.example/{time.monotonic_ns()}-{number}"
    frontier.add(
        Task(Link(each.url), channel=each.channel or "news", depth=1) for each in documents
    )
    tasks = {
        task.link.url: task
        for channel in channels
        for task in frontier.lease(channel, len(documents))
    }
    originals = {
        each.url: Page.from_html(html, each.url)
        for each, html in zip(documents, pages, strict=False)
    }
    store.result_writer(job).record(
        [Result(tasks[d.url], originals.get(d.url), Outcome.STORED, document=d) for d in documents]
    )
    worker_registry.leave(dict.fromkeys(channels, (Status.FINISHED, "")))
    return store.jobs.named(name)


def document(text, **fields):
    return Document(text=text, **fields)
