"""Versions, licences and what to cite."""

import platform
from html import escape
from importlib.metadata import version

from PySide6.QtWidgets import QMessageBox, QWidget

from clansqt.core.version import VERSION

LIBRARIES = ("PySide6-Essentials", "numpy", "numba", "pyqtgraph", "PyOpenGL")
_CITATIONS = (
    "Tancred Frickey and Andrei Lupas (2004). CLANS: a Java application for visualizing protein families "
    "based on pairwise similarity. Bioinformatics 20(18), 3702–3704.",
    "Armin Buch, David Erschler, Gerhard Jäger and Andrei Lupas. "
    "Towards automated language classification: A clustering approach.",
    "Marco Turchi and Nello Cristianini. A statistical analysis of language evolution.",
)


def versions() -> list[str]:
    system = f"Python {platform.python_version()} on {platform.platform(terse=True)} {platform.machine()}"
    return [f"clansqt {VERSION}", system, ", ".join(f"{name} {version(name)}" for name in LIBRARIES)]


def show_about(parent: QWidget) -> None:
    title, *details = map(escape, versions())
    QMessageBox.about(
        parent,
        "About clansqt",
        f"<h2>{title}</h2><p>Live cluster maps from pairwise similarities.</p>"
        "<p><b>Please cite</b> CLANS for the map, and the papers whose measures you use:</p>"
        f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in _CITATIONS)}</ul>"
        "<p>clansqt's own code is under the MIT licence. It uses Qt and PySide6 "
        "under the GNU LGPL, version 3. Installers list all licences in LICENCES.txt.</p>"
        f"<p>{'<br>'.join(details)}</p>",
    )
