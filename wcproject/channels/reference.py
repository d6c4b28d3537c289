"""The reference page of channel files. `python -m wcproject.channels.reference FILE` writes it."""

import ast
import inspect
import json
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel

from wcproject.channels.placeholders import COMMENT_MEANINGS, MEANINGS
from wcproject.channels.schema import Channel, CommentRequest, Fields
from wcproject.files.atomic import write_file
from wcproject.options import Options

_PAGE = """\
# Channel keys

Every key that a channel file may have. [Making a channel](new-channel.md) has examples.
This page is generated from the schema:
`python -m wcproject.channels.reference docs/channel-keys.md`.

## The search

{search}

## The table `[fields]`

{fields}

## Placeholders

They may stand in `search_url`, `search_body`, `lookup_url` and `headers`.

| Placeholder | Stands for |
|---|---|
{placeholders}

## The table `[comments]`

It is for a site that loads comments apart from the page. [Comments](comments.md) has an example.

{comments}

| Placeholder | Stands for |
|---|---|
{comment_placeholders}

## The treatment of pages

Every spider also takes these as `-a NAME=VALUE`, which wins over the file.
A relative path in a channel file starts from that file's folder.

{options}
"""


def _docstrings(schema: type[BaseModel]) -> dict[str, str]:
    """Return the text under each field. Pydantic could, but would read it at every start."""
    found = {}
    for node in ast.walk(ast.parse(inspect.getsource(schema))):
        for pair in pairwise(node.body if isinstance(node, ast.ClassDef) else ()):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = " ".join(text.split())
    return found


def _table(schema: type[BaseModel], names: Iterable[str]) -> Iterator[str]:
    meanings = _docstrings(schema)
    yield "| Key | Default | Meaning |\n|---|---|---|"
    for name in names:
        field = schema.model_fields[name]
        default = "required" if field.is_required() else ""
        if not default and field.default_factory is None and field.default not in (None, "", ()):
            default = f"`{json.dumps(field.default, ensure_ascii=False)}`"
        yield f"| `{name}` | {default} | {meanings.get(name, '')} |"


def _meanings(meanings: dict[str, str]) -> str:
    return "\n".join(f"| `{{{name}}}` | {text} |" for name, text in meanings.items())


def reference_page() -> str:
    own = [name for name in Channel.model_fields if name not in Options.model_fields]
    return _PAGE.format(
        search="\n".join(_table(Channel, own)),
        fields="\n".join(_table(Fields, Fields.model_fields)),
        placeholders=_meanings(MEANINGS),
        comments="\n".join(_table(CommentRequest, CommentRequest.model_fields)),
        comment_placeholders=_meanings(COMMENT_MEANINGS),
        options="\n".join(_table(Options, Options.model_fields)),
    )


if __name__ == "__main__":
    write_file(Path(sys.argv[1]), reference_page())
