"""Compiled steps of `named_pairs`: cutting lines into cells, and numbering names.

Text is read a word at a time, so seven more bytes must follow its last line.
"""

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.formats.numbers.machine_words import address_of, high_product, load_word, trailing_zeros

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]
Words = NDArray[np.uint64]

BLANKS = -1
"""The separator that stands for runs of spaces and tabs."""

_TAB, _NEWLINE, _SPACE, _QUOTE, _COMMA, _DASH, _POINT, _QUESTION, _HASH = b'\t\n ",-.?#'
_EACH_BYTE = 0x0101010101010101

_helper = kernel(uses=("machine_words",), forceinline=True, no_cpython_wrapper=True)
_kernel = kernel(uses=("machine_words",))


@_helper
def _next(data: Bytes, at: int, byte: int) -> int:
    """The place of the next `byte` or newline."""
    ones, base = u64(_EACH_BYTE), address_of(data)
    while True:
        word = load_word(base + at)
        one, other = word ^ ones * u64(byte), word ^ ones * u64(_NEWLINE)
        zeros = ((one - ones) & ~one | (other - ones) & ~other) & ones << u64(7)
        if zeros:
            return at + (trailing_zeros(zeros) >> 3)
        at += 8


@_helper
def _is_padding(byte: int, separator: int) -> bool:
    return (byte == _SPACE or byte == _TAB) and byte != separator  # noqa: SIM109


@_helper
def _is_comment(data: Bytes, start: int, prefixes: Bytes) -> bool:
    """`prefixes` holds one prefix a line."""
    at, matching = start, True
    for byte in prefixes:
        if byte == _NEWLINE:
            if matching:
                return True
            at, matching = start, True
        elif matching:
            matching = data[at] == byte
            at += 1
    return False


@kernel(no_cpython_wrapper=True)
def _unquote(data: Bytes, start: int, separator: int) -> tuple[int, int]:
    """Unescape a quoted cell in place. Gives the end of its text and of the cell; -1 if it is not one."""
    close = start + 1
    while data[close] != _NEWLINE and (data[close] != _QUOTE or data[close + 1] == _QUOTE):
        close += 2 if data[close] == _QUOTE else 1
    if data[close] == _NEWLINE:
        return -1, -1
    end = close + 1
    while _is_padding(data[end], separator):
        end += 1
    if data[end] != separator and data[end] != _NEWLINE and not (separator == BLANKS and end > close + 1):
        return -1, -1
    source, stop = start + 1, start
    while source < close:
        data[stop] = data[source]
        source += 2 if data[source] == _QUOTE else 1
        stop += 1
    return stop, end


@_helper
def _is_gap(data: Bytes, start: int, stop: int) -> bool:
    """-, ?, NA, N/A or NaN."""
    if stop - start == 1:
        return data[start] == _DASH or data[start] == _QUESTION
    if not 2 <= stop - start <= 3 or data[start] | 32 != ord("n"):
        return False
    second, last = data[start + 1] | 32, data[stop - 1] | 32
    if stop - start == 2:
        return last == ord("a")
    return (second == ord("a") and last == ord("n")) or (second == ord("/") and last == ord("a"))


@_kernel
def split_rows(
    data: Bytes,
    size: int,
    separator: int,
    columns: Integers,
    fewest: int,
    most: int,
    prefixes: Bytes,
    decimal_comma: bool,
    starts: Integers,
    stops: Integers,
    lines: Integers,
) -> tuple[int, bool]:
    """Find the three `columns` of each row in `data[:size]`, which ends with a newline.

    Fills `starts` and `stops` (3, rows) and the rows' `lines`; a missing value is an empty span.
    Gives the number of rows, and whether the next one lacks a name or has too few or too many cells.
    A `most` of 0 is no limit.
    """
    at = line = row = 0
    first, second, third = columns[0], columns[1], columns[2]
    last = len(data) if most else max(first, second, third, fewest - 1)
    opens_comment = np.zeros(256, np.bool_)
    for place in range(len(prefixes)):
        opens_comment[prefixes[place]] |= place == 0 or prefixes[place - 1] == _NEWLINE
    while at < size:
        while _is_padding(data[at], separator):
            at += 1
        cells = filled = 0
        is_remark = data[at] == _HASH
        starts[0, row] = starts[1, row] = starts[2, row] = stops[0, row] = stops[1, row] = stops[2, row] = 0
        more = not (opens_comment[data[at]] and _is_comment(data, at, prefixes))
        while more and cells <= last:
            start, stop = at, -1
            if data[at] == _QUOTE:
                stop, end = _unquote(data, at, separator)
                at = max(at, end)
            if stop < 0:
                if separator == BLANKS:
                    while data[at] > _SPACE or not (data[at] == _NEWLINE or _is_padding(data[at], BLANKS)):
                        at += 1
                else:
                    at = _next(data, at, separator)
                stop = at
            if stop > start:
                filled = cells + 1
            if cells == first or cells == second or cells == third:  # noqa: SIM109
                while stop > start and _is_padding(data[stop - 1], BLANKS):
                    stop -= 1
                while stop > start and _is_padding(data[start], BLANKS):
                    start += 1
                role = 0 if cells == first else 1 if cells == second else 2
                starts[role, row], stops[role, row] = start, stop
            cells += 1
            more = data[at] == separator
            at += more
            while _is_padding(data[at], separator):
                at += 1
            more |= separator == BLANKS and data[at] != _NEWLINE
        if filled > is_remark:
            lines[row] = line
            unnamed = starts[0, row] == stops[0, row] or starts[1, row] == stops[1, row]
            if unnamed or cells < fewest or 0 < most < filled:
                return row, True
            if _is_gap(data, starts[2, row], stops[2, row]):
                stops[2, row] = starts[2, row]
            if decimal_comma:
                for place in range(starts[2, row], stops[2, row]):
                    if data[place] == _COMMA or data[place] == _POINT:
                        data[place] ^= _COMMA ^ _POINT
            row += 1
        at = _next(data, at, _NEWLINE) + 1
        line += 1
    return row, False


@_helper
def _mixed(word: u64, factor: u64) -> u64:
    return word * factor ^ high_product(word, factor)


@_kernel
def name_digests(data: Bytes, starts: Integers, stops: Integers) -> Words:
    """128 bits for the first and the second name of each row in turn.

    Among the most names that a map can have, two share a digest with a chance of 1e-25.
    """
    digests = np.empty((2 * starts.shape[1], 2), np.uint64)
    base = address_of(data)
    for place in range(len(digests)):
        start, stop = starts[place & 1, place >> 1], stops[place & 1, place >> 1]
        low = high = _mixed(u64(stop - start), u64(0xD6E8FEB86659FD93))
        for at in range(start, stop, 8):
            word = load_word(base + at) << u64(8 * max(at + 8 - stop, 0))
            low = _mixed(low ^ word, u64(0x9E3779B97F4A7C15))
            high = _mixed(high + word, u64(0xA0761D6478BD642F))
        digests[place, 0], digests[place, 1] = low, high
    return digests


@kernel()
def number_digests(digests: Words, slots: Words, count: int, numbers: NDArray[np.int32]) -> int:
    """Write each digest's number to `numbers`. New ones are numbered from `count` on; gives the new count.

    `slots` is a hash table with room for all: rows of a digest and its number plus one.
    """
    mask = u64(len(slots) - 1)
    for place in range(len(digests)):
        low, high = digests[place, 0], digests[place, 1]
        slot = high & mask
        while slots[slot, 2] and (slots[slot, 0] != low or slots[slot, 1] != high):
            slot = (slot + u64(1)) & mask
        if not slots[slot, 2]:
            count += 1
            slots[slot, 0], slots[slot, 1], slots[slot, 2] = low, high, count
        numbers[place] = slots[slot, 2] - u64(1)
    return count


@kernel()
def caseless_digests(data: Bytes, starts: Integers, stops: Integers) -> NDArray[np.uint64]:
    """FNV-1a of each span, with ASCII letters in either case alike."""
    digests = np.empty(len(starts), np.uint64)
    for row in range(len(starts)):
        digest = np.uint64(0xCBF29CE484222325)
        for byte in data[starts[row] : stops[row]]:
            digest = (digest ^ np.uint64(byte | 32)) * np.uint64(0x100000001B3)
        digests[row] = digest
    return digests
