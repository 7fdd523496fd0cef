"""Gathers the licences of everything in a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.metadata import distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PREFACE = """clansqt's own code is under the MIT licence. This bundle also holds pyswrd, which is under the
GNU General Public License, version 3, and so the bundle as a whole is distributed under that licence.
Qt and PySide6 are used under the GNU General Public License, version 3; their source is at
https://code.qt.io. clansqt's source is in the bundle, in the folder "clansqt". The source of each other
part is published under the name and version given below.
"""


def write_licences(path: Path, bundled: Sequence[Path]) -> Path:
    parts = dict(
        [
            ("clansqt", _read(Path(__file__).parent.parent / "LICENSE")),
            (f"Python {sys.version.split()[0]}", _python_licence()),
            *_python_packages({each.resolve() for each in bundled}),
            *_debian_packages(
                [each for each in bundled if each.is_relative_to("/usr") or each.is_relative_to("/lib")]
            ),
        ]
    )
    sections = (f"\n{'=' * 78}\n{name}\n{'=' * 78}\n{text}\n" for name, text in parts.items())
    path.write_text(_PREFACE + "".join(sections), encoding="utf-8")
    return path


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python_licence() -> str:
    places = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return next((_read(place) for place in places if place.exists()), "Python Software Foundation License")


def _python_packages(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        files = {Path(str(each.locate())).resolve(): str(each) for each in package.files or ()}
        if package.name != "clansqt" and not bundled.isdisjoint(files):
            texts = [_read(path) for path, name in files.items() if _is_licence(path, name)]
            stated = [
                value
                for key in ("License-Expression", "License")
                for value in package.metadata.get_all(key, [])
            ]
            yield f"{package.name} {package.version}", "\n\n".join(texts or stated)


def _is_licence(path: Path, name: str) -> bool:
    return bool(_LICENCE_FILE.search(name)) and path.suffix not in (".py", ".pyc") and path.is_file()


def _debian_packages(libraries: Sequence[Path]) -> Iterator[tuple[str, str]]:
    if not libraries or not shutil.which("dpkg-query"):
        return
    patterns = [f"*/{each.name}" for each in libraries if ".so" in each.name]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (copyright := Path("/usr/share/doc", name, "copyright")).exists():
            yield f"{name} (Debian package)", _read(copyright)
