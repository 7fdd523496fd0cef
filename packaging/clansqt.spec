"""PyInstaller's description of the application. Run it through build.py."""

import py_compile
import re
import sys
from importlib.util import cache_from_source
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
from licences import write_licences

from clansqt.gui.help.about import LIBRARIES
from clansqt.workflows.shortcut import BUNDLE_IDENTIFIER, MAC_PROPERTIES

ROOT = Path(SPECPATH).parent
SOURCES = list((ROOT / "clansqt").rglob("*.py"))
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
        "qtawesome.fonts.(?!materialdesignicons6)",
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
            for path in SOURCES
        ),
        *(name for package in ("pyopal", "scoring_matrices") for name in collect_submodules(package)),
        "anyascii._data",
        "qtawesome",
    ],
    excludes=UNUSED_MODULES,
    # Compiled kernels are cached by the content and the real path of their source files.
    module_collection_mode={"clansqt": "py"},
)


def wanted(entry):
    name, source, _ = entry
    is_system_library = sys.platform == "linux" and re.fullmatch(r"(/usr)?/lib(64|/[\w-]+)?/lib[^/]+", source)
    return re.match(CARRIED_LIBRARIES, name) if is_system_library else not re.search(UNUSED_FILES, name)


def bytecode():
    """An installed folder is read-only, so Python could not keep what it compiles."""
    for source in SOURCES:
        name = cache_from_source(source.relative_to(ROOT))
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        compiled = f"{workpath}/bytecode/{name}"
        yield name, py_compile.compile(source, compiled, source.name, doraise=True, invalidation_mode=mode), "DATA"


binaries = list(filter(wanted, analysis.binaries))
datas = [*filter(wanted, analysis.datas), *bytecode()]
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
