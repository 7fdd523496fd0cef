"""One editor widget for each kind of option."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QCompleter, QFileDialog, QLineEdit, QWidget

from clansqt.core.errors import UserError
from clansqt.core.settings import Option
from clansqt.gui.toolkit.controls import Choice, Counter, icon_button
from clansqt.gui.toolkit.icons import icon
from clansqt.gui.toolkit.widgets import button, row
from clansqt.model.arrays import Colour
from clansqt.model.document import Document
from clansqt.model.groups import palette_colour

Submit = Callable[[Callable[[], Any]], None]
"""Takes a function that reads the editor's value, and may raise UserError."""

_LARGEST_COUNT = 2**31 - 1
_GREYS = (0, 48, 88, 128, 160, 192, 224, 255)
_SWATCHES = [*map(palette_colour, range(40)), *((grey, grey, grey, 255) for grey in _GREYS)]


@dataclass(frozen=True)
class Editor:
    widget: QWidget
    show: Callable[[Any], object]
    follow: Callable[[Document], object] = lambda _: None


def editor_for(option: Option, optional: bool, submit: Submit) -> Editor:
    if option.control == "colour":
        return _colour(option, optional, submit)
    if option.control in ("attribute", "numeric attribute"):
        return _attribute(option, submit)
    if option.control == "font":
        return _choice(option, {family: family for family in QFontDatabase.families()}, optional, submit)
    if option.choices:
        return _choice(option, option.choices, optional, submit)
    if option.type is bool:
        if optional:
            return _choice(option, {True: "Yes", False: "No"}, optional, submit)
        box = QCheckBox(option.label)
        box.clicked.connect(lambda: submit(box.isChecked))
        return Editor(box, box.setChecked)
    return _count(option, optional, submit) if option.type is int else _line(option, optional, submit)


def parse_number(text: str) -> float:
    try:
        return float(text.strip().replace(",", ".").replace("−", "-"))
    except ValueError:
        raise UserError(f"“{text}” is not a number.") from None


def pick_colour(parent: QWidget, title: str, start: Colour | None) -> Colour | None:
    # The dialog's swatches are numbered down its six lines; the palette should read across them.
    for index, swatch in enumerate(_SWATCHES):
        QColorDialog.setStandardColor(index % 8 * 6 + index // 8, QColor(*swatch))
    with_alpha = QColorDialog.ColorDialogOption.ShowAlphaChannel
    picked = QColorDialog.getColor(QColor(*start or (128, 128, 128)), parent, title, with_alpha)
    return (picked.red(), picked.green(), picked.blue(), picked.alpha()) if picked.isValid() else None


def _fill(box: Choice, choices: Mapping[Any, str]) -> None:
    box.clear()
    for value, label in choices.items():
        box.addItem(label, value)


def _choice(option: Option, choices: Mapping[Any, str], optional: bool, submit: Submit) -> Editor:
    choices = {None: option.unset, **choices} if optional else choices
    values = list(choices)
    box = Choice(option.label)
    box.addItems(list(choices.values()))
    box.activated.connect(lambda index: submit(lambda: values[index]))
    return Editor(box, lambda value: box.setCurrentIndex(values.index(value) if value in values else -1))


def _attribute(option: Option, submit: Submit) -> Editor:
    box = Choice(option.label)
    box.activated.connect(lambda: submit(box.currentData))

    def show(name: str | None) -> None:
        box.setCurrentIndex(max(box.findData(name), 0))

    def follow(document: Document) -> None:
        texts = {each.name for each in document.attributes if not each.is_numeric}
        names = [each for each in document.attribute_names if option.control == "attribute" or each not in texts]
        current = box.currentData()
        _fill(box, {None: option.unset, **{name: name for name in names}})
        show(current)

    _fill(box, {None: option.unset})
    return Editor(box, show, follow)


def _count(option: Option, optional: bool, submit: Submit) -> Editor:
    low, high = (int(min(limit, _LARGEST_COUNT)) for limit in option.limits or (0, _LARGEST_COUNT))
    box = Counter(option.label, low - optional, high)
    if optional:
        box.setSpecialValueText(option.unset)
    box.valueChanged.connect(lambda value: submit(lambda: None if value < low else value))

    def show(value: int | None) -> None:
        box.blockSignals(True)
        box.setValue(box.minimum() if value is None else value)
        box.blockSignals(False)

    return Editor(box, show)


def _line(option: Option, optional: bool, submit: Submit) -> Editor:
    line = QLineEdit()
    line.setAccessibleName(option.label)
    line.setPlaceholderText(option.unset if optional else "")

    def read() -> float | str | None:
        if optional and not line.text().strip():
            return None
        return parse_number(line.text()) if option.type is float else line.text()

    def finish() -> None:
        if line.isModified():
            line.setModified(False)
            submit(read)

    def show(value: float | str | None) -> None:
        # A running layout refreshes forms many times a second, which must not wipe what is being typed.
        if not line.isModified():
            line.setText(f"{value:.10g}" if isinstance(value, int | float) else value or "")
            line.setCursorPosition(0)

    def browse() -> None:
        if folder := QFileDialog.getExistingDirectory(line, option.label, line.text()):
            submit(lambda: folder)

    line.editingFinished.connect(finish)
    if option.control == "folder":
        line.addAction(icon("mdi6.folder-open-outline"), line.ActionPosition.TrailingPosition).triggered.connect(browse)
    if option.control != "item":
        return Editor(line, show)
    names = QStringListModel(line)
    completer = QCompleter(names, line)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    completer.activated.connect(lambda name: submit(lambda: name))
    line.setCompleter(completer)
    return Editor(line, show, lambda document: names.setStringList(document.names))


def _colour(option: Option, optional: bool, submit: Submit) -> Editor:
    current: Colour | None = None

    def pick() -> None:
        if colour := pick_colour(swatch, option.label, current):
            submit(lambda: colour)

    def show(colour: Colour | None) -> None:
        nonlocal current
        current = colour
        patch = QPixmap(16, 16)
        patch.fill(QColor(*colour or (0, 0, 0, 0)))
        swatch.setIcon(QIcon(patch) if colour else QIcon())
        swatch.setText(QColor(*colour).name() if colour else option.unset)
        reset.setVisible(optional and colour is not None)

    swatch = button("", pick)
    swatch.setAccessibleName(option.label)
    reset = icon_button("mdi6.close", f"Reset {option.label.lower()}", lambda: submit(lambda: None))
    holder = QWidget()
    holder.setLayout(row(swatch, reset))
    holder.setFocusProxy(swatch)
    return Editor(holder, show)
