"""From alignment scores to E-values and bits, as BLAST+ reckons them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.measures.search.scoring import LETTERS, Constants, Encoded, Scoring
from clansqt.model.arrays import Floats, Rows

# Robinson and Robinson's frequencies in the matrices' order, ARNDCQEGHILKMFPSTWYV.
BACKGROUND = np.array([
    0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295, 0.07377, 0.02199, 0.05142,
    0.09019, 0.05744, 0.02243, 0.03856, 0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441,
])  # fmt: skip
_PSEUDOCOUNTS = 20
_FACTORS = np.linspace(1, 0.5, 6)
_TOLERANCE = 0.9
"""Relatives share some composition, so λ may fall this far before a score is lowered."""


class Significance:
    """Judges scores between some sequences, in a database of so many `residues`."""

    def __init__(self, sequences: Encoded, scoring: Scoring, residues: int, unbias: bool):
        self._lengths, self._constants, self._residues = sequences.lengths, scoring.constants, residues
        self._unbias = unbias
        size, letters = len(self._lengths), len(LETTERS)
        counts = np.bincount(
            np.repeat(letters * np.arange(size), self._lengths) + sequences.codes, None, letters * size
        )
        counts = counts.reshape(size, letters)[:, :20] + _PSEUDOCOUNTS * BACKGROUND
        self._shares = counts / counts.sum(axis=1, keepdims=True)
        self._odds = np.exp(np.multiply.outer(_FACTORS * _TOLERANCE * scoring.ungapped[0], scoring.matrix[:20, :20]))

    def of(self, raw: NDArray[np.int16] | Floats, queries: Rows, targets: Rows) -> tuple[Floats, Floats]:
        """The E-value and the bit score of each pair."""
        scores = raw.astype(np.float64)
        if self._unbias:
            distinct, places = np.unique(targets, return_inverse=True)
            target_odds = np.ascontiguousarray(np.einsum("fab,tb->tfa", self._odds, self._shares[distinct]))
            _unbias(scores, queries, places, self._shares, target_odds)
        evalues, constants = np.empty(len(scores)), self._constants
        _fill_evalues(evalues, scores, self._lengths[queries], self._lengths[targets], self._residues, constants)
        return evalues, (constants.scale * scores - math.log(constants.k)) / math.log(2)


@kernel(fastmath=True)
def _unbias(scores: Floats, queries: Rows, targets: Any, shares: Floats, target_odds: Floats) -> None:
    """Lower each score as far as the pair's own λ lies below the usual one (Schäffer et al. 2001).

    That λ solves Σ p(a) q(b) exp(λ s(a, b)) = 1; it is interpolated between `_FACTORS`.
    """
    for pair in range(len(scores)):
        factor = above = 0.0
        for step in range(len(_FACTORS)):
            total, factor = 0.0, _FACTORS[step]
            for letter in range(20):
                total += shares[queries[pair], letter] * target_odds[targets[pair], step, letter]
            excess = (total - 1) / factor
            if excess <= 0:
                if step:
                    factor += (_FACTORS[step - 1] - factor) * excess / (excess - above)
                break
            above = excess
        scores[pair] *= factor


@kernel(inline="always")
def _free_length(room: float, spread: float) -> tuple[float, float]:
    """The expected room for an alignment in a sequence, and the chance that it fits."""
    margin = room / spread
    chance = math.erfc(-margin / math.sqrt(2)) / 2
    return room * chance + spread * math.exp(-margin * margin / 2) / math.sqrt(2 * math.pi), chance


@kernel()
def _fill_evalues(
    evalues: Floats, scores: Floats, query_lengths: Any, target_lengths: Any, residues: int, constants: Constants
) -> None:
    """With Spouge's finite-size correction, for the search that has the longer sequence as its target."""
    scale, k, a, b, alpha, beta, sigma, tau = constants
    for pair in range(len(scores)):
        score, query, target = scores[pair], query_lengths[pair], target_lengths[pair]
        spread = math.sqrt(max(2 * alpha / scale, alpha * score + beta))
        query_room, query_fits = _free_length(query - a * score - b, spread)
        target_room, target_fits = _free_length(target - a * score - b, spread)
        area = query_room * target_room + max(2 * sigma / scale, sigma * score + tau) * query_fits * target_fits
        evalues[pair] = area * k * math.exp(-scale * score) * residues / max(query, target)
