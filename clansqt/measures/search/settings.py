"""What the user can choose about a search."""

from dataclasses import dataclass

from clansqt.core.settings import Settings, option
from clansqt.measures.search.scoring import SCORINGS, Scoring

PROGRAMS = {
    "built-in": "Built-in search",
    "blastp": "BLAST+ (blastp)",
    "diamond": "DIAMOND",
    "mmseqs": "MMseqs2",
    "blastn": "BLAST+ for nucleotides (blastn)",
}


@dataclass(frozen=True)
class SearchSettings(Settings):
    program: str = option(
        "built-in",
        "Search with",
        "The built-in search tries every pair and is as sensitive as blastp. The others must be installed; "
        "DIAMOND and MMseqs2 are quicker on tens of thousands of sequences, but miss distant relatives.",
        choices=PROGRAMS,
    )
    max_evalue: float = option(
        1.0, "Keep E-values up to", "Weaker hits are not stored, so no cutoff can show them.", limits=(0, 1e3)
    )
    matrix: str = option(
        "BLOSUM62",
        "Matrix",
        "The substitution matrix, with BLAST's gap costs for it.",
        choices={name: name for name in SCORINGS},
    )
    composition: bool = option(
        True,
        "Correct for composition",
        "Ignore stretches of few letters, and lower the scores of pairs that share a biased composition, "
        "such as coiled coils, as blastp does.",
    )
    bits_per_residue: bool = option(
        False,
        "Bits per residue",
        "Store the bit score divided by the shorter sequence's length instead of the E-value.",
    )

    @property
    def scoring(self) -> Scoring:
        return SCORINGS[self.matrix]
