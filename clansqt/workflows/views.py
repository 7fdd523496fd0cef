"""Any view of a document, by name."""

from importlib import import_module

from clansqt.core.errors import UserError
from clansqt.model.document import Document
from clansqt.model.views import VIEW_NAMES
from clansqt.scene.layers import Scene


def scene_of(document: Document, name: str) -> Scene:
    """Slow the first time; what is expensive is remembered while the values and the scope stay."""
    if name not in VIEW_NAMES:
        raise UserError(f"There is no view “{name}”. The views are: {', '.join(VIEW_NAMES)}.")
    module = import_module("clansqt.scene.map" if name == "map" else f"clansqt.scene.views.{name}")
    scene: Scene = getattr(module, f"{name}_scene")(document)
    return scene
