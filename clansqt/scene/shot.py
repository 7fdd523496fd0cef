"""A scene as one camera sees it in a frame of some size: everything that a painter needs."""

from dataclasses import dataclass, field, replace

import numpy as np

from clansqt.model.arrays import NO_ROWS, Rows, as_rows
from clansqt.model.camera import Camera
from clansqt.scene.axes import inside_axes, set_axes, set_scale_bar
from clansqt.scene.crowding import suited_to
from clansqt.scene.fitting import fitted
from clansqt.scene.labels import PlacedLabel, Placer, Slots
from clansqt.scene.layers import Labels, Layer, Legend, Markers, Scene
from clansqt.scene.legend import set_legends
from clansqt.scene.projection import Box, Projection, is_fitting, rotation_of, seen_by, turn
from clansqt.scene.selection import marked_layers
from clansqt.scene.text import Font, Measure, Overlay, Typesetter
from clansqt.scene.theme import Theme, ink

_MARGIN = 12
_SMALLEST_PANE = 24
_NARROWEST_VIEW_WITH_LEGEND = 380


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """How a scene is being looked at."""

    camera: Camera
    width: float
    height: float
    dark: bool = False
    selection: Rows = field(default_factory=lambda: NO_ROWS)
    legend: bool | None = None
    """None shows what the style and the screen call for."""


@dataclass(frozen=True, eq=False)
class Shot:
    source: Scene
    scene: Scene
    """The source, suited to the zoom."""
    viewpoint: Viewpoint
    theme: Theme
    layers: list[Layer]
    """The scene's, without labels and with the selection marked."""
    panes: list[Projection]
    """One, or two for a stereo pair."""
    whole: Projection
    """What would show the whole scene in the first pane."""
    arrived: bool
    """False while the camera still glides towards the whole scene."""
    under: Overlay
    over: Overlay
    labels: list[PlacedLabel]
    slots: Slots
    legend_width: float

    def pane_at(self, x: float) -> Projection:
        return self.panes[0] if x <= self.panes[0].area.right else self.panes[-1]

    def unnamed(self) -> Rows:
        """The items in sight whose names are wanted, but found no room."""
        wanted: set[int] = set()
        seen: set[int] = set()
        pane = self.panes[0]
        for layer in self.source.layers:
            if isinstance(layer, Labels) and layer.rows is not None and layer.selected_at_most is None:
                wanted |= {row for index, row in enumerate(layer.rows.tolist()) if layer.texts[index]}
        for layer in self.layers:
            if wanted and isinstance(layer, Markers) and layer.rows is not None:
                seen |= set(layer.rows[pane.area.holds(*pane.pixels(layer.positions))].tolist())
        named = {each.layer.rows[each.index] for each in self.labels if each.layer.rows is not None}
        return as_rows(sorted((wanted & seen) - named))


def compose(
    scene: Scene, viewpoint: Viewpoint, measure: Measure, previous: Shot | None = None, glide: float = 1.0
) -> Shot:
    """After a `previous` shot, labels keep their places if they can, and a camera that keeps the scene
    fitted moves only the share `glide` of its way."""
    style, camera = scene.style, viewpoint.camera
    theme = Theme.of(style, viewpoint.dark)
    typesetter = Typesetter(Font(style.font, style.font_size), measure)
    small = typesetter.using(typesetter.font.smaller())
    under, over = Overlay(), Overlay()

    area = Box(0, 0, viewpoint.width, viewpoint.height)
    legend_width = set_legends(_legends(scene, viewpoint), area, typesetter, over)
    area = _set_caption(scene.caption, area._replace(right=area.right - legend_width), small, over)
    if scene.scale_bar:
        area = area._replace(bottom=area.bottom - small.font.height - 10)
    if scene.axes:
        area = inside_axes(area, typesetter)
    stereo = style.stereo and scene.turning == "space"
    width = max(area.width / (2 if stereo else 1), _SMALLEST_PANE)
    area = Box(area.left, area.top, area.left + width, area.top + max(area.height, _SMALLEST_PANE))

    whole = fitted(scene, rotation_of(camera, scene), area, typesetter)
    # Adapted layers reach out differently, which changes the fit and so the layers again.
    for _ in range(2 if scene.adapted else 0):
        whole = fitted(suited_to(scene, whole), whole.rotation, area, typesetter)
    pane = seen_by(camera, scene, whole)
    if previous and previous.layers and is_fitting(camera) and not previous.panes[0].is_near(whole):
        pane = previous.panes[0].towards(whole, glide)
    source, scene, panes = scene, suited_to(scene, pane), [pane]
    if stereo:
        beside = area._replace(left=area.right, right=area.right + width)
        panes.append(replace(pane, area=beside, rotation=turn((0, 1, 0), style.stereo_angle) @ pane.rotation))

    if scene.axes:
        set_axes(scene.axes, pane, typesetter, under, over)
    if scene.scale_bar:
        set_scale_bar(pane, area.bottom + small.font.height / 2 + 2, small, over)
    _set_message(scene.message, Box(0, 0, viewpoint.width, viewpoint.height), typesetter, over)

    labels: list[PlacedLabel] = []
    slots = previous.slots if previous else {}
    for each in panes:
        placer = Placer(scene, each, typesetter, theme, slots)
        labels += placer.place_all(viewpoint.selection)
        slots = placer.slots

    layers: list[Layer] = [
        each for each in marked_layers(scene, viewpoint.selection, theme) if not isinstance(each, Labels)
    ]
    arrived = not is_fitting(camera) or (pane.is_near(whole) and np.allclose(pane.scale, whole.scale, 1e-9, 0))
    return Shot(
        source, scene, viewpoint, theme, layers, panes, whole, arrived, under, over, labels, slots, legend_width
    )


def _legends(scene: Scene, viewpoint: Viewpoint) -> list[Legend]:
    wanted = scene.style.legend if viewpoint.legend is None else viewpoint.legend
    roomy = viewpoint.width >= _NARROWEST_VIEW_WITH_LEGEND
    legends = [each for each in scene.legends if each.keys or each.bar]
    return [each for each in legends if (roomy and each.needed_on_screen if wanted is None else wanted)]


def _set_caption(caption: str, area: Box, small: Typesetter, overlay: Overlay) -> Box:
    lines = small.wrapped(caption, area.width - 2 * _MARGIN)
    if not lines:
        return area
    top = area.bottom - 8 - len(lines) * small.font.height
    for number, line in enumerate(lines):
        overlay.texts.append(small.at(line, _MARGIN, top + (number + 0.5) * small.font.height, ink(0.65)))
    return area._replace(bottom=top - 2)


def _set_message(message: str, frame: Box, typesetter: Typesetter, overlay: Overlay) -> None:
    large = typesetter.using(typesetter.font._replace(size=typesetter.font.size + 2))
    lines = large.wrapped(message, min(frame.width - 4 * _MARGIN, 32 * large.font.size))
    x, y = frame.middle.tolist()
    for number, line in enumerate(lines):
        down = (number - (len(lines) - 1) / 2) * 1.2 * large.font.height
        overlay.texts.append(large.at(line, x, y + down, ink(0.7), align=0.5))
