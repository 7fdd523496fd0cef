"""Processor instructions that numba has no name for. Nothing here checks an address."""

from typing import Any

from llvmlite import ir
from numba import extending, types

intrinsic: Any = extending.intrinsic

_BIT, _BYTE, _WORD, _WIDE = ir.IntType(1), ir.IntType(8), ir.IntType(64), ir.IntType(128)


@intrinsic
def address_of(typing: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, arguments[0]).data, _WORD)

    return types.int64(array), generate


@intrinsic
def load_byte(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.load(builder.inttoptr(arguments[0], _BYTE.as_pointer())), _WORD)

    return types.int64(types.int64), generate


@intrinsic
def load_word(typing: Any, address: Any) -> Any:
    """Eight bytes at any alignment, the first in the lowest bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], _WORD.as_pointer()), align=1)

    return types.uint64(types.int64), generate


def _byte_marks(offset: int, comparison: str, bound: int) -> Any:
    """Gives a bit for each of 64 bytes: how the byte minus `offset` compares with `bound`."""

    @intrinsic
    def marks(typing: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vector = ir.VectorType(_BYTE, 64)
            text = builder.load(builder.inttoptr(arguments[0], vector.as_pointer()), align=1)
            shifted = builder.sub(text, vector([offset] * 64))
            return builder.bitcast(builder.icmp_unsigned(comparison, shifted, vector([bound] * 64)), _WORD)

        return types.uint64(types.int64), generate

    return marks


non_digits = _byte_marks(ord("0"), ">", 9)
line_feeds = _byte_marks(0, "==", ord("\n"))


@intrinsic
def rarely(typing: Any, condition: Any) -> Any:
    """The condition, with the hint that what it guards belongs off the main path."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        expect = builder.module.declare_intrinsic("llvm.expect", [_BIT], ir.FunctionType(_BIT, [_BIT, _BIT]))
        return builder.call(expect, [arguments[0], _BIT(0)])

    return types.boolean(types.boolean), generate


@intrinsic
def chosen(typing: Any, condition: Any, this: Any, otherwise: Any) -> Any:
    """One of two words, without the branch that would often be mispredicted."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.uint64(types.boolean, types.uint64, types.uint64), generate


@intrinsic
def store_word(typing: Any, address: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[1], builder.inttoptr(arguments[0], _WORD.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(types.int64, types.uint64), generate


@intrinsic
def high_product(typing: Any, left: Any, right: Any) -> Any:
    """The upper 64 bits of a product."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.mul(*(builder.zext(each, _WIDE) for each in arguments))
        return builder.trunc(builder.lshr(product, _WIDE(64)), _WORD)

    return types.uint64(types.uint64, types.uint64), generate


@intrinsic
def leading_zeros(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], _BIT(0))

    return types.int64(types.uint64), generate


@intrinsic
def trailing_zeros(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], _BIT(0))

    return types.int64(types.uint64), generate


@intrinsic
def float_of_bits(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], ir.DoubleType())

    return types.float64(types.uint64), generate
