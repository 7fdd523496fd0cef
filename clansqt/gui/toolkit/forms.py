"""Forms made from settings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QWidget

from clansqt.core.errors import UserError
from clansqt.core.settings import Settings
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.controls import Choice
from clansqt.gui.toolkit.editors import Editor, editor_for
from clansqt.gui.toolkit.widgets import column, plain_label, plain_tip
from clansqt.model.document import Document


class SettingsForm(QWidget):
    """Edits the options in `names`, or all. A value that the settings refuse is explained and put back."""

    edited = Signal(str, object)
    """The option's name and its new value, which `settings` already holds."""

    def __init__(self, settings: Settings, names: Sequence[str] | None = None, *, horizontal: bool = False):
        super().__init__()
        self.settings: Any = settings
        self.editors: dict[str, Editor] = {}
        self.labels: dict[str, QWidget] = {}
        self._problem = plain_label(role="hint", wrap=not horizontal)
        layout = QHBoxLayout(self) if horizontal else QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        options = settings.options()
        for name in options if names is None else names:
            option = options[name]
            optional = getattr(type(settings), name) is None
            editor = self.editors[name] = editor_for(option, optional, partial(self._submit, name))
            if horizontal and isinstance(editor.widget, Choice) and option.choices:
                editor.widget.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            parts = [editor.widget]
            if not isinstance(editor.widget, QCheckBox):
                self.labels[name] = plain_label(option.label, wrap=False)
                parts.insert(0, self.labels[name])
            for part in parts:
                part.setToolTip(plain_tip(option.help))
            _add_row(layout, parts)
        _add_row(layout, [self._problem])
        self._problem.hide()
        self.show_settings(settings)

    def show_settings(self, settings: Settings) -> None:
        self.settings = settings
        for name, editor in self.editors.items():
            editor.show(getattr(settings, name))

    def follow(self, document: Document) -> None:
        """Offer the document's attributes and items, where an option asks for one."""
        for editor in self.editors.values():
            editor.follow(document)
        self.show_settings(self.settings)

    def set_shown(self, name: str, shown: bool) -> None:
        layout, widget = self.layout(), self.editors[name].widget
        if isinstance(layout, QFormLayout):
            layout.setRowVisible(widget, shown)
        else:
            widget.setVisible(shown)
            self.labels.get(name, widget).setVisible(shown)

    def _submit(self, name: str, read: Callable[[], Any]) -> None:
        before = self.settings
        try:
            self.settings = replace(before, **{name: read()})
            self._problem.hide()
        except UserError as error:
            self._problem.setText(str(error))
            self._problem.show()
        self.show_settings(self.settings)
        if self.settings != before:
            self.edited.emit(name, getattr(self.settings, name))


def align_labels(*forms: SettingsForm) -> None:
    """So that the fields of forms above each other start at one line."""
    labels = [label for form in forms for label in form.labels.values()]
    widest = max(label.sizeHint().width() for label in labels)
    for label in labels:
        label.setMinimumWidth(widest)


def _add_row(layout: QHBoxLayout | QFormLayout, parts: list[QWidget]) -> None:
    if isinstance(layout, QFormLayout):
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        layout.addRow(*parts)
    else:
        for part in parts:
            layout.addWidget(part)


class DocumentForm(SettingsForm):
    """Edits one of the open document's settings, such as "forces" or "views.tree", undoably."""

    def __init__(
        self, workbench: Workbench, path: str, names: Sequence[str] | None = None, *, horizontal: bool = False
    ):
        self._workbench, self._path = workbench, path.split(".")
        super().__init__(self._owners()[-1], names, horizontal=horizontal)
        self.follow(workbench.document)
        workbench.changed.connect(self._refresh)
        self.edited.connect(self._store)

    def _owners(self) -> list[Any]:
        owners: list[Any] = [self._workbench.document]
        for name in self._path:
            owners.append(getattr(owners[-1], name))
        return owners

    def _refresh(self, changed: frozenset[str]) -> None:
        if self._path[0] in changed:
            self.show_settings(self._owners()[-1])
        if changed & {"names", "attributes"}:
            self.follow(self._workbench.document)

    def _store(self, name: str, value: Any) -> None:
        for owner, field in zip(reversed(self._owners()), reversed([*self._path, name]), strict=True):
            value = replace(owner, **{field: value})
        self._workbench.edit(f"Change {self.settings.options()[name].label.lower()}", value)


def confirmed(parent: QWidget, title: str, *content: QWidget) -> bool:
    """Show the content in a dialog with OK and Cancel. It stays readable until the event loop next runs."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.button(QDialogButtonBox.StandardButton.Ok).setProperty("primary", True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(*content, buttons, margin=14))
    dialog.setMinimumWidth(360)
    accepted = bool(dialog.exec())
    dialog.deleteLater()
    return accepted
