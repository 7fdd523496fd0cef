"""Substitution matrices with BLAST's gap costs and statistics, and sequences as their letters' numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LETTERS = "ARNDCQEGHILKMFPSTWYVBZX*"
_NEAREST = {"U": "C", "O": "K"}
"""Selenocysteine and pyrrolysine. Other letters that the matrices lack count as X."""
_CODES = bytes(
    LETTERS.index(letter if letter in LETTERS else _NEAREST.get(letter, "X")) for letter in map(chr, range(256))
)
_SPELLING = bytes(ord(LETTERS[code]) for code in _CODES)


class Encoded(NamedTuple):
    codes: NDArray[np.uint8]
    """All residues, as places in `LETTERS`."""
    bounds: NDArray[np.int64]
    lengths: NDArray[np.int64]


def encode(sequences: Sequence[str]) -> Encoded:
    # Writable, or a copy that was sent to another machine would need kernels of its own.
    codes = np.frombuffer(bytearray("".join(sequences), "ascii", "replace").translate(_CODES), np.uint8)
    bounds = np.cumsum([0, *map(len, sequences)], dtype=np.int64)
    return Encoded(codes, bounds, np.diff(bounds))


def spelled(sequence: str) -> str:
    """In `LETTERS` only."""
    return sequence.encode("ascii", "replace").translate(_SPELLING).decode()


class Constants(NamedTuple):
    """Karlin and Altschul's λ and K, and the terms of Spouge's correction for finite lengths."""

    scale: float
    k: float
    a: float
    b: float
    alpha: float
    beta: float
    sigma: float
    tau: float


@dataclass(frozen=True)
class Scoring:
    """The numbers are those that blastp prints below its results."""

    name: str
    existence: int
    extension: int
    gapped: tuple[float, float, float, float, float]
    """λ, K, a, α, σ."""
    ungapped: tuple[float, float, float, float]
    """λ, K, a, α."""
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
    def constants(self) -> Constants:
        scale, k, a, alpha, sigma = self.gapped
        *_, ungapped_a, ungapped_alpha = self.ungapped
        twice = 2 * self.opening
        b, beta, tau = ungapped_a - a, ungapped_alpha - alpha, ungapped_alpha - sigma
        return Constants(scale, k, a, twice * b, alpha, twice * beta, sigma, twice * tau)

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
        Scoring("BLOSUM45", 14, 2, (0.195, 0.032, 1.9, 60.7, 61.1), (0.2291, 0.0924, 0.911, 9.61)),
        Scoring("BLOSUM62", 11, 1, (0.267, 0.041, 1.9, 42.6, 43.6), (0.3176, 0.134, 0.792, 4.96)),
        # Published in thirds of a bit, but BLAST's is in halves: in sixths, its gap costs are whole numbers.
        Scoring("BLOSUM80", 30, 3, (0.0997, 0.071, 0.367, 4.6, 4.83), (0.1143, 0.177, 0.174, 0.64), multiple=2),
        Scoring("PAM30", 9, 1, (0.294, 0.11, 0.48, 2.46, 3.19), (0.3400, 0.283, 0.194, 0.162)),
        Scoring("PAM70", 10, 1, (0.291, 0.091, 0.71, 6.0, 6.72), (0.3345, 0.229, 0.325, 0.633)),
    )
}
