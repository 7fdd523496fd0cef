"""The measure, its options, and the filter."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from clansqt.gui.data.parts import Picker, form, replace_content
from clansqt.gui.toolkit.controls import Section
from clansqt.gui.toolkit.forms import SettingsForm
from clansqt.gui.toolkit.widgets import column, plain_label, plain_tip, stacked
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Recipe

if TYPE_CHECKING:
    from clansqt.gui.data.findings import Findings


class MeasureForm(QWidget):
    def __init__(self, revise: Callable[..., object], answer: Callable[[str, object], object]):
        super().__init__()
        self._revise = revise
        self._findings: Findings | None = None
        self.options: SettingsForm | None = None
        self.measure = Picker("Measure", lambda name: revise(measure=name, options={}))
        self.values = Picker("Values", lambda kind: answer("values", kind), "What the file's numbers are.")
        self.filter_column = Picker("Filter", self._filter_by, "Compare all items, or only one class of them.")
        self.filter_value = Picker("Only", lambda where: revise(where=where))
        self._description = plain_label(role="hint")
        self._holder = column()
        options = stacked(self._description, self._holder)
        self._options = Section("Options of the measure", options)
        self._form = form(
            ("Measure", self.measure),
            ("Values", self.values),
            ("Filter", self.filter_column),
            ("Only", self.filter_value),
        )
        self.setLayout(column(self._form, self._options))

    def show_recipe(self, recipe: Recipe, findings: "Findings") -> None:
        self._findings = findings
        measures = {measure.name: measure for measure in findings.measures}
        self._form.setRowVisible(self.measure, bool(measures))
        self._options.setVisible(bool(measures))
        if measures:
            measure = measures.get(recipe.measure or "", findings.measures[0])
            self.measure.offer({name: each.label for name, each in measures.items()}, measure.name)
            self.measure.setToolTip(plain_tip(measure.description))
            self._description.setText(measure.description)
            known = {name: value for name, value in recipe.options.items() if name in measure.settings.options()}
            self._show_options(measure.settings(**known))
        self._form.setRowVisible(self.values, findings.kind is not None)
        self.values.offer({kind: f"{kind.label}s".replace("ys", "ies") for kind in Kind}, findings.kind)

        column_name = recipe.where[0][0] if recipe.where else None
        names = dict.fromkeys([*findings.filters, *filter(None, [column_name])])
        self.filter_column.offer({None: "None: all items", **{name: name for name in names}}, column_name)
        classes = findings.filters.get(column_name or "", [])
        labels: dict[Any, str] = {((column_name, value),): f"{value} ({count:,})" for value, count in classes}
        labels.setdefault(recipe.where, ", ".join(f"{name} = {value}" for name, value in recipe.where))
        self.filter_value.offer(labels, recipe.where)
        self._form.setRowVisible(self.filter_column, bool(names))
        self._form.setRowVisible(self.filter_value, bool(recipe.where))

    def _show_options(self, settings: Any) -> None:
        if self.options and type(self.options.settings) is type(settings):
            self.options.show_settings(settings)
            return
        made = self.options = SettingsForm(settings)
        made.edited.connect(lambda *_: self._revise(options=asdict(made.settings)))
        replace_content(self._holder, made)

    def _filter_by(self, name: str | None) -> None:
        classes = self._findings.filters.get(name or "") if self._findings else None
        self._revise(where=((name, classes[0][0]),) if classes else ())
