"""The Help menu: the manual, offline; the controls; About."""

import sys
from html import escape
from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser

from clansqt.gui.commands import Command
from clansqt.gui.controls import icon_button
from clansqt.gui.shell import Shell
from clansqt.gui.widgets import column, named, native_keys, row

_WIDEST_PICTURE = 780


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        resource = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or resource is None:
            return resource
        picture, ratio = QImage.fromData(resource), self.devicePixelRatioF()
        width = min(picture.width(), round(_WIDEST_PICTURE * ratio))
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, shell: Shell):
        super().__init__(shell)
        self.setWindowTitle("clansqt manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages = named(_Pages(openLinks=False), "Manual")
        self.pages.document().setDocumentMargin(18)
        self.pages.anchorClicked.connect(self._follow)
        search = named(QLineEdit(placeholderText="Find on this page"), "Find on this page")
        search.returnPressed.connect(lambda: self._find(search.text()))
        back = icon_button("mdi6.arrow-left", "Back", self.pages.backward)
        contents = icon_button("mdi6.home-outline", "Contents", self.show_contents)
        self.setLayout(column(row(back, contents, search), self.pages, margin=8))
        self.resize(880, 680)

    def show_contents(self) -> None:
        self.pages.setSource(QUrl.fromLocalFile(str(files("clansqt.manual") / "index.md")))

    def _follow(self, link: QUrl) -> None:
        target = self.pages.source().resolved(link)
        if target.isLocalFile():
            self.pages.setSource(target)
        else:
            QDesktopServices.openUrl(target)

    def _find(self, text: str) -> None:
        if not self.pages.find(text):
            self.pages.moveCursor(self.pages.textCursor().MoveOperation.Start)
            self.pages.find(text)


def _controls_page(shell: Shell) -> str:
    from clansqt.gui.canvas import CONTROLS

    shortcuts = [(keys, action.iconText()) for action in shell.actions() if (keys := native_keys(action))]
    return "".join(
        f"<h2>{title}</h2><table cellpadding=3>"
        + "".join(f"<tr><td width=240><b>{escape(how)}</b></td><td>{escape(what)}</td></tr>" for how, what in rows)
        + "</table>"
        for title, rows in (("In a view", CONTROLS), ("Shortcuts", shortcuts))
    )


def install(shell: Shell) -> None:
    def show_manual() -> None:
        manual = Manual(shell)
        manual.show_contents()
        manual.show()

    def show_controls() -> None:
        manual = Manual(shell)
        manual.pages.setHtml(_controls_page(shell))
        manual.show()

    def show_about() -> None:
        from clansqt.gui import about

        about.show_about(shell)

    def add_launcher() -> None:
        from clansqt.workflows.shortcut import add_shortcut

        shell.workbench.jobs.start("Adding the launcher", add_shortcut, shell.workbench.tell)

    if not getattr(sys, "frozen", False):
        title = "Add the launcher and the .clans file type"
        shell.add_commands(Command("help.shortcut", title, "Help", add_launcher, needs="nothing", section=70))
    shell.add_commands(
        Command("help.manual", "Manual", "Help", show_manual, "F1", needs="nothing"),
        Command("help.controls", "Mouse and keyboard", "Help", show_controls, "Ctrl+/", needs="nothing"),
        Command("help.about", "About clansqt", "Help", show_about, needs="nothing", section=90),
    )
