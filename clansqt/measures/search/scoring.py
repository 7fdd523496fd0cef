"""Substitution matrices with BLAST's gap costs and statistics, and sequences as their letters' numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

LETTERS = "ARNDCQEGHILKMFPSTWYVBZX*"
_NEAREST = {"U": "C", "O": "K"}
"""Selenocysteine and pyrrolysine. Other letters that the matrices lack count as X."""
_CODES = bytes(
    LETTERS.index(letter if letter in LETTERS else _NEAREST.get(letter, "X")) for letter in map(chr, range(256))
)
_SPELLING = bytes(ord(LETTERS[code]) for code in _CODES)


def encode(sequences: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """All residues as places in `LETTERS`, and the sequences' bounds in them."""
    codes = np.frombuffer("".join(sequences).encode("ascii", "replace").translate(_CODES), np.uint8)
    return codes, np.cumsum([0, *map(len, sequences)], dtype=np.int64)


def spelled(sequence: str) -> str:
    """In `LETTERS` only."""
    return sequence.encode("ascii", "replace").translate(_SPELLING).decode()


@dataclass(frozen=True)
class Scoring:
    """The numbers are those that blastp prints below its results."""

    name: str
    existence: int
    extension: int
    gapped: tuple[float, float, float, float, float]
    """λ, K, a, α, σ."""
    ungapped: tuple[float, float, float]
    """λ, a, α."""
    multiple: int = 1
    """Of the published matrix."""

    @property
    def opening(self) -> int:
        """The cost of a gap of one residue."""
        return self.existence + self.extension

    @cached_property
    def matrix(self) -> NDArray[np.int16]:
        from scoring_matrices import ScoringMatrix

        return self.multiple * np.array(ScoringMatrix.from_name(self.name).shuffle(LETTERS), dtype=np.int16)

    @cached_property
    def constants(self) -> Any:
        """As `statistics.Constants`."""
        scale, k, a, alpha, sigma = self.gapped
        ungapped_scale, ungapped_a, ungapped_alpha = self.ungapped
        twice = 2 * self.opening
        b, beta, tau = ungapped_a - a, ungapped_alpha - alpha, ungapped_alpha - sigma
        return scale, k, a, twice * b, alpha, twice * beta, sigma, twice * tau, ungapped_scale

    def search_space(self, length: float, count: int, residues: int) -> float:
        """BLAST's effective search space for a query among `count` sequences. E divided by it is P."""
        scale, k, a, b, *_ = self.constants

        def space(trimmed: int) -> float:
            return (length - trimmed) * (residues - count * trimmed)

        trimmed = 0
        while (
            trimmed + 1 < length
            and k * space(trimmed + 1) > max(length, residues)
            and trimmed + 1 <= a / scale * math.log(k * space(trimmed + 1)) + b
        ):
            trimmed += 1
        return space(trimmed)


SCORINGS = {
    scoring.name: scoring
    for scoring in (
        Scoring("BLOSUM45", 14, 2, (0.195, 0.032, 1.9, 60.7, 61.1), (0.2291, 0.911, 9.61)),
        Scoring("BLOSUM62", 11, 1, (0.267, 0.041, 1.9, 42.6, 43.6), (0.3176, 0.792, 4.96)),
        # Published in thirds of a bit, but BLAST's is in halves: in sixths, its gap costs are whole numbers.
        Scoring("BLOSUM80", 30, 3, (0.0997, 0.071, 0.367, 4.6, 4.83), (0.1143, 0.174, 0.64), multiple=2),
        Scoring("PAM30", 9, 1, (0.294, 0.11, 0.48, 2.46, 3.19), (0.3400, 0.194, 0.162)),
        Scoring("PAM70", 10, 1, (0.291, 0.091, 0.71, 6.0, 6.72), (0.3345, 0.325, 0.633)),
    )
}
