"""Smith–Waterman scores with affine gaps, one target a vector lane (Rognes 2011, SWIPE)."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from clansqt.core.kernels import kernel

LANES = 32
_COLUMNS = 4
"""Target positions that one sweep takes together, so that their dependency chains overlap."""

Codes = NDArray[np.uint8]
Shorts = NDArray[np.int16]


@intrinsic
def _sweep(_: Any, query: Any, profile: Any, cells: Any, best: Any, opening: Any, extension: Any) -> Any:
    """Advance all lanes by `_COLUMNS` target positions. numba's vectoriser has no saturating sums.

    `profile` is (letters, _COLUMNS, LANES), and `cells` holds H and E for each query position.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.IntType(16), LANES)
        zero = vector([0] * LANES)
        query, profile, cells, best = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:4], arguments, strict=False)
        )

        def operation(name: str) -> Any:
            shape = ir.FunctionType(vector, [vector, vector])
            function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{LANES}i16")
            return lambda left, right: builder.call(function, [left, right])

        def splat(value: Any) -> Any:
            single = builder.insert_element(zero, builder.trunc(value, vector.element), ir.IntType(32)(0))
            return builder.shuffle_vector(single, zero, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))

        def slot(array: Any, row: Any, width: int, column: int) -> Any:
            place = builder.add(builder.mul(row, row.type(width)), row.type(column))
            return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [place])

        add, lower, larger = operation("sadd.sat"), operation("usub.sat"), operation("smax")
        opening, extension = map(splat, arguments[4:])
        diagonals = [cgutils.alloca_once_value(builder, zero) for _ in range(_COLUMNS)]
        gaps_down = [cgutils.alloca_once_value(builder, zero) for _ in range(_COLUMNS)]
        best_slot = builder.bitcast(best.data, vector.as_pointer())
        top = cgutils.alloca_once_value(builder, builder.load(best_slot, align=2))
        with cgutils.for_range(builder, query.nitems) as loop:
            letter = builder.zext(builder.load(builder.gep(query.data, [loop.index])), loop.index.type)
            score_slot, gap_slot = slot(cells, loop.index, 2, 0), slot(cells, loop.index, 2, 1)
            score, gap_across = builder.load(score_slot, align=2), builder.load(gap_slot, align=2)
            for column, (diagonal, gap_down) in enumerate(zip(diagonals, gaps_down, strict=True)):
                gain = builder.load(slot(profile, letter, _COLUMNS, column), align=2)
                matched = add(builder.load(diagonal), gain)
                builder.store(score, diagonal)
                score = larger(larger(matched, builder.load(gap_down)), gap_across)
                builder.store(larger(builder.load(top), matched), top)
                opened = lower(score, opening)
                gap_across = larger(lower(gap_across, extension), opened)
                builder.store(larger(lower(builder.load(gap_down), extension), opened), gap_down)
            builder.store(score, score_slot, align=2)
            builder.store(gap_across, gap_slot, align=2)
        builder.store(builder.load(top), best_slot, align=2)

    return types.void(query, profile, cells, best, types.int64, types.int64), generate


@kernel()
def _aligned_zeros(size: int) -> Shorts:
    """A vector that straddles two cache lines is slow to store."""
    spare = np.zeros(size + LANES, np.int16)
    skip = -np.int64(spare.ctypes.data) % 64 // 2
    return spare[skip : skip + size]


@kernel()
def best_scores(
    codes: Codes,
    queries: NDArray[np.int64],
    targets: NDArray[np.int64],
    matrix: Shorts,
    opening: int,
    extension: int,
) -> Shorts:
    """The best local score of each query with each of up to `LANES` targets, (queries, LANES).

    `queries` and `targets` are ascending bounds in `codes`. A gap of one residue costs `opening`.
    Scores stop at 32,767, far beyond where E-values reach 0.
    """
    letters = len(matrix)
    sweeps = (np.diff(targets).max() + _COLUMNS - 1) // _COLUMNS
    profile = _aligned_zeros(sweeps * letters * _COLUMNS * LANES).reshape(sweeps, letters, _COLUMNS, LANES)
    for lane in range(len(targets) - 1):
        for place in range(targets[lane + 1] - targets[lane]):
            gains = matrix[codes[targets[lane] + place]]
            for letter in range(letters):
                profile[place // _COLUMNS, letter, place % _COLUMNS, lane] = gains[letter]
    cells = _aligned_zeros(2 * LANES * np.diff(queries).max())
    best = np.zeros((len(queries) - 1, LANES), np.int16)
    for row in range(len(best)):
        query = codes[queries[row] : queries[row + 1]]
        cells[: 2 * LANES * len(query)] = 0
        for sweep in range(sweeps):
            _sweep(query, profile[sweep], cells, best[row], opening, extension)
    return best
