"""List the workspace's classifiers, with those that are being trained."""

import re
from dataclasses import dataclass
from pathlib import Path

from wcproject.classification.model import Model
from wcproject.errors import InputError
from wcproject.files.names import safe_name
from wcproject.reasons import NO_REASON, Reason
from wcproject.web.state import AppState

TRAINING = "train-"
"""The name of a training's process is this and the classifier's name."""


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    model: Model | None = None
    fault: Reason = NO_REASON
    is_training: bool = False


def model_path(app: AppState, name: str) -> Path:
    if not re.fullmatch(r"\w[\w -]{0,39}", name) or safe_name(name) != name:
        raise InputError("Use up to 40 letters, digits, spaces, - and _.")
    return app.topics / f"{name}.npz"


def models(app: AppState) -> list[Entry]:
    launches = {each.name.removeprefix(TRAINING): each for each in app.processes.all(TRAINING)}
    entries = {
        name: Entry(name, None, launch.error, launch.is_alive)
        for name, launch in launches.items()
        if launch.is_alive or launch.error
    }
    for path in app.topics.glob("*.npz"):
        try:
            entries.setdefault(path.stem, Entry(path.stem, Model.load(path)))
        except InputError as error:
            entries[path.stem] = Entry(path.stem, fault=error.reason)
    return [entries[name] for name in sorted(entries)]
