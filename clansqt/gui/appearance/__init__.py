"""The Appearance panel: how points, edges, labels and the rest of every view look."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from clansqt.core.settings import Settings, option
from clansqt.gui.appearance.edge_shades import EdgeShades
from clansqt.gui.frame.shell import Shell
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.controls import Section
from clansqt.gui.toolkit.forms import DocumentForm, SettingsForm, align_labels
from clansqt.gui.toolkit.widgets import STRETCH, button, column, stacked
from clansqt.model.arrays import Colour
from clansqt.model.attributes import Gradient
from clansqt.model.style import Style
from clansqt.scene.looks import numeric_column, value_range

_POINTS = (
    "point_scale", "point_size", "point_colour", "outline_colour", "outline_width", "adapt_sizes", "hide_singletons",
)  # fmt: skip
_BY_NUMBER = ("size_by", "colour_by")
_EDGES = ("edges", "edge_colouring", "edge_opacity", "edge_width")
_LABELS = ("labels", "label_by", "label_numbers", "label_length", "font", "font_size")
_VIEW = (
    "legend", "background", "selection_colour", "selection_size", "origin", "run_information", "antialias", "stereo",
    "stereo_angle",
)  # fmt: skip

_FINITE = (-1e300, 1e300)

_APPLIES: dict[str, Callable[[Style], bool]] = {
    "edge_colouring": lambda style: style.edges,
    "edge_opacity": lambda style: style.edges,
    "edge_width": lambda style: style.edges,
    "adapt_sizes": lambda style: not style.size_by,
    "label_by": lambda style: not style.label_numbers,
    "stereo_angle": lambda style: style.stereo,
}


@dataclass(frozen=True)
class _Scale(Settings):
    """A `Gradient`, as a form shows it."""

    low: float | None = option(None, "From", "Values up to this get the first colour.", of=float, limits=_FINITE)
    low_colour: Colour = option(Gradient.low_colour, "First colour", "The colour of low values.", control="colour")
    high: float | None = option(None, "To", "Values from this on get the last colour.", of=float, limits=_FINITE)
    high_colour: Colour = option(Gradient.high_colour, "Last colour", "The colour of high values.", control="colour")


def install(shell: Shell) -> None:
    shell.add_panel("Appearance", lambda: AppearancePanel(shell.workbench), "left")


class AppearancePanel(QWidget):
    def __init__(self, workbench: Workbench):
        super().__init__()
        self._workbench = workbench
        forms = [DocumentForm(workbench, "style", names) for names in (_POINTS, _BY_NUMBER, _EDGES, _LABELS, _VIEW)]
        points, by_number, edges, labels, view = forms
        self.editors = {name: editor.widget for form in forms for name, editor in form.editors.items()}
        self.scale = SettingsForm(_Scale())
        self.scale.edited.connect(self._store_scale)
        self.shades = EdgeShades(workbench)
        self.reset = button("Reset appearance", self._reset, tip="Make everything here automatic again.")
        self.sections = {
            "Points": Section("Points", points, expanded=True),
            "Points by a number": Section("Points by a number", stacked(by_number, self.scale), expanded=True),
            "Edges": Section("Edges", stacked(edges, self.shades), expanded=True),
            "Labels": Section("Labels", labels, expanded=True),
            "View": Section("Legend, background and more", view),
        }
        self.setLayout(column(*self.sections.values(), self.reset, STRETCH, margin=10))
        align_labels(*forms, self.scale)
        workbench.changed.connect(self._follow)
        self._follow(frozenset({"style"}))

    def _follow(self, changed: frozenset[str]) -> None:
        if changed.isdisjoint({"style", "attributes", "names"}):
            return
        document = self._workbench.document
        for name, applies in _APPLIES.items():
            self.editors[name].setEnabled(applies(document.style))
        self.reset.setEnabled(document.style != Style())
        attribute = numeric_column(document, document.style.colour_by)
        self.scale.setVisible(attribute is not None)
        if attribute:
            self.scale.show_settings(_Scale(**vars(attribute.gradient or Gradient())))
            for name, bound in zip(("low", "high"), value_range(attribute), strict=True):
                self.scale.editors[name].widget.setProperty("placeholderText", f"{bound:.6g}")

    def _store_scale(self) -> None:
        document = self._workbench.document
        if attribute := numeric_column(document, document.style.colour_by):
            graded = replace(attribute, gradient=Gradient(**vars(self.scale.settings)))
            self._workbench.edit("Change the colour scale", document.with_attributes(graded))

    def _reset(self) -> None:
        self._workbench.change("Reset the appearance", style=Style())
