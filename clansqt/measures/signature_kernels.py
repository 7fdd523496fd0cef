"""The inner loops of text signatures. Texts are arrays of code points."""

from typing import Any

import numpy as np

from clansqt.core.kernels import kernel


@kernel()
def signs_in(text: Any) -> Any:
    """Whether each code point up to the highest occurs."""
    highest = np.uint32(0)
    for place in range(len(text)):
        highest = max(highest, text[place])
    seen = np.zeros(highest + 1, np.bool_)
    for sign in text:
        seen[sign] = True
    return seen


@kernel()
def spell(text: Any, starts: Any, symbols: Any, spelt: Any) -> int:
    """Write the text to `spelt` and return its length there.

    A code point stands for `symbols[starts[point]:starts[point + 1]]`. Symbol 0 is the space, whose
    runs are collapsed and trimmed.
    """
    length, before = 0, np.uint32(0)
    for sign in text:
        place, end = starts[sign], starts[sign + np.uint32(1)]
        while place < end:
            spelt[np.uintp(length)] = symbol = symbols[place]
            length += (before | symbol) != 0
            before = symbol
            place += np.uint32(1)
    return max(length - (before == 0), 0)


@kernel()
def count_pairs(spelt: Any, counts: Any) -> None:
    for place in range(len(spelt) - 1):
        counts[spelt[place], spelt[place + 1]] += 1


@kernel()
def distances_of_shares(products: Any, totals: Any, squares: Any, start: int, first: int) -> Any:
    """Frobenius distances from the products of the texts [start:] and [first:], as counts."""
    distances = np.empty(products.shape)
    other_totals, other_squares = totals[first:], squares[first:]
    for row in range(len(products)):
        total, square = totals[start + row], squares[start + row]
        for column in range(products.shape[1]):
            twice = 2.0 * products[row, column] / (total * other_totals[column])
            distances[row, column] = np.sqrt(max(square + other_squares[column] - twice, 0.0))
    return distances


@kernel(fastmath={"reassoc", "contract"})
def summed_differences(own: Any, others: Any, squared: bool) -> Any:
    """Σ |a − b| or Σ (a − b)² between all rows of the two arrays."""
    sums = np.empty((len(own), len(others)))
    # Few enough of the own rows at a time to stay in the fastest cache.
    for start in range(0, len(own), 4):
        for other in range(len(others)):
            for row in range(start, min(start + 4, len(own))):
                total = 0.0
                for column in range(own.shape[1]):
                    difference = own[row, column] - others[other, column]
                    total += difference * difference if squared else abs(difference)
                sums[row, other] = total
    return sums
