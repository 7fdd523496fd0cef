"""The Clusters panel, and its commands."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from clansqt.analysis.clusters.settings import METHOD_OF, ClusterSettings
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.forms import SettingsForm
from clansqt.gui.toolkit.widgets import STRETCH, button, column, plain_label
from clansqt.model.document import Document

_HINT = "Clusters come from the edges that the cutoff leaves, not from the positions. Each run adds a set of groups."


class ClustersPanel(QWidget):
    def __init__(self, shell: Shell):
        super().__init__()
        self._workbench = workbench = shell.workbench
        self._running = False
        self.form = SettingsForm(ClusterSettings())
        self.find_button = button("Find clusters", self.find_clusters, primary=True)
        self.outcome = plain_label()
        self.setLayout(
            column(self.form, self.find_button, self.outcome, plain_label(_HINT, "hint"), STRETCH, margin=10)
        )
        self.form.edited.connect(self._show_what_applies)
        workbench.changed.connect(self._follow)
        self._follow(frozenset({"attributes"}))

    def find_clusters(self) -> None:
        if self._running:
            return
        self._set_running(True)
        settings, workbench = self.form.settings, self._workbench
        job = workbench.run("Finding clusters", lambda document: _clustered(document, settings), self._adopt)
        job.afterwards.append(lambda: self._set_running(False))

    def _set_running(self, running: bool) -> None:
        self._running = running
        self.find_button.setEnabled(not running)

    def _adopt(self, result: tuple[Document, Document, str]) -> None:
        before, clustered, summary = result
        if clustered.groups.groups:
            # Groups may have been edited while the job ran.
            document = self._workbench.document.with_group_set(clustered.groups)
            if added := set(clustered.attributes) - set(before.attributes):
                document = document.with_attributes(*added)
            self._workbench.edit("Find clusters", document)
        self.outcome.setText(summary)
        self._workbench.tell(summary)

    def _follow(self, changed: frozenset[str]) -> None:
        if changed & {"names", "attributes"}:
            document, settings = self._workbench.document, self.form.settings
            if settings.name_by not in document.attribute_names:
                self.form.settings = replace(settings, name_by=None)
            self.form.follow(document)
            self._show_what_applies()
        if changed & {"group_sets", "active_set"}:
            self.outcome.clear()

    def _show_what_applies(self) -> None:
        settings = self.form.settings
        shown = {name: method == settings.method for name, method in METHOD_OF.items()} | {
            "name_by": bool(self._workbench.document.attribute_names),
            "dropped": settings.replicates > 0,
            "seed": settings.replicates > 0 or settings.method == "leiden",
        }
        for name, applies in shown.items():
            self.form.set_shown(name, applies)


def _clustered(document: Document, settings: ClusterSettings) -> tuple[Document, Document, str]:
    from clansqt.workflows.clusters import summary_of, with_clusters

    clustered = with_clusters(document, settings)
    return document, clustered, summary_of(clustered)


def install(shell: Shell) -> None:
    def find_now() -> None:
        panel = shell.panels["Clusters"].content
        assert isinstance(panel, ClustersPanel)
        panel.find_clusters()

    shell.add_panel("Clusters", lambda: ClustersPanel(shell), "left", shown=False)
    shell.add_commands(
        Command("clusters.find", "Find clusters", "Groups", find_now, "Ctrl+K", "mdi6.auto-fix",
                "Make a new set of groups from the densely linked items.", section=20, toolbar=60),
        Command("clusters.options", "Cluster methods and jackknife…", "Groups", lambda: shell.show_panel("Clusters"),
                section=20),
    )  # fmt: skip
