"""Freezes the application and wraps it as this system's users expect. Run it through build.py."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from environment import FONT, LIBRARIES, ROOT

from clansqt.core.version import VERSION
from clansqt.workflows.shortcut import write_desktop_files

PACKAGING, BUILD, DIST = ROOT / "packaging", ROOT / "build", ROOT / "dist"
FROZEN = BUILD / "frozen"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def freeze() -> None:
    places = ("--distpath", FROZEN, "--workpath", BUILD / "work")
    run(
        sys.executable,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--log-level=WARN",
        *places,
        PACKAGING / "clansqt.spec",
    )


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def for_linux() -> None:
    inside = FROZEN / "clansqt/_internal"
    shutil.move(inside / "LICENCES.txt", FROZEN / "clansqt")
    (FROZEN / "clansqt/clansqt-gui").symlink_to("clansqt")
    # The libraries in other wheels have been patched, and do not survive stripping.
    run(
        "strip",
        "--strip-unneeded",
        *inside.glob("libpython*"),
        *inside.glob("python*/lib-dynload/*"),
        *inside.glob("llvmlite/binding/*.so"),
    )
    archive = DIST / f"clansqt-{VERSION}-linux-{platform.machine()}.tar.xz"
    owner = ("--owner=0", "--group=0")
    run("tar", "--use-compress-program=xz -T0", *owner, "-cf", archive, "-C", FROZEN, "clansqt")
    if shutil.which("dpkg-deb"):
        debian_package()


def debian_package() -> None:
    root = fresh(BUILD / "deb")
    shutil.copytree(FROZEN / "clansqt", root / "opt/clansqt", symlinks=True)
    for folder in ("usr/bin", "usr/share/doc/clansqt", "DEBIAN"):
        (root / folder).mkdir(parents=True)
    for name in ("clansqt", "clansqt-gui"):
        (root / "usr/bin" / name).symlink_to(f"/opt/clansqt/{name}")
    write_desktop_files(root / "usr/share", ["clansqt-gui"])
    shutil.copy(FROZEN / "clansqt/LICENCES.txt", root / "usr/share/doc/clansqt/copyright")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    needs = [
        f"libc6 (>= {platform.libc_ver()[1]})",
        "libstdc++6",
        *LIBRARIES.values(),
        FONT,
        "shared-mime-info",
    ]
    control = {
        "Package": "clansqt",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "The clansqt authors",
        "Section": "science",
        "Priority": "optional",
        "Installed-Size": sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
        "Depends": ", ".join(needs),
        "Recommends": "fonts-noto-core, desktop-file-utils, libcups2",
        "Suggests": "fonts-noto-cjk, ncbi-blast+, diamond-aligner, mmseqs2",
        "Description": "live cluster maps from pairwise similarities\n"
        " Turns protein sequences, search hits, word lists, texts and matrices into\n"
        " 2D and 3D maps, trees and networks. Reads and writes CLANS files.",
    }
    (root / "DEBIAN/control").write_text("".join(f"{key}: {value}\n" for key, value in control.items()))
    run(
        "dpkg-deb",
        "--root-owner-group",
        "-Zxz",
        "--build",
        root,
        DIST / f"clansqt_{VERSION}_{architecture}.deb",
    )


def for_windows() -> None:
    compiler = shutil.which("iscc") or shutil.which("iscc", path=r"C:\Program Files (x86)\Inno Setup 6")
    if compiler is None:
        sys.exit(f"The installer needs Inno Setup 6. The application itself is in {FROZEN / 'clansqt'}.")
    run(
        compiler,
        f"/DVersion={VERSION}",
        f"/DFrozen={FROZEN / 'clansqt'}",
        f"/O{DIST}",
        PACKAGING / "clansqt.iss",
    )


def for_mac() -> None:
    folder = fresh(BUILD / "dmg")
    shutil.copytree(FROZEN / "clansqt.app", folder / "clansqt.app", symlinks=True)
    shutil.copy(FROZEN / "clansqt/_internal/LICENCES.txt", folder)
    (folder / "Applications").symlink_to("/Applications")
    image = DIST / f"clansqt-{VERSION}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "clansqt", "-format", "ULMO", "-srcfolder", folder, image)


if __name__ == "__main__":
    DIST.mkdir(exist_ok=True)
    freeze()
    {"win32": for_windows, "darwin": for_mac}.get(sys.platform, for_linux)()
    for built in sorted(DIST.iterdir()):
        print(f"{built}  {built.stat().st_size / 1e6:.0f} MB")
