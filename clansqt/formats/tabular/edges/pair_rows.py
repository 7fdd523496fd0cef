"""From the rows of an edge list to pair values."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.wording import counted
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.kinds import check_values
from clansqt.model.arrays import Floats, Rows
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairList
from clansqt.model.recipe import Note


def rows_reading(
    names: tuple[str, ...],
    first: Rows,
    second: Rows,
    values: Floats,
    path: Path | None,
    decide: Callable[[PairList], tuple[Kind, list[Note]]],
) -> Reading:
    """`decide` sees the rows that have a value, and says what the values are."""
    gaps = len(values) - int(np.count_nonzero(known := np.isfinite(values)))
    if gaps:
        first, second, values = first[known], second[known], values[known]
    selves = int(np.count_nonzero(first == second))
    if selves == len(values):
        raise UserError("There is no value for any pair of items.", path)
    kind, notes = decide(PairList(len(names), Kind.ATTRACTION, first, second, values))
    check_values(kind, values, path)
    if gaps:
        notes.append(Note(f"No edge comes of {counted(gaps, 'row')} without a value."))
    # Repeated rows are not independent hits, whose E-values would multiply.
    pairs = PairList(len(names), kind, first, second, values, best_only=kind in (Kind.EVALUE, Kind.SCORE))
    if repeats := len(values) - selves - pairs.count:
        problem = f"Pairs come again, in either direction, in {counted(repeats, 'row')}."
        notes.append(Note(f"{problem} Each pair's values were {'merged' if pairs.best_only else 'averaged'}."))
    return Reading(Document(names, pairs), tuple(notes))
