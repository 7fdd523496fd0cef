"""The attraction kernels. The first two write the weighted graph's Laplacian times `nodes` to `out`."""

from typing import Any

import numba

from clansqt.core.vectors import WIDTH, lane, larger, spread
from clansqt.layout.adjacency import BUNDLE, Starts
from clansqt.layout.arrays import Quads, Singles
from clansqt.layout.lanes import claim, gathered_axes, lanes_at, lean_kernel, prefetch, put_quad, quad, quad_at, scatter
from clansqt.layout.threads import Tickets
from clansqt.model.arrays import Rows

_BLOCK = 128
_AHEAD = 512
"""Weights. The processor's own prefetching does not keep up with the panels."""


@lean_kernel()
def pull_rows(tickets: Tickets, starts: Starts, partners: Rows, weights: Singles, nodes: Quads, out: Quads) -> None:
    size = nodes.shape[0]
    while True:
        first = claim(tickets) * _BLOCK
        if first >= size:
            return
        for row in range(first, first + _BLOCK if first + _BLOCK < size else size):
            node, summed = quad_at(nodes, row), quad(0.0, 0.0, 0.0, 0.0)
            # Unsigned indices spare the test for counting from the end.
            entry, stop = numba.uint64(starts[row]), numba.uint64(starts[row + 1])
            while entry < stop:
                part = (node - quad_at(nodes, partners[entry])) * weights[entry]
                for offset in range(1, BUNDLE):
                    later = entry + numba.uint64(offset)
                    part += (node - quad_at(nodes, partners[later])) * weights[later]
                summed += part
                entry += numba.uint64(BUNDLE)
            put_quad(out, row, summed)


@lean_kernel()
def pull_panels(tickets: Tickets, panels: Singles, rows: Rows, nodes: Quads, out: Quads) -> None:
    """`rows` counts up from 0."""
    size = nodes.shape[0]
    while True:
        panel = claim(tickets)
        if panel >= panels.shape[0]:
            return
        start = panel * WIDTH
        x, y, z = gathered_axes(nodes, rows, start, size)
        along_x = along_y = along_z = zero = spread(0.0)
        for source in range(size):
            prefetch(panels, (panel * size + source) * WIDTH + _AHEAD)
            point, weight = quad_at(nodes, source), lanes_at(panels, panel, source * WIDTH)
            along_x += (x - lane(point, 0)) * weight
            along_y += (y - lane(point, 1)) * weight
            along_z += (z - lane(point, 2)) * weight
        scatter(out, rows, start, size, along_x, along_y, along_z, zero)


@lean_kernel()
def pull_and_push(tickets: Tickets, panels: Singles, rows: Rows, nodes: Quads, law: Any, out: Quads) -> None:
    """Both forces for exponents of 1, in the time of the push alone. `law` is their factors and the least d²."""
    size, (attraction, repulsion, floor) = nodes.shape[0], law
    while True:
        panel = claim(tickets)
        if panel >= panels.shape[0]:
            return
        x, y, z = gathered_axes(nodes, rows, panel * WIDTH, size)
        along_x = along_y = along_z = zero = spread(0.0)
        for source in range(size):
            point, weight = quad_at(nodes, source), lanes_at(panels, panel, source * WIDTH)
            dx, dy, dz = x - lane(point, 0), y - lane(point, 1), z - lane(point, 2)
            strength = repulsion / larger(dx * dx + dy * dy + dz * dz, floor) - weight * attraction
            along_x, along_y, along_z = along_x + dx * strength, along_y + dy * strength, along_z + dz * strength
        scatter(out, rows, panel * WIDTH, size, along_x, along_y, along_z, zero)
