import io

import numpy as np
import pytest
from commonnexus import Nexus

from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from clansqt.workflows.phylogenies import save_network, save_tree
from tests.support.metrics import cloud, matrix_document, metric_of, random_tree_splits, side

AWKWARD = [
    "Hawai'i",
    "a (b), c:d;",
    "[x]",
    "OLD_NORSE",
    "ǃXóõ",
    "twin",
    "Twin",
    "two\nlines",
    "",
    "end",
    "12",
]
WRITTEN = [*AWKWARD[:6], "Twin (2)", "two lines", "Unnamed", *AWKWARD[9:]]


def test_another_program_reads_the_names_and_path_lengths_from_newick(tmp_path):
    skbio = pytest.importorskip("skbio")
    square = metric_of(random_tree_splits(11), 11)
    notes = save_tree(matrix_document(square, names=AWKWARD), tmp_path / "tree.nwk")
    tree = skbio.TreeNode.read(io.StringIO((tmp_path / "tree.nwk").read_text("utf-8")), "newick")
    assert np.allclose(tree.cophenet().filter(WRITTEN).data, square)
    assert "Twin → Twin (2)" in notes[-1].items


def test_newick_of_a_small_tree(tmp_path):
    save_tree(matrix_document([2, 8, 8], names=["a", "b_1", "c"]), tmp_path / "tree.nwk")
    assert (tmp_path / "tree.nwk").read_text() == "(c:4.0,(a:1.0,'b_1':1.0):3.0);\n"


def test_nexus_holds_the_taxa_the_cycle_and_the_splits_of_a_subset(tmp_path):
    splits = random_tree_splits(11)
    square = np.pad(metric_of(splits, 11), (1, 0), constant_values=9)
    document = matrix_document(square, names=["outside", *AWKWARD]).inside(as_rows(range(1, 12)))
    assert "Hawai'i → Hawai’i" in save_network(document, tmp_path / "network.nex")[-1].items
    nexus = Nexus.from_file(tmp_path / "network.nex")
    assert list(nexus.TAXA.TAXLABELS.labels.values()) == ["Hawai’i", *WRITTEN[1:]]

    block = (tmp_path / "network.nex").read_text("utf-8").partition("BEGIN SPLITS;\n")[2].splitlines()
    assert block[0] == "DIMENSIONS NTAX=11 NSPLITS=19;"
    assert block[2] == "PROPERTIES FIT=100.000000 CYCLIC;"
    cycle = np.array(block[3].removesuffix(";").split()[1:], dtype=int)
    assert sorted(cycle) == list(range(1, 12))
    read = {}
    for line in block[5:-2]:
        _, weight, members = line.removesuffix(",").split("\t")
        inside = np.isin(cycle, np.array(members.split(), dtype=int))
        assert np.count_nonzero(inside != np.roll(inside, 1)) == 2
        read[side(cycle[inside] - 1, 11)] = float(weight)
    assert read == pytest.approx(splits)


@pytest.mark.parametrize("save", [save_tree, save_network])
def test_a_name_that_promises_another_format_is_refused(tmp_path, save):
    with pytest.raises(UserError, match="must end in"):
        save(matrix_document(cloud(4)), tmp_path / "map.clans")
    assert not list(tmp_path.iterdir())
