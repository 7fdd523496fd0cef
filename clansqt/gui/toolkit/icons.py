"""Material Design icons in the theme's colours.

They come from qtawesome's files. Its own code would load a dozen other fonts at every start.
"""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code in hexadecimal."""
    import json
    from importlib.util import find_spec

    package = find_spec("qtawesome")
    assert package and package.origin
    files = {each.suffix: each for each in Path(package.origin).parent.glob("fonts/materialdesignicons6*")}
    (family, *_) = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(files[".ttf"])))
    return family, json.loads(files[".json"].read_bytes())


class _Glyph(QIconEngine):
    """Asks the palette each time it is painted."""

    def __init__(self, name: str):
        super().__init__()
        self._name = name

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        family, codes = _icon_font()
        font = QFont(family)
        font.setPixelSize(max(rect.height(), 1))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        group = QPalette.ColorGroup.Disabled if mode == QIcon.Mode.Disabled else QPalette.ColorGroup.Active
        painter.save()
        painter.setFont(font)
        painter.setPen(QApplication.palette().color(group, QPalette.ColorRole.Text))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(codes[self._name], 16)))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Glyph(self._name)


def icon(name: str) -> QIcon:
    """`name` is qtawesome's, such as "mdi6.undo"."""
    return QIcon(_Glyph(name.removeprefix("mdi6.")))
