"""The weighted graph's Laplacian, and conjugate gradients on it.

A *graph* is (starts, partners, weights, matrix, axes): compressed rows that list each edge from both
ends or, if `matrix` has rows, a dense matrix, with room in `axes` for the transposed nodes.
A *system* is (factor, shifts, inverses): the matrix factor · Laplacian + diag(shifts), and 1 / its
diagonal, or 0 for a fixed node. `shares` are the bounds of each thread's blocks of rows.
"""

from typing import Any

import numba
import numpy as np

from clansqt.core.kernels import kernel
from clansqt.layout.adjacency import BUNDLE, Starts
from clansqt.layout.arrays import Quads, Singles
from clansqt.layout.lanes import WIDTH, helper, lane, lanes_at, put_quad, quad, quad_at, spread, total
from clansqt.model.arrays import Floats, Rows

BLOCK = 32
"""Sums go by blocks of this many rows, so that the number of threads cannot change them."""

MULTIPLY, _BEGIN, _ADVANCE, _TURN = range(4)


@helper
def _sparse_row(starts: Starts, partners: Rows, weights: Singles, nodes: Quads, row: int) -> Any:
    node, summed = quad_at(nodes, row), quad(0.0, 0.0, 0.0, 0.0)
    for bundle in range(starts[row] // BUNDLE, starts[row + 1] // BUNDLE):
        # Unsigned indices spare the test for counting from the end.
        entry = numba.uint64(bundle * BUNDLE)
        part = (node - quad_at(nodes, partners[entry])) * weights[entry]
        for offset in range(1, BUNDLE):
            later = entry + numba.uint64(offset)
            part += (node - quad_at(nodes, partners[later])) * weights[later]
        summed += part
    return summed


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
def _sweep_blocks(phase: int, graph: Any, system: Any, vectors: Any, scale: float, blocks: Any, sums: Floats) -> None:
    starts, partners, weights, matrix, axes = graph
    factor, shifts, inverses = system
    direction, product, residual, step = vectors
    for block in range(blocks[0], blocks[1]):
        summed = quad(0.0, 0.0, 0.0, 0.0)
        first, stop = block * BLOCK, min(block * BLOCK + BLOCK, len(direction))
        if phase == MULTIPLY:
            for row in range(first, stop):
                if len(matrix):
                    stretch = _dense_row(matrix, axes, direction, row)
                else:
                    stretch = _sparse_row(starts, partners, weights, direction, row)
                whole = stretch * factor + quad_at(direction, row) * shifts[row]
                put_quad(product, row, whole)
                summed += whole * quad_at(direction, row)
        elif phase == _BEGIN:
            for row in range(first, stop):
                put_quad(step, row, quad(0.0, 0.0, 0.0, 0.0))
                put_quad(direction, row, quad_at(residual, row) * inverses[row])
                summed += quad_at(direction, row) * quad_at(residual, row)
        elif phase == _ADVANCE:
            for row in range(first, stop):
                put_quad(step, row, quad_at(step, row) + quad_at(direction, row) * scale)
                left = quad_at(residual, row) - quad_at(product, row) * scale
                put_quad(residual, row, left)
                summed += left * inverses[row] * left
        else:
            for row in range(first, stop):
                put_quad(direction, row, quad_at(residual, row) * inverses[row] + quad_at(direction, row) * scale)
        sums[block] = total(summed)


@kernel(parallel=True, uses=("adjacency", "lanes"))
def sweep(phase: int, graph: Any, system: Any, vectors: Any, scale: float, shares: Rows, sums: Floats) -> float:
    """Do one phase of conjugate gradients on `vectors`, and return its inner product.

    `MULTIPLY` writes the system times the first vector into the second. All phases share one kernel,
    since each parallel one takes a second to compile.
    """
    starts, partners, weights, matrix, axes = graph
    factor, shifts, inverses = system
    direction, product, residual, step = vectors
    for row in range(len(matrix) if phase == MULTIPLY else 0):
        axes[0, row], axes[1, row], axes[2, row] = direction[row, 0], direction[row, 1], direction[row, 2]
    for thread in numba.prange(len(shares) - 1):
        _sweep_blocks(
            phase,
            (starts, partners, weights, matrix, axes),
            (factor, shifts, inverses),
            (direction, product, residual, step),
            scale,
            (shares[thread], shares[thread + 1]),
            sums,
        )
    summed = 0.0
    for block in range(len(sums)):
        summed += sums[block]
    return summed


@kernel(uses=("adjacency", "lanes"))
def solve(graph: Any, system: Any, vectors: Any, shares: Rows, sums: Floats, most: int, tolerance: float) -> None:
    """Approach system · step = force by Jacobi-preconditioned conjugate gradients.

    `vectors` is room for two, then the force, which becomes the residual, then the step.
    """
    # Without the casts numba would compile `sweep` anew for each constant.
    begin, multiply = numba.int64(_BEGIN), numba.int64(MULTIPLY)
    advance, turn = numba.int64(_ADVANCE), numba.int64(_TURN)
    remaining = sweep(begin, graph, system, vectors, 0.0, shares, sums)
    enough = remaining * tolerance * tolerance
    for iteration in range(most):
        curvature = sweep(multiply, graph, system, vectors, 0.0, shares, sums)
        if not 0 < curvature < np.inf:
            break
        before = remaining
        remaining = sweep(advance, graph, system, vectors, before / curvature, shares, sums)
        if remaining <= enough or iteration == most - 1:
            break
        sweep(turn, graph, system, vectors, remaining / before, shares, sums)
