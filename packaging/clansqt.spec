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
    *"tkinter readline setuptools pytest hypothesis mypy IPython matplotlib pandas PIL h5py dask distributed".split(),
    *(f"PySide6.{name}" for name in ("QtNetwork", "QtQml", "QtQuick", "QtSql", "QtTest")),
    *(f"scipy.{name}" for name in ("fft", "integrate", "interpolate", "io", "ndimage", "optimize", "signal", "stats")),
]
UNUSED_FILES = "|".join(
    [
        "translations|egldeviceintegrations|OpenGL.DLLS",
        "Qt6?(Qml|Quick|VirtualKeyboard|EglFS|EglFs|Network|Pdf)",
        "q(eglfs|vnc|linuxfb|vkkhrdisplay|minimalegl|gtk3|pdf)",
        "plugins.(generic|tls|networkinformation)",
        r"fonts.(?!materialdesignicons6).*\.ttf$",
    ]
)
# Of the builder's system libraries, only those that Python needs or that desktops often lack. Graphics
# drivers and printing are built against the user's own copies of the rest, and fail beside older ones.
CARRIED_LIBRARIES = r"lib(python|ffi|bz2|lzma|crypto|ssl|uuid|xkbcommon|xcb-(cursor|icccm|image|keysyms|.*util|xkb))"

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
    name, source, _ = entry
    is_system_library = sys.platform == "linux" and re.fullmatch(r"(/usr)?/lib(64|/[\w-]+)?/lib[^/]+", source)
    return re.match(CARRIED_LIBRARIES, name) if is_system_library else not re.search(UNUSED_FILES, name)


binaries = [entry for entry in analysis.binaries if wanted(entry)]
datas = [entry for entry in analysis.datas if wanted(entry)]
licences = write_licences(Path(workpath, "LICENCES.txt"), [Path(entry[1]) for entry in (*analysis.pure, *binaries)])
datas.append((licences.name, str(licences), "DATA"))

archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=name == "clansqt", icon=ICON)
    for name in (["clansqt"] if sys.platform == "linux" else ["clansqt-gui", "clansqt"])
]
folder = COLLECT(*programs, binaries, datas, name="clansqt")
if sys.platform == "darwin":
    properties = MAC_PROPERTIES | {"CFBundleExecutable": "clansqt-gui", "LSBackgroundOnly": False}
    BUNDLE(folder, name="clansqt.app", icon=ICON, bundle_identifier=BUNDLE_IDENTIFIER, info_plist=properties)
