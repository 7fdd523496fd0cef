"""Compiled parsing of plain decimal numbers. What it does not recognise is left to Python.

Digits are taken eight at a time and rounded as in Lemire, "Number parsing at a gigabyte per second"
(2021). The helpers work on addresses and read up to `SLACK` bytes past the one they are given.
`marks` has a bit for each byte from there on that is no digit. Fields are found by shifting it, which is
quicker than waiting for each field's bytes.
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
    line_feeds,
    load_byte,
    load_word,
    non_digits,
    rarely,
    trailing_zeros,
)
from clansqt.model.arrays import Floats, Rows

SLACK = 72

_LOWEST, _HIGHEST = -342, 308
_SPACE, _TAB, _NEWLINE, _COLON, _POINT, _PLUS, _MINUS, _ZERO, _E = b" \t\n:.+-0e"
_EXACT_DIGITS = 19
_LONGEST = 40


def _top_bits_of_five_to(power: int) -> int:
    five = 5 ** abs(power)
    if power < 0:
        scale = five.bit_length() + 127 if power >= -27 else 2 * five.bit_length() + 128
        five = (1 << scale) // five + 1
    return (five << 128) >> five.bit_length()


_FIVES = np.array([divmod(_top_bits_of_five_to(power), 1 << 64) for power in range(_LOWEST, _HIGHEST + 1)], dtype=u64)
_TENS = np.array([10**power for power in range(9)], dtype=u64)

_helper = kernel(uses=("machine_words",), forceinline=True, no_cpython_wrapper=True)
_kernel = kernel(uses=("machine_words",))


@_helper
def _four(at: int, count: int) -> u64:
    """The value of up to four digits."""
    word = (load_word(at) << u64(32 - 8 * count)) & u64(0x0F0F0F0F)
    return ((word * u64(2561) >> u64(8)) & u64(0x00FF00FF)) * u64(6553601) >> u64(16) & u64(0xFFFF)


@_helper
def _eight(at: int, count: int) -> u64:
    """The value of up to eight digits."""
    if count <= 4:
        return _four(at, count)
    word = (load_word(at) << u64(64 - 8 * count)) & u64(0x0F0F0F0F0F0F0F0F)
    word = (word * u64(2561) >> u64(8)) & u64(0x00FF00FF00FF00FF)
    word = (word * u64(6553601) >> u64(16)) & u64(0x0000FFFF0000FFFF)
    return word * u64(42949672960001) >> u64(32)


@_helper
def _appended(value: u64, at: int, count: int) -> u64:
    """`value` with up to 24 more digits."""
    for _ in range(2):
        if count > 8:
            value, at, count = value * u64(10**8) + _eight(at, 8), at + 8, count - 8
    return value * _TENS[u64(count)] + _eight(at, count)


@_helper
def _rounded(digits: u64, power: int) -> float:
    """The float nearest to digits × 10^power."""
    row = u64(power - _LOWEST)
    if rarely(digits == u64(0)) or rarely(row > u64(_HIGHEST - _LOWEST)):
        return np.inf if digits and power > 0 else 0.0
    zeros = leading_zeros(digits)
    digits <<= u64(zeros)
    high, low = high_product(digits, _FIVES[row, 0]), digits * _FIVES[row, 0]
    if rarely(high & u64(0x1FF) == u64(0x1FF)):
        carry = high_product(digits, _FIVES[row, 1])
        low += carry
        high += u64(carry > low)
    shift = (high >> u64(63)) + u64(9)
    mantissa = high >> shift
    exponent = (217706 * power >> 16) + 1077 + np.int64(shift) - zeros
    if rarely(exponent <= 0):
        mantissa >>= u64(min(1 - exponent, 63))
        exponent = np.int64(1)
    elif rarely(low <= u64(1)) and -4 <= power <= 23 and mantissa & u64(3) == u64(1) and mantissa << shift == high:
        mantissa -= u64(1)  # A tie goes to the even neighbour.
    # The mantissa's leading one, and any carry from rounding, add to the exponent.
    bits = (u64(exponent - 1) << u64(52)) + ((mantissa + u64(1)) >> u64(1))
    return float_of_bits(min(bits, u64(0x7FF << 52)))


@_kernel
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
def _number(at: int, marks: u64) -> tuple[int, float]:
    """Where a number ends, and its value; NaN if none starts here."""
    negative = False
    if rarely(marks & u64(1) != 0):
        negative = load_byte(at) == _MINUS
        at, marks = at + negative, marks >> u64(negative)
    whole = trailing_zeros(marks)
    has_point = np.int64(load_byte(at + whole) == _POINT)
    length = trailing_zeros(marks & (marks - u64(has_point)))
    count = length - has_point
    if count == 0 or length > _LONGEST:
        return at, np.nan
    stop, power = at + length, whole - count
    if load_byte(stop) | 32 == _E:
        sign = load_byte(stop + 1)
        skipped = 1 + ((sign == _MINUS) | (sign == _PLUS))
        places = trailing_zeros(marks >> u64(length + skipped))
        if not 0 < places <= 4:
            return at, np.nan
        exponent = np.int64(_four(stop + skipped, places))
        stop, power = stop + skipped + places, power + (-exponent if sign == _MINUS else exponent)
    if rarely(count > _EXACT_DIGITS):
        value = _rounded_long(at, at + length, power)
    else:
        digits = u64(load_byte(at) - _ZERO) if whole == 1 else _appended(u64(0), at, whole)
        value = _rounded(_appended(digits, at + whole + 1, count - whole), power)
    return stop, -value if negative else value


@_helper
def _is_blank(at: int) -> bool:
    return load_byte(at) == _SPACE or load_byte(at) == _TAB


@_helper
def _after_blanks(at: int, end: int) -> int:
    while _is_blank(at) and at < end:
        at += 1
    return at


@_helper
def _field(at: int, marks: u64, end: int) -> tuple[int, u64]:
    """Past any blanks."""
    if rarely(marks & u64(1) != 0):
        at = _after_blanks(at, end)
        marks = non_digits(at)
    return at, marks


@_kernel
def parse_spans(text: NDArray[np.uint8], starts: NDArray[np.int64], stops: NDArray[np.int64]) -> Floats:
    """NaN where a span is not a plain number, or within `SLACK` of the end. `text` must be contiguous."""
    values = np.full(len(starts), np.nan)
    base = address_of(text)
    for span in range(min(len(starts), len(stops))):
        if 0 <= starts[span] < stops[span] <= len(text) - SLACK:
            end = base + stops[span]
            at = _after_blanks(base + starts[span], end)
            at, value = _number(at, non_digits(at))
            if at <= end and _after_blanks(at, end) == end:
                values[span] = value
    return values


@_kernel
def parse_edge_lines(
    text: NDArray[np.uint8], several: bool, first: Rows, second: Rows, values: Floats
) -> int | np.int64:
    """Fill the equally long columns from lines `i j v` or `i j:v`, with more values a line if `several`.

    The lines end in a line feed, and are followed by `SLACK` bytes of any kind.
    Returns the number of rows, or -1 if a line is anything else or the columns are too short.
    """
    at = address_of(text)
    end = at + len(text) - SLACK
    if end <= at or load_byte(end - 1) != _NEWLINE:
        return -1
    row = u64(0)
    next_line, next_marks, feeds = at, non_digits(at), line_feeds(at)
    while next_line < end:
        at, marks = _field(next_line, next_marks, end)
        while rarely(feeds == 0):
            next_line += 64
            feeds = line_feeds(next_line)
        # The next line's masks are made while this one is converted, which hides their latency.
        next_line += trailing_zeros(feeds) + 1
        next_marks, feeds = non_digits(next_line), line_feeds(next_line)
        count = trailing_zeros(marks)
        if count == 0 and load_byte(at) == _NEWLINE:
            continue
        if not (0 < count <= 8 and _is_blank(at + count)):
            return -1
        i = _eight(at, count)
        at, marks = _field(at + count + 1, marks >> u64(count + 1), end)
        count = trailing_zeros(marks)
        if not (0 < count <= 8 and (load_byte(at + count) == _COLON or _is_blank(at + count))):
            return -1
        j = _eight(at, count)
        at, marks = _field(at + count + 1, marks >> u64(count + 1), end)
        while True:
            at, value = _number(at, marks)
            if not abs(value) < np.inf or row >= u64(len(values)):
                return -1
            first[row], second[row], values[row] = i, j, value
            row += u64(1)
            if not rarely(load_byte(at) != _NEWLINE):
                break
            stop, at = at, _after_blanks(at, end)
            if load_byte(at) == _NEWLINE:
                break
            if at == stop or not several:
                return -1
            marks = non_digits(at)
    return np.int64(row)
