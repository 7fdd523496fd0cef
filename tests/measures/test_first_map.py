"""The manual's first map, with its own table and commands."""

import re
import shlex
from pathlib import Path

from clansqt.cli.main import main
from clansqt.workflows.opening import open_document

DOCS = Path(__file__).parents[2] / "docs"


def test_the_table_shows_its_branches_and_the_commands_run(tmp_path, monkeypatch, qapp):
    pages = "".join((DOCS / name).read_text("utf-8") for name in ("first-map-linguist.md", "measures.md"))
    monkeypatch.chdir(tmp_path)
    Path("words.csv").write_text(re.search("```csv\n(.*?)```", pages, re.DOTALL)[1], "utf-8")
    for command in re.findall("^clansqt ((?:compare|export) .*)", pages, re.MULTILINE):
        assert not main(shlex.split(command))
    assert Path("words.pdf").read_bytes().startswith(b"%PDF")

    document = open_document("words.clans")
    assert document.groups.name == "Branch"
    branch = document.attribute("Branch").values
    for row in range(document.size):
        others = [other for other in range(document.size) if other != row]
        assert branch[max(others, key=lambda other: document.pairs.value(row, other))] == branch[row]
