"""Hiding stretches of few letters, such as QQQQ or GSGSGS, which unrelated proteins share."""

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.measures.search.scoring import LETTERS, Encoded

_WINDOW = 12
_LEAST_BITS = 1.8
_UNKNOWN = LETTERS.index("X")
_SHARES = np.arange(1, _WINDOW + 1) / _WINDOW
_ADDED_BITS = np.diff(-_SHARES * np.log2(_SHARES), prepend=0)
"""What a letter's first, second, … occurrence adds to a window's entropy."""


def masked(sequences: Encoded) -> Encoded:
    """With X throughout each window of low entropy, as in the first step of SEG (Wootton and Federhen 1993)."""
    codes = sequences.codes.copy()
    _mask(sequences.codes, sequences.bounds, np.zeros(len(LETTERS), np.int64), codes)
    return sequences._replace(codes=codes)


@kernel()
def _mask(
    codes: NDArray[np.uint8], bounds: NDArray[np.int64], counts: NDArray[np.int64], out: NDArray[np.uint8]
) -> None:
    for row in range(len(bounds) - 1):
        for start in range(bounds[row], bounds[row + 1] - _WINDOW + 1):
            bits = 0.0
            for place in range(start, start + _WINDOW):
                # A gap in the data is not a repeat, and must not hide its neighbours.
                bits += _ADDED_BITS[0 if codes[place] == _UNKNOWN else counts[codes[place]]]
                counts[codes[place]] += 1
            for place in range(start, start + _WINDOW):
                counts[codes[place]] = 0
                if bits < _LEAST_BITS:
                    out[place] = _UNKNOWN
