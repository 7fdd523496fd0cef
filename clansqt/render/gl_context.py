"""An OpenGL context that draws off screen, so that no frame can hold up the window."""

import os
from dataclasses import dataclass

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat

_VERSION = (3, 3)


class GlUnusable(Exception):
    """The driver refused something that the OpenGL painter needs."""


@dataclass(frozen=True)
class GlContext:
    """Made on the GUI thread, and used by one worker at a time."""

    context: QOpenGLContext
    surface: QOffscreenSurface

    def __enter__(self) -> None:
        if not self.context.makeCurrent(self.surface):
            raise GlUnusable("The context cannot be used")

    def __exit__(self, *_: object) -> None:
        self.context.doneCurrent()


def open_context() -> GlContext | None:
    """None without OpenGL 3.3, or if CLANSQT_NO_OPENGL is set."""
    if os.environ.get("CLANSQT_NO_OPENGL", "0") not in ("", "0"):
        return None
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCheckOpenGLContextThreadAffinity)
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setVersion(*_VERSION)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    context = QOpenGLContext()
    context.setFormat(wanted)
    if not context.create() or (context.format().majorVersion(), context.format().minorVersion()) < _VERSION:
        return None
    surface = QOffscreenSurface()
    surface.setFormat(context.format())
    surface.create()
    return GlContext(context, surface)
