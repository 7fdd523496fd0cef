import json

import pytest

from clansqt.cli.main import main

DISTANCES = """#NEXUS
BEGIN DISTANCES; DIMENSIONS NTAX=4; FORMAT TRIANGLE=LOWER DIAGONAL LABELS;
MATRIX
a 0
b 2 0
c 6 6 0
d 8 8 4 0
; END;
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.nex").write_text(DISTANCES)
    (tmp_path / "about.csv").write_text("name,side,world\na,left,one\nb,left,one\nc,right,one\nd,right,one\n")


def test_tree_on_an_outgroup(tmp_path):
    assert main(["tree", "in.nex", "-o", "out.nwk", "--outgroup", "d"]) == 0
    assert (tmp_path / "out.nwk").read_text() == "(d:1.5,(c:1.0,(a:1.0,b:1.0):4.0):1.5);\n"


def test_network_tells_its_fit(tmp_path, capsys):
    assert main(["network", "in.nex", "-o", "out.nex"]) == 0
    assert "NSPLITS=5;" in (tmp_path / "out.nex").read_text()
    assert "fit 100.00%" in capsys.readouterr().err


def test_separation_as_json(capsys):
    assert main(["separation", "in.nex", "--attributes", "about.csv", "--group-by", "side", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["ratio"] == pytest.approx(3 / 7)
    assert result["p"] == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tree in.nex -o out.nwk --outgroup z", "“z” is not among"),
        ("tree in.nex -o out.nwk --bootstrap 10", "meanings or features"),
        ("tree in.nex -o out.nwk --attributes about.csv --where side=left", "At least three"),
        ("network in.nex -o in.nex", "one of the input files"),
        ("separation in.nex --attributes about.csv --group-by world", "only one"),
        ("separation in.nex --shuffles 0", "Shuffles must be between"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(tmp_path, capsys, words, message):
    assert main(words.split()) == 1
    assert message in capsys.readouterr().err
    assert (tmp_path / "in.nex").read_text() == DISTANCES
    assert not (tmp_path / "out.nwk").exists()
