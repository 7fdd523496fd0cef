"""One view under a bar of its options."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget
from superqt import QFlowLayout

from clansqt.core.errors import UserError
from clansqt.gui.canvas import SceneView
from clansqt.gui.frame.jobs import Job
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.controls import action_button, icon_button
from clansqt.gui.toolkit.forms import DocumentForm
from clansqt.gui.toolkit.widgets import button, column, row
from clansqt.model.camera import Camera
from clansqt.model.document import Document
from clansqt.model.views import VIEW_SETTINGS, VIEW_TITLES
from clansqt.scene.layers import Scene
from clansqt.workflows.views import notes_of, scene_of

_OWN_COMMANDS = {"tree": ("views.root", "views.bootstrap", "views.newick"), "network": ("views.splits",)}
_PATIENCE_MILLISECONDS = 250


class ViewPane(QWidget):
    """What may take long runs first as a job, with progress and Cancel. The view then finds it remembered."""

    def __init__(self, shell: Shell, name: str):
        super().__init__()
        self._name, self._workbench = name, shell.workbench
        self._job: Job | None = None
        self._asked: tuple[object, ...] | None = None
        self._ready: tuple[object, ...] | None = None
        self._scene = Scene()
        """What the view shows until the job is done."""
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(lambda: self._say("Computing…"))
        # Before the view's own connection, so that it never draws a scene of other items.
        self._workbench.changed.connect(self._follow)

        self.view = SceneView(self._workbench, name, self._build)
        self.forms = {
            option: DocumentForm(self._workbench, f"views.{name}", [option], horizontal=True)
            for option in VIEW_SETTINGS[name].options()
        }
        self.again = button("Compute", self._compute, primary=True)
        self.about = icon_button("mdi6.information-outline", "How this was made, and what it leaves out", self._explain)
        self.figure = icon_button("mdi6.image-outline", "Export figure…", partial(self._export_figure, shell))
        commands = [action_button(shell.action(each)) for each in _OWN_COMMANDS.get(name, ())]
        enlarge = action_button(shell.action("views.enlarge"))
        tools = QWidget()
        tools.setLayout(buttons := row(self.again, *commands, self.figure, self.about, enlarge))
        buttons.setSpacing(0)
        self.again.hide()

        bar = QFlowLayout()
        bar.setContentsMargins(8, 4, 4, 4)
        bar.setHorizontalSpacing(12)
        bar.setVerticalSpacing(4)
        for part in (*self.forms.values(), tools):
            part.setMinimumHeight(tools.sizeHint().height())
            bar.addWidget(part)
        layout = column(bar, self.view)
        layout.setSpacing(0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow(frozenset())

    def _inputs(self, document: Document) -> tuple[object, ...]:
        groups = document.groups if self._name == "separation" else None
        rooting = document.views.tree.outgroup if self._name == "matrix" else None
        return document.pairs, document.scope, getattr(document.views, self._name), groups, rooting

    def _build(self, document: Document) -> Scene:
        """Runs on the view's worker."""
        return scene_of(document, self._name) if self._inputs(document) == self._ready else self._scene

    def _follow(self, fields: frozenset[str]) -> None:
        if "names" in fields:
            self._scene = Scene()
        elif self.view.feed.scene and self._asked == self._ready:
            self._scene = self.view.feed.scene
        if self.isVisible() and self._inputs(self._workbench.document) != self._asked:
            self._compute()

    def _compute(self) -> None:
        document, is_first = self._workbench.document, self._asked is None
        self._asked, self._ready = self._inputs(document), None
        if self._job:
            self._job.cancel()

        def finish(_: object) -> None:
            self._ready = self._asked
            if not is_first:
                self._workbench.set_camera(self._name, Camera())
            self.view.rebuild()

        def end() -> None:
            if job is self._job:
                self._job = None
                self._patience.stop()
                self.again.setVisible(self._ready is None)
                if self._ready is None:
                    self._say("This view was not computed.")

        work = partial(_prepare, document, self._name)
        job = self._job = self._workbench.jobs.start(VIEW_TITLES[self._name], work, finish)
        job.afterwards.append(end)
        self.again.hide()
        self._patience.start()

    def stop(self) -> None:
        """The view is being closed."""
        self._workbench.changed.disconnect(self._follow)
        job, self._job = self._job, None
        if job:
            job.cancel()

    def _say(self, message: str) -> None:
        self._scene = Scene(style=self._workbench.document.style, message=message)
        self.view.rebuild()

    def _explain(self) -> None:
        self._workbench.run(VIEW_TITLES[self._name], partial(notes_of, name=self._name), self._workbench.note)

    def _export_figure(self, shell: Shell) -> None:
        shell.show_view(self._name)
        shell.action("figure.export").trigger()


def _prepare(document: Document, name: str) -> None:
    # The view shows this error when it meets it.
    with suppress(UserError):
        scene_of(document, name)
