import itertools

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.pairs import Kind
from clansqt.model.scope import Scope
from clansqt.workflows.layout import settle
from clansqt.workflows.stability import with_stability
from tests.support.documents import pair_list


def families_and_loners():
    """Three complete families of 11, and 60 items without edges."""
    triples = [(i, j, 1.0) for i, j in itertools.combinations(range(33), 2) if i // 11 == j // 11]
    return Document(("a",) * 93, pair_list(93, Kind.ATTRACTION, triples))


def test_families_are_stable_and_loners_are_not():
    document = settle(families_and_loners().changed(scope=Scope(left_out=as_rows([92]))))
    result = with_stability(document, 4)
    values = result.attribute(result.style.colour_by).values
    assert (values[:33] == 1).all()
    assert values[33:92].mean() < 0.3
    assert np.isnan(values[92])
    assert result.positions is document.positions


def test_a_map_that_was_never_laid_out_is_settled_first():
    result = with_stability(families_and_loners(), 1)
    assert result.laid_out
    assert (result.attribute("Stability").values[:33] == 1).all()


def test_no_runs_and_tiny_maps_are_refused():
    with pytest.raises(UserError, match="number of runs"):
        with_stability(families_and_loners(), 0)
    with pytest.raises(UserError, match="three items"):
        with_stability(Document(("a", "b"), pair_list(2, Kind.EVALUE, [])))
