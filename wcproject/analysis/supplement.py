"""A supplement is an optional part of an analysis, such as a topic model, with its own results.

To add one:

1. Its options are fields of `Method` with plain, hashable values. An option of `analyze` whose
   `dest` has that name sets the field, and the recipe carries it. Options that choose the
   documents go in `Analysis.inputs` instead.
2. `ChosenSupplements` makes its `Supplement` when the method asks for it.
3. It words all text with `Style.say`, and its Korean goes in a file of `analysis/locale/`.
4. It draws SVG with `figures.charts`, or with the shapes of `figures.svg`, and takes its colours
   from `Style.colour`. PNG and PDF are printed from that SVG.

The files, the workbook, the report, the web page and the methods paragraph then take it up.
"""

from collections.abc import Iterable
from typing import ClassVar

from wcproject.analysis.report.blocks import Section
from wcproject.analysis.style import Style
from wcproject.files.workbook import Sheet


class Supplement:
    describes_corpus: ClassVar[bool] = False
    """Whether it tells how the documents were chosen, and so comes before the results."""

    def tables(self, style: Style) -> Iterable[Sheet]:
        """Full tables, each a CSV file and a sheet. List their names in `output_names.TABLES`."""
        return ()

    def sections(self, style: Style) -> Iterable[Section]:
        """What the report and the web page show."""
        return ()

    def methods(self, style: Style) -> Iterable[str]:
        """Sentences for the methods paragraph, with the real counts, settings and versions."""
        return ()

    def summary(self) -> Iterable[str]:
        """A few lines for the terminal."""
        return ()

    def references(self) -> Iterable[str]:
        """The works that those sentences cite, in APA style."""
        return ()
