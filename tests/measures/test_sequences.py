import shutil

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.measures.distributed import on_cluster
from clansqt.measures.search.matches import coverage
from clansqt.measures.search.settings import SearchSettings
from clansqt.measures.sequences import evidence
from clansqt.model.arrays import as_rows
from clansqt.model.sequences import Sequences
from clansqt.workflows.opening import open_document
from tests.support.proteins import fasta_file, protein_families, random_protein


@pytest.fixture
def fasta(tmp_path):
    return fasta_file(tmp_path / "proteins.fasta", *protein_families())


def test_a_fasta_opens_as_a_map_of_its_families(fasta):
    document = open_document(fasta)
    assert (document.names, document.sequences) == tuple(map(tuple, protein_families()))
    assert len(document.edges) == 3 * 15
    assert (document.edges.first // 6 == document.edges.second // 6).all()


def test_what_cannot_be_searched_is_left_out_and_named(tmp_path):
    names, sequences = protein_families(1, 3)
    odd = {"empty": "", "unknown": "XXXX", "gene": "ACGTTGCA" * 9, "copy": sequences[0]}
    document = open_document(fasta_file(tmp_path / "odd.fa", [*names, *odd], [*sequences, *odd.values()]))
    assert document.names == (*names, "copy")
    assert [note.items for note in document.notes] == [("empty", "unknown"), ("gene",), (names[0], "copy")]


def test_nucleotides_need_blastn(tmp_path):
    gene = "".join(np.random.default_rng(0).choice(list("ACGT"), 200))
    path = fasta_file(tmp_path / "genes.fa", ["a", "b"], [gene, gene[20:]])
    with pytest.raises(UserError, match="nucleotide"):
        open_document(path)
    if shutil.which("blastn"):
        assert open_document(path, program="blastn").pairs.value(0, 1) < 1e-50


def test_one_sequence_is_not_enough(tmp_path):
    with pytest.raises(UserError, match="at least two"):
        open_document(fasta_file(tmp_path / "one.fa", ["a"], ["MKVLAAGIW"]))


def test_the_evidence_is_the_alignment():
    core = random_protein(np.random.default_rng(0), 50)
    data = Sequences(names=("a", "b"), sequences=("PPPP" + core, core[:25] + "WW" + core[25:]))
    shown = evidence(data, as_rows([0, 1]), SearchSettings(), 0, 1)
    assert "residues 5–54 of 54 align with 1–52 of 52" in shown.summary
    upper, lower = ([line.split() for [line] in shown.rows[first::3]] for first in (0, 2))
    assert "".join(text for _, text in upper) == core[:25] + "--" + core[25:]
    assert "".join(text for _, text in lower) == data.sequences[1]
    assert [start for start, _ in upper] == ["5", "25", "43"]


def test_coverage_tells_the_domains_apart():
    random = np.random.default_rng(0)
    front, back = random_protein(random, 60), random_protein(random, 40)
    found = coverage(front + back, as_rows([7, 8, 9, 10]), [front, back, front + back, ""], SearchSettings().scoring)
    assert found.depth().tolist() == [2] * 100
    assert (found.covering(0, 30).tolist(), found.covering(70, 90).tolist()) == ([7, 9], [8, 9])


def test_a_dask_cluster_gives_the_same_values(tmp_path):
    distributed = pytest.importorskip("distributed")
    path = fasta_file(tmp_path / "proteins.fasta", *protein_families(8, 10))
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, on_cluster(cluster.scheduler_address):
        remote = open_document(path)
    assert np.array_equal(remote.pairs.condensed(), open_document(path).pairs.condensed(), equal_nan=True)


def test_cereblon_has_the_pairs_of_its_published_map(data):
    ours = open_document(data / "clans/Cereblon_829_seq.fasta").pairs.condensed()
    published = open_document(data / "clans/Cereblon_829_seq_legacy.clans").pairs.condensed()
    assert np.mean(ours[published <= 1e-4] <= 1e-4) > 0.98
    assert np.mean(published[ours <= 1e-4] <= 1e-2) > 0.99


def test_giants_get_as_many_bits_a_residue_as_their_parts(tmp_path):
    giant = random_protein(np.random.default_rng(0), 7000)
    path = fasta_file(tmp_path / "giants.fa", "abc", [giant, giant, giant[:2000]])
    pairs = open_document(path, bits_per_residue=True).pairs
    assert pairs.value(0, 1) == pytest.approx(pairs.value(0, 2), rel=0.02)
