"""The sum of the distances within groups, for many labellings at once."""

import numpy as np

from clansqt.core.kernels import kernel
from clansqt.model.arrays import Floats
from clansqt.model.pairs import Places


@kernel(fastmath=True)
def sums_within(condensed: Floats, row_starts: Places, labellings: Places, group_starts: Places) -> Floats:
    """Each row of `labellings` gives every item a group; group g has the same size in all of them."""
    count, size = labellings.shape
    members = np.empty((count, size), dtype=np.uint16)
    filled = np.empty((count, len(group_starts) - 1), dtype=np.int64)
    for each in range(count):
        filled[each] = group_starts[1:]
    sums, row = np.zeros(count), np.empty(size)
    # Going item by item keeps its row of distances in the cache for all the labellings.
    for i in range(size - 1, -1, -1):
        source, target = condensed[row_starts[i] : row_starts[i + 1]], row[i + 1 :]
        for k in range(len(source)):
            target[k] = source[k]
        for each in range(count):
            group = labellings[each, i]
            later = members[each, filled[each, group] : group_starts[group + 1]]
            total = 0.0
            for k in range(len(later)):
                total += row[later[k]]
            sums[each] += total
            filled[each, group] -= 1
            members[each, filled[each, group]] = i
    return sums
