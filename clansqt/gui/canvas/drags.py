"""What dragging does. Each drag hears of the pointer's new place, in pixels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clansqt.gui.canvas.navigation import Navigator
from clansqt.gui.frame.workbench import Workbench
from clansqt.model.arrays import Floats
from clansqt.scene.labels import PlacedLabel

_DEGREES_A_PIXEL = 0.4


class Drag:
    holds_camera = False
    outline: Floats | None = None
    """Drawn over the scene."""

    def __init__(self, start: Floats):
        self.start = self.last = start

    def move_to(self, pixel: Floats) -> None:
        self.moved(pixel)
        self.last = pixel

    def moved(self, pixel: Floats) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """The button was released."""


class Pan(Drag):
    def __init__(self, start: Floats, navigator: Navigator):
        super().__init__(start)
        self._navigator = navigator

    def moved(self, pixel: Floats) -> None:
        self._navigator.pan(pixel - self.last)


class Rotate(Pan):
    holds_camera = True

    def moved(self, pixel: Floats) -> None:
        right, down = pixel - self.last
        self._navigator.turn((down, -right, 0), _DEGREES_A_PIXEL * np.hypot(right, down))


class Roll(Rotate):
    def moved(self, pixel: Floats) -> None:
        middle = self._navigator.shot.pane_at(self.start[0]).area.middle
        before, after = complex(*self.last - middle), complex(*pixel - middle)
        self._navigator.turn((0, 0, 1), float(np.angle(after * before.conjugate(), deg=True)))


class Lasso(Drag):
    holds_camera = True

    def __init__(self, start: Floats, enclosed: Callable[[Floats], object]):
        super().__init__(start)
        self._enclosed = enclosed
        self.outline = start[None]

    def moved(self, pixel: Floats) -> None:
        assert self.outline is not None
        self.outline = np.vstack([self.outline, pixel])

    def finish(self) -> None:
        assert self.outline is not None
        self._enclosed(self.outline)


class Rectangle(Lasso):
    def moved(self, pixel: Floats) -> None:
        self.outline = np.array([self.start, (pixel[0], self.start[1]), pixel, (self.start[0], pixel[1])])


class MovePoints(Drag):
    def __init__(self, start: Floats, navigator: Navigator, workbench: Workbench):
        super().__init__(start)
        self._workbench, self._projection, self._gesture = workbench, navigator.projection, object()
        navigator.pin()

    def moved(self, pixel: Floats) -> None:
        document = self._workbench.document
        assert document.positions is not None
        positions = document.positions.copy()
        positions[self._workbench.selection] += self._projection.shift(pixel - self.last)
        self._workbench.change("Move points", gesture=self._gesture, positions=positions, laid_out=True)


class MoveLabel(Drag):
    holds_camera = True

    def __init__(self, start: Floats, navigator: Navigator, workbench: Workbench, label: PlacedLabel):
        super().__init__(start)
        assert label.layer.groups is not None
        self._workbench, self._pane, self._gesture = workbench, navigator.shot.pane_at(start[0]), object()
        self._group = int(label.layer.groups[label.index])
        anchor = np.ravel(self._pane.pixels(label.layer.positions[label.index][None]))
        self._from_anchor = np.array([label.text.x, label.text.y]) - anchor

    def moved(self, pixel: Floats) -> None:
        document = self._workbench.document
        groups = list(document.groups.groups)
        if self._group < len(groups):
            x, y, z = self._pane.shift(self._from_anchor + pixel - self.start).tolist()
            group = groups[self._group]
            groups[self._group] = replace(group, look=replace(group.look, label_offset=(x, y, z)))
            moved = document.regrouped(replace(document.groups, groups=tuple(groups)))
            self._workbench.edit("Move a label", moved, gesture=self._gesture)
