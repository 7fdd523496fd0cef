"""The open document, its selection and its history. Panels read it and change it; they do not meet."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from clansqt.gui.frame.jobs import Job, Jobs
from clansqt.model.arrays import NO_ROWS, Rows, as_rows, mask_of, rows_of
from clansqt.model.camera import Camera
from clansqt.model.document import Document
from clansqt.model.history import History, Values
from clansqt.model.recipe import Note

FIELDS = frozenset(each.name for each in fields(Document))
SelectMode = Literal["replace", "add", "subtract", "toggle", "intersect"]
_COMBINE: dict[str, Callable[[Any, Any], Any]] = {
    "replace": lambda old, new: new,
    "add": np.logical_or,
    "subtract": lambda old, new: old & ~new,
    "toggle": np.logical_xor,
    "intersect": np.logical_and,
}


def differing(old: Document, new: Document) -> frozenset[str]:
    """The fields that hold another value."""

    def same(one: Any, other: Any) -> bool:
        by_value = isinstance(one, int) or getattr(one, "__dataclass_params__", None) is not None
        return one is other or (by_value and type(one) is type(other) and one == other)

    return frozenset(name for name in FIELDS if not same(getattr(old, name), getattr(new, name)))


class Workbench(QObject):
    """Lives on the GUI thread. Workers are handed `document`, which never changes under them."""

    loaded = Signal()
    """Another document was opened. `changed` follows, with every field."""
    changed = Signal(object)
    """The frozenset of the names of the document's fields that changed, for whatever reason."""
    edited = Signal(object, object)
    """After `changed`, for an edit but not for undo or redo: the fields and the edit's gesture."""
    restored = Signal(object)
    """After `changed`, for undo and redo: the fields."""
    selection_changed = Signal()
    state_changed = Signal()
    """Anything that titles, menus and buttons depend on."""
    told = Signal(str)
    noted = Signal(object)

    def __init__(self, parent: QObject | None = None):
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.path: Path | None = None
        """Where Save writes without asking."""
        self.title = ""
        self.selection: Rows = NO_ROWS
        """Document rows, ascending."""
        self.history = History()
        self._document: Document | None = None
        self._saved: Document | None = None
        self._document_jobs: list[Job] = []

    @property
    def is_open(self) -> bool:
        return self._document is not None

    @property
    def document(self) -> Document:
        if self._document is None:
            raise RuntimeError("No document is open")
        return self._document

    @property
    def is_modified(self) -> bool:
        if self._document is None:
            return False
        return self._saved is None or bool(differing(self._saved, self._document) - {"cameras"})

    def load(
        self,
        document: Document,
        title: str,
        *,
        path: Path | None = None,
        saved: bool = True,
        set_aside: Sequence[str] = (),
    ) -> None:
        """`path` is a plain .clans file that Save may overwrite. Results of a computation are not `saved`."""
        for job in self._document_jobs:
            job.cancel()
        self._document, self._saved = document, document if saved else None
        self.title, self.path = title, None if set_aside else path
        self.history, self.selection = History(), NO_ROWS
        self.loaded.emit()
        self._announce(FIELDS | {"selection"})
        if set_aside:
            self.note([*map(Note, set_aside), Note("Save will ask for a new name, so that nothing is lost.")])

    def mark_saved(self, document: Document, path: Path) -> None:
        self._saved, self.path, self.title = document, path, path.name
        self.state_changed.emit()

    def edit(self, label: str, document: Document, *, gesture: object = None, selection: Rows | None = None) -> None:
        """Replace the document, undoably. Edits that share a `gesture` object make one step."""
        new = {name: getattr(document, name) for name in differing(self.document, document)}
        if selection is None and "names" in new:
            selection = NO_ROWS
        elif "scope" in new:
            selection = np.intersect1d(self.selection if selection is None else selection, document.rows, True)
        if selection is not None and not np.array_equal(selection, self.selection):
            new["selection"] = selection
        if not new:
            return
        gesture = gesture or object()
        current = self._values()
        if undoable := {name: current[name] for name in new.keys() - {"cameras"}}:
            self.history.record(label, gesture, undoable, new)
        self._apply(new)
        self.edited.emit(frozenset(new), gesture)

    def change(self, label: str, *, gesture: object = None, **values: Any) -> None:
        """`edit`, with some fields replaced."""
        self.edit(label, self.document.changed(**values), gesture=gesture)

    def set_camera(self, view: str, camera: Camera) -> None:
        """Neither a step of undo nor a reason to save."""
        if self.document.cameras.get(view) != camera:
            self._apply({"cameras": {**self.document.cameras, view: camera}})

    def select(
        self,
        rows: ArrayLike,
        mode: SelectMode = "replace",
        *,
        gesture: object = None,
        start: Rows | None = None,
    ) -> None:
        """Combine the rows with the selection, or with `start`. Items outside the scope are never selected."""
        size = self.document.size
        old = mask_of(self.selection if start is None else start, size)
        chosen = _COMBINE[mode](old, mask_of(as_rows(rows), size))
        chosen = rows_of(chosen & mask_of(self.document.rows, size))
        self.edit("Select", self.document, gesture=gesture, selection=chosen)

    def undo(self) -> None:
        if self.history.done:
            self._restore(self.history.undo(self._values()))

    def redo(self) -> None:
        if self.history.undone:
            self._restore(self.history.redo(self._values()))

    def run(
        self,
        label: str,
        work: Callable[[Document], Any],
        done: Callable[[Any], object],
        *,
        inputs: Collection[str] = ("names", "pairs", "rule", "scope"),
    ) -> Job:
        """Run `work(document)` as a job. Its result is dropped if the `inputs` changed meanwhile."""
        snapshot = self.document

        def deliver(result: Any) -> None:
            if differing(snapshot, self.document).isdisjoint(inputs):
                done(result)
            else:
                self.tell(f"{label}: the map changed meanwhile, so the result was dropped.")

        job = self.jobs.start(label, lambda: work(snapshot), deliver)
        self._document_jobs.append(job)
        job.afterwards.append(lambda: self._document_jobs.remove(job))
        return job

    def run_edit(self, label: str, work: Callable[[Document], Document]) -> Job:
        """Run a slow edit as a job. Only the fields that it changed are taken over."""
        snapshot = self.document

        def apply(result: Document) -> None:
            touched = differing(snapshot, result)
            if touched.isdisjoint(differing(snapshot, self.document)):
                self.change(label, **{name: getattr(result, name) for name in touched})
            else:
                self.tell(f"{label}: the map changed meanwhile, so the result was dropped.")

        return self.run(label, work, apply)

    def write(
        self, path: Path, work: Callable[[], Sequence[Note] | None], done: Callable[[], object] = lambda: None
    ) -> Job:
        """Write a file as a job that closing the window waits for, and show the notes that `work` returns."""

        def written(notes: Sequence[Note] | None) -> None:
            self.tell(f"Saved {path.name}")
            self.note(notes or ())
            done()

        return self.jobs.start(f"Saving {path.name}", work, written, must_finish=True)

    def tell(self, text: str) -> None:
        """A passing remark in the status bar."""
        self.told.emit(text)

    def note(self, notes: Sequence[Note]) -> None:
        """Things that the user should not miss, in a banner that stays until it is closed."""
        if notes:
            self.noted.emit(tuple(notes))

    def fail(self, error: Exception) -> None:
        """Show a UserError in the banner, and anything else as a fault of the program."""
        self.jobs.failed.emit(error)

    def _values(self) -> Values:
        return {name: getattr(self.document, name) for name in FIELDS} | {"selection": self.selection}

    def _restore(self, values: Values) -> None:
        self._apply(values)
        self.restored.emit(frozenset(values))

    def _apply(self, values: Values) -> None:
        self.selection = values.get("selection", self.selection)
        if replaced := {name: values[name] for name in FIELDS & values.keys()}:
            self._document = self.document.changed(**replaced)
        self._announce(frozenset(values))

    def _announce(self, names: frozenset[str]) -> None:
        if names & FIELDS:
            self.changed.emit(names & FIELDS)
        if "selection" in names:
            self.selection_changed.emit()
        if names != {"cameras"}:
            self.state_changed.emit()
