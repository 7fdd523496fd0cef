import io
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from clansqt.cli.main import main
from clansqt.model.edges import EdgeRule
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.support.documents import families
from tests.support.proteins import fasta_file, protein_families

BARE_MAP = "sequences=2\n<seq>\n>a\nM\n>b\nM\n</seq>\n<pos>\n0 0 0 0\n1 1 1 1\n</pos>\n<hsp>\n0 1:1e-3\n</hsp>\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLANSQT_CORES", "2")
    save(families().changed(rule=EdgeRule(1e-20)), "in.clans")
    fasta_file(tmp_path / "in.fa", *protein_families())


def called(words):
    assert main([*words.split(), "-saveto", "out.clans"]) == 0
    return open_document("out.clans")


def peer(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set")


def members(document):
    return [(group.name, sorted(group.rows.tolist())) for group in document.groups.groups]


def test_rounds_are_run_and_the_files_cutoff_stands_unless_one_is_given():
    document = called("-LOAD in.clans -rounds 7 -nographics T")
    assert (document.rounds_done, document.rule.cutoff) == (7, 1e-20)
    assert members(document) == members(families())
    assert called("-l in.clans -dorounds 1 -pval 1e-40").rule.cutoff == 1e-40
    assert called("-l in.clans -dorounds 1 -pval -1").rule.cutoff == 1e-20


def test_a_file_without_a_cutoff_gets_the_programs():
    Path("bare.clans").write_text(BARE_MAP)
    assert called("-load bare.clans -dorounds 1").rule.cutoff == 0.1
    assert called("-nogui -load bare.clans").rule.cutoff == 1e-4


def test_clans_2s_flags_set_the_forces():
    document = called("-nogui -load in.clans -dorounds 2 -cluster2d --att_val 3 --rep_exp=2 --gravity 0.5")
    forces = document.forces
    assert (forces.dims, forces.attraction, forces.repulsion_exponent, forces.gravity) == (2, 3, 2, 0.5)
    assert not document.positions[:, 2].any()


def test_no_round_limit_ends_once_the_map_is_settled_or_cold():
    assert not np.allclose(called("-load in.clans -dorounds 0").positions, families().positions)
    assert np.array_equal(called("-nogui -load in.clans -dorounds 0").positions, families().positions)
    assert called("-nogui -load in.clans -dorounds 1 --cooling 0.5").rounds_done == 17


def test_initialize_forgets_the_positions():
    assert np.abs(called("-load in.clans -initialize t").positions).max() <= 1


def test_a_search_stores_e_values_for_clans_2_and_p_values_for_java():
    clans2, java = called("-nogui -infile in.fa"), called("-infile in.fa")
    assert (clans2.rule.cutoff, clans2.forces.repulsion) == (1e-4, 10)
    assert (java.rule.cutoff, java.forces.repulsion) == (0.1, 0.5)
    assert clans2.pairs.value(0, 1) == open_document("in.fa").pairs.value(0, 1)
    assert 1e4 < clans2.pairs.value(0, 1) / java.pairs.value(0, 1) < 1e6
    scores = called("-infile in.fa -scval 0.7")
    assert (scores.pairs.kind, scores.pairs.count) == ("score", 45)


def test_scval_is_the_cutoff_of_a_map_of_scores():
    Path("scores.clans").write_text(BARE_MAP.replace("<seq>", "<param>\nusescval=true\n</param>\n<seq>"))
    assert called("-load scores.clans -scval 0.8 -dorounds 1").rule.cutoff == 0.8


def test_the_matrix_in_javas_search_command_counts():
    Path("clans.conf").write_text('-blastpath "blastall -M pam30"\n')
    by_command = called("-infile in.fa").pairs.value(0, 1)
    Path("clans.conf").unlink()
    assert by_command == called("-infile in.fa -matrix PAM30").pairs.value(0, 1)
    assert by_command != called("-infile in.fa").pairs.value(0, 1)


def test_clans_2s_flags_may_be_shortened():
    assert called("-nogui -load in.clans -doround 2 --grav 0.5").forces.gravity == 0.5


def test_every_record_of_standard_input_keeps_its_number(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b">empty\n" + Path("in.fa").read_bytes())))
    document = called("-infile stdin")
    assert document.names[0] == "empty"
    assert document.pairs.value(1, 6) < 1e-10


def test_a_map_is_extended_on_its_own_scale():
    names, sequences = protein_families()
    old = called("-infile in.fa -dorounds 20")
    Path("out.clans").rename("old.clans")
    fasta_file(Path("new.fa"), ["copy"], sequences[:1])
    grown = called("-olddata old.clans -newseqs new.fa")
    assert grown.names == (*names, "copy")
    assert np.array_equal(grown.positions[:-1], old.positions)
    assert grown.pairs.value(1, 18) == pytest.approx(old.pairs.value(0, 1), rel=1e-6, abs=0)


def test_clans_2s_network_goes_out_and_in():
    assert main(["-nogui", "-load", "in.clans", "-output_format", "delimited", "-saveto", "net.tab"]) == 0
    assert Path("net.tab").read_text().splitlines()[1].startswith("family0_0\tfamily0_1\t")
    assert called("-nogui -load net.tab -input_format delimited").pairs.merged.tolist() == list(families().pairs.merged)


def test_the_command_line_overrides_the_file_of_flags():
    Path("clans.conf").write_text("# mine\n-pval 1e-30  # strict\n-dorounds 2\n")
    document = called("-load in.clans -dorounds 3")
    assert (document.rule.cutoff, document.rounds_done) == (1e-30, 3)


def test_flags_that_cannot_apply_are_named(capsys):
    called("-load in.clans -eval 1 -lowmem t -std 1 -cmd nice -savepos t --debug")
    notes = capsys.readouterr().err
    assert all(f"{flag} has no effect" in notes for flag in ("-eval", "-lowmem", "-std", "-cmd", "-savepos", "--debug"))


def test_a_command_in_the_flags_is_not_run(capsys):
    Path("clans.conf").write_text('-blastpath "touch ran"\n')
    assert called("-infile in.fa").pairs.count
    assert "the built-in search takes its place" in capsys.readouterr().err
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-load missing.clans", "no such file"),
        ("-load cut.clans", "cut.clans"),
        ("-load in.clans -frobnicate t", "-frobnicate"),
        ("-load in.clans -doround 2", "-doround"),
        ("-nogui -load in.clans --att 2", "--att"),
        ("-load in.clans -dorounds many", "whole number"),
        ("-load in.clans -pval nan", "a number"),
        ("-load in.clans -dorounds", "needs a value"),
        ("-nogui -load in.clans --cooling 7", "Cooling"),
        ("-nogui -infile in.fa -matrix BLOSUM1", "Matrix"),
        ("-nogui", "no input"),
    ],
)
def test_a_failed_run_exits_non_zero_and_leaves_the_output_whole(words, message, capsys):
    Path("cut.clans").write_text(BARE_MAP[:50])
    Path("out.clans").write_text("precious")
    assert main([*words.split(), "-saveto", "out.clans"]) == 1
    assert message in capsys.readouterr().err
    assert Path("out.clans").read_text() == "precious"


def test_java_gives_the_same_positions_and_clusters():
    words = "-nographics t -load in.clans -dorounds 5 -pval 1e-25 -clusterConvex t -std 0.3"
    subprocess.run(["java", "-jar", peer("CLANSQT_JAVA_CLANS"), *words.split(), "-saveto", "java.clans"], check=True)
    ours, theirs = called(words), open_document("java.clans")
    assert np.allclose(ours.positions, theirs.positions, atol=1e-3)
    assert members(ours) == members(theirs)
    assert len(members(ours)) > 3


def test_clans_2_finds_the_same_pairs():
    if not shutil.which("blastp"):
        pytest.skip("CLANS 2 needs blastp")
    command = [peer("CLANSQT_CLANS2_PYTHON"), "-m", "clans", "-nogui", "-infile", "in.fa", "-saveto", "two.clans"]
    Path("clans/input_example").mkdir(parents=True)
    subprocess.run(command, env=os.environ | {"PYTHONPATH": peer("CLANSQT_CLANS2")}, check=True)
    ours, theirs = (each.pairs.condensed() for each in (called("-nogui -infile in.fa"), open_document("two.clans")))
    assert np.array_equal(ours <= 1e-4, theirs <= 1e-4)
    assert np.allclose(np.log(ours[ours <= 1e-4]), np.log(theirs[ours <= 1e-4]), rtol=0.15)
