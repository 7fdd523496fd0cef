"""Gathers the licences of everything in a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PREFACE = """clansqt's own code is under the MIT licence. Qt and PySide6 are used, unchanged, under the
GNU Lesser General Public License, version 3. They are separate files in this bundle, which you may replace,
and their source is at https://code.qt.io. The source of each other part is published under the name and
version given below.
"""


def write_licences(path: Path, bundled: Sequence[Path]) -> Path:
    parts = dict(
        [
            ("clansqt", _read(Path(__file__).parent.parent / "LICENSE")),
            (f"Python {sys.version.split()[0]}", _python_licence()),
            # PySide6's wheels name their licence, but do not hold its text.
            *((name, (files("spdx") / f"data/{name}.txt").read_text("utf-8")) for name in ("LGPL-3.0", "GPL-3.0")),
            *_python_packages({each.resolve() for each in bundled}),
            *_debian_packages([each for each in bundled if each.is_relative_to("/usr") or each.is_relative_to("/lib")]),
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
        owned = {Path(str(each.locate())).resolve(): str(each) for each in package.files or ()}
        if package.name != "clansqt" and not bundled.isdisjoint(owned):
            texts = [_read(path) for path, name in owned.items() if _is_licence(path, name)]
            stated = [value for key in ("License-Expression", "License") for value in package.metadata.get_all(key, [])]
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
