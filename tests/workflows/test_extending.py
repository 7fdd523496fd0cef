from dataclasses import replace

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.model.groups import groups_by_label
from clansqt.model.pairs import Kind
from clansqt.workflows.extending import ForeignScale, extended
from clansqt.workflows.layout import settle
from clansqt.workflows.opening import open_document, open_recipe
from clansqt.workflows.saving import save
from tests.support.documents import families
from tests.support.proteins import fasta_file, protein_families

NAMES, SEQUENCES = protein_families(3, 10, change=(0.1, 0.6))
NEW = [9, 19, 29]
OLD = [row for row in range(30) if row not in NEW]


def fasta_of(rows, path):
    return fasta_file(path, [NAMES[row] for row in rows], [SEQUENCES[row] for row in rows])


@pytest.fixture
def old(tmp_path):
    document = settle(open_document(fasta_of(OLD, tmp_path / "old.fa")))
    return document.with_group_set(groups_by_label("Family", [name[:2] for name in document.names]))


@pytest.fixture
def new(tmp_path):
    return str(fasta_of(NEW, tmp_path / "new.fa"))


def test_the_map_stays_and_new_items_join_their_families(old, new, tmp_path):
    grown, notes = extended(old, new)
    assert not notes
    assert grown.names[27:] == tuple(NAMES[row] for row in NEW)
    assert np.array_equal(grown.positions[:27], old.positions)
    assert grown.group_sets == old.group_sets
    assert np.array_equal(grown.pairs.restricted(as_rows(range(27))).merged, old.pairs.merged)
    nearest = np.linalg.norm(grown.positions[27:, None] - old.positions, axis=2).argmin(axis=1)
    assert (nearest // 9).tolist() == [0, 1, 2]
    assert grown.attribute("Added from").texts() == [""] * 27 + ["new.fa"] * 3
    assert open_recipe(grown.recipe).document.names == grown.names
    save(grown, tmp_path / "grown.clans")
    assert open_document(tmp_path / "grown.clans").pairs.count == grown.pairs.count


def test_new_values_take_the_scale_of_javas_p_values(old, new):
    as_e_values, _ = extended(old, new)
    as_p_values, [note] = extended(old.changed(pairs=replace(old.pairs, values=old.pairs.values / 1e5)), new)
    assert as_p_values.pairs.value(0, 27) == pytest.approx(as_e_values.pairs.value(0, 27) / 1e5, rel=1e-6, abs=0)
    assert "1e-15" in note.text


@pytest.mark.parametrize("kind", [Kind.EVALUE, Kind.DISTANCE])
def test_foreign_values_are_only_replaced_on_request(old, new, kind):
    values = np.random.default_rng(0).permutation(old.pairs.values)
    foreign = old.changed(pairs=replace(old.pairs, kind=kind, values=values))
    with pytest.raises(ForeignScale):
        extended(foreign, new)
    grown, _ = extended(foreign, new, afresh=True)
    assert grown.pairs.kind is Kind.EVALUE
    assert grown.pairs.value(0, 1) == pytest.approx(old.pairs.value(0, 1), rel=0.2, abs=0)


def test_sequences_of_the_map_are_not_added_again(old, tmp_path):
    grown, [note] = extended(old, [fasta_of([0, 9], tmp_path / "mixed.fa")])
    assert (grown.size, note.items, grown.recipe) == (28, (NAMES[0],), None)
    with pytest.raises(UserError, match="already"):
        extended(old, [tmp_path / "old.fa"])


def test_a_map_without_sequences_cannot_grow(new):
    with pytest.raises(UserError, match="no sequences"):
        extended(families(), new)


@pytest.mark.parametrize(
    "name", ["Cereblon_829_seq_legacy", "hendecads_10R_0MM_seq_1E", "propellers_ecod_F70", "0_tiny", "csb_out"]
)
def test_a_copy_added_to_a_published_map_gets_the_values_of_its_original(data, tmp_path, name):
    document = open_document(data / "clans" / f"{name}.clans")
    row = int(document.edges.degrees().argmax())
    grown, _ = extended(document, [fasta_file(tmp_path / "copy.fa", ["copy"], [document.sequences[row]])])
    values = np.array([[grown.pairs.value(it, other) for it in (row, document.size)] for other in range(document.size)])
    theirs, ours = np.log10(values[(values > 0).all(axis=1)]).T
    assert abs(np.median(ours - theirs)) < 0.2 * np.median(-theirs)
