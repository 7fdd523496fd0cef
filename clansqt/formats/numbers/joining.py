"""Compiled writing of edge lines around numbers that are already formatted."""

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.formats.numbers.machine_words import address_of, load_word, store_word, trailing_zeros
from clansqt.model.arrays import Rows

_SPACE, _NEWLINE = b" \n"
_ROOM = 32
"""For two indices, their separators and a word written past them."""


@kernel(forceinline=True)
def _index_text(index: int, separator: int) -> tuple[u64, int]:
    """The digits of an index below 10^7 and a separator as one word, and its length."""
    number = u64(np.uint32(index))
    upper = number // u64(10_000)
    fours = upper | (number - upper * u64(10_000)) << u64(32)
    upper = (fours * u64(10_486) >> u64(20)) & u64(0x0000007F0000007F)
    twos = upper | (fours - upper * u64(100)) << u64(16)
    upper = (twos * u64(103) >> u64(10)) & u64(0x000F000F000F000F)
    digits = (upper | (twos - upper * u64(10)) << u64(8)) >> u64(8)
    unused = trailing_zeros(digits | u64(1 << 48)) & 56
    return (digits | u64(0x30303030303030) | u64(separator) << u64(56)) >> u64(unused), 8 - (unused >> 3)


@kernel()
def join_edge_lines(first: Rows, second: Rows, separator: int, numbers: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Lines `i j`, separator, number. `numbers` has a comma after each, and eight more at its end."""
    count = min(len(first), len(second))
    lines = np.empty(16 * count + len(numbers) + _ROOM, dtype=np.uint8)
    source, start = address_of(numbers), address_of(lines)
    last_word, at = source + len(numbers) - 8, start
    previous, word, length = -1, u64(0), 0
    for row in range(count):
        if first[row] != previous:
            previous = first[row]
            word, length = _index_text(previous, _SPACE)
        store_word(at, word)
        other_word, other_length = _index_text(second[row], separator)
        store_word(at + length, other_word)
        at += length + other_length
        while source <= last_word:
            text = load_word(source)
            store_word(at, text)
            others = text ^ u64(0x2C2C2C2C2C2C2C2C)
            commas = (others - u64(0x0101010101010101)) & ~others & u64(0x8080808080808080)
            if commas:
                kept = trailing_zeros(commas) >> 3
                store_word(at + kept, u64(_NEWLINE))
                source, at = source + kept + 1, at + kept + 1
                break
            source, at = source + 8, at + 8
    return lines[: at - start]
