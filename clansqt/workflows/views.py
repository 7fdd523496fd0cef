"""Any view of a document, by name. What is expensive is remembered while the values and the scope stay."""

from importlib import import_module
from typing import Any

from clansqt.core.errors import UserError
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.model.views import VIEW_NAMES, VIEW_TITLES
from clansqt.scene.layers import Scene


def scene_of(document: Document, name: str) -> Scene:
    _check(name, VIEW_NAMES)
    module = import_module("clansqt.scene.map" if name == "map" else f"clansqt.scene.views.{name}")
    scene: Scene = getattr(module, f"{name}_scene")(document)
    return scene


def notes_of(document: Document, name: str) -> list[Note]:
    """How a view was made, and which items it leaves out."""
    _check(name, VIEW_NAMES)
    if name == "map":
        return []
    notes: list[Note] = getattr(import_module(f"clansqt.scene.views.{name}"), f"{name}_notes")(document)
    return notes


def with_view(document: Document, name: str, **options: Any) -> Document:
    """With some of a view's settings changed, as in `with_view(document, "tree", outgroup="Basque")`."""
    _check(name, tuple(VIEW_TITLES))
    return document.changed(views=document.views.adjusted(name, **options))


def _check(name: str, known: tuple[str, ...]) -> None:
    if name not in known:
        raise UserError(f"There is no view “{name}”. The views are: {', '.join(known)}.")
