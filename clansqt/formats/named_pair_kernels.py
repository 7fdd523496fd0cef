"""Compiled steps of `named_pairs`: cutting lines into cells, and numbering names."""

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

BLANKS = -1
"""The separator that stands for runs of spaces and tabs."""

_TAB, _NEWLINE, _SPACE, _QUOTE, _COMMA, _DASH, _POINT, _QUESTION, _HASH = b'\t\n ",-.?#'


@kernel(inline="always")
def _is_padding(byte: int, separator: int) -> bool:
    return (byte == _SPACE or byte == _TAB) and byte != separator  # noqa: SIM109


@kernel()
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


@kernel()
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


@kernel(inline="always")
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


@kernel()
def split_rows(
    data: Bytes,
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
    """Find the three `columns` of each row in `data`, which ends with a newline.

    Fills `starts` and `stops` (3, rows) and the rows' `lines`; a missing value is an empty span.
    Gives the number of rows, and whether the next one lacks a name or has too few or too many cells.
    A `most` of 0 is no limit.
    """
    at = line = row = 0
    first, second, third = columns[0], columns[1], columns[2]
    last = len(data) if most else max(first, second, third, fewest - 1)
    while at < len(data):
        while _is_padding(data[at], separator):
            at += 1
        cells = filled = 0
        is_remark = data[at] == _HASH
        starts[0, row] = starts[1, row] = starts[2, row] = stops[0, row] = stops[1, row] = stops[2, row] = 0
        more = not _is_comment(data, at, prefixes)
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
                    while data[at] != separator and data[at] != _NEWLINE:
                        at += 1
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
        while data[at] != _NEWLINE:
            at += 1
        at += 1
        line += 1
    return row, False


@kernel()
def number_names(
    data: Bytes,
    starts: Integers,
    stops: Integers,
    done: int,
    numbers: NDArray[np.int32],
    slots: Integers,
    pool: Bytes,
    offsets: Integers,
    count: int,
) -> tuple[int, int]:
    """Write the number of each row's two names to `numbers` (2, rows), from the name `done` on.

    `slots` is a hash table of hash << 32 | number. The `count` names so far lie in `pool` at
    `offsets`, a line each. Gives the new `done` and `count`; it stops early when it needs more room.
    """
    mask = len(slots) - 1
    for place in range(done, numbers.size):
        role, row = place & 1, place >> 1
        name = data[starts[role, row] : stops[role, row]]
        mixed = np.uint64(len(name))
        for byte in name:
            mixed = mixed * np.uint64(257) + np.uint64(byte)
        digest = np.int64((mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33))
        slot = digest & mask
        while slots[slot] >= 0:
            if slots[slot] >> 32 == digest:
                number = slots[slot] & 0xFFFFFFFF
                known = pool[offsets[number] : offsets[number + 1] - 1]
                same = 0
                while same < min(len(name), len(known)) and known[same] == name[same]:
                    same += 1
                if same == len(name) == len(known):
                    break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            begin = offsets[count]
            if count + 1 == len(offsets) or begin + len(name) >= len(pool):
                return place, count
            for index in range(len(name)):
                pool[begin + index] = name[index]
            pool[begin + len(name)] = _NEWLINE
            offsets[count + 1] = begin + len(name) + 1
            slots[slot] = digest << 32 | count
            count += 1
        numbers[role, row] = slots[slot] & 0xFFFFFFFF
    return numbers.size, count


@kernel()
def rehash(old: Integers, new: Integers) -> None:
    mask = len(new) - 1
    for entry in old:
        if entry >= 0:
            slot = (entry >> 32) & mask
            while new[slot] >= 0:
                slot = (slot + 1) & mask
            new[slot] = entry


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
