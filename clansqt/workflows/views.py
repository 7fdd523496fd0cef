"""Any view of a document, by name. What is expensive is remembered while the values and the scope stay."""

from collections.abc import Callable
from typing import Any

from clansqt.analysis.networks import network_notes
from clansqt.analysis.separation import separation_notes
from clansqt.analysis.trees import tree_notes
from clansqt.core.errors import UserError
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.model.views import VIEW_NAMES, VIEW_TITLES
from clansqt.scene.layers import Scene
from clansqt.scene.map import map_scene
from clansqt.scene.views.geography import geography_notes, geography_scene
from clansqt.scene.views.matrix import matrix_notes, matrix_scene
from clansqt.scene.views.network import network_scene
from clansqt.scene.views.scaling import scaling_notes, scaling_scene
from clansqt.scene.views.separation import separation_scene
from clansqt.scene.views.time import time_notes, time_scene
from clansqt.scene.views.tree import tree_scene

_VIEWS: dict[str, tuple[Callable[[Document], Scene], Callable[[Document], list[Note]]]] = {
    "map": (map_scene, lambda _: []),
    "tree": (tree_scene, tree_notes),
    "network": (network_scene, network_notes),
    "scaling": (scaling_scene, scaling_notes),
    "geography": (geography_scene, geography_notes),
    "time": (time_scene, time_notes),
    "matrix": (matrix_scene, matrix_notes),
    "separation": (separation_scene, separation_notes),
}


def scene_of(document: Document, name: str) -> Scene:
    _check(name, VIEW_NAMES)
    return _VIEWS[name][0](document)


def notes_of(document: Document, name: str) -> list[Note]:
    """How a view was made, and which items it leaves out."""
    _check(name, VIEW_NAMES)
    return _VIEWS[name][1](document)


def with_view(document: Document, name: str, **options: Any) -> Document:
    """With some of a view's settings changed, as in `with_view(document, "tree", outgroup="Basque")`."""
    _check(name, tuple(VIEW_TITLES))
    return document.changed(views=document.views.adjusted(name, **options))


def _check(name: str, known: tuple[str, ...]) -> None:
    if name not in known:
        raise UserError(f"There is no view “{name}”. The views are: {', '.join(known)}.")
