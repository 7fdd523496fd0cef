import shutil
from itertools import combinations

import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.core.progress import Cancelled, watched
from clansqt.measures.search import builtin
from clansqt.measures.search.pairs import searched_pairs
from clansqt.measures.search.settings import SearchSettings
from tests.support.proteins import descendant, protein_families, random_protein


def search(sequences, **options):
    return searched_pairs(sequences, SearchSettings(**options))


def strong(pairs, cutoff=1e-4):
    kept = pairs.values <= cutoff
    return set(zip(pairs.first[kept].tolist(), pairs.second[kept].tolist(), strict=True))


def within_families(count, members):
    return {(i, j) for i, j in combinations(range(count * members), 2) if i // members == j // members}


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


@pytest.mark.parametrize(("count", "members"), [(2, 40), (45, 2)])
def test_finds_the_families_with_the_values_of_single_alignments(count, members):
    _, sequences = protein_families(count, members)
    pairs = search(sequences)
    assert strong(pairs) == within_families(count, members)
    residues = sum(map(len, sequences))
    for i, j in sorted(strong(pairs, 1))[::7]:
        evalue, _ = builtin.pair_significance(sequences[i], sequences[j], SearchSettings(), residues)
        assert pairs.value(i, j) == pytest.approx(evalue, rel=1e-6, abs=0)


def test_neither_cores_nor_tiles_nor_order_change_the_result(monkeypatch):
    _, sequences = protein_families(9, 8, change=(0.3, 1))
    expected = search(sequences)
    monkeypatch.setenv("CLANSQT_CORES", "1")
    monkeypatch.setattr(builtin, "_TILE_QUERIES", 7)
    assert np.array_equal(search(sequences).condensed(), expected.condensed(), equal_nan=True)
    last = len(sequences) - 1
    assert {(last - j, last - i) for i, j in strong(search(sequences[::-1]), 1)} == strong(expected, 1)


def test_known_pairs_are_skipped():
    _, sequences = protein_families(5, 9)
    later = searched_pairs(sequences, SearchSettings(), known=31)
    assert strong(later, 1) == {(i, j) for i, j in strong(search(sequences), 1) if j >= 31}


def test_chance_hits_are_about_as_rare_as_their_e_values_say():
    random = np.random.default_rng(0)
    pairs = search([random_protein(random, 200) for _ in range(300)])
    assert not strong(pairs, 1e-5)
    assert 0.3 < len(strong(pairs, 1)) / (300 / 2) < 3


def test_a_shared_run_of_few_letters_does_not_link_strangers():
    random = np.random.default_rng(0)
    runs = ["Q" * 30, "GS" * 20, "".join(random.choice(list("EKA"), 60))] * 4
    sequences = [random_protein(random, 80) + run + random_protein(random, 80) for run in runs]
    assert len(strong(search(sequences, composition=False))) >= 18
    assert not strong(search(sequences))


def test_bits_per_residue_are_highest_for_copies():
    _, sequences = protein_families(1, 2)
    pairs = search([*sequences, sequences[0]], bits_per_residue=True)
    assert pairs.kind == "score"
    assert 0.5 < pairs.value(0, 1) < pairs.value(0, 2) < 2.5


@pytest.mark.parametrize("matrix", ["BLOSUM45", "BLOSUM62", "PAM30", "PAM70"])
def test_e_values_are_blastps_without_the_correction_for_composition(matrix):
    need("blastp")
    _, sequences = protein_families(2, 5)
    ours, theirs = (search(sequences, matrix=matrix, composition=False, program=it) for it in ("built-in", "blastp"))
    for pair in within_families(2, 5):
        assert ours.value(*pair) == pytest.approx(theirs.value(*pair), rel=0.1, abs=0)


@pytest.mark.parametrize("program", ["blastp", "diamond", "mmseqs"])
def test_installed_programs_find_the_families(program):
    need(program)
    # More members than DIAMOND reports by default.
    _, sequences = protein_families(2, 30, change=(0.05, 0.2))
    assert strong(search(sequences, program=program)) == within_families(2, 30)


def test_the_built_in_search_has_no_cap():
    random = np.random.default_rng(0)
    ancestor = random_protein(random, 50)
    assert search([descendant(random, ancestor, 0.1) for _ in range(600)]).count == 600 * 599 // 2


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="diamond is not installed"):
        search(protein_families()[1], program="diamond")


@pytest.mark.parametrize("program", ["built-in", "blastp"])
def test_cancel_leaves_no_files(program, monkeypatch, tmp_path):
    if program != "built-in":
        need(program)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def cancel(stage, share):
        if not stage.startswith("Indexing"):
            raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        search(protein_families()[1], program=program)
    assert not list(tmp_path.iterdir())
