"""Dataclasses with arrays to and from a record's JSON value and data."""

import math
from typing import Any

import msgspec
import numpy as np

_NUMBER_TYPES = {
    name: np.dtype(name).newbyteorder("<")
    for name in ("bool", "int8", "uint8", "int16", "int32", "int64", "float32", "float64")
}
_NAMES = {number_type: name for name, number_type in _NUMBER_TYPES.items()}
_ALIGNMENT = 8


def to_plain(value: Any) -> tuple[Any, list[memoryview]]:
    data: list[memoryview] = []
    size = 0

    def described(array: Any) -> Any:
        nonlocal size
        if isinstance(array, np.generic):
            return array.item()
        if not isinstance(array, np.ndarray):
            raise TypeError(f"A session cannot hold a {type(array).__name__}.")
        if array.dtype.kind in "OU":
            return {"texts": array.tolist()}
        name = _NAMES.get(array.dtype, "float64" if array.dtype.kind == "f" else "int64")
        stored = np.ascontiguousarray(array, _NUMBER_TYPES[name]).reshape(-1).view(np.uint8)
        description = {"type": name, "shape": array.shape, "at": size}
        padding = bytes(-len(stored) % _ALIGNMENT)
        data.extend([stored.data, memoryview(padding)])
        size += len(stored) + len(padding)
        return description

    return msgspec.to_builtins(value, enc_hook=described), data


def from_plain(value: Any, data: memoryview, hint: Any) -> Any:
    """Raises ValueError, TypeError or LookupError if the value does not fit the hint."""
    unused = len(data)

    def array(_: Any, description: Any) -> Any:
        nonlocal unused
        if "texts" in description:
            return np.fromiter(msgspec.convert(description["texts"], list[str]), dtype=object)
        shape, start = msgspec.convert(description["shape"], list[int]), description["at"]
        if not 0 < len(shape) <= 3 or min(shape) < 0 or start % _ALIGNMENT:
            raise ValueError("This is not an array.")
        numbers = np.frombuffer(data, _NUMBER_TYPES[description["type"]], math.prod(shape), start)
        unused -= numbers.nbytes
        if unused < 0:
            raise ValueError("The arrays overlap.")
        return numbers.reshape(shape)

    return msgspec.convert(value, hint, strict=False, dec_hook=array)


def has_unknown_fields(value: Any, restored: Any) -> bool:
    """Whether `from_plain` passed over something, as it does with the fields of a later release."""
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], dict | list) and any(map(has_unknown_fields, value, restored))
    if not isinstance(value, dict) or isinstance(restored, np.ndarray):
        return False
    known = restored if isinstance(restored, dict) else vars(restored)
    nested = (key for key, each in value.items() if type(each) in (dict, list))
    return not value.keys() <= known.keys() or any(has_unknown_fields(value[key], known[key]) for key in nested)
