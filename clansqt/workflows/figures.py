"""Pictures of a document's views."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clansqt.core.errors import UserError
from clansqt.core.wording import counted
from clansqt.model.camera import Camera
from clansqt.model.document import Document
from clansqt.model.figure import Figure
from clansqt.model.recipe import Note
from clansqt.model.style import Style
from clansqt.scene.layers import Scene
from clansqt.workflows.views import scene_of

if TYPE_CHECKING:
    from clansqt.render.page import Page
    from clansqt.scene.shot import Viewpoint

PICTURE_KINDS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG", ".tiff": "TIFF", ".jpg": "JPEG"}
VECTOR_KINDS = (".pdf", ".svg")
_OTHER_SPELLINGS = {".tif": ".tiff", ".jpeg": ".jpg"}


def picture_kind(path: Path) -> str | None:
    """The key in PICTURE_KINDS that the path's extension stands for."""
    suffix = _OTHER_SPELLINGS.get(path.suffix.lower(), path.suffix.lower())
    return suffix if suffix in PICTURE_KINDS else None


def with_style(document: Document, **options: Any) -> Document:
    """With some options of `Style` changed, as in `with_style(document, colour_by="Sequence length")`."""
    for name, option in Style.options().items():
        if options.get(name) and option.control in ("attribute", "numeric attribute"):
            attribute = document.attribute(options[name])
            if option.control == "numeric attribute" and not attribute.is_numeric:
                raise UserError(
                    f"{option.label} needs numbers, and “{attribute.name}” holds text. Group by it instead."
                )
            options[name] = attribute.name
    return document.changed(style=replace(document.style, **options))


def export_figure(document: Document, path: str | PathLike[str], view: str = "map", **options: Any) -> list[Note]:
    """Write a picture of a view as PNG, JPEG, TIFF, SVG or PDF, by the path's extension. Needs no display.

    The options are those of `Figure`: width, height, unit, dpi, magnify, legend, caption, transparent and dark.
    A map that was never laid out is settled first. The notes list the items whose names found no room.
    """
    path, figure = Path(path), Figure(**options)
    required_kind(path, figure)
    if view == "map" and (document.positions is None or not document.laid_out):
        from clansqt.workflows.layout import settle

        document = settle(document)
    scene = scene_of(document, view)
    if scene.message and not scene.layers:
        raise UserError(scene.message)
    page = write_scene(scene, path, figure, document.cameras.get(view, Camera()))
    names = tuple(document.names[row] for row in page.shot.unnamed())
    text = f"{counted(len(names), 'name has', 'names have')} no room, which a --magnify below 1 would make."
    return [Note(text, names)] if names else []


def write_scene(scene: Scene, path: Path, figure: Figure, seen: "Viewpoint | Camera") -> "Page":
    from clansqt.render.figure import ensure_application, write_page
    from clansqt.render.page import lay_out

    kind = required_kind(path, figure)
    ensure_application()
    page = lay_out(scene, figure, seen)
    write_page(page, path, kind)
    return page


def required_kind(path: Path, figure: Figure) -> str:
    kind = picture_kind(path)
    if kind is None:
        raise UserError(f"A picture's name must end in one of {', '.join(PICTURE_KINDS)}.", path)
    if kind == ".jpg" and figure.transparent:
        raise UserError("JPEG cannot be transparent. Choose PNG, TIFF, SVG or PDF.", path)
    return kind
