"""How the layout's kernels move vectors in and out of its arrays. Indices are not checked.

A *quad* is one row of an (n, 4) array; *lanes* hold one value for each of `WIDTH` nodes.
"""

from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import register_jitable

from clansqt.core.kernels import kernel
from clansqt.core.vectors import (
    INDEX,
    LANES_TYPE,
    QUAD_TYPE,
    WIDTH,
    lane,
    packed,
    primitive,
    row_access,
    vector_address,
)

_USES = "adjacency", "arrays", "lanes", "tree", "../core/vectors"

lean_kernel = partial(kernel, uses=_USES, _nrt=False)
"""For kernels that allocate nothing. Without reference counts they compile sooner."""

helper = register_jitable(error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""For functions that only kernels call. They may pass vectors, and must not allocate."""


def _place(builder: Any, array: Any, row: Any, column: Any) -> Any:
    return builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)


def _load_lanes(builder: Any, array: Any, row: Any, column: Any) -> Any:
    return builder.load(vector_address(builder, array, _place(builder, array, row, column), WIDTH), align=4)


def _gather(builder: Any, array: Any, rows: Any, start: Any, stop: Any, column: Any) -> Any:
    last, values = builder.sub(stop, stop.type(1)), []
    for each in range(WIDTH):
        place = builder.add(start, start.type(each))
        place = builder.select(builder.icmp_signed("<", place, last), place, last)
        row = builder.sext(builder.load(builder.gep(rows.data, [place])), start.type)
        values.append(builder.load(builder.gep(array.data, [_place(builder, array, row, column)])))
    return packed(builder, values)


def _prefetch(builder: Any, array: Any, place: Any) -> Any:
    address = builder.bitcast(builder.gep(array.data, [place]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INDEX, INDEX, INDEX])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    return builder.call(function, [address, INDEX(0), INDEX(3), INDEX(1)])


quad = primitive(lambda x, y, z, w: QUAD_TYPE, lambda builder, *values: packed(builder, list(values)))
quad_at, put_quad = row_access(QUAD_TYPE)
lanes_at = primitive(lambda array, row, column: LANES_TYPE, _load_lanes)
gathered = primitive(lambda array, rows, start, stop, column: LANES_TYPE, _gather)
"""`array[rows[start:stop], column]`, cut to `WIDTH` or filled up with its last value."""
prefetch = primitive(lambda array, place: types.void, _prefetch)
"""Start loading `array.flat[place]`, which may lie past the end."""
claim = primitive(
    lambda tickets: types.int64,
    lambda builder, tickets: builder.atomic_rmw("add", tickets.data, ir.IntType(64)(1), "monotonic"),
)
"""The next number from a counter that threads share."""


@helper
def gathered_axes(nodes: Any, rows: Any, start: int, stop: int) -> Any:
    x, y = gathered(nodes, rows, start, stop, 0), gathered(nodes, rows, start, stop, 1)
    return x, y, gathered(nodes, rows, start, stop, 2)


@helper
def scatter(out: Any, rows: Any, start: int, stop: int, x: Any, y: Any, z: Any, w: Any) -> None:
    """The opposite of `gathered`, for all four columns."""
    for each in range(WIDTH):
        if start + each < stop:
            put_quad(out, rows[start + each], quad(lane(x, each), lane(y, each), lane(z, each), lane(w, each)))
