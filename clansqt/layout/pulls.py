"""Kernels over the edges: the weighted graph's Laplacian, and conjugate gradients on it.

A graph is (starts, partners, weights, matrix): compressed rows that list each edge from both ends,
or, if `matrix` has rows, a dense matrix whose width is a multiple of `WIDTH`.
"""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.layout.arrays import Quads, Singles
from clansqt.layout.lanes import WIDTH, helper, lane, lanes_at, put_quad, quad, quad_at, spread, total
from clansqt.model.arrays import Rows

Starts = NDArray[np.int64]

_BLOCK = 64
_HEAVIEST = 1e15


@kernel(uses=("lanes",))
def fill_rows(
    first: Rows, second: Rows, values: Singles, places: Rows, starts: Starts, partners: Rows, weights: Singles
) -> None:
    """Compress the edges into rows, with node i renamed `places[i]`. `starts` is n + 2 zeros."""
    for edge in range(len(first)):
        starts[places[first[edge]] + 2] += 1
        starts[places[second[edge]] + 2] += 1
    for row in range(2, len(starts)):
        starts[row] += starts[row - 1]
    for edge in range(len(first)):
        one, other = places[first[edge]], places[second[edge]]
        here, there = starts[one + 1], starts[other + 1]
        partners[here], partners[there] = other, one
        weights[here] = weights[there] = values[edge]
        starts[one + 1], starts[other + 1] = here + 1, there + 1


@kernel(uses=("lanes",))
def fill_matrix(first: Rows, second: Rows, values: Singles, places: Rows, matrix: Singles) -> None:
    for edge in range(len(first)):
        one, other = places[first[edge]], places[second[edge]]
        matrix[one, other] = matrix[other, one] = values[edge]


@kernel(uses=("lanes",))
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
            weight = weight if weight < _HEAVIEST else _HEAVIEST
            weights[entry] = weight
            summed += weight
        sums[row] = summed


@helper
def _sparse_row(starts: Starts, partners: Rows, weights: Singles, nodes: Quads, row: int) -> Any:
    node = quad_at(nodes, row)
    even = odd = quad(0.0, 0.0, 0.0, 0.0)
    # Unsigned indices spare the test for counting from the end.
    entry, stop, one = np.uint64(starts[row]), np.uint64(starts[row + 1]), np.uint64(1)
    while entry + one < stop:
        even += (node - quad_at(nodes, partners[entry])) * weights[entry]
        odd += (node - quad_at(nodes, partners[entry + one])) * weights[entry + one]
        entry += one + one
    if entry < stop:
        even += (node - quad_at(nodes, partners[entry])) * weights[entry]
    return even + odd


@helper
def _dense_row(matrix: Singles, axes: Singles, nodes: Quads, row: int) -> Any:
    node = quad_at(nodes, row)
    x = y = z = spread(0.0)
    for column in range(0, matrix.shape[1], WIDTH):
        weight = lanes_at(matrix, row, column)
        x += (lane(node, 0) - lanes_at(axes, 0, column)) * weight
        y += (lane(node, 1) - lanes_at(axes, 1, column)) * weight
        z += (lane(node, 2) - lanes_at(axes, 2, column)) * weight
    return quad(total(x), total(y), total(z), 0.0)


@helper
def _multiply_blocks(graph: Any, axes: Singles, nodes: Quads, first: int, stride: int, out: Quads) -> None:
    starts, partners, weights, matrix = graph
    for start in range(first * _BLOCK, len(nodes), stride * _BLOCK):
        for row in range(start, min(start + _BLOCK, len(nodes))):
            if len(matrix):
                put_quad(out, row, _dense_row(matrix, axes, nodes, row))
            else:
                put_quad(out, row, _sparse_row(starts, partners, weights, nodes, row))


@kernel(parallel=True, uses=("lanes",))
def multiply(graph: Any, axes: Singles, threads: int, nodes: Quads, out: Quads) -> None:
    """out[i] = Σ weight · (nodes[i] − nodes[j]). `axes` is room for the transposed nodes."""
    starts, partners, weights, matrix = graph
    for row in range(len(matrix)):
        axes[0, row], axes[1, row], axes[2, row] = nodes[row, 0], nodes[row, 1], nodes[row, 2]
    for thread in numba.prange(threads):
        _multiply_blocks((starts, partners, weights, matrix), axes, nodes, np.int64(thread), threads, out)


@kernel(uses=("lanes",))
def solve(
    graph: Any, axes: Singles, threads: int, system: Any, limits: Any, force: Quads, room: Any, step: Quads
) -> int:
    """Approach (factor · Laplacian + shifts) · step = force, and return the iterations taken.

    Jacobi-preconditioned conjugate gradients. `inverses` is 1 / the diagonal, or 0 for a fixed node.
    """
    factor, shifts, inverses = system
    most, tolerance = limits
    residual, direction, product = room
    size, remaining = len(force), 0.0
    for row in range(size):
        scaled = quad_at(force, row) * inverses[row]
        put_quad(step, row, quad(0.0, 0.0, 0.0, 0.0))
        put_quad(residual, row, quad_at(force, row))
        put_quad(direction, row, scaled)
        remaining += total(scaled * quad_at(force, row))
    enough = remaining * tolerance * tolerance
    for iteration in range(most):
        multiply(graph, axes, threads, direction, product)
        curvature = 0.0
        for row in range(size):
            whole = quad_at(product, row) * factor + quad_at(direction, row) * shifts[row]
            put_quad(product, row, whole)
            curvature += total(whole * quad_at(direction, row))
        if not 0 < curvature < np.inf:
            return iteration
        length, before, remaining = remaining / curvature, remaining, 0.0
        for row in range(size):
            put_quad(step, row, quad_at(step, row) + quad_at(direction, row) * length)
            left = quad_at(residual, row) - quad_at(product, row) * length
            put_quad(residual, row, left)
            remaining += total(left * inverses[row] * left)
        if remaining <= enough:
            return iteration + 1
        kept = remaining / before
        for row in range(size):
            put_quad(direction, row, quad_at(residual, row) * inverses[row] + quad_at(direction, row) * kept)
    return most
