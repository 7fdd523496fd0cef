"""A document's NeighborNet."""

from dataclasses import replace

import numpy as np

from clansqt.analysis.circular_order import circular_orders
from clansqt.analysis.distances import Distances, as_square, distance_notes, distances_of
from clansqt.analysis.linear_algebra import one_blas_thread
from clansqt.core.memo import remember_last
from clansqt.core.wording import counted
from clansqt.model.arrays import NO_ROWS, Floats, Rows, as_rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.model.trees import Splits

MAX_ITEMS = 1000
_NEGLIGIBLE = 1e-6
"""Of the largest distance. Lighter splits come from the rounding of numbers in files."""


def network_of(document: Document) -> Splits:
    distances = distances_of(document, "A split network", MAX_ITEMS)
    return _in_rows(_network(distances), document.rows[distances.places].tobytes())


def network_notes(document: Document) -> list[Note]:
    splits = network_of(document)
    summary = f"NeighborNet of {counted(len(splits.weights), 'split')}, fit {splits.fit:.2%}."
    return [Note(summary), *distance_notes(document)]


def neighbor_net(square: Floats) -> Splits:
    """Of the circular orders that NeighborNet finds equally good, the one that fits best."""
    from clansqt.analysis.split_weights import fit, split_weights

    found: list[Splits] = []
    for cycle in circular_orders(square):
        ordered = square[np.ix_(cycle, cycle)]
        with one_blas_thread():
            weights = split_weights(ordered, _kept_by(cycle, found[-1]) if found else (NO_ROWS, NO_ROWS))
        weights[weights < _NEGLIGIBLE * square.max()] = 0
        starts, stops = np.nonzero(np.triu(weights))
        found.append(Splits(cycle, as_rows(starts), as_rows(stops), weights[starts, stops], fit(ordered, weights)))
    return max(found, key=lambda splits: splits.fit)


def _kept_by(cycle: Rows, splits: Splits) -> tuple[Rows, Rows]:
    """The starts and stops, in another cycle, of the splits that are circular there too."""
    places = np.argsort(splits.cycle)[cycle]
    heaviest = np.argsort(-splits.weights)[: 8 * len(cycle), None]
    inside = (splits.starts[heaviest] <= places) & (places < splits.stops[heaviest])
    crossings = inside != np.roll(inside, 1, axis=1)
    gaps = as_rows(np.nonzero(crossings[crossings.sum(axis=1) == 2])[1])
    return gaps[::2], gaps[1::2]


@remember_last
def _network(distances: Distances) -> Splits:
    return neighbor_net(as_square(distances.condensed, distances.size))


@remember_last
def _in_rows(splits: Splits, row_bytes: bytes) -> Splits:
    return replace(splits, cycle=np.frombuffer(row_bytes, dtype=np.int32)[splits.cycle])
