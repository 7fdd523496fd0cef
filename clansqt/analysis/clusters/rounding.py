"""Sums as Java CLANS makes them, since its rounding decides close cases on published maps."""

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel

_BLOCK = 1 << 18
"""Longer sums start afresh this often, so that their error stays small."""


def rounded_sum(values: NDArray[np.float32]) -> np.float32:
    """One by one, in 32 bits."""
    return np.float32(sum(_one_by_one(values[start : start + _BLOCK]) for start in range(0, len(values), _BLOCK)))


@kernel()
def _one_by_one(values: NDArray[np.float32]) -> np.float32:
    total = np.float32(0)
    for value in values:
        total += value
    return total
