"""The launcher and the .clans file type, for one user or for an installer."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from clansqt.core.errors import UserError
from clansqt.core.examples import RESOURCES
from clansqt.core.version import VERSION

BUNDLE_IDENTIFIER = "org.clansqt.clansqt"
MAC_PROPERTIES = {
    "CFBundleShortVersionString": VERSION,
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {"CFBundleTypeName": "CLANS map", "CFBundleTypeExtensions": ["clans"], "CFBundleTypeRole": "Editor"}
    ],
}

_MIME_TYPE = "application/x-clans"
_MIME_INFO = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_MIME_TYPE}">
    <comment>CLANS map</comment>
    <icon name="clansqt"/>
    <glob pattern="*.clans"/>
  </mime-type>
</mime-info>
"""
_DESKTOP_ENTRY = f"""[Desktop Entry]
Type=Application
Name=clansqt
GenericName=Cluster maps
Comment=Explore pairwise similarities of proteins or languages
Exec={{command}} %F
Icon=clansqt
Terminal=false
Categories=Science;Biology;DataVisualization;
MimeType={_MIME_TYPE};
StartupWMClass=clansqt
"""
_MAKE_LINK = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:TARGET; "
    "$link.Arguments = $env:ARGUMENTS; $link.IconLocation = $env:ICON; $link.Save()"
)


def add_shortcut() -> str:
    """For the current user. Returns a sentence that says where the launcher is."""
    command = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", "clansqt"]
    add = {"win32": _add_on_windows, "darwin": _add_on_mac}.get(sys.platform, _add_on_linux)
    try:
        return f"Added {add(command)}. It opens .clans files."
    except (OSError, subprocess.CalledProcessError) as error:
        raise UserError(f"The launcher could not be added: {error}") from error


def write_desktop_files(share: Path, command: Sequence[str]) -> Path:
    """The menu entry, icons and file type, below a freedesktop.org data folder. Returns the entry."""
    entry = share / "applications/clansqt.desktop"
    _write(entry, _DESKTOP_ENTRY.format(command=" ".join(map(_desktop_word, command))).encode())
    _write(share / "mime/packages/clansqt.xml", _MIME_INFO.encode())
    for size, suffix in (("scalable", "svg"), ("256x256", "png")):
        _write(share / f"icons/hicolor/{size}/apps/clansqt.{suffix}", (RESOURCES / f"icon.{suffix}").read_bytes())
    return entry


def _desktop_word(word: str) -> str:
    if re.fullmatch(r"[\w/.-]+", word):
        return word
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", word)
    return '"' + quoted.replace("\\", "\\\\").replace("%", "%%") + '"'


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _add_on_linux(command: list[str]) -> Path:
    from platformdirs import user_data_path

    share = user_data_path()
    entry = write_desktop_files(share, command)
    for program, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(program):
            subprocess.run([program, share / folder], check=True, capture_output=True)
    return entry


def _add_on_mac(command: list[str]) -> Path:
    contents = Path.home() / "Applications/clansqt.app/Contents"
    if (contents / "Frameworks").exists():
        raise UserError("The clansqt application is already installed there.", contents.parent)
    properties = {
        "CFBundleName": "clansqt",
        "CFBundleIdentifier": BUNDLE_IDENTIFIER,
        "CFBundleExecutable": "clansqt",
        "CFBundleIconFile": "icon.icns",
        "CFBundlePackageType": "APPL",
    }
    _write(contents / "Info.plist", plistlib.dumps(properties | MAC_PROPERTIES))
    _write(contents / "Resources/icon.icns", (RESOURCES / "icon.icns").read_bytes())
    _write(contents / "MacOS/clansqt", f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode())
    (contents / "MacOS/clansqt").chmod(0o755)
    return contents.parent


def _add_on_windows(command: list[str]) -> Path:
    link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/clansqt.lnk")
    target = str(Path(command[0]).with_name("clansqt-gui.exe" if len(command) == 1 else "pythonw.exe"))
    icon, arguments = str(RESOURCES / "icon.ico"), " ".join(command[1:])
    # Paths travel in the environment, so that PowerShell never parses them.
    values = {"LINK": str(link), "TARGET": target, "ARGUMENTS": arguments, "ICON": icon}
    subprocess.run(["powershell", "-NoProfile", "-Command", _MAKE_LINK], env=os.environ | values, check=True)
    if sys.platform == "win32":
        import winreg

        for key, value in {
            ".clans": "clansqt.map",
            "clansqt.map": "CLANS map",
            r"clansqt.map\DefaultIcon": icon,
            r"clansqt.map\shell\open\command": f'"{target}" {arguments} "%1"',
        }.items():
            winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}", winreg.REG_SZ, value)
    return link
