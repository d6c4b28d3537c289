"""List the channels, with one row of a table for each."""

import os
from dataclasses import dataclass

from wcproject.channels.catalogue import ChannelFile, channel_files
from wcproject.channels.schema import Channel
from wcproject.errors import InputError
from wcproject.workspace import Workspace

COLUMNS = ("code", "site", "keywords", "period", "cap", "keys", "file")


@dataclass(frozen=True, slots=True)
class Entry:
    file: ChannelFile
    channel: Channel | None = None
    fault: str = ""
    """The error that keeps the file from loading."""

    @property
    def cells(self) -> tuple[str, ...]:
        """Return a text for each of `COLUMNS`."""
        channel, origin = self.channel, self.file.name if self.file.path else "bundled"
        if channel is None:
            return self.file.code, "(broken; see below)", "", "", "", "", origin
        step = channel.step or channel.date_step
        keys = (name + ("" if os.environ.get(name) else "*") for name in channel.variables)
        return (
            channel.site_code,
            channel.site_name,
            "searched" if "keyword" in channel.placeholders else "matched here",
            f"by {step.name.lower()}" if step else "checked here",
            f"{channel.result_cap:,}" if channel.result_cap else "",
            ", ".join(keys),
            origin,
        )


def overview(workspace: Workspace) -> list[Entry]:
    """Return the workspace's channels, then the bundled ones, broken files included."""
    entries = []
    for file in channel_files(workspace):
        try:
            entries.append(Entry(file, file.load()))
        except InputError as error:
            entries.append(Entry(file, fault=str(error)))
    return entries
