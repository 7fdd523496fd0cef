"""The expectation step: how likely each link is, given how well the words match.

A verse is a matrix of cells, with a row for each word of the first text and a column for each word of the
second. Sixteen verses of about the same shape are worked on at once, one in each vector lane. Each
direction is a hidden Markov model (Vogel, Ney & Tillmann 1996) whose NULL word keeps the position (Och &
Ney 2003); without jumps it is IBM model 1. The two directions' posteriors are multiplied, which trains
them to agree (Liang, Taskar & Klein 2006).
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.core.vectors import WIDTH, larger, smaller, spread
from clansqt.measures.alignment.lanes import lanes_kernel, load, store, tagged, transpose

Singles = NDArray[np.float32]

REACH = 7
"""Jumps of up to this many words each have a weight. Longer ones share one."""
FAR = 2 * REACH + 1
"""Where that shared weight is, after those of the jumps -REACH to REACH."""
_ORIGIN = REACH + 1
"""The row of a verse's first word in a padded array. The row before it is the start of the verse."""
_TINY = 1e-9
"""Keeps products clear of subnormal numbers, on which some CPUs are a hundred times slower."""
CANDIDATES = 3
"""How many links are remembered for each word of the first text."""


_helper = lanes_kernel(no_cpython_wrapper=True)


class Grid(NamedTuple):
    """The cells of all verses. The rows of one word of the first text lie together."""

    cells: Singles
    """How well each two words match, against chance. It ends in a long row of zeros."""
    row_starts: NDArray[np.int64]
    """Where each row begins in `cells`, and where the zeros do."""
    row_of: NDArray[np.int32]
    """For each running word of the first text."""
    first_starts: NDArray[np.int64]
    second_starts: NDArray[np.int64]
    """Where each verse begins among the running words."""
    candidates: Singles
    """(rows, CANDIDATES): the chances of a row's likeliest links, falling, tagged with their columns."""


@_helper
def _rows(count: int) -> Singles:
    """Zeros, with each row in one cache line."""
    buffer = np.zeros((count + 1) * WIDTH, np.float32)
    skip = (-np.int64(buffer.ctypes.data) & 63) // 4
    return buffer[skip : skip + count * WIDTH].reshape(count, WIDTH)


@kernel(inline="always")
def _nearby(values: Singles, row: int, step: int, extra: Singles) -> Any:
    """The sum over near jumps d of extra[d] · values[row + step · d]."""
    even, odd = load(extra, 0) * load(values, row - step * REACH), spread(0.0)
    for jump in range(1, FAR, 2):
        odd += load(extra, jump) * load(values, row + step * (jump - REACH))
        even += load(extra, jump + 1) * load(values, row + step * (jump + 1 - REACH))
    return even + odd


@_helper
def _model_one(match: Singles, out: Singles, sources: int, targets: int, down: int, across: int, null: float) -> None:
    """Source i and target j meet in row i · down + j · across of `match` and `out`."""
    for j in range(targets):
        total = spread(null)
        for i in range(sources):
            total += load(match, i * down + j * across)
        scale = 1.0 / total
        for i in range(sources):
            store(out, i * down + j * across, load(match, i * down + j * across) * scale + _TINY)


@_helper
def _markov(
    match: Singles,
    out: Singles,
    source_lengths: NDArray[np.int64],
    sources: int,
    targets: int,
    down: int,
    across: int,
    null: float,
    jumps: Singles,
    jump_counts: NDArray[np.float64],
    history: Singles,
) -> None:
    """Forward–backward. Past a lane's last target word only NULL matches, which changes nothing."""
    first, last, states = _ORIGIN - 1, _ORIGIN + sources, sources + 1
    padded = sources + 2 * _ORIGIN
    inside, share, moving, behind = _rows(padded), _rows(padded), _rows(padded), _rows(padded)
    extra, scales, counts = _rows(FAR), _rows(targets), _rows(FAR + 1)
    far = spread(jumps[FAR])
    for jump in range(FAR):
        store(extra, jump, spread(jumps[jump] - jumps[FAR]))

    # A position's jumps are normalised over the words of the verse and its end.
    for lane in range(WIDTH):
        length = source_lengths[lane]
        for row in range(_ORIGIN, _ORIGIN + length + 1):
            inside[row, lane] = 1
        moving[_ORIGIN + length, lane] = 1
        scales[0, lane] = length + 1
    for row in range(first, last):
        store(share, row, 1.0 / (_nearby(inside, row, 1, extra) + far * load(scales, 0)))
        store(behind, row, (_nearby(moving, row, 1, extra) + far) * load(share, row))
    store(moving, last, spread(0.0))
    for row in range(first, last):
        store(moving, row, spread(0.0))

    # history[j · states + k]: the chance of being at position k before target j, up to scales[j].
    for state in range(states):
        store(history, state, spread(1.0 if state == 0 else 0.0))
    scale = spread(1.0)
    for j in range(targets):
        here = j * states - first
        leaving = spread(0.0)
        for row in range(first, last):
            leaves = load(history, here + row) * load(share, row)
            store(moving, row, leaves)
            leaving += leaves
        anywhere, stay = leaving * far, null * scale
        store(scales, j, scale)
        total = load(history, here + first) * stay
        store(history, here + states + first, total + _TINY * _TINY)
        for row in range(_ORIGIN, last):
            cell = (row - _ORIGIN) * down + j * across
            linked = (_nearby(moving, row, -1, extra) + anywhere) * load(match, cell) * scale
            store(out, cell, linked)
            reached = linked + load(history, here + row) * stay
            store(history, here + states + row, reached)
            total += reached
        scale = 1.0 / total

    likelihood = spread(0.0)
    for row in range(first, last):
        likelihood += load(history, targets * states - first + row) * load(behind, row)
    for row in range(first, last):
        store(behind, row, load(behind, row) / likelihood)
    store(moving, first, spread(0.0))
    for j in range(targets - 1, -1, -1):
        here, scale = j * states - first, load(scales, j)
        arriving, linked_total = spread(0.0), spread(0.0)
        for row in range(_ORIGIN, last):
            cell = (row - _ORIGIN) * down + j * across
            posterior = load(out, cell) * load(behind, row)
            store(out, cell, posterior + _TINY)
            linked_total += posterior
            arrives = load(behind, row) * load(match, cell) * scale
            store(moving, row, arrives)
            arriving += arrives
        anywhere, stay = arriving * far, null * scale
        for row in range(first, last):
            stays = load(behind, row) * stay
            store(behind, row, (_nearby(moving, row, 1, extra) + anywhere) * load(share, row) + stays)
        if len(jump_counts):
            store(counts, FAR, load(counts, FAR) + linked_total)
            for row in range(first, last):
                leaves = load(history, here + row) * load(share, row)
                for jump in range(FAR):
                    store(counts, jump, load(counts, jump) + leaves * load(moving, row + jump - REACH))
    if len(jump_counts):
        for lane in range(WIDTH):
            jump_counts[0, FAR] += counts[FAR, lane]
            for jump in range(FAR):
                jump_counts[0, jump] += counts[jump, lane] * jumps[jump]
                jump_counts[0, FAR] -= counts[jump, lane] * jumps[jump]


@_helper
def _collect(
    grid: Grid,
    verses: NDArray[np.int64],
    heights: NDArray[np.int64],
    widths: NDArray[np.int64],
    height: int,
    width: int,
    match: Singles,
) -> None:
    """Put each verse's cells in a lane of `match`, with zeros around them."""
    inside = _rows(width)
    for lane in range(WIDTH):
        for j in range(widths[lane]):
            inside[j, lane] = 1
    starts = np.zeros(WIDTH, np.int64)
    for i in range(height):
        for lane in range(WIDTH):
            row = grid.row_of[grid.first_starts[verses[lane]] + i] if i < heights[lane] else len(grid.row_of)
            starts[lane] = grid.row_starts[row]
        for j in range(0, width, WIDTH):
            transpose(grid.cells, starts, j, match, i * width + j)
        for j in range(width):
            store(match, i * width + j, load(match, i * width + j) * load(inside, j))


@_helper
def _keep_candidates(
    grid: Grid,
    verses: NDArray[np.int64],
    heights: NDArray[np.int64],
    height: int,
    width: int,
    one: Singles,
    other: Singles,
) -> None:
    best = _rows(CANDIDATES)
    for i in range(height):
        for rank in range(CANDIDATES):
            store(best, rank, spread(0.0))
        for j in range(width):
            offered = tagged(load(one, i * width + j) * load(other, i * width + j), j)
            for rank in range(CANDIDATES):
                held = load(best, rank)
                store(best, rank, larger(held, offered))
                offered = smaller(held, offered)
        for lane in range(WIDTH):
            if i < heights[lane]:
                row = grid.row_of[grid.first_starts[verses[lane]] + i]
                for rank in range(CANDIDATES):
                    grid.candidates[row, rank] = best[rank, lane]


class Batches(NamedTuple):
    """Verses of about one shape, with a row for each WIDTH of them. The last is filled up with empty ones."""

    verses: NDArray[np.int64]
    heights: NDArray[np.int64]
    widths: NDArray[np.int64]
    shapes: NDArray[np.int64]
    """Each row's largest height and width."""

    @classmethod
    def of(cls, heights: NDArray[np.int64], widths: NDArray[np.int64]) -> "Batches":
        order = np.lexsort((widths, heights // 2))
        columns = order, heights[order], widths[order]
        rows = [np.pad(each, (0, -len(order) % WIDTH)).reshape(-1, WIDTH) for each in columns]
        return cls._make([*rows, np.column_stack([each.max(axis=1) for each in rows[1:]])])

    def sample(self, count: int) -> "Batches":
        stride = (len(self.verses) - 1) // count + 1
        return Batches._make(each[stride // 2 :: stride].copy() for each in self)


def expect_links(grid: Grid, batches: Batches, null: float, jumps: Singles, jump_counts: NDArray[np.float64]) -> None:
    """Fill in the candidates of the batches' verses.

    `null` is NULL's match with any word. `jumps` has a row of weights for jumps in the first text and one
    for the second, none below the last in its row; no rows means IBM model 1. If `jump_counts` has rows,
    the jumps taken are added to it.
    """
    _expect_links(grid, batches, int((batches.shapes + 1).prod(axis=1).max()) + WIDTH, null, jumps, jump_counts)


@lanes_kernel()
def _expect_links(
    grid: Grid, batches: Batches, size: int, null: float, jumps: Singles, jump_counts: NDArray[np.float64]
) -> None:
    match, one, other, history = _rows(size), _rows(size), _rows(size), _rows(size)
    for batch in range(len(batches.verses)):
        verses, heights, widths = batches.verses[batch], batches.heights[batch], batches.widths[batch]
        height, width = batches.shapes[batch, 0], batches.shapes[batch, 1]
        _collect(grid, verses, heights, widths, height, width, match)
        for side in range(2):
            out, down, across = (other, 1, width) if side else (one, width, 1)
            lengths, sources, targets = (widths, width, height) if side else (heights, height, width)
            if len(jumps):
                counts = jump_counts[side : side + 1]
                _markov(match, out, lengths, sources, targets, down, across, null, jumps[side], counts, history)
            else:
                _model_one(match, out, sources, targets, down, across, null)
        _keep_candidates(grid, verses, heights, height, width, one, other)
