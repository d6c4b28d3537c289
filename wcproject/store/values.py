"""The store's data classes: tasks, results, documents, notes, jobs and their parts."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypedDict

from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest
from wcproject.reasons import NO_REASON, Reason

LISTED_WITHOUT_TEXT = Reason("listed_without_text")
"""An empty page with this reason is a missed post: a gap, which the next run asks for again."""
COMMENTS_MISSING = "comments_missing"
"""The kind of a note about one post's comments. The next run reads that post again."""
QUERY_NOT_MET = Reason("query_not_met")
"""A page that is left out for this reason is judged again if another search finds it."""


class Role(StrEnum):
    PAGE = "page"
    """Expected to become a document. The report counts these as found."""
    LIST = "list"
    """Read only for the links on it: a result page, a board's list, a sitemap."""


class Outcome(StrEnum):
    """The outcome of a request. Each request is under exactly one."""

    STORED = "stored"
    DUPLICATE = "duplicate"
    """A page that the job already holds under another address."""
    OUT_OF_PERIOD = "out_of_period"
    FILTERED = "filtered"
    """Left out as asked: off the topic, or without the keyword."""
    EMPTY = "empty"
    REFUSED = "refused"
    """Not asked for, or not read: robots.txt, a private address, a limit, a harmful control."""
    FAILED = "failed"
    """Tried again by the next run."""
    QUEUED = "queued"
    """Published to Kafka, for a downloader to fetch."""
    WAITING = "waiting"
    READ = "read"
    """A list that has given its links."""


@dataclass(frozen=True, slots=True)
class Task:
    """A request in a job's frontier."""

    link: Link
    role: Role = Role.PAGE
    priority: float = 0.0
    """Higher goes first; equals go in order of arrival."""
    depth: int = 0
    keywords: tuple[str, ...] = ()
    """The searches that found it, merged when it is found again. Each is a keyword, or a
    `SiteQuery` whose rest is checked on the text."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """The spider's own JSON values. It may give `title`, `author`, `outlet`, `published`, `views`,
    `likes` and `category`."""
    channel: str = ""
    """By default that of the task it was found on, or else the spider's first."""
    key: str = ""
    """The identity within the channel, by default `link.key`."""
    id: int = 0
    attempts: int = 0
    is_stored: bool = field(default=False, compare=False)
    """Whether it has its document already, and is read again for its links or comments."""


class Comment(TypedDict):
    text: str
    author: str
    published: str
    """ISO 8601, or empty."""
    reply_to: int | None
    """The position in the document's list, from 0, of the comment that it answers."""


@dataclass(slots=True, kw_only=True)
class Document:
    id: int = 0
    url: str = ""
    channel: str = ""
    keywords: list[str] = field(default_factory=list)
    title: str = ""
    author: str = ""
    outlet: str = ""
    published: str = ""
    """ISO 8601: a day, or a time with its offset."""
    text: str = ""
    nouns: list[str] = field(default_factory=list)
    topic: str = ""
    attachments: list[dict[str, str]] = field(default_factory=list)
    """Each has `name` and `url`, `path` once saved, and `text` once read."""
    fetched_at: str = ""
    duplicate_of: int | None = None
    topic_confidence: float | None = None
    topic_step: str = ""
    records: list[dict[str, Any]] = field(default_factory=list)
    """The fields of each record that a wrapper found on the page."""
    date: str = field(default="", compare=False)
    """The day of `published` in the job's zone. It is worked out when the store is read."""
    comments: list[Comment] = field(default_factory=list)
    views: int | None = None
    likes: int | None = None
    category: str = ""

    @property
    def file_texts(self) -> list[str]:
        """The files' texts, without a second format of one, or one that is `text` itself."""
        texts = (entry.get("text") for entry in self.attachments if "same_as" not in entry)
        return [text for text in texts if text and text != self.text]

    @property
    def is_file(self) -> bool:
        """Whether the document's own address gave a file, and not a page."""
        return any(entry.get("url") == self.url for entry in self.attachments)

    @property
    def whole_text(self) -> str:
        """The text with that of the files: what nouns are taken from, and duplicates told by."""
        return "\n".join(filter(None, [self.text, *self.file_texts]))

    @property
    def text_and_comments(self) -> str:
        """All that the reader shows below the title, and that its search looks in."""
        return "\n".join([self.whole_text, *(comment["text"] for comment in self.comments)])

    @property
    def searched_text(self) -> str:
        """What a query is matched in: the title, the text, and the files that were read."""
        return "\n".join([self.title, self.text, *self.file_texts])


@dataclass(frozen=True, slots=True)
class Note:
    """A remark for the report, beside the outcomes of requests. Equal notes are kept once."""

    kind: str
    """The code that notes are grouped under, such as "still_capped", or a heading of one's own."""
    text: Reason | str
    gap: bool = False
    """Whether it means that something may be missing from the job."""


@dataclass(slots=True, eq=False)
class Result:
    """The outcome, page, document and new tasks of one task. It is stored in one transaction."""

    task: Task
    page: Page | None = None
    outcome: Outcome | None = None
    """Left None, the pipelines make a document of `page` and decide."""
    reason: Reason | str = ""
    """A Reason, or a sentence. The report counts by it, so it holds nothing unique to one page."""
    document: Document | None = field(default=None, repr=False)
    """With `text` or `records` already in it, body extraction is passed over."""
    found: list[Task] = field(default_factory=list, repr=False)
    notes: list[Note] = field(default_factory=list)
    state: dict[str, Any] = field(default_factory=dict, repr=False)
    """JSON values to keep with the job by name, for a later run or another worker."""
    retry_at: dt.datetime | None = None
    """With the outcome WAITING: when to try again."""
    held_for: str = ""
    """With the outcome WAITING: the site whose template the stored page waits for."""
    has_more_comments: bool = False
    """Whether the page offers or counts comments that it does not hold."""

    def end(self, outcome: Outcome, reason: Reason | str = "") -> "Result":
        self.outcome, self.reason = outcome, reason
        return self

    def retry_after(self, seconds: float) -> "Result":
        self.retry_at = dt.datetime.now(dt.UTC) + dt.timedelta(seconds=seconds)
        return self.end(Outcome.WAITING, Reason("retrying"))


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    name: str
    created_at: str
    revision: int = 0
    """Rises whenever stored documents are changed, so that anything derived can tell."""

    @property
    def key(self) -> str:
        """A name for files about the job. The id alone could be that of another store's job."""
        return f"{self.id}-{digest(self.name.encode(), self.created_at.encode())[:8]}"


class Status(StrEnum):
    RUNNING = "running"
    STOPPED = "stopped"
    """Interrupted or killed. The same command goes on with it."""
    FINISHED = "finished"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Part:
    """One channel of a job. A spider without channels has one part, named after it."""

    channel: str
    spider: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """The spider's arguments as JSON values, without `job`."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The options in force, from the channel file and the arguments."""
    status: Status = Status.RUNNING
    error: Reason = NO_REASON
    started_at: str = ""
    ended_at: str = ""


@dataclass(frozen=True, slots=True)
class Tally:
    channel: str
    role: Role
    outcome: Outcome
    reason: Reason
    count: int
