import os
import subprocess
import sys

import pytest

from clansqt.cli.main import main
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.support.documents import families
from tests.support.pictures import pixels, where

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(families().changed(sequences=tuple("M" * (5 + row) for row in range(36))), "in.clans")
    return lambda words: main(["export", "in.clans", *words.split()])


def test_a_large_picture_needs_no_display(export):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and not name.startswith("QT_")}
    words = "-m clansqt export in.clans -o out.png --width 4000 --height 500 --labels groups"
    command = [sys.executable, *words.split()]
    done = subprocess.run(command, env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    picture = pixels("out.png")
    assert picture.shape == (500, 4000, 4)
    assert all(len(where(picture, group.look.colour)) for group in families().groups.groups)


def test_flags_set_the_appearance(export, tmp_path):
    assert export("-o out.png --width 400 --background 102030 --no-legend") == 0
    assert pixels("out.png")[0, 0].tolist() == [16, 32, 48, 255]
    assert main(["export", "in.clans", "-o", "out.svg", "--colour-by", "sequence length", "--labels", "none"]) == 0
    text = (tmp_path / "out.svg").read_text("utf-8")
    assert ">Sequence length<" in text and "item0" not in text


def test_a_view_takes_its_own_flags(export, tmp_path):
    assert export("-o out.svg --view scaling --x-axis 3") == 0
    assert ">Axis 3 (" in (tmp_path / "out.svg").read_text("utf-8")


def test_other_formats_go_by_the_extension(export, tmp_path):
    assert export("-o out.clans --cutoff 1e-30") == 0
    assert open_document("out.clans").rule.cutoff == 1e-30
    assert export("-o out.nwk") == export("-o items.csv --items") == export("-o groups --fasta-by-group") == 0
    assert (tmp_path / "out.nwk").read_text().count(",") == 35
    assert len((tmp_path / "items.csv").read_text("utf-8").splitlines()) == 37
    assert len(list((tmp_path / "groups").iterdir())) == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o out.eps", ".pdf, .svg, .png"),
        ("-o out.csv --width 500", "A picture's name must end in"),
        ("-o out.csv --view scaling", "A picture's name must end in"),
        ("-o out.png --outgroup x", "Add --view tree"),
        ("-o out.png --bootstrap 5", "Add --view tree"),
        ("-o out.png --colour-by Weight", "no column “Weight”"),
        ("-o out.png --dpi 1", "must be between"),
        ("-o out.png --view geography", "atitude"),
    ],
)
def test_a_mistake_gets_one_message_and_no_file(export, tmp_path, capsys, words, message):
    assert export(words) == 1
    assert message in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == ["in.clans"]
