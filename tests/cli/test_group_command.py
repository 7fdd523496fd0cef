import pytest

from clansqt.cli.main import main
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.support.documents import families
from tests.support.proteins import taxdump


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(families(1, 3).changed(names=("p1 [Homo sapiens]", "p2 [Homo sapiens]", "p3")), "in.clans")
    (tmp_path / "clusters.tsv").write_text("p1\tp1\np1\tp2\n")
    (tmp_path / "table.csv").write_text("name,fold\np1,barrel\np2,barrel\n")
    taxdump(tmp_path / "dump")


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        (r"--pattern \[(\w+)", "Homo"),
        ("--clusters clusters.tsv", "p1"),
        ("--attributes table.csv --column fold", "barrel"),
        ("--taxdump dump --rank domain", "Eukaryota"),
    ],
)
def test_the_new_set_is_saved_and_the_rest_is_named(flags, name, capsys):
    assert main(f"group in.clans -o out.clans {flags}".split()) == 0
    [group] = open_document("out.clans").groups.groups
    assert (group.name, group.rows.tolist()) == (name, [0, 1])
    printed = capsys.readouterr()
    assert "p3" in printed.err
    assert "1 group, with 2 of 3 items" in printed.out


def test_a_flag_of_another_source_is_refused(capsys):
    assert main(["group", "in.clans", "-o", "out.clans", "--like", "in.clans", "--rank", "genus"]) == 1
    assert "--rank needs --taxdump" in capsys.readouterr().err
