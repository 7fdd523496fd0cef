"""Distances from any kind of pair values, for the views that need them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.core.progress import in_blocks
from clansqt.core.wording import counted
from clansqt.model.arrays import Floats, Rows, mask_of, rows_of
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairList, PairMatrix, Pairs, Places, row_starts
from clansqt.model.recipe import Note

MAX_ITEMS = 20_000
LEAST_SHARE = 0.1
"""Of all pairs. With fewer, a view would show the stand-ins rather than the data."""


@dataclass(frozen=True, eq=False)
class Distances:
    places: Rows
    """The items that have any value, by their place among the pairs' items."""
    condensed: Floats
    """Their upper triangle by rows, complete."""
    method: str
    """How the values became distances, in words."""

    @property
    def size(self) -> int:
        return len(self.places)


def distances_of(document: Document, purpose: str = "This view", limit: int = MAX_ITEMS) -> Distances:
    """From all stored values in scope, whatever the cutoff."""
    if len(document.rows) > limit:
        raise UserError(
            f"{purpose} takes up to {limit:,} items, and there are {len(document.rows):,}. "
            f"Take a subset{_largest_group(document, limit)}: select it and choose Edit › Work on the selection "
            "alone, or give --where COLUMN=VALUE on the command line."
        )
    return complete_distances(document.shown_pairs)


def _largest_group(document: Document, limit: int) -> str:
    in_scope = mask_of(document.rows, document.size)
    sizes = ((int(in_scope[group.rows].sum()), group.name) for group in document.groups.groups)
    size, name = max((each for each in sizes if 3 <= each[0] <= limit), default=(0, ""))
    return f", such as the {size:,} items of “{name}”" if size else ""


def distance_notes(document: Document) -> list[Note]:
    distances = complete_distances(document.shown_pairs)
    unplaced = np.delete(document.rows, distances.places)
    return [
        method_note(document, distances.method),
        *left_out(document, unplaced, "no value with any other item"),
    ]


def method_note(document: Document, method: str) -> Note:
    measure = document.recipe and document.recipe.measure
    return Note(f"Measure: {measure}. {method}" if measure else method)


def left_out(document: Document, rows: Rows, reason: str) -> list[Note]:
    """A note that counts and names the items, if there are any."""
    names = tuple(document.names[row] for row in rows)
    return [Note(f"{counted(len(rows), 'item is', 'items are')} left out: {reason}.", names)] if names else []


@remember_last
def complete_distances(pairs: Pairs) -> Distances:
    check_three(pairs.size)
    convert, method = conversion(pairs)
    stored = _with_values(pairs, convert(slice(None)))
    places = np.arange(pairs.size, dtype=np.int32)
    if pairs.count < pairs.size * (pairs.size - 1) // 2:
        places = _with_any_value(stored)
        check_three(len(places), " with a value")
        stored = stored if len(places) == pairs.size else stored.restricted(places)
    size = len(places)
    missing = size * (size - 1) // 2 - pairs.count
    # A tree has 2n − 3 branches, so fewer values cannot determine one.
    if pairs.count < max(2 * size - 3, LEAST_SHARE * (missing + pairs.count)):
        raise UserError(
            f"Only {pairs.count:,} of the {missing + pairs.count:,} pairs have a value, too few for "
            "distances to mean anything. Work on a subset that is better connected, such as one cluster."
        )
    condensed = stored.condensed()
    if missing:
        condensed, stand_in = _filled(condensed, size, pairs)
        method += f" For {counted(missing, 'pair')} without a value ({missing / len(condensed):.1%}), {stand_in}."
    if all(np.ptp(part) <= 1e-12 * condensed[0] for part in (condensed[:size], condensed)):
        raise UserError("All distances are equal, so there is no structure to show.")
    return Distances(places, condensed, method)


def conversion(pairs: Pairs) -> tuple[Callable[[slice | Places], Floats], str]:
    """A function from places in `pairs.merged` to distances, and what it does in words."""
    values = pairs.merged
    if pairs.kind is Kind.EVALUE:
        best = max(pairs.closeness_range[1], 0) or 1
        words = f"Distance = 1 − log E / log E₀, where E₀ = 1e{-best / np.log(10):.0f} is the best E-value."
        return lambda at: 1 - np.clip(pairs.closeness[at] / best, 0, 1), words
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not pairs.count:
        raise UserError("No pair has a value, so there are no distances.")
    if not np.isfinite([low, high]).all():
        raise UserError("Some values are infinite, so they cannot be used as distances.")
    if pairs.kind is Kind.DISTANCE:
        if low < -1e-9 * high:
            raise UserError(
                f"Distances cannot be negative, but one is {low:g}. If these are similarities, "
                "open the file as such (--values similarity)."
            )
        return lambda at: values[at] if low >= 0 else np.abs(values[at]), "Distances are used as they are."
    if pairs.kind is Kind.SIMILARITY:
        top = max(high, 1)
        words = "" if top == 1 else ", from the largest"
        return lambda at: top - values[at], f"Distance = {top:.4g} − similarity{words}."
    top = max(high, -low) or 1
    return lambda at: 1 - values[at] / top, f"Distance = 1 − {pairs.kind} / {top:.4g}, the strongest."


def distances_from(pairs: Pairs, place: int) -> Floats:
    """From one item to each, with NaN where the pair has no value."""
    if isinstance(pairs, PairMatrix):
        others = np.delete(np.arange(pairs.size), place)
        low, high = np.minimum(others, place), np.maximum(others, place)
        at = row_starts(pairs.size)[low] + high - low - 1
    else:
        first, second = pairs.ends(np.arange(len(pairs.merged)))
        at = np.flatnonzero((first == place) | (second == place))
        others = first[at] + second[at] - place
    distances = np.full(pairs.size, np.nan)
    distances[place], distances[others] = 0, conversion(pairs)[0](at)
    return distances


def as_square(condensed: Floats, size: int) -> Floats:
    square, starts = np.zeros((size, size), dtype=condensed.dtype), row_starts(size)
    for row in range(size):
        square[row, row + 1 :] = square[row + 1 :, row] = condensed[starts[row] : starts[row + 1]]
    return square


def check_three(count: int, which: str = "") -> None:
    if count < 3:
        raise UserError(f"At least three items{which} are needed, but there {'is' if count == 1 else 'are'} {count}.")


def _with_values(pairs: Pairs, values: Floats) -> Pairs:
    if isinstance(pairs, PairMatrix):
        return PairMatrix(pairs.size, Kind.DISTANCE, values)
    return PairList(pairs.size, Kind.DISTANCE, *pairs.ends(np.arange(len(values))), values)


def _with_any_value(pairs: Pairs) -> Rows:
    found = np.zeros(pairs.size, dtype=bool)
    for ends in pairs.ends(np.flatnonzero(~np.isnan(pairs.merged))):
        found[ends] = True
    return rows_of(found)


def _filled(condensed: Floats, size: int, pairs: Pairs) -> tuple[Floats, str]:
    """A list leaves out the pairs that are far apart; a gap in a full matrix says nothing of the kind."""
    if pairs.kind not in (Kind.DISTANCE, Kind.SIMILARITY):
        return np.nan_to_num(condensed, nan=1), "the distance is 1"
    largest = np.nanmax(condensed)
    if not isinstance(pairs, PairMatrix):
        return np.nan_to_num(condensed, nan=largest), f"the largest distance, {largest:.4g}, stands in"
    square = as_square(np.nan_to_num(condensed, nan=largest).astype(np.float32), size)
    np.fill_diagonal(square, largest)
    filled, starts = condensed.copy(), row_starts(size)

    def estimate(start: int, stop: int) -> None:
        for row in range(start, stop):
            values = filled[starts[row] : starts[row + 1]]
            gaps = np.flatnonzero(np.isnan(values))
            longer = square[row + 1 + gaps]
            values[gaps] = np.maximum(longer, square[row], out=longer).min(axis=1)

    for _ in in_blocks("Estimating missing distances", size, 16, estimate):
        pass
    return filled, "it is estimated through the third item that is closest to both"
