"""What a measure offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from clansqt.core.settings import Settings
from clansqt.model.arrays import Floats, Rows
from clansqt.model.pairs import Kind, Pairs
from clansqt.model.recipe import Note


@dataclass(frozen=True)
class LazyMatrix:
    """A full matrix that is computed a few rows at a time, so that it can be kept, thinned or streamed."""

    size: int
    kind: Kind
    block: Callable[[int, int, int], Floats]
    """(start, stop, first column) to the values [start:stop, first column:]. Thread-safe."""
    pairs_at_once: int = 1 << 20
    """How many values to ask for in one block; fewer where they are slow, so that Cancel stays prompt."""


@dataclass(frozen=True)
class Comparison:
    rows: Rows
    """The items of the data set that were compared, ascending. The values are numbered by place in it."""
    values: Pairs | LazyMatrix
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Evidence:
    """Why two items have their value: a table with what counts most on top."""

    summary: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Measure:
    """Each function takes the data set, the rows of it that the user chose, and the settings."""

    name: str
    label: str
    description: str
    settings: type[Settings]
    compare: Callable[[Any, Rows, Any], Comparison]
    evidence: Callable[[Any, Rows, Any, int, int], Evidence] | None = None
    """For two rows of the data set."""
    resampled: Callable[[Any, Rows, Any, np.random.Generator], Comparison] | None = None
    """`compare`, with the meanings or features drawn with replacement, for the bootstrap."""
    pair_by_pair: bool = False
    """Whether a pair's value is the same whichever other items are compared."""
