"""One line of text for each pair, a block at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from clansqt.core.progress import report
from clansqt.formats.numbers.floats import format_floats
from clansqt.model.arrays import Rows

_BLOCK = 1 << 15


def pair_lines(
    template: bytes, ids: NDArray[np.object_], first: Rows, second: Rows, *columns: NDArray[np.floating]
) -> Iterator[bytes]:
    """`template` has a %b for each of the pair's two `ids` and for its number in each column."""
    for start in range(0, len(first), _BLOCK):
        report("Writing pairs", start, len(first))
        block = slice(start, start + _BLOCK)
        fields = np.empty((len(first[block]), 2 + len(columns)), object)
        fields[:, 0], fields[:, 1] = ids[first[block]], ids[second[block]]
        for place, column in enumerate(columns, 2):
            fields[:, place] = np.array(format_floats(np.nan_to_num(column[block]))[1:-1].split(b","), object)
        yield template * len(fields) % tuple(fields.ravel().tolist())
