"""Anyone can write a record, so whatever would be indexed or drawn with is checked. A misfit is a ValueError."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clansqt.model.arrays import Colour, Rows
from clansqt.model.attributes import Attribute
from clansqt.model.camera import Camera
from clansqt.model.scope import Subset


def check(condition: Any) -> None:
    if not condition:
        raise ValueError("The record does not fit the map.")


def check_rows(rows: Any, size: int) -> None:
    check(rows.ndim == 1 and rows.dtype.kind == "i")
    check(not len(rows) or (rows.min() >= 0 and rows.max() < size))


def is_rotation(rows: ArrayLike) -> bool:
    """Loosely, since other programs write few digits."""
    matrix = np.clip(rows, -2, 2)
    return np.allclose(matrix @ matrix.T, np.eye(3), atol=0.02)


def check_content(content: Any, size: int) -> None:
    """Rows and colours are found by their fields' types, at any depth."""
    match content:
        case tuple() | dict():
            for each in content.values() if isinstance(content, dict) else content:
                check_content(each, size)
        case Attribute(values=values):
            check(values.shape == (size,))
        case Subset(outer_positions=positions) if positions is not None:
            check(positions.shape == (size, 3) and positions.dtype.kind == "f" and np.isfinite(positions).all())
        case Camera():
            check(is_rotation(content.rotation) and np.isfinite(content.centre or 0).all())
            check(content.span is None or 0 < content.span < np.inf)
    kind: type = type(content)
    for name, role in _roles(kind):
        value = getattr(content, name)
        if value is None or isinstance(value, int | float | str):
            continue
        if role == "rows":
            check_rows(value, size)
        elif role == "colour":
            check(min(value) >= 0 and max(value) <= 255)
        else:
            check_content(value, size)


@cache
def _roles(kind: type) -> list[tuple[str, str]]:
    roles = {Rows: "rows", Colour: "colour", Colour | None: "colour"}
    return [(each.name, roles.get(each.type, "")) for each in fields(kind)] if is_dataclass(kind) else []
