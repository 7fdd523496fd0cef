"""Compiled writing of edge lines.

Each value gets the fewest digits that read back exactly, as in Giulietti, "The Schubfach way to render
doubles" (2020). Text is stored a word at a time, so up to three words past its end are overwritten.
"""

from typing import Any

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.formats.numbers.machine_words import (
    address_of,
    chosen,
    high_product,
    leading_zeros,
    rarely,
    store_word,
    trailing_zeros,
)
from clansqt.model.arrays import Floats, Rows

_SPACE, _NEWLINE, _POINT, _MINUS = b" \n.-"
_ZEROS = 0x3030303030303030
_LEADING_ZEROS = int.from_bytes(b"0.000000", "little")
_LONGEST_LINE = 48
_LOWEST = -292


def _top_bits_of_ten_to(power: int) -> int:
    """Rounded up."""
    top, bottom = 10 ** max(power, 0) << 1200, 10 ** max(-power, 0)
    return -(-top // (bottom << (top // bottom).bit_length() - 128))


_TENS = np.array([divmod(_top_bits_of_ten_to(power), 1 << 64) for power in range(_LOWEST, 325)], dtype=u64)
_EXPONENT_TEXTS = [b"e%d" % power if power else b"" for power in range(-324, 309)]
_EXPONENTS = np.array([int.from_bytes(text, "little") | len(text) << 56 for text in _EXPONENT_TEXTS], dtype=u64)

_helper = kernel(uses=("machine_words",), forceinline=True, no_cpython_wrapper=True)


@_helper
def _scaled(number: u64, power: int) -> u64:
    """The top word of number × 10^power, made odd if anything was cut off."""
    high, low = _TENS[u64(power - _LOWEST), 0], _TENS[u64(power - _LOWEST), 1]
    carried = high_product(number, low)
    middle = number * high + carried
    return (high_product(number, high) + u64(middle < carried)) | u64(middle > u64(1))


@_helper
def _shortest(bits: u64) -> tuple[u64, int]:
    """For a float above 0: 17 digits that end in as many zeros as can be, and the first one's power of ten."""
    fraction = bits & u64((1 << 52) - 1)
    exponent: Any = np.int64(bits >> u64(52))
    mantissa, twos = fraction | u64(exponent > 0) << u64(52), max(exponent, 1) - 1075
    lopsided = rarely(fraction == u64(0)) and exponent > 1
    power = (twos * 1262611 - 524031 * lopsided) >> 22
    shift = u64(twos + (-power * 1741647 >> 19) + 1)
    # The value and the ends of the span that rounds to it, in quarters of the last digit.
    quarters, odd = mantissa << u64(2), mantissa & u64(1)
    lowest = _scaled(quarters - u64(2 - lopsided) << shift, -power) + odd
    highest = _scaled(quarters + u64(2) << shift, -power) - odd
    exact = _scaled(quarters << shift, -power)
    shorter = highest // u64(40) * u64(10)
    nearest = (exact + u64(1) + (exact >> u64(2) & u64(1))) >> u64(2)
    nearest += u64(nearest << u64(2) < lowest)
    digits = chosen(shorter << u64(2) >= lowest, shorter, nearest)
    while rarely(digits < u64(10**15)):
        digits, power = digits * u64(10), power - 1
    is_short = digits < u64(10**16)
    return digits * u64(1 + 9 * is_short), power + 16 - is_short


@_helper
def _eight_digits(number: u64) -> u64:
    """One in each byte, the first in the lowest."""
    upper = number * u64(109_951_163) >> u64(40)
    fours = upper | (number - upper * u64(10_000)) << u64(32)
    upper = (fours * u64(10_486) >> u64(20)) & u64(0x0000007F0000007F)
    twos = upper | (fours - upper * u64(100)) << u64(16)
    upper = (twos * u64(103) >> u64(10)) & u64(0x000F000F000F000F)
    return upper | (twos - upper * u64(10)) << u64(8)


@_helper
def _index_text(digits: u64, separator: int) -> tuple[u64, int]:
    """The digits of an index below 10^7 and a separator as one word, and its length."""
    digits >>= u64(8)
    unused = trailing_zeros(digits | u64(1 << 48)) & 56
    return (digits | u64(_ZEROS >> 8) | u64(separator) << u64(56)) >> u64(unused), 8 - (unused >> 3)


@_helper
def _put_value(at: int, first: u64, middle: u64, last: u64, power: int) -> int:
    """From one, eight and eight digits. Returns where the text ends."""
    zeros = (leading_zeros(last) >> 3) + (last == u64(0)) * (leading_zeros(middle) >> 3)
    if -5 <= power < 0:
        store_word(at, u64(_LEADING_ZEROS))
        store_word(at + 1 - power, first | u64(_ZEROS))
        at, power = at + 2 - power, 0
    else:
        store_word(at, first | u64(_ZEROS >> 56 | _POINT << 8))
        at += 1 + (zeros < 16)
    store_word(at, middle | u64(_ZEROS))
    store_word(at + 8, last | u64(_ZEROS))
    ending = _EXPONENTS[u64(power + 324)]
    store_word(at + 16 - zeros, ending)
    return at + 16 - zeros + np.int64(ending >> u64(56))


@kernel(uses=("machine_words",))
def _print_lines(first: Rows, second: Rows, separator: int, bits: NDArray[np.uint64], text: NDArray[np.uint8]) -> int:
    # Short loops, because the processor can then work on several rows at once.
    count = len(bits)
    words, powers = np.zeros((4, count), u64), np.zeros(count, np.int64)
    for row in range(count):
        size = bits[row] & u64((1 << 63) - 1)
        if size:
            digits, powers[row] = _shortest(size)
            upper = digits // u64(10**8)
            words[0, row] = upper // u64(10**8)
            words[1, row], words[2, row] = upper % u64(10**8), digits - upper * u64(10**8)
    for row in range(count):
        words[3, row] = second[row]
    spread = words.reshape(-1)[count:]
    for place in range(len(spread)):
        spread[place] = _eight_digits(spread[place])
    at = address_of(text)
    previous, word, length = -1, u64(0), 0
    for row in range(count):
        if first[row] != previous:
            previous = first[row]
            word, length = _index_text(_eight_digits(u64(previous)), _SPACE)
        store_word(at, word)
        other_word, other_length = _index_text(words[3, row], separator)
        store_word(at + length, other_word)
        at += length + other_length
        if rarely(bits[row] >= u64(1 << 63)):
            store_word(at, u64(_MINUS))
            at += 1
        at = _put_value(at, words[0, row], words[1, row], words[2, row], powers[row])
        store_word(at, u64(_NEWLINE))
        at += 1
    return at - address_of(text)


def print_edge_lines(first: Rows, second: Rows, separator: bytes, values: Floats) -> memoryview:
    """Lines `i j`, separator, value."""
    if not (len(first) == len(second) == len(values) and np.isfinite(values).all()):
        raise ValueError("Each pair needs a finite value.")
    text = np.empty(_LONGEST_LINE * (len(values) + 1), np.uint8)
    # One layout of each array, so that the kernel is compiled once.
    first, second = (np.require(column, np.int32, ["C", "W"]) for column in (first, second))
    bits = np.require(values, np.float64, ["C", "W"]).view(u64)
    return text[: _print_lines(first, second, separator[0], bits, text)].data
