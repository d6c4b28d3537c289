"""Pack a job into one file that another workspace opens.

The file is a ZIP of `manifest.json`, `store.sqlite` with that one job, `channels/` with the files
of its channels, `dictionaries/` with those of its analysis, and `files/` with whatever else it
names.
"""

import json
import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qs

from wcproject import __version__
from wcproject.analysis.lexicon import FILE_KINDS
from wcproject.channels.catalogue import ChannelFile, channel_files
from wcproject.console import progress
from wcproject.errors import InputError, StoreError, WcError, check_version
from wcproject.files.atomic import replacing, write_file
from wcproject.files.names import safe_name
from wcproject.jobs.launch import LAUNCH
from wcproject.jobs.records import wrapper_of
from wcproject.jobs.report import TIME_LEFT
from wcproject.reasons import Reason
from wcproject.store.job_copy import Row, copy_job
from wcproject.store.jobs import normal_name
from wcproject.store.paths import WorkspacePaths
from wcproject.store.store import Store
from wcproject.store.values import Job
from wcproject.store.workers import STOP
from wcproject.workspace import Workspace
from wcproject.wrappers.storage import to_xml

VERSION = 1
ENDING = ".wcjob"
_MANIFEST, _STORE = "manifest.json", "store.sqlite"
_SHARED = ("channels", "dictionaries")
"""The folders of a workspace whose files keep their names, as channels and methods go by those."""
_INPUTS = ("file", "model", "wrapper", "taf_rank_dictionary", "stopwords", "synonyms", "terms")
_LOCAL_OPTIONS = ("html_save_path", "csv_save_path", "file_save_path", "browser_login")
_PACKED = "packed"
"""The folder of unpacked files, and the state that names a job's own one in it."""
_LOCAL_STATES = (_PACKED, LAUNCH, STOP, TIME_LEFT)
_LOCAL_STATE_PREFIXES = ("published:", "unpublished:")
_LARGEST_MANIFEST = 1024 * 1024
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


def pack_job(workspace: Workspace, store: Store, job: Job, path: Path) -> None:
    with TemporaryDirectory(prefix="wcproject-") as name, replacing(path) as scratch:
        folder = Path(name)
        packer = _Packer(Path(os.path.normpath(workspace.home)), store.database.home, folder)
        if wrapper := wrapper_of(store, job):  # The file may have changed since, or be named.
            packer.wrapper = folder / "wrapper.xml"
            write_file(packer.wrapper, to_xml(wrapper))
        with Store.open(folder / _STORE) as packed:
            copy_job(store.database, job, packed.database, job.name, packer.adapt)
        method = parse_qs(store.jobs.state(job, "analysis", {}).get("query", ""))
        for dictionary in workspace.dictionaries.glob("*"):
            if dictionary.name in method.get("dictionary", ()):
                packer.add("dictionary", str(dictionary))
        parts = store.jobs.parts(job)
        manifest = {"version": VERSION, "release": __version__, "job": job.name}
        with zipfile.ZipFile(
            scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            archive.writestr(_MANIFEST, json.dumps(manifest, ensure_ascii=False))
            for file in channel_files(workspace):
                if any(part.channel == file.code for part in parts):
                    archive.writestr(f"channels/{file.name}", file.text)
            members = {folder / _STORE: _STORE, **packer.members}
            for source, member in progress(members.items(), "Packing files", len(members)):
                archive.write(source, member)


@dataclass
class _Packer:
    """Gathers the files that a job's rows name, and makes the rows name the packed ones."""

    home: Path
    paths: WorkspacePaths
    folder: Path
    wrapper: Path | None = None
    members: dict[Path, str] = field(default_factory=dict)

    def adapt(self, table: str, row: Row) -> Row | None:
        return _with_paths(table, row, self.add)

    def add(self, key: str, value: object) -> Any:
        named = os.path.normpath(self.paths.unpack(value))
        path = self.wrapper if key == "wrapper" and self.wrapper else Path(named)
        if not path.is_file():
            return None
        member = f"files/{len(self.members)}/{safe_name(path.name)}"
        if _is_shared(path, self.home):
            member = path.relative_to(self.home).as_posix()
        member = self.members.setdefault(path, member)
        return WorkspacePaths(self.folder).pack(str(self.folder / member))


def _is_shared(path: Path, home: Path) -> bool:
    return any(path.is_relative_to(home / name) for name in _SHARED)


def _with_paths(table: str, row: Row, change: Callable[[str, object], Any]) -> Row | None:
    """Return the row with each of its paths changed, and without what holds for one computer.

    `change` takes a key and a path as it is stored, and gives another, or None to leave it out.
    """

    def changed(values: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        paths = {
            k: change(k, v) for k, v in values.items() if k in keys and isinstance(v, str | dict)
        }
        kept = (values | paths).items()
        return {k: v for k, v in kept if k not in _LOCAL_OPTIONS and (v or k not in paths)}

    if table == "parts":
        return row | {name: changed(row[name] or {}, _INPUTS) for name in ("arguments", "options")}
    if table == "documents" and row["attachments"]:
        return row | {"attachments": [changed(each, ("path",)) for each in row["attachments"]]}
    if table == "requests" and row["draft"] and (attached := row["draft"].get("attachments")):
        attachments = [changed(each, ("path",)) for each in attached]
        return row | {"draft": row["draft"] | {"attachments": attachments}}
    if table != "states":
        return row
    if row["name"] in _LOCAL_STATES or row["name"].startswith(_LOCAL_STATE_PREFIXES):
        return None
    return row | {"value": _with_origins(row["value"], change)} if row["name"] == "nouns" else row


def _with_origins(lexicon: Row, change: Callable[[str, object], Any]) -> Row:
    """Make the word lists follow the packed files, so that what was edited in place stays so."""
    found = {key: dict(lexicon[key]) for key in ("named", "origins", "last_read")}
    for kind in FILE_KINDS:
        for key in ("named", "origins"):
            origins = found[key].get(kind, [])
            moved = [each if isinstance(each, list) else change(kind, each) for each in origins]
            found[key][kind] = [each for each in moved if each is not None]
        if len(found["origins"][kind]) < len(origins):  # The words of a lost file must not go.
            found["last_read"][kind] = []
    return lexicon | found


def unpack_job(
    workspace: Workspace, store: Store, path: Path, name: str = ""
) -> tuple[Job, list[Reason]]:
    """Add a packed job to the workspace. Return it, with remarks on its channel files."""
    folder = workspace.home / _PACKED / secrets.token_hex(4)
    try:
        with zipfile.ZipFile(path) as archive:
            own_name = _read_manifest(archive, path)
            name = normal_name(name) or own_name
            if store.jobs.find(name):
                raise InputError(Reason("packed_name_taken", name=name))
            _extract(archive, folder)
        with _open_packed(folder, path) as packed:
            relocate = partial(_relocated, workspace, store.database.home, folder)
            adapt = partial(_with_paths, change=relocate)
            copy_job(packed.database, packed.jobs.named(own_name), store.database, name, adapt)
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, _DAMAGE):
            raise InputError(Reason("not_a_packed_job", name=path.name)) from None
        if isinstance(error, OSError):
            raise InputError(
                Reason("cannot_unpack", name=path.name, cause=error.strerror)
            ) from None
        raise
    (folder / _STORE).unlink()
    job = store.jobs.named(name)
    store.jobs.set_state(job, _PACKED, folder.name)
    return job, _install_shared(workspace, folder)


def remove_unpacked_files(workspace: Workspace, store: Store, job: Job) -> None:
    """Remove the files that came with a packed job, before the job is deleted."""
    if name := store.jobs.state(job, _PACKED):
        shutil.rmtree(workspace.home / _PACKED / name, ignore_errors=True)


def _read_manifest(archive: zipfile.ZipFile, path: Path) -> str:
    """Return the job's name."""
    with archive.open(_MANIFEST) as file:
        manifest = json.loads(file.read(_LARGEST_MANIFEST))
    check_version(manifest["version"], VERSION, path.name)
    archive.getinfo(_STORE)  # Or an empty one would be made.
    return str(manifest["job"])


def _extract(archive: zipfile.ZipFile, folder: Path) -> None:
    folder.mkdir(parents=True)
    members = archive.infolist()
    if (size := sum(each.file_size for each in members)) > shutil.disk_usage(folder).free // 2:
        raise WcError(Reason("no_room_to_unpack", size=2 * size // 1024**2))
    for member in progress(members, "Unpacking files", len(members)):
        archive.extract(member, folder)  # It keeps every name inside the folder.


def _open_packed(folder: Path, path: Path) -> Store:
    try:
        return Store.open(folder / _STORE)
    except StoreError:
        raise InputError(Reason("not_a_packed_job", name=path.name)) from None
    except InputError as error:  # As for a newer store. It names a file that is about to go.
        raise InputError(error.reason.replace(str(folder / _STORE), path.name)) from None


def _relocated(
    workspace: Workspace, paths: WorkspacePaths, folder: Path, key: str, value: object
) -> Any:
    """A packed job may name only its own files, whoever made it."""
    path = Path(WorkspacePaths(folder).unpack(value))
    if not path.is_relative_to(folder) or ".." in path.relative_to(folder).parts:
        return None
    # A channel's file is named as the channel names it, or the next run would see a change.
    target = workspace.home / path.relative_to(folder)
    if _is_shared(path, folder) and (not target.exists() or _are_same(target, path)):
        path = target
    return paths.pack(str(path))


def _are_same(own: Path, packed: Path) -> bool:
    return own.is_file() and own.read_bytes() == packed.read_bytes()


def _install_shared(workspace: Workspace, folder: Path) -> list[Reason]:
    """Add the channels, word lists and dictionaries that the workspace lacks. None is replaced."""
    known, remarks = {file.code: file for file in channel_files(workspace)}, []
    for path in sorted(each for each in folder.rglob("*") if _is_shared(each, folder)):
        if not path.is_file():
            continue
        target = workspace.home / path.relative_to(folder)
        is_channel = path.parent == folder / "channels" and ".toml" in path.name.lower()
        file = ChannelFile.at(path) if is_channel else None
        if file and file.code in known:
            is_same = known[file.code].text == file.text
        elif target.exists():
            is_same = _are_same(target, path)
        else:
            write_file(target, path.read_bytes())
            continue
        if not is_same:
            remarks.append(Reason("packed_channel_differs", name=path.name, path=path))
    return remarks
