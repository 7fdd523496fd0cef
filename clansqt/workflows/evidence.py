"""Why two items have their value."""

from clansqt.core.errors import UserError
from clansqt.measures.measure import Evidence
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.workflows.opening import Plan, plan_for, source_for
from clansqt.workflows.recompute import counterparts, recipe_of


def evidence(document: Document, first: int, second: int) -> Evidence | None:
    """For two rows of the document, from its sources as they are now. None if the measure has none to show."""
    recipe = recipe_of(document)
    dataset = source_for(recipe).reading.content
    if not isinstance(dataset, Dataset):
        return None
    plan = plan_for(dataset, recipe)
    return evidence_in(plan, *source_rows(document, plan, first, second))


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
