"""The repulsion kernel: Barnes and Hut's tree code, with one list of interactions for a group of nodes.

Given a tree whose cells are never far enough, the same loops compute the exact sum.
"""

from typing import Any

import numba

from clansqt.core.kernels import kernel
from clansqt.layout.arrays import Quads, Singles
from clansqt.layout.lanes import (
    WIDTH,
    gathered,
    helper,
    lane,
    larger,
    put_quad,
    quad,
    quad_at,
    root,
    spread,
    total,
)
from clansqt.layout.tree import CELL, CENTRE, HIGH, LOW, NEXT, PRODUCTS, SQUARES, START, STOP
from clansqt.model.arrays import Rows

LONGEST_SUM = 1024
"""Longer float32 sums would lose digits."""

_WIDEST = 0.8


@helper
def _falloff(inverse_square: Any, exponent: int) -> Any:
    """1 / d^(exponent + 1), which turns an offset into a force."""
    power = inverse_square if exponent % 2 else root(inverse_square)
    for _ in range(exponent // 2):
        power *= inverse_square
    return power


@helper
def _from_points(targets: Any, points: Quads, start: int, stop: int, exponent: int, solid: bool) -> Any:
    x, y, z, floor = targets
    along_x = along_y = along_z = crowding = spread(0.0)
    for source in range(start, stop):
        point = quad_at(points, source)
        dx, dy = x - lane(point, 0), y - lane(point, 1)
        dz = z - lane(point, 2) if solid else z
        square = dx * dx + dy * dy
        if solid:
            square += dz * dz
        strength = 1.0 / larger(square, floor)
        if exponent != 1:
            strength = _falloff(strength, exponent)
            # A node does not crowd itself.
            crowding += strength * (square / larger(square, floor))
        along_x += dx * strength
        along_y += dy * strength
        if solid:
            along_z += dz * strength
    return along_x, along_y, along_z, crowding


@helper
def _from_cell(targets: Any, cells: Quads, cell: int, mass: float, exponent: int) -> Any:
    """The force law's Taylor series about the cell's centre, to the second order."""
    x, y, z, floor = targets
    centre = quad_at(cells, cell * CELL + CENTRE)
    squares, products = quad_at(cells, cell * CELL + SQUARES), quad_at(cells, cell * CELL + PRODUCTS)
    dx, dy, dz = x - lane(centre, 0), y - lane(centre, 1), z - lane(centre, 2)
    inverse = 1.0 / larger(dx * dx + dy * dy + dz * dz, floor)
    strength = inverse if exponent == 1 else _falloff(inverse, exponent)
    bend = inverse * (exponent + 1.0)
    qx = (dx * lane(squares, 0) + dy * lane(products, 0) + dz * lane(products, 2)) * bend
    qy = (dx * lane(products, 0) + dy * lane(squares, 1) + dz * lane(products, 1)) * bend
    qz = (dx * lane(products, 2) + dy * lane(products, 1) + dz * lane(squares, 2)) * bend
    radial = mass + (qx * dx + qy * dy + qz * dz) * inverse * (0.5 * exponent + 1.5)
    radial -= bend * (0.5 * total(squares))
    return (dx * radial - qx) * strength, (dy * radial - qy) * strength, (dz * radial - qz) * strength


@helper
def _is_far(squared_radius: float, squared_gap: float, mass: int, opening: Any) -> bool:
    """`opening` is the angle under which any cell is far, and the error allowed to one under a wider angle."""
    angle, allowed = opening
    ratio = numba.float64(squared_radius) / squared_gap
    if ratio <= angle * angle or squared_radius == 0:
        return True
    # The series' first missing term is about mass · radius³ / gap⁴.
    return ratio <= _WIDEST**2 and mass * mass * ratio * ratio * ratio <= allowed * allowed * squared_gap


@helper
def _list_interactions(links: Rows, cells: Quads, own: int, opening: Any, lists: Rows) -> tuple[int, int]:
    """Put far cells into column 0 of `lists` and ranges of near points into 1 and 2; count both."""
    low, high = quad_at(cells, own * CELL + LOW), quad_at(cells, own * CELL + HIGH)
    cell = far = near = 0
    while cell < links[0, NEXT]:
        centre = quad_at(cells, cell * CELL + CENTRE)
        gap = larger(larger(low - centre, centre - high), 0.0)
        start, stop = links[cell, START], links[cell, STOP]
        if _is_far(cells[cell * CELL + PRODUCTS, 3], total(gap * gap), stop - start, opening):
            lists[far, 0] = cell
            far += 1
            cell = links[cell, NEXT]
            continue
        if links[cell, NEXT] == cell + 1:
            if near == 0 or lists[near - 1, 2] != start or stop - lists[near - 1, 1] > LONGEST_SUM:
                lists[near, 1] = start
                near += 1
            lists[near - 1, 2] = stop
        cell += 1
    return far, near


@helper
def _push_groups(targets: Any, sources: Any, law: Any, lists: Rows, first: int, stride: int, out: Quads) -> None:
    nodes, floors, rows, groups = targets
    points, links, cells = sources
    exponent, solid, angle, allowed = law
    for group in range(first, len(groups), stride):
        far, near = _list_interactions(links, cells, groups[group, 2], (angle, allowed), lists)
        stop = groups[group, 1]
        for start in range(groups[group, 0], stop, WIDTH):
            these = (
                gathered(nodes, rows, start, stop, 0),
                gathered(nodes, rows, start, stop, 1),
                gathered(nodes, rows, start, stop, 2),
                gathered(floors, rows, start, stop, 0),
            )
            x = y = z = crowding = spread(0.0)
            for entry in range(far):
                cell = lists[entry, 0]
                mass = numba.float32(links[cell, STOP] - links[cell, START])
                dx, dy, dz = _from_cell(these, cells, cell, mass, exponent)
                x, y, z = x + dx, y + dy, z + dz
            for entry in range(near):
                dx, dy, dz, more = _from_points(these, points, lists[entry, 1], lists[entry, 2], exponent, solid)
                x, y, z, crowding = x + dx, y + dy, z + dz, crowding + more
            for each in range(min(WIDTH, stop - start)):
                push = quad(lane(x, each), lane(y, each), lane(z, each), lane(crowding, each))
                put_quad(out, rows[start + each], push)


@kernel(parallel=True, uses=("lanes", "tree"))
def push(
    nodes: Quads,
    floors: Singles,
    rows: Rows,
    groups: Rows,
    points: Quads,
    links: Rows,
    cells: Quads,
    exponent: int,
    solid: bool,
    angle: float,
    allowed: float,
    lists: Rows,
    out: Quads,
) -> None:
    """Write to `out[rows]` the sum of offset / d^(exponent + 1) over the tree's points.

    d² counts as at least the node's entry in `floors` (n, 1). For exponents other than 1 the spare
    column gets the sum of 1 / d^(exponent + 1) over the near points. `lists` is (threads, cells, 3).
    """
    for thread in numba.prange(len(lists)):
        _push_groups(
            (nodes, floors, rows, groups),
            (points, links, cells),
            (exponent, solid, angle, allowed),
            lists[thread],
            numba.int64(thread),
            len(lists),
            out,
        )
