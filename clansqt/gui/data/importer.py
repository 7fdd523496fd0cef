"""Opens files and recomputes maps in jobs, and holds the recipe while the user works on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from clansqt.core.wording import counted
from clansqt.formats.questions import Obstacle, Question
from clansqt.gui.frame.jobs import Job
from clansqt.gui.frame.shell import Shell
from clansqt.gui.frame.workbench import differing
from clansqt.gui.toolkit.file_dialogs import ask_folder, ask_open_paths
from clansqt.model.arrays import Rows
from clansqt.model.document import Document
from clansqt.model.recipe import ReadOptions, Recipe

if TYPE_CHECKING:
    from clansqt.gui.data.findings import Findings
    from clansqt.workflows.opening import Opened
    from clansqt.workflows.sources import Source

_MOVES_BY_ITSELF = {"positions", "laid_out", "rounds_done", "forces", "cameras"}
_DEPENDING = {
    "data_set": ("sheet", "arrangement", "transposed", "roles", "values"),
    "sheet": ("arrangement", "transposed", "roles", "values"),
    "arrangement": ("roles", "values"),
    "transposed": ("roles",),
}
"""The answers that no longer hold once another has changed."""


def title_of(recipe: Recipe) -> str:
    if recipe.reading.data_set or len(recipe.sources) == 1:
        return recipe.reading.data_set or Path(recipe.sources[0]).name
    return f"{len(recipe.sources):,} files in {Path(recipe.sources[0]).parent.name}"


class Importer(QObject):
    changed = Signal()

    def __init__(self, shell: Shell):
        super().__init__(shell)
        self._shell, self._workbench = shell, shell.workbench
        self.draft: Recipe | None = None
        """What the panel shows: the open map's recipe with the user's changes, or that of waiting input."""
        self.is_waiting = False
        """The draft is for new input, which takes the open map's place once it is read and compared."""
        self.obstacle: Obstacle | None = None
        self.job: Job | None = None
        self._known: list[Findings] = []
        self._given_up: Document | None = None
        self._workbench.loaded.connect(self._forget)
        self._workbench.changed.connect(self._follow_document)

    def findings(self, recipe: Recipe | None) -> "Findings | None":
        return next((each for each in self._known if recipe and each.describes(recipe)), None)

    def remember(self, findings: "Findings") -> None:
        """Those of the open map stay beside the newest."""
        own = self.findings(self._workbench.document.recipe) if self._workbench.is_open else None
        self._known = [findings, *([own] if own and not findings.describes(own.recipe) else [])]
        self.changed.emit()

    def open(self, paths: Sequence[Path]) -> None:
        if self.is_waiting:
            self.dismiss()
        self._given_up = self._workbench.document if self._workbench.is_open else None
        self._open(Recipe(_absolute(paths)))

    def revise(self, **fields: Any) -> None:
        """Change the measure, its options or the filter. A first map that is under way is then of no use."""
        assert self.draft
        if self.is_waiting:
            self.cancel()
        self.draft = replace(self.draft, **fields)
        self.changed.emit()

    def answer(self, option: str, value: Any) -> None:
        """Change how the sources are read, and read them again."""
        assert self.draft
        answers = {name: getattr(ReadOptions(), name) for name in _DEPENDING.get(option, ())} | {option: value}
        self.draft = replace(self.draft, reading=replace(self.draft.reading, **answers))
        if self.is_waiting:
            self._open(replace(self.draft, measure=None, options={}, where=()))
        else:
            self.read_sources()

    def relocate(self) -> None:
        """Ask where the open map's sources are now."""
        recipe = self._workbench.document.recipe
        assert recipe
        title = f"Find {title_of(recipe)}"
        if len(recipe.sources) == 1 and not Path(recipe.sources[0]).suffix:
            paths = [folder] if (folder := ask_folder(self._shell, title)) else []
        else:
            paths = ask_open_paths(self._shell, title, several=True)
        if paths:
            self._workbench.change("Find the source data", recipe=replace(recipe, sources=_absolute(paths)))
            self.read_sources()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self.job = None
            self.changed.emit()

    def dismiss(self) -> None:
        """Back to the open map's own recipe."""
        self.cancel()
        self.is_waiting, self.obstacle = False, None
        self.draft = self._workbench.document.recipe if self._workbench.is_open else None
        self.changed.emit()
        if not self._workbench.is_open:
            self._shell.panels["Data"].hide()

    def read_sources(self) -> None:
        assert self.draft
        recipe = replace(self.draft, measure=None) if self.draft.reading.arrangement else self.draft

        def show(findings: "Findings") -> None:
            assert self.draft
            self.obstacle = None
            if self.draft.measure not in [measure.name for measure in findings.measures]:
                self.draft = replace(self.draft, measure=None, options={})
            if any(column not in findings.filters for column, _ in self.draft.where):
                self.draft = replace(self.draft, where=())
            self.remember(findings)

        self._start("Reading the data", lambda: read_findings(recipe), show)

    def compute(self) -> None:
        """Make the map that the draft describes."""
        assert self.draft
        if self.is_waiting:
            self._open(self.draft)
        else:
            self.recompute()

    def recompute(self) -> None:
        if self.is_waiting:
            self.dismiss()
        recipe, before = self.draft, self._workbench.document
        assert recipe

        def work() -> "tuple[Document, Findings | None, Rows]":
            from clansqt.workflows.recompute import counterparts

            source, findings = _read(recipe)
            fresh = _opened(source, recipe).document
            return fresh, findings, counterparts(fresh, before)

        def apply(result: "tuple[Document, Findings | None, Rows]") -> None:
            from clansqt.workflows.recompute import carried_over

            (fresh, findings, old_rows), now = result, self._workbench.document
            if now.names is not before.names:
                self._workbench.tell("The map's items changed meanwhile, so the new values were dropped.")
                return
            self.obstacle = None
            self._workbench.edit("Recompute", carried_over(now, fresh, old_rows))
            self.draft = self._workbench.document.recipe
            if findings:
                self.remember(findings)
            self._workbench.tell(f"Recomputed {counted(fresh.pairs.count, 'pair')}.")

        self._start("Recomputing", work, apply)

    def _open(self, recipe: Recipe) -> None:
        """In two jobs, so that a slow measure can be changed or narrowed while it runs."""

        def compare(result: "tuple[Source, Findings | None]") -> None:
            source, findings = result
            if findings and findings.dataset:
                self._wait_with(recipe)
                self.remember(findings)
                self._shell.show_panel("Data")
            self._start(label, lambda: _opened(source, recipe), lambda opened: self._arrive(opened, recipe, findings))

        def fail(error: Exception) -> None:
            if isinstance(error, Obstacle):
                self._wait_with(recipe)
            self._fail(error)

        label = f"Opening {title_of(recipe)}"
        self._start(label, lambda: _read(recipe), compare, fail)

    def _wait_with(self, recipe: Recipe) -> None:
        self.draft, self.is_waiting, self.obstacle = recipe, True, None

    def _arrive(self, opened: "Opened", recipe: Recipe, findings: "Findings | None") -> None:
        workbench, reading, path = self._workbench, opened.source.reading, opened.session_path

        def load() -> None:
            title = path.name if path else title_of(recipe)
            workbench.load(opened.document, title, path=path, saved=reading.is_session, set_aside=reading.set_aside)
            if findings:
                self.remember(findings)
                self._shell.show_panel("Data")
            elif not reading.set_aside:
                workbench.note(reading.notes)

        # The user agreed to leave the map as it was then, and may have worked on since.
        before = self._given_up
        if workbench.is_open and (before is None or differing(before, workbench.document) - _MOVES_BY_ITSELF):
            self._shell.when_safe_to_leave(load)
        else:
            load()

    def _start(
        self,
        label: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        def finish() -> None:
            if self.job is job:
                self.job = None
            self.changed.emit()

        if self.job:
            self.job.cancel()
        job = self.job = self._workbench.jobs.start(label, work, done, failed or self._fail)
        job.afterwards.append(finish)
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Question):
            self._workbench.fail(error)
        if isinstance(error, Obstacle):
            # Its traceback and cause hold the whole file.
            error.__cause__ = error.__context__ = None
            self.obstacle = error.with_traceback(None)
            self._shell.show_panel("Data")

    def _forget(self) -> None:
        self._known, self._given_up, self.is_waiting = [], None, False
        if self.job:
            self.job.cancel()
            self.job = None

    def _follow_document(self, fields: frozenset[str]) -> None:
        if "recipe" in fields and not self.is_waiting:
            self.draft, self.obstacle = self._workbench.document.recipe, None
        if not fields.isdisjoint({"recipe", "notes", "pairs"}):
            self.changed.emit()


def read_findings(recipe: Recipe) -> "Findings":
    from clansqt.gui.data.findings import findings_of
    from clansqt.workflows.opening import source_for

    return findings_of(source_for(recipe), recipe)


def _absolute(paths: Sequence[Path]) -> tuple[str, ...]:
    return tuple(str(Path(path).absolute()) for path in paths)


def _read(recipe: Recipe) -> "tuple[Source, Findings | None]":
    from clansqt.workflows.opening import source_for

    source = source_for(recipe)
    if source.reading.is_session and not recipe.measure:
        return source, None
    from clansqt.gui.data.findings import findings_of

    return source, findings_of(source, recipe)


def _opened(source: "Source", recipe: Recipe) -> "Opened":
    from clansqt.workflows.opening import open_source

    opened = open_source(source, recipe)
    # Derived here once, the edges cost the GUI thread nothing.
    _ = opened.document.edges, opened.document.pairs.count
    return opened
