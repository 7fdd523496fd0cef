"""Why two items have their value."""

from clansqt.core.errors import UserError
from clansqt.measures.measure import Evidence
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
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
    return evidence_in(plan, *source_rows(document, plan, first, second))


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
