"""The vector operations that only the aligner needs. A lane is a verse."""

from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from clansqt.core.kernels import kernel
from clansqt.core.vectors import INDEX, LANES_TYPE, WIDTH, packed, primitive, row_access, vector_address

TAG_MASK = 511
_INTEGERS = ir.VectorType(INDEX, WIDTH)

lanes_kernel = partial(kernel, uses=("lanes", "posteriors", "../../core/vectors"))


def _tagged(builder: Any, value: Any, tag: Any) -> Any:
    kept = builder.and_(builder.bitcast(value, _INTEGERS), _INTEGERS([~TAG_MASK] * WIDTH))
    return builder.bitcast(builder.or_(kept, packed(builder, [builder.trunc(tag, INDEX)] * WIDTH)), value.type)


def _transpose(builder: Any, source: Any, starts: Any, skip: Any, target: Any, row: Any) -> None:
    places = (builder.add(builder.load(cgutils.gep(builder, starts.data, lane)), skip) for lane in range(WIDTH))
    vectors = [builder.load(vector_address(builder, source, place, WIDTH), align=4) for place in places]
    half = WIDTH // 2
    zips = [_INTEGERS([start + k // 2 + k % 2 * WIDTH for k in range(WIDTH)]) for start in (0, half)]
    for _ in range(half.bit_length()):
        vectors = [builder.shuffle_vector(vectors[k], vectors[k + half], order) for k in range(half) for order in zips]
    for k, vector in enumerate(vectors):
        place = builder.mul(builder.add(row, row.type(k)), row.type(WIDTH))
        builder.store(vector, vector_address(builder, target, place, WIDTH), align=4)


load, store = row_access(LANES_TYPE)
tagged = primitive(lambda value, tag: LANES_TYPE, _tagged)
"""With `tag` in the lowest bits, so that a value says where it came from after sorting."""
transpose = primitive(lambda source, starts, skip, target, row: types.void, _transpose)
"""target[row + k, lane] = source[starts[lane] + skip + k], for all k and lanes below `WIDTH`."""
