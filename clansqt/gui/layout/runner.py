"""Runs the layout on a thread, and feeds its positions to the document."""

import time
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from clansqt.core.progress import report
from clansqt.core.settings import Settings, option
from clansqt.gui.frame.jobs import Job
from clansqt.gui.frame.workbench import Workbench
from clansqt.model.arrays import Rows
from clansqt.model.document import Document

_FRAME_SECONDS = 1 / 60
_WATCHED_STEPS = 45
"""A small map would settle between two frames. This many steps are shown one by one."""


@dataclass(frozen=True)
class RunSettings(Settings):
    method: str = option(
        "settle",
        "Method",
        "Settling finds the balance of the forces and stops by itself. "
        "Classic rounds move the points as Java CLANS does, and never come to rest.",
        choices={"settle": "Settle", "classic": "Classic rounds"},
    )
    rounds: int | None = option(
        None,
        "Round limit",
        "Stop after this many rounds, instead of running until paused.",
        unset="None",
        of=int,
        limits=(1, 10**9),
    )
    selection_only: bool = option(
        False, "Move only the selection", "The other points stay where they are, but still push and pull."
    )
    live: bool = option(
        True,
        "Resettle after each change",
        "Move the map whenever the cutoff, the forces or the items change.",
    )


class _Drive:
    """What the two threads share. The worker leaves its newest frame here, so frames never queue up."""

    def __init__(self, document: Document, settings: RunSettings, movable: Rows | None):
        self.target = self.followed = document
        """The document to lay out. The GUI thread may swap in one with another cutoff or other forces."""
        self.frame: Document | None = None
        self.status = "Starting…"
        self.classic = settings.method == "classic"
        self._rounds, self._movable = settings.rounds if self.classic else None, movable

    def work(self) -> None:
        from clansqt.workflows.layout import start_run

        document = self.followed
        while True:
            run = start_run(document, classic=self.classic, rounds=self._rounds, movable=self._movable)
            steps = 0
            while not run.finished and (not steps or self.target is self.followed):
                report("Settling")
                started = time.perf_counter()
                run.step()
                steps += 1
                if self.frame is None:
                    self.frame, self.status = run.applied_to(document), run.status
                if steps < _WATCHED_STEPS:
                    time.sleep(max(0, _FRAME_SECONDS - (time.perf_counter() - started)))
            if self.target is self.followed:
                self.frame, self.status = run.applied_to(document), run.status
                return
            self.followed = self.target
            document = run.applied_to(document).changed(rule=self.followed.rule, forces=self.followed.forces)


class LayoutRunner(QObject):
    """Decides when the map moves. A run belongs to the step of undo that started it."""

    changed = Signal()

    def __init__(self, workbench: Workbench):
        super().__init__(workbench)
        self.settings = RunSettings()
        self.status = ""
        self._workbench = workbench
        self._drive: _Drive | None = None
        self._job: Job | None = None
        self._gesture = object()
        self._applying = False
        self._timer = QTimer(self, interval=round(_FRAME_SECONDS * 1000), timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._take_frame)
        workbench.loaded.connect(self._follow_load)
        workbench.edited.connect(self._follow_edit)
        workbench.restored.connect(self._follow_undo)

    @property
    def is_running(self) -> bool:
        return self._drive is not None

    def start(self, gesture: object = None) -> None:
        self.pause()
        workbench = self._workbench
        self._gesture = gesture or object()
        only_selection = self.settings.selection_only and len(workbench.selection)
        drive = _Drive(workbench.document, self.settings, workbench.selection if only_selection else None)
        self._drive = drive
        self._job = workbench.jobs.start(None, drive.work, lambda _: self._finish(drive))
        self._job.afterwards.append(lambda: self.pause() if self._drive is drive else None)
        self._timer.start()
        self._set_status(drive.status)

    def pause(self, status: str = "Paused") -> None:
        if self._job:
            self._job.cancel()
            self._timer.stop()
            self._drive = self._job = None
            self._set_status(status)

    def restart(self) -> None:
        """From new random positions."""
        from clansqt.workflows.layout import scattered

        self._workbench.edit("Restart the layout", scattered(self._workbench.document, time.time_ns() % 2**31))

    def _finish(self, drive: _Drive) -> None:
        self._take_frame()
        if drive.target is drive.followed:
            self.pause(drive.status)
        else:
            self.start(self._gesture)

    def _take_frame(self) -> None:
        drive = self._drive
        if drive is None or (frame := drive.frame) is None:
            return
        drive.frame = None
        forces = self._workbench.document.forces
        if drive.target is drive.followed:
            forces = replace(forces, temperature=frame.forces.temperature)
        self._applying = True
        try:
            self._workbench.change(
                "Layout",
                gesture=self._gesture,
                positions=frame.positions,
                laid_out=frame.laid_out,
                rounds_done=frame.rounds_done,
                forces=forces,
            )
        finally:
            self._applying = False
        self._set_status(drive.status)

    def _follow_load(self) -> None:
        self.pause()
        self._set_status("Layout as saved")
        if not self._workbench.document.laid_out:
            self.start()

    def _follow_edit(self, fields: frozenset[str], gesture: object) -> None:
        if self._applying or fields.isdisjoint({"positions", "pairs", "scope", "rule", "forces"}):
            return
        document = self._workbench.document
        if self._drive and fields.isdisjoint({"positions", "pairs", "scope"}):
            self._drive.target, self._gesture = document, gesture
        elif "positions" in fields and "pairs" not in fields and document.laid_out:
            self._stand_still()
        elif self.settings.live or self._drive or not document.laid_out:
            self.start(gesture)
        else:
            self._stand_still()

    def _follow_undo(self, fields: frozenset[str]) -> None:
        if fields & {"positions", "pairs", "scope", "rule", "forces"}:
            self._stand_still()

    def _stand_still(self) -> None:
        self.pause()
        self._set_status("Paused")

    def _set_status(self, status: str) -> None:
        self.status = status
        self.changed.emit()
