"""The manual's pages, shown offline."""

import re
from collections.abc import Iterator
from importlib.resources import files

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser

from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.controls import icon_button
from clansqt.gui.toolkit.widgets import column, named, row

_WIDEST_PICTURE = 780
_UNKNOWN = QTextDocument.ResourceType.UnknownResource


class _Pages(QTextBrowser):
    """Qt sets Markdown without air, and gives its headings no anchors."""

    def doSetSource(self, name: QUrl | str, kind: QTextDocument.ResourceType = _UNKNOWN) -> None:
        super().doSetSource(name, kind)
        editing = QTextCursor(self.document())
        editing.beginEditBlock()
        for block in _blocks(self.document()):
            self._set_block(block)
        for table in self.document().findChildren(QTextTable):
            look = table.format()
            look.setCellPadding(5)
            look.setBorderBrush(self.palette().mid())
            look.setBorderStyle(look.BorderStyle.BorderStyle_Solid)
            look.setTopMargin(8)
            look.setBottomMargin(8)
            table.setFormat(look)
        editing.endEditBlock()
        self.scrollToAnchor(QUrl(name).fragment())

    def _set_block(self, block: QTextBlock) -> None:
        cursor, look = QTextCursor(block), block.blockFormat()
        if look.headingLevel():
            look.setTopMargin(22)
            look.setBottomMargin(6)
            anchor = QTextCharFormat()
            anchor.setAnchor(True)
            anchor.setAnchorNames([re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")])
            cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(anchor)
        elif look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            look.setBackground(self.palette().window())
            look.setNonBreakableLines(False)
        cursor.setBlockFormat(look)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        resource = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or resource is None:
            return resource
        picture, ratio = QImage.fromData(resource), self.devicePixelRatioF()
        width = min(picture.width(), round(_WIDEST_PICTURE * ratio))
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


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
        self.resize(QSize(880, 760).boundedTo(self.screen().availableSize() * 0.9))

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
