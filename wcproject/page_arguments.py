"""The command-line arguments that `extract` and `learn` share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wcproject.command import add_pairs, pairs
from wcproject.files.text import read_text
from wcproject.workspace import Workspace

if TYPE_CHECKING:
    from wcproject.boilerplate.template import Template
    from wcproject.options import Options


def add_page_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--template", type=Path, metavar="FILE", help="start from this template")
    add("--channel", metavar="CODE", help="take the options of this channel, or channel file")
    add("--encoding", metavar="CHARSET", help="read the pages in this charset, such as euc-kr")
    add_pairs(parser, "an option of a channel file, such as timezone or content_tp_list")


def channel_options(code: str, workspace: Workspace) -> dict[str, Any]:
    from wcproject.channels.catalogue import ChannelFile, load_channel

    if code.lower().endswith(".toml"):
        return ChannelFile.at(Path(code)).load().chosen()
    return load_channel(code, workspace).chosen()


def chosen_options(opts: argparse.Namespace, workspace: Workspace) -> "Options":
    from wcproject.options import Options, validated

    values = channel_options(opts.channel, workspace) if opts.channel else {}
    if opts.encoding:
        values["encoding"] = opts.encoding
    return validated(Options, values | pairs(opts.arguments), "option")


def chosen_template(opts: argparse.Namespace) -> "Template | None":
    from wcproject.boilerplate.template import Template

    path = opts.template
    return Template.from_json(read_text(path), str(path)) if path else None
