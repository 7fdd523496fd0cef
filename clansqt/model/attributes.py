"""Typed columns that describe the items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import Colour, Rows


@dataclass(frozen=True)
class Gradient:
    """How a numeric attribute colours points. Bounds of None follow the data."""

    low_colour: Colour = (253, 231, 37, 255)
    high_colour: Colour = (59, 82, 139, 255)
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False)
class Attribute:
    """One value an item: float64 with NaN for missing, or `str` objects with "" for missing."""

    name: str
    values: NDArray[Any]
    gradient: Gradient | None = None

    @classmethod
    def of_texts(cls, name: str, texts: Iterable[str]) -> "Attribute":
        return cls(name, np.fromiter(texts, dtype=object))

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype != object

    def take(self, rows: Rows) -> "Attribute":
        """The values of `rows`; -1 gives a missing value."""
        return replace(self, values=np.append(self.values, np.nan if self.is_numeric else "")[rows])

    def text(self, row: int) -> str:
        value = self.values[row]
        return _number_text(value) if self.is_numeric else value

    def texts(self) -> list[str]:
        values = self.values.tolist()
        return [_number_text(value) for value in values] if self.is_numeric else values


def _number_text(value: float) -> str:
    return "" if value != value else repr(float(value)).removesuffix(".0")


def find_attribute(attributes: Sequence[Attribute], name: str) -> Attribute | None:
    """By exact name; else ignoring case and outer spaces; else by either half of "83A: Word order"."""
    wanted = name.strip().casefold()
    found = (
        [each for each in attributes if each.name == name]
        or [each for each in attributes if each.name.strip().casefold() == wanted]
        or [each for each in attributes if wanted in each.name.casefold().split(": ", 1)]
    )
    return found[0] if found else None


def with_attributes(old: Sequence[Attribute], new: Sequence[Attribute]) -> tuple[Attribute, ...]:
    """New columns replace old ones of the same name."""
    return tuple({each.name: each for each in (*old, *new)}.values())
