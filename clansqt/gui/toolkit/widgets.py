"""Plain text, labels, buttons, rows and columns."""

from collections.abc import Callable
from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
STRETCH = None
Part = QWidget | QLayout | None


def named(widget: W, name: str) -> W:
    """With the name that screen readers speak."""
    widget.setAccessibleName(name)
    return widget


def plain_tip(text: str) -> str:
    """Tooltips guess at HTML, so users' text has to be escaped."""
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>" if text else ""


def plain_menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def native_keys(action: QAction) -> str:
    """The shortcut as this system writes it."""
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def plain_label(text: str = "", role: str | None = None, *, wrap: bool = True) -> QLabel:
    """`role` is "heading" or "hint"."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    return label


def button(text: str, clicked: Callable[[], object], *, primary: bool = False, tip: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setProperty("primary", primary)
    made.setToolTip(plain_tip(tip))
    made.clicked.connect(lambda: clicked())
    return made


def row(*parts: Part) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, margin=0)
    return layout


def column(*parts: Part, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, margin)
    return layout


def stacked(*parts: Part) -> QWidget:
    """A column that can be hidden or folded as one."""
    holder = QWidget()
    holder.setLayout(column(*parts))
    return holder


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
