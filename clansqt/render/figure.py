"""Pages as images, SVG and PDF."""

import re
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QImageWriter,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.atomic import replacing
from clansqt.model.figure import Figure
from clansqt.render.page import Page, lay_out
from clansqt.render.painter import ShotPainter, new_image
from clansqt.scene.edges import MOST_SEPARATE_EDGES
from clansqt.scene.layers import Haze, Layer, Lines, Markers, Scene
from clansqt.scene.shot import Shot, Viewpoint
from clansqt.scene.text import Text

MOST_VECTOR_MARKERS = 200_000
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_INCHES_A_METRE = 39.3701


def ensure_application() -> None:
    """Fonts need an application. One made here needs no display."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["clansqt", "-platform", "offscreen"])


def page_image(page: Page, density: float | None = None) -> QImage:
    density = density or page.density
    image = new_image(page.shot.viewpoint.width, page.shot.viewpoint.height, density)
    with QPainter(image) as painter:
        ShotPainter(painter, page.shot, density).paint(transparent=page.figure.transparent)
    image.setDevicePixelRatio(1)
    image.setDotsPerMeterX(round(page.figure.dpi * _INCHES_A_METRE))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def rasterised_kinds(shot: Shot) -> tuple[type[Layer], ...]:
    """The layers that are too vast to stay vectors."""
    if sum(len(each.positions) for each in shot.layers if isinstance(each, Markers)) > MOST_VECTOR_MARKERS:
        return Haze, Lines, Markers
    edges = sum(len(each.ends) for each in shot.layers if isinstance(each, Lines) and each.thinnable)
    is_hazy = any(isinstance(each, Haze) for each in shot.layers)
    return (Haze, Lines) if is_hazy or edges > MOST_SEPARATE_EDGES else ()


def _paint_vectors(page: Page, device: QPaintDevice, scale: float) -> None:
    """`scale` is the device's units for one pixel of the shot."""
    with QPainter(device) as painter:
        if not painter.isActive():
            raise UserError("The printer, or the file that it prints to, cannot be opened.")
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        ShotPainter(painter, page.shot, page.density).paint(
            transparent=page.figure.transparent, rasterised=rasterised_kinds(page.shot)
        )


def print_scene(scene: Scene, seen: Viewpoint, printer: QPagedPaintDevice) -> None:
    """On one page, as large as fits."""
    paper = printer.pageLayout().paintRect(QPageLayout.Unit.Inch)
    page = lay_out(scene, Figure(paper.width(), paper.height(), "in", transparent=not scene.style.background), seen)
    _paint_vectors(page, printer, printer.width() / page.shot.viewpoint.width)


def _write_image(kind: bytes, page: Page, buffer: QBuffer) -> None:
    image = page_image(page)
    if not page.figure.transparent:
        image.convertTo(QImage.Format.Format_RGB32)
    writer = QImageWriter(buffer, kind)
    if kind == b"jpeg":
        writer.setQuality(95)
    elif kind == b"tiff":
        writer.setCompression(1)  # LZW
    report("Compressing the picture")
    if not writer.write(image):
        raise UserError(f"The picture cannot be written: {writer.errorString()}.")


def _write_svg(page: Page, buffer: QBuffer) -> None:
    """Qt would cut a text wherever its script changes, so it writes numbers, and the texts are put in after."""
    from PySide6.QtSvg import QSvgGenerator

    texts: list[str] = []

    def numbered(text: Text) -> Text:
        texts.append(escape(_NOT_IN_XML.sub("", text.text), quote=False))
        return text._replace(text=str(len(texts) - 1))

    shot, drawn = page.shot, QBuffer()
    under, over = (replace(each, texts=list(map(numbered, each.texts))) for each in (shot.under, shot.over))
    labels = [label._replace(text=numbered(label.text)) for label in shot.labels]
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(drawn)
    generator.setResolution(page.figure.dpi)
    generator.setSize(QSize(page.width, page.height))
    generator.setViewBox(QRectF(0, 0, shot.viewpoint.width, shot.viewpoint.height))
    generator.setDescription("Made with clansqt")
    _paint_vectors(replace(page, shot=replace(shot, under=under, over=over, labels=labels)), generator, 1)
    buffer.write(re.sub(rb"(?<=>)\d+(?=</text)", lambda number: texts[int(number[0])].encode(), drawn.data().data()))


def _write_pdf(page: Page, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setCreator("clansqt")
    writer.setResolution(page.figure.dpi)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(*page.inches), QPageSize.Unit.Inch, "", exactly))
    writer.setPageMargins(QMarginsF())
    _paint_vectors(page, writer, page.density)


_WRITERS: dict[str, Callable[[Page, QBuffer], None]] = {
    ".png": lambda page, buffer: _write_image(b"png", page, buffer),
    ".jpg": lambda page, buffer: _write_image(b"jpeg", page, buffer),
    ".tiff": lambda page, buffer: _write_image(b"tiff", page, buffer),
    ".svg": _write_svg,
    ".pdf": _write_pdf,
}


def write_page(page: Page, path: Path, kind: str) -> None:
    """`kind` is the usual suffix of the format."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.ReadWrite)
    _WRITERS[kind](page, buffer)
    with replacing(path) as stream:
        stream.write(buffer.data().data())
