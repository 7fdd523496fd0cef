"""Qt's fonts for a scene's text."""

import re
from functools import lru_cache

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont, QFontMetricsF

from clansqt.scene.text import Font

_USUAL_FAMILIES = ["Arial", "Helvetica", "Liberation Sans", "Noto Sans", "DejaVu Sans"]
"""Journals ask for the first two, and the third has their widths."""

# Qt would warn of each font that it passes over on its way to one that has a script.
QLoggingCategory.setFilterRules("qt.text.font.db=false")


def qt_font(font: Font) -> QFont:
    # The name comes from a file, and Qt writes it into SVG unescaped.
    family = re.sub(r"[^\w .+\[\]-]", "", font.family or "")
    made = QFont([family, *_USUAL_FAMILIES] if family else _USUAL_FAMILIES)
    made.setPixelSize(font.size)
    made.setBold(font.bold)
    made.setItalic(font.italic)
    # Unhinted text is equally wide at every resolution, so a figure's labels lie as on screen.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


@lru_cache(maxsize=50_000)
def text_width(text: str, font: Font) -> float:
    return QFontMetricsF(qt_font(font)).horizontalAdvance(text)
