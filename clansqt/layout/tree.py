"""A k-d tree whose cells are halved along their longest side, with moments up to the quadrupole.

Cells are numbered in preorder, so a cell's first child follows it. The columns of `links` are the
range of a cell's points and the cell after its subtree. `cells` holds `CELL` quads for each cell.
"""

from typing import Any

from clansqt.core.kernels import kernel
from clansqt.layout.arrays import Quads
from clansqt.layout.lanes import helper, lane, larger, put_quad, quad, quad_at, smaller, total
from clansqt.model.arrays import Rows

START, STOP, NEXT = range(3)
CELL = 5
CENTRE, SQUARES, PRODUCTS, LOW, HIGH = range(CELL)
"""The mean; Σxx, Σyy, Σzz about it; Σxy, Σyz, Σzx and the squared radius; the box's corners."""

LEAF = 24
GROUP = 96
"""A cell of at most this many points shares one list of interactions."""


@helper
def _halve(points: Quads, order: Rows, start: int, stop: int, low: Any, high: Any) -> int:
    """Partition the range at the middle of its box, and return where the second part begins."""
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
def _measure(points: Quads, links: Rows, cells: Quads, cell: int) -> None:
    """Fill in a cell's moments, from its points or its children."""
    start, stop, at = links[cell, START], links[cell, STOP], cell * CELL
    low, high = quad_at(cells, at + LOW), quad_at(cells, at + HIGH)
    squares = products = shift = quad(0.0, 0.0, 0.0, 0.0)
    if stop - start <= LEAF:
        links[cell, NEXT] = cell + 1
        for place in range(start, stop):
            shift += quad_at(points, place) - low
        centre = low + shift * (1 / (stop - start))
        for place in range(start, stop):
            offset = quad_at(points, place) - centre
            squares += offset * offset
            products += offset * _turned(offset)
    else:
        second = links[cell + 1, NEXT]
        links[cell, NEXT] = links[second, NEXT]
        share = (stop - links[second, START]) / (stop - start)
        offset = quad_at(cells, second * CELL + CENTRE) - quad_at(cells, at + CELL + CENTRE)
        centre = quad_at(cells, at + CELL + CENTRE) + offset * share
        weighted = offset * (share * (1 - share) * (stop - start))
        squares = quad_at(cells, at + CELL + SQUARES) + quad_at(cells, second * CELL + SQUARES)
        products = quad_at(cells, at + CELL + PRODUCTS) + quad_at(cells, second * CELL + PRODUCTS)
        squares += weighted * offset
        products += weighted * _turned(offset)
    put_quad(cells, at + CENTRE, centre)
    put_quad(cells, at + SQUARES, squares)
    put_quad(cells, at + PRODUCTS, products)
    reach = larger(high - centre, centre - low)
    cells[at + PRODUCTS, 3] = total(reach * reach)


@kernel(uses=("lanes",))
def build(nodes: Quads, order: Rows, points: Quads, links: Rows, cells: Quads, groups: Rows, stops: Rows) -> int:
    """Sort `order` into tree order, with `points = nodes[order]`, and return the number of groups.

    A row of `groups` is a range of points and its cell. There is room for 2n cells and n groups.
    """
    size = len(order)
    for place in range(size):
        put_quad(points, place, quad_at(nodes, order[place]))
    cell = start = depth = group_count = grouped = 0
    stops[0] = size
    while depth >= 0:
        stop = stops[depth]
        low = high = quad_at(points, start)
        for place in range(start + 1, stop):
            low, high = smaller(low, quad_at(points, place)), larger(high, quad_at(points, place))
        put_quad(cells, cell * CELL + LOW, low)
        put_quad(cells, cell * CELL + HIGH, high)
        links[cell, START], links[cell, STOP] = start, stop
        if start == grouped and stop - start <= GROUP:
            groups[group_count, 0], groups[group_count, 1], groups[group_count, 2] = start, stop, cell
            group_count += 1
            grouped = stop
        if stop - start > LEAF:
            depth += 1
            stops[depth] = _halve(points, order, start, stop, low, high)
        else:
            depth -= 1
            start = stop
        cell += 1
    for finished in range(cell - 1, -1, -1):
        _measure(points, links, cells, finished)
    return group_count
