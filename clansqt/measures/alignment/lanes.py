"""Sixteen float32 values as one numba value, which LLVM maps to whatever vectors the CPU has."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic
"""Untyped, since callers do not pass the first parameter."""

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(cgutils.int32_t, LANES)
TAG_MASK = 511


class _LanesType(types.Type):
    pass


_lanes = _LanesType("AlignmentLanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any):
        super().__init__(manager, numba_type, _VECTOR)


def _row(context: Any, builder: Any, array_type: Any, array: Any, row: Any, width: int = LANES) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(width))]), _VECTOR.as_pointer())


def _repeated(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(ir.VectorType(scalar.type, LANES)(None), scalar, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Row `row` of a contiguous float32 array of shape (rows, LANES)."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, array, *arguments), typ=_VECTOR, align=4)

    return _lanes(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, _lanes), generate


@intrinsic
def splat(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeated(builder, arguments[0])

    return _lanes(types.float32), generate


@intrinsic
def tagged(_: Any, value: Any, tag: Any) -> Any:
    """With `tag` in the lowest bits, so that a value says where it came from after sorting."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kept = builder.and_(builder.bitcast(arguments[0], _INTEGERS), _INTEGERS([~TAG_MASK] * LANES))
        return builder.bitcast(builder.or_(kept, _repeated(builder, arguments[1])), _VECTOR)

    return _lanes(_lanes, types.int32), generate


@intrinsic
def larger_first(_: Any, left: Any, right: Any) -> Any:
    """Each lane's maximum and minimum."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        both = [builder.select(builder.fcmp_ordered(order, *arguments), *arguments) for order in "><"]
        return context.make_tuple(builder, signature.return_type, both)

    return types.UniTuple(_lanes, 2)(_lanes, _lanes), generate


@intrinsic
def transpose(_: Any, source: Any, starts: Any, skip: Any, target: Any, row: Any) -> Any:
    """target[row + k, lane] = source[starts[lane] + skip + k], for all k and lanes below LANES."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        offsets = context.make_array(starts)(context, builder, arguments[1]).data
        vectors = []
        for lane in range(LANES):
            offset = builder.add(builder.load(cgutils.gep(builder, offsets, lane)), arguments[2])
            vectors.append(builder.load(_row(context, builder, source, arguments[0], offset, 1), align=4))
        half = LANES // 2
        zips = [_INTEGERS([start + k // 2 + k % 2 * LANES for k in range(LANES)]) for start in (0, half)]
        for _ in range(half.bit_length()):
            vectors = [
                builder.shuffle_vector(vectors[k], vectors[k + half], order) for k in range(half) for order in zips
            ]
        for k, vector in enumerate(vectors):
            place = builder.add(arguments[4], arguments[4].type(k))
            builder.store(vector, _row(context, builder, target, arguments[3], place), align=4)

    return types.void(source, starts, types.int64, target, types.intp), generate


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=("contract",))

        return _lanes(_lanes, _lanes), generate

    def choose(left, right):  # type: ignore[no-untyped-def]
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None

    overload(operation)(choose)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
