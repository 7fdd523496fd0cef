"""Opening, saving, and never losing work on the way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox

from clansqt.core.examples import RESOURCES, examples
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.jobs import Job
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.file_dialogs import ask_folder, ask_open_paths, ask_save_path
from clansqt.gui.toolkit.preferences import add_recent_file, recent_files, set_preference
from clansqt.gui.toolkit.widgets import plain_menu_text
from clansqt.model.document import Document
from clansqt.model.recipe import Note

Button = QMessageBox.StandardButton
Key = QKeySequence.StandardKey
Then = Callable[[], object]

_VALUE_FORMATS = {
    ".csv": "Square matrix",
    ".tsv": "Edge list",
    ".phy": "PHYLIP matrix",
    ".nex": "NEXUS distances",
}


class Documents(QObject):
    def __init__(self, shell: Shell):
        super().__init__(shell)
        self._shell, self._workbench = shell, shell.workbench
        self._saving: Job | None = None
        self._asked_for: Sequence[Path] = ()
        self._stamp: tuple[int, int] | None = None
        self._workbench.loaded.connect(self._follow_load)
        self._workbench.state_changed.connect(self._show_title)
        shell.add_commands(*self._commands())
        self._recent = shell.menu("File/Open recent")
        self._recent.aboutToShow.connect(self._list_recent)

    def _commands(self) -> list[Command]:
        shell = self._shell

        def choose_files() -> None:
            self.open(ask_open_paths(shell, "Open a map or data", several=True))

        def choose_folder() -> None:
            if folder := ask_folder(shell, "Open a folder of data"):
                self.open([folder])

        def opener(name: str, title: str, menu: str, run: Then) -> Command:
            return Command(name, title, menu, run, needs="nothing", section=10)

        return [
            Command(
                "file.open", "Open…", "File", choose_files, Key.Open, "mdi6.folder-open-outline",
                needs="nothing", section=10, toolbar=10,
            ),
            opener("file.open_folder", "Open folder…", "File", choose_folder),
            opener("file.recent", "No recent files", "File/Open recent", lambda: None),
            *(
                opener(f"example.{each.path.stem}", each.title, "File/Open example", partial(self.open, [each.path]))
                for each in examples()
            ),
            Command(
                "file.save", "Save", "File", self.save, Key.Save, "mdi6.content-save-outline",
                section=20, toolbar=10,
            ),
            Command("file.save_as", "Save as…", "File", self.save_as, "Ctrl+Shift+S", section=20),
            Command("file.export_values", "Pair values…", "File/Export", self._export_values),
            Command("file.quit", "Quit", "File", shell.close, "Ctrl+Q", needs="nothing", section=99),
        ]  # fmt: skip

    def open(self, paths: Sequence[Path]) -> None:
        def request() -> None:
            self._asked_for = paths
            self._shell.open_requested.emit(list(paths))

        if paths:
            self.when_safe_to_leave(request)

    def when_safe_to_leave(self, then: Then) -> None:
        """Call `then` once the work is saved or given up, which may be later, or never."""
        if self._saving:
            self._saving.afterwards.append(lambda: self.when_safe_to_leave(then))
        elif not self._workbench.is_modified:
            then()
        else:
            question = f"Save the changes to “{self._workbench.title}”?"
            answer = self._ask(question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
            if answer == Button.Save:
                self.save(then)
            elif answer == Button.Discard:
                then()

    def save(self, then: Then = lambda: None) -> None:
        path = self._workbench.path
        if self._saving:
            self._saving.afterwards.append(lambda: self.save(then))
        elif path is None:
            self.save_as(then)
        elif _stamp(path) in (self._stamp, None):
            self._write(path, then)
        else:
            question = (
                f"“{path.name}” was changed by another program or window after it was opened here. "
                "Save this map under another name, so that both are kept?"
            )
            answer = self._ask(question, Button.Yes | Button.Cancel, Button.Yes)
            if answer == Button.Yes:
                self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        if self._saving:
            self._saving.afterwards.append(lambda: self.save_as(then))
        elif path := ask_save_path(self._shell, "Save the map", {".clans": "CLANS map"}):
            self._write(path, then)

    def _write(self, path: Path, then: Then) -> None:
        document, history = self._workbench.document, self._workbench.history

        def saved() -> None:
            self._saving = None
            add_recent_file(path)
            if self._workbench.history is history:
                self._stamp = _stamp(path)
                self._workbench.mark_saved(document, path)
            then()

        def forget() -> None:
            if self._saving is job:
                self._saving = None

        as_seen = document.changed(views=replace(document.views, front=self._shell.front_view))
        job = self._workbench.write(path, lambda: _save(as_seen, path), saved)
        job.afterwards.append(forget)
        self._saving = job

    def _export_values(self) -> None:
        document = self._workbench.document
        if path := ask_save_path(self._shell, "Export the pair values", _VALUE_FORMATS, "values"):
            self._workbench.write(path, lambda: _save(document, path))

    def _ask(self, question: str, buttons: QMessageBox.StandardButton, default: QMessageBox.StandardButton) -> int:
        box = QMessageBox(QMessageBox.Icon.Question, "clansqt", question, buttons, self._shell)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(default)
        answer = box.exec()
        box.deleteLater()
        return answer

    def _follow_load(self) -> None:
        path = self._workbench.path
        if path and path.absolute().is_relative_to(RESOURCES):
            self._workbench.path = None
        elif len(self._asked_for) == 1:
            add_recent_file(self._asked_for[0])
            set_preference("folder", str(self._asked_for[0].absolute().parent))
        self._asked_for = ()
        self._stamp = _stamp(path) if path else None

    def _show_title(self) -> None:
        self._shell.setWindowTitle(f"{self._workbench.title.replace('[*]', '[*][*]')}[*] – clansqt")
        self._shell.setWindowModified(self._workbench.is_modified)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            entry = self._recent.addAction(plain_menu_text(path.name), partial(self.open, [path]))
            entry.setStatusTip(str(path))
        if self._recent.isEmpty():
            self._recent.addAction("No recent files").setEnabled(False)


def _save(document: Document, path: Path) -> tuple[Note, ...]:
    from clansqt.workflows.saving import save

    return save(document, path)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
