"""Asking for files and folders. Each dialog starts in the folder that was used last."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox

from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.preferences import preference, set_preference
from clansqt.gui.toolkit.widgets import plain_tip


def ask_open_paths(shell: Shell, title: str, kinds: str = "All files (*)", *, several: bool = False) -> list[Path]:
    dialog = _dialog(shell, title, kinds)
    mode = QFileDialog.FileMode
    dialog.setFileMode(mode.ExistingFiles if several else mode.ExistingFile)
    return _chosen(dialog)


def ask_folder(shell: Shell, title: str) -> Path | None:
    dialog = _dialog(shell, title, "")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_chosen(dialog)), None)


def ask_save_path(shell: Shell, title: str, kinds: dict[str, str], part: str = "") -> Path | None:
    """`kinds` maps suffixes to descriptions, as {".png": "PNG image"}. The path ends in one of them.

    The suggested name is the document's, followed by `part`.
    """
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    dialog = _dialog(shell, title, ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(f"{Path(shell.workbench.title).stem} {part}".strip() + next(iter(kinds)))
    path = next(iter(_chosen(dialog)), None)
    if path is None or path.suffix.lower() in kinds:
        return path
    # The dialog took a dot in the name for a suffix, and so asked about the wrong file.
    path = path.with_name(path.name + filters[dialog.selectedNameFilter()])
    question = plain_tip(f"{path.name} already exists. Replace it?")
    if path.exists() and QMessageBox.question(shell, title, question) != QMessageBox.StandardButton.Yes:
        return None
    return path


def _dialog(shell: Shell, title: str, kinds: str) -> QFileDialog:
    return QFileDialog(shell, title, preference("folder", str(Path.home())), kinds)


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(each) for each in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        set_preference("folder", str(paths[0].parent))
    return paths
