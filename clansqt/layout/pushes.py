"""The repulsion kernels: the exact sum, and Barnes and Hut's tree code with one walk for a group of nodes.

Both write to `out[rows]` the sum of offset / d^(exponent + 1), where d² counts as at least the node's
entry in `floors` (n, 1). For exponents other than 1 the spare column gets the sum of
1 / d^(exponent + 1) over the near points. A *law* is the exponent, and whether the map is 3D.
"""

from typing import Any

import numba

from clansqt.core.vectors import WIDTH, lane, larger, root, spread
from clansqt.layout.arrays import Quads, Singles
from clansqt.layout.lanes import claim, gathered, gathered_axes, helper, lean_kernel, quad_at, scatter
from clansqt.layout.threads import Tickets
from clansqt.layout.tree import CELL, CENTRE, HIGH, LOW, NEXT, PRODUCTS, SQUARES, START, STOP
from clansqt.model.arrays import Rows

_LONGEST_SUM = 1024
"""Longer float32 sums would lose digits."""

_WIDEST = 0.8


@helper
def _falloff(inverse_square: Any, exponent: int) -> Any:
    """1 / d^(exponent + 1), which turns an offset into a force."""
    power = inverse_square if exponent & 1 else root(inverse_square)
    while exponent > 1:
        power *= inverse_square
        exponent -= 2
    return power


@helper
def _from_points(targets: Any, points: Quads, start: int, stop: int, law: Any) -> Any:
    (x, y, z), floor = targets
    exponent, solid = law
    along_x = along_y = along_z = crowding = spread(0.0)
    if exponent == 1 and not solid:
        for source in range(start, stop):
            point = quad_at(points, source)
            dx, dy = x - lane(point, 0), y - lane(point, 1)
            strength = 1.0 / larger(dx * dx + dy * dy, floor)
            along_x, along_y = along_x + dx * strength, along_y + dy * strength
        return along_x, along_y, along_z, crowding
    for source in range(start, stop):
        point = quad_at(points, source)
        dx, dy, dz = x - lane(point, 0), y - lane(point, 1), z - lane(point, 2)
        square = dx * dx + dy * dy + dz * dz
        strength = 1.0 / larger(square, floor)
        if exponent != 1:
            # The first factor keeps a node from crowding itself.
            share, strength = square * strength, _falloff(strength, exponent)
            crowding += share * strength
        along_x, along_y, along_z = along_x + dx * strength, along_y + dy * strength, along_z + dz * strength
    return along_x, along_y, along_z, crowding


@lean_kernel()
def push_exactly(tickets: Tickets, nodes: Quads, floors: Singles, rows: Rows, law: Any, out: Quads) -> None:
    size = nodes.shape[0]
    while True:
        start = claim(tickets) * WIDTH
        if start >= rows.size:
            return
        targets = gathered_axes(nodes, rows, start, rows.size), gathered(floors, rows, start, rows.size, 0)
        x = y = z = crowding = spread(0.0)
        for first in range(0, size, _LONGEST_SUM):
            last = first + _LONGEST_SUM
            dx, dy, dz, more = _from_points(targets, nodes, first, last if last < size else size, law)
            x, y, z, crowding = x + dx, y + dy, z + dz, crowding + more
        scatter(out, rows, start, rows.size, x, y, z, crowding)


@helper
def _from_cells(targets: Any, cells: Quads, lists: Rows, count: int, law: Any) -> Any:
    """The force law's Taylor series about each far cell's centre, to the second order."""
    (x, y, z), floor = targets
    exponent, solid = law
    order, slope = numba.float32(exponent + 1), numba.float32(0.5 * exponent + 1.5)
    along_x = along_y = along_z = spread(0.0)
    for entry in range(count):
        at = lists[entry, 0] * CELL
        centre, squares = quad_at(cells, at + CENTRE), quad_at(cells, at + SQUARES)
        products, mass = quad_at(cells, at + PRODUCTS), lane(centre, 3)
        dx, dy = x - lane(centre, 0), y - lane(centre, 1)
        if exponent == 1 and not solid:
            # In the plane the series is that of 1 / z, for complex z.
            inverse = 1.0 / larger(dx * dx + dy * dy, floor)
            u, v = dx * inverse, dy * inverse
            real, imaginary = u * u - v * v, u * v * 2.0
            skew, shear = lane(squares, 0) - lane(squares, 1), lane(products, 0) + lane(products, 0)
            radial, sideways = real * skew + imaginary * shear + mass, imaginary * skew - real * shear
            along_x, along_y = along_x + u * radial - v * sideways, along_y + v * radial + u * sideways
            continue
        dz = z - lane(centre, 2)
        inverse = 1.0 / larger(dx * dx + dy * dy + dz * dz, floor)
        strength, bend = inverse if exponent == 1 else _falloff(inverse, exponent), inverse * order
        qx = (dx * lane(squares, 0) + dy * lane(products, 0) + dz * lane(products, 2)) * bend
        qy = (dx * lane(products, 0) + dy * lane(squares, 1) + dz * lane(products, 1)) * bend
        qz = (dx * lane(products, 2) + dy * lane(products, 1) + dz * lane(squares, 2)) * bend
        radial = mass + (qx * dx + qy * dy + qz * dz) * (inverse * slope) - bend * lane(squares, 3)
        along_x += (dx * radial - qx) * strength
        along_y += (dy * radial - qy) * strength
        along_z += (dz * radial - qz) * strength
    return along_x, along_y, along_z


@helper
def _is_far(squared_radius: float, squared_gap: float, mass: int, opening: Any) -> bool:
    """`opening` is the angle under which any cell is far, and the error allowed to one under a wider angle."""
    angle, allowed = opening
    if squared_radius <= angle * angle * squared_gap:
        return True
    # The series' first missing term is about mass · radius³ / gap⁴.
    ratio: float = numba.float64(squared_radius) / squared_gap
    return ratio <= _WIDEST * _WIDEST and mass * mass * ratio * ratio * ratio <= allowed * allowed * squared_gap


@helper
def _list_interactions(links: Rows, cells: Quads, own: int, opening: Any, lists: Rows) -> tuple[int, int]:
    """Put far cells into column 0 of `lists` and ranges of near points into 1 and 2; count both."""
    low, high = quad_at(cells, own * CELL + LOW), quad_at(cells, own * CELL + HIGH)
    cell = far = near = 0
    while cell < links[0, NEXT]:
        centre = quad_at(cells, cell * CELL + CENTRE)
        gap = larger(larger(low - centre, centre - high), 0.0)
        gap *= gap
        start, stop, after = links[cell, START], links[cell, STOP], links[cell, NEXT]
        squared_radius = lane(quad_at(cells, cell * CELL + PRODUCTS), 3)
        if _is_far(squared_radius, lane(gap, 0) + lane(gap, 1) + lane(gap, 2), stop - start, opening):
            lists[far, 0] = cell
            far += 1
            cell = after
            continue
        if after == cell + 1:
            if near == 0 or lists[near - 1, 2] != start or stop - lists[near - 1, 1] > _LONGEST_SUM:
                lists[near, 1] = start
                near += 1
            lists[near - 1, 2] = stop
        cell += 1
    return far, near


@lean_kernel()
def push_by_tree(
    tickets: Tickets, nodes: Quads, floors: Singles, tree: Any, law: Any, opening: Any, room: Any, out: Quads
) -> None:
    """`room` is a counter of the threads that have begun, and their lists (threads, cells, 3)."""
    rows, points, links, cells, groups = tree
    lists = room[1][claim(room[0])]
    while True:
        group = claim(tickets)
        if group >= groups.shape[0]:
            return
        far, near = _list_interactions(links, cells, groups[group, 2], opening, lists)
        stop = groups[group, 1]
        for start in range(groups[group, 0], stop, WIDTH):
            targets = gathered_axes(nodes, rows, start, stop), gathered(floors, rows, start, stop, 0)
            (x, y, z), crowding = _from_cells(targets, cells, lists, far, law), spread(0.0)
            for entry in range(near):
                first, last = numba.int64(lists[entry, 1]), numba.int64(lists[entry, 2])
                dx, dy, dz, more = _from_points(targets, points, first, last, law)
                x, y, z, crowding = x + dx, y + dy, z + dz, crowding + more
            scatter(out, rows, start, stop, x, y, z, crowding)
