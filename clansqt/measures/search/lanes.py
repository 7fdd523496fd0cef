"""Local alignment scores, one target a vector lane (Rognes 2011, SWIPE).

The inner loops are written in LLVM's vectors, since numba's vectoriser has no saturating sums.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.measures.search.scoring import LETTERS, Encoded, Scoring
from clansqt.model.arrays import Rows

intrinsic: Any = extending.intrinsic
"""Untyped, since callers do not pass the first parameter."""

LANES = 32
_LETTERS = len(LETTERS)
_GAPPED_COLUMNS = 4
_GAPLESS_COLUMNS = 8
"""Target positions that one sweep takes together, so that their dependency chains overlap."""
_BYTE_ZERO = -128
"""Counting from the lowest byte lets a saturating sum keep a score from falling below zero."""


class _Vectors:
    """Writes instructions for `LANES` integers at once."""

    def __init__(self, builder: Any, bits: int):
        self._builder, self._bits = builder, bits
        self._type = ir.VectorType(ir.IntType(bits), LANES)

    def operation(self, name: str) -> Callable[[Any, Any], Any]:
        shape = ir.FunctionType(self._type, [self._type, self._type])
        function = cgutils.get_or_insert_function(self._builder.module, shape, f"llvm.{name}.v{LANES}i{self._bits}")
        return lambda left, right: self._builder.call(function, [left, right])

    def repeated(self, value: Any) -> Any:
        value = self._builder.trunc(value, self._type.element)
        single = self._builder.insert_element(self._type(None), value, cgutils.int32_t(0))
        return self._builder.shuffle_vector(single, single, ir.VectorType(cgutils.int32_t, LANES)(None))

    def variables(self, count: int, value: int) -> list[Any]:
        return [cgutils.alloca_once_value(self._builder, self._type([value] * LANES)) for _ in range(count)]

    def slot(self, array: Any, row: Any, width: int = 1, column: int = 0) -> Any:
        """Where one vector lies in an array that has `width` of them a row."""
        place = self._builder.add(self._builder.mul(row, row.type(width)), row.type(column))
        return self._builder.gep(self._builder.bitcast(array.data, self._type.as_pointer()), [place])


def _arrays(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    kinds = signature.args[:4]
    return [context.make_array(kind)(context, builder, array) for kind, array in zip(kinds, arguments, strict=False)]


def _letter(builder: Any, query: Any, place: Any) -> Any:
    return builder.zext(builder.load(builder.gep(query.data, [place])), place.type)


@intrinsic
def _gapped_sweep(_: Any, query: Any, profile: Any, cells: Any, best: Any, opening: Any, extension: Any) -> Any:
    """Advance all lanes by `_GAPPED_COLUMNS`. `cells` holds H and E for each query position."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        query, profile, cells, best = _arrays(context, builder, signature, arguments)
        vectors, load, store = _Vectors(builder, 16), builder.load, builder.store
        add, lower, larger = map(vectors.operation, ("sadd.sat", "usub.sat", "smax"))
        opening, extension = map(vectors.repeated, arguments[4:])
        diagonals, gaps_down = vectors.variables(_GAPPED_COLUMNS, 0), vectors.variables(_GAPPED_COLUMNS, 0)
        [top] = vectors.variables(1, 0)
        with cgutils.for_range(builder, query.nitems) as loop:
            letter = _letter(builder, query, loop.index)
            score_slot, gap_slot = (vectors.slot(cells, loop.index, 2, part) for part in (0, 1))
            score, gap_across = load(score_slot), load(gap_slot)
            for column, (diagonal, gap_down) in enumerate(zip(diagonals, gaps_down, strict=True)):
                matched = add(load(diagonal), load(vectors.slot(profile, letter, _GAPPED_COLUMNS, column)))
                store(score, diagonal)
                score = larger(larger(matched, load(gap_down)), gap_across)
                store(larger(load(top), matched), top)
                opened = lower(score, opening)
                gap_across = larger(lower(gap_across, extension), opened)
                store(larger(lower(load(gap_down), extension), opened), gap_down)
            store(score, score_slot)
            store(gap_across, gap_slot)
        best_slot = vectors.slot(best, cgutils.int32_t(0))
        store(larger(load(best_slot), load(top)), best_slot)

    return types.void(query, profile, cells, best, types.int64, types.int64), generate


@intrinsic
def _gapless_sweep(_: Any, query: Any, profile: Any, cells: Any, best: Any) -> Any:
    """Advance all lanes by `_GAPLESS_COLUMNS`. `cells` holds the score for each query position."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        query, profile, cells, best = _arrays(context, builder, signature, arguments)
        vectors, load, store = _Vectors(builder, 8), builder.load, builder.store
        add, larger = map(vectors.operation, ("sadd.sat", "smax"))
        top, *diagonals = vectors.variables(1 + _GAPLESS_COLUMNS, _BYTE_ZERO)
        with cgutils.for_range(builder, query.nitems) as loop:
            letter, slot = _letter(builder, query, loop.index), vectors.slot(cells, loop.index)
            scores = [
                add(load(diagonal), load(vectors.slot(profile, letter, _GAPLESS_COLUMNS, column)))
                for column, diagonal in enumerate(diagonals)
            ]
            for score, place in zip([load(slot), *scores], [*diagonals, slot], strict=True):
                store(score, place)
            store(larger(load(top), reduce(larger, scores)), top)
        best_slot = vectors.slot(best, cgutils.int32_t(0))
        store(larger(load(best_slot), load(top)), best_slot)

    return types.void(query, profile, cells, best), generate


@kernel()
def _fill_profile(codes: Any, bounds: Any, targets: Any, matrix: Any, profile: Any) -> None:
    sweeps, _, columns, _ = profile.shape
    for sweep in range(sweeps):
        block = profile[sweep]
        for lane in range(len(targets)):
            start = bounds[targets[lane]] + sweep * columns
            for column in range(min(columns, bounds[targets[lane] + 1] - start)):
                gains = matrix[codes[start + column]]
                for letter in range(_LETTERS):
                    block[letter, column, lane] = gains[letter]


@kernel()
def _gapped(
    codes: Any, bounds: Any, queries: Any, profile: Any, cells: Any, best: Any, opening: int, extension: int
) -> None:
    for row in range(len(queries)):
        query = codes[bounds[queries[row]] : bounds[queries[row] + 1]]
        for cell in range(2 * LANES * len(query)):
            cells[cell] = 0
        for sweep in range(len(profile)):
            _gapped_sweep(query, profile[sweep], cells, best[row], opening, extension)


@kernel()
def _gapless(codes: Any, bounds: Any, queries: Any, profile: Any, cells: Any, best: Any) -> None:
    for row in range(len(queries)):
        query = codes[bounds[queries[row]] : bounds[queries[row] + 1]]
        for cell in range(LANES * len(query)):
            cells[cell] = _BYTE_ZERO
        for sweep in range(len(profile)):
            _gapless_sweep(query, profile[sweep], cells, best[row])


def _aligned(dtype: Any, value: int, *shape: int) -> NDArray[Any]:
    """An array that starts a cache line, as the sweeps' loads require."""
    size = np.dtype(dtype).itemsize
    spare = np.full(math.prod(shape) + 64 // size, value, dtype)
    return spare[-spare.ctypes.data % 64 // size :][: len(spare) - 64 // size].reshape(shape)


def _profile(sequences: Encoded, targets: Rows, matrix: NDArray[Any], columns: int) -> NDArray[Any]:
    """Each letter's gain at each target position: (sweeps, letters, columns, LANES), 0 past a target's end."""
    sweeps = math.ceil(sequences.lengths[targets].max() / columns)
    profile = _aligned(matrix.dtype, 0, sweeps, _LETTERS, columns, LANES)
    _fill_profile(sequences.codes, sequences.bounds, targets, matrix, profile)
    return profile


def gapped_scores(sequences: Encoded, queries: Rows, targets: Rows, scoring: Scoring) -> NDArray[np.int16]:
    """The Smith–Waterman score of each query with each of up to `LANES` targets, (queries, targets).

    Scores stop at 32,767, far beyond where E-values reach 0.
    """
    profile = _profile(sequences, targets, scoring.matrix, _GAPPED_COLUMNS)
    cells = _aligned(np.int16, 0, 2 * LANES * sequences.lengths[queries].max())
    best = _aligned(np.int16, 0, len(queries), LANES)
    _gapped(sequences.codes, sequences.bounds, queries, profile, cells, best, scoring.opening, scoring.extension)
    return best[:, : len(targets)]


def gapless_scores(sequences: Encoded, queries: Rows, targets: Rows, scoring: Scoring) -> NDArray[np.int16]:
    """Like `gapped_scores`, for the best stretch without gaps. Scores stop at 255."""
    profile = _profile(sequences, targets, scoring.matrix.astype(np.int8), _GAPLESS_COLUMNS)
    cells = _aligned(np.int8, 0, LANES * sequences.lengths[queries].max())
    best = _aligned(np.int8, _BYTE_ZERO, len(queries), LANES)
    _gapless(sequences.codes, sequences.bounds, queries, profile, cells, best)
    return best[:, : len(targets)].astype(np.int16) - _BYTE_ZERO
