"""What the window shows while nothing is open."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QVBoxLayout, QWidget

from clansqt.core.examples import Example, examples
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.preferences import recent_files
from clansqt.gui.toolkit.widgets import STRETCH, button, column, plain_label, plain_menu_text, plain_tip, row

_PICTURE = QSize(264, 176)
_RECENT_SHOWN = 5
_INVITATION = "Drop a .clans map, sequences, search hits, a matrix, a word list or a folder of texts here."


class WelcomePage(QScrollArea):
    chosen = Signal(object)

    def __init__(self, shell: Shell):
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Welcome")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        title = plain_label("clansqt")
        title.setStyleSheet("font-size: 26pt; font-weight: 600")
        self.open_button = button("Open…", shell.action("file.open").trigger, primary=True)
        folder = button("Open a folder…", shell.action("file.open_folder").trigger)
        tour = button("Take the tour", shell.action("help.tour").trigger, tip="Five steps on an example.")
        manual = button("Manual", shell.action("help.manual").trigger)
        recent = [self._link(path.name, str(path), path) for path in recent_files()[:_RECENT_SHOWN]]
        content = column(
            column(title, plain_label(_INVITATION, "hint")),
            row(self.open_button, folder, tour, manual, STRETCH),
            column(plain_label("Examples", "heading"), row(*map(self._card, examples()), STRETCH)),
            column(plain_label("Recent files" if recent else "", "heading"), *recent),
            STRETCH,
            margin=28,
        )
        content.setSpacing(20)
        middle = QWidget()
        middle.setFixedWidth(3 * _PICTURE.width() + 130)
        middle.setLayout(content)
        page = QWidget()
        page.setLayout(row(STRETCH, middle, STRETCH))
        self.setWidget(page)

    def _card(self, example: Example) -> QVBoxLayout:
        card = self._link(example.title, example.credit, example.path)
        card.setIcon(QIcon(str(example.picture)))
        card.setIconSize(_PICTURE)
        card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        caption = plain_label(example.description, "hint")
        caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        caption.setFixedWidth(card.sizeHint().width())
        return column(card, caption)

    def _link(self, text: str, tip: str, path: Path) -> QToolButton:
        link = QToolButton()
        link.setText(plain_menu_text(text))
        link.setToolTip(plain_tip(tip))
        link.setCursor(Qt.CursorShape.PointingHandCursor)
        link.clicked.connect(lambda: self.chosen.emit([path]))
        return link
