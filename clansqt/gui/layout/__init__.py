"""The live layout: its runner, panel and commands."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QTimer

from clansqt.core.settings import Settings, option
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.layout.panel import LayoutPanel
from clansqt.gui.layout.runner import LayoutRunner
from clansqt.gui.toolkit.forms import SettingsForm, confirmed
from clansqt.gui.toolkit.widgets import plain_label
from clansqt.model.document import Document

_IDLE_BEFORE_WARM_UP_MS = 700
_LONGER_THAN_LOADING_MS = 1500


@dataclass(frozen=True)
class _Stability(Settings):
    runs: int = option(5, "Random starts", "How often the map is settled afresh.", limits=(2, 100))


def install(shell: Shell) -> None:
    workbench = shell.workbench
    runner = LayoutRunner(workbench)
    status = plain_label(wrap=False)
    shell.statusBar().addPermanentWidget(status)

    def show_status() -> None:
        status.setText(f"·  {runner.status} ")
        shell.refresh_commands()

    def toggle_dimensions() -> None:
        forces = workbench.document.forces
        workbench.change("Change dimensions", forces=replace(forces, dims=5 - forces.dims))

    runner.changed.connect(show_status)
    shell.add_commands(
        Command(
            "layout.run", "Run the layout", "Layout", lambda: runner.pause() if runner.is_running else runner.start(),
            "Ctrl+R", "mdi6.play-pause", "Start or pause.", checked=lambda: runner.is_running, section=10, toolbar=25,
        ),
        Command(
            "layout.restart", "Restart", "Layout", runner.restart, "Ctrl+Shift+R", "mdi6.restart",
            "Start again from random positions.", section=10, toolbar=25,
        ),
        Command(
            "layout.flat", "Flat (2D)", "Layout", toggle_dimensions, "Ctrl+D",
            checked=lambda: workbench.document.forces.dims == 2,
        ),
        Command(
            "layout.suggest", "Suggest a cutoff", "Layout", lambda: workbench.run_edit("Suggest a cutoff", _suggested)
        ),
        Command(
            "layout.stability", "Check stability…", "Layout", lambda: _check_stability(shell),
            tip="Settle from several random starts, and colour each point by how constant its neighbours are.",
            section=60,
        ),
    )  # fmt: skip
    shell.add_panel("Layout", lambda: LayoutPanel(shell, runner), "left")
    QTimer.singleShot(_IDLE_BEFORE_WARM_UP_MS, shell, lambda: _warm_up(shell))


def _suggested(document: Document) -> Document:
    from clansqt.model.strongest import suggested_cutoff
    from clansqt.workflows.layout import with_layout

    return with_layout(document, cutoff=suggested_cutoff(document.shown_pairs))


def _check_stability(shell: Shell) -> None:
    form = SettingsForm(_Stability())
    if confirmed(shell, "Check stability", plain_label(shell.action("layout.stability").statusTip()), form):
        runs = form.settings.runs

        def work(document: Document) -> Document:
            from clansqt.workflows.stability import with_stability

            return with_stability(document, runs)

        shell.workbench.run_edit("Check stability", work)


def _warm_up(shell: Shell) -> None:
    """Load the layout's kernels before they are needed. Only compiling them takes long enough to be told."""

    def work() -> None:
        from clansqt.workflows.layout import warm_up

        warm_up()

    note = plain_label("Compiling the layout for this computer. This happens once.", wrap=False)
    shell.statusBar().insertPermanentWidget(0, note)
    note.hide()
    QTimer.singleShot(_LONGER_THAN_LOADING_MS, note, note.show)
    shell.workbench.jobs.start(None, work).afterwards.append(note.deleteLater)
