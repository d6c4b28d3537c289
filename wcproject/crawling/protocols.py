"""What the scheduler and the pipelines ask of a spider."""

from collections.abc import Iterable
from typing import Protocol

from scrapy import Request

from wcproject.store.values import Result, Task


class TaskSpider(Protocol):
    """`spiders.base.JobSpider` documents each member."""

    window: int | None

    def seeds(self) -> Iterable[Task]: ...

    def named_urls(self) -> Iterable[str]: ...

    def request_for(self, task: Task) -> Request: ...

    def review(self, result: Result) -> None: ...
