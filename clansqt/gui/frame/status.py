"""The status bar: what the map holds, and what is being worked on."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from clansqt.core.wording import counted
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.jobs import Job, Jobs, Latest
from clansqt.gui.frame.shell import Shell
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.widgets import button, named, plain_label, row

_STEPS = 1000


class JobStatus(QWidget):
    """The newest job with a label. Jobs that end at once never show."""

    def __init__(self, jobs: Jobs):
        super().__init__()
        self._jobs = jobs
        self.label = plain_label(wrap=False)
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(120)
        self.cancel_button = button("Cancel", self.cancel)
        self.cancel_button.setStyleSheet("padding: 0 8px")
        self.setLayout(row(self.label, self._bar, self.cancel_button))
        self._timer = QTimer(self, interval=120)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(lambda: self._timer.isActive() or self._timer.start())

    @property
    def job(self) -> Job | None:
        return next((job for job in reversed(self._jobs.running) if job.label and not job.cancelled), None)

    def cancel(self) -> None:
        if job := self.job:
            job.cancel()

    def _refresh(self) -> None:
        job = self.job
        self.setVisible(job is not None)
        if job is None:
            self._timer.stop()
            return
        self.label.setText(job.text)
        self._bar.setMaximum(0 if job.share is None else _STEPS)
        self._bar.setValue(round((job.share or 0) * _STEPS))


class Counts(QLabel):
    def __init__(self, workbench: Workbench):
        super().__init__()
        self._workbench = workbench
        self._edges: int | None = None
        self._counting = Latest(workbench.jobs)
        workbench.changed.connect(self._follow)
        workbench.selection_changed.connect(self._show)

    def _follow(self, changed: frozenset[str]) -> None:
        if changed & {"pairs", "rule", "scope"}:
            document = self._workbench.document
            if "pairs" in changed:
                self._counting.cancel()
                self._show_edges(None)
            self._counting.request(lambda: len(document.edges), self._show_edges)

    def _show_edges(self, count: int | None) -> None:
        self._edges = count
        self._show()

    def _show(self) -> None:
        document, selected = self._workbench.document, len(self._workbench.selection)
        parts = [counted(document.size, "node")]
        if not document.scope.is_whole:
            parts[0] = f"{'Subset: ' if document.scope.subsets else ''}{len(document.rows):,} of {parts[0]}"
        if self._edges is not None:
            parts.append(counted(self._edges, "edge"))
        self.setText("  ·  ".join([*parts, f"{selected:,} selected "]))


def install(shell: Shell) -> None:
    workbench = shell.workbench
    status = JobStatus(workbench.jobs)
    shell.statusBar().addPermanentWidget(status)
    shell.statusBar().addPermanentWidget(Counts(workbench))
    status.hide()

    def cancel_or_deselect() -> None:
        if status.job:
            status.cancel()
        elif workbench.is_open:
            workbench.select([])

    shell.add_commands(Command("escape", "Cancel", None, cancel_or_deselect, "Esc", needs="nothing"))
