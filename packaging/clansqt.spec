"""PyInstaller's description of the application. Run it through build.py."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from licences import write_licences

from clansqt.gui.about import LIBRARIES
from clansqt.workflows.shortcut import BUNDLE_IDENTIFIER, MAC_PROPERTIES

ROOT = Path(SPECPATH).parent
ICON = str(ROOT / "resources" / ("icon.icns" if sys.platform == "darwin" else "icon.ico"))

UNUSED_MODULES = [
    "tkinter", "setuptools", "pytest", "hypothesis", "mypy", "IPython", "matplotlib", "pandas", "PIL", "h5py",
    "dask", "distributed", "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtSql",
]  # fmt: skip
# Graphics drivers are built against the user's own copies of these, and fail beside older ones.
HOST_LIBRARIES = r"lib(stdc\+\+|gcc_s|X11|X11-xcb|xcb|xcb-(dri.|glx|present|sync|xfixes|shm)|drm|gbm|fontconfig|freetype|expat|z)\.so"
UNUSED_FILES = r"translations|egldeviceintegrations|Qt6?(Qml|Quick|VirtualKeyboard|EglFS|EglFs|Network|Pdf)|q(eglfs|vnc|linuxfb|vkkhrdisplay|minimalegl|gtk3|pdf)|plugins.(generic|tls|networkinformation)|OpenGL.DLLS|fonts.(?!materialdesignicons6).*\.ttf$"

analysis = Analysis(
    [str(ROOT / "clansqt" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "clansqt/resources"),
        (str(ROOT / "docs"), "clansqt/manual"),
        *(entry for name in LIBRARIES for entry in copy_metadata(name)),
    ],
    hiddenimports=[
        # Commands, formats and measures are imported by name.
        *(
            ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            for path in (ROOT / "clansqt").rglob("*.py")
        ),
        *(name for package in ("pyopal", "scoring_matrices") for name in collect_submodules(package)),
        "anyascii._data",
    ],
    excludes=UNUSED_MODULES,
    # numba's cache is keyed by source files.
    module_collection_mode={"clansqt": "pyz+py"},
)


def wanted(entry):
    return not re.match(HOST_LIBRARIES, entry[0]) and not re.search(UNUSED_FILES, entry[0])


binaries = [entry for entry in analysis.binaries if wanted(entry)]
datas = [entry for entry in analysis.datas if wanted(entry)]
licences = write_licences(Path(workpath, "LICENCES.txt"), [Path(entry[1]) for entry in (*analysis.pure, *binaries)])
datas.append((licences.name, str(licences), "DATA"))

archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=name == "clansqt", icon=ICON)
    for name in ("clansqt-gui", "clansqt")
]
folder = COLLECT(*programs, binaries, datas, name="clansqt")
if sys.platform == "darwin":
    properties = MAC_PROPERTIES | {"CFBundleExecutable": "clansqt-gui", "LSBackgroundOnly": False}
    BUNDLE(folder, name="clansqt.app", icon=ICON, bundle_identifier=BUNDLE_IDENTIFIER, info_plist=properties)
