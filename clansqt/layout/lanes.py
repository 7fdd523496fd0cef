"""Vectors of float32 for kernels, with ordinary arithmetic. LLVM fits them to any processor.

A *quad* is one row of an (n, 4) array; *lanes* hold one value for each of `WIDTH` nodes. Indices
are not checked.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

from clansqt.core.kernels import kernel

WIDTH = 16

lean_kernel = partial(kernel, uses=("arrays", "lanes"), _nrt=False)
"""For kernels that allocate nothing. Without reference counts they compile sooner."""

helper = register_jitable(error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""For functions that only kernels call. They may pass vectors, and must not allocate."""


class Vector(types.Type):
    def __init__(self, width: int):
        self.width = width
        super().__init__(f"float32x{width}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector):
        super().__init__(manager, vector, ir.VectorType(ir.FloatType(), vector.width))


_QUAD, _LANES = Vector(4), Vector(WIDTH)
_INDEX = ir.IntType(32)


def _define(function: Any, typer: Callable[..., Any], emit: Callable[..., Any], *accepted: Any) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def plain(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value)
            if isinstance(kind, types.Number):
                wanted = types.intp if isinstance(kind, types.Integer) else types.float32
                return context.cast(builder, value, kind, wanted)
            return value

        result = emit(builder, *map(plain, signature.args, values))
        return context.get_dummy_value() if signature.return_type == types.void else result

    type_callable(function)(lambda context: typer)
    lower_builtin(function, *accepted)(lower)


def _primitive(typer: Callable[..., Any], emit: Callable[..., Any]) -> Any:
    """A function for kernels. `typer` gives the result's type and `emit` its instructions."""

    def function(*arguments: Any) -> Any:
        raise NotImplementedError("only kernels can call this")

    _define(function, typer, emit, types.VarArg(types.Any))
    return function


def _packed(builder: Any, values: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(ir.FloatType(), len(values)), ir.Undefined)
    for place, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INDEX(place))
    return vector


def _alike(builder: Any, left: Any, right: Any) -> list[Any]:
    width = max(getattr(each.type, "count", 1) for each in (left, right))
    return [
        each if isinstance(each.type, ir.VectorType) else _packed(builder, [each] * width) for each in (left, right)
    ]


def _wider(left: Any, right: Any) -> Any:
    return next((each for each in (left, right) if isinstance(each, Vector)), None)


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, *both: getattr(builder, instruction)(*_alike(builder, *both), flags=["contract"])


def _choice(comparison: str) -> Callable[..., Any]:
    def emit(builder: Any, *both: Any) -> Any:
        left, right = _alike(builder, *both)
        return builder.select(builder.fcmp_ordered(comparison, left, right), left, right)

    return emit


def _address(builder: Any, array: Any, row: Any, column: Any, width: int) -> Any:
    offset = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    kind = ir.VectorType(ir.FloatType(), width) if width > 1 else ir.FloatType()
    return builder.bitcast(builder.gep(array.data, [offset]), kind.as_pointer())


def _quad_address(builder: Any, array: Any, row: Any) -> Any:
    first = builder.gep(array.data, [builder.mul(row, row.type(4))])
    return builder.bitcast(first, ir.VectorType(ir.FloatType(), 4).as_pointer())


def _gather(builder: Any, array: Any, rows: Any, start: Any, stop: Any, column: Any) -> Any:
    last, values = builder.sub(stop, stop.type(1)), []
    for lane in range(WIDTH):
        place = builder.add(start, start.type(lane))
        place = builder.select(builder.icmp_signed("<", place, last), place, last)
        row = builder.sext(builder.load(builder.gep(rows.data, [place])), start.type)
        values.append(builder.load(_address(builder, array, row, column, 1)))
    return _packed(builder, values)


def _root(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(vector.type, [vector.type])
    name = f"llvm.sqrt.v{vector.type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


def _prefetch(builder: Any, array: Any, place: Any) -> Any:
    address = builder.bitcast(builder.gep(array.data, [place]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    return builder.call(function, [address, _INDEX(0), _INDEX(3), _INDEX(1)])


def _total(builder: Any, vector: Any) -> Any:
    while half := vector.type.count // 2:
        masks = (ir.VectorType(_INDEX, half)(list(range(start, start + half))) for start in (0, half))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, mask) for mask in masks))
    return builder.extract_element(vector, _INDEX(0))


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in getattr(operator, _name), getattr(operator, f"i{_name}"):
        for _accepted in (Vector, Vector), (Vector, types.Float), (types.Float, Vector):
            _define(_function, _wider, _arithmetic(_instruction), *_accepted)

larger = _primitive(_wider, _choice(">"))
smaller = _primitive(_wider, _choice("<"))
root = _primitive(lambda vector: vector, _root)
total = _primitive(lambda vector: types.float32, _total)
lane = _primitive(lambda vector, place: types.float32, ir.IRBuilder.extract_element)
quad = _primitive(lambda x, y, z, w: _QUAD, lambda builder, *values: _packed(builder, list(values)))
spread = _primitive(lambda value: _LANES, lambda builder, value: _packed(builder, [value] * WIDTH))
quad_at = _primitive(
    lambda array, row: _QUAD, lambda builder, *where: builder.load(_quad_address(builder, *where), align=4)
)
put_quad = _primitive(
    lambda array, row, value: types.void,
    lambda builder, array, row, value: builder.store(value, _quad_address(builder, array, row), align=4),
)
lanes_at = _primitive(
    lambda array, row, column: _LANES,
    lambda builder, *where: builder.load(_address(builder, *where, WIDTH), align=4),  # type: ignore[call-arg]
)
gathered = _primitive(lambda array, rows, start, stop, column: _LANES, _gather)
"""`array[rows[start:stop], column]`, cut to `WIDTH` or filled up with its last value."""
prefetch = _primitive(lambda array, place: types.void, _prefetch)
"""Start loading `array.flat[place]`, which may lie past the end."""
claim = _primitive(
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
