"""Pictures as arrays, for tests that look at pixels."""

import subprocess
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.groups import Group, GroupLook, GroupSet, palette_colour
from clansqt.model.pairs import Kind
from tests.support.documents import pair_list

SCRIPTS = ("ʃɔ̃t͡ɕʰʲŋ", "Русский", "العربية", "汉语方言", "<b>A&B</b>")


def pixels(image):
    """(height, width, 4): red, green, blue and opacity."""
    image = QImage(str(image)) if not isinstance(image, QImage) else image
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def rendered(path, width, height):
    """A PDF by Poppler, an SVG by Qt, on white."""
    if path.suffix == ".pdf":
        size = "-scale-to-x", str(width), "-scale-to-y", str(height)
        return pixels(QImage.fromData(subprocess.check_output(["pdftoppm", "-png", *size, path])))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    return pixels(image)


def where(picture, colour, tolerance=2):
    """The middles of the pixels of this colour, as x and y."""
    return np.argwhere(np.abs(picture[..., :3] - colour[:3]).max(axis=2) <= tolerance)[:, ::-1] + 0.5


def placed(positions, links=(), names=None, **style):
    """Items at these places, with (first, second, attraction) links."""
    positions = np.array(positions, dtype=float)
    document = Document(
        tuple(names or (f"item{row}" for row in range(len(positions)))),
        pair_list(len(positions), Kind.ATTRACTION, list(links)),
        positions=np.pad(positions, ((0, 0), (0, 3 - positions.shape[1]))),
        laid_out=True,
    )
    return document.changed(style=replace(document.style, **style))


def sampler(**style):
    """Fourteen linked points, each a group with a colour and a shape of its own."""
    random = np.random.default_rng(0)
    grid = np.column_stack([np.arange(14) % 5, np.arange(14) // 5, np.zeros(14)]) + random.uniform(-0.2, 0.2, (14, 3))
    groups = (Group(f"group{row}", as_rows([row]), GroupLook(palette_colour(row), row, 20)) for row in range(14))
    links = [(row, row + 1, row / 13) for row in range(13)]
    return placed(grid, links, **{"labels": "none", "legend": False, **style}).regrouped(GroupSet(groups=tuple(groups)))


def tangle(nodes=300, **style):
    """A complete graph at random places: enough edges for a haze."""
    random = np.random.default_rng(0)
    first, second = np.triu_indices(nodes, 1)
    return placed(random.normal(size=(nodes, 3)), zip(first, second, random.random(len(first)), strict=True), **style)
