"""Makes what the checkout needs to run: system libraries and a virtual environment.

This runs on a bare Python, and so imports nothing of clansqt.
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libGLX_mesa.so.0": "libglx-mesa0",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
"""What Qt and OpenGL load on Linux, and the Debian package of each."""
FONT = "fonts-dejavu-core"


def prepare(extra: str | None = None, programs: dict[str, str] | None = None) -> None:
    """`programs` maps the Linux commands that are needed to their Debian packages."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"clansqt needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    if sys.platform == "linux":
        _install_system_packages(_missing(programs or {}))
    _install_python_packages(extra)


def python(*arguments: str | Path, wrapper: Sequence[str] = (), cwd: Path | None = None) -> int:
    try:
        return subprocess.call([*wrapper, PYTHON, *arguments], cwd=cwd)
    except KeyboardInterrupt:
        return 130


def _missing(programs: dict[str, str]) -> dict[str, str]:
    missing = {name: package for name, package in LIBRARIES.items() if not _loads(name)}
    missing |= {name: package for name, package in programs.items() if not shutil.which(name)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing["a font"] = FONT
    if not PYTHON.exists() and not importlib.util.find_spec("ensurepip"):
        missing["Python's venv module"] = f"python3.{sys.version_info.minor}-venv"
    return missing


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _install_system_packages(missing: dict[str, str]) -> None:
    if not missing:
        return
    packages = sorted(set(missing.values()))
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if shutil.which("apt-get") and all(map(shutil.which, as_root)):
        print("Installing", " ".join(packages), flush=True)
        apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.call([*apt, "update"])
        if subprocess.call([*apt, "install", "--yes", "--no-install-recommends", *packages]) == 0:
            return
    # The command line, and drawing without OpenGL, may well work without them.
    print(
        f"These are missing, so the window may not open: {', '.join(missing)}.\n"
        f"Their Debian packages are: {' '.join(packages)}",
        file=sys.stderr,
    )


def _install_python_packages(extra: str | None) -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "setup.py"))
    stamp = ENVIRONMENT / f"installed-{extra or 'plain'}"
    digest = hashlib.sha256(recipe + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute, once.", flush=True)
    if not PYTHON.exists() and subprocess.call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT]):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("The virtual environment could not be made; see above.")
    if python("-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".", cwd=ROOT):
        sys.exit("The Python packages could not be installed; see above.")
    stamp.write_text(digest)
