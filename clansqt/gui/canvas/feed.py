"""Keeps a view's picture up to date. Scenes are built and frames drawn on workers, and the latest wins."""

import math
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from clansqt.core.errors import UserError
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.workbench import Workbench
from clansqt.model.document import Document
from clansqt.render.detail import FULL
from clansqt.render.frames import Frame, FrameMaker
from clansqt.render.gl_context import open_context
from clansqt.scene.layers import Scene
from clansqt.scene.shot import Viewpoint

Build = Callable[[Document], Scene]

_LEAST_FRAME_SECONDS = 1 / 60
_GLIDE_SECONDS = 0.07
_REST_MILLISECONDS = 110


class Feed(QObject):
    shown = Signal()
    """`frame` is new."""

    def __init__(self, view: QWidget, workbench: Workbench, build: Build, viewpoint: Callable[[], Viewpoint]):
        super().__init__(view)
        self.scene: Scene | None = None
        self.frame: Frame | None = None
        self.maker = FrameMaker()
        self._view, self._workbench, self._build, self._viewpoint = view, workbench, build, viewpoint
        self._building, self._drawing = Latest(workbench.jobs), Latest(workbench.jobs)
        self._scene_is_stale = self._frame_is_stale = True
        self._refining = self._finished = self._held = self._asked_for_opengl = False
        self._last_started = 0.0
        self._next = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._next.timeout.connect(self._advance)
        self.destroyed.connect(self._building.cancel)
        self.destroyed.connect(self._drawing.cancel)

    @property
    def is_at_rest(self) -> bool:
        """Whether the frame shows the present state in full detail."""
        return self._finished and not (self._scene_is_stale or self._frame_is_stale or self._building.busy)

    def forget(self) -> None:
        """What is on screen belongs to other items."""
        self._building.cancel()
        self._drawing.cancel()
        self.scene = self.frame = None
        self._refining = False

    def rebuild(self) -> None:
        self._scene_is_stale = not (self._view.isVisible() and self._workbench.is_open)
        if not self._scene_is_stale:
            work = partial(_scene_or_message, self._build, self._workbench.document)
            self._building.request(work, self._take_scene)

    def resume(self) -> None:
        """The view has come into sight."""
        if self._scene_is_stale:
            self.rebuild()
        self.redraw()

    def redraw(self) -> None:
        self._frame_is_stale, self._finished = True, False
        if self._refining:
            self._drawing.cancel()
            self._refining = False
        self._schedule()

    def hold(self, held: bool) -> None:
        """While held, a camera that keeps the scene fitted stays where it is."""
        self._held = held
        self.redraw()

    def _take_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.redraw()

    def _schedule(self) -> None:
        wait = self._last_started + _LEAST_FRAME_SECONDS - time.perf_counter()
        if self._frame_is_stale and wait <= 0:
            self._advance()
        elif not self._finished:
            self._next.start(round(1000 * wait) if self._frame_is_stale else _REST_MILLISECONDS)

    def _advance(self) -> None:
        self._next.stop()
        if self.scene is None or not self._view.isVisible():
            return
        if self._frame_is_stale:
            self._request_quick(self.scene)
        elif self.frame and not self._drawing.busy:
            self._refining = True
            self._drawing.request(partial(self.maker.finer, self.frame, keep_places=self._held), self._take_finer)
        else:
            self._next.start(_REST_MILLISECONDS)

    def _request_quick(self, scene: Scene) -> None:
        now, viewpoint = time.perf_counter(), self._viewpoint()
        self._frame_is_stale, self._last_started = False, now
        self._drawing.request(partial(self._draw_quick, scene, viewpoint, self._view.devicePixelRatioF()), self._take)

    def _draw_quick(self, scene: Scene, viewpoint: Viewpoint, density: float) -> Frame:
        """Runs on the worker, so that a request that had to wait follows on from the frame just shown."""
        last = self.frame.shot if self.frame else None
        if last and (last.viewpoint.width, last.viewpoint.height) != (viewpoint.width, viewpoint.height):
            last = None
        seconds = max(self.maker.frame_seconds, _LEAST_FRAME_SECONDS)
        glide = 0 if self._held else 1 - math.exp(-seconds / _GLIDE_SECONDS)
        return self.maker.quick(scene, viewpoint, density, last, glide)

    def _take(self, frame: Frame) -> None:
        self._show(frame)
        self._frame_is_stale |= not (frame.shot.arrived or self._held)
        self._schedule()

    def _take_finer(self, frame: Frame) -> None:
        self._refining, self._finished = False, frame.detail == FULL
        self._show(frame)
        if not self._finished:
            self._next.start(0)

    def _show(self, frame: Frame) -> None:
        self.frame = frame
        self.shown.emit()
        if not self._asked_for_opengl and frame.shot.layers:
            # Only now, so that the first picture does not wait for the driver.
            self._asked_for_opengl = True
            QTimer.singleShot(30, self, self._start_opengl)

    def _start_opengl(self) -> None:
        self.maker.context = open_context()
        self.redraw()


def _scene_or_message(build: Build, document: Document) -> Scene:
    try:
        return build(document)
    except UserError as error:
        return Scene(style=document.style, message=str(error))
