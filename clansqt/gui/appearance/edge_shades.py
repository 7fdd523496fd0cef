"""The editor of the edges' shades: a bound, a colour and a width for each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from clansqt.core.errors import UserError
from clansqt.core.settings import Settings, option
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.controls import Counter
from clansqt.gui.toolkit.editors import Editor, editor_for
from clansqt.gui.toolkit.theme import is_dark
from clansqt.gui.toolkit.widgets import column, plain_label, plain_tip, row
from clansqt.model.arrays import Colour
from clansqt.model.style import EdgeBin
from clansqt.scene.edges import even_bins
from clansqt.scene.theme import Theme

_MOST_SHADES = 10
_USUAL_SHADES = 5


@dataclass(frozen=True)
class _Shade(Settings):
    """An `EdgeBin`, as a form shows it."""

    above: float = option(0.0, "Above", "Edges with more attraction than this get the shade.", limits=(-1e6, 1e6))
    colour: Colour = option((0, 0, 0, 255), "Colour", "The shade's colour and opacity.", control="colour")
    width: float | None = option(
        None, "Width", "The shade's width in pixels.", of=float, limits=(0.1, 20), unset="Usual"
    )


class EdgeShades(QWidget):
    def __init__(self, workbench: Workbench):
        super().__init__()
        self._workbench = workbench
        self.own = QCheckBox("Own shades")
        self.own.setToolTip(plain_tip("Set the bounds, colours and widths by which edges show their attraction."))
        self.own.clicked.connect(lambda own: self._divide(_USUAL_SHADES) if own else self._store(None))
        self.count = Counter("Number of shades", 1, _MOST_SHADES)
        self.count.valueChanged.connect(self._divide)
        self.lines: list[dict[str, Editor]] = []
        self._table = QWidget()
        self._grid = QGridLayout(self._table)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        for place, each in enumerate(_Shade.options().values()):
            self._grid.addWidget(plain_label(each.label, "hint"), 0, place)
        self.setLayout(column(row(self.own, self.count), self._table))
        workbench.changed.connect(self._follow)
        self._follow(frozenset({"style"}))

    def _follow(self, changed: frozenset[str]) -> None:
        if "style" not in changed:
            return
        style = self._workbench.document.style
        bins = style.edge_bins or ()
        self.setEnabled(style.edges and style.edge_colouring == "strength")
        self.own.setChecked(bool(bins))
        self._table.setVisible(bool(bins))
        self.count.setVisible(bool(bins))
        self.count.blockSignals(True)
        self.count.setValue(len(bins))
        self.count.blockSignals(False)
        while len(self.lines) < len(bins):
            self._add_line()
        for number, line in enumerate(self.lines):
            for name, editor in line.items():
                editor.widget.setVisible(number < len(bins))
                if number < len(bins):
                    editor.show(getattr(bins[number], name))

    def _add_line(self) -> None:
        number, line = len(self.lines), {}
        for place, (name, each) in enumerate(_Shade.options().items()):
            line[name] = editor_for(each, name == "width", partial(self._submit, number, name))
            line[name].widget.setAccessibleName(f"{each.label} of shade {number + 1}")
            line[name].widget.setToolTip(plain_tip(each.help))
            self._grid.addWidget(line[name].widget, number + 1, place)
        self.lines.append(line)

    def _submit(self, number: int, name: str, read: Callable[[], Any]) -> None:
        bins = list(self._workbench.document.style.edge_bins or ())
        try:
            value = read()
            _Shade(**{name: value})
        except UserError as error:
            self._workbench.fail(error)
        else:
            bins[number] = replace(bins[number], **{name: value})
            self._store(tuple(sorted(bins, key=lambda each: each.above)))
        self._follow(frozenset({"style"}))

    def _divide(self, count: int) -> None:
        theme = Theme.of(self._workbench.document.style, is_dark())
        self._workbench.run("Dividing the edges", lambda it: even_bins(it.edges, count, theme), self._store)

    def _store(self, bins: tuple[EdgeBin, ...] | None) -> None:
        self._workbench.change(
            "Change the edges' shades", style=replace(self._workbench.document.style, edge_bins=bins)
        )
