"""Look up wrappers by name, in the workspace or in the user's repository."""

import difflib
import hashlib
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from wcproject.client import Client, Settings
from wcproject.errors import FetchError, InputError, WcError
from wcproject.files.names import safe_name
from wcproject.pages.links import Link
from wcproject.pages.urls import typed_url
from wcproject.workspace import Workspace, setting
from wcproject.wrappers import storage
from wcproject.wrappers.wrapper import Wrapper

_INDEX = "SHA256SUMS"
_INDEX_LINE = re.compile(r"^([0-9a-fA-F]{64}) [ *](?:\./)?(.+)\.xml\r?$", re.MULTILINE)
_PINNED = re.compile(r"(.+)@sha256:([0-9a-fA-F]{64})")


@dataclass(frozen=True)
class Library:
    folder: Path
    repository: str = ""
    """The address of a folder of wrapper files with a `SHA256SUMS`."""

    @classmethod
    def from_settings(cls, settings: Settings | dict[str, str]) -> "Library":
        folder = Workspace.from_settings(settings).wrappers
        return cls(folder, setting(settings, "WC_WRAPPER_REPOSITORY"))

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.xml") if _is_name(path.stem))

    def path(self, name: str) -> Path:
        if not _is_name(name):
            raise InputError(
                "{name!r} cannot name a wrapper; use letters, digits, - and _", name=name
            )
        return self.folder / f"{name}.xml"

    def save(self, name: str, wrapper: Wrapper) -> None:
        storage.save(wrapper, self.path(name))

    def delete(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)

    def load(self, name: str) -> Wrapper:
        """The wrapper of this name. `NAME@sha256:DIGEST` always asks the repository."""
        if pinned := _PINNED.fullmatch(name):
            return self._fetch(pinned[1], pinned[2])
        if self.path(name).is_file():
            return storage.load(self.path(name))
        wrapper = self._fetch(name)
        self.save(name, wrapper)
        return wrapper

    def find(self, reference: str) -> Wrapper:
        """The wrapper in this file, or else the one of this name."""
        path, name = Path(reference).expanduser(), reference.removesuffix(".xml")
        if os.path.isfile(path) or not (_is_name(name) or _PINNED.fullmatch(name)):  # noqa: PTH113
            return storage.load(path)
        return self.load(name)

    def _fetch(self, name: str, pinned: str = "") -> Wrapper:
        if not self.repository:
            nearest = difflib.get_close_matches(name, self.names(), n=1)
            hint = f"; the nearest is {nearest[0]!r}" if nearest else ""
            raise InputError(
                "no file {name}, and no wrapper of that name in {folder}{hint}",
                name=name,
                folder=self.folder,
                hint=hint,
            )
        client = Client()
        index = self._download(client, _INDEX).decode("utf-8-sig", "replace")
        digests = {listed: digest for digest, listed in _INDEX_LINE.findall(index)}
        if name not in digests:
            raise InputError(
                "no wrapper {name!r} in {folder} or in the repository",
                name=name,
                folder=self.folder,
            )
        content = self._download(client, f"{name}.xml")
        if hashlib.sha256(content).hexdigest() != (pinned or digests[name]).lower():
            raise WcError(
                "the repository's {name}.xml does not match its digest; it was not used", name=name
            )
        wrapper = storage.from_xml(content.decode(errors="replace"), f"the repository's {name}.xml")
        # Its default page was not named by the user, and could be on their own network.
        return replace(wrapper, url="")

    def _download(self, client: Client, file: str) -> bytes:
        link = Link(f"{typed_url(self.repository).rstrip('/')}/{quote(file)}")
        try:
            return client.fetch(link).body
        except FetchError as error:
            raise WcError(
                "cannot get {file} from the wrapper repository: {error}", file=file, error=error
            ) from None


def _is_name(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w .-]{0,79}", name)) and safe_name(name) == name
