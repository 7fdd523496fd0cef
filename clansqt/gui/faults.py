"""What happens after an error that nobody expected."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

from clansqt.core.folders import own_folder
from clansqt.gui.frame.shell import Shell
from clansqt.gui.help.about import versions
from clansqt.gui.toolkit.widgets import STRETCH, button, column, named, plain_label, row


class FaultDialog(QDialog):
    def __init__(self, shell: Shell):
        super().__init__(shell)
        self.setWindowTitle("Something went wrong")
        self.summary = plain_label()
        self.details = named(QPlainTextEdit(readOnly=True), "Details")
        copy = button("Copy details", lambda: QApplication.clipboard().setText(self.details.toPlainText()))
        buttons = row(copy, STRETCH, button("Close", self.accept, primary=True))
        self.setLayout(column(self.summary, self.details, buttons, margin=14))
        self.resize(640, 400)


def report_in(shell: Shell) -> None:
    """Log each unexpected error, show it, and put the user's work somewhere safe."""
    dialogs: list[FaultDialog] = []

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            shell.close()
            return
        when = datetime.now().isoformat(" ", "seconds")
        details = "\n".join([when, *versions(), "", "".join(traceback.format_exception(kind, error, trace))])
        log = own_folder("log") / "errors.log"
        summary = "clansqt met an error that it did not expect. Your map is still open, and you can save it."
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8") as stream:
                stream.write(details + "\n")
            summary += f" These details are also in {log}."
        if not dialogs:
            dialogs.append(FaultDialog(shell))
        if dialogs[0].isHidden():
            dialogs[0].summary.setText(summary)
            dialogs[0].details.setPlainText(details)
            dialogs[0].show()
            shell.faulted.emit()

    sys.excepthook = report
