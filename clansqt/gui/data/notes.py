"""What was left out or changed, and why."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from clansqt.gui.data.parts import narrow_label, replace_content
from clansqt.gui.toolkit.controls import Section
from clansqt.gui.toolkit.widgets import column, named, plain_label
from clansqt.model.recipe import Note

_ITEMS_IN_SIGHT = 4


class NoteList(Section):
    def __init__(self) -> None:
        self._notes: Sequence[Note] = ()
        self._list = column()
        self._list.setSpacing(10)
        content = QWidget()
        content.setLayout(self._list)
        super().__init__("Notes", content, expanded=True)

    def show_notes(self, notes: Sequence[Note]) -> None:
        self.setVisible(bool(notes))
        if notes is not self._notes:
            self._notes = notes
            self.header.setText(f"Notes on the data ({len(notes)})")
            replace_content(self._list, *map(_NoteView, notes))


class _NoteView(QWidget):
    """A note with its first few items, and all of them on request."""

    def __init__(self, note: Note):
        super().__init__()
        self._items = note.items
        introduces = bool(note.items) and not note.text.endswith((".", ":"))
        text = narrow_label(note.text + ":" * introduces)
        self._few = narrow_label(", ".join(item[:40] for item in note.items[:_ITEMS_IN_SIGHT]), "hint")
        self._more = plain_label(wrap=False)
        self._more.setTextFormat(Qt.TextFormat.RichText)
        self._more.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self._more.setText(f"<a href='all'>Show all {len(note.items):,}</a>")
        self._more.linkActivated.connect(self._show_all)
        self._layout = column(text, self._few, self._more)
        self._layout.setSpacing(1)
        self.setLayout(self._layout)
        self._few.setHidden(not note.items)
        self._more.setHidden(len(note.items) <= _ITEMS_IN_SIGHT)

    def _show_all(self) -> None:
        listing = named(QPlainTextEdit(readOnly=True), "All items of this note")
        listing.setMaximumHeight(130)
        listing.setPlainText("\n".join(self._items))
        self._layout.addWidget(listing)
        self._few.hide()
        self._more.hide()
