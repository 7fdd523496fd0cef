"""How far the nodes give way to a force: preconditioned conjugate gradients.

The preconditioner lets each node yield on its own (Jacobi's), and each clump as a whole. A tight
cluster shifts as one, which Jacobi's alone takes many iterations to find.
"""

import math
from typing import Any

import numpy as np

from clansqt.core.vectors import total
from clansqt.layout.arrays import Quads, Singles, new_quads
from clansqt.layout.field import Field
from clansqt.layout.lanes import lean_kernel, put_quad, quad, quad_at
from clansqt.layout.stiffness import Stiffness
from clansqt.model.arrays import Rows

_ITERATIONS = 8
_TOLERANCE, _CLUMPED_TOLERANCE = 0.03, 0.3
"""The share of the residual that may remain. A step needs only a rough solution."""


@lean_kernel()
def _complete_product(direction: Quads, factor: float, shifts: Singles, product: Quads) -> float:
    """Turn the Laplacian's product into the whole matrix's, and return the curvature along `direction`."""
    curvature = 0.0
    for row in range(shifts.size):
        whole = quad_at(product, row) * factor + quad_at(direction, row) * shifts[row]
        put_quad(product, row, whole)
        curvature += total(whole * quad_at(direction, row))
    return curvature


@lean_kernel()
def _advance(vectors: Any, length: float, before: float, inverses: Singles, clumps: Rows, give: Singles) -> float:
    """Go `length` along the direction and choose the next. Return the residual's size, which was `before`."""
    direction, product, residual, loads, step = vectors
    remaining = 0.0
    for row in range(inverses.size):
        put_quad(step, row, quad_at(step, row) + quad_at(direction, row) * length)
        left = quad_at(residual, row) - quad_at(product, row) * length
        put_quad(residual, row, left)
        put_quad(loads, clumps[row], quad_at(loads, clumps[row]) + left)
        remaining += total(left * inverses[row] * left)
    for clump in range(give.size):
        shift = quad_at(loads, clump) * give[clump] if give[clump] else quad(0.0, 0.0, 0.0, 0.0)
        remaining += total(shift * quad_at(loads, clump))
        put_quad(loads, clump, shift)
    kept = remaining / before
    for row in range(inverses.size):
        own = quad_at(residual, row) * inverses[row]
        put_quad(direction, row, own + quad_at(loads, clumps[row]) + quad_at(direction, row) * kept)
    return remaining


class Solver:
    def __init__(self, field: Field):
        size = len(field.order)
        self._springs = field.springs
        self._clumps = np.zeros(size, dtype=np.int32) if field.clumps is None else field.clumps
        self._tolerance = _TOLERANCE if field.clumps is None else _CLUMPED_TOLERANCE
        self._room = new_quads(size), new_quads(size), new_quads(size), new_quads(self._clumps.max(initial=0) + 1)

    def give_way(self, force: Quads, stiffness: Stiffness, step: Quads) -> None:
        """Approach `stiffness` · `step` = `force`."""
        direction, product, residual, loads = self._room
        residual[:] = force
        direction[:] = product[:] = step[:] = 0
        vectors, preconditioner = (*self._room, step), (stiffness.inverses, self._clumps, stiffness.give)
        length, remaining, enough = 0.0, math.inf, 0.0
        for iteration in range(_ITERATIONS + 1):
            loads[:] = 0
            remaining = _advance(vectors, length, remaining, *preconditioner)
            enough = enough or remaining * self._tolerance**2
            if iteration == _ITERATIONS or not remaining > enough:
                break
            self._springs.stretch(direction, product)
            curvature = _complete_product(direction, stiffness.factor, stiffness.shifts, product)
            if not 0 < curvature < math.inf:
                break
            length = remaining / curvature
