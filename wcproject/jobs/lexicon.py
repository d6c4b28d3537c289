"""The word lists and new words that are kept with a job."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from wcproject import __version__
from wcproject.analysis.lexicon import FILE_KINDS, Lexicon
from wcproject.analysis.typed_lists import as_typed
from wcproject.analysis.wordlists import Kind, read_list
from wcproject.console import say
from wcproject.errors import check_version
from wcproject.store.store import Store
from wcproject.store.values import Job

VERSION = 1
_STATE = "nouns"

_Origin = str | list[str]
"""A file's path, or the words that a channel file holds itself."""


@dataclass(frozen=True)
class JobLexicon:
    lexicon: Lexicon = field(default_factory=lambda: Lexicon(default_stopwords=True))
    stale: frozenset[str] = frozenset()
    """Folded words whose treatment has changed since the stored nouns were all made."""
    named: Mapping[str, list[Any]] = field(default_factory=dict)
    """What the crawls last gave for each list and for the analyser, to notice a change."""
    origins: Mapping[str, list[_Origin]] = field(default_factory=dict)
    """Where each list is read from."""
    last_read: Mapping[str, list[str]] = field(default_factory=dict)
    """What the origins then held. The rest of a list was edited in place."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """Each list's text, with its comments, as it was last saved in the web interface."""
    surveyed: str = ""
    """A digest of the texts that the new words were found in."""
    settled: str = ""
    """How the job stood when the nouns of all its documents were last brought up to date."""

    @classmethod
    def load(cls, store: Store, job: Job) -> Self:
        saved = store.jobs.state(job, _STATE)
        if saved is None:
            return cls()
        check_version(saved["version"], VERSION, job.name)
        stale = saved["stale"] if saved["release"] == __version__ else [""]  # Rules may differ.
        return TypeAdapter(cls).validate_python(saved | {"lexicon": saved, "stale": stale})

    def save(self, store: Store, job: Job) -> None:
        saved = asdict(self)
        saved |= saved.pop("lexicon")
        saved |= {"version": VERSION, "release": __version__, "stale": sorted(self.stale)}
        store.jobs.set_state(job, _STATE, saved)

    def using(self, lexicon: Lexicon) -> Self:
        return replace(self, lexicon=lexicon, stale=self.stale | lexicon.differences(self.lexicon))

    def text(self, kind: Kind) -> str:
        """One list, to be edited."""
        return as_typed(kind, self.typed.get(kind, ""), getattr(self.lexicon.lists, kind))

    def with_file(self, kind: Kind, path: Path) -> Self:
        """With one list taken from this file alone, now and at later runs."""
        entries = read_list(kind, path)
        return replace(
            self.using(self.lexicon.with_lists(**{kind: entries})),
            origins={**self.origins, kind: [str(path.absolute())]},
            last_read={**self.last_read, kind: list(entries)},
        )

    def following(self, options: list[Mapping[str, Any]]) -> Self:
        """With the analyser and the files of the job's channels, where those have changed."""
        named = {
            key: [chosen[key] for chosen in options if chosen.get(key) not in (None, "off")]
            for key in (*FILE_KINDS, "nouns")
        }
        named = {k: [v for at, v in enumerate(vs) if v not in vs[:at]] for k, vs in named.items()}
        changed = {key: now for key, now in named.items() if now != self.named.get(key, [])}
        lexicon = self.lexicon
        if "nouns" in changed:
            lexicon = replace(lexicon, analyser=min(changed.pop("nouns"), default="mecab"))
        return replace(self.using(lexicon), named=named, origins={**self.origins, **changed})

    def reread(self) -> Self:
        """With what was added to or removed from the files. Edits made in place stay."""
        lists: dict[str, list[str]] = {}
        last_read: dict[str, list[str]] = {}
        for kind in FILE_KINDS:
            before = self.last_read.get(kind, [])
            now = [e for at in self.origins.get(kind, []) for e in _read(kind, at, before)]
            removed, known = set(before) - set(now), set(before)
            kept = (entry for entry in getattr(self.lexicon.lists, kind) if entry not in removed)
            lists[kind] = [*kept, *(entry for entry in now if entry not in known)]
            last_read[kind] = now
        return replace(self.using(self.lexicon.with_lists(**lists)), last_read=last_read)


def _read(kind: Kind, origin: _Origin, fallback: list[str]) -> list[str]:
    if isinstance(origin, str) and not Path(origin).exists():
        say(f"{origin} is gone; using the job's copy of its {kind}")
        return fallback
    return list(read_list(kind, Path(origin) if isinstance(origin, str) else origin))
