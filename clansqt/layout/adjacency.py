"""Kernels that arrange the edges for the solver, and weigh them."""

import numpy as np
from numpy.typing import NDArray

from clansqt.core.vectors import WIDTH, total
from clansqt.layout.arrays import Quads, Singles
from clansqt.layout.lanes import helper, lean_kernel, quad_at
from clansqt.model.arrays import Floats, Rows

Starts = NDArray[np.int64]

BUNDLE = 4
"""Rows are filled up to a multiple of this with weightless entries, so that their loop has no remainder."""

_HEAVIEST = 1e15


@helper
def _whole_bundles(entries: int) -> int:
    return (entries + BUNDLE - 1) // BUNDLE * BUNDLE


@lean_kernel()
def fill_rows(
    first: Rows, second: Rows, values: Singles, places: Rows, starts: Starts, partners: Rows, weights: Singles
) -> None:
    """Compress the edges into rows, with node i renamed `places[i]`.

    `starts` is n + 2 zeros. `partners` and `weights` are zeros, with room to fill up each row's last bundle.
    """
    for edge in range(len(first)):
        starts[places[first[edge]] + 2] += 1
        starts[places[second[edge]] + 2] += 1
    for row in range(2, len(starts)):
        starts[row] = _whole_bundles(starts[row - 1] + starts[row])
    for edge in range(len(first)):
        one, other = places[first[edge]], places[second[edge]]
        here, there = starts[one + 1], starts[other + 1]
        partners[here], partners[there] = other, one
        weights[here] = weights[there] = values[edge]
        starts[one + 1], starts[other + 1] = here + 1, there + 1
    for row in range(len(starts)):
        starts[row] = _whole_bundles(starts[row])


@lean_kernel()
def fill_panels(first: Rows, second: Rows, values: Singles, panels: Singles) -> None:
    """A *panel* is `WIDTH` rows of the symmetric matrix, stored column by column."""
    for edge in range(len(first)):
        one, other = first[edge], second[edge]
        panels[one // WIDTH, other * WIDTH + one % WIDTH] = values[edge]
        panels[other // WIDTH, one * WIDTH + other % WIDTH] = values[edge]


@lean_kernel()
def reweigh(
    starts: Starts, partners: Rows, values: Singles, nodes: Quads, power: int, weights: Singles, sums: Singles
) -> None:
    """Weigh each edge by its value times its length to `power`, and total each row."""
    for row in range(len(nodes)):
        node, summed = quad_at(nodes, row), 0.0
        for entry in range(starts[row], starts[row + 1]):
            offset = node - quad_at(nodes, partners[entry])
            length = np.float64(np.sqrt(total(offset * offset))) + 1e-9
            factor, weight = length if power > 0 else 1 / length, np.float64(values[entry])
            for _ in range(abs(power)):
                weight *= factor
            weight = weight if weight < _HEAVIEST else np.float64(_HEAVIEST)
            weights[entry] = weight
            summed += weight
        sums[row] = summed


@lean_kernel()
def follow_neighbours(starts: Starts, partners: Rows, weights: Singles, labels: Rows, votes: Singles) -> int:
    """One pass of label propagation: each node takes the label that pulls it most. Count the changes.

    `votes` is n zeros.
    """
    changes = 0
    for row in range(len(labels)):
        most, winner = np.float32(0), np.uint32(labels[row])
        entries = range(np.uint64(starts[row]), np.uint64(starts[row + 1]))
        for entry in entries:
            votes[np.uint32(labels[np.uint32(partners[entry])])] += weights[entry]
        for entry in entries:
            label = np.uint32(labels[np.uint32(partners[entry])])
            if votes[label] > most:
                most, winner = votes[label], label
            votes[label] = 0
        changes += labels[row] != winner
        labels[row] = winner
    return changes


@lean_kernel()
def add_ties(starts: Starts, partners: Rows, weights: Singles, labels: Rows, ties: Floats) -> None:
    """Add to each label's `ties` the weight of the edges that leave it."""
    for row in range(len(labels)):
        summed = 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            if labels[np.uint32(partners[entry])] != labels[row]:
                summed += weights[entry]
        ties[labels[row]] += summed
