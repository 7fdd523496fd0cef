"""Vectors of float32 for kernels, with ordinary arithmetic. LLVM fits them to any processor."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16


class Vector(types.Type):
    def __init__(self, width: int):
        self.width = width
        super().__init__(f"float32x{width}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector):
        super().__init__(manager, vector, ir.VectorType(ir.FloatType(), vector.width))


QUAD_TYPE, LANES_TYPE = Vector(4), Vector(WIDTH)
INDEX = ir.IntType(32)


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


def primitive(typer: Callable[..., Any], emit: Callable[..., Any]) -> Any:
    """A function for kernels. `typer` gives the result's type and `emit` its instructions."""

    def function(*arguments: Any) -> Any:
        raise NotImplementedError("only kernels can call this")

    _define(function, typer, emit, types.VarArg(types.Any))
    return function


def packed(builder: Any, values: list[Any]) -> Any:
    vector = ir.Constant(ir.VectorType(values[0].type, len(values)), ir.Undefined)
    for place, value in enumerate(values):
        vector = builder.insert_element(vector, value, INDEX(place))
    return vector


def _alike(builder: Any, left: Any, right: Any) -> list[Any]:
    width = max(getattr(each.type, "count", 1) for each in (left, right))
    return [each if isinstance(each.type, ir.VectorType) else packed(builder, [each] * width) for each in (left, right)]


def _wider(left: Any, right: Any) -> Any:
    return next((each for each in (left, right) if isinstance(each, Vector)), None)


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, *both: getattr(builder, instruction)(*_alike(builder, *both), flags=["contract"])


def _choice(comparison: str) -> Callable[..., Any]:
    def emit(builder: Any, *both: Any) -> Any:
        left, right = _alike(builder, *both)
        return builder.select(builder.fcmp_ordered(comparison, left, right), left, right)

    return emit


def vector_address(builder: Any, array: Any, place: Any, width: int) -> Any:
    """Of the `width` values from `array.flat[place]` on, unchecked."""
    kind = ir.VectorType(ir.FloatType(), width)
    return builder.bitcast(builder.gep(array.data, [place]), kind.as_pointer())


def row_access(vector: Vector) -> tuple[Any, Any]:
    """Functions to load and to store a row of a contiguous array that is one `vector` wide."""

    def address(builder: Any, array: Any, row: Any) -> Any:
        return vector_address(builder, array, builder.mul(row, row.type(vector.width)), vector.width)

    load = primitive(lambda array, row: vector, lambda builder, *where: builder.load(address(builder, *where), align=4))
    store = primitive(
        lambda array, row, value: types.void,
        lambda builder, array, row, value: builder.store(value, address(builder, array, row), align=4),
    )
    return load, store


def _root(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(vector.type, [vector.type])
    name = f"llvm.sqrt.v{vector.type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


def _total(builder: Any, vector: Any) -> Any:
    while half := vector.type.count // 2:
        masks = (ir.VectorType(INDEX, half)(list(range(start, start + half))) for start in (0, half))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, mask) for mask in masks))
    return builder.extract_element(vector, INDEX(0))


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in getattr(operator, _name), getattr(operator, f"i{_name}"):
        for _accepted in (Vector, Vector), (Vector, types.Float), (types.Float, Vector):
            _define(_function, _wider, _arithmetic(_instruction), *_accepted)

larger = primitive(_wider, _choice(">"))
smaller = primitive(_wider, _choice("<"))
root = primitive(lambda vector: vector, _root)
total = primitive(lambda vector: types.float32, _total)
lane = primitive(lambda vector, place: types.float32, ir.IRBuilder.extract_element)
spread = primitive(lambda value: LANES_TYPE, lambda builder, value: packed(builder, [value] * WIDTH))
