"""From alignment scores to E-values and bits, as BLAST+ reckons them."""

import math

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.model.arrays import Floats

Constants = tuple[float, float, float, float, float, float, float, float, float]
"""λ, K, and Spouge's a, b, α, β, σ, τ; then λ without gaps."""

# Robinson and Robinson's frequencies in the matrices' order, ARNDCQEGHILKMFPSTWYV.
_BACKGROUND = np.array([
    0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295, 0.07377, 0.02199, 0.05142,
    0.09019, 0.05744, 0.02243, 0.03856, 0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441,
])  # fmt: skip
_PSEUDOCOUNTS = 20
_FACTORS = np.linspace(1, 0.5, 6)
_TOLERANCE = 0.9
"""Relatives share some composition, so λ may fall this far before a score is lowered."""


@kernel()
def compositions(codes: NDArray[np.uint8], bounds: NDArray[np.int64]) -> Floats:
    """The frequencies of the 20 amino acids in each sequence."""
    shares = np.empty((len(bounds) - 1, 20))
    for row in range(len(shares)):
        counts = _PSEUDOCOUNTS * _BACKGROUND
        for code in codes[bounds[row] : bounds[row + 1]]:
            if code < 20:
                counts[code] += 1
        shares[row] = counts / counts.sum()
    return shares


@kernel()
def _odds(matrix: NDArray[np.int16], ungapped_lambda: float) -> Floats:
    odds = np.empty((len(_FACTORS), 20, 20))
    for step, factor in enumerate(_FACTORS):
        for left in range(20):
            for right in range(20):
                odds[step, left, right] = math.exp(factor * _TOLERANCE * ungapped_lambda * matrix[left, right])
    return odds


@kernel(fastmath=True)
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for letter in range(20):
        total += left[letter] * right[letter]
    return total


@kernel()
def _composition_factor(query: Floats, target_odds: Floats) -> float:
    """How far the pair's own λ lies below the usual one (Schäffer et al. 2001), from 0.5 to 1.

    That λ solves Σ p(a) q(b) exp(λ s(a, b)) = 1; it is interpolated between `_FACTORS`.
    """
    above = 0.0
    for step, factor in enumerate(_FACTORS):
        excess = (_dot(query, target_odds[step]) - 1) / factor
        if excess <= 0:
            return factor + (_FACTORS[step - 1] - factor) * excess / (excess - above) if step else 1.0
        above = excess
    return _FACTORS[-1]


@kernel()
def _free_length(length: int, used: float, spread: float) -> tuple[float, float]:
    """The expected room for an alignment in a sequence, and the chance that it fits."""
    margin = (length - used) / spread
    chance = math.erfc(-margin / math.sqrt(2)) / 2
    return (length - used) * chance + spread * math.exp(-margin * margin / 2) / math.sqrt(2 * math.pi), chance


@kernel()
def _evalue(score: float, query: int, target: int, residues: int, constants: Constants) -> float:
    """With Spouge's finite-size correction, for the search that has the longer sequence as its target."""
    scale, k, a, b, alpha, beta, sigma, tau, _ = constants
    spread = math.sqrt(max(2 * alpha / scale, alpha * score + beta))
    query_room, query_fits = _free_length(query, a * score + b, spread)
    target_room, target_fits = _free_length(target, a * score + b, spread)
    area = query_room * target_room + max(2 * sigma / scale, sigma * score + tau) * query_fits * target_fits
    return area * k * math.exp(-scale * score) * residues / max(query, target)


@kernel()
def significance(
    scores: NDArray[np.int16],
    codes: NDArray[np.uint8],
    queries: NDArray[np.int64],
    targets: NDArray[np.int64],
    matrix: NDArray[np.int16],
    constants: Constants,
    residues: int,
    unbias: bool,
) -> tuple[Floats, Floats]:
    """E-values and bit scores, (queries, targets), in a database of so many `residues`."""
    query_shares, target_shares = compositions(codes, queries), compositions(codes, targets)
    odds = _odds(matrix, constants[8])
    target_odds = np.empty((len(_FACTORS), 20))
    evalues = np.empty((len(query_shares), len(target_shares)))
    bits = np.empty_like(evalues)
    for column in range(len(target_shares)):
        for step in range(len(_FACTORS)):
            for letter in range(20):
                target_odds[step, letter] = _dot(odds[step, letter], target_shares[column])
        target_length = targets[column + 1] - targets[column]
        for row in range(len(query_shares)):
            factor = _composition_factor(query_shares[row], target_odds) if unbias else 1.0
            score = scores[row, column] * factor
            query_length = queries[row + 1] - queries[row]
            evalues[row, column] = _evalue(score, query_length, target_length, residues, constants)
            bits[row, column] = (constants[0] * score - math.log(constants[1])) / math.log(2)
    return evalues, bits
