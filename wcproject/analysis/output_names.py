"""The names of the files that an analysis writes."""

from collections.abc import Iterable
from pathlib import Path

from wcproject.errors import InputError

REPORT = "report.html"
TABLES = (
    "terms", "ngrams", "trend", "channels", "trend_by_channel", "centrality", "matrix", "edges",
    "new_words", "method", "weights", "concor_density", "document_terms",
    "two_mode_channels", "two_mode_periods", "two_mode_terms", "flow",
    "comparison", "comparison_groups", "keyness",
    "lda_terms", "lda_documents", "lda_topics", "lda_typical", "lda_trend", "lda_models",
    "dictionary_documents", "dictionary_trend", "dictionary_groups", "dictionary_words",
)  # fmt: skip
"""Every CSV file that an analysis may write."""


def check_no_overwrite(folder: Path, inputs: Iterable[Path]) -> None:
    """Fail if an analysis in `folder` would replace one of its inputs, as an edited terms.csv."""
    names = {*(f"{name}.csv" for name in TABLES), "analysis.xlsx", "methods.txt"}
    for path in inputs:
        if path.name in names and path.parent.resolve() == folder.resolve():
            raise InputError(f"the analysis would overwrite {path}; give that file another name")
