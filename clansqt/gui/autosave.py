"""Keeps a copy of unsaved work in clansqt's own folder, and offers it after a crash."""

import os
import shutil
import time
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from clansqt.core.errors import UserError
from clansqt.core.folders import own_folder
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.messages import Banner
from clansqt.gui.frame.shell import Shell
from clansqt.gui.frame.workbench import differing
from clansqt.gui.toolkit.preferences import preference, set_preference
from clansqt.model.document import Document
from clansqt.model.recipe import Note

_INTERVALS = {1: "Every minute", 5: "Every 5 minutes", 15: "Every 15 minutes", 0: "Never"}
_REST_PER_SECOND_SPENT = 20


class _Slot:
    """A folder with one window's copy. Its lock tells a running window from one that crashed."""

    def __init__(self, folder: Path):
        self.folder, self.map, self.title = folder, folder / "map.clans", folder / "title.txt"
        self._lock = QLockFile(str(folder / "lock"))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


class Autosave(QObject):
    def __init__(self, shell: Shell):
        super().__init__(shell)
        self._shell, self._workbench = shell, shell.workbench
        self._root = own_folder("data") / "recovery"
        self._slot = _Slot(self._root / os.urandom(8).hex())
        self._copied: Document | None = None
        self._rest_until = 0.0
        self._writer = Latest(self._workbench.jobs)
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self.write() if time.monotonic() >= self._rest_until else None)
        self.set_interval(preference("autosave", 1))
        self._workbench.state_changed.connect(self._drop_needless_copy)
        shell.faulted.connect(self.write)
        shell.closed.connect(lambda: self._slot.remove())
        for folder in sorted(self._root.glob("*")):
            self._offer(_Slot(folder))

    def set_interval(self, minutes: int) -> None:
        self.minutes = minutes
        set_preference("autosave", minutes)
        self._timer.stop()
        if minutes:
            self._timer.start(minutes * 60_000)

    def write(self) -> None:
        if not self._workbench.is_modified:
            return
        document, title, slot = self._workbench.document, self._workbench.title, self._slot
        if self._copied is not None and differing(self._copied, document) <= {"cameras"}:
            return

        def work() -> float:
            from clansqt.workflows.saving import save

            started = time.monotonic()
            slot.folder.mkdir(parents=True, exist_ok=True)
            slot.claim()
            slot.title.write_text(title, encoding="utf-8")
            save(document, slot.map)
            return time.monotonic() - started

        def written(seconds: float) -> None:
            self._copied = document
            self._rest_until = time.monotonic() + seconds * _REST_PER_SECOND_SPENT
            self._drop_needless_copy()

        self._writer.request(work, written, self._explain)

    def _explain(self, error: Exception) -> None:
        if isinstance(error, OSError | UserError):
            self._workbench.note([Note(f"Autosave failed, so save your work yourself. {error}")])
        else:
            self._workbench.fail(error)

    def _drop_needless_copy(self) -> None:
        if self._copied is not None and not self._workbench.is_modified and not self._writer.busy:
            self._copied = None
            self._slot.remove()

    def _offer(self, slot: _Slot) -> None:
        if not slot.claim():
            return
        if not (slot.map.exists() and slot.title.exists()):
            slot.remove()
            return
        title = slot.title.read_text(encoding="utf-8")
        when = datetime.fromtimestamp(slot.map.stat().st_mtime)
        text = f"clansqt did not close properly. It kept your unsaved work on “{title}” from {when:%d %B, %H:%M}."
        recover = partial(self._shell.when_safe_to_leave, partial(self._recover, slot, title))
        Banner(self._shell, "note", text, choices={"Recover": recover, "Discard": slot.remove})
        self._shell.closed.connect(lambda: slot.release())

    def _recover(self, slot: _Slot, title: str) -> None:
        def work() -> Document:
            from clansqt.workflows.opening import open_document

            return open_document([slot.map])

        def show(document: Document) -> None:
            self._writer.cancel()
            self._workbench.load(document, title, saved=False)
            # The copy stays, as this window's own, until the work is saved.
            self._slot.remove()
            self._slot, self._copied = slot, document

        self._workbench.jobs.start("Recovering", work, show)


def install(shell: Shell) -> None:
    autosave = Autosave(shell)

    def is_chosen(minutes: int) -> bool:
        return autosave.minutes == minutes

    shell.add_commands(
        *(
            Command(
                f"autosave.{minutes}", title, "File/Autosave", partial(autosave.set_interval, minutes),
                needs="nothing", checked=partial(is_chosen, minutes), section=20,
            )
            for minutes, title in _INTERVALS.items()
        )
    )  # fmt: skip
