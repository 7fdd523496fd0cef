"""Compiled parsing of plain decimal numbers. What it does not recognise is left to Python.

Digits are taken eight at a time and rounded as in Lemire, "Number parsing at a gigabyte per second"
(2021). The helpers work on addresses and never read at or past `end`.
"""

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.formats.numbers.machine_words import (
    address_of,
    float_of_bits,
    high_product,
    leading_zeros,
    load_byte,
    load_word,
    trailing_zeros,
)
from clansqt.model.arrays import Floats, Rows

_LOWEST, _HIGHEST = -342, 308
_SPACE, _TAB, _NEWLINE, _COLON, _POINT, _PLUS, _MINUS, _ZERO, _E = b" \t\n:.+-0e"
_EXACT_DIGITS = 19


def _top_bits_of_five_to(power: int) -> int:
    five = 5 ** abs(power)
    if power < 0:
        scale = five.bit_length() + 127 if power >= -27 else 2 * five.bit_length() + 128
        five = (1 << scale) // five + 1
    return (five << 128) >> five.bit_length()


_FIVES = np.array([divmod(_top_bits_of_five_to(power), 1 << 64) for power in range(_LOWEST, _HIGHEST + 1)], dtype=u64)
_TENS = np.array([10**power for power in range(9)], dtype=u64)

_helper = kernel(forceinline=True)


@_helper
def _byte(at: int, end: int) -> int:
    return load_byte(at) if at < end else 0


@_helper
def _few_digits(at: int, end: int) -> tuple[int, u64]:
    """The count and value of up to eight digits."""
    if at + 8 <= end:
        word = load_word(at)
    else:
        word = u64(0)
        for offset in range(end - at):
            word |= u64(load_byte(at + offset)) << u64(8 * offset)
    word ^= u64(0x3030303030303030)
    count = trailing_zeros(((word + u64(0x7676767676767676)) | word) & u64(0x8080808080808080)) >> 3
    half_shift = u64(32 - 4 * count)
    word = word << half_shift << half_shift
    word = (word * u64(2561) >> u64(8)) & u64(0x00FF00FF00FF00FF)
    word = (word * u64(6553601) >> u64(16)) & u64(0x0000FFFF0000FFFF)
    return count, word * u64(42949672960001) >> u64(32)


@_helper
def _digits(at: int, end: int, value: u64) -> tuple[int, u64]:
    """Where a run of digits ends, and `value` with them appended, modulo 2^64."""
    while True:
        count, more = _few_digits(at, end)
        if count < 8:
            return at + count, value * _TENS[u64(count)] + more
        at, value = at + 8, value * u64(10**8) + more


@_helper
def _rounded(digits: u64, power: int) -> float:
    """The float nearest to digits × 10^power."""
    if digits == u64(0) or power < _LOWEST:
        return 0.0
    if power > _HIGHEST:
        return np.inf
    zeros = leading_zeros(digits)
    digits <<= u64(zeros)
    row = u64(power - _LOWEST)
    high, low = high_product(digits, _FIVES[row, 0]), digits * _FIVES[row, 0]
    if high & u64(0x1FF) == u64(0x1FF):
        carry = high_product(digits, _FIVES[row, 1])
        low += carry
        high += u64(carry > low)
    shift = (high >> u64(63)) + u64(9)
    mantissa = high >> shift
    exponent = (217706 * power >> 16) + 1077 + np.int64(shift) - zeros
    if exponent <= 0:
        mantissa >>= u64(min(1 - exponent, 63))
        exponent = np.int64(1)
    elif low <= u64(1) and -4 <= power <= 23 and mantissa & u64(3) == u64(1) and mantissa << shift == high:
        mantissa -= u64(1)  # A tie goes to the even neighbour.
    # The mantissa's leading one, and any carry from rounding, add to the exponent.
    bits = (u64(exponent - 1) << u64(52)) + ((mantissa + u64(1)) >> u64(1))
    return float_of_bits(min(bits, u64(0x7FF << 52)))


@kernel()
def _rounded_long(start: int, stop: int, power: int) -> float:
    """For more digits than a word holds: NaN if the first 19 that count do not decide."""
    digits, count = u64(0), 0
    for at in range(start, stop):
        character = load_byte(at)
        if character != _POINT and (count or character != _ZERO):
            count += 1
            if count <= _EXACT_DIGITS:
                digits = digits * u64(10) + u64(character - _ZERO)
    dropped = max(count - _EXACT_DIGITS, 0)
    value = _rounded(digits, power + dropped)
    return value if not dropped or value == _rounded(digits + u64(1), power + dropped) else np.nan


@_helper
def _number(at: int, end: int) -> tuple[int, float]:
    """Where a number ends, and its value; NaN if none starts here."""
    negative = _byte(at, end) == _MINUS
    if negative:
        at += 1
    start = at
    if _byte(at + 1, end) == _POINT and _ZERO <= load_byte(at) <= _ZERO + 9:
        at, digits = at + 1, u64(load_byte(at) - _ZERO)
    else:
        at, digits = _digits(at, end, u64(0))
    count, power = at - start, 0
    if _byte(at, end) == _POINT:
        fraction = at + 1
        at, digits = _digits(fraction, end, digits)
        power = fraction - at
        count -= power
    stop = at
    if _byte(at, end) | 32 == _E:
        sign = _byte(at + 1, end)
        at += 1 + ((sign == _MINUS) | (sign == _PLUS))
        length, exponent = _few_digits(at, end)
        if length == 0 or length == 8:
            return at, np.nan
        at += length
        power += -np.int64(exponent) if sign == _MINUS else np.int64(exponent)
    if count == 0:
        return at, np.nan
    value = _rounded(digits, power) if count <= _EXACT_DIGITS else _rounded_long(start, stop, power)
    return at, -value if negative else value


@_helper
def _after_blanks(at: int, end: int) -> int:
    while _byte(at, end) == _SPACE or _byte(at, end) == _TAB:
        at += 1
    return at


@kernel()
def parse_spans(text: NDArray[np.uint8], starts: NDArray[np.int64], stops: NDArray[np.int64]) -> Floats:
    """NaN where a span is not a plain number. `text` must be contiguous."""
    values = np.full(len(starts), np.nan)
    base = address_of(text)
    for span in range(min(len(starts), len(stops))):
        if 0 <= starts[span] < stops[span] <= len(text):
            end = base + stops[span]
            at, value = _number(_after_blanks(base + starts[span], end), end)
            if _after_blanks(at, end) == end:
                values[span] = value
    return values


@kernel()
def parse_edge_lines(text: NDArray[np.uint8], several: bool, first: Rows, second: Rows, values: Floats) -> int:
    """Fill the equally long columns from lines `i j v` or `i j:v`, with more values a line if `several`.

    Returns the number of rows, or -1 if a line is anything else or the columns are too short.
    """
    at = address_of(text)
    end = at + len(text)
    row = u64(0)
    while at < end:
        length, i = _few_digits(at, end)
        if length == 0:
            at = _after_blanks(at, end)
            length, i = _few_digits(at, end)
            if length == 0 and _byte(at, end) == _NEWLINE:
                at += 1
                continue
        at += length
        separator = _byte(at, end)
        if length == 0 or (separator != _SPACE and separator != _TAB):
            return -1
        at = _after_blanks(at + 1, end)
        length, j = _few_digits(at, end)
        at += length
        separator = _byte(at, end)
        if length == 0 or (separator != _COLON and separator != _SPACE and separator != _TAB):
            return -1
        at = _after_blanks(at + 1, end)
        while True:
            stop, value = _number(at, end)
            if value != value or row >= u64(len(values)):
                return -1
            first[row], second[row], values[row] = i, j, value
            row += u64(1)
            at = _after_blanks(stop, end)
            if _byte(at, end) == _NEWLINE:
                break
            if at == stop or not several:
                return -1
        at += 1
    return np.int64(row)
