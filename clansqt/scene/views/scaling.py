"""Classical multidimensional scaling as a scene."""

from clansqt.analysis.distances import distance_notes
from clansqt.analysis.scaling import Scaling, scaling_of
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.scene.layers import Axis, Scene
from clansqt.scene.markers import ALL_LABELLED_UP_TO
from clansqt.scene.views.common import scattered_points, view_scene


def scaling_scene(document: Document) -> Scene:
    scaling = _scaling(document)
    chosen = [document.views.scaling.across - 1, document.views.scaling.up - 1]
    positions = scaling.coordinates[:, chosen]
    points = scattered_points(document, scaling.rows, positions, ALL_LABELLED_UP_TO)
    axes = tuple(Axis(f"Axis {axis + 1} ({scaling.shares[axis]:.1%} of the variance)") for axis in chosen)
    return view_scene(document, scaling.rows, scaling_notes(document), [], points, axes=axes, y_up=True)


def scaling_notes(document: Document) -> list[Note]:
    notes = [Note("Classical multidimensional scaling."), *distance_notes(document)]
    if _scaling(document).shares.sum() > 1 + 1e-6:
        notes.append(Note("The distances are not Euclidean, so the shares add up to more than 100%."))
    return notes


def _scaling(document: Document) -> Scaling:
    return scaling_of(document, max(document.views.scaling.across, document.views.scaling.up, 2))
