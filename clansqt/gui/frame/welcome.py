"""What the window shows while nothing is open."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from clansqt.gui.toolkit.preferences import recent_files
from clansqt.gui.toolkit.widgets import STRETCH, button, column, plain_label, plain_menu_text, plain_tip, row

if TYPE_CHECKING:
    from clansqt.gui.frame.shell import Shell

_PICTURE = QSize(264, 176)
_RECENT_SHOWN = 5


class WelcomePage(QScrollArea):
    """Starts as a title alone, so that the window is up before `fill` has loaded anything."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Welcome")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        title = plain_label("clansqt")
        title.setStyleSheet("font-size: 26pt; font-weight: 600")
        invitation = "Drop a .clans map, sequences, search hits, a matrix, a word list or a folder of texts here."
        self._content = column(title, plain_label(invitation, "hint"), STRETCH, margin=28)
        middle = QWidget()
        middle.setFixedWidth(3 * _PICTURE.width() + 130)
        middle.setLayout(self._content)
        page = QWidget()
        page.setLayout(row(STRETCH, middle, STRETCH))
        self.setWidget(page)

    def fill(self, shell: "Shell") -> None:
        from clansqt.core.examples import RESOURCES, examples

        shell.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
        self.open_button = button("Open…", shell.action("file.open").trigger, primary=True)
        folder = button("Open a folder…", shell.action("file.open_folder").trigger)
        tour = button("Take the tour", shell.action("help.tour").trigger, tip="Five steps on an example.")
        manual = button("Manual", shell.action("help.manual").trigger)
        cards = []
        for example in examples():
            card = self._link(example.title, example.credit, example.path)
            card.setIcon(QIcon(str(example.picture)))
            card.setIconSize(_PICTURE)
            card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            caption = plain_label(example.description, "hint")
            caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            caption.setFixedWidth(card.sizeHint().width())
            cards.append(column(card, caption))
        parts = [column(row(self.open_button, folder, tour, manual, STRETCH))]
        parts.append(column(plain_label("Examples", "heading"), row(*cards, STRETCH)))
        if recent := [self._link(path.name, str(path), path) for path in recent_files()[:_RECENT_SHOWN]]:
            parts.append(column(plain_label("Recent files", "heading"), *recent))
        for part in parts:
            self._content.insertSpacing(self._content.count() - 1, 14)
            self._content.insertLayout(self._content.count() - 1, part)
        self.open_button.setFocus()

    def _link(self, text: str, tip: str, path: Path) -> QToolButton:
        link = QToolButton()
        link.setText(plain_menu_text(text))
        link.setToolTip(plain_tip(tip))
        link.setCursor(Qt.CursorShape.PointingHandCursor)
        link.clicked.connect(lambda: self.chosen.emit([path]))
        return link
