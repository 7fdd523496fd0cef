"""Bootstrap support for a tree (Felsenstein 1985): meanings or features are drawn with replacement."""

from contextlib import AbstractContextManager, suppress
from contextvars import copy_context
from dataclasses import replace

import numpy as np

from clansqt.analysis.distances import complete_distances, distances_of
from clansqt.analysis.trees import Joins, joins_of, tree_of
from clansqt.core.errors import UserError
from clansqt.core.progress import report, watched
from clansqt.measures.all_pairs import whole
from clansqt.measures.measure import Comparison, LazyMatrix
from clansqt.measures.registry import measure_named
from clansqt.model.arrays import Floats, Rows
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.model.pairs import Pairs
from clansqt.model.recipe import Recipe
from clansqt.model.views import BootstrapSettings, Support
from clansqt.workflows.opening import plan_for, source_for

_CHANGED = (
    "The raw data no longer gives this map's values, so it cannot support its tree. "
    "Open the data again, and ask for support there."
)


def with_support(document: Document, replicates: int = 100, seed: int = 0) -> Document:
    """Reads the raw data again. The support holds until the values or the items in scope change."""
    settings, recipe = BootstrapSettings(replicates, seed), resampled_recipe(document)
    tree_of(document)  # An unknown outgroup should fail now, not after the replicates.
    distances = distances_of(document, "A tree")
    joins, rows = joins_of(distances), document.rows[distances.places]
    dataset = source_for(recipe).reading.content
    if not isinstance(dataset, Dataset):
        raise UserError(_CHANGED)
    plan = plan_for(dataset, recipe)
    resampled = plan.measure.resampled
    assert resampled
    _check_unchanged(document, dataset, plan.compare(), rows)

    random = np.random.default_rng(settings.seed)
    tags = random.integers(1 << 62, size=joins.size).tolist()
    wanted = _split_keys(joins, tags)
    counts, usable = np.zeros(len(wanted), dtype=int), 0
    for done in range(settings.replicates):
        # A draw may leave an item without any value, or all distances equal; it then has no tree.
        with _as_part(done, settings.replicates), suppress(UserError):
            drawn = complete_distances(_among(resampled(dataset, plan.rows, plan.settings, random), rows))
            if drawn.size == joins.size:
                other = joins_of(drawn)
                # A branch without length only settles a tie.
                keys = zip(_split_keys(other, tags), other.lengths > 1e-9 * other.lengths.max(), strict=True)
                found = {key for key, is_real in keys if is_real}
                counts += [key in found for key in wanted]
                usable += 1
    if not usable:
        raise UserError("The items have too little data in common: no replicate gave a tree.")
    support = Support(joins.digest, usable, tuple(counts.tolist()))
    return document.changed(views=replace(document.views, support=support))


def resampled_recipe(document: Document) -> Recipe:
    """The document's recipe, if its measure is one that can be bootstrapped."""
    recipe = document.recipe
    if not (recipe and recipe.measure and measure_named(recipe.measure).resampled):
        raise UserError(
            "Bootstrap support needs values that were computed here from meanings or features: "
            "word lists, cognates or a table of features."
        )
    return recipe


def _split_keys(joins: Joins, tags: list[int]) -> list[int]:
    """For each branch a number that depends only on how it parts the items."""
    sums = joins.sums_below(tags)
    return [min(each, sums[-1] - each) for each in sums]


def _among(comparison: Comparison, rows: Rows) -> Pairs:
    """Only the rows that a subset needs are computed."""
    matrix = comparison.values
    if not isinstance(matrix, LazyMatrix):
        return matrix.restricted(rows)
    if len(rows) == matrix.size:
        return whole(matrix)

    def block(start: int, stop: int, first: int) -> Floats:
        lines = (matrix.block(row, row + 1, rows[first]) for row in rows[start:stop])
        return np.vstack([line[:, rows[first:] - rows[first]] for line in lines])

    return whole(LazyMatrix(len(rows), matrix.kind, block))


def _check_unchanged(document: Document, dataset: Dataset, comparison: Comparison, rows: Rows) -> None:
    if tuple(dataset.names[row] for row in comparison.rows) != document.names:
        raise UserError(_CHANGED)
    stored = document.pairs.restricted(rows).condensed()
    if not (np.isclose(_among(comparison, rows).condensed(), stored) | np.isnan(stored)).all():
        raise UserError(_CHANGED)


def _as_part(done: int, total: int) -> AbstractContextManager[None]:
    """The stages of a replicate show as one, and still heed Cancel."""
    outside = copy_context()
    return watched(lambda stage, share: outside.run(report, "Bootstrap", done, total))
