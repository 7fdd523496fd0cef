"""Why two items have their value."""

import math
from dataclasses import replace

from clansqt.core.errors import UserError
from clansqt.measures.measure import Evidence, LazyMatrix
from clansqt.model.arrays import as_rows
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.model.pairs import PairMatrix
from clansqt.model.recipe import Recipe
from clansqt.workflows.opening import Plan, plan_for, source_for
from clansqt.workflows.recompute import counterparts, recipe_of


def evidence(document: Document, first: int, second: int) -> Evidence | None:
    """For two rows of the document, from its sources as they are now. None if the measure has none to show."""
    if can_align(document, first, second):
        return _alignment(document, first, second)
    recipe = recipe_of(document)
    dataset = source_for(recipe).reading.content
    if not isinstance(dataset, Dataset):
        return None
    plan = plan_for(dataset, recipe)
    rows = source_rows(document, plan, first, second)
    return with_warning(evidence_in(plan, *rows), document, (first, second), plan, rows)


def with_warning(
    found: Evidence | None, document: Document, pair: tuple[int, int], plan: Plan, rows: tuple[int, int]
) -> Evidence | None:
    """Says so first if the data set's `rows` no longer give the value that the document has for the `pair`."""
    stored = document.pairs.value(*pair)
    # A thinned matrix lacks most pairs, and proteins are explained from the map itself.
    if document.sequences or pair[0] == pair[1] or (math.isnan(stored) and not isinstance(document.pairs, PairMatrix)):
        return found
    now = _value_in(plan, rows)
    if math.isclose(now, stored, rel_tol=1e-5, abs_tol=1e-9) or (math.isnan(now) and math.isnan(stored)):
        return found
    given, kept = ("no value" if math.isnan(value) else f"{value:.6g}" for value in (now, stored))
    warning = f"The source data now gives {given} where the map has {kept}. Recompute to bring the map up to date."
    return replace(found, summary=f"{warning} {found.summary}") if found else Evidence(warning, (), ())


def _value_in(plan: Plan, rows: tuple[int, int]) -> float:
    if plan.measure.pair_by_pair:
        plan = replace(plan, rows=as_rows(sorted(rows)))
    comparison = plan.compare()
    places = [place for place, row in enumerate(comparison.rows.tolist()) if row in rows]
    if len(places) < 2:
        return math.nan
    first, second = places
    if isinstance(comparison.values, LazyMatrix):
        return float(comparison.values.block(first, first + 1, first)[0, second - first])
    return comparison.values.value(first, second)


def can_align(document: Document, first: int, second: int) -> bool:
    """Proteins are in the map itself, so their evidence needs no source."""
    sequences = document.sequences
    return sequences is not None and all(sequences[row].upper().strip("ACGTUN-") for row in (first, second))


def _alignment(document: Document, first: int, second: int) -> Evidence | None:
    from clansqt.model.sequences import Sequences

    options = document.recipe.options if document.recipe else {}
    proteins = Sequences(names=document.names, sequences=document.sequences or ())
    return evidence_in(plan_for(proteins, Recipe((), measure="sequences", options=options)), first, second)


def source_rows(document: Document, plan: Plan, first: int, second: int) -> tuple[int, int]:
    """The two items' rows in the data set."""
    rows = counterparts(document, plan.dataset, plan.rows.tolist())
    for row in (first, second):
        if rows[row] < 0:
            raise UserError(f"“{document.names[row]}” is not in the source data as it is now.")
    return int(rows[first]), int(rows[second])


def evidence_in(plan: Plan, first: int, second: int) -> Evidence | None:
    explain = plan.measure.evidence
    return explain(plan.dataset, plan.rows, plan.settings, first, second) if explain else None
