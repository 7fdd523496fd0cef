import subprocess
import sys

from clansqt.cli.main import main


def test_a_mistyped_command_is_not_taken_for_a_file(capsys):
    assert main(["layuot", "in.clans", "-o", "out.clans"]) == 1
    assert "neither a file nor a command" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "clansqt", "--help"], capture_output=True, text=True
    )
    assert "separation" in done.stdout
    assert "argparse" in done.stderr
    assert not any(name in done.stderr for name in ("numpy", "PySide6"))
