"""Dataclasses with arrays to and from a record's JSON value and data."""

import math
from dataclasses import fields, is_dataclass
from typing import Any

import msgspec
import numpy as np

_NUMBER_TYPES = ("bool", "int32", "int64", "float32", "float64")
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
        type_name = array.dtype.name if array.dtype.name in _NUMBER_TYPES else "int64"
        stored = np.ascontiguousarray(array, np.dtype(type_name).newbyteorder("<"))
        description = {"type": type_name, "shape": array.shape, "at": size}
        padding = bytes(-stored.nbytes % _ALIGNMENT)
        data.extend([stored.reshape(-1).view(np.uint8).data, memoryview(padding)])
        size += stored.nbytes + len(padding)
        return description

    return msgspec.to_builtins(value, enc_hook=described), data


def from_plain(value: Any, data: memoryview, hint: Any) -> Any:
    """Raises ValueError or TypeError if the value does not fit the hint."""

    def array(_: Any, description: Any) -> Any:
        if "texts" in description:
            return np.fromiter(msgspec.convert(description["texts"], list[str]), dtype=object)
        shape = msgspec.convert(description.get("shape"), list[int])
        if description.get("type") not in _NUMBER_TYPES or not shape or min(shape) < 0:
            raise ValueError("This is not an array.")
        if description.get("at", 1) % _ALIGNMENT:
            raise ValueError("The array is not aligned.")
        stored_type = np.dtype(description["type"]).newbyteorder("<")
        return np.frombuffer(data, stored_type, math.prod(shape), description["at"]).reshape(shape)

    return msgspec.convert(value, hint, strict=False, dec_hook=array)


def has_unknown_fields(value: Any, restored: Any) -> bool:
    """Whether `from_plain` passed over something, as it does with the fields of a later release."""
    if is_dataclass(restored):
        known = {each.name for each in fields(restored)}
        return any(key not in known or has_unknown_fields(value[key], getattr(restored, key)) for key in value)
    if isinstance(restored, tuple):
        return any(map(has_unknown_fields, value, restored))
    if isinstance(restored, dict):
        return any(map(has_unknown_fields, value.values(), restored.values()))
    return False
