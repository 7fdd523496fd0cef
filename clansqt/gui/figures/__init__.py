"""The commands that turn the active view into a figure: export, copy and print."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from clansqt.core.errors import UserError
from clansqt.gui.canvas import active_view
from clansqt.gui.figures.preview import Export, FigureDialog
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.file_dialogs import ask_save_path
from clansqt.model.figure import Figure

if TYPE_CHECKING:
    from clansqt.scene.shot import Shot


def install(shell: Shell) -> None:
    figures = _Figures(shell)
    shell.add_commands(
        Command(
            "figure.export", "Export figure…", "File", figures.export, "Ctrl+Shift+F", "mdi6.image-outline",
            "Save the view as PDF, SVG, PNG, TIFF or JPEG.", section=40, toolbar=50,
        ),
        Command(
            "figure.copy", "Copy figure", "Edit", figures.copy, "Ctrl+Shift+C",
            tip="Put the view on the clipboard, with the settings of the last export.", section=20,
        ),
        Command("figure.print", "Print…", "File", figures.print, "Ctrl+P", "mdi6.printer-outline", section=80),
    )  # fmt: skip


class _Figures:
    def __init__(self, shell: Shell):
        self._shell = shell
        self._figure, self._export = Figure(width=180, unit="mm"), Export()

    def _shot(self) -> "Shot":
        view = active_view(self._shell)
        if view is None or view.shot is None or not view.shot.layers:
            raise UserError("This view shows nothing to make a figure of.")
        # A frame may lag behind the last edit or move.
        return replace(view.shot, source=view.feed.scene or view.shot.source, viewpoint=view.viewpoint())

    def export(self) -> None:
        from clansqt.workflows.figures import PICTURE_KINDS, write_scene

        shell, shot = self._shell, self._shot()
        dialog = FigureDialog(shell, shot, self._figure, self._export)
        accepted = dialog.exec()
        figure, export = self._figure, self._export = dialog.figure, dialog.choices.settings
        dialog.deleteLater()
        kinds = {export.kind: PICTURE_KINDS[export.kind], **PICTURE_KINDS}
        if accepted and (path := ask_save_path(shell, "Export the figure", kinds, shell.active_view)):

            def work() -> None:
                write_scene(shot.source, path, figure, export.seen(shot))

            shell.workbench.write(path, work)

    def copy(self) -> None:
        from clansqt.render.figure import page_image
        from clansqt.render.page import lay_out

        workbench, shot, figure = self._shell.workbench, self._shot(), self._figure

        def paste(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            workbench.tell(f"Copied the figure, {image.width():,} × {image.height():,} pixels")

        seen = self._export.seen(shot)
        workbench.jobs.start("Copying the figure", lambda: page_image(lay_out(shot.source, figure, seen)), paste)

    def print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        from clansqt.render.figure import print_scene

        workbench, shot = self._shell.workbench, self._shot()
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(workbench.title)
        layout = printer.pageLayout()
        wide = shot.viewpoint.width > shot.viewpoint.height
        printer.setPageOrientation(layout.Orientation.Landscape if wide else layout.Orientation.Portrait)
        dialog = QPrintDialog(printer, self._shell)
        accepted = dialog.exec()
        dialog.setParent(None)
        if accepted:
            work = partial(print_scene, shot.source, shot.viewpoint, printer)
            workbench.jobs.start("Printing", work, lambda _: workbench.tell("Sent to the printer"), must_finish=True)
