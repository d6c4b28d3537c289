"""The old names of `concordance`."""

from wcproject.analysis.concordance import ConcordanceLine, concordance

Occurrence = ConcordanceLine
in_context = concordance
