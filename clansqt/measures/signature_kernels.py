"""The inner loops of text signatures. Texts are arrays of code points."""

from typing import Any

import numpy as np

from clansqt.core.kernels import kernel


@kernel()
def mark_signs(text: Any, seen: Any) -> None:
    for sign in text:
        seen[sign] = True


@kernel()
def digrams_of(text: Any, starts: Any, symbols: Any, longest: int, alphabet: int) -> Any:
    """Each digram as first × alphabet + second.

    A code point stands for `symbols[starts[point]:starts[point + 1]]`. Symbol 0 is the space, whose
    runs are collapsed and trimmed.
    """
    digrams = np.empty(len(text) * longest + 1, np.intp)
    count = before = 0
    for sign in text:
        for place in range(starts[sign], starts[sign + np.uint32(1)]):
            symbol = np.intp(symbols[np.uintp(place)])
            digrams[np.uintp(count)] = before * alphabet + symbol
            count += (before | symbol) != 0
            before = symbol
    return digrams[1 : max(count - (before == 0), 1)]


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
