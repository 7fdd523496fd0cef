"""Non-negative least-squares weights for the splits of a circular order.

Split (i, j) parts the items i to j − 1 from the rest. There are n²/2 splits, but only a few
times n get a weight. So the problem is solved exactly on a working set, whose normal equations
have a closed form, and the splits that would improve the fit most are added until there are none.
"""

from functools import partial

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from clansqt.core.progress import report
from clansqt.model.arrays import NO_ROWS, Floats, Rows, as_rows

_PATIENCE = 3


def split_weights(square: Floats, likely: tuple[Rows, Rows] = (NO_ROWS, NO_ROWS)) -> Floats:
    """The weights as a symmetric matrix, for distances between items in their circular order.

    The starts and stops of `likely` splits only save time.
    """
    size = len(square)
    before = np.roll(square, 1, axis=0)
    unconstrained = (square + np.roll(before, 1, axis=1) - before - before.T) / 2
    np.fill_diagonal(unconstrained, 0)
    clipped = np.maximum(unconstrained, 0)
    if unconstrained.min() >= -1e-12 * square.max():
        return clipped

    # Only distances that are all but circular want more splits, and those fit well by then.
    most = max(3000, 8 * size)
    targets = _sums_across(square)
    tolerance = 1e-11 * targets.max()
    first_set = np.eye(size, k=1, dtype=bool)
    first_set[0, -1] = first_set[likely[0][:most], likely[1][:most]] = True
    starts, stops = map(as_rows, np.nonzero(first_set))
    weights, error = np.zeros((size, size)), np.inf
    while True:
        stage = f"Weighing splits ({len(starts):,} so far)"
        solved = _solve(_shared_pairs(starts, stops, size), targets[starts, stops], stage)
        weights[starts, stops] = weights[stops, starts] = solved
        residuals = square - path_lengths(weights)
        gains = _sums_across(residuals)
        gains[starts, stops] = gains[stops, starts] = 0
        starts, stops = starts[solved > 0], stops[solved > 0]
        new_starts, new_stops = _peaks(gains, tolerance)
        last_error, error = error, np.square(residuals).sum()
        if not len(new_starts) or len(starts) > most or error >= last_error:
            return max(weights, clipped, key=lambda each: fit(square, each))
        starts, stops = np.append(starts, new_starts), np.append(stops, new_stops)


def path_lengths(weights: Floats) -> Floats:
    """The distances that weighted splits stand for."""
    return _sums_across(np.roll(weights, (-1, -1), axis=(0, 1)))


def fit(square: Floats, weights: Floats) -> float:
    return float(1 - np.square(square - path_lengths(weights)).sum() / np.square(square).sum())


def _sums_across(square: Floats) -> Floats:
    """For each split, the sum of a symmetric matrix over the pairs that it parts."""
    corners = np.zeros((len(square) + 1,) * 2)
    np.cumsum(square.cumsum(axis=1), axis=0, out=corners[1:, 1:])
    rows, inner = corners[:-1, -1], corners.diagonal()[:-1]
    upper = np.triu(2 * corners[:-1, :-1] + (rows - inner) - (rows + inner)[:, None], 1)
    return upper + upper.T


def _shared_pairs(starts: Rows, stops: Rows, size: int) -> Floats:
    """The normal equations' matrix: how many pairs two splits both part."""
    # Single precision holds these counts exactly, and halves the memory that is passed over.
    low, high = starts.astype(np.float32), stops.astype(np.float32)
    widths = high - low
    shared = np.empty((len(low), len(low)))
    for start in range(0, len(low), 64):
        rows = slice(start, start + 64)
        both = np.maximum(np.minimum(high[rows, None], high) - np.maximum(low[rows, None], low), 0)
        only_row, only_column = widths[rows, None] - both, widths - both
        shared[rows] = both * (size - widths - only_row) + only_row * only_column
    return shared


def _peaks(gains: Floats, tolerance: float) -> tuple[Rows, Rows]:
    """Splits that gain more than their neighbours do; neighbours would only compete for one weight."""
    peaks = gains > tolerance
    for axis in (0, 1):
        for shift in (-1, 1):
            peaks &= gains >= np.roll(gains, shift, axis)
    starts, stops = np.nonzero(np.triu(peaks))
    best = np.argsort(-gains[starts, stops], kind="stable")[: max(len(gains) // 2, 100)]
    return as_rows(starts[best]), as_rows(stops[best])


def _solve(normal: Floats, targets: Floats, stage: str) -> Floats:
    """Block principal pivoting (Júdice & Pires 1994), on the few weights that are held at zero."""
    report(stage)
    lower = cho_factor(normal.T, lower=True, overwrite_a=True, check_finite=False)[0]
    divided = partial(solve_triangular, lower, lower=True, check_finite=False)
    size, halfway = len(targets), divided(targets)
    free = divided(halfway, trans="T")
    slack = 1e-11 * np.abs(free).max()
    # Of the inverse, only what concerns weights that were ever held is worked out.
    known, halves, inverse = np.empty(0, dtype=int), np.empty((0, size)), np.empty((0, 0))
    signs, zero = free, np.zeros(size, dtype=bool)
    fewest, patience = size + 1, _PATIENCE
    while len(wrong := np.flatnonzero(signs < -slack)):
        report(stage)
        if len(wrong) < fewest:
            fewest, patience = len(wrong), _PATIENCE
        else:
            patience -= 1
        # Exchanging one at a time cannot cycle.
        zero[wrong if patience >= 0 else wrong[-1:]] ^= True
        if len(new := np.setdiff1d(np.flatnonzero(zero), known)):
            added = divided((new[:, None] == np.arange(size)).astype(float).T, overwrite_b=True).T
            across = added @ halves.T
            inverse = np.block([[inverse, across.T], [across, added @ added.T]])
            known, halves = np.append(known, new), np.vstack([halves, added])
        held, pushes = zero[known], np.zeros(len(known))
        factor = cho_factor(inverse[np.ix_(held, held)].T, lower=True, overwrite_a=True, check_finite=False)
        pushes[held] = -cho_solve(factor, free[known[held]], check_finite=False)
        # A free weight must not be negative, and neither must the push that holds one at zero.
        signs = divided(halfway + pushes @ halves, trans="T")
        signs[known[held]] = (pushes * inverse.diagonal())[held]
    return np.where(zero, 0, np.maximum(signs, 0))
