"""The Layout panel."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from clansqt.core.settings import Settings, option
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.shell import Shell
from clansqt.gui.layout.histogram import CutoffHistogram, histogram_of
from clansqt.gui.layout.runner import LayoutRunner
from clansqt.gui.toolkit.controls import Section
from clansqt.gui.toolkit.forms import DocumentForm, SettingsForm, align_labels
from clansqt.gui.toolkit.widgets import STRETCH, button, column, plain_label, row, stacked
from clansqt.model.pairs import PairList

_FORCES = ("attraction", "repulsion", "gravity", "attraction_exponent", "repulsion_exponent")
_CLASSIC = ("max_move", "dampening", "cooling", "temperature")


@dataclass(frozen=True)
class _Repeats(Settings):
    best_only: bool = option(
        False,
        "Use only a pair's best hit",
        "By default the repeated hits of a pair are combined: E-values multiply, and scores add up.",
    )


class LayoutPanel(QWidget):
    def __init__(self, shell: Shell, runner: LayoutRunner):
        super().__init__()
        self._workbench = workbench = shell.workbench
        self._runner = runner
        self._binning = Latest(workbench.jobs)
        self.start_button = button("Start", shell.action("layout.run").trigger, primary=True)
        self.restart_button = button("Restart", runner.restart, tip="Start again from random positions.")
        self.dimensions = DocumentForm(workbench, "forces", ["dims"])
        self._values_title = plain_label(role="heading")
        self.histogram = CutoffHistogram()
        self.histogram.moved.connect(self._move_cutoff)
        self.rule = DocumentForm(workbench, "rule", ["cutoff", "strongest"])
        self.rule.editors["strongest"].widget.setProperty("specialValueText", "Off")
        self.forces = DocumentForm(workbench, "forces", _FORCES)
        self.method = SettingsForm(runner.settings)
        self.method.edited.connect(self._change_method)
        self._classic = DocumentForm(workbench, "forces", _CLASSIC)
        movement = stacked(self.method, self._classic)
        self._best_only = SettingsForm(_Repeats())
        self._best_only.edited.connect(self._change_repeats)
        attraction = stacked(DocumentForm(workbench, "rule", ["rescale"]), self._best_only)
        align_labels(self.dimensions, self.rule, self.forces)
        self.setLayout(
            column(
                row(self.start_button, self.restart_button),
                self.dimensions,
                self._values_title,
                self.histogram,
                self.rule,
                Section("Forces", self.forces, expanded=True),
                Section("Movement", movement),
                Section("From values to attraction", attraction),
                STRETCH,
                margin=10,
            )
        )
        workbench.changed.connect(self._follow)
        runner.changed.connect(self._show_running)
        self._follow(frozenset({"pairs", "rule"}))
        self._show_running()
        self._show_method()

    def _follow(self, changed: frozenset[str]) -> None:
        document = self._workbench.document
        if changed & {"pairs", "scope"}:
            pairs = document.pairs
            self._values_title.setText(f"{pairs.kind.label} cutoff")
            self._best_only.setVisible(isinstance(pairs, PairList))
            self._best_only.show_settings(_Repeats(isinstance(pairs, PairList) and pairs.best_only))
            self._binning.request(lambda: histogram_of(document.shown_pairs), self.histogram.show_histogram)
        if "rule" in changed:
            self.histogram.show_cutoff(document.rule.cutoff)
            self.histogram.setEnabled(not document.rule.strongest)
            self.rule.editors["cutoff"].widget.setEnabled(not document.rule.strongest)

    def _move_cutoff(self, cutoff: float, gesture: object) -> None:
        rule = replace(self._workbench.document.rule, cutoff=cutoff)
        self._workbench.change("Move the cutoff", gesture=gesture, rule=rule)

    def _change_repeats(self, _: str, best_only: bool) -> None:
        pairs = self._workbench.document.pairs
        if isinstance(pairs, PairList):
            self._workbench.change("Change how repeats merge", pairs=replace(pairs, best_only=best_only))

    def _change_method(self) -> None:
        self._runner.settings = self.method.settings
        self._show_method()
        if self._runner.is_running:
            self._runner.start()

    def _show_method(self) -> None:
        classic = self._runner.settings.method == "classic"
        self.method.set_shown("rounds", classic)
        self._classic.setVisible(classic)

    def _show_running(self) -> None:
        self.start_button.setText("Pause" if self._runner.is_running else "Start")
