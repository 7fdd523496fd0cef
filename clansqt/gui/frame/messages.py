"""Errors and notes, in a banner above the map."""

import sys
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from clansqt.core.errors import OUT_OF_MEMORY, UserError
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.controls import icon_button
from clansqt.gui.toolkit.widgets import button, column, named, plain_label, row
from clansqt.model.recipe import Note

_LONGEST_TEXT = 600


class Banner(QFrame):
    """`tone` is "note", "error" or "tour". Each of `choices` is a button that also closes the banner."""

    def __init__(
        self,
        shell: Shell,
        tone: str,
        text: str,
        details: str = "",
        choices: Mapping[str, Callable[[], object]] = {},
    ):
        super().__init__()
        self.setProperty("tone", tone)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if len(text) > _LONGEST_TEXT:
            text, details = text[:_LONGEST_TEXT] + "…", details or text
        self.label = plain_label(text)
        self.label.setMinimumWidth(1)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        listing = named(QPlainTextEdit(readOnly=True), "Details")
        listing.setMaximumHeight(140)
        listing.setPlainText(details)
        buttons = [button(title, run) for title, run in choices.items()]
        for each in buttons:
            each.clicked.connect(self.close)
        if details:
            buttons.append(button("Details", lambda: listing.setVisible(listing.isHidden())))
        top = row(self.label, *buttons, icon_button("mdi6.close", "Close this message", self.close))
        top.setStretch(0, 1)
        self.setLayout(column(top, listing, margin=8))
        listing.hide()
        shell.centre_layout.insertWidget(0, self)
        self.show()


def install(shell: Shell) -> None:
    workbench = shell.workbench

    def clear(tone: str | None = None) -> None:
        for banner in shell.findChildren(Banner, "message"):
            if tone in (None, banner.property("tone")):
                banner.close()

    def show(tone: str, text: str, details: str = "") -> None:
        clear(tone)
        Banner(shell, tone, text, details).setObjectName("message")

    def show_error(error: Exception) -> None:
        if isinstance(error, UserError):
            show("error", str(error))
        elif isinstance(error, MemoryError):
            show("error", OUT_OF_MEMORY)
        else:
            sys.excepthook(type(error), error, error.__traceback__)

    def show_notes(notes: Sequence[Note]) -> None:
        listed = ["\n    ".join((note.text, *note.items)) for note in notes if note.items]
        show("note", "\n".join(note.brief() for note in notes), "\n".join(listed))

    workbench.jobs.failed.connect(show_error)
    workbench.noted.connect(show_notes)
    workbench.loaded.connect(clear)
    workbench.told.connect(lambda text: shell.statusBar().showMessage(text, 8000))
