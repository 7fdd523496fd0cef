import configparser
import shlex
import sys

import pytest

from clansqt.cli.main import main
from clansqt.workflows.shortcut import write_desktop_files


def entry_of(path):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path, encoding="utf-8")
    return parser["Desktop Entry"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems would get a real launcher")
def test_the_command_adds_a_launcher_and_the_file_type(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert main(["shortcut"]) == 0
    entry = entry_of(tmp_path / "applications/clansqt.desktop")
    assert shlex.split(entry["Exec"]) == [sys.executable, "-m", "clansqt", "%F"]
    assert entry["MimeType"].rstrip(";") in (tmp_path / "mime/packages/clansqt.xml").read_text()
    assert (tmp_path / "icons/hicolor/scalable/apps/clansqt.svg").exists()


def test_an_awkward_path_is_quoted_as_desktop_entries_need(tmp_path):
    entry = entry_of(write_desktop_files(tmp_path, ["/my apps/100%/$x"]))
    assert entry["Exec"] == r'"/my apps/100%%/\\$x" %F'
