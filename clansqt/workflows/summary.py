"""A document in a few figures."""

from typing import Any

from clansqt.model.document import Document
from clansqt.model.edges import passing


def summary(document: Document) -> dict[str, Any]:
    """`pairs` are distinct, without self-pairs and before the cutoff; `groups` counts those of all sets,
    except the ones made from CLANS 2's taxonomy.
    """
    pairs = document.shown_pairs
    return {
        "nodes": len(document.rows),
        "left_out": document.size - len(document.rows) or None,
        "pairs": pairs.count,
        "edges": len(passing(pairs, document.rule)),
        "groups": sum(len(each.groups) for each in document.group_sets if "tax_level" not in each.foreign),
        "group_sets": [each.name for each in document.group_sets if each.groups],
        "values": str(pairs.kind),
        "measure": document.recipe and document.recipe.measure,
        "cutoff": document.rule.cutoff,
        "dimensions": document.forces.dims,
        "rounds_done": document.rounds_done,
        "attributes": document.attribute_names,
    }
