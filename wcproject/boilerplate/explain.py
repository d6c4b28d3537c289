"""Format templates and block decisions as lines of text."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from wcproject.boilerplate.decisions import BlockDecision
from wcproject.boilerplate.regions import is_body_path
from wcproject.boilerplate.supervised import Published
from wcproject.boilerplate.template import Template

_WIDTH = 90


def template_lines(template: Template) -> Iterator[str]:
    for number, layout in enumerate(template.layouts, 1):
        recurring = sum(rank > layout.boundary for rank in layout.ranks.values())
        yield f"Layout {number}, learnt from {layout.pages:,} articles"
        yield f"  {recurring:,} texts recur, with a rank above {layout.boundary}"
        for region in layout.regions:
            yield f"  {'Body' if region is layout.regions[0] else 'Also'}: {region.selector}"
            for path, kinds in region.paths.items():
                kept = [kind for kind in kinds if is_body_path(path, kind, kinds[kind])]
                only = f"  (only {', '.join(kept)} blocks)" if 0 < len(kept) < len(kinds) else ""
                yield f"    {'keep' if kept else 'drop'}  {path or '(its own text)'}{only}"
    for path, keep in template.corrections.items():
        yield f"Correction: {'keep' if keep else 'drop'} {path}"


def decision_lines(decisions: Sequence[BlockDecision]) -> Iterator[str]:
    """Yield a line for each block, under a line for each run of blocks with one path."""
    path = None
    for decision in decisions:
        if decision.path != path:
            yield (path := decision.path)
        text = " ".join(decision.text.split())
        shown = text if len(text) <= _WIDTH else f"{text[: _WIDTH - 1]}…"
        action = "kept   " if decision.kept else "dropped"
        yield f"  {action} rank {decision.rank:<2} {shown}  [{decision.why}]"


def published_lines(found: Published, dictionary: Path) -> Iterator[str]:
    """Yield the three published keys as TOML, to paste into a channel file."""
    errors = ", ".join(f"{rank}: {error:.1%}" for rank, error in list(found.errors.items())[:12])
    yield f"# From {found.pages:,} articles. Text wrongly kept or dropped, by boundary: {errors}"
    yield "content_tp_list = ["
    yield from (f"    {json.dumps(path)}," for path in found.paths)
    yield "]"
    yield f"taf_boundary_rank = {found.boundary}"
    place = json.dumps(dictionary.absolute().as_posix(), ensure_ascii=False)
    yield f"taf_rank_dictionary = {place}"
