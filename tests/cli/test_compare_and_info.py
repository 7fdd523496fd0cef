import csv
import json

import pytest

from clansqt.cli.main import main
from clansqt.workflows.opening import open_document
from tests.support.typed_files import COGNATES, TRIANGLE, WORDS, values_of, written


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the exit status, the output and the messages."""
    monkeypatch.chdir(tmp_path)
    for name, text in {"cognates.csv": COGNATES, "words.csv": WORDS, "triangle.csv": TRIANGLE}.items():
        written(tmp_path, name, text)
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_info(run):
    status, output, _ = run("info cognates.csv --json")
    facts = json.loads(output)
    assert (status, facts["nodes"], facts["pairs"], facts["groups"], facts["measure"]) == (0, 6, 15, 2, "cognates")
    assert 0 < facts["edges"] <= 15
    assert "Nodes:       3" in run("info cognates.csv --where Family=Romance")[1]


def test_numbers_that_do_not_say_what_they_are(run):
    status, output, messages = run("info triangle.csv")
    assert (status, output) == (1, "")
    assert "--values" in messages
    assert json.loads(run("info triangle.csv --values evalue --json")[1])["values"] == "evalue"


def test_attributes_and_groups(run, tmp_path):
    written(tmp_path, "about.tsv", "name\tArea\tKind\na\tN\tx\nb\tN\ty\nz\tS\ty\n")
    _, output, messages = run("info triangle.csv --values distance --attributes about.tsv --group-by kind --json")
    assert (json.loads(output)["group_sets"], json.loads(output)["groups"]) == (["Kind"], 2)
    assert "without a row in about.tsv: c" in messages
    assert "match no item: z" in messages


@pytest.mark.parametrize("suffix", [".clans", ".csv", ".tsv", ".phy", ".nex"])
def test_compare_writes_each_format(run, tmp_path, suffix):
    assert run(f"compare cognates.csv -o out{suffix}")[0] == 0
    assert values_of(open_document(tmp_path / f"out{suffix}")) == values_of(open_document(tmp_path / "cognates.csv"))


def test_similarities_keep_their_units_and_meaning(run, tmp_path):
    assert run("compare words.csv --measure words -o out.csv")[0] == 0
    expected = open_document(tmp_path / "words.csv", measure="words")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert (rows[0], float(rows[1][2])) == (["similarity", *expected.names], expected.pairs.value(0, 1))
    assert open_document(tmp_path / "out.csv").pairs.kind is expected.pairs.kind


def test_flags_overrule_the_guesses(run):
    _, output, _ = run("info cognates.csv --arrangement features --role Family=ignore --languages-in rows --json")
    assert (json.loads(output)["measure"], json.loads(output)["groups"]) == ("features", 0)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("compare cognates.csv -o cognates.csv", "one of the input files"),
        ("compare cognates.csv -o out.xyz", ".csv"),
        ("compare cognates.csv -o nowhere/out.csv", "does not exist"),
        ("compare absent.csv -o out.csv", "no such file"),
        ("compare triangle.csv --values distance --measure words -o out.csv", "ready-made"),
        ("compare cognates.csv --group-by Area -o out.csv", "no column"),
    ],
)
def test_a_refusal_changes_no_file(run, tmp_path, line, words):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, messages = run(line)
    assert status == 1
    assert words in messages
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
