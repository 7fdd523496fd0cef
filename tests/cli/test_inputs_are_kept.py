from pathlib import Path

import pytest

from clansqt.cli.main import main
from tests.support.typed_files import COGNATES, written


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lists").mkdir()
    for name in ("data.csv", "lists/data.csv"):
        written(tmp_path, name, COGNATES)
    written(tmp_path, "areas.csv", "Name,Area\nEnglish,West\nGerman,East\n")
    written(tmp_path, "clusters.tsv", "English\tEnglish\nEnglish\tGerman\n")
    assert main(["compare", "data.csv", "--attributes", "areas.csv", "-o", "map.clans"]) == 0
    assert main(["compare", "lists", "-o", "lists.clans"]) == 0
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "layout data.csv -o data.csv",
        "layout data.csv -o lists/../data.csv",
        "cluster lists -o lists/data.csv",
        "layout lists.clans --attributes areas.csv -o areas.csv",
        "group map.clans --clusters clusters.tsv -o clusters.tsv",
        "group map.clans --like lists.clans -o lists.clans",
        "compare map.clans -o data.csv",
        "export map.clans -o data.csv",
        "export lists.clans --items --attributes areas.csv -o areas.csv",
        "export map.clans --items -o areas.csv",
        "export lists.clans --items -o lists/data.csv",
        "-load data.csv -saveto data.csv",
        "-load map.clans -saveto data.csv",
        "-nogui -load map.clans -output_format delimited -saveto map.clans",
    ],
)
def test_no_output_replaces_an_input_or_a_source(folder, capsys, line):
    output = Path(line.split()[-1])
    before = output.read_bytes()
    assert main(line.split()) == 1
    assert "input files" in capsys.readouterr().err
    assert output.read_bytes() == before


def test_a_map_is_saved_over_itself_also_beside_its_data(folder):
    assert main(["compare", "lists", "-o", "lists/map.clans"]) == 0
    assert main(["compare", "lists/map.clans", "--where", "Family=Romance", "-o", "lists/map.clans"]) == 0


@pytest.mark.parametrize(
    "command", ["compare map.clans -o", "export map.clans -o", "layout map.clans -o", "-load map.clans -saveto"]
)
def test_a_map_of_which_something_was_set_aside_is_not_replaced(folder, capsys, command):
    path = folder / "map.clans"
    path.write_bytes(edited := path.read_bytes().replace(b">English", b">Scots"))
    assert main([*command.split(), "map.clans"]) == 1
    assert "input files" in capsys.readouterr().err
    assert path.read_bytes() == edited
