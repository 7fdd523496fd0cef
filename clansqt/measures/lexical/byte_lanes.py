"""Sixty-four bytes as one numba value. LLVM splits it into the processor's vectors: AVX-512, AVX2 or NEON."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

intrinsic: Any = extending.intrinsic
"""Untyped, since callers do not pass the first parameter."""

LANES = 64
_BYTE = ir.IntType(8)
_BYTES = ir.VectorType(_BYTE, LANES)


class ByteLanes(types.Type):
    def __init__(self) -> None:
        super().__init__("ByteLanes")


_lanes = ByteLanes()
register_model(ByteLanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BYTES))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _BYTES.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return _lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def repeated(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        byte = context.cast(builder, arguments[0], signature.args[0], types.uint8)
        first = builder.insert_element(_BYTES(None), byte, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(value), emit


@intrinsic
def total_of(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.VectorType(ir.IntType(32), LANES)
        kind = ir.FunctionType(wide.element, [wide])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{LANES}i32")
        return builder.call(add, [builder.zext(arguments[0], wide)])

    return types.uint32(_lanes), emit


@intrinsic
def bits_of(_: Any, lanes: Any) -> Any:
    """One bit a lane, set where it is not zero."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.icmp_unsigned("!=", arguments[0], _BYTES(None)), ir.IntType(LANES))

    return types.uint64(_lanes), emit


def _lanewise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    def define(_: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, signature, pair: operation(builder, *pair)

    return intrinsic(define)


plus = _lanewise(lambda builder, a, b: builder.add(a, b))
minus = _lanewise(lambda builder, a, b: builder.sub(a, b))
both = _lanewise(lambda builder, a, b: builder.and_(a, b))
signed_least = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
larger = _lanewise(lambda builder, a, b: builder.select(builder.icmp_unsigned(">", a, b), a, b))
# Comparisons give -1, all bits set, where they hold.
equal = _lanewise(lambda builder, a, b: builder.sext(builder.icmp_unsigned("==", a, b), _BYTES))
# Signed, since AVX2 has no unsigned comparison.
exceeds = _lanewise(lambda builder, a, b: builder.sext(builder.icmp_signed(">", a, b), _BYTES))
