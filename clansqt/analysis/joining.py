"""Neighbour joining (Saitou & Nei 1987), exact, in about quadratic time.

A step joins the pair with the least d(i, j) − u(i) − u(j), where u is the sum of a cluster's
distances over the number of clusters less two. Distances between surviving clusters never
change, and u changes slowly. So a row's last known minimum, less the most that any u has grown
since, bounds the row from below, and only the few rows whose bound beats the best pair are read.
"""

import numpy as np

from clansqt.core.kernels import kernel
from clansqt.core.progress import report
from clansqt.model.arrays import Floats, Rows
from clansqt.model.pairs import row_starts

_STEPS_BETWEEN_REPORTS = 64
_FAR = 1e300


def neighbour_joining(condensed: Floats, size: int) -> tuple[Rows, Floats]:
    """Each node's parent and the length of the branch to it, which may be negative.

    The items are the first nodes, children come before parents, and the last node has three children.
    """
    values = condensed.copy()
    offsets = row_starts(size)[:-1] - np.arange(size) - 1
    parents = np.full(2 * size - 2, -1, dtype=np.int32)
    lengths = np.zeros(2 * size - 2)
    nodes = np.arange(size, dtype=np.int32)
    sums = _row_sums(values, offsets)
    floors = np.full(size, -_FAR)
    for step in range(0, size - 3, _STEPS_BETWEEN_REPORTS):
        report("Joining neighbours", size**2 - (size - step) ** 2, size**2)
        stop = min(step + _STEPS_BETWEEN_REPORTS, size - 3)
        _join(values, offsets, sums, floors, nodes, parents, lengths, step, stop)
    last_three = values[-3:]
    parents[nodes[-3:]] = len(parents) - 1
    lengths[nodes[-3:]] = last_three.sum() / 2 - last_three[::-1]
    return parents, lengths


@kernel(fastmath=True)
def _row_sums(values: Floats, offsets: Rows) -> Floats:
    size = len(offsets)
    sums = np.zeros(size)
    for i in range(size):
        row, later = values[offsets[i] + i + 1 : offsets[i] + size], sums[i + 1 :]
        total = 0.0
        for k in range(len(row)):
            total += row[k]
            later[k] += row[k]
        sums[i] += total
    return sums


@kernel()
def _row_minimum(values: Floats, offsets: Rows, means: Floats, i: int) -> tuple[float, int]:
    """The least d(i, j) − u(j) for j > i, and that j."""
    row, later = values[offsets[i] + i + 1 : offsets[i] + len(means)], means[i + 1 :]
    least, place = _FAR, 0
    for start in range(0, len(row), 64):
        part, part_means = row[start : start + 64], later[start : start + 64]
        # A test for any improvement vectorises; a search for the minimum does not.
        improves = False
        for k in range(len(part)):
            improves |= part[k] - part_means[k] < least
        if improves:
            for k in range(len(part)):
                if part[k] - part_means[k] < least:
                    least, place = part[k] - part_means[k], start + k
    return least, i + 1 + place


@kernel()
def _closest_pair(values: Floats, offsets: Rows, means: Floats, floors: Floats, first: int) -> tuple[int, int]:
    size = len(means)
    a, lowest = first, _FAR
    for i in range(first, size - 1):
        if floors[i] - means[i] < lowest:
            a, lowest = i, floors[i] - means[i]
    floors[a], b = _row_minimum(values, offsets, means, a)
    best = floors[a] - means[a]
    # Pairs that tie but for rounding are not worth reading.
    slack = 1e-13 * abs(best)
    for i in range(first, size - 1):
        if floors[i] - means[i] < best - slack:
            floors[i], j = _row_minimum(values, offsets, means, i)
            if floors[i] - means[i] < best:
                a, b, best = i, j, floors[i] - means[i]
    return a, b


@kernel()
def _join(
    values: Floats,
    offsets: Rows,
    sums: Floats,
    floors: Floats,
    nodes: Rows,
    parents: Rows,
    lengths: Floats,
    start: int,
    stop: int,
) -> None:
    """Steps `start` to `stop`. At step s the clusters are in slots s and up; d(i, j) is at offsets[i] + j."""
    size = len(offsets)
    means, joined = np.empty(size), np.empty(size)
    for k in range(start, size):
        means[k] = sums[k] / (size - start - 2)
    for first in range(start, stop):
        a, b = _closest_pair(values, offsets, means, floors, first)
        apart = values[offsets[a] + b]
        parents[nodes[a]] = parents[nodes[b]] = size + first
        lengths[nodes[a]] = (apart + means[a] - means[b]) / 2
        lengths[nodes[b]] = apart - lengths[nodes[a]]

        # The new cluster takes slot b, and the cluster in the first slot moves to slot a.
        total = 0.0
        for k in range(first, size):
            if k == a or k == b:  # noqa: SIM109 (a tuple compiles to a loop)
                continue
            to_a = offsets[min(k, a)] + max(k, a)
            to_b = offsets[min(k, b)] + max(k, b)
            joined[k] = (values[to_a] + values[to_b] - apart) / 2
            sums[k] -= joined[k] + apart
            total += joined[k]
            values[to_b] = joined[k]
            if k != first:
                values[to_a] = values[offsets[first] + k]
        values[offsets[a] + b] = joined[first]
        sums[a], nodes[a] = sums[first], nodes[first]
        sums[b], nodes[b] = total, size + first

        growth, share = -_FAR, 1 / (size - first - 3)
        for k in range(first + 1, size):
            if k != a and k != b:
                growth = max(growth, sums[k] * share - means[k])
            means[k] = sums[k] * share
        for k in range(first + 1, size):
            floors[k] -= growth
        for k in range(first + 1, a):
            floors[k] = min(floors[k], values[offsets[first] + k] - means[a])
        for k in range(first + 1, b):
            floors[k] = min(floors[k], joined[k] - means[b])
        floors[a] = floors[b] = -_FAR
