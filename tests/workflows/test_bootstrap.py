import numpy as np
import pytest

from clansqt.analysis.trees import tree_of
from clansqt.core.errors import UserError
from clansqt.core.progress import watched
from clansqt.model.arrays import as_rows
from clansqt.workflows.bootstrap import with_support
from clansqt.workflows.opening import open_document
from clansqt.workflows.phylogenies import save_tree
from clansqt.workflows.saving import save
from clansqt.workflows.views import with_view
from tests.support.metrics import cloud, cognate_list, matrix_document, side


@pytest.fixture
def cognates(tmp_path):
    return cognate_list(tmp_path)


def support_of(document):
    tree = tree_of(document)
    return {side(tree.clade(node), 6): tree.support[node] for node in np.flatnonzero(tree.support >= 0)}


def test_support_is_the_chance_of_drawing_the_evidence(cognates):
    document = with_support(open_document(cognates), 400)
    support = support_of(document)
    assert support_of(with_view(document, "tree", outgroup="A")) == support
    assert support.pop(side({0, 1, 2}, 6)) == 1
    assert support.pop(side({0, 1}, 6)) == pytest.approx(1 - (39 / 40) ** 40, abs=0.08)
    assert list(support.values()) == [0]


def test_support_is_saved_and_exported_but_not_lent_to_another_tree(cognates, tmp_path):
    document = with_support(open_document(cognates), 20)
    save(document, tmp_path / "map.clans")
    cognates.unlink()
    reopened = open_document(tmp_path / "map.clans")
    assert support_of(reopened) == support_of(document) != {}
    save_tree(reopened, tmp_path / "tree.nwk")
    assert ")100:" in (tmp_path / "tree.nwk").read_text()
    assert support_of(reopened.inside(as_rows([0, 1, 3, 4, 5]))) == {}


def test_a_subset_gets_its_own_support_with_steady_progress(cognates):
    shares = []
    with watched(lambda stage, share: stage == "Bootstrap" and shares.append(share)):
        document = with_support(open_document(cognates).inside(as_rows([0, 2, 3, 5])), 10)
    assert list(support_of(document).values()) == [1, 1]
    assert shares == sorted(shares) and shares[-1] == 0.9


def test_changed_raw_data_is_refused(cognates):
    document = open_document(cognates)
    cognates.write_text(cognates.read_text().replace("word\t11\n", "word\t12\n", 1))
    with pytest.raises(UserError, match="no longer gives"):
        with_support(document)


def test_ready_made_values_cannot_be_resampled():
    with pytest.raises(UserError, match="meanings or features"):
        with_support(matrix_document(cloud(5)))
