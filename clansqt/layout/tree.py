"""A k-d tree whose cells are halved along their longest side, with moments up to the quadrupole.

Cells are numbered in preorder, so a cell's first child follows it. The columns of `links` are the
range of a cell's points and the cell after its subtree. `cells` holds `CELL` quads for each cell.
"""

from typing import Any

import numba

from clansqt.core.vectors import lane, larger, smaller, total
from clansqt.layout.arrays import Quads
from clansqt.layout.lanes import helper, lean_kernel, put_quad, quad, quad_at
from clansqt.model.arrays import Rows

START, STOP, NEXT = range(3)
CELL = 5
CENTRE, SQUARES, PRODUCTS, LOW, HIGH = range(CELL)
"""The mean and the mass; Σxx, Σyy, Σzz about the mean and half their sum; Σxy, Σyz, Σzx and the
squared radius; the box's corners."""

LEAF = 24
GROUP = 96
"""A cell of at most this many points shares one list of interactions."""


@helper
def _halve(points: Quads, order: Rows, start: int, stop: int) -> int:
    """Partition the range at the middle of its box, and return where the second part begins."""
    low, high = _box(points, start, stop)
    sides = high - low
    axis = 1 if lane(sides, 1) > lane(sides, 0) else 0
    axis = 2 if lane(sides, 2) > lane(sides, axis) else axis
    middle = lane((low + high) * 0.5, axis)
    border = start
    for place in range(start, stop):
        # Always swapping costs less than a branch that cannot be predicted.
        point, node, below = quad_at(points, place), order[place], points[place, axis] < middle
        put_quad(points, place, quad_at(points, border))
        put_quad(points, border, point)
        order[place] = order[border]
        order[border] = node
        border += below
    return border if start < border < stop else (start + stop) // 2


@helper
def _turned(offset: Any) -> Any:
    return quad(lane(offset, 1), lane(offset, 2), lane(offset, 0), 0.0)


@helper
def _with_spare(vector: Any, spare: float) -> Any:
    return quad(lane(vector, 0), lane(vector, 1), lane(vector, 2), spare)


@helper
def _box(points: Quads, start: int, stop: int) -> Any:
    low = high = quad_at(points, start)
    for place in range(start + 1, stop):
        low, high = smaller(low, quad_at(points, place)), larger(high, quad_at(points, place))
    return low, high


@lean_kernel()
def divide(order: Rows, points: Quads, links: Rows, groups: Rows, stops: Rows) -> int:
    """Sort `points` into tree order, and `order` with them. Return the number of groups.

    A row of `groups` is a range of points and its cell. There is room for 2n cells and n groups.
    """
    cell = start = depth = group_count = grouped = 0
    stops[0] = order.size
    while depth >= 0:
        stop = numba.int64(stops[depth])
        links[cell, START], links[cell, STOP] = start, stop
        if start == grouped and stop - start <= GROUP:
            groups[group_count, 0], groups[group_count, 1], groups[group_count, 2] = start, stop, cell
            group_count += 1
            grouped = stop
        if stop - start > LEAF:
            depth += 1
            stops[depth] = _halve(points, order, start, stop)
        else:
            depth -= 1
            start = stop
        cell += 1
    for parent in range(cell - 1, -1, -1):
        leaf = links[parent, STOP] - links[parent, START] <= LEAF
        links[parent, NEXT] = parent + 1 if leaf else links[links[parent + 1, NEXT], NEXT]
    return group_count


@lean_kernel()
def measure(points: Quads, links: Rows, cells: Quads) -> None:
    """Fill in each cell's box and moments, from its points or its children."""
    for cell in range(links[0, NEXT] - 1, -1, -1):
        start, stop, at = numba.int64(links[cell, START]), numba.int64(links[cell, STOP]), cell * CELL
        squares = products = shift = quad(0.0, 0.0, 0.0, 0.0)
        if stop - start <= LEAF:
            low, high = _box(points, start, stop)
            for place in range(start, stop):
                shift += quad_at(points, place) - low
            centre = low + shift * (1 / (stop - start))
            for place in range(start, stop):
                offset = quad_at(points, place) - centre
                squares += offset * offset
                products += offset * _turned(offset)
        else:
            one, other = at + CELL, links[cell + 1, NEXT] * CELL
            low = smaller(quad_at(cells, one + LOW), quad_at(cells, other + LOW))
            high = larger(quad_at(cells, one + HIGH), quad_at(cells, other + HIGH))
            share = (stop - links[cell + 1, STOP]) / (stop - start)
            offset = quad_at(cells, other + CENTRE) - quad_at(cells, one + CENTRE)
            centre = _with_spare(quad_at(cells, one + CENTRE) + offset * share, 0.0)
            weighted = offset * (share * (1 - share) * (stop - start))
            squares = quad_at(cells, one + SQUARES) + quad_at(cells, other + SQUARES) + weighted * offset
            products = quad_at(cells, one + PRODUCTS) + quad_at(cells, other + PRODUCTS) + weighted * _turned(offset)
        reach = larger(high - centre, centre - low)
        put_quad(cells, at + CENTRE, _with_spare(centre, 1.0 * (stop - start)))
        put_quad(cells, at + SQUARES, _with_spare(squares, 0.5 * total(_with_spare(squares, 0.0))))
        put_quad(cells, at + PRODUCTS, _with_spare(products, 1.0 * total(reach * reach)))
        put_quad(cells, at + LOW, low)
        put_quad(cells, at + HIGH, high)
