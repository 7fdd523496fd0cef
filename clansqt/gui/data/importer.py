"""Opens files and recomputes maps in jobs, and holds the recipe while the user works on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from clansqt.formats.questions import Question
from clansqt.gui.jobs import Job
from clansqt.gui.shell import Shell
from clansqt.gui.workbench import differing
from clansqt.model.arrays import Rows
from clansqt.model.document import Document
from clansqt.model.recipe import Recipe

if TYPE_CHECKING:
    from clansqt.gui.data.findings import Findings
    from clansqt.workflows.opening import Opened

_MOVES_BY_ITSELF = {"positions", "laid_out", "rounds_done", "forces", "cameras"}
_DEPENDING = {
    "data_set": ("sheet", "arrangement", "transposed", "roles", "values"),
    "sheet": ("arrangement", "transposed", "roles", "values"),
    "arrangement": ("roles", "values"),
    "transposed": ("roles",),
}
"""The answers that no longer hold once another has changed."""


def title_of(recipe: Recipe) -> str:
    if len(recipe.sources) == 1:
        return Path(recipe.sources[0]).name
    return f"{len(recipe.sources)} files in {Path(recipe.sources[0]).parent.name}"


class Importer(QObject):
    changed = Signal()

    def __init__(self, shell: Shell):
        super().__init__(shell)
        self._shell, self._workbench = shell, shell.workbench
        self.draft: Recipe | None = None
        """What the panel shows: the open map's recipe with the user's changes, or that of waiting input."""
        self.is_waiting = False
        """The draft is for new input, which takes the open map's place once it can be read."""
        self.question: Question | None = None
        self._known: list[Findings] = []
        self._job: Job | None = None
        self._given_up: Document | None = None
        self._workbench.loaded.connect(self._forget)
        self._workbench.changed.connect(self._follow_document)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def findings(self, recipe: Recipe | None) -> "Findings | None":
        return next((each for each in self._known if recipe and each.describes(recipe)), None)

    def remember(self, findings: "Findings") -> None:
        """Those of the open map stay beside the newest."""
        own = self.findings(self._workbench.document.recipe) if self._workbench.is_open else None
        self._known = [findings, *([own] if own and not findings.describes(own.recipe) else [])]
        self.changed.emit()

    def open(self, paths: Sequence[Path]) -> None:
        self._given_up = self._workbench.document if self._workbench.is_open else None
        self._open(Recipe(tuple(str(Path(path).absolute()) for path in paths)))

    def revise(self, **fields: Any) -> None:
        """Change the measure, its options or the filter."""
        assert self.draft
        self.draft = replace(self.draft, **fields)
        self.changed.emit()

    def answer(self, option: str, value: object) -> None:
        """Change how the sources are read, and read them again."""
        assert self.draft
        blank = type(self.draft.reading)()
        answers = {name: getattr(blank, name) for name in _DEPENDING.get(option, ())} | {option: value}
        self.draft = replace(self.draft, reading=replace(self.draft.reading, **answers))
        if self.is_waiting:
            self._open(self.draft)
        else:
            self.read_sources()

    def dismiss(self) -> None:
        """Back to the open map's own recipe."""
        self._cancel()
        self.is_waiting, self.question = False, None
        self.draft = self._workbench.document.recipe if self._workbench.is_open else None
        self.changed.emit()
        if not self._workbench.is_open:
            self._shell.panels["Data"].hide()

    def read_sources(self) -> None:
        assert self.draft
        recipe = replace(self.draft, measure=None) if self.draft.reading.arrangement else self.draft

        def show(findings: "Findings") -> None:
            assert self.draft
            self.question = None
            if self.draft.measure not in [measure.name for measure in findings.measures]:
                self.draft = replace(self.draft, measure=None, options={})
            if any(column not in findings.filters for column, _ in self.draft.where):
                self.draft = replace(self.draft, where=())
            self.remember(findings)

        self._start("Reading the data", lambda: read_findings(recipe), show)

    def recompute(self) -> None:
        if self.is_waiting:
            self.dismiss()
        recipe, before = self.draft, self._workbench.document
        assert recipe

        def work() -> "tuple[Opened, Findings | None, Rows]":
            from clansqt.workflows.recompute import counterparts

            opened, findings = _opened(recipe)
            return opened, findings, counterparts(opened.document, before)

        def apply(result: "tuple[Opened, Findings | None, Rows]") -> None:
            from clansqt.workflows.recompute import carried_over

            (opened, findings, old_rows), now = result, self._workbench.document
            if now.names is not before.names:
                self._workbench.tell("The map's items changed meanwhile, so the new values were dropped.")
                return
            self.question = None
            self._workbench.edit("Recompute", carried_over(now, opened.document, old_rows))
            self.draft = self._workbench.document.recipe
            if findings:
                self.remember(findings)
            self._workbench.tell(f"Recomputed {opened.document.pairs.count:,} pairs.")

        self._start("Recomputing", work, apply)

    def _open(self, recipe: Recipe) -> None:
        def load(opened: "Opened", findings: "Findings | None") -> None:
            reading, path = opened.source.reading, opened.session_path
            title = opened.source.found.name if len(opened.source.data_sets) > 1 else title_of(recipe)
            self._workbench.load(
                opened.document,
                path.name if path else title,
                path=path,
                saved=reading.is_session,
                set_aside=reading.set_aside,
            )
            if findings:
                self.remember(findings)
                self._shell.show_panel("Data")
            elif not reading.set_aside:
                self._workbench.note(reading.notes)

        def arrive(result: "tuple[Opened, Findings | None]") -> None:
            # The user agreed to leave the map as it was then, and may have worked on since.
            before, workbench = self._given_up, self._workbench
            if workbench.is_open and (before is None or differing(before, workbench.document) - _MOVES_BY_ITSELF):
                self._shell.when_safe_to_leave(lambda: load(*result))
            else:
                load(*result)

        def fail(error: Exception) -> None:
            if isinstance(error, Question):
                self.draft, self.is_waiting = recipe, True
            self._fail(error)

        self._start(f"Opening {title_of(recipe)}", lambda: _opened(recipe), arrive, fail)

    def _start(
        self,
        label: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        def finish() -> None:
            if self._job is job:
                self._job = None
            self.changed.emit()

        self._cancel()
        job = self._job = self._workbench.jobs.start(label, work, done, failed or self._fail)
        job.afterwards.append(finish)
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, Question):
            # Its traceback holds the whole file.
            self.question = error.with_traceback(None)
            self._shell.show_panel("Data")
        else:
            self._workbench.fail(error)

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _forget(self) -> None:
        self._cancel()
        self._known, self._given_up = [], None
        self.is_waiting = False

    def _follow_document(self, fields: frozenset[str]) -> None:
        if "recipe" in fields and not self.is_waiting:
            self.draft, self.question = self._workbench.document.recipe, None
        if not fields.isdisjoint({"recipe", "notes", "pairs"}):
            self.changed.emit()


def read_findings(recipe: Recipe) -> "Findings":
    from clansqt.gui.data.findings import findings_of
    from clansqt.workflows.opening import source_for

    return findings_of(source_for(recipe), recipe)


def _opened(recipe: Recipe) -> "tuple[Opened, Findings | None]":
    from clansqt.workflows.opening import open_recipe

    opened = open_recipe(recipe)
    # Derived here once, the edges cost the GUI thread nothing.
    _ = opened.document.edges, opened.document.pairs.count
    if opened.source.reading.is_session:
        return opened, None
    from clansqt.gui.data.findings import findings_of

    return opened, findings_of(opened.source, recipe)
