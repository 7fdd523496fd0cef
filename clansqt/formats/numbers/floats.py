"""Many floats from and to text. Small jobs never wait for the compiler."""

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import Floats

WORTH_COMPILING = 200_000
"""Fewer numbers or lines are done before numba would have been imported."""


def float_or_nan(text: str | bytes) -> float:
    try:
        return np.nan if "_" in str(text) else float(text)
    except ValueError:
        return np.nan


def parse_floats(data: NDArray[np.uint8], starts: NDArray[np.integer], stops: NDArray[np.integer]) -> Floats:
    """The exact value of each `data[start:stop]`, blanks around it aside; NaN if it is not a number."""
    data = np.ascontiguousarray(data)
    data = np.frombuffer(data.data.toreadonly(), np.uint8)
    if len(starts) < WORTH_COMPILING:
        values = np.full(len(starts), np.nan)
    else:
        from clansqt.formats.numbers.parsing import parse_spans

        values = parse_spans(data, np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(stops, np.int64))
    unread = np.flatnonzero(np.isnan(values) & (stops > starts))
    text = data.data
    for begin in range(0, len(unread), WORTH_COMPILING):
        places = unread[begin : begin + WORTH_COMPILING]
        spans = zip(starts[places].tolist(), stops[places].tolist(), strict=True)
        values[places] = [float_or_nan(bytes(text[start:stop])) for start, stop in spans]
    return values


def format_floats(values: NDArray[np.floating]) -> bytes:
    """The shortest texts that read back exactly, as a JSON array. NaN and infinities are `null`."""
    import orjson

    return orjson.dumps(np.ascontiguousarray(values, np.float64), option=orjson.OPT_SERIALIZE_NUMPY)
