"""One item for each value of an attribute, such as one translation for each language."""

import numpy as np

from clansqt.core.progress import report
from clansqt.model.arrays import NO_ROWS, Rows, mask_of
from clansqt.model.document import Document
from clansqt.workflows.selecting import leaving_out

_BLOCK = 1 << 20


def one_for_each(document: Document, attribute: str, preferred: Rows = NO_ROWS) -> Document:
    """Leave out, reversibly, all but one of the items in scope that share a value.

    The one kept is a `preferred` item if there is one, and otherwise the closest to the others of its
    value; on a tie, to all items. Items without a value stay.
    """
    labels = np.array(document.attribute(attribute).texts(), dtype=object)[document.rows]
    values = np.unique(labels, return_inverse=True)[1]
    pairs, size = document.shown_pairs, len(values)
    low, high = pairs.closeness_range
    among_its_own, among_all = np.zeros(size), np.zeros(size)
    for start in range(0, len(pairs.merged), _BLOCK):
        report("Choosing items", start, len(pairs.merged))
        places = np.arange(start, min(start + _BLOCK, len(pairs.merged)))
        first, second = pairs.ends(places)
        # A missing pair counts as much as the weakest.
        weights = np.nan_to_num(np.clip(pairs.closeness[places], low, high) - low)
        own_weights = weights * (values[first] == values[second])
        for ends in (first, second):
            among_its_own += np.bincount(ends, own_weights, size)
            among_all += np.bincount(ends, weights, size)

    is_preferred = mask_of(preferred, document.size)[document.rows]
    order = np.lexsort((-among_all, -among_its_own, ~is_preferred, values))
    surplus = order[1:][np.diff(values[order]) == 0]
    surplus = surplus[labels[surplus] != ""]
    return leaving_out(document, document.rows[surplus]) if len(surplus) else document
