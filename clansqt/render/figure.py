"""Pages as images, SVG and PDF."""

from collections.abc import Callable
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

MOST_VECTOR_MARKERS = 200_000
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
    from PySide6.QtSvg import QSvgGenerator

    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(page.figure.dpi)
    generator.setSize(QSize(page.width, page.height))
    generator.setViewBox(QRectF(0, 0, page.shot.viewpoint.width, page.shot.viewpoint.height))
    generator.setDescription("Made with clansqt")
    _paint_vectors(page, generator, 1)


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
