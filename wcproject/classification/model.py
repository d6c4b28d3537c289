"""The trained classifier and its file format: NumPy arrays in a zip archive, without pickles."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from wcproject.classification.class_counts import ClassCounts
from wcproject.classification.hosts import HostClassifier
from wcproject.classification.naive_bayes import NaiveBayes
from wcproject.errors import InputError, check_version
from wcproject.files.atomic import write_file
from wcproject.files.text import read_bytes

VERSION = 1
_KIND = "wcproject topic model"
_LOAD_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(KeyError, TypeError, ValueError),
)


@dataclass(frozen=True, slots=True)
class TopicClass:
    name: str
    examples: int
    right: int | None
    """How many of them cross-validation put in this class; None if it could not be run."""
    words: tuple[str, ...]
    """The most distinctive words, for display."""


@dataclass(frozen=True, eq=False)
class Model:
    classes: tuple[TopicClass, ...]
    bayes: NaiveBayes
    hosts: HostClassifier
    floor: int
    """The fewest known words that a page needs to be classified by its text."""
    texts: ClassCounts
    """The terms of the examples' texts."""
    titles: ClassCounts
    citations: ClassCounts
    """The labels and addresses of the examples' links."""

    @property
    def accuracy(self) -> float | None:
        """The cross-validated accuracy, or None if it could not be measured."""
        right = [each.right for each in self.classes if each.right is not None]
        return sum(right) / sum(each.examples for each in self.classes) if right else None

    def label_of(self, name: str) -> int:
        """Return the index of the class with this name. Raises InputError if there is none."""
        names = [each.name for each in self.classes]
        name = normalize("NFC", name.strip())
        alike = [each for each in names if each.casefold() == name.casefold()]
        if name not in names and len(alike) != 1:
            raise InputError(
                "the model has no class {name!r}; it has {names}", name=name, names=", ".join(names)
            )
        return names.index(name if name in names else alike[0])

    def save(self, path: Path) -> None:
        header = {
            "kind": _KIND,
            "version": VERSION,
            "classes": list(map(astuple, self.classes)),
            "floor": self.floor,
            "host_pages": list(self.hosts.pages),
            "vote_reliability": self.hosts.reliability,
        }
        arrays: dict[str, Any] = {
            "header": _packed(header),
            "weights": self.bayes.weights,
            "bias": self.bayes.bias,
        }
        tables = {
            "texts": self.texts,
            "titles": self.titles,
            "citations": self.citations,
            "hosts": self.hosts.by_class,
        }
        for name, by_class in tables.items():
            arrays |= {name: by_class.counts, f"{name}_names": _packed(list(by_class.rows))}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **arrays)
        write_file(path, buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Model":
        content = read_bytes(path)
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False) as arrays:
                header = _unpacked(arrays["header"])
                if header["kind"] == _KIND:
                    check_version(header["version"], VERSION, path)
                return cls._from_arrays(header, arrays)
        except _LOAD_ERRORS:
            raise InputError(
                "{path} is damaged or is not a classifier; make one with `wcproject topic train`",
                path=path,
            ) from None

    @classmethod
    def _from_arrays(cls, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> "Model":
        classes = tuple(
            TopicClass(str(name), int(examples), right, tuple(words))
            for name, examples, right, words in header["classes"]
        )

        def checked(values: Iterable[Any], *shape: int) -> NDArray[Any]:
            array = np.asarray(values)
            if array.shape != (*shape, len(classes)) or not np.isfinite(array).all():
                raise ValueError
            return array

        def by_class(name: str) -> ClassCounts:
            rows = {key: row for row, key in enumerate(_unpacked(arrays[f"{name}_names"]))}
            return ClassCounts(rows, checked(arrays[name], len(rows)))

        if header["kind"] != _KIND or len(classes) < 2:
            raise ValueError
        texts = by_class("texts")
        weights = checked(arrays["weights"], len(texts.rows))
        return cls(
            classes,
            NaiveBayes(texts.rows, weights, checked(arrays["bias"])),
            HostClassifier(
                by_class("hosts"),
                checked(header["host_pages"]).tolist(),
                float(header["vote_reliability"]),
            ),
            int(header["floor"]),
            texts,
            by_class("titles"),
            by_class("citations"),
        )


def _packed(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _unpacked(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())
