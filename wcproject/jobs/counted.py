"""Choose the text that is counted of each document, for tables and lines in context alike."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wcproject.analysis.document_parts import USUAL_PARTS
from wcproject.store.values import Document


class Counted(NamedTuple):
    document: Document
    text: str
    stored_nouns: Sequence[str]
    """The document's nouns, if they were taken from just this text."""
    is_duplicate: bool


def fields_of(parts: Sequence[str]) -> list[str]:
    """The fields that `counted_texts` needs of each document."""
    own = [name for name in ("title", "comments") if name in parts]
    return ["url", "text", "attachments", "nouns", "duplicate_of", *own]


def counted_texts(
    documents: Iterable[Document], parts: Sequence[str], *, keep_duplicates: bool = False
) -> Iterator[Counted]:
    """Yield each document with the text of its `parts`.

    An article that two outlets print has other readers at each. So a near-duplicate with
    comments of its own is no duplicate: it stands for those comments alone.
    """
    seen: set[int] = set()
    for document in documents:
        is_duplicate = document.duplicate_of is not None
        comments = document.comments if "comments" in parts else []
        keys = [hash((each["text"], each["author"])) for each in comments]
        own = [each["text"] for each, key in zip(comments, keys, strict=True) if key not in seen]
        seen.update(keys)
        if is_duplicate and own and not keep_duplicates:
            yield Counted(document, "\n".join(own), (), is_duplicate=False)
            continue
        texts = {
            "title": [document.title],
            "body": [document.text],
            "files": document.file_texts,
            "comments": [each["text"] for each in comments],
        }
        if "body" not in parts and document.is_file:
            texts["files"] = [document.text]
        text = "\n".join(each for part in parts for each in texts[part] if each)
        is_usual = tuple(parts) == USUAL_PARTS or text == document.whole_text
        yield Counted(document, text, document.nouns if is_usual else (), is_duplicate)
