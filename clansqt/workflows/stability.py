"""How much of a map is the data, and how much its random start."""

from dataclasses import replace

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.progress import in_blocks, report
from clansqt.model.arrays import Floats, Rows, as_rows
from clansqt.model.attributes import Attribute, Gradient
from clansqt.model.document import Document
from clansqt.workflows.layout import scattered, settle, start_run

STABILITY = "Stability"
NEIGHBOURS = 10

# Far from the seeds that people type, so that no run merely repeats the map that it is compared with.
_FIRST_SEED = 1 << 40


def with_stability(document: Document, runs: int = 5) -> Document:
    """Settle from `runs` new seeds, and colour each item by how constant its neighbours are.

    The attribute "Stability" is the mean share of an item's 10 nearest neighbours on the document's
    map that are among its 10 nearest on a new one. A small map counts a quarter of its items instead.
    """
    if not 1 <= runs <= 1000:
        raise UserError(f"The number of runs must be between 1 and 1,000, not {runs}.")
    if len(document.rows) < 3:
        raise UserError("Stability needs a map of at least three items.")
    if not document.laid_out:
        document = settle(document)
    count = int(np.clip(len(document.rows) // 4, 1, NEIGHBOURS))
    shown, kept = _neighbours(document, count), np.zeros(len(document.rows))
    for number in range(runs):
        run = start_run(scattered(document, _FIRST_SEED + number))
        while not run.finished:
            report("Settling from other seeds", number + run.progress, runs)
            run.step()
        for neighbour in _neighbours(run.applied_to(document), count).T:
            kept += (shown == neighbour[:, None]).any(axis=1)
    values: Floats = np.full(document.size, np.nan)
    values[document.rows] = kept / (runs * count)
    stability = Attribute(STABILITY, values, Gradient(low=0.0, high=1.0))
    return document.with_attributes(stability).changed(style=replace(document.style, colour_by=STABILITY))


def _neighbours(document: Document, count: int) -> Rows:
    """(items in scope, count): the nearest other items."""
    from scipy.spatial import KDTree

    assert document.shown_positions is not None
    points = document.shown_positions[:, : document.forces.dims]
    tree = KDTree(points, balanced_tree=False)

    def nearest(start: int, stop: int) -> Rows:
        return as_rows(tree.query(points[start:stop], count + 1)[1][:, 1:])

    return np.concatenate(list(in_blocks("Finding neighbours", len(points), 10_000, nearest)))
