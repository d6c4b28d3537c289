"""What a job spider and a pipeline work with: a task, its result, and the document in that."""

from wcproject.pages.links import Link
from wcproject.reasons import Reason
from wcproject.store.values import Document, Outcome, Result, Role, Task

__all__ = ["Document", "Link", "Outcome", "Reason", "Result", "Role", "Task"]
